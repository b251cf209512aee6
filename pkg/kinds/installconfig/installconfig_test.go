package installconfig_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
)

func TestLint_DetectsInvalidInstallConfigByFileName(t *testing.T) {
	t.Parallel()
	for _, replacement := range [][]string{
		{"  vsphere:", "  vpshere:"}, {"  vsphere:", "vsphere:"}, {"apiVersion: v1\n", ""},
	} {
		env := testenv.New(t, testenv.Files{
			"install-config.yaml": testenv.ReplaceText(t, installconfig.Sample, replacement...),
		})
		env.RequireStatus(1, "lint")
	}
	other := testenv.New(t, testenv.Files{
		"install-config.yaml": "apiVersion: v1\nbaseDomain: vsphere.example.com\nplatform: {aws: {region: a}}\n",
	})
	assert.Empty(t, other.ReadReport("lint").Findings)
}

const nestedInventory = `apiVersion: vzone/v1
kind: Inventory
vcenters:
- server: vc1.example.com
  objects:
  - {path: /emea/dc1, type: Datacenter}
  - {path: /emea/dc1/host/racks/cluster-a, type: ClusterComputeResource}
  - {path: /emea/dc1/datastore/pod, type: StoragePod}
  - {path: /emea/dc1/datastore/pod/ds-a, type: Datastore}
  - {path: /emea/dc1/network/net-a, type: DistributedVirtualPortgroup}
  - {path: /emea/dc1/network/net-a, type: DistributedVirtualPortgroup}
`

const deprecatedInstallConfig = `apiVersion: v1
baseDomain: example.com
metadata: {name: prod}
pullSecret: '{"auths": {"registry.example.com": {"auth": "eDp4"}}}'
platform:
  vsphere:
    vCenter: vc1.example.com
    username: installer
    password: example-password
    datacenter: dc1
    cluster: cluster-a
    defaultDatastore: ds-a
    network: net-a
    apiVIP: 10.0.0.10
    ingressVIP: 10.0.0.11
`

func TestBareNames_ResolveAsInInstaller(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"install-config.yaml": deprecatedInstallConfig,
		"inventory.yaml":      nestedInventory,
	})
	require.Empty(t, env.ReadReport("lint", "--inventory", "inventory.yaml").FilterByRule("inventory-object-missing"))
	output := env.RequireStatus(0, "upconvert", "install-config.yaml", "--inventory", "inventory.yaml").Stdout
	assert.Contains(t, output, "computeCluster: /emea/dc1/host/racks/cluster-a\n")
	assert.Contains(t, output, "datastore: /emea/dc1/datastore/pod/ds-a\n")

	env.WriteFiles(testenv.Files{
		"install-config.yaml": testenv.ReplaceText(t, deprecatedInstallConfig, "ds-a", "ds-aa"),
	})
	assert.Contains(t, env.RequireStatus(1, "lint", "--inventory", "inventory.yaml").Stdout, `did you mean "ds-a"?`)
	rejected := env.RequireStatus(1, "upconvert", "install-config.yaml", "--inventory", "inventory.yaml")
	assert.Contains(t, rejected.Stdout, "defaultDatastore: ds-aa\n")
	assert.Contains(t, rejected.Stderr, `no datastore "ds-aa"`)
}
