package kubermatic

import (
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

func (m *MachineResource) getLiteralField(key string) vsphere.Field {
	return vsphere.NewField(m.getSetting(key).getLiteral())
}

// ListLookups returns the vSphere objects that the literal settings of the provider spec reference.
func (m *MachineResource) ListLookups(*model.Scope) []vsphere.Lookup {
	if !m.IsVSphere() {
		return nil
	}
	lookup := vsphere.Lookup{Server: m.getLiteralField("vsphereURL"), Datacenter: m.getLiteralField("datacenter")}
	kindsByKey := map[string]*inventory.Kind{
		"templateVMName":   inventory.Templates,
		"folder":           inventory.Folders,
		"datastore":        inventory.Datastores,
		"datastoreCluster": inventory.DatastoreClusters,
		"resourcePool":     inventory.ResourcePools,
		"cluster":          inventory.Clusters,
	}
	for key, kind := range kindsByKey {
		lookup.AddFinderReferences(kind, m.getLiteralField(key).Node)
	}
	for _, network := range m.listNetworks() {
		lookup.AddFinderReferences(inventory.Networks, network.getLiteral())
	}
	return []vsphere.Lookup{lookup}
}

// suffixCountByKind is the number of generated suffixes between the name of an object and the names of its VMs.
var suffixCountByKind = map[string]int{"MachineDeployment": 2, "MachineSet": 1}

// ListTagAssignments returns the tags of the provider spec.
func (m *MachineResource) ListTagAssignments(*model.Scope) []vsphere.TagAssignment {
	if !m.IsVSphere() {
		return nil
	}
	assignment := vsphere.TagAssignment{
		Controller:  vsphere.MachineController,
		Server:      m.getLiteralField("vsphereURL"),
		Owner:       m,
		List:        m.getVSphereSpec().Get("tags"),
		Datacenter:  m.getLiteralField("datacenter").Text,
		Folder:      m.getLiteralField("folder").Text,
		Name:        m.Name,
		Replicas:    m.getReplicas(),
		SuffixCount: suffixCountByKind[m.Type.Kind],
	}
	for tag := range assignment.List.IterateItems() {
		assignment.Entries = append(assignment.Entries, vsphere.TagEntry{
			Node:     tag,
			ID:       vsphere.NewField(tag.Get("id")),
			Name:     vsphere.NewField(tag.Get("name")),
			Category: vsphere.NewField(tag.Get("categoryID")),
		})
	}
	return []vsphere.TagAssignment{assignment}
}
