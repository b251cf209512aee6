package rules

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const (
	sampleVIPs     = "apiVIPs: [192.0.2.10]"
	maxNameservers = 3
	// maxVIPs allows one address for each IP family.
	maxVIPs = 2
)

var addressRules = []*rule.Rule{
	{
		Name: "vip-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A VIP is not an IP address, only one of the API and ingress VIPs is set, an IP family is repeated, " +
			"or the API and ingress VIPs are equal.",
		Detail:       installerOnlyDetail + " With a `UserManaged` load balancer, the API and ingress VIPs may be equal.",
		Fields:       []string{"apiVIPs", "ingressVIPs", "apiVIP", "ingressVIP"},
		Dependencies: []string{"loadBalancer.type", "apiVIPs", "ingressVIPs"},
		Example:      newConfigExample("192.0.2.11", "192.0.2.10"),
		Check:        newPlatformCheck(checkVIPs),
	},
	{
		Name: "load-balancer-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "`loadBalancer` has no type, or external DNS records are requested without a `UserManaged` " +
			"load balancer.",
		Detail:  installerOnlyDetail,
		Fields:  []string{"loadBalancer.type", "dnsRecordsType"},
		Example: newConfigInsertionExample(sampleVIPs, "loadBalancer: {}"),
		Check:   newPlatformCheck(checkLoadBalancer),
	},
	{
		Name: "static-host-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary:      "A static host has no role or addresses, has a malformed address, or names an unknown failure domain.",
		Detail:       installerOnlyDetail,
		Fields:       []string{"hosts.role", "hosts.failureDomain", "networkDevice", "ipAddrs", "gateway", "nameservers"},
		Dependencies: []string{"failureDomains.name"},
		Example: newConfigInsertionExample(sampleVIPs,
			"hosts:\n- {role: bootstrap, networkDevice: {ipAddrs: [192.0.2.20]}}"),
		Check: newPlatformCheck(checkHosts),
	},
	{
		Name: "node-networking-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary:      "`nodeNetworking` names a network that no failure domain uses, or a subnet that is not a CIDR.",
		Detail:       installerOnlyDetail,
		Fields:       []string{"internal.network", "external.network", "networkSubnetCidr", "excludeNetworkSubnetCidr"},
		Dependencies: []string{"networks"},
		Example:      newConfigInsertionExample(sampleVIPs, "nodeNetworking: {internal: {network: net-b}}"),
		Check:        newPlatformCheck(checkNodeNetworking),
	},
}

func checkLoadBalancer(p platformPass) {
	balancer := p.Node.Get("loadBalancer")
	if p.Consumer == vsphere.Installer && balancer.IsPresent() && balancer.Get("type").IsEmpty() {
		p.reportInvalid(balancer.Get("type"), "; set it to OpenShiftManagedDefault or UserManaged",
			"loadBalancer has no type")
	}
	recordsType := p.Node.Get("dnsRecordsType")
	if recordsType.GetText() == "External" && !installconfig.HasUserManagedLoadBalancer(p.Node) {
		p.reportInvalid(recordsType, "", "external DNS records require loadBalancer.type: UserManaged")
	}
}

func checkVIPs(p platformPass) {
	var vipLists [2][]manifest.Node
	for i, key := range installconfig.DeprecatedVIPKeys {
		vipLists[i] = installconfig.ListVIPs(p.Node, key)
		checkVIPList(p, key, vipLists[i])
	}
	apiVIPs, ingressVIPs := vipLists[0], vipLists[1]
	switch {
	case len(apiVIPs) > 0 && len(ingressVIPs) == 0:
		p.reportInvalid(p.Node.Get("ingressVIPs"), "; set both or neither", "there is an API VIP and no ingress VIP")
	case len(apiVIPs) == 0 && len(ingressVIPs) > 0:
		p.reportInvalid(p.Node.Get("apiVIPs"), "; set both or neither", "there is an ingress VIP and no API VIP")
	}
	for _, vip := range ingressVIPs[:min(maxVIPs, len(ingressVIPs))] {
		address := model.ParseIP(vip.GetText())
		i := slices.IndexFunc(apiVIPs, func(n manifest.Node) bool { return model.ParseIP(n.GetText()) == address })
		switch {
		case !address.IsValid() || i < 0:
		case !installconfig.HasUserManagedLoadBalancer(p.Node):
			p.reportInvalid(vip, "", "%s is also the API VIP", vip).AddRelated(apiVIPs[i], "the API VIP")
		case p.Consumer == vsphere.Installer:
			p.reportInvalidInReleases(target.DistinctUserManagedVIPs, vip, "%s is also the API VIP", vip)
		}
	}
}

func checkVIPList(p platformPass, key string, vips []manifest.Node) {
	if len(vips) == 0 {
		return
	}
	list := p.Node.Get(key + "s")
	deprecatedVIP := p.Node.Get(key)
	if !deprecatedVIP.IsEmpty() && !list.IsEmpty() && !list.HasItem(deprecatedVIP.GetText()) {
		p.reportInvalid(deprecatedVIP, "; remove it", "the deprecated %s is not one of %s", key, list.GetKey())
	}
	for _, vip := range vips {
		if !model.ParseIP(vip.GetText()).IsValid() {
			p.reportInvalid(vip, "", "VIP %q is not an IP address", vip)
			return
		}
	}
	if len(vips) > maxVIPs ||
		len(vips) == maxVIPs && model.ParseIP(vips[0].GetText()).Is4() == model.ParseIP(vips[1].GetText()).Is4() {
		p.reportInvalid(list, "", "%s has more than one address of an IP family", list.GetKey())
	}
}

func checkHosts(p platformPass) {
	for host := range p.Node.Get("hosts").IterateItems() {
		if role := host.Get("role"); role.IsEmpty() {
			p.reportInvalid(role, "; set it to bootstrap, control-plane or compute", "the host has no role")
		}
		if domain := host.Get("failureDomain"); !domain.IsEmpty() && p.FindDomain(domain.GetText()) == nil {
			p.reportInvalid(domain, ruleutil.FormatDomainHint(p.Platform, domain), "%q is not a failure domain", domain)
		}
		device := host.Get("networkDevice")
		if addresses := device.Get("ipAddrs"); addresses.IsEmpty() {
			p.reportInvalid(addresses, "", "the host has no networkDevice with ipAddrs")
		}
		consequence, severity := p.getConsequence()
		ruleutil.CheckStaticAddresses(p.Pass, device, consequence, severity)
		nameservers := device.Get("nameservers")
		if nameservers.Len() > maxNameservers {
			p.reportInvalid(nameservers, "", "there are more than %d name servers", maxNameservers)
		}
		for server := range nameservers.IterateItems() {
			if server.IsEmpty() {
				p.ReportFinding(server, "the name server is empty, which passes validation").DowngradeToWarning()
			} else if !model.ParseIP(server.GetText()).IsValid() {
				p.reportInvalid(server, "", "name server %q is not an IP address", server)
			}
		}
	}
}

func checkNodeNetworking(p platformPass) {
	for networkSpec := range p.Node.Get("nodeNetworking").IterateFields() {
		network := networkSpec.Get("network")
		hasNetwork := func(d vsphere.FailureDomain) bool {
			return slices.Contains(vsphere.ListTexts(d.ListNetworks()), network.GetText())
		}
		if !network.IsEmpty() && len(p.Domains) > 0 && !slices.ContainsFunc(p.Domains, hasNetwork) {
			p.reportInvalid(network, "", "no failure domain has the network %q", network)
		}
		for _, key := range []string{"networkSubnetCidr", "excludeNetworkSubnetCidr"} {
			for subnet := range networkSpec.Get(key).IterateItems() {
				if !model.ParseCIDR(subnet.GetText()).IsValid() {
					p.reportInvalid(subnet, "", "%q is not an address with a prefix length", subnet)
				}
			}
		}
	}
}
