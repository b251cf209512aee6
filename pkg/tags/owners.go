package tags

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// ownerIndex determines from the name of a VM which cluster and machine group it belongs to.
type ownerIndex struct {
	// clustersByPrefix maps the name of each machine group in the inputs to the infrastructure IDs of its clusters.
	clustersByPrefix map[namePrefix][]string
	// vmIndexes contains a lazily built index of the VMs of each vCenter.
	vmIndexes map[*inventory.VCenter]func() vmsByPrefix
}

type vmsByPrefix = map[namePrefix][]*inventory.Object

// namePrefix is a VM name with its last suffixCount generated suffixes removed.
type namePrefix struct {
	name        string
	suffixCount int
}

func isGeneratedSuffix(suffix string, minLength, maxLength int) bool {
	return minLength <= len(suffix) && len(suffix) <= maxLength &&
		strings.Trim(suffix, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// listNamePrefixes returns the possible names of the Machine, MachineSet and MachineDeployment of the VM with the
// given name.
func listNamePrefixes(name string) []namePrefix {
	prefixes := []namePrefix{{name, 0}}
	for _, suffix := range []struct{ minLength, maxLength int }{{5, 5}, {1, 10}} {
		dashIndex := strings.LastIndexByte(name, '-')
		if dashIndex < 0 || !isGeneratedSuffix(name[dashIndex+1:], suffix.minLength, suffix.maxLength) {
			break
		}
		name = name[:dashIndex]
		prefixes = append(prefixes, namePrefix{name, len(prefixes)})
	}
	return prefixes
}

func newOwnerIndex(inv *inventory.Inventory, p *plan) ownerIndex {
	o := ownerIndex{
		clustersByPrefix: map[namePrefix][]string{},
		vmIndexes:        map[*inventory.VCenter]func() vmsByPrefix{},
	}
	addGroup := func(g machineGroup) {
		key := namePrefix{g.Name, g.SuffixCount}
		if g.Name != "" && g.Cluster != "" && !slices.Contains(o.clustersByPrefix[key], g.Cluster) {
			o.clustersByPrefix[key] = append(o.clustersByPrefix[key], g.Cluster)
		}
	}
	for _, g := range p.oldGroups {
		addGroup(g)
	}
	for _, creation := range p.creations {
		addGroup(creation.machineGroup)
	}
	for _, v := range inv.VCenters {
		o.vmIndexes[v] = sync.OnceValue(func() vmsByPrefix { return indexVMs(v) })
	}
	return o
}

func indexVMs(v *inventory.VCenter) vmsByPrefix {
	index := vmsByPrefix{}
	for _, vm := range v.Objects {
		if vm.Type != inventory.VM {
			continue
		}
		for _, key := range listNamePrefixes(vm.GetName()) {
			index[key] = append(index[key], vm)
		}
	}
	return index
}

// isClusterVM reports whether vm belongs to the cluster with the given infraID.
func (o ownerIndex) isClusterVM(vm *inventory.Object, infraID string) bool {
	if strings.HasPrefix(vm.GetName(), infraID+"-") {
		return true
	}
	return slices.ContainsFunc(listNamePrefixes(vm.GetName()), func(key namePrefix) bool {
		return slices.Contains(o.clustersByPrefix[key], infraID)
	})
}

// listGroupVMs returns the VMs in v that belong to g.
func (o ownerIndex) listGroupVMs(v *inventory.VCenter, g machineGroup) []*inventory.Object {
	candidates := o.vmIndexes[v]()[namePrefix{g.Name, g.SuffixCount}]
	if g.Folder == "" || len(candidates) == 0 || g.SuffixCount == 0 && len(candidates) == 1 {
		return candidates
	}
	datacenters := v.ListObjects(nil, inventory.Datacenters)
	if g.Datacenter != "" {
		datacenters = v.FindObjects(nil, inventory.Datacenters, g.Datacenter)
	}
	folders := v.FindObjects(nil, inventory.Folders, g.Folder)
	if !strings.HasPrefix(g.Folder, "/") && len(datacenters) > 0 {
		folders = nil
		for _, datacenter := range datacenters {
			folders = append(folders, v.FindObjects(datacenter, inventory.Folders, g.Folder)...)
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(vm *inventory.Object) bool {
		return !slices.Contains(folders, vm.Parent)
	})
}

// isGroupClusterTag reports whether the cluster tag is known or likely to identify the cluster of g.
func isGroupClusterTag(tag *inventory.Tag, g vsphere.TagAssignment) bool {
	switch {
	case g.Cluster != "":
		return tag.Name == g.Cluster
	case g.ClusterName == "":
		return g.Controller == vsphere.MachineAPI && strings.HasPrefix(g.Name, tag.Name+"-")
	}
	// The installer derives the infrastructure ID from a truncated cluster name.
	const maxNameLength = 21
	truncatedName := strings.TrimRight(g.ClusterName[:min(len(g.ClusterName), maxNameLength)], "-")
	prefixes := listNamePrefixes(tag.Name)
	return len(prefixes) > 1 && prefixes[1].name == truncatedName
}
