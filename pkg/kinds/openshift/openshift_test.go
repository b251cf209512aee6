package openshift_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
)

func TestClusterLabel_IsDefaultedWhenAbsent(t *testing.T) {
	t.Parallel()
	const tag = "urn:vmomi:InventoryServiceTag:5736bf56-49f5-4667-b38c-b97e09dc9578:GLOBAL"
	documents := strings.Split(openshift.Sample, "---\n")
	removeLabel := func(text string) string {
		return testenv.ReplaceText(t, text, " machine.openshift.io/cluster-api-cluster: prod-x7k2p\n",
			" other: label\n")
	}
	env := testenv.New(t, testenv.Files{
		"set.yaml": testenv.ReplaceText(t, removeLabel(documents[0]), "numCPUs: 4",
			"numCPUs: 4\n          tagIDs: ['"+tag+"']"),
		"inventory": testenv.ReplaceText(t, testenv.ReadProjectFile(t, "examples/inventory.yaml"),
			"  - name: prod-x7k2p\n", "  - name: prod-x7k2p\n    id: "+tag+"\n"),
	})
	assert.Empty(t,
		env.ReadReport("tags", "check", "set.yaml", "--inventory", "inventory").FilterByRule("tag-of-other-cluster"))

	controlPlaneFiles := testenv.Files{"all.yaml": openshift.Sample}
	for i := range 3 {
		controlPlaneFiles[fmt.Sprint(i, ".yaml")] = testenv.ReplaceText(t, removeLabel(documents[5]), "master-0",
			fmt.Sprint("master-", i+1))
	}
	env = testenv.New(t, controlPlaneFiles)
	assert.NotEmpty(t, env.ReadReport("lint").FilterByRule("control-plane-machines-mismatch"))
}

func TestControlPlane_RejectsInvalidFirstFailureDomain(t *testing.T) {
	t.Parallel()
	for _, topology := range []string{"folder: /dc2/vm/x, networks: [net-a]}", `networks: [""]}`} {
		env := testenv.New(t, testenv.Files{
			"in.yaml": testenv.ReplaceText(t, openshift.Sample, "networks: [net-a]}", topology),
		})
		assert.Contains(t, env.ReadReport("lint").ListFieldNames("control-plane-domain-undefined"), "name", topology)
	}
}

func TestInventory_ReportsMissingObjectsAndDefaults(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"inventory": testenv.ReadProjectFile(t, "pkg/rules/sample_inventory.yaml"),
		"in.yaml": testenv.ReplaceText(t, openshift.Sample, "            datastore: /dc1/datastore/ds-a\n", "", "  "+
			"          resourcePool: /dc1/host/cluster-a/Resources\n", "",
			"datacenters: [dc1]", "datacenters: [dc1, dc2]"),
	})
	report := env.ReadReport("lint", "--inventory", "inventory")
	assert.Contains(t, report.ListFieldNames("inventory-object-missing"), "datacenters[1]")
	assert.Equal(t, 2, strings.Count(fmt.Sprint(report), "there is no default"))
	report = env.ReadReport("tags", "check", ".", "--inventory", "inventory")
	assert.Equal(t, []string{"computeCluster"}, report.ListFieldNames("inventory-object-missing"))
}
