package capv

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

var clusterSample = strings.Replace(Sample, "  failureDomainSelector:",
	"  controlPlaneEndpoint: {host: 192.0.2.10, port: 6443}\n  failureDomainSelector:", 1) + `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: edge
  namespace: edge
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [10.128.0.0/14]
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereCluster, name: edge}
`

var addressRules = []*rule.Rule{
	{
		Name: "capv-device-without-address", Severity: finding.Warning, Enforcer: rule.Controller,
		Summary: "A network device has no DHCP, static address, address pool or `skipIPAllocation`.",
		Detail:  "The controller waits for another program to assign an address, and does not clone the VM until then.",
		Fields:  []string{"network.devices"},
		Example: rule.ReplaceText(Sample, "net-a, dhcp4: true", "net-a"),
		Check:   rule.CheckEach(checkAddressSources),
	},
	{
		Name: "capv-address-in-cluster-network", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "The control plane endpoint or a node's address is inside the Cluster's pod or service network.",
		Fields:  []string{"cidrBlocks"},
		Example: rule.ReplaceText(clusterSample, "10.128.0.0/14", "192.0.0.0/16"),
		Check:   rule.CheckEach(checkClusterNetworks),
	},
}

func checkAddressSources(p *rule.Pass, resource vmResource) {
	for device := range resource.getBase().getDevices().IterateItems() {
		hasSource := device.Get("dhcp4").IsTrue() || device.Get("dhcp6").IsTrue() || device.Get("skipIPAllocation").IsTrue() ||
			!device.Get("ipAddrs").IsEmpty() || !device.Get("addressesFromPools").IsEmpty()
		if !hasSource && !resource.GetObject().IsPartial {
			p.ReportFinding(device, "the device has no source of addresses, so the VM is never cloned; "+
				"set dhcp4, addressesFromPools or skipIPAllocation")
		}
	}
}

// clusterKey identifies a Cluster.
type clusterKey struct{ namespace, name string }

// nodeAddressIndex has the static addresses of the VSphereMachines of each Cluster.
var nodeAddressIndex = model.Index[map[clusterKey][]manifest.Node]{BuildValue: indexNodeAddresses}

func indexNodeAddresses(scope *model.Scope) map[clusterKey][]manifest.Node {
	addresses := map[clusterKey][]manifest.Node{}
	for _, m := range model.ListResources[*Machine](scope) {
		key := clusterKey{m.Namespace, m.GetLabels().Get("cluster.x-k8s.io/cluster-name").GetText()}
		for device := range m.getDevices().IterateItems() {
			addresses[key] = slices.AppendSeq(addresses[key], device.Get("ipAddrs").IterateItems())
		}
	}
	return addresses
}

// listAddresses returns the control plane endpoints and the static node addresses of c.
func (c *WorkloadCluster) listAddresses(scope *model.Scope) []manifest.Node {
	addresses := []manifest.Node{c.GetSpec("controlPlaneEndpoint", "host")}
	if cluster, found := clusterIndex.FindResource(scope, c, c.GetSpec("infrastructureRef", "name").GetText()); found {
		addresses = append(addresses, cluster.GetSpec("controlPlaneEndpoint", "host"))
	}
	return append(addresses, nodeAddressIndex.GetValue(scope)[clusterKey{c.Namespace, c.Name}]...)
}

func checkClusterNetworks(p *rule.Pass, c *WorkloadCluster) {
	if !c.GetSpec("clusterNetwork").IsPresent() || !c.IsVSphere() {
		return
	}
	addresses := c.listAddresses(p.Scope)
	for _, key := range []string{"pods", "services"} {
		for block := range c.GetSpec("clusterNetwork", key, "cidrBlocks").IterateItems() {
			i := slices.IndexFunc(addresses, func(n manifest.Node) bool {
				address, _, _ := strings.Cut(n.GetText(), "/")
				return model.ParseCIDR(block.GetText()).Contains(model.ParseIP(address))
			})
			if i >= 0 {
				p.ReportFinding(block, "the network of %s, %s, contains the address %s, so the cluster routes that "+
					"traffic internally; use a range outside the nodes' subnet", key, block, addresses[i]).
					AddRelated(addresses[i], "the address")
			}
		}
	}
}
