package hive

import (
	"fmt"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const (
	machineAPIVersion  = "machine.openshift.io/v1beta1"
	machineLabelPrefix = "machine.openshift.io/cluster-api-"
)

// newStringField returns the field key with value, or nil if value is empty. manifest.NewMap skips nil fields.
func newStringField(key, value string) *manifest.Value {
	if value == "" {
		return nil
	}
	return manifest.NewString(value).SetKey(key)
}

// newMapField returns the field key with a map of fields, or nil if all fields are nil.
func newMapField(key string, fields ...*manifest.Value) *manifest.Value {
	if value := manifest.NewMap(fields...); len(value.Children) > 0 {
		return value.SetKey(key)
	}
	return nil
}

// copyField returns the field key with a copy of source, or nil if source is empty.
func copyField(key string, source manifest.Node) *manifest.Value {
	if source.IsEmpty() {
		return nil
	}
	return source.ToValue().SetKey(key)
}

// buildManifest returns the MachineSet object that Hive creates for set in the cluster d.
func (m *MachinePool) buildManifest(set vsphere.MachineSet, d *Deployment) *manifest.Value {
	clusterLabel := newStringField(machineLabelPrefix+"cluster", d.getInfraID())
	machineSetLabel := newStringField(machineLabelPrefix+"machineset", set.Name)
	machineLabels := []*manifest.Value{
		clusterLabel,
		machineSetLabel,
		newStringField(machineLabelPrefix+"machine-role", "worker"),
		newStringField(machineLabelPrefix+"machine-type", "worker"),
	}
	for label := range m.GetSpec("machineLabels").IterateFields() {
		if manifest.NewMap(machineLabels...).Get(label.GetKey()) == nil {
			machineLabels = append(machineLabels, label.ToValue())
		}
	}
	return manifest.NewMap(
		newStringField("apiVersion", machineAPIVersion),
		newStringField("kind", "MachineSet"),
		newMapField("metadata",
			newStringField("name", set.Name),
			newStringField("namespace", "openshift-machine-api"),
			newMapField("labels",
				clusterLabel,
				newStringField(Group+"/machine-pool", set.Pool),
				newStringField(Group+"/managed", "true"),
			),
		),
		newMapField("spec",
			manifest.NewInt(set.Replicas).SetKey("replicas"),
			newMapField("selector", newMapField("matchLabels", clusterLabel, machineSetLabel)),
			newMapField("template",
				newMapField("metadata", newMapField("labels", machineLabels...)),
				newMapField("spec",
					newMapField("metadata", copyField("labels", m.GetSpec("labels"))),
					copyField("taints", m.GetSpec("taints")),
					newMapField("providerSpec", m.buildProviderSpec(set, d)),
				),
			),
		),
	)
}

func (m *MachinePool) buildProviderSpec(set vsphere.MachineSet, d *Deployment) *manifest.Value {
	devices := buildNetworkDevices(set.Networks, d.GetPlatform().Node.Get("hosts"))
	var tagIDs *manifest.Value
	if len(set.TagIDs) > 0 {
		tagIDs = manifest.ConvertList(set.TagIDs, manifest.NewString).SetKey("tagIDs")
	}
	return newMapField("value",
		newStringField("apiVersion", machineAPIVersion),
		newStringField("kind", "VSphereMachineProviderSpec"),
		newMapField("userDataSecret", newStringField("name", "worker-user-data")),
		newMapField("credentialsSecret", newStringField("name", "vsphere-cloud-credentials")),
		newStringField("template", set.Template),
		newMapField("workspace",
			newStringField("server", set.Server),
			newStringField("datacenter", set.Datacenter),
			newStringField("datastore", set.Datastore),
			newStringField("folder", set.Folder),
			newStringField("resourcePool", set.ResourcePool),
			newStringField("vmGroup", set.VMGroup),
		),
		newMapField("network", devices.SetKey("devices")),
		copyField("numCPUs", m.vsphereSpec.Get("cpus")),
		copyField("numCoresPerSocket", m.vsphereSpec.Get("coresPerSocket")),
		copyField("memoryMiB", m.vsphereSpec.Get("memoryMB")),
		copyField("diskGiB", m.vsphereSpec.Get("osDisk", "diskSizeGB")),
		copyField("dataDisks", m.vsphereSpec.Get("dataDisks")),
		tagIDs,
	)
}

// buildNetworkDevices returns one device for each of networks. If hosts is not empty, each device gets a static
// address from an IPPool, and the name servers of the first compute host.
func buildNetworkDevices(networks []string, hosts manifest.Node) *manifest.Value {
	var nameservers manifest.Node
	for host := range hosts.IterateItems() {
		if host.Get("role").GetText() == "compute" {
			nameservers = host.Get("networkDevice", "nameservers")
			break
		}
	}
	devices := manifest.NewList()
	for i, network := range networks {
		networkName := manifest.NewString(network).SetKey("networkName")
		if hosts.IsEmpty() {
			devices.AddChildren(manifest.NewMap(networkName))
			continue
		}
		ipPool := manifest.NewMap(
			newStringField("group", "installer.openshift.io"),
			newStringField("resource", "IPPool"),
			newStringField("name", fmt.Sprint("default-", i)),
		)
		addressPools := manifest.NewList(ipPool).SetKey("addressesFromPools")
		devices.AddChildren(manifest.NewMap(networkName, addressPools, copyField("nameservers", nameservers)))
	}
	return devices
}
