package openshift

import (
	"cmp"
	"fmt"
	"path"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// GetMachines returns the cluster's failure domains.
func (i *Infrastructure) GetMachines(*model.Scope) vsphere.Machines {
	if i.platform == nil {
		return vsphere.Machines{}
	}
	return vsphere.Machines{Cluster: i, Platform: i.platform}
}

func (m *machineBase) readSize(set *vsphere.MachineSet) {
	set.ValidateNumbers(m.GetSpec("replicas"))
	set.ReadSize(m.provider.Get("numCPUs"), m.provider.Get("memoryMiB"), m.provider.Get("diskGiB"),
		m.provider.Get("dataDisks"))
}

func (m *machineBase) listTagIDs() []string {
	return vsphere.ListRedactedTexts(vsphere.NewFields(m.provider.Get("tagIDs")))
}

// buildMachineSet returns a set of replicas machines with the placement in the provider spec. platform may be nil.
func (m *machineBase) buildMachineSet(platform *vsphere.Platform, replicas int64) vsphere.MachineSet {
	set := vsphere.MachineSet{
		Name:      m.GetNameNode().GetRedactedText(),
		Pool:      m.getMachineLabels().Get(roleLabel).GetRedactedText(),
		Replicas:  replicas,
		Placement: m.getPlacement(),
		Template:  m.provider.Get("template").GetRedactedText(),
		Networks:  []string{},
		TagIDs:    m.listTagIDs(),
	}
	m.readSize(&set)
	set.IsControlPlane = set.Pool == "master"
	for device := range m.getDevices().IterateItems() {
		set.Networks = append(set.Networks, device.Get("networkName").GetRedactedText())
	}
	if domain := findPlacementDomain(platform, set.Placement); domain != nil {
		set.Zone = domain.Name.GetRedactedText()
	}
	return set
}

// clusterRepresentatives maps an infrastructure ID to the first machine resource that has it. That resource
// represents the cluster if the input has no Infrastructure.
var clusterRepresentatives = model.Index[map[string]model.Resource]{BuildValue: indexClusterRepresentatives}

func indexClusterRepresentatives(scope *model.Scope) map[string]model.Resource {
	resourceByID := map[string]model.Resource{}
	for _, m := range model.ListResources[machineResource](scope) {
		if id := m.getBase().getInfraID().GetText(); resourceByID[id] == nil && m.getBase().IsVSphere() {
			resourceByID[id] = m
		}
	}
	return resourceByID
}

func buildMachines(
	scope *model.Scope, m machineResource, listSets func(*vsphere.Platform) []vsphere.MachineSet,
) vsphere.Machines {
	if !m.getBase().IsVSphere() {
		return vsphere.Machines{}
	}
	if infrastructure := FindInfrastructure(scope, m); infrastructure != nil {
		platform := infrastructure.platform
		return vsphere.Machines{Cluster: infrastructure, Platform: platform, Sets: listSets(platform)}
	}
	cluster := clusterRepresentatives.GetValue(scope)[m.getBase().getInfraID().GetText()]
	return vsphere.Machines{Cluster: cluster, Sets: listSets(nil)}
}

func (s *MachineSet) getReplicas() int64 { return s.GetSpec("replicas").GetIntOrDefault(1) }

// GetMachines returns the replicas of s as one machine set.
func (s *MachineSet) GetMachines(scope *model.Scope) vsphere.Machines {
	return buildMachines(scope, s, func(platform *vsphere.Platform) []vsphere.MachineSet {
		return []vsphere.MachineSet{s.buildMachineSet(platform, s.getReplicas())}
	})
}

// GetMachines returns the Machine, unless it has an owner, which already counts it.
func (m *Machine) GetMachines(scope *model.Scope) vsphere.Machines {
	if !m.Root.Get("metadata", "ownerReferences").IsEmpty() {
		return vsphere.Machines{}
	}
	return buildMachines(scope, m, func(platform *vsphere.Platform) []vsphere.MachineSet {
		return []vsphere.MachineSet{m.buildMachineSet(platform, 1)}
	})
}

// GetMachines returns the control plane Machines of each failure domain.
func (c *ControlPlaneMachineSet) GetMachines(scope *model.Scope) vsphere.Machines {
	return buildMachines(scope, c, c.listMachineSets)
}

func (c *ControlPlaneMachineSet) listMachineSets(platform *vsphere.Platform) (sets []vsphere.MachineSet) {
	if c.getDomains().IsEmpty() {
		return []vsphere.MachineSet{c.buildMachineSet(platform, c.getReplicas())}
	}
	for i := range c.getDomains().Len() {
		name := c.getDomains().GetItem(i).Get("name")
		set := vsphere.MachineSet{Zone: name.GetRedactedText(), Networks: []string{}}
		if platform != nil && platform.FindDomain(name.GetText()) != nil {
			set = c.buildDomainMachineSet(platform.FindDomain(name.GetText()))
		}
		set.Name = "control plane"
		set.Pool = "master"
		set.IsControlPlane = true
		set.Replicas = vsphere.DistributeReplicas(c.getReplicas(), i, c.getDomains().Len())
		set.TagIDs = c.listTagIDs()
		c.readSize(&set)
		sets = append(sets, set)
	}
	return sets
}

// buildDomainMachineSet returns a machine set with the provider spec values that failure domain d supplies.
func (c *ControlPlaneMachineSet) buildDomainMachineSet(d *vsphere.FailureDomain) vsphere.MachineSet {
	infraID := cmp.Or(c.getInfraID().GetRedactedText(), vsphere.UnknownInfraID)
	set := d.NewMachineSet(infraID)
	set.VMGroup = getDomainKey(d).VMGroup
	set.Template = path.Base(set.Template)
	if d.GetTopology("template").IsEmpty() {
		set.Template = fmt.Sprintf("%s-rhcos-%s-%s", infraID, d.Region.GetRedactedText(), d.Zone.GetRedactedText())
	}
	return set
}

// NormalizeValue removes two provider spec fields from v: metadata, which exports add, and apiVersion, which has two
// equivalent API groups.
func (m *machineBase) NormalizeValue(v *manifest.Value) {
	for _, step := range m.provider.GetPathSteps(m.Root) {
		v = v.Get(step.Key)
	}
	if m.IsVSphere() {
		v.DeleteFields("apiVersion", "metadata")
	}
}
