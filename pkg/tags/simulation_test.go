package tags_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
)

func TestTagsCheck_SimulatesChanges(t *testing.T) {
	t.Parallel()
	twoReplicas := testenv.ReplaceText(t, kubermatic.Sample, "replicas: 1", "replicas: 2")
	otherDeployment := testenv.ReplaceText(t, kubermatic.Sample, "name: workers", "name: batch")
	installed := testenv.ReplaceText(t, strings.Split(hive.Sample, "---")[0], "  clusterName: prod\n",
		"  clusterName: prod\n  installed: true\n  clusterMetadata: {infraID: prod-x7k2p}\n")
	storage := "apiVersion: machine.openshift.io/v1beta1\nkind: MachineSet\n" +
		"metadata: {name: storage, labels: {machine.openshift.io/cluster-api-cluster: prod-x7k2p}}\n" +
		"spec: {template: {spec: {providerSpec: {value: {kind: VSphereMachineProviderSpec}}}}}\n"
	attachTag := func(path string) string {
		return testenv.ReplaceText(t, testenv.TaggedInventory, "b7xnc]", "b7xnc, "+path+"]")
	}
	for name, testCase := range map[string]struct {
		oldText, newText, inventoryText string
		isLegacy                        bool
		expected                        []string
	}{
		"a tag on the removed machines only": {
			oldText:       twoReplicas,
			inventoryText: testenv.TaggedInventory,
			isLegacy:      true,
		},
		"a tag on a machine that stays": {
			oldText:       twoReplicas,
			newText:       kubermatic.Sample,
			inventoryText: testenv.TaggedInventory,
			isLegacy:      true,
			expected:      []string{"error legacy-tag-deleted"},
		},
		"a VM with the same name in another folder": {
			oldText:       twoReplicas,
			inventoryText: attachTag("/dc1/vm/other/workers-6d9f7b5c48-zzzzz"),
			isLegacy:      true,
			expected:      []string{"error legacy-tag-deleted"},
		},
		"a VM of a longer-named deployment": {
			oldText:       twoReplicas,
			inventoryText: attachTag("/dc1/vm/k8s/workers-gpu-6d9f7b5c48-q8r2m"),
			isLegacy:      true,
			expected:      []string{"error legacy-tag-deleted"},
		},
		"both tagged deployments are removed": {
			oldText: twoReplicas + "---\n" +
				testenv.ReplaceText(t, kubermatic.Sample, "name: workers", "name: workers-gpu"),
			inventoryText: attachTag("/dc1/vm/k8s/workers-gpu-6d9f7b5c48-q8r2m"),
			isLegacy:      true,
		},
		"a tagged object without a path": {
			oldText:       twoReplicas,
			inventoryText: testenv.ReplaceText(t, testenv.TaggedInventory, "b7xnc]", "b7xnc], attachedElsewhere: 1"),
			isLegacy:      true,
			expected:      []string{"error legacy-tag-deleted"},
		},
		"a shared tag while the machines stay": {
			oldText:       twoReplicas,
			newText:       testenv.ReplaceText(t, twoReplicas, "  namespace:", "  labels: {a: b}\n  namespace:"),
			inventoryText: attachTag("/dc1"),
			isLegacy:      true,
			expected:      []string{"warning legacy-tag-deleted"},
		},
		"an untouched deployment is context": {
			oldText:       twoReplicas,
			newText:       twoReplicas,
			inventoryText: attachTag("/dc1"),
			isLegacy:      true,
		},
		"a successor recreates the tag": {
			oldText:       twoReplicas,
			newText:       otherDeployment,
			inventoryText: testenv.TaggedInventory,
			isLegacy:      true,
		},
		"a rollout conflicts with its tag": {
			oldText:       twoReplicas,
			newText:       testenv.ReplaceText(t, twoReplicas, "cpus: 4", "cpus: 8"),
			inventoryText: testenv.TaggedInventory,
			isLegacy:      true,
			expected:      []string{"error legacy-tag-not-created"},
		},
		"a foreign VM in the cluster": {
			oldText:       installed,
			inventoryText: testenv.TaggedInventory,
			expected:      []string{"error destroy-deletes-foreign-vm"},
		},
		"the same while the cluster stays": {
			newText: installed,
			inventoryText: testenv.ReplaceText(t, testenv.TaggedInventory, "vc1.example.com",
				"https://VC1.example.com:443/sdk"),
			expected: []string{
				"warning destroy-deletes-foreign-vm", "error zone-tag-misplaced", "error zone-tag-misplaced",
				"info inventory-object-missing", "info inventory-object-missing",
			},
		},
		"a MachineSet owns the VM": {
			oldText:       installed + "---\n" + storage,
			newText:       storage,
			inventoryText: testenv.TaggedInventory,
		},
		"a destroy on an unknown vCenter": {
			oldText:       installed,
			inventoryText: testenv.ReplaceText(t, testenv.TaggedInventory, "vc1.", "vc2."),
			expected:      []string{"warning vcenter-not-in-inventory"},
		},
		"a destroy of an unknown ID": {
			oldText:       hive.Sample,
			inventoryText: testenv.TaggedInventory,
			expected:      []string{"info tags-not-checked"},
		},
		"no inventory: a tag that another has": {
			oldText:  kubermatic.Sample + "---\n" + otherDeployment,
			newText:  otherDeployment,
			isLegacy: true,
			expected: []string{"info tags-not-checked", "error legacy-tag-deleted"},
		},
		"no inventory: two deployments create one tag": {
			newText:  kubermatic.Sample + "---\n" + otherDeployment,
			isLegacy: true,
			expected: []string{"info tags-not-checked", "info tags-not-checked", "error legacy-tag-not-created"},
		},
		"no inventory: nothing to show": {newText: twoReplicas, expected: []string{"info tags-not-checked"}},
		"a broken file": {
			newText:       kubermatic.Sample + "  : [",
			inventoryText: testenv.TaggedInventory,
			expected:      []string{"error syntax-error"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t, testenv.Files{
				"old/m.yaml":     testCase.oldText,
				"new/m.yaml":     testCase.newText,
				"inventory.yaml": testCase.inventoryText,
			})
			args := []string{"tags", "check", "old", "new"}
			if testCase.inventoryText != "" {
				args = append(args, "--inventory", "inventory.yaml")
			}
			if testCase.isLegacy {
				env.WriteFiles(testenv.Files{".vzone.yaml": "version: 1\nmachineControllerVersion: v1.54.3\n"})
			}
			var actual []string
			findings := env.ReadReport(args...).Findings
			for _, f := range findings {
				actual = append(actual, f.Severity+" "+f.Rule)
			}
			assert.ElementsMatch(t, testCase.expected, actual, "%v", findings)
		})
	}
}

func TestTagsCheck_TraceListsOperations(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"old/m.yaml":     kubermatic.Sample,
		"new/m.yaml":     testenv.ReplaceText(t, kubermatic.Sample, "name: workers", "name: batch"),
		"inventory.yaml": testenv.TaggedInventory,
	})
	trace := env.RequireStatus(0, "tags", "check", "old", "new", "--inventory", "inventory.yaml", "--trace").Stderr
	assert.Contains(t, trace,
		"vc1.example.com: MachineDeployment kube-system/workers: detach env/prod from "+
			"/dc1/vm/k8s/workers-6d9f7b5c48-x2k9p\n")
	assert.Contains(t, trace, "vc1.example.com: MachineDeployment kube-system/batch: attach env/prod to a new VM\n")
}
