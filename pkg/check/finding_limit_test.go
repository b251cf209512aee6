package check_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestLint_BoundsFindingsOfOneObject(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"in.yaml": testenv.ReplaceText(t, testenv.NewCluster(1), "fd-a, fd-b]", strings.Repeat("1,", 30_000)+"]"),
	})
	assert.Len(t, env.ReadReport("lint").FilterByRule("wrong-type"), 10_000)
}
