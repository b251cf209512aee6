package hive

import (
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// ListLookups returns the vSphere objects that the failure domains reference.
func (c *cluster) ListLookups(*model.Scope) []vsphere.Lookup { return c.GetPlatform().ListLookups() }

// ListLookups returns a lookup of the pool's resourcePool in each of its zones.
func (m *MachinePool) ListLookups(scope *model.Scope) (lookups []vsphere.Lookup) {
	resourcePool := m.vsphereSpec.Get("resourcePool")
	if resourcePool.IsEmpty() {
		return nil
	}
	for _, domain := range m.listDomainsOrPlaceholder(m.findDeployment(scope)) {
		lookup := vsphere.Lookup{Server: domain.Server, Datacenter: domain.Datacenter}
		lookup.AddFinderReferences(inventory.ResourcePools, resourcePool)
		lookups = append(lookups, lookup)
	}
	return lookups
}

// listDomainsOrPlaceholder returns the failure domains of m, or one empty domain if d is nil or has no platform.
func (m *MachinePool) listDomainsOrPlaceholder(d *Deployment) []*vsphere.FailureDomain {
	if m.vsphereSpec.IsPresent() && (d == nil || d.GetPlatform() == nil) {
		return []*vsphere.FailureDomain{{}}
	}
	return m.listDomains(d)
}
