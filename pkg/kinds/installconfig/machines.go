package installconfig

import (
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// GetMachines returns the machines that the installer creates. It returns none if a ClusterDeployment or ClusterPool
// references c, because that resource reports them.
func (c *Config) GetMachines(scope *model.Scope) vsphere.Machines {
	if c.GetUsage(scope) != UsageNone {
		return vsphere.Machines{}
	}
	machines := vsphere.Machines{Cluster: c, Platform: c.GetPlatform()}
	release := model.ResolveRelease(scope, c, target.OpenShift)
	controlPlaneSets := c.ListControlPlaneSets(vsphere.UnknownInfraID, release)
	workerSets := c.listMachineSets(c.Root.Get("compute").GetItem(0), "worker", vsphere.UnknownInfraID, release)
	if controlPlaneSets == nil || workerSets == nil {
		machines.UnknownReason = "a pool lists a zone that is not a failure domain"
	}
	machines.Sets = slices.Concat(controlPlaneSets, workerSets)
	return machines
}

// ListControlPlaneSets returns the control plane machines of each zone, as the installer of release names them.
func (c *Config) ListControlPlaneSets(infraID string, release target.Release) []vsphere.MachineSet {
	return c.listMachineSets(c.Root.Get("controlPlane"), "master", infraID, release)
}

func (c *Config) listMachineSets(
	pool manifest.Node, poolName, infraID string, release target.Release,
) (sets []vsphere.MachineSet) {
	getSetting := func(keys ...string) manifest.Node {
		defaults := c.GetPlatform().Node.Get("defaultMachinePlatform")
		return pool.Get("platform", "vsphere").Get(keys...).ApplyFallback(defaults.Get(keys...))
	}
	domains := c.GetPlatform().SelectDomains(c.GetZones(pool))
	for i, domain := range domains {
		set := domain.NewMachineSet(infraID)
		set.Name = fmt.Sprintf("%s-%s-%d", infraID, poolName, i)
		if domain.IsGenerated && !release.HasBehavior(target.IndexedMachineSetNames) {
			set.Name = infraID + "-" + poolName
		}
		if domain.GetTopology("template").IsEmpty() {
			set.Template = domain.GetDefaultTemplate(infraID, release)
		}
		set.Pool = poolName
		set.IsControlPlane = poolName == "master"
		set.Replicas = vsphere.DistributeReplicas(pool.Get("replicas").GetIntOrDefault(defaultReplicas), i,
			len(domains))
		set.ValidateNumbers(pool.Get("replicas"))
		set.ReadSize(getSetting("cpus"), getSetting("memoryMB"), getSetting("osDisk", "diskSizeGB"),
			getSetting("dataDisks"))
		sets = append(sets, set)
	}
	return sets
}

// NormalizeValue removes the fields of v that equal the installer's defaults or that the installer overwrites.
func (c *Config) NormalizeValue(v *manifest.Value) {
	c.GetBuiltinSchema().NormalizeValue(v, c.Type.Decoder, false)
	v.DeleteFields("kind")
	v.Get("controlPlane").DeleteFields("name")
	platform := v.Get("platform", "vsphere")
	c.GetPlatform().DropDefaults(platform)
	if !HasUserManagedLoadBalancer(c.GetPlatform().Node) {
		platform.DeleteFields("loadBalancer")
	}
}
