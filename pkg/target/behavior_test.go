package target_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

const (
	publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEyKLFxxGB5CjWTM/JTjmsOe2i1vLb1uP/i64KxlFNYm"
	preview   = "featureSet=TechPreviewNoUpgrade"
	flatBlock = "platform.vsphere={vCenter: vc1.example.com, username: a, password: b, datacenter: dc1, " +
		"defaultDatastore: ds-a, cluster: cluster-a, network: net-a}"
)

// behaviorExample is an input whose verdict depends on one behavior.
type behaviorExample struct {
	behavior, rule, verdicts string
	// oldText is set for a change.
	oldText, text string
}

func listBehaviorExamples(t *testing.T) []behaviorExample {
	newConfig := func(settings ...string) string { return buildObject(t, installConfig, settings...) }
	newInfrastructure := func(setting string) string { return buildObject(t, "Infrastructure", infrastructurePath+setting) }
	const (
		ipv4First = "[{cidr: 192.0.2.0/24}, {cidr: 'fd00::/64'}]"
		services  = "networking.serviceNetwork=['fd02::/112', 172.30.0.0/16]"
		pods      = "networking.clusterNetwork=[{cidr: 10.128.0.0/14, hostPrefix: 23}, {cidr: 'fd01::/48', hostPrefix: 64}]"
		noVIPs    = "platform.vsphere.apiVIPs=[]"
	)
	noCapabilities := "capabilities.baselineCapabilitySet=None"
	required := "CloudCredential, Ingress, CloudControllerManager"
	previewGate := "---\n{apiVersion: config.openshift.io/v1, kind: FeatureGate, metadata: {name: cluster}, " +
		"spec: {featureSet: TechPreviewNoUpgrade}}\n"
	wrongAffinity := newInfrastructure("failureDomains.zoneAffinity={type: ComputeCluster}")
	return []behaviorExample{
		{"RequiredFlatFields", "flat-field-required", "E...........", "", newConfig(preview)},
		{"RequiredFlatFields", "flat-field-required", "E...........", "", newConfig(flatBlock, "platform.vsphere.folder=relative")},
		{
			"RequiredFlatFields", "flat-field-required", "E...........", "",
			newConfig(preview, flatBlock, "platform.vsphere.vcenters=[{server: vc1.example.com}]"),
		},
		{
			"RequiredFlatFields", "domain-incomplete", ".EEEEEEEEEEE", "",
			newConfig(preview, flatBlock, "platform.vsphere.failureDomains=[{name: a, region: b, zone: c, topology: {}}]"),
		},
		{"DeprecatedSDN", "network-type-removed", "..wEEEEEEEEE", "", newConfig("networking.networkType=OpenShiftSDN")},
		{"RemovedNetworkPlugins", "network-type-removed", "...EEEEEEEEE", "", newConfig("networking.networkType=Kuryr")},
		{
			"IPv4First", "network-invalid", "EE..........", "",
			newConfig("networking.machineNetwork="+ipv4First, services, pods, noVIPs, "platform.vsphere.ingressVIPs=[]"),
		},
		{
			"SamePrimaryIPFamily", "network-invalid", "EEwwwwwwEEEE", "",
			newConfig("networking.machineNetwork="+ipv4First, services, pods),
		},
		{
			"BaremetalNeedsMachineAPI", "capability-required", "..EEE.......", "",
			newConfig(noCapabilities, capabilitiesSetting+"[baremetal, "+required+"]"),
		},
		{
			"MarketplaceNeedsOLM", "capability-required", "...EEEEEEEEE", "",
			newConfig(noCapabilities, capabilitiesSetting+"[marketplace, "+required+"]"),
		},
		{"RequiredCloudCredential", "capability-required", "...EEEEEEEEE", "", newConfig(noCapabilities)},
		{"RequiredIngressAndCCM", "capability-required", "....EEEEEEEE", "", newConfig("capabilities.baselineCapabilitySet=v4.15")},
		{
			"DistinctUserManagedVIPs", "vip-invalid", "EEE.........", "",
			newConfig("platform.vsphere.loadBalancer.type=UserManaged", "platform.vsphere.apiVIPs=[192.0.2.11]"),
		},
		{"UniqueDomainNames", "domain-repeated", "wwwEEEEEEEEE", "", newConfig(domainPath + "name=fd-b")},
		{"UniqueDomainNames", "installer-pool-zones", "wwwEEEEEEEEE", "", newConfig("compute.platform.vsphere.zones=[fd-a, fd-a]")},
		{"RejectedCloudSettings", "setting-unsupported", "wwwEEEEEEEEE", "", newConfig("networking.clusterNetworkMTU=1400")},
		{"RemovedLatencySensitive", "invalid-value", "....EEEEEEEE", "", newConfig("featureSet=LatencySensitive")},
		{
			"TemplateNamedByDomain", "template-name-too-long", "EEEEEEE.....", "",
			newConfig(domainPath + "zone=" + strings.Repeat("z", 70)),
		},
		{
			"LimitedNetworkCount", "domain-incomplete", "wwwwwwwEEEEE", "",
			newConfig(domainPath + "topology.networks=[a,b,c,d,e,f,g,h,i,j,k]"),
		},
		{"ReservedOVNSubnets", "network-overlap", "wwwwwwwEEEEE", "", newConfig("networking.serviceNetwork=[100.88.0.0/16]")},
		{
			"EqualHostPrefixes", "network-invalid", "wwwwwwwEEEEE", "",
			newConfig("networking.clusterNetwork=[{cidr: 10.128.0.0/14, hostPrefix: 23}, {cidr: 10.200.0.0/16, hostPrefix: 24}]"),
		},
		{"RejectedTwoNodeTopologies", "installer-pool-invalid", "wwwwwwwEEEEE", "", newConfig("controlPlane.replicas=2")},
		{"UniqueZonesInRegion", "domain-repeated", "wwwwwwwwEEEE", "", newConfig(domainPath + "zone=east-b")},
		{"SSHKeysByLine", "key-material-invalid", "........EEEE", "", newConfig(`sshKey="# team\n` + publicKey + `"`)},
		{
			"DefaultNodeNetworking", "static-host-outside-network", "........wwww", "",
			newConfig("platform.vsphere.hosts=[{networkDevice: {ipAddrs: [198.51.100.5/24]}}]"),
		},
		{
			"ExclusiveOSImage", "os-image-invalid", "w.wwwwwwwEEE", "",
			newConfig(domainPath+"topology.template=/dc1/vm/a", "platform.vsphere.clusterOSImage=https://example.com/a.ova"),
		},
		{
			"ListedDatacenters", "domain-datacenter-unlisted", "wwwwwwwwwwEE", "",
			newConfig("platform.vsphere.vcenters.datacenters=[dc2]"),
		},
		{"StrictInstallConfigKeys", "unknown-field", "wwwwwwwwwwEE", "", newConfig("sshKeys=a")},
		{"RejectedClusterAPIPools", "setting-unsupported", "wwwwwwwwwwEE", "", newConfig("compute.management=ClusterAPI")},
		{
			"ExclusiveDomainPlacement", "control-plane-placement-conflict", "wwwEEEEEEEEE", "",
			buildObject(t, controlPlaneSet, controlPlanePath+"spec.providerSpec.value.workspace.datacenter=dc1") +
				"---\n" + buildObject(t, "Infrastructure"),
		},
		{"MatchingAffinities", "infrastructure-invalid", ".......wwwEE", "", wrongAffinity},
		{"MatchingAffinities", "infrastructure-invalid", ".......EEEEE", "", wrongAffinity + previewGate},
		{"ValidatedVCenterList", "invalid-value", "wwwwwwwwwwwE", "", newInfrastructure("vcenters=[]")},
		{
			"FixedVCenterCount", "vcenter-list-changed", "wwwwwEEEEEEw", buildObject(t, "Infrastructure"),
			newInfrastructure("vcenters=[{server: a, datacenters: [dc1]}, {server: b, datacenters: [dc1]}]"),
		},
		{
			"ImmutableIngressDomain", "ingress-domain-immutable", "wwwwwwwwwwEE", buildObject(t, "Ingress"),
			buildObject(t, "Ingress", "spec.domain=apps.example.com"),
		},
		{
			"RemovedCAPVAlphaVersions", "version-not-served", "wwwwEEEEEEEEE", "",
			buildObject(t, "VSphereCluster", "apiVersion=infrastructure.cluster.x-k8s.io/v1alpha4"),
		},
	}
}

func TestBehaviors_MatchExamplesInEveryRelease(t *testing.T) {
	t.Parallel()
	testedNames := []string{"IndexedMachineSetNames"} // see TestBehaviors_NameMachineSetsAndTemplates
	for _, example := range listBehaviorExamples(t) {
		c := trial{oldText: example.oldText, text: example.text}
		c.isCounted = func(f *finding.Finding) bool { return f.Rule == example.rule }
		if strings.Contains(example.behavior, "CAPV") {
			c.component = target.CAPV
		}
		assert.Equal(t, example.verdicts, c.computeVerdicts(t, testedVersions[c.component]), example.behavior)
		testedNames = append(testedNames, example.behavior)
	}

	var names []string
	table := testenv.ReadProjectFile(t, "pkg/target/table.go")
	for _, match := range regexp.MustCompile(`(\w+) += &Behavior`).FindAllStringSubmatch(table, -1) {
		names = append(names, match[1])
	}
	assert.ElementsMatch(t, names, slices.Compact(testedNames), "each behavior requires an example")
}

func TestBehaviors_NameMachineSetsAndTemplates(t *testing.T) {
	text := buildObject(t, installConfig, flatBlock, "compute.platform={}")
	for version, expected := range map[string]string{
		"4.12": "INFRAID-worker INFRAID-rhcos",
		"4.13": "INFRAID-worker-0 INFRAID-rhcos-generated-region-generated-zone",
		"4.18": "INFRAID-worker-0 INFRAID-rhcos-generated-region-generated-zone",
		"4.19": "INFRAID-worker-0 INFRAID-rhcos-generated-failure-domain",
	} {
		workspace, err := newLinter(t, target.OpenShift, version).LoadWorkspace(t.Context(), newInput(text))
		require.NoError(t, err)
		workers := zones.ComputeLayout(workspace)[0].Sets[1]
		assert.Equal(t, expected, workers.Name+" "+workers.Template, version)
	}
}
