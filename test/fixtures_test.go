package test

import (
	"fmt"
	"testing"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func newExamplesEnv(t *testing.T) *testenv.Env {
	t.Helper()
	env := newProcessEnv(t, nil)
	env.CopyProjectDirectory("examples", "examples")
	return env
}

func newInvalidFleet(t *testing.T, clusterCount int) testenv.Files {
	fleet := testenv.Files{}
	for i := range clusterCount {
		fleet[fmt.Sprint("c", i, ".yaml")] = testenv.ReplaceText(t, testenv.NewCluster(i%(clusterCount-3)), "fd-b]",
			"fd-x]", "memoryMB", "memoryMb")
	}
	return fleet
}
