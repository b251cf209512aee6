package hive

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const (
	sampleZones = "zones: [fd-a, fd-b]"
	sampleTagID = "urn:vmomi:InventoryServiceTag:5e6f7a8b-9c0d-4e1f-a2b3-c4d5e6f7a8b9:GLOBAL"
)

var machinePoolRules = []*rule.Rule{
	{
		Name: "pool-name-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A MachinePool is not named CLUSTER-POOL, or uses one of the reserved names `master` and `w`.",
		Fields:  []string{"metadata.name", "spec.name", "clusterDeploymentRef.name"},
		Example: newExample("name: prod-worker", "name: workers"),
		Check:   newMachinePoolCheck(checkPoolName),
	},
	{
		Name: "pool-replicas-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "`replicas` is negative or set together with `autoscaling`, or `minReplicas` is negative or exceeds " +
			"`maxReplicas`.",
		Fields:  []string{"replicas", "minReplicas"},
		Example: rule.InsertLines(Sample, "replicas: 4", "autoscaling: {minReplicas: 2, maxReplicas: 6}"),
		Check:   newMachinePoolCheck(checkPoolReplicas),
	},
	{
		Name: "pool-label-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A node label of the pool has an invalid key or value.",
		Fields:  []string{"spec.labels"},
		Example: rule.InsertLines(Sample, "replicas: 4", "labels: {team: platform ops}"),
		Check: newMachinePoolCheck(func(p *rule.Pass, m *MachinePool) {
			ruleutil.CheckLabels(p, m.GetSpec("labels"), webhookRejection)
		}),
	},
	{
		Name: "pool-size-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A pool's `cpus`, `coresPerSocket`, `memoryMB` or `diskSizeGB` is missing or less than 1.",
		Detail: "The schema marks them optional, but they have no defaults. If `cpus` is not a multiple of " +
			"`coresPerSocket`, the finding is a warning: Hive accepts the pool and vCenter rejects the VMs.",
		Fields:  []string{"cpus", "coresPerSocket", "memoryMB", "diskSizeGB"},
		Example: newExample("coresPerSocket: 4", ""),
		Check:   newMachinePoolCheck(checkPoolSizes),
	},
	{
		Name: "pool-zone-undefined", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "A pool's zone is not a failure domain of its cluster, or the cluster is not on vSphere.",
		Detail: "Zones are the names of failure domains, not their zone tags. A cluster that uses the deprecated " +
			"single-vCenter fields has one, `generated-failure-domain`.",
		Fields:       []string{"zones", "clusterDeploymentRef.name"},
		Dependencies: []string{"failureDomains.name"},
		Example:      newExample(sampleZones, "zones: [fd-a, east-b]"),
		Check:        newMachinePoolCheck(checkPoolZones),
	},
	{
		Name: "pool-zone-repeated", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A zone is listed twice, so Hive deletes its second MachineSet at the next sync.",
		Fields:  []string{"zones"},
		Example: newExample(sampleZones, "zones: [fd-a, fd-a]"),
		Check:   newMachinePoolCheck(checkDuplicateZones),
	},
	{
		Name: "pool-resource-pool", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A pool's `resourcePool` applies to several zones, or is outside its zone's compute cluster.",
		Detail: "It replaces the resource pool of every zone. Hive then cannot distinguish the MachineSets, and " +
			"deletes all but the first. Use one MachinePool for each zone.",
		Fields:  []string{"vsphere.resourcePool"},
		Example: rule.InsertLines(Sample, sampleZones, "resourcePool: /dc1/host/cluster-a/Resources/batch"),
		Check:   newMachinePoolCheck(checkResourcePoolOverride),
	},
	{
		Name: "pool-without-addresses", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A pool belongs to a cluster that was installed with static hosts, but its machines get no address.",
		Detail:  "Hive has no source of addresses for a pool. Provide DHCP, or write MachineSets with `addressesFromPools`.",
		Fields:  []string{"clusterDeploymentRef.name"},
		Example: rule.InsertLines(Sample, "ingressVIPs: [192.0.2.11]",
			"hosts: [{role: bootstrap, networkDevice: {ipAddrs: [192.0.2.20/24]}}]"),
		Check: newMachinePoolCheck(checkPoolAddresses),
	},
	{
		Name: "pool-tag-invalid", Severity: finding.Warning, Enforcer: rule.Controller,
		Summary: "A pool's tag ID is not a URN. Hive accepts it, and the cluster rejects the MachineSet.",
		Fields:  []string{"vsphere.tagIDs"},
		Example: rule.InsertLines(Sample, sampleZones, "tagIDs: [backup]"),
		Check: newMachinePoolCheck(func(p *rule.Pass, m *MachinePool) {
			const consequence = ", so the cluster will reject the MachineSets"
			ruleutil.CheckTagIDs(p, m.vsphereSpec.Get("tagIDs"), consequence, finding.Warning)
		}),
	},
	{
		Name: "pool-tags-replace", Severity: finding.Info, Enforcer: rule.NoEnforcer,
		Summary: "A pool's tags replace the tags of its failure domains; they are not added to them.",
		Fields:  []string{"vsphere.tagIDs"},
		Example: rule.InsertLines(
			strings.Replace(Sample, "networks: [net-a]", "networks: [net-a]\n            tagIDs: ["+sampleTagID+"]", 1),
			sampleZones, "tagIDs: ["+strings.Replace(sampleTagID, "5e6f", "1a2b", 1)+"]"),
		Check: newMachinePoolCheck(checkTagOverride),
	},
}

// newMachinePoolCheck returns a rule.Check that calls check for each MachinePool whose platform is vSphere.
func newMachinePoolCheck(check func(*rule.Pass, *MachinePool)) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, m *MachinePool) {
		if m.vsphereSpec.IsPresent() {
			check(p, m)
		}
	})
}

func checkPoolName(p *rule.Pass, m *MachinePool) {
	deploymentName := m.getDeploymentName()
	poolName := m.GetSpec("name")
	switch {
	case deploymentName.IsEmpty():
		p.ReportFinding(deploymentName, "clusterDeploymentRef has no name"+rejectionSuffix)
	case poolName.IsEmpty():
		p.ReportFinding(poolName, "the pool's name is empty"+rejectionSuffix)
	case poolName.GetText() == "master" || poolName.GetText() == "w":
		p.ReportFinding(poolName, "the pool name %q is reserved"+rejectionSuffix, poolName)
	case m.Name != deploymentName.GetText()+"-"+poolName.GetText():
		p.ReportFinding(m.GetNameNode(), `the name must be "%s-%s" (CLUSTER-POOL)`+rejectionSuffix,
			deploymentName, poolName)
	}
}

func checkPoolReplicas(p *rule.Pass, m *MachinePool) {
	replicas := m.GetSpec("replicas")
	if replicas.GetInt() < 0 {
		p.ReportFinding(replicas, "replicas is negative"+rejectionSuffix)
	}
	autoscaling := m.GetSpec("autoscaling")
	if !autoscaling.IsPresent() {
		return
	}
	if replicas.IsPresent() {
		p.ReportFinding(replicas, "both replicas and autoscaling are set"+rejectionSuffix+"; remove one")
	}
	minReplicas, maxReplicas := autoscaling.Get("minReplicas"), autoscaling.Get("maxReplicas")
	isAboveMax := maxReplicas.GetKind() == manifest.Int && minReplicas.GetInt() > maxReplicas.GetInt()
	if minReplicas.GetInt() < 0 || isAboveMax {
		p.ReportFinding(minReplicas, "minReplicas must be from 0 to maxReplicas"+rejectionSuffix)
	}
}

func checkPoolSizes(p *rule.Pass, m *MachinePool) {
	spec := m.vsphereSpec
	cpus, coresPerSocket := spec.Get("cpus"), spec.Get("coresPerSocket")
	sizes := [...]manifest.Node{cpus, coresPerSocket, spec.Get("memoryMB"), spec.Get("osDisk", "diskSizeGB")}
	for _, size := range sizes {
		if size.GetInt() <= 0 {
			p.ReportFinding(size, "%s has no default and must be at least 1"+rejectionSuffix, size.GetKey())
		}
	}
	if cpus.GetInt() > 0 && coresPerSocket.GetInt() > 0 && cpus.GetInt()%coresPerSocket.GetInt() != 0 {
		p.ReportFinding(cpus, "cpus (%s) is not a multiple of coresPerSocket (%s), "+
			"so Hive accepts the pool but vCenter cannot create its VMs", cpus, coresPerSocket).DowngradeToWarning()
	}
}

func checkPoolZones(p *rule.Pass, m *MachinePool) {
	d := m.findDeployment(p.Scope)
	if d == nil {
		return
	}
	const consequence = ", so Hive will create no machines for this pool"
	if !d.vsphereSpec.IsPresent() && len(d.Violations) == 0 {
		name := m.getDeploymentName()
		p.ReportFinding(name, "ClusterDeployment %q is not on vSphere"+consequence, name).
			AddRelated(d.GetSpec("platform"), "its platform")
	}
	for zone := range m.getZones().IterateItems() {
		if platform := d.GetPlatform(); platform != nil && platform.FindDomain(zone.GetText()) == nil {
			p.ReportFinding(zone, "zone %q is not a failure domain of ClusterDeployment %s"+consequence+"%s",
				zone, m.getDeploymentName(), ruleutil.FormatDomainHint(platform, zone)).
				AddRelated(platform.Node.Get("failureDomains"), "the cluster's failure domains")
		}
	}
}

func checkDuplicateZones(p *rule.Pass, m *MachinePool) {
	ruleutil.VisitDuplicates(m.getZones(), manifest.Node.GetText, func(zone, _ manifest.Node) {
		p.ReportFinding(zone,
			"zone %q is listed twice, so Hive will delete the second MachineSet and its machines", zone)
	})
}

func checkResourcePoolOverride(p *rule.Pass, m *MachinePool) {
	resourcePool := m.vsphereSpec.Get("resourcePool")
	if resourcePool.IsEmpty() {
		return
	}
	domains := m.listDomains(m.findDeployment(p.Scope))
	switch zoneCount := max(m.getZones().Len(), len(domains)); {
	case zoneCount > 1:
		p.ReportFinding(resourcePool, "resourcePool overrides all %d zones, so Hive cannot distinguish the "+
			"MachineSets and will delete all but the first; use one MachinePool for each zone", zoneCount)
	case len(domains) == 1 && isOutsideComputeCluster(resourcePool.GetText(), domains[0].ComputeCluster.Text):
		p.ReportFinding(resourcePool,
			"resourcePool %q is not in the zone's compute cluster, so the machines are placed outside their zone",
			resourcePool).AddRelated(domains[0].ComputeCluster.Node, "the zone's compute cluster")
	}
}

// isOutsideComputeCluster reports whether both paths are absolute and resourcePool is not below computeCluster.
func isOutsideComputeCluster(resourcePool, computeCluster string) bool {
	return strings.HasPrefix(resourcePool, "/") && strings.HasPrefix(computeCluster, "/") &&
		!vsphere.IsSubpath(resourcePool, computeCluster)
}

// staticHostIndex has the static hosts in the install-config of each cluster whose pools get no address. Hosts in the
// ClusterDeployment itself give its MachineSets an address pool.
var staticHostIndex = model.Index[map[*Deployment]manifest.Node]{BuildValue: indexStaticHosts}

func indexStaticHosts(scope *model.Scope) map[*Deployment]manifest.Node {
	hostsByCluster := map[*Deployment]manifest.Node{}
	for _, d := range model.ListResources[*Deployment](scope) {
		if config := findInstallConfig(scope, d); config != nil {
			hosts := config.Root.Get("platform", "vsphere", "hosts")
			if !hosts.IsEmpty() && d.getInfrastructure().Get("hosts").IsEmpty() {
				hostsByCluster[d] = hosts
			}
		}
	}
	return hostsByCluster
}

func checkPoolAddresses(p *rule.Pass, m *MachinePool) {
	hostsByCluster := staticHostIndex.GetValue(p.Scope)
	if len(hostsByCluster) == 0 {
		return
	}
	if hosts, found := hostsByCluster[m.findDeployment(p.Scope)]; found {
		p.ReportFinding(m.getDeploymentName(), "cluster %q has static hosts, but Hive gives the machines of a pool "+
			"no address, so they start only if the network has DHCP", m.getDeploymentName()).AddRelated(hosts, "the static hosts")
	}
}

func checkTagOverride(p *rule.Pass, m *MachinePool) {
	poolTags := m.vsphereSpec.Get("tagIDs")
	if poolTags.IsEmpty() {
		return
	}
	for _, domain := range m.listDomains(m.findDeployment(p.Scope)) {
		for domainTag := range domain.GetTopology("tagIDs").IterateItems() {
			if !poolTags.HasItem(domainTag.GetText()) {
				p.ReportFinding(poolTags,
					"these tags replace those of failure domain %q; repeat here the ones that the machines should keep",
					domain.Name).AddRelated(domainTag, "this tag will not be attached to the machines")
				return
			}
		}
	}
}
