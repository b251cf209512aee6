package installconfig

import (
	"net/netip"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// subnet is an address range, either explicit or default.
type subnet struct {
	// listKey is the key of the field that contains the range, such as machineNetwork.
	listKey string
	// node is absent for a default.
	node   manifest.Node
	prefix netip.Prefix
	// entry is the item of clusterNetwork that contains an explicit pod network.
	entry manifest.Node
}

// networking is the networking block after conversion and defaults.
type networking struct {
	block                 manifest.Node
	machine, service, pod []subnet
}

var (
	defaultMachineNetwork = netip.MustParsePrefix("10.0.0.0/16")
	defaultServiceNetwork = netip.MustParsePrefix("172.30.0.0/16")
	defaultPodNetwork     = netip.MustParsePrefix("10.128.0.0/14")
)

func (c *Config) readNetworking() networking {
	block := c.Root.Get("networking")
	podNetworks := block.Get("clusterNetwork").ApplyFallback(block.Get("clusterNetworks"))
	readSubnets := func(key string, list, deprecatedCIDR manifest.Node, fallback netip.Prefix) (subnets []subnet) {
		for entry := range list.IterateItems() {
			cidr := entry
			if key != "serviceNetwork" {
				cidr = entry.Get("cidr")
			}
			subnets = append(subnets, subnet{key, cidr, model.ParseCIDR(cidr.GetText()), entry})
		}
		switch {
		case len(subnets) > 0:
			return subnets
		case deprecatedCIDR.IsPresent():
			return []subnet{{listKey: key, node: deprecatedCIDR, prefix: model.ParseCIDR(deprecatedCIDR.GetText())}}
		}
		return []subnet{{listKey: key, node: block.Get(key), prefix: fallback}}
	}
	return networking{
		block: block,
		machine: readSubnets("machineNetwork", block.Get("machineNetwork"), block.Get("machineCIDR"),
			defaultMachineNetwork),
		service: readSubnets("serviceNetwork", block.Get("serviceNetwork"), block.Get("serviceCIDR"),
			defaultServiceNetwork),
		pod: readSubnets("clusterNetwork", podNetworks, manifest.Node{}, defaultPodNetwork),
	}
}

// isMissing reports whether s is an entry of a list that has no CIDR.
func (s subnet) isMissing() bool { return !s.prefix.IsValid() && !s.node.IsPresent() }

func (s subnet) String() string {
	if !s.node.IsScalar() {
		return "the default " + s.listKey + " " + s.prefix.String()
	}
	return s.listKey + " " + s.prefix.String()
}

// getHostPrefix returns the prefix length of the subnet that each node is allocated from the pod network s.
func (s subnet) getHostPrefix() int64 {
	const defaultHostPrefix = 23
	if s.entry.GetKind() == manifest.Absent {
		return defaultHostPrefix
	}
	if hostBits := s.entry.Get("hostSubnetLength").GetInt(); s.entry.Get("hostPrefix").GetInt() == 0 && hostBits != 0 {
		return int64(s.prefix.Addr().BitLen()) - hostBits
	}
	return s.entry.Get("hostPrefix").GetInt()
}

func detectIPFamilies(subnets []subnet) (hasIPv4, hasIPv6 bool) {
	for _, s := range subnets {
		hasIPv4 = hasIPv4 || s.prefix.Addr().Is4()
		hasIPv6 = hasIPv6 || s.prefix.Addr().Is6() || s.isMissing() // the installer takes all but IPv4 for IPv6
	}
	return hasIPv4, hasIPv6
}

func (n networking) isDualStack() bool {
	hasIPv4, hasIPv6 := detectIPFamilies(n.service)
	return hasIPv4 && hasIPv6
}

// getJoinSubnet returns the explicit join subnet of OVNKubernetes. Its node may be absent.
func (n networking) getJoinSubnet() subnet {
	node := n.block.Get("ovnKubernetesConfig", "ipv4", "internalJoinSubnet")
	return subnet{listKey: "internalJoinSubnet", node: node, prefix: model.ParseCIDR(node.GetText())}
}

func (n networking) getPlugin() manifest.Node {
	return n.block.Get("networkType").ApplyFallback(n.block.Get("type"))
}

// ListVIPs returns the items of the list deprecatedKey+"s" in block, such as apiVIPs. If that list is empty, it
// returns the value of deprecatedKey, if set.
func ListVIPs(block manifest.Node, deprecatedKey string) []manifest.Node {
	var vips []manifest.Node
	for vip := range block.Get(deprecatedKey + "s").IterateItems() {
		vips = append(vips, vip)
	}
	if deprecatedVIP := block.Get(deprecatedKey); len(vips) == 0 && !deprecatedVIP.IsEmpty() {
		return []manifest.Node{deprecatedVIP}
	}
	return vips
}

// DeprecatedVIPKeys are the keys of the deprecated single-address fields. The key of each replacement list has the suffix "s".
var DeprecatedVIPKeys = []string{"apiVIP", "ingressVIP"}

// HasUserManagedLoadBalancer reports whether loadBalancer.type in the vsphere block is UserManaged.
func HasUserManagedLoadBalancer(block manifest.Node) bool {
	return block.Get("loadBalancer", "type").GetText() == "UserManaged"
}
