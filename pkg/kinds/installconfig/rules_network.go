package installconfig

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

func newNetworkingExample(lines string) rule.Example {
	const pluginLine = "networkType: OVNKubernetes"
	return rule.Example{Manifests: Sample, ValidText: pluginLine, InvalidText: pluginLine + "\n" + lines}
}

var staticHostSample = strings.NewReplacer("replicas: 3", "replicas: 1", "replicas: 2", "replicas: 0",
	"    vcenters:\n", `    hosts:
    - {role: bootstrap, networkDevice: {ipAddrs: [192.0.2.20/24]}}
    - {role: control-plane, networkDevice: {ipAddrs: [192.0.2.21/24]}}
    vcenters:
`).Replace(Sample)

var cidrFields = []string{"cidr", "serviceNetwork", "machineCIDR", "serviceCIDR", "internalJoinSubnet"}

var networkRules = []*rule.Rule{
	{
		Name: "network-type-removed", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "The network plugin is one that current releases no longer install.",
		Detail:  "OpenShiftSDN installs up to 4.14, but not with IPv6 or on a single node. In 4.14 it is a warning.",
		Fields:  []string{"networkType", "networking.type"},
		Example: rule.ReplaceText(Sample, "OVNKubernetes", "OpenShiftSDN"),
		Check:   rule.CheckEach(checkPlugin),
	},
	{
		Name: "network-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A range is not a network address, has the wrong size, or does not match the cluster's IP families.",
		Detail: "Service networks of both families make a cluster dual stack. All three lists must then contain " +
			"both, starting with the family of the first VIPs. `ovnKubernetesConfig` requires OVNKubernetes. " +
			"What passes validation and cannot work is a warning.",
		Fields: slices.Concat(cidrFields,
			[]string{"hostPrefix", "machineNetwork", "clusterNetwork", "apiVIPs", "ingressVIPs", "ovnKubernetesConfig"}),
		Dependencies: []string{"cidr", "networkType"},
		Example:      rule.ReplaceText(Sample, "192.0.2.0/24", "192.0.2.1/24"),
		Check:        rule.CheckEach(checkNetworks),
	},
	{
		Name: "network-overlap", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "Two ranges overlap, including the defaults and the ranges that OVNKubernetes reserves.",
		Fields:  cidrFields,
		Example: newNetworkingExample("serviceNetwork: [192.0.0.0/16]"),
		Check:   rule.CheckEach(checkOverlaps),
	},
	{
		Name: "static-host-outside-network", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary:      "No address of a static host is in the machine network, from which the node selects its address.",
		Detail:       "From OpenShift 4.20, `nodeNetworking` defaults to `machineNetwork`, and that to 10.0.0.0/16.",
		Fields:       []string{"ipAddrs"},
		Dependencies: []string{"cidr", "machineNetwork", "nodeNetworking"},
		Example:      rule.ReplaceText(staticHostSample, "192.0.2.21/24", "198.51.100.21/24"),
		Check:        rule.CheckEach(checkHostsInNetwork),
	},
	{
		Name: "vip-outside-machine-network", Severity: finding.Info, Enforcer: rule.NoEnforcer,
		Summary:      "A VIP that the cluster itself serves is outside the machine network.",
		Detail:       "Only the agent-based installer rejects this.",
		Fields:       []string{"apiVIPs", "ingressVIPs"},
		Dependencies: []string{"cidr", "loadBalancer.type"},
		Example:      rule.ReplaceText(Sample, "192.0.2.11", "198.51.100.11"),
		Check:        rule.CheckEach(checkVIPsInNetwork),
	},
}

// maxServiceHostBits limits the size of a service network to /12 for IPv4 and /108 for IPv6.
const maxServiceHostBits = 20

// unusableSuffix is appended to the message of a fault that the installer does not detect.
const unusableSuffix = ", which passes validation and cannot work"

func checkPlugin(p *rule.Pass, c *Config) {
	n := rule.MemoizeResult(p, c.readNetworking)
	plugin := n.getPlugin()
	isSDN := strings.EqualFold(plugin.GetText(), "OpenShiftSDN")
	if !isSDN && !strings.EqualFold(plugin.GetText(), "Kuryr") {
		return
	}
	const advice = "; use OVNKubernetes"
	release := p.GetRelease(target.OpenShift)
	_, hasIPv6 := detectIPFamilies(n.service)
	switch {
	case p.HasBehavior(target.RemovedNetworkPlugins) || !release.IsExact():
		p.ReportRejection(NewRejection(target.RemovedNetworkPlugins, advice), plugin, "%s is no longer supported", plugin)
	case isSDN && (hasIPv6 || c.Root.Get("bootstrapInPlace").IsPresent()):
		p.ReportFinding(plugin, "%s supports neither IPv6 nor a single node"+RejectionSuffix+advice, plugin)
	case isSDN && p.HasBehavior(target.DeprecatedSDN):
		p.ReportFinding(plugin, "%s is deprecated in %s, and %s reject it"+advice,
			plugin, release, target.RemovedNetworkPlugins.DescribeReleases()).DowngradeToWarning()
	}
}

func checkNetworks(p *rule.Pass, c *Config) {
	n := rule.MemoizeResult(p, c.readNetworking)
	for _, s := range slices.Concat(n.machine, n.service, n.pod) {
		checkCIDR(p, s.node, s.prefix)
	}
	checkDeprecatedCIDRs(p, n)
	for _, s := range n.service {
		minPrefixBits := s.prefix.Addr().BitLen() - maxServiceHostBits
		if s.prefix.IsValid() && s.prefix.Bits() < minPrefixBits {
			p.ReportFinding(s.node, "%s is too large"+RejectionSuffix+"; its prefix length must be at least %d", s,
				minPrefixBits)
		}
	}
	hasIPv4, hasIPv6 := detectIPFamilies(n.service)
	const repeatedFamily = "there is more than one service network of an IP family"
	switch {
	case len(n.service) > 1 && !hasIPv4:
		p.ReportFinding(n.block.Get("serviceNetwork"), repeatedFamily+unusableSuffix).DowngradeToWarning()
	case len(n.service) > 2 || len(n.service) == 2 && !hasIPv6:
		p.ReportFinding(n.block.Get("serviceNetwork"), repeatedFamily+RejectionSuffix)
	}
	if settings := n.block.Get("ovnKubernetesConfig"); settings.IsPresent() && !n.isOVN() {
		p.ReportFinding(settings, "ovnKubernetesConfig is set with the network type %q"+RejectionSuffix, n.getPlugin())
	}
	checkHostPrefixes(p, n)
	if n.isDualStack() {
		checkDualStack(p, c, n)
	}
}

// checkDeprecatedCIDRs reports malformed ranges in the deprecated fields that the installer decodes and then ignores.
func checkDeprecatedCIDRs(p *rule.Pass, n networking) {
	checkIgnoredCIDR := func(node manifest.Node, replacementKey string) {
		if node.IsPresent() && !n.block.Get(replacementKey).IsEmpty() && !model.ParseCIDR(node.GetText()).IsValid() {
			checkCIDR(p, node, netip.Prefix{})
		}
	}
	checkIgnoredCIDR(n.block.Get("machineCIDR"), "machineNetwork")
	checkIgnoredCIDR(n.block.Get("serviceCIDR"), "serviceNetwork")
	for entry := range n.block.Get("clusterNetworks").IterateItems() {
		checkIgnoredCIDR(entry.Get("cidr"), "clusterNetwork")
	}
}

func checkCIDR(p *rule.Pass, node manifest.Node, prefix netip.Prefix) {
	switch {
	case !prefix.IsValid() && !node.IsPresent():
		p.ReportFinding(node, "the entry has no CIDR"+unusableSuffix).DowngradeToWarning()
	case !prefix.IsValid():
		p.ReportFinding(node, "%q is not an address with a prefix length"+RejectionSuffix, node)
	case prefix.Addr().IsUnspecified():
		p.ReportFinding(node, "%q is the unspecified address, not a network"+RejectionSuffix, node)
	case prefix != prefix.Masked():
		p.ReportFinding(node, "%q has host bits set"+RejectionSuffix+"; the network is %s", node, prefix.Masked())
	}
}

func (n networking) isOVN() bool {
	return n.getPlugin().IsEmpty() || strings.EqualFold(n.getPlugin().GetText(), "OVNKubernetes")
}

func checkHostPrefixes(p *rule.Pass, n networking) {
	var firstIPv4Length int64
	var hasIPv4 bool
	for _, s := range n.pod {
		node := s.entry.Get("hostPrefix")
		length := s.getHostPrefix()
		switch {
		case s.isMissing() && length < 0:
			p.ReportFinding(node, "hostPrefix is negative"+RejectionSuffix)
		case !s.prefix.IsValid() || !s.entry.IsPresent():
		case length == 0 && !n.isOVN(): // other plugins may ignore hostPrefix
		case length < int64(s.prefix.Bits()):
			p.ReportFinding(node, "hostPrefix must be from %d to %d to fit in %s"+RejectionSuffix, s.prefix.Bits(),
				s.prefix.Addr().BitLen(), s)
		case s.prefix.Addr().Is6() && length != 64:
			p.ReportFinding(node, "hostPrefix must be 64 for IPv6"+RejectionSuffix)
		case s.prefix.Addr().Is6():
		case hasIPv4 && length != firstIPv4Length:
			p.ReportRejection(NewRejection(target.EqualHostPrefixes, ""), node,
				"hostPrefix differs from the %d of an earlier IPv4 entry", firstIPv4Length)
		case length > int64(s.prefix.Addr().BitLen()):
			p.ReportFinding(node, "hostPrefix exceeds the length of an address"+unusableSuffix).DowngradeToWarning()
		}
		if !hasIPv4 && s.prefix.Addr().Is4() {
			firstIPv4Length, hasIPv4 = length, true
		}
	}
}

func checkDualStack(p *rule.Pass, c *Config, n networking) {
	for _, subnets := range [][]subnet{n.machine, n.pod} {
		if hasIPv4, hasIPv6 := detectIPFamilies(subnets); !hasIPv4 || !hasIPv6 {
			p.ReportFinding(n.block.Get(subnets[0].listKey),
				"the cluster is dual stack and %s is missing an IP family"+RejectionSuffix, subnets[0].listKey)
		}
	}
	for _, primary := range []subnet{n.machine[0], n.service[0], n.pod[0]} {
		if primary.prefix.Addr().Is6() {
			p.ReportRejection(NewRejection(target.IPv4First, ""), primary.node, "%s starts with IPv6", primary.listKey)
		}
	}
	for _, key := range DeprecatedVIPKeys {
		vips := ListVIPs(c.GetPlatform().Node, key)
		if len(vips) == 0 || !model.ParseIP(vips[0].GetText()).IsValid() {
			continue
		}
		for _, primary := range []subnet{n.machine[0], n.service[0], n.pod[0]} {
			if primary.prefix.Addr().Is4() == model.ParseIP(vips[0].GetText()).Is4() {
				continue
			}
			consequence, severity := RejectionSuffix, finding.Error
			if primary.listKey != "machineNetwork" {
				consequence, severity = p.DescribeRejection(target.SamePrimaryIPFamily, RejectionSuffix)
			}
			p.ReportFinding(vips[0], "the first VIP has a different IP family than the first entry of %s%s",
				primary.listKey, consequence).CapSeverity(severity).AddRelated(primary.node, "the first entry")
			break
		}
	}
}

var (
	defaultJoinSubnet   = netip.MustParsePrefix("100.64.0.0/16")
	ovnReservedPrefixes = []netip.Prefix{
		netip.MustParsePrefix("100.88.0.0/16"), netip.MustParsePrefix("169.254.0.0/17"),
		netip.MustParsePrefix("fd98::/64"), netip.MustParsePrefix("fd97::/64"), netip.MustParsePrefix("fd69::/112"),
	}
)

func checkOverlaps(p *rule.Pass, c *Config) {
	n := rule.MemoizeResult(p, c.readNetworking)
	subnets := slices.Concat(n.machine, n.service, n.pod)
	joinSubnet := n.getJoinSubnet()
	if joinSubnet.node.IsPresent() && n.isOVN() {
		checkJoinSubnet(p, joinSubnet, n.pod)
		subnets = append(subnets, joinSubnet)
	}
	// CIDR ranges are nested or disjoint, so in address order a range can overlap only the last outermost range.
	subnets = slices.DeleteFunc(subnets, func(s subnet) bool { return !s.prefix.IsValid() })
	slices.SortStableFunc(subnets, func(a, b subnet) int { return a.prefix.Masked().Compare(b.prefix.Masked()) })
	var enclosing subnet
	for _, s := range subnets {
		if s.prefix.Overlaps(enclosing.prefix) {
			reportOverlap(p, s, enclosing)
		} else {
			enclosing = s
		}
		if !n.isOVN() || s.listKey == "internalJoinSubnet" {
			continue
		}
		if i := slices.IndexFunc(ovnReservedPrefixes, s.prefix.Overlaps); i >= 0 {
			p.ReportRejection(NewRejection(target.ReservedOVNSubnets, ""), s.node,
				"%s overlaps OVNKubernetes' reserved subnet %s", s, ovnReservedPrefixes[i])
		} else if !joinSubnet.node.IsPresent() && s.prefix.Overlaps(defaultJoinSubnet) {
			const advice = "; change the join subnet with ovnKubernetesConfig.ipv4.internalJoinSubnet"
			p.ReportRejection(NewRejection(target.ReservedOVNSubnets, advice), s.node,
				"%s overlaps OVNKubernetes' join subnet %s", s, defaultJoinSubnet)
		}
	}
}

// reportOverlap reports the overlap of a and b at whichever appears later in the file.
func reportOverlap(p *rule.Pass, a, b subnet) {
	if b.node.IsScalar() && (!a.node.IsScalar() || b.node.GetPosition().Line > a.node.GetPosition().Line) {
		a, b = b, a
	}
	builder := p.ReportFinding(a.node, "%s overlaps %s"+RejectionSuffix, a, b)
	if b.node.IsScalar() {
		builder.AddRelated(b.node, "the other range")
	}
}

func checkJoinSubnet(p *rule.Pass, joinSubnet subnet, podNetworks []subnet) {
	checkCIDR(p, joinSubnet.node, joinSubnet.prefix)
	if !joinSubnet.prefix.IsValid() {
		return
	}
	var maxNodeCount int64
	for _, s := range podNetworks {
		subnetBits := s.getHostPrefix() - int64(max(0, s.prefix.Bits()))
		if (s.prefix.Addr().Is4() || s.isMissing()) && subnetBits >= 0 && subnetBits <= 32 {
			maxNodeCount += 1 << subnetBits
		}
	}
	const reservedAddressCount = 3
	if !joinSubnet.prefix.Addr().Is4() || int64(1)<<(32-joinSubnet.prefix.Bits())-reservedAddressCount <= maxNodeCount {
		p.ReportFinding(joinSubnet.node,
			"%s must be IPv4 and have more addresses than the %d nodes that clusterNetwork allows"+RejectionSuffix,
			joinSubnet, maxNodeCount)
	}
}

func checkVIPsInNetwork(p *rule.Pass, c *Config) {
	machineNetworks := rule.MemoizeResult(p, c.readNetworking).machine
	if !machineNetworks[0].node.IsScalar() || HasUserManagedLoadBalancer(c.GetPlatform().Node) {
		return
	}
	for _, key := range DeprecatedVIPKeys {
		for _, vip := range ListVIPs(c.GetPlatform().Node, key) {
			if isOutsideSubnets(model.ParseIP(vip.GetText()), machineNetworks) {
				p.ReportFinding(vip, "%s is outside machineNetwork; the agent-based installer would reject it", vip)
			}
		}
	}
}

func checkHostsInNetwork(p *rule.Pass, c *Config) {
	block := c.GetPlatform().Node
	if block.Get("hosts").IsEmpty() || block.Get("nodeNetworking").IsPresent() || !p.HasBehavior(target.DefaultNodeNetworking) {
		return
	}
	machineNetworks := rule.MemoizeResult(p, c.readNetworking).machine
	isOutside := func(text string) bool { return isOutsideSubnets(model.ParseCIDR(text).Addr(), machineNetworks) }
	for host := range block.Get("hosts").IterateItems() {
		addresses := host.Get("networkDevice", "ipAddrs")
		if !addresses.IsEmpty() && len(slices.DeleteFunc(addresses.GetStrings(), isOutside)) == 0 {
			p.ReportFinding(addresses, "the host has no address in %s, so its node finds no address; "+
				"add its subnet to machineNetwork", machineNetworks[0])
		}
	}
}

// isOutsideSubnets reports whether address and all subnets are valid, and none contains it.
func isOutsideSubnets(address netip.Addr, subnets []subnet) bool {
	canContainAddress := func(s subnet) bool { return !s.prefix.IsValid() || s.prefix.Contains(address) }
	return address.IsValid() && !slices.ContainsFunc(subnets, canContainAddress)
}
