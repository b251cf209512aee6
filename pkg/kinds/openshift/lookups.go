package openshift

import (
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// ListLookups returns the vCenter objects that the failure domains reference.
func (i *Infrastructure) ListLookups(*model.Scope) []vsphere.Lookup { return i.platform.ListLookups() }

// ListLookups returns the vCenter objects that the provider spec references, unless failure domains override them.
func (m *machineBase) ListLookups(*model.Scope) []vsphere.Lookup {
	if !m.IsVSphere() || !m.getDomains().IsEmpty() {
		return nil
	}
	workspace := m.getWorkspace()
	lookup := vsphere.Lookup{
		Server:     vsphere.NewField(workspace.Get("server")),
		Datacenter: vsphere.NewField(workspace.Get("datacenter")),
	}
	lookup.AddFinderReferences(inventory.Templates, m.provider.Get("template"))
	lookup.AddFinderReferences(inventory.Datastores, workspace.Get("datastore"))
	lookup.AddFinderReferences(inventory.Folders, workspace.Get("folder"))
	lookup.AddFinderReferences(inventory.ResourcePools, workspace.Get("resourcePool"))
	lookup.Defaults = []vsphere.Reference{
		{Node: workspace.Get("datastore"), Kind: inventory.Datastores},
		{Node: workspace.Get("resourcePool"), Kind: inventory.Clusters},
	}
	for device := range m.getDevices().IterateItems() {
		lookup.AddReferences(vsphere.ResolutionName, inventory.Networks, device.Get("networkName"))
	}
	return []vsphere.Lookup{lookup}
}

// ListTagAssignments returns the provider spec's tags on each vCenter that the machines are placed on.
func (m *machineBase) ListTagAssignments(scope *model.Scope) (assignments []vsphere.TagAssignment) {
	if !m.IsVSphere() {
		return nil
	}
	workspace := m.getWorkspace()
	server := vsphere.NewField(workspace.Get("server"))
	assignment := vsphere.NewTagAssignment(vsphere.MachineAPI, server, m, m.provider.Get("tagIDs"))
	assignment.Cluster = m.getInfraID().GetText()
	assignment.Datacenter = workspace.Get("datacenter").GetText()
	assignment.Folder = workspace.Get("folder").GetText()
	// The webhook sets a missing cluster label from the Infrastructure.
	if infrastructure := FindInfrastructure(scope, m); assignment.Cluster == "" && infrastructure != nil {
		assignment.Cluster = infrastructure.getInfraID().GetText()
	}
	assignment.Name = m.Name
	if m.Type.Kind != "Machine" {
		assignment.SuffixCount = 1
	}
	platform := findPlatform(scope, m)
	for domain := range m.getDomains().IterateItems() {
		if name := domain.Get("name").GetText(); platform != nil && platform.FindDomain(name) != nil {
			assignment.Server = platform.GetServerField(platform.FindDomain(name).Server)
			assignments = append(assignments, assignment)
		}
	}
	if assignments == nil {
		return []vsphere.TagAssignment{assignment}
	}
	return assignments
}
