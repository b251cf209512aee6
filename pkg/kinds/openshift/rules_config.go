package openshift

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

var addressKeys = []string{"apiServerInternalIPs", "ingressIPs"}

const sampleVCenter = "- {server: vc1.example.com, datacenters: [dc1]}"

var configRules = []*rule.Rule{
	{
		Name: "infrastructure-invalid", Severity: finding.Error, Enforcer: rule.CRD,
		Summary: "An Infrastructure has malformed or duplicate addresses or vCenters, or incompatible affinities.",
		Detail: "A `HostGroup` zone requires its `hostGroup` block and a `ComputeCluster` region. A " +
			"`ComputeCluster` zone requires a `Datacenter` region.",
		Fields: slices.Concat(addressKeys,
			[]string{"machineNetworks", "vcenters.server", "regionAffinity.type", "zoneAffinity.hostGroup"}),
		Example: rule.ReplaceText(Sample, "[192.0.2.11]", "[192.0.2.11, 192.0.2.12]"),
		Check:   rule.CheckEach(checkInfrastructure),
	},
	{
		Name: "config-name-ignored", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "An Infrastructure or Ingress is not named `cluster`, so nothing reads it.",
		Fields:  []string{"metadata.name"},
		Example: rule.ReplaceText(Sample, "kind: Ingress\nmetadata:\n  name: cluster",
			"kind: Ingress\nmetadata:\n  name: default"),
		Check: rule.CheckEach(func(p *rule.Pass, config singleton) {
			if o := config.GetObject(); o.Name != "cluster" && o.Name != "" {
				p.ReportFinding(o.GetNameNode(), "the cluster reads only the %s named cluster", o.Type.Kind)
			}
		}),
	},
	{
		Name: "infrastructure-immutable", Severity: finding.Error, Enforcer: rule.CRD,
		Summary: "An Infrastructure update removes the API or ingress addresses, or adds a vSphere block without " +
			"exactly one vCenter.",
		Fields:  append([]string{"vcenters"}, addressKeys...),
		Example: rule.ReplaceText(Sample, "ingressIPs: [192.0.2.11]", ""),
		Check:   rule.CheckUpdate(checkInfrastructureUpdate),
	},
	{
		Name: "vcenter-list-changed", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A vCenter is added to or removed from a running cluster, which some releases reject.",
		Detail:  "OpenShift 4.17 to 4.22 reject a change of their number. Otherwise it is a warning.",
		Fields:  []string{"vcenters"},
		Example: rule.InsertLines(Sample, sampleVCenter, "- {server: vc2.example.com, datacenters: [dc2]}"),
		Check:   rule.CheckUpdate(checkVCenterUpdate),
	},
	{
		Name: "ingress-domain-immutable", Severity: finding.Error, Enforcer: rule.CRD,
		Summary: "The cluster's ingress domain cannot change.",
		Detail:  "The API server rejects the change from OpenShift 4.22. For earlier releases it is a warning.",
		Fields:  []string{"spec.domain"},
		Example: rule.ReplaceText(Sample, "apps.prod.example.com", "apps.example.com"),
		Check:   rule.CheckUpdate(checkDomainUpdate),
	},
}

// singleton is a kind of which the cluster reads only the object named "cluster".
type singleton interface {
	model.Resource
	isSingleton()
}

func (*Infrastructure) isSingleton() {}
func (*Ingress) isSingleton()        {}

// SuggestFix sets a missing AWS load balancer type to Classic, the default on AWS. Bootstrap fails without a type.
func (i *Ingress) SuggestFix(v schema.Violation) *finding.Fix {
	if v.Class != schema.MissingField || !v.Node.IsSameNode(i.GetSpec("loadBalancer", "platform", "aws", "type")) {
		return nil
	}
	return finding.NewFix("Set the default type, Classic", manifest.SetValue(v.Node, manifest.NewString("Classic")))
}

func checkInfrastructure(p *rule.Pass, i *Infrastructure) {
	if i.platform == nil {
		return
	}
	block := i.getVSphereSpec()
	for _, key := range addressKeys {
		list := block.Get(key)
		for address := range list.IterateItems() {
			if parsed := model.ParseIP(address.GetText()); !parsed.IsValid() {
				p.ReportFinding(address, "%q is not an IP address", address)
			} else if parsed.Is4() && strings.Contains(address.GetText(), ":") {
				p.ReportFinding(address, "%q is an IPv4-mapped IPv6 address; write %s", address, parsed)
			}
		}
		first, second := model.ParseIP(list.GetItem(0).GetText()), model.ParseIP(list.GetItem(1).GetText())
		if first.IsValid() && second.IsValid() && first.Is4() == second.Is4() {
			p.ReportFinding(list, "the two addresses of %s must be of different IP families", key)
		}
	}
	for network := range block.Get("machineNetworks").IterateItems() {
		if prefix, err := netip.ParsePrefix(network.GetText()); err != nil || prefix.Addr().Is4In6() {
			p.ReportFinding(network, "%q is not an address with a prefix length", network)
		}
	}
	ruleutil.VisitDuplicates(block.Get("machineNetworks"), manifest.Node.GetText, func(duplicate, _ manifest.Node) {
		p.ReportFinding(duplicate, "%s is listed twice", duplicate)
	})
	getServer := func(n manifest.Node) string { return n.Get("server").GetText() }
	ruleutil.VisitDuplicates(block.Get("vcenters"), getServer, func(duplicate, first manifest.Node) {
		server := duplicate.Get("server")
		p.ReportRejection(rule.Rejection{Behavior: target.ValidatedVCenterList}, server, "vCenter %q is listed twice", server).
			AddRelated(first, "the first entry")
	})
	for index := range i.platform.Domains {
		checkAffinities(p, &i.platform.Domains[index])
	}
}

func checkAffinities(p *rule.Pass, d *vsphere.FailureDomain) {
	var requiredRegionType string
	switch d.ZoneType.GetText() {
	case vsphere.TypeHostGroup:
		requiredRegionType = vsphere.TypeComputeCluster
	case vsphere.TypeComputeCluster:
		requiredRegionType = vsphere.TypeDatacenter
	default:
		return
	}
	if d.RegionType.GetText() != requiredRegionType && !p.IsInDroppedField(d.ZoneType) {
		p.ReportRejection(rule.Rejection{Behavior: target.MatchingAffinities}, d.RegionType,
			"a %s zone does not have regionAffinity.type: %s", d.ZoneType, requiredRegionType)
	}
	hostGroup := d.Node.Get("zoneAffinity", "hostGroup")
	if hostGroup.IsPresent() != (d.ZoneType.GetText() == vsphere.TypeHostGroup) {
		p.ReportFinding(hostGroup, "hostGroup must be set if and only if zoneAffinity.type is HostGroup")
	}
}

func checkInfrastructureUpdate(p *rule.Pass, before, after *Infrastructure) {
	if after.platform == nil {
		return
	}
	for _, key := range addressKeys {
		addresses := after.getVSphereSpec().Get(key)
		isStored := target.InfrastructureAddresses.GetSupport(p.GetRelease(target.OpenShift)) == target.Supported
		if isStored && before.getVSphereSpec().Get(key).IsPresent() && !addresses.IsPresent() {
			p.ReportFinding(addresses, "%s cannot be removed once set%s", key, p.FormatRejection("the API server"))
		}
	}
	if before.GetSpec("platformSpec").IsPresent() && before.platform == nil && len(after.platform.VCenters) != 1 {
		p.ReportFinding(after.getVSphereSpec().Get("vcenters"),
			"a vsphere block that is added later must have exactly one vCenter%s", p.FormatRejection("the API server"))
	}
}

func checkVCenterUpdate(p *rule.Pass, before, after *Infrastructure) {
	if before.platform == nil || after.platform == nil || len(before.platform.VCenters) == 0 {
		return
	}
	oldServers := slices.Sorted(slices.Values(before.platform.ListServers()))
	newServers := slices.Sorted(slices.Values(after.platform.ListServers()))
	list := after.getVSphereSpec().Get("vcenters")
	switch {
	case len(oldServers) != len(newServers) && p.HasBehavior(target.FixedVCenterCount):
		rejection := rule.Rejection{Behavior: target.FixedVCenterCount, Suffix: p.FormatRejection("the API server")}
		p.ReportRejection(rejection, list, "the number of vCenters changes from %d to %d", len(oldServers), len(newServers))
	case !slices.Equal(oldServers, newServers):
		p.ReportFinding(list, "vCenters are added or removed, which is supported only with the feature gate "+
			"VSphereMultiVCenterDay2, and some releases reject it").DowngradeToWarning()
	}
}

func checkDomainUpdate(p *rule.Pass, before, after *Ingress) {
	oldDomain, newDomain := before.GetSpec("domain"), after.GetSpec("domain")
	if !oldDomain.IsPresent() || !newDomain.IsPresent() || oldDomain.Equal(newDomain) {
		return
	}
	rejection := rule.Rejection{
		Behavior: target.ImmutableIngressDomain, Suffix: p.FormatRejection("the API server"), Advice: "; use appsDomain",
	}
	p.ReportRejection(rejection, newDomain, "the immutable domain changes from %s to %s", oldDomain, newDomain)
}
