package hive

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

func (d *Deployment) getInfraID() string {
	return cmp.Or(d.GetSpec("clusterMetadata", "infraID").GetRedactedText(), vsphere.UnknownInfraID)
}

// GetMachines returns the cluster's failure domains, and its control plane if the install-config is in scope.
func (d *Deployment) GetMachines(scope *model.Scope) vsphere.Machines {
	platform := d.GetPlatform()
	if platform == nil {
		return vsphere.Machines{}
	}
	machines := vsphere.Machines{Cluster: d, Platform: platform}
	if config := findInstallConfig(scope, d); config != nil {
		machines.Sets = config.ListControlPlaneSets(d.getInfraID(), d.getInstallRelease(scope))
	}
	return machines
}

// GetMachines returns the failure domains of the pool's clusters.
func (c *ClusterPool) GetMachines(*model.Scope) vsphere.Machines {
	platform := c.GetPlatform()
	if platform == nil {
		return vsphere.Machines{}
	}
	return vsphere.Machines{Cluster: c, Platform: platform}
}

// GetMachines returns the MachineSets that Hive generates for m.
func (m *MachinePool) GetMachines(scope *model.Scope) vsphere.Machines {
	d := m.findDeployment(scope)
	switch {
	case !m.vsphereSpec.IsPresent():
		return vsphere.Machines{}
	case d == nil || d.GetPlatform() == nil:
		reason := fmt.Sprintf("ClusterDeployment %q, with its failure domains, is not among the files",
			m.getDeploymentName())
		return vsphere.Machines{Cluster: m, UnknownReason: reason}
	}
	machines := vsphere.Machines{Cluster: d, Platform: d.GetPlatform(), Sets: m.generateMachineSets(d)}
	// Before failure domains, Hive copied the template of a control plane machine.
	if support, _ := getZonalSupport(scope, m); support == target.Missing && d.isDeprecatedFormat() && len(machines.Sets) > 0 {
		machines.Sets[0].Template = d.GetPlatform().Domains[0].GetDefaultTemplate(d.getInfraID(), d.getInstallRelease(scope))
	}
	if len(machines.Sets) == 0 {
		machines.UnknownReason = "Hive generates no MachineSets: " +
			"a zone is not a failure domain, or its server is not in vcenters"
	}
	return machines
}

// generateMachineSets returns one MachineSet for each zone of m, or nil if a zone or its vCenter is undefined in d.
func (m *MachinePool) generateMachineSets(d *Deployment) (sets []vsphere.MachineSet) {
	domains := m.listDomains(d)
	infraID := d.getInfraID()
	sets = slices.Grow(sets, len(domains))
	for i, domain := range domains {
		if d.GetPlatform().FindVCenter(domain.Server.Text) == nil {
			return nil
		}
		sets = append(sets, m.applyPoolSettings(domain.NewMachineSet(infraID), infraID, i, len(domains)))
		sets[i].BuildManifest = func() *manifest.Value { return m.buildManifest(sets[i], d) }
	}
	return sets
}

// applyPoolSettings returns set, which has the defaults of a failure domain, with the name, replicas, sizes and
// overrides that m specifies for the zone at zoneIndex.
func (m *MachinePool) applyPoolSettings(
	set vsphere.MachineSet, infraID string, zoneIndex, zoneCount int,
) vsphere.MachineSet {
	replicas := m.GetSpec("replicas")
	autoscaling := m.GetSpec("autoscaling")
	minReplicas, maxReplicas := autoscaling.Get("minReplicas"), autoscaling.Get("maxReplicas")
	set.Pool = m.GetSpec("name").GetRedactedText()
	set.Name = fmt.Sprintf("%s-%s-%d", infraID, set.Pool, zoneIndex)
	set.Replicas = vsphere.DistributeReplicas(replicas.GetInt(), zoneIndex, zoneCount)
	if autoscaling.IsPresent() {
		set.Replicas = vsphere.DistributeReplicas(minReplicas.GetInt(), zoneIndex, zoneCount)
		set.MaxReplicas = new(vsphere.DistributeReplicas(maxReplicas.GetInt(), zoneIndex, zoneCount))
	}
	spec := m.vsphereSpec
	if resourcePool := spec.Get("resourcePool"); !resourcePool.IsEmpty() {
		set.ResourcePool = vsphere.CleanPath(resourcePool.GetRedactedText())
	}
	if tagIDs := spec.Get("tagIDs"); !tagIDs.IsEmpty() {
		set.TagIDs = vsphere.ListRedactedTexts(vsphere.NewFields(tagIDs))
	}
	set.ValidateNumbers(replicas, minReplicas, maxReplicas)
	set.ReadSize(spec.Get("cpus"), spec.Get("memoryMB"), spec.Get("osDisk", "diskSizeGB"), spec.Get("dataDisks"))
	set.RequireNumbers(spec.Get("cpus"), spec.Get("memoryMB"), spec.Get("osDisk", "diskSizeGB"))
	return set
}

// poolIndex has the MachinePools of each ClusterDeployment.
var poolIndex = model.Index[map[*Deployment][]*MachinePool]{BuildValue: indexPools}

func indexPools(scope *model.Scope) map[*Deployment][]*MachinePool {
	pools := map[*Deployment][]*MachinePool{}
	for _, m := range model.ListResources[*MachinePool](scope) {
		d := m.findDeployment(scope)
		pools[d] = append(pools[d], m)
	}
	return pools
}

// IsDomainUsed reports whether resource is a ClusterDeployment with a MachinePool in the failure domain name.
func IsDomainUsed(scope *model.Scope, resource model.Resource, name string) bool {
	d, ok := resource.(*Deployment)
	return ok && slices.ContainsFunc(poolIndex.GetValue(scope)[d], func(m *MachinePool) bool {
		return m.getZones().IsEmpty() || m.getZones().HasItem(name)
	})
}
