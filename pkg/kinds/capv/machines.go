package capv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// Sizes that the provider applies when it clones a VM.
const (
	minCPUCount      = 2
	defaultMemoryMiB = 2048
)

func (d *FailureDomain) listNetworks() []vsphere.Field {
	networks := vsphere.NewFields(d.GetSpec("topology", "networks"))
	for configuration := range d.GetSpec("topology", "networkConfigurations").IterateItems() {
		networks = append(networks, vsphere.NewField(configuration.Get("networkName")))
	}
	return networks
}

// buildFailureDomain converts z and its VSphereFailureDomain to the representation common to all families.
func (z *DeploymentZone) buildFailureDomain(scope *model.Scope) vsphere.FailureDomain {
	domain := vsphere.FailureDomain{
		Node:   z.GetSpec(),
		Name:   vsphere.NewField(z.GetNameNode()),
		Zone:   vsphere.NewField(z.GetNameNode()),
		Server: vsphere.NewField(z.GetSpec("server")),
	}
	if d := z.findDomain(scope); d != nil {
		readField := func(keys ...string) vsphere.Field { return vsphere.NewField(d.GetSpec(keys...)) }
		domain.Region = readField("region", "name")
		domain.Zone = readField("zone", "name")
		domain.ComputeCluster = readField("topology", "computeCluster")
		domain.Datastore = readField("topology", "datastore")
		domain.Networks = d.GetSpec("topology", "networks")
		domain.HostGroup = d.GetSpec("topology", "hosts", "hostGroupName")
	}
	return domain
}

// GetMachines returns the zones that the cluster can use.
func (c *Cluster) GetMachines(scope *model.Scope) vsphere.Machines {
	platform := &vsphere.Platform{}
	for _, zone := range c.selectZones(scope) {
		if zone.GetSpec("server").GetText() == c.GetSpec("server").GetText() {
			platform.Domains = append(platform.Domains, zone.buildFailureDomain(scope))
		}
	}
	return vsphere.Machines{Cluster: c, Platform: platform}
}

// placement contains the fields that determine where a VM is placed.
type placement struct {
	server, datacenter, datastore, folder, pool, vmGroup manifest.Node
	networks                                             []manifest.Node
}

// resolvePlacement returns the placement in the spec of v, with the overrides of zone applied. zone may be nil.
func (v *vmBase) resolvePlacement(scope *model.Scope, zone *DeploymentZone) placement {
	p := placement{
		server:     v.spec.Get("server"),
		datacenter: v.spec.Get("datacenter"),
		datastore:  v.spec.Get("datastore"),
		folder:     v.spec.Get("folder"),
		pool:       v.spec.Get("resourcePool"),
	}
	for device := range v.getDevices().IterateItems() {
		p.networks = append(p.networks, device.Get("networkName"))
	}
	if zone == nil {
		return p
	}
	overrideField := func(field *manifest.Node, n manifest.Node) {
		if !n.IsEmpty() {
			*field = n
		}
	}
	overrideField(&p.server, zone.GetSpec("server"))
	overrideField(&p.folder, zone.GetSpec("placementConstraint", "folder"))
	overrideField(&p.pool, zone.GetSpec("placementConstraint", "resourcePool"))
	if d := zone.findDomain(scope); d != nil {
		overrideField(&p.datacenter, d.GetSpec("topology", "datacenter"))
		overrideField(&p.datastore, d.GetSpec("topology", "datastore"))
		overrideField(&p.vmGroup, d.GetSpec("topology", "hosts", "vmGroupName"))
		for i, network := range d.listNetworks() {
			p.networks = slices.Replace(p.networks, i, min(i+1, len(p.networks)), network.Node)
		}
	}
	return p
}

// buildMachineSet returns a machine set with the spec of v, placed in zone. zone may be nil.
func (v *vmBase) buildMachineSet(scope *model.Scope, zone *DeploymentZone) vsphere.MachineSet {
	p := v.resolvePlacement(scope, zone)
	set := vsphere.MachineSet{
		Template:     v.spec.Get("template").GetRedactedText(),
		Networks:     []string{},
		TagIDs:       vsphere.ListRedactedTexts(vsphere.NewFields(v.spec.Get("tagIDs"))),
		Server:       p.server.GetRedactedText(),
		Datacenter:   p.datacenter.GetRedactedText(),
		Datastore:    p.datastore.GetRedactedText(),
		Folder:       p.folder.GetRedactedText(),
		ResourcePool: p.pool.GetRedactedText(),
		VMGroup:      p.vmGroup.GetRedactedText(),
	}
	set.ReadSize(v.spec.Get("numCPUs"), v.spec.Get("memoryMiB"), v.spec.Get("diskGiB"), v.spec.Get("dataDisks"))
	set.CPUs = max(set.CPUs, minCPUCount)
	set.MemoryMiB = cmp.Or(set.MemoryMiB, defaultMemoryMiB)
	for _, network := range p.networks {
		set.Networks = append(set.Networks, network.GetRedactedText())
	}
	if zone != nil {
		set.Zone = zone.GetNameNode().GetRedactedText()
	}
	return set
}

func (c *Consumer) getReplicas() int64 { return c.GetSpec("replicas").GetIntOrDefault(1) }

// findVMSpec returns the template or VSphereMachine that c references, or nil.
func (c *Consumer) findVMSpec(scope *model.Scope) *vmBase {
	name := c.getInfrastructureRef().Get("name").GetText()
	template, found := templateIndex.FindResource(scope, c, name)
	if found && c.getInfrastructureRef().Get("kind").GetText() == template.Type.Kind {
		return template.getBase()
	}
	if machine, found := machineIndex.FindResource(scope, c, name); found {
		return machine.getBase()
	}
	return nil
}

func (c *Consumer) isControlPlane() bool { return c.Type.Kind == "KubeadmControlPlane" }

func (c *Consumer) findCluster(scope *model.Scope) *Cluster {
	name := c.GetSpec("clusterName").ApplyFallback(c.GetLabels().Get(clusterLabel))
	cluster, _ := clusterIndex.FindResource(scope, c, name.GetText())
	return cluster
}

// listZones returns the zones in which the machines of c are placed, or a single nil element if there is no zone.
func (c *Consumer) listZones(scope *model.Scope) (zones []*DeploymentZone) {
	if cluster := c.findCluster(scope); cluster != nil && c.isControlPlane() {
		zones = slices.DeleteFunc(cluster.selectZones(scope), func(zone *DeploymentZone) bool {
			return zone.GetSpec("controlPlane").GetText() == "false" ||
				zone.GetSpec("server").GetText() != cluster.GetSpec("server").GetText()
		})
	}
	if len(zones) == 0 {
		zone, _ := zoneIndex.FindInNamespace(scope, c, "", c.machineSpec.Get("failureDomain").GetText())
		return []*DeploymentZone{zone}
	}
	return zones
}

// GetMachines returns the machines of c, with one set for each zone.
func (c *Consumer) GetMachines(scope *model.Scope) vsphere.Machines {
	if !c.IsVSphere() || c.Type.Kind == "Machine" && !c.Root.Get("metadata", "ownerReferences").IsEmpty() {
		return vsphere.Machines{}
	}
	result := vsphere.Machines{Cluster: c}
	zones := c.listZones(scope)
	if cluster := c.findCluster(scope); cluster != nil {
		result = cluster.GetMachines(scope)
	}
	spec := c.findVMSpec(scope)
	if spec == nil {
		result.UnknownReason = fmt.Sprintf("%s %q is not in the input", c.getInfrastructureRef().Get("kind"),
			c.getInfrastructureRef().Get("name"))
		return result
	}
	for i, zone := range zones {
		set := spec.buildMachineSet(scope, zone)
		set.Name = c.GetNameNode().GetRedactedText()
		set.Pool = set.Name
		set.IsControlPlane = c.isControlPlane()
		set.Replicas = vsphere.DistributeReplicas(c.getReplicas(), i, len(zones))
		set.ValidateNumbers(c.GetSpec("replicas"))
		result.Sets = append(result.Sets, set)
	}
	return result
}

var impactChecks = []rule.Check{
	rule.CheckCreation(func(p *rule.Pass, c *Consumer) { c.reportMachineImpact(p, finding.EffectCreate, "adds") }),
	rule.CheckDeletion(func(p *rule.Pass, c *Consumer) { c.reportMachineImpact(p, finding.EffectDelete, "removes") }),
	rule.CheckUpdate(func(p *rule.Pass, before, after *Consumer) {
		if !after.IsVSphere() || after.Type.Kind == "Machine" {
			return
		}
		p.ReportReplicaImpact("it", before.getReplicas(), after.getReplicas())
		for _, keys := range [][]string{{"infrastructureRef", "name"}, {"failureDomain"}} {
			newValue := after.machineSpec.Get(keys...)
			if newValue.GetText() != before.machineSpec.Get(keys...).GetText() {
				p.ReportImpact(finding.EffectReplace, "%s becomes %q, so every machine is replaced", keys[0], newValue)
			}
		}
		oldSpec, newSpec := before.findVMSpec(p.Before), after.findVMSpec(p.Scope)
		if oldSpec != nil && newSpec != nil && oldSpec.Name != newSpec.Name {
			p.ReportTagImpact("the machines", oldSpec.buildMachineSet(nil, nil).TagIDs,
				newSpec.buildMachineSet(nil, nil).TagIDs)
		}
	}),
}

func (c *Consumer) reportMachineImpact(p *rule.Pass, effect finding.Effect, verb string) {
	if c.IsVSphere() {
		p.ReportMachineImpact(effect, c.getReplicas() > 0, "it %s %s", verb, rule.FormatMachineCount(c.getReplicas()))
	}
}
