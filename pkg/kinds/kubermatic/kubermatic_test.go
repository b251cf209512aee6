package kubermatic_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
)

func TestDiff_ReportsRolloutWithoutSemanticChange(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"old":       kubermatic.Sample,
		"new":       testenv.ReplaceText(t, kubermatic.Sample, "memoryMB", "memoryMb"),
		"inventory": testenv.ReadProjectFile(t, "pkg/tags/sample_inventory.yaml"),
	})
	assert.Contains(t, env.RequireStatus(1, "diff", "old", "new").Stdout, "every machine is replaced")
	report := env.ReadReport("tags", "check", "old", "new", "--inventory", "inventory", "--machine-controller-version",
		"v1.55.0")
	assert.NotEmpty(t, report.FilterByRule("legacy-tag-deleted"))
}
