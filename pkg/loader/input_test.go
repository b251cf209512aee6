package loader_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestLint_ReportsMisspelledSecretWithInstallConfig(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"secret", "Secrets", "Secret."} {
		env := testenv.New(t, testenv.Files{
			"in.yaml": testenv.ReplaceText(t, testenv.ReadProjectFile(t, "examples/fleet/edge/install-config.yaml"),
				"kind: Secret", "kind: "+kind),
		})
		assert.Equal(t, []string{"not-an-object in.yaml:2"}, env.ReadReport("lint").ListErrorsAndWarnings())
	}
}

func TestLint_RejectsSupportedKindInBuiltinGroup(t *testing.T) {
	t.Parallel()
	pool := strings.Split(hive.Sample, "---\n")[1]
	for _, apiVersion := range []string{"v1", "v1beta1", "apps/v1", "hive/v1"} {
		env := testenv.New(t, testenv.Files{
			"in.yaml": testenv.ReplaceText(t, pool, "hive.openshift.io/v1", apiVersion),
		})
		assert.Equal(t, []string{"not-an-object in.yaml:1"}, env.ReadReport("lint").ListErrorsAndWarnings(), apiVersion)
	}
}

func TestLint_SkipsChartValues(t *testing.T) {
	t.Parallel()
	values := "apiVersion: v1\nplatform:\n  vsphere: {}\n"
	env := testenv.New(t, testenv.Files{
		"Chart.yaml":           "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
		"values.yaml":          values,
		"ci/small-values.yaml": values,
		"values-pool.yaml":     testenv.NewInvalidCluster(),
	})
	assert.Equal(t, 1, env.ReadReport("lint").Summary.Files)
	assert.Empty(t, env.ReadReport("lint", "values.yaml").Findings)
}

func TestEmptyInput_IsError(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"old/all.yaml":  "",
		"new/all.yaml":  "---\n# Source: chart\n",
		"full/all.yaml": hive.Sample,
	})
	for command, stdin := range map[string]string{
		"lint -":                               env.ReadFile("new/all.yaml"),
		"zones -":                              "",
		"diff --fail-on error old new":         "",
		"diff --fail-on error - full":          "",
		"diff --fail-on error full/all.yaml -": "",
	} {
		env.Stdin = stdin
		outcome := env.RequireStatus(1, strings.Fields(command)...)
		assert.Contains(t, outcome.Stdout+outcome.Stderr, "has no document", command)
	}
	env.RequireStatus(0, "diff", "--fail-on", "error", "old", "full")
	env.RequireStatus(0, "lint", "old/all.yaml")
}

func TestLimits_AdmitLargeList(t *testing.T) {
	t.Parallel()
	var list strings.Builder
	list.WriteString("apiVersion: v1\nkind: List\nitems:\n")
	for i := range 2000 {
		for document := range strings.SplitSeq(testenv.NewCluster(i), "---\n") {
			list.WriteString("- " + strings.ReplaceAll(strings.TrimSpace(document), "\n", "\n  ") + "\n")
		}
	}
	env := testenv.New(t, testenv.Files{"list.yaml": list.String(), "one.yaml": testenv.NewCluster(1)})
	assert.Equal(t, 2000*env.ReadReport("lint", "one.yaml").Summary.Objects,
		env.ReadReport("lint", "list.yaml").Summary.Objects)
}
