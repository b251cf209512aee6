package rules

import (
	"net/netip"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

var twoClusterSample = installconfig.Sample + "---\n" +
	strings.NewReplacer("name: prod", "name: stage", "192.0.2.1", "192.0.2.2").Replace(installconfig.Sample)

var fleetRules = []*rule.Rule{
	{
		Name: "address-collision", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "Two clusters, or two machines of one cluster, use the same VIP or static address on one network.",
		Detail: "A network is identified by its vCenter and port group name. " +
			"VIPs of a `UserManaged` load balancer may be shared.",
		Fields:  []string{"apiVIPs", "ingressVIPs", "apiVIP", "ingressVIP", "ipAddrs"},
		Example: rule.ReplaceText(twoClusterSample, "192.0.2.21", "192.0.2.11"),
		Check: newConflictCheck[vsphere.PlatformProvider](&addressConflicts, true,
			"%s is used twice on one network, so traffic can reach the wrong machine"),
	},
	{
		Name: "cluster-name-collision", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "Two clusters have the same name and base domain, and so the same DNS names.",
		Fields:  []string{"clusterName", "metadata.name"},
		Example: rule.ReplaceText(twoClusterSample, "name: stage", "name: prod"),
		Check: newConflictCheck[model.ClusterNameProvider](&nameConflicts, false,
			"another cluster is named %q in the same base domain, so both need the same DNS records"),
	},
}

// conflictsByResource maps a resource to its values that an earlier resource or node already uses.
type conflictsByResource = map[model.Resource][]conflict

type conflict struct{ node, firstNode manifest.Node }

// newConflictCheck returns a check that reports the conflicts in index, within the fleet if isFleetWide is true and
// within the scope otherwise. format has one verb, for the conflicting value.
func newConflictCheck[T model.Resource](
	index *model.Index[conflictsByResource], isFleetWide bool, format string,
) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, resource T) {
		scope := p.Scope
		if isFleetWide {
			scope = scope.Fleet
		}
		for _, c := range index.GetValue(scope)[resource] {
			p.ReportFinding(c.node, format, c.node).AddRelated(c.firstNode, "the other use")
		}
	})
}

// getDNSName returns the lower-case NAME.BASEDOMAIN of the cluster that resource describes, or "" if it is unknown.
func getDNSName(scope *model.Scope, resource model.Resource) string {
	provider, ok := resource.(model.ClusterNameProvider)
	if !ok {
		return ""
	}
	name, domain := provider.GetClusterName(scope)
	if name.IsEmpty() || domain.IsEmpty() {
		return ""
	}
	return strings.ToLower(name.GetText() + "." + strings.TrimSuffix(domain.GetText(), "."))
}

var nameConflicts = model.Index[conflictsByResource]{BuildValue: findNameConflicts}

func findNameConflicts(scope *model.Scope) conflictsByResource {
	// The key includes the kind because both an object and its install-config often describe the same cluster.
	type clusterKey struct {
		kind       *model.Kind
		isEmbedded bool
		name       string
	}
	conflicts := conflictsByResource{}
	firstClusters := map[clusterKey]model.ClusterNameProvider{}
	for _, cluster := range model.ListResources[model.ClusterNameProvider](scope) {
		config, isConfig := cluster.(*installconfig.Config)
		key := clusterKey{cluster.GetObject().Type, cluster.GetObject().Wrapper != nil, getDNSName(scope, cluster)}
		if key.name == "" || isConfig && config.GetUsage(scope) != installconfig.UsageNone {
			continue
		}
		first, seen := firstClusters[key]
		switch {
		case !seen:
			firstClusters[key] = cluster
		case isConfig || first.GetObject().GetSubject() != cluster.GetObject().GetSubject():
			node, _ := cluster.GetClusterName(scope)
			firstNode, _ := first.GetClusterName(scope)
			conflicts[cluster] = []conflict{{node, firstNode}}
		}
	}
	return conflicts
}

// claim is a cluster's use of an address on one network.
type claim struct {
	addressKey
	node  manifest.Node
	owner model.Resource
	isVIP bool
}

type addressKey struct {
	server, network string
	address         netip.Addr
}

// appendClaims appends the addresses that cluster uses to claims. The claims of one node are adjacent.
func appendClaims(claims []claim, cluster vsphere.PlatformProvider) []claim {
	platform := cluster.GetPlatform()
	if platform == nil {
		return claims
	}
	addAddress := func(node manifest.Node, isVIP bool, address netip.Addr) {
		for i := 0; address.IsValid() && i < len(platform.Domains); i++ {
			for _, network := range platform.Domains[i].ListNetworks() {
				key := addressKey{inventory.NormalizeHostName(platform.Domains[i].Server.Text), network.Text, address}
				claims = append(claims, claim{key, node, cluster, isVIP})
			}
		}
	}
	for _, key := range installconfig.DeprecatedVIPKeys {
		for _, vip := range installconfig.ListVIPs(platform.Node, key) {
			if !installconfig.HasUserManagedLoadBalancer(platform.Node) {
				addAddress(vip, true, model.ParseIP(vip.GetText()))
			}
		}
	}
	for host := range platform.Node.Get("hosts").IterateItems() {
		for address := range host.Get("networkDevice", "ipAddrs").IterateItems() {
			addAddress(address, false, model.ParseCIDR(address.GetText()).Addr())
		}
	}
	return claims
}

// hasConflict reports whether a and b, two claims of the same address on the same network, conflict.
func hasConflict(a, b *claim, fleet *model.Scope) bool {
	if a.owner == b.owner {
		return !a.node.IsSameNode(b.node) && (!a.isVIP || !b.isVIP) // vip-invalid reports two equal VIPs
	}
	// A ClusterPool has no DNS name. Its addresses are patched for each cluster, so they do not conflict.
	nameA, nameB := getDNSName(fleet, a.owner), getDNSName(fleet, b.owner)
	return nameA != nameB && nameA != "" && nameB != ""
}

var addressConflicts = model.Index[conflictsByResource]{BuildValue: findAddressConflicts}

func findAddressConflicts(fleet *model.Scope) conflictsByResource {
	const clustersPerBatch = 16
	clusters := model.ListResources[vsphere.PlatformProvider](fleet)
	batches := parallel.StreamBatches(clusters, clustersPerBatch, func(batch []vsphere.PlatformProvider) []claim {
		claims := make([]claim, 0, 3*len(batch))
		for _, cluster := range batch {
			claims = appendClaims(claims, cluster)
		}
		return claims
	})
	conflicts := conflictsByResource{}
	firstClaims := make(map[addressKey]*claim, 2*len(clusters))
	var lastReportedNode manifest.Node
	for claims := range batches {
		for i := range claims {
			c := &claims[i]
			if first, seen := firstClaims[c.addressKey]; !seen {
				firstClaims[c.addressKey] = c
			} else if !c.node.IsSameNode(lastReportedNode) && hasConflict(c, first, fleet) {
				conflicts[c.owner] = append(conflicts[c.owner], conflict{c.node, first.node})
				lastReportedNode = c.node
			}
		}
	}
	return conflicts
}
