package report_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestZones_MissingHiveSizeIsUnknown(t *testing.T) {
	for _, test := range []struct{ key, oldText, newText, expectedLineText string }{
		{"cpus", "      cpus: 8\n", "", "    vsphere:\n      coresPerSocket"},
		{"memoryMB", "memoryMB: 16384", "memoryMB: null", "memoryMB: null"},
		{"diskSizeGB", "{diskSizeGB: 120}", "{}", "osDisk: {}"},
	} {
		t.Run(test.key, func(t *testing.T) {
			text := testenv.ReplaceText(t, hive.Sample, test.oldText, test.newText)
			outcome := testenv.New(t, testenv.Files{"cluster.yaml": text}).RunPlugin("zones", "cluster.yaml")
			expectedReason := fmt.Sprintf("%s at cluster.yaml:%d is missing or not a valid number, so ",
				test.key, testenv.FindLine(t, text, test.expectedLineText))
			assert.Contains(t, outcome.Stdout+outcome.Stderr, expectedReason)
			assert.Contains(t, outcome.Stdout, "has unknown machines, and 3 control plane nodes")
		})
	}
}

// newMachineSet returns a MachineSet with 2 replicas. sizeFields are entries of its provider spec, in flow style.
func newMachineSet(name, sizeFields string) string {
	return fmt.Sprintf(`---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: %s, namespace: openshift-machine-api}
spec:
  replicas: 2
  template:
    spec:
      providerSpec:
        value: {apiVersion: machine.openshift.io/v1beta1, kind: VSphereMachineProviderSpec, %s}
`, name, sizeFields)
}

func TestZones_UnsetSizeIsDefault(t *testing.T) {
	for _, test := range []struct{ sizeFields, expectedSize, expectedTotal, expectedRowPattern string }{
		{
			"numCPUs: 4", "2 × 4 CPUs, default memory, default disk",
			"2 workers: 8 CPUs, default memory, default disk", `8 +default +default\n`,
		},
		{
			"memoryMiB: 8192, dataDisks: [{name: data, sizeGiB: 25}]",
			"2 × default CPUs, 8 GiB memory, default disk plus 25 GiB",
			"2 workers: default CPUs, 16 GiB memory, at least 50 GiB disk", `default +16384 +at least 50\n`,
		},
	} {
		env := testenv.New(t, testenv.Files{"set.yaml": newMachineSet("a", test.sizeFields)})
		tree := env.RequireStatus(0, "zones", "set.yaml").Stdout
		assert.Contains(t, tree, test.expectedSize)
		assert.Contains(t, tree, test.expectedTotal)
		assert.NotRegexp(t, `\b0 (CPUs|GiB)`, tree)
		assert.Regexp(t, test.expectedRowPattern, env.RequireStatus(0, "zones", "-o", "table", "set.yaml").Stdout)
		assert.NotContains(t, env.RequireStatus(0, "zones", "-o", "json", "set.yaml").Stdout, "Default")
	}
}

func TestZones_PartialTotalIsLowerBound(t *testing.T) {
	const infrastructure = `apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata: {name: cluster}
spec:
  platformSpec: {type: VSphere, vsphere: {vcenters: [{server: vc.example.com, datacenters: [dc]}]}}
`
	text := infrastructure + newMachineSet("a", "numCPUs: 4, memoryMiB: 8192") + newMachineSet("b", "numCPUs: 2")
	tree := testenv.New(t, testenv.Files{"sets.yaml": text}).RequireStatus(0, "zones", "sets.yaml").Stdout
	assert.Contains(t, tree, "4 workers: 12 CPUs, at least 16 GiB memory, default disk")
}
