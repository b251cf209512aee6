package installconfig

import (
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// ListLookups returns the vCenter objects that the failure domains reference.
func (c *Config) ListLookups(*model.Scope) []vsphere.Lookup { return c.GetPlatform().ListLookups() }

// ListTagAssignments returns the tags of each failure domain, unless the cluster is already installed.
func (c *Config) ListTagAssignments(scope *model.Scope) (assignments []vsphere.TagAssignment) {
	for i := 0; i < len(c.GetPlatform().Domains) && c.GetUsage(scope) != UsageInstalled; i++ {
		assignments = append(assignments, c.GetPlatform().GetTagAssignment(c, &c.GetPlatform().Domains[i]))
	}
	return assignments
}

// resolveDomainPaths returns d with each unqualified name replaced by the path that the installer would find in inv.
// If a name cannot be resolved, it adds an error to e and returns nil. If inv is nil, d is unchanged.
func resolveDomainPaths(e *model.EditSet, d vsphere.FailureDomain, inv *inventory.Inventory) *vsphere.FailureDomain {
	if inv == nil {
		return &d
	}
	vCenter := inv.FindVCenter(d.Server.Text)
	for _, field := range []struct {
		*vsphere.Field
		kind *inventory.Kind
	}{
		{&d.ComputeCluster, inventory.Clusters}, {&d.Datastore, inventory.Datastores}, {&d.Folder, inventory.Folders},
	} {
		if field.Text == field.GetText() {
			continue
		}
		if vCenter == nil {
			e.AddError(field.Node, "the Inventory has no vCenter %q in which to resolve %q", d.Server.GetRedactedText(),
				field.Node)
			return nil
		}
		var matches []*inventory.Object
		for _, datacenter := range vCenter.FindObjects(nil, inventory.Datacenters, d.Datacenter.Text) {
			matches = append(matches, vCenter.ResolveInstallerName(datacenter, field.kind, field.GetText())...)
		}
		switch {
		case len(matches) == 1:
			field.Text = matches[0].Path
		case len(matches) > 1:
			e.AddError(field.Node, "%q is ambiguous: it matches %s; specify the full path", field.Node,
				suggest.FormatList(inventory.ListPaths(matches)))
			return nil
		case field.kind != inventory.Folders: // the installer creates a folder
			e.AddError(field.Node, "the Inventory has no %s %q in datacenter %q", field.kind.DisplayName, field.Node,
				d.Datacenter.GetRedactedText())
			return nil
		}
	}
	return &d
}
