package target

// This file is the table of releases. A minor release stands for its newest patch release.

func newOpenShift(minor int) Version { return newMinor(4, minor) }
func newMCE(minor int) Version       { return newMinor(2, minor) }
func newCAPV(minor int) Version      { return newMinor(1, minor) }

func newMCEPatch(minor, patch int) Version { return Version{2, minor, patch, true} }

var (
	// always precedes every release, and never follows every release.
	always = newMinor(1, 0)
	never  = newMinor(1000, 0)
)

const (
	installConfigKind = "InstallConfig"
	configGroup       = "config.openshift.io"
	machineGroup      = "machine.openshift.io"
	hiveGroup         = "hive.openshift.io"
	capvGroup         = "infrastructure.cluster.x-k8s.io"
	controlPlanePath  = "spec.template.machines_v1beta1_machine_openshift_io"
)

var (
	installConfig     = &Block{OpenShift, Installer, []Location{{"", installConfigKind, ""}}}
	installerPlatform = &Block{OpenShift, Installer, []Location{{"", installConfigKind, "platform.vsphere"}}}
	installerPool     = &Block{OpenShift, Installer, []Location{
		{"", installConfigKind, "controlPlane"}, {"", installConfigKind, "compute"},
	}}
	infrastructure  = &Block{OpenShift, CRD, []Location{{configGroup, "Infrastructure", "spec.platformSpec.vsphere"}}}
	controlPlaneSet = &Block{OpenShift, CRD, []Location{{machineGroup, "ControlPlaneMachineSet", ""}}}
	providerSpec    = &Block{OpenShift, MachineAPI, []Location{
		{machineGroup, "Machine", "spec.providerSpec.value"},
		{machineGroup, "MachineSet", "spec.template.spec.providerSpec.value"},
		{machineGroup, "ControlPlaneMachineSet", controlPlanePath + ".spec.providerSpec.value"},
	}}
	// providerSettings are the fields of a provider spec that Hive copies from a MachinePool under the same name.
	providerSettings = &Block{OpenShift, MachineAPI, append([]Location{
		{hiveGroup, "MachinePool", "spec.platform.vsphere"},
	}, providerSpec.Locations...)}

	hiveCluster = &Block{MCE, CRD, []Location{
		{hiveGroup, "ClusterDeployment", "spec.platform.vsphere"}, {hiveGroup, "ClusterPool", "spec.platform.vsphere"},
	}}
	hiveDeployment  = &Block{MCE, CRD, []Location{{hiveGroup, "ClusterDeployment", "spec"}}}
	hivePool        = &Block{MCE, CRD, []Location{{hiveGroup, "MachinePool", "spec"}}}
	hiveDeprovision = &Block{MCE, CRD, []Location{{hiveGroup, "ClusterDeprovision", "spec.platform.vsphere"}}}

	capvObject = &Block{CAPV, CRD, []Location{
		{capvGroup, "VSphereCluster", ""}, {capvGroup, "VSphereMachine", ""}, {capvGroup, "VSphereMachineTemplate", ""},
		{capvGroup, "VSphereFailureDomain", ""}, {capvGroup, "VSphereDeploymentZone", ""},
	}}
	capvMachine = &Block{CAPV, CRD, []Location{
		{capvGroup, "VSphereMachine", "spec"}, {capvGroup, "VSphereMachineTemplate", "spec.template.spec"},
	}}
	capvCluster = &Block{CAPV, CRD, []Location{{capvGroup, "VSphereCluster", "spec"}}}
	capvDomain  = &Block{CAPV, CRD, []Location{{capvGroup, "VSphereFailureDomain", "spec"}}}
)

// Every maintained MCE release builds Hive from its main branch, so fields arrive in patch releases. The first patch
// release whose snapshot has a commit may have been built before it.
var zonalBackports = []Backport{
	{newMCEPatch(6, 10), newMCEPatch(6, 11)},
	{newMCEPatch(7, 10), newMCEPatch(7, 11)},
	{newMCEPatch(8, 6), newMCEPatch(8, 7)},
	{newMCEPatch(9, 3), newMCEPatch(9, 4)},
	{newMCEPatch(10, 2), newMCEPatch(10, 3)},
	{newMCEPatch(11, 1), newMCEPatch(11, 2)},
}

// listEarlierBackports returns the backports of a field that predates failure domains in Hive, and whose own patch
// releases are unknown. A build with failure domains has it.
func listEarlierBackports(firstMinor, lastMinor int) (backports []Backport) {
	for minor := firstMinor; minor <= lastMinor; minor++ {
		backport := Backport{Possible: newMCEPatch(minor, 0)}
		for _, zonal := range zonalBackports {
			if zonal.Certain.Minor == minor {
				backport.Certain = zonal.Certain
			}
		}
		backports = append(backports, backport)
	}
	return backports
}

// The rows of Fields that rules and conversions ask for by name.
var (
	StaticHosts = &Field{
		Name: "hosts", Block: installerPlatform, IsEssential: true, First: newOpenShift(14),
		Gate: "VSphereStaticIPs", GateFirst: newOpenShift(15), Default: newOpenShift(16), GateEnd: newOpenShift(19),
	}
	ImageDigestSources      = &Field{Name: "imageDigestSources", Block: installConfig, First: newOpenShift(14)}
	InfrastructureAddresses = &Field{
		Name: "an address in the spec", Block: infrastructure, IsEssential: true, First: newOpenShift(16),
		Paths: []string{"apiServerInternalIPs", "ingressIPs", "machineNetworks"},
	}
	HiveFailureDomains = &Field{
		Name: "infrastructure", Block: hiveCluster, First: newMCE(17), Backports: zonalBackports, IsEssential: true,
	}
	CAPVCurrentVersion = &Field{
		Name: "v1beta2", Block: capvObject, Paths: []string{"apiVersion"}, Value: capvGroup + "/v1beta2",
		First: newCAPV(16), RejectedSince: always,
	}
)

// newValueField returns the row for a value of an enumeration in the install-config.
func newValueField(path, value string, firstMinor int) *Field {
	return &Field{
		Name: value, Block: installConfig, Paths: []string{path}, Value: value,
		First: newOpenShift(firstMinor), RejectedSince: always,
	}
}

// newOtherStreamField returns the row for the operating system that is not the default of a major release.
func newOtherStreamField(stream string, major int) *Field {
	return &Field{
		Name: "osImageStream: " + stream, Block: installConfig, Paths: []string{"osImageStream"}, Value: stream, Major: major,
		First: newOpenShift(22), Gate: "OSStreams", Default: newOpenShift(23), GateEnd: never,
	}
}

const (
	capabilityPath = "capabilities.additionalEnabledCapabilities"
	baselinePath   = "capabilities.baselineCapabilitySet"
	networksPath   = "failureDomains.topology.networks"
)

// Fields has the fields that not every release supports. If several rows match a value, the first one counts.
var Fields = []*Field{
	{
		Name: "the zonal format", Block: installerPlatform,
		Paths: []string{"vcenters", "failureDomains", "defaultMachinePlatform.zones"},
		First: newOpenShift(12), Gate: previewCRD, GateFirst: never, Default: newOpenShift(13),
	},
	{
		Name: "zones", Block: installerPool, Paths: []string{"platform.vsphere.zones"},
		First: newOpenShift(12), Gate: previewCRD, GateFirst: never, Default: newOpenShift(13),
	},
	{
		Name: "loadBalancer", Block: installerPlatform, IsEssential: true,
		First: newOpenShift(13), Gate: previewCRD, GateFirst: never, Default: newOpenShift(16),
	},
	StaticHosts,
	{Name: "template", Block: installerPlatform, Paths: []string{"failureDomains.topology.template"}, First: newOpenShift(14)},
	{Name: "tagIDs", Block: installerPlatform, Paths: []string{"failureDomains.topology.tagIDs"}, First: newOpenShift(16)},
	{
		Name: "a second vCenter", Block: installerPlatform, Paths: []string{"vcenters"}, MinItemCount: 2,
		First: newOpenShift(17), RejectedSince: always,
		Gate: "VSphereMultiVCenters", Default: newOpenShift(18), GateEnd: newOpenShift(19),
	},
	{
		Name: "a second network", Block: installerPlatform, Paths: []string{networksPath}, MinItemCount: 2,
		ToleratedBefore: newOpenShift(15), First: newOpenShift(18), RejectedSince: always,
		Gate: "VSphereMultiNetworks", Default: newOpenShift(20), GateEnd: newOpenShift(23),
	},
	{
		Name: "nodeNetworking", Block: installerPlatform, IsEssential: true, First: newOpenShift(18),
		Gate: "VSphereMultiNetworks", Default: newOpenShift(20), GateEnd: newOpenShift(23),
	},
	{
		Name: "dataDisks", Block: installerPool, Paths: []string{"platform.vsphere.dataDisks"}, First: newOpenShift(19),
		Gate: "VSphereMultiDisk", Default: newOpenShift(20), GateEnd: newOpenShift(23),
	},
	{Name: "defaultMachinePlatform.dataDisks", Block: installerPlatform, First: newOpenShift(19)},
	{
		Name: "a host group zone", Block: installerPlatform, Paths: []string{"failureDomains.zoneType"}, Value: "HostGroup",
		IsEssential: true, First: newOpenShift(19), Gate: "VSphereHostVMGroupZonal", Default: newOpenShift(22),
	},
	{
		Name: "hostGroup", Block: installerPlatform, Paths: []string{"failureDomains.topology.hostGroup"},
		IsEssential: true, First: newOpenShift(19), Gate: "VSphereHostVMGroupZonal", Default: newOpenShift(22),
	},
	{
		Name: "a region or zone type", Block: installerPlatform,
		Paths: []string{"failureDomains.regionType", "failureDomains.zoneType"}, First: newOpenShift(19),
	},
	{Name: "diskSetup", Block: installerPool, First: newOpenShift(20), Gate: "MultiDiskSetup"},
	{
		Name: "dnsRecordsType: External", Block: installerPlatform, Paths: []string{"dnsRecordsType"}, Value: "External",
		IsEssential: true, First: newOpenShift(21), Gate: "OnPremDNSRecords",
	},
	{Name: "dnsRecordsType", Block: installerPlatform, First: newOpenShift(21)},
	{Name: "osImageStream", Block: installConfig, First: newOpenShift(22), Gate: "OSStreams", Default: newOpenShift(23)},
	newOtherStreamField("rhel-10", 4),
	newOtherStreamField("rhel-9", nextMajor),
	{Name: "pki", Block: installConfig, First: newOpenShift(23), Gate: "ConfigurablePKI"},
	{Name: "cpuPartitioningMode", Block: installConfig, First: newOpenShift(13)},
	{Name: "featureGates", Block: installConfig, First: newOpenShift(14)},
	ImageDigestSources,
	{Name: "imageDigestSources.sourcePolicy", Block: installConfig, First: newOpenShift(21)},
	{Name: "networking.ovnKubernetesConfig", Block: installConfig, IsEssential: true, First: newOpenShift(18)},
	{Name: "networking.networkObservability", Block: installConfig, First: newOpenShift(23), Gate: "NetworkObservabilityInstall"},
	newValueField("featureSet", DevPreview, 16),
	newValueField("featureSet", "OKD", 22),
	newValueField(baselinePath, "v4.13", 13),
	newValueField(baselinePath, "v4.14", 14),
	newValueField(baselinePath, "v4.15", 15),
	newValueField(baselinePath, "v4.16", 16),
	newValueField(baselinePath, "v4.17", 17),
	newValueField(baselinePath, "v4.18", 18),
	newValueField(capabilityPath, "NodeTuning", 13),
	newValueField(capabilityPath, "MachineAPI", 14),
	newValueField(capabilityPath, "Build", 14),
	newValueField(capabilityPath, "DeploymentConfig", 14),
	newValueField(capabilityPath, "ImageRegistry", 14),
	newValueField(capabilityPath, "OperatorLifecycleManager", 15),
	newValueField(capabilityPath, "CloudCredential", 15),
	newValueField(capabilityPath, "Ingress", 16),
	newValueField(capabilityPath, "CloudControllerManager", 16),
	newValueField(capabilityPath, "OperatorLifecycleManagerV1", 18),
	newValueField(capabilityPath, "CompatibilityRequirements", 23),
	newValueField(capabilityPath, "ClusterAPI", 23),

	{
		Name: "the zonal format", Block: infrastructure, Paths: []string{"vcenters", "failureDomains", "nodeNetworking"},
		IsEssential: true, First: newOpenShift(12), Gate: previewCRD, Default: newOpenShift(13),
	},
	{
		Name: "template", Block: infrastructure, Paths: []string{"failureDomains.topology.template"},
		First: newOpenShift(15), Gate: previewCRD, Default: newOpenShift(16),
	},
	InfrastructureAddresses,
	{
		Name: "a second vCenter", Block: infrastructure, Paths: []string{"vcenters"}, MinItemCount: 2,
		First: newOpenShift(16), RejectedSince: always, Gate: previewCRD, Default: newOpenShift(18),
	},
	{
		Name: "a second network", Block: infrastructure, Paths: []string{networksPath}, MinItemCount: 2,
		First: newOpenShift(18), RejectedSince: always, Gate: previewCRD, Default: newOpenShift(20),
	},
	{
		Name: "an affinity", Block: infrastructure, IsEssential: true, First: newOpenShift(19),
		Paths: []string{"failureDomains.regionAffinity", "failureDomains.zoneAffinity"},
	},
	{Name: "a control plane set on vSphere", Block: controlPlaneSet, Paths: []string{"spec.state"}, Value: "Active",
		First: newOpenShift(13)},
	{
		Name: "failureDomains.vsphere", Block: controlPlaneSet, Paths: []string{controlPlanePath + ".failureDomains.vsphere"},
		IsEssential: true, First: newOpenShift(15), Gate: previewCRD, Default: newOpenShift(16),
	},
	{Name: "machineNamePrefix", Block: controlPlaneSet, Paths: []string{"spec.machineNamePrefix"}, First: newOpenShift(19)},

	{
		Name: "static addressing", Block: providerSpec, IsEssential: true,
		Paths: []string{
			"network.devices.ipAddrs", "network.devices.gateway", "network.devices.nameservers",
			"network.devices.addressesFromPools",
		},
		First: newOpenShift(14), Gate: "VSphereStaticIPs", Default: newOpenShift(16),
	},
	{Name: "tagIDs", Block: providerSettings, First: newOpenShift(16)},
	{Name: "dataDisks", Block: providerSettings, First: newOpenShift(19), Gate: "VSphereMultiDisk", Default: newOpenShift(20)},
	{
		Name: "workspace.vmGroup", Block: providerSpec, IsEssential: true,
		First: newOpenShift(19), Gate: "VSphereHostVMGroupZonal", Default: newOpenShift(22),
	},

	HiveFailureDomains,
	{Name: "platform.vsphere.zones", Block: hivePool, First: newMCE(17), Backports: zonalBackports, IsEssential: true},
	{Name: "platform.vsphere.dataDisks", Block: hivePool, First: newMCE(17), Backports: zonalBackports},
	{Name: "vCenters", Block: hiveDeprovision, First: newMCE(17), Backports: zonalBackports, IsEssential: true},
	{Name: "platform.vsphere.resourcePool", Block: hivePool, First: newMCE(4), IsEssential: true},
	{Name: "machineLabels", Block: hivePool, First: newMCE(7), Backports: listEarlierBackports(5, 6)},
	{Name: "platform.vsphere.tagIDs", Block: hivePool, First: newMCE(10), Backports: listEarlierBackports(6, 9)},
	{Name: "provisioning.customizationRef", Block: hiveDeployment, First: newMCE(9), Backports: listEarlierBackports(5, 8)},
	{
		Name: "clusterMetadata.metadataJSONSecretRef", Block: hiveDeployment,
		First: newMCE(11), Backports: listEarlierBackports(6, 10),
	},
	{Name: "ingress.tuningOptions", Block: hiveDeployment, First: newMCE(11), Backports: listEarlierBackports(6, 10)},

	CAPVCurrentVersion,
	{Name: "failureDomainSelector", Block: capvCluster, First: newCAPV(7), IsEssential: true},
	{Name: "powerOffMode", Block: capvMachine, First: newCAPV(8)},
	{Name: "guestSoftPowerOffTimeout", Block: capvMachine, First: newCAPV(8)},
	{Name: "network.devices.skipIPAllocation", Block: capvMachine, First: newCAPV(10), IsEssential: true},
	{Name: "pciDevices.customLabel", Block: capvMachine, First: newCAPV(10)},
	{Name: "pciDevices.vGPUProfile", Block: capvMachine, First: newCAPV(11)},
	{Name: "disableClusterModule", Block: capvCluster, First: newCAPV(12)},
	{Name: "topology.networkConfigurations", Block: capvDomain, First: newCAPV(12), IsEssential: true},
	{Name: "dataDisks", Block: capvMachine, First: newCAPV(13)},
	{Name: "namingStrategy", Block: capvMachine, First: newCAPV(13)},
	{Name: "resources", Block: capvMachine, First: newCAPV(15)},
	{Name: "nestedHV", Block: capvMachine, First: newCAPV(16)},
	{
		Name: "encryption", Block: capvMachine, First: newCAPV(16),
		Paths: []string{"cryptoKeyID", "cryptoProfile", "ftEncryptionMode", "migrateEncryption"},
	},
}

// The behaviors that not every release has. Rules ask for them by name.
var (
	RequiredFlatFields        = &Behavior{End: newOpenShift(13), IsHarmlessElsewhere: true}
	IndexedMachineSetNames    = &Behavior{First: newOpenShift(13)}
	DeprecatedSDN             = &Behavior{First: newOpenShift(14)}
	IPv4First                 = &Behavior{End: newOpenShift(14), IsHarmlessElsewhere: true}
	BaremetalNeedsMachineAPI  = &Behavior{First: newOpenShift(14), End: newOpenShift(17), IsHarmlessElsewhere: true}
	DistinctUserManagedVIPs   = &Behavior{End: newOpenShift(15), IsHarmlessElsewhere: true}
	RemovedNetworkPlugins     = &Behavior{First: newOpenShift(15), IsHarmlessElsewhere: true}
	UniqueDomainNames         = &Behavior{First: newOpenShift(15)}
	RejectedCloudSettings     = &Behavior{First: newOpenShift(15)}
	RequiredCloudCredential   = &Behavior{First: newOpenShift(15), IsHarmlessElsewhere: true}
	MarketplaceNeedsOLM       = &Behavior{First: newOpenShift(15), IsHarmlessElsewhere: true}
	ExclusiveDomainPlacement  = &Behavior{First: newOpenShift(15)}
	RequiredIngressAndCCM     = &Behavior{First: newOpenShift(16), IsHarmlessElsewhere: true}
	RemovedLatencySensitive   = &Behavior{First: newOpenShift(16), IsHarmlessElsewhere: true}
	FixedVCenterCount         = &Behavior{First: newOpenShift(17), End: newOpenShift(23)}
	TemplateNamedByDomain     = &Behavior{First: newOpenShift(19)}
	LimitedNetworkCount       = &Behavior{First: newOpenShift(19)}
	ReservedOVNSubnets        = &Behavior{First: newOpenShift(19)}
	EqualHostPrefixes         = &Behavior{First: newOpenShift(19)}
	RejectedTwoNodeTopologies = &Behavior{First: newOpenShift(19)}
	UniqueZonesInRegion       = &Behavior{First: newOpenShift(20)}
	SSHKeysByLine             = &Behavior{First: newOpenShift(20), IsHarmlessElsewhere: true}
	SamePrimaryIPFamily       = &Behavior{First: newOpenShift(20)}
	DefaultNodeNetworking     = &Behavior{First: newOpenShift(20), IsHarmlessElsewhere: true}
	ExclusiveOSImage          = &Behavior{First: newOpenShift(21)}
	ListedDatacenters         = &Behavior{First: newOpenShift(22)}
	StrictInstallConfigKeys   = &Behavior{First: newOpenShift(22)}
	RejectedClusterAPIPools   = &Behavior{First: newOpenShift(22)}
	MatchingAffinities        = &Behavior{First: newOpenShift(22), PreviewFirst: newOpenShift(19)}
	ImmutableIngressDomain    = &Behavior{First: newOpenShift(22)}
	ValidatedVCenterList      = &Behavior{First: newOpenShift(23)}

	RemovedCAPVAlphaVersions = &Behavior{Component: CAPV, First: newCAPV(9)}
)
