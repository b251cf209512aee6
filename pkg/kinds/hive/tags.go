package hive

import (
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// ListTagAssignments returns, for each zone, the tags of m or, if m has none, the tags of the failure domain.
func (m *MachinePool) ListTagAssignments(scope *model.Scope) (assignments []vsphere.TagAssignment) {
	d := m.findDeployment(scope)
	for _, domain := range m.listDomainsOrPlaceholder(d) {
		assignment := vsphere.NewTagAssignment(vsphere.MachineAPI, domain.Server, m, m.vsphereSpec.Get("tagIDs"))
		assignment.ClusterName = m.getDeploymentName().GetText()
		if d != nil && d.GetPlatform() != nil {
			domainAssignment := d.newTagAssignment(d, domain)
			if len(assignment.Entries) > 0 {
				domainAssignment.Owner = m
				domainAssignment.List = assignment.List
				domainAssignment.Entries = assignment.Entries
			}
			assignment = domainAssignment
		}
		assignments = append(assignments, assignment)
	}
	return assignments
}

func (c *cluster) newTagAssignment(owner model.Resource, domain *vsphere.FailureDomain) vsphere.TagAssignment {
	assignment := c.GetPlatform().GetTagAssignment(owner, domain)
	assignment.Cluster = c.GetSpec("clusterMetadata", "infraID").GetText()
	assignment.ClusterName = c.GetSpec("clusterName").GetText()
	return assignment
}

// deploymentsWithPools is the set of ClusterDeployments that a MachinePool references.
var deploymentsWithPools = model.Index[map[*model.Object]bool]{BuildValue: findDeploymentsWithPools}

func findDeploymentsWithPools(scope *model.Scope) map[*model.Object]bool {
	deployments := map[*model.Object]bool{}
	for _, m := range model.ListResources[*MachinePool](scope) {
		if d := m.findDeployment(scope); d != nil {
			deployments[d.Object] = true
		}
	}
	return deployments
}

// ListTagAssignments returns the tags of each failure domain. It returns nil if a MachinePool references c, because
// the pools then determine which tags are used.
func (c *cluster) ListTagAssignments(scope *model.Scope) (assignments []vsphere.TagAssignment) {
	platform := c.GetPlatform()
	if platform == nil || len(platform.Domains) == 0 || deploymentsWithPools.GetValue(scope)[c.Object] {
		return nil
	}
	for i := range platform.Domains {
		assignments = append(assignments, c.newTagAssignment(c, &platform.Domains[i]))
	}
	return assignments
}

// GetTeardown returns the teardown that deleting d triggers, or nil if there is none.
func (d *Deployment) GetTeardown() *vsphere.Teardown {
	platform := d.GetPlatform()
	if platform == nil || !d.isDestroyedOnDeletion() {
		return nil
	}
	teardown := &vsphere.Teardown{InfraID: d.GetSpec("clusterMetadata", "infraID")}
	for _, vCenter := range platform.VCenters {
		teardown.Servers = append(teardown.Servers, platform.GetServerField(vsphere.NewField(vCenter.Server)))
	}
	return teardown
}

// GetTeardown returns the teardown that creating d triggers, or nil if the platform is not vSphere.
func (d *Deprovision) GetTeardown() *vsphere.Teardown {
	if !d.vsphereSpec.IsPresent() {
		return nil
	}
	teardown := &vsphere.Teardown{InfraID: d.GetSpec("infraID"), IsTriggeredByCreation: true}
	for _, server := range d.listServers() {
		teardown.Servers = append(teardown.Servers, vsphere.NewField(server))
	}
	if len(teardown.Servers) == 0 {
		teardown.Servers = []vsphere.Field{{}}
	}
	return teardown
}
