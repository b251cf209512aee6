package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
)

func TestFix_RestoresUnambiguousValues(t *testing.T) {
	t.Parallel()
	valid := testenv.ReplaceText(t, hive.Sample, "  name: worker\n",
		"  name: worker\n  labels: {gpu: \"true\"} # kept\n")
	for name, replacement := range map[string][]string{
		"a misspelled key":    {"memoryMB", "memoryMb"},
		"missing quotes":      {`"true"`, "true"},
		"missing credentials": {"          user: \"\"\n          password: \"\"\n", ""},
		"a bare name":         {"computeCluster: /dc1/host/cluster-a, ", "computeCluster: cluster-a, "},
		"several at once":     {"osDisk:", "osdisk:", "coresPerSocket", "coresPerSockt"},
	} {
		env := testenv.New(t, testenv.Files{
			"valid.yaml": valid,
			"in.yaml":    testenv.ReplaceText(t, valid, replacement...),
		})
		env.RequireStatus(1, "lint", "in.yaml", "--fail-on", "warning")
		env.RequireStatus(0, "lint", "--fix", "in.yaml")
		assert.ElementsMatch(t, strings.Split(valid, "\n"), strings.Split(env.ReadFile("in.yaml"), "\n"), name)
		assert.Empty(t, env.ReadReport("diff", "valid.yaml", "in.yaml").Changes, name)
	}
}

func TestFix_KeepsKeyWithAnotherUnit(t *testing.T) {
	t.Parallel()
	text := testenv.ReplaceText(t, hive.Sample, "memoryMB", "memoryGB")
	env := testenv.New(t, testenv.Files{"in.yaml": text})
	assert.Contains(t, env.RequireStatus(1, "lint", "--fix").Stdout, `did you mean "memoryMB"? Its unit is MB`)
	assert.Equal(t, text, env.ReadFile("in.yaml"))
}

func TestFix_NeverAddsError(t *testing.T) {
	t.Parallel()
	installConfig := testenv.ReadProjectFile(t, "pkg/kinds/installconfig/sample.yaml")
	for name, text := range map[string]string{
		"unchecked value": testenv.ReplaceText(t, installConfig, "  vsphere:\n    apiVIPs",
			"  vsphere:\n    dnsRecordsType: external\n    apiVIPs"),
		"renamed key": testenv.ReplaceText(t, hive.Sample, "zones: [fd-a, fd-b]", "Zones: [fd-a, fd-x]"),
	} {
		env := testenv.New(t, testenv.Files{"in.yaml": text})
		findings := env.ReadReport("lint", "--fix").Findings
		assert.NotEmpty(t, findings, name)
		for _, f := range findings {
			assert.Nil(t, f.Fix, name)
		}
		assert.Equal(t, text, env.ReadFile("in.yaml"), name)
	}
}

func TestFix_NeverCausesRollout(t *testing.T) {
	t.Parallel()
	for _, admitted := range []string{
		testenv.ReplaceText(t, openshift.Sample, "            numCPUs: 8\n",
			"            numCPUs: 8\n            numCoresPerSockets: 4\n"),
		testenv.ReplaceText(t, kubermatic.Sample, "      versions:",
			"      taint: [{key: a, effect: NoSchedule}]\n      versions:"),
	} {
		env := testenv.New(t, testenv.Files{"in.yaml": admitted})
		assert.Contains(t, env.RequireStatus(0, "lint", "--fix").Stdout, "replaces every machine")
		assert.Equal(t, admitted, env.ReadFile("in.yaml"))
	}
}
