package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

func TestReleasedBaseline_HidesAllFindings(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, nil)
	env.CopyProjectDirectory("testdata/released", ".")
	assert.Len(t, env.ReadReport("lint", "fleet").ListErrorsAndWarnings(), 3)
	assert.Empty(t, env.ReadReport("lint", "fleet", "--baseline", "baseline.yaml").ListErrorsAndWarnings())
	env.RequireStatus(0, "lint", "fleet", "--baseline", "baseline.yaml", "--fail-on", "warning")
}

func TestReleasedInventory_RoundTrips(t *testing.T) {
	t.Parallel()
	name := testenv.GetProjectPath(t, "testdata/released/inventory.yaml")
	parsed, err := config.ReadInventory(vfs.Disk{}, name)
	require.NoError(t, err)
	assert.Equal(t, testenv.ReadFile(t, name), parsed.FormatYAML())
}

func TestReleasedConfig_ReadsEveryKey(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, nil)
	env.CopyProjectDirectory("testdata/released", ".")
	env.WriteFiles(testenv.Files{config.FileName: env.ReadFile("config.yaml")})
	disk := vfs.Disk{WorkingDirectory: env.Directory}
	actual, err := config.ReadConfig(disk, config.FileName, builtin.NewCatalog().ListRuleNames())
	require.NoError(t, err)
	assert.Equal(t, config.Config{
		Paths:     []string{"fleet"},
		CRDs:      []string{"crds"},
		Inventory: "inventory.yaml",
		Baseline:  "baseline.yaml",
		Exclude:   []string{"*.draft.yaml"},
		Directory: ".",
		FileName:  config.FileName,
		Severities: map[string]finding.Severity{
			"flat-shape":               0,
			"doubtful-value":           finding.Error,
			"unknown-field":            finding.Warning,
			"vcenter-not-in-inventory": finding.Info,
		},
		StrictCoverage:           true,
		MachineControllerVersion: "v1.55.0",
	}, actual)

	env.WriteFiles(testenv.Files{"fleet/invalid.draft.yaml": testenv.NewInvalidCluster()})
	report := env.ReadReport("lint")
	assert.Positive(t, report.Summary.Objects)
	assert.Empty(t, report.ListErrorsAndWarnings())
}
