package capv

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

var zoneRules = []*rule.Rule{
	{
		Name: "capv-domain-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A failure domain's topology is missing a field that its region or zone type requires, or sets both " +
			"`networks` and `networkConfigurations`.",
		Fields: []string{
			"region.type", "topology.hosts", "topology.computeCluster", "topology.networks",
			"networkConfigurations.networkName",
		},
		Example: rule.ReplaceText(Sample, "type: ComputeCluster", "type: HostGroup"),
		Check:   rule.CheckEach(checkDomain),
	},
	{
		Name: "capv-zone-unresolved", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A zone references a failure domain, or a machine references a zone, that is not in the input.",
		Detail: "The zone then never becomes ready, and the machine is placed as its template specifies. If the " +
			"input contains no object of that kind, the reference is not checked.",
		Fields:       []string{"failureDomain"},
		Dependencies: []string{"metadata.name"},
		Example:      rule.ReplaceText(Sample, "failureDomain: zone-a", "failureDomain: fd-a"),
		Check:        rule.CheckEach(checkReference),
	},
	{
		Name: "capv-zone-skipped", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary:      "A cluster selects a zone whose server is spelled differently, so the zone is silently skipped.",
		Fields:       []string{"spec.server"},
		Dependencies: []string{"server"},
		Example: rule.ReplaceText(Sample, "failureDomain: fd-a\nserver: vc1.example.com",
			"failureDomain: fd-a\nserver: VC1.example.com"),
		Check: rule.CheckEach(func(p *rule.Pass, c *Cluster) {
			for _, zone := range c.selectZones(p.Scope) {
				if server := zone.GetSpec("server"); server.GetText() != c.GetSpec("server").GetText() {
					p.ReportFinding(c.GetSpec("server"),
						"the selector matches zone %q, whose server is %q, so the zone is silently skipped",
						zone.GetNameNode(), server).AddRelated(server, "the zone's server")
					return
				}
			}
		}),
	},
}

func checkDomain(p *rule.Pass, d *FailureDomain) {
	region := d.GetSpec("region", "type")
	zone := d.GetSpec("zone", "type")
	topology := d.GetSpec("topology")
	if region.GetText() == vsphere.TypeHostGroup {
		p.ReportFinding(region, "a host group cannot be a region"+rejectionSuffix)
	}
	hosts := topology.Get("hosts")
	if zone.GetText() == vsphere.TypeHostGroup && !hosts.IsPresent() {
		p.ReportFinding(hosts, "a HostGroup zone requires topology.hosts"+rejectionSuffix)
	}
	isClusterRequired := hosts.IsPresent() || region.GetText() == vsphere.TypeComputeCluster ||
		zone.GetText() == vsphere.TypeComputeCluster
	if cluster := topology.Get("computeCluster"); isClusterRequired && cluster.IsEmpty() {
		p.ReportFinding(cluster, "topology.hosts and the type ComputeCluster require topology.computeCluster"+
			rejectionSuffix)
	}
	configurations := topology.Get("networkConfigurations")
	if networks := topology.Get("networks"); !networks.IsEmpty() && !configurations.IsEmpty() {
		p.ReportFinding(networks, "networks is set together with networkConfigurations"+rejectionSuffix)
	}
	for configuration := range configurations.IterateItems() {
		if name := configuration.Get("networkName"); name.IsEmpty() {
			p.ReportFinding(name, "the entry has no networkName"+rejectionSuffix)
		}
	}
}

// zoneReferrer is a resource whose failureDomain field references a zone or a failure domain.
type zoneReferrer interface {
	model.Resource
	isZoneReferrer()
}

func (*DeploymentZone) isZoneReferrer() {}
func (*Consumer) isZoneReferrer()       {}

func checkReference(p *rule.Pass, resource zoneReferrer) {
	catalog := zoneCatalogIndex.GetValue(p.Scope)
	name := resource.GetObject().GetSpec("failureDomain")
	knownNames := catalog.domainNames
	kind := "VSphereFailureDomain"
	consequence := "the zone never becomes ready"
	isResolved := domainIndex.HasResource(p.Scope, "", name.GetText())
	if consumer, ok := resource.(*Consumer); ok {
		name = consumer.machineSpec.Get("failureDomain")
		knownNames = catalog.zoneNames
		kind = "VSphereDeploymentZone"
		consequence = "the machines are not placed in that zone"
		isResolved = !consumer.IsVSphere() || zoneIndex.HasResource(p.Scope, "", name.GetText())
	}
	switch {
	case name.IsEmpty() || isResolved:
	case len(knownNames) == 0:
		builder := p.ReportFinding(name, "the input has no %s, so %q is not checked", kind, name)
		builder.CapSeverity(finding.Info).IsUnchecked = true
	default:
		p.ReportFinding(name, "no %s is named %q; unless it is defined elsewhere, %s%s", kind, name, consequence,
			suggest.FormatChoices(name.GetDisplayText(), knownNames))
	}
}
