package capv_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/capv"
)

func TestDiff_ShowsNewMachineTemplate(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"old": capv.Sample,
		"new": testenv.ReplaceText(t, capv.Sample, "name: edge-workers}", "name: bigger}"),
	})
	assert.Contains(t, env.RequireStatus(1, "diff", "old", "new").Stdout, "edge-workers → bigger")
}
