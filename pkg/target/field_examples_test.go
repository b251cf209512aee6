package target_test

const (
	installConfig   = "InstallConfig"
	controlPlaneSet = "ControlPlaneMachineSet"

	domainPath          = "platform.vsphere.failureDomains."
	infrastructurePath  = "spec.platformSpec.vsphere."
	controlPlanePath    = "spec.template.machines_v1beta1_machine_openshift_io."
	providerPath        = "spec.template.spec.providerSpec.value."
	capabilitiesSetting = "capabilities.additionalEnabledCapabilities="
)

// fieldExamples has an example for each row of target.Fields. A dot in the first columns of a nested field means that
// the row of its parent reports it.
var fieldExamples = []fieldExample{
	{installConfig, "the zonal format", "platform.vsphere.vcenters=[{}]", "E........... ............ E..........."},
	{installConfig, "zones", "compute.platform.vsphere.zones=[fd-a]", "E........... ............ E..........."},
	{installConfig, "loadBalancer", "platform.vsphere.loadBalancer={}", "EEEE........ E........... EEEE........"},
	{installConfig, "hosts", "platform.vsphere.hosts=[{}]", "EEEE........ EE.......... EEEEEEE....."},
	{installConfig, "template", domainPath + "topology.template=/dc1/vm/a", ".w.........."},
	{installConfig, "tagIDs", domainPath + "topology.tagIDs=[a]", ".www........"},
	{installConfig, "a second vCenter", "platform.vsphere.vcenters=[{}, {}]", ".EEEEE...... EEEEE....... .EEEEEE....."},
	{installConfig, "a second network", domainPath + "topology.networks=[a, b]", "...EEEEE.... ...EEE...... ...EEEEEEEE."},
	{installConfig, "nodeNetworking", "platform.vsphere.nodeNetworking={}", "EEEEEEEE.... EEEEEE...... EEEEEEEEEEE."},
	{installConfig, "dataDisks", "compute.platform.vsphere.dataDisks=[{}]", "wwwwwwwE.... wwwwwww..... wwwwwwwEEEE."},
	{
		installConfig, "defaultMachinePlatform.dataDisks", "platform.vsphere.defaultMachinePlatform.dataDisks=[{}]",
		"wwwwwww.....",
	},
	{installConfig, "a host group zone", domainPath + "zoneType=HostGroup", ".EEEEEEEEE.. EEEEEEE..... .EEEEEEEEE.."},
	{installConfig, "hostGroup", domainPath + "topology.hostGroup=a", ".EEEEEEEEE.. EEEEEEE..... .EEEEEEEEE.."},
	{installConfig, "a region or zone type", domainPath + "regionType=Datacenter", ".wwwwww....."},
	{installConfig, "diskSetup", "controlPlane.diskSetup=[{}]", "wwwwwwwwEEEE wwwwwwww.... wwwwwwwwEEEE"},
	{
		installConfig, "dnsRecordsType: External", "platform.vsphere.dnsRecordsType=External",
		"EEEEEEEEEEEE EEEEEEEEE... EEEEEEEEEEEE",
	},
	{installConfig, "dnsRecordsType", "platform.vsphere.dnsRecordsType=Internal", "wwwwwwwww..."},
	{installConfig, "osImageStream", "osImageStream=rhel-9", "wwwwwwwwwwE. wwwwwwwwww.. wwwwwwwwwwE."},
	{installConfig, "osImageStream: rhel-10", "osImageStream=rhel-10", "............ ............ ...........E"},
	{installConfig, "osImageStream: rhel-9", "osImageStream=rhel-9", "............ ............ ............"},
	{installConfig, "pki", "pki={}", "wwwwwwwwwwEE wwwwwwwwwwE. wwwwwwwwwwEE"},
	{installConfig, "cpuPartitioningMode", "cpuPartitioningMode=AllNodes", "w..........."},
	{installConfig, "featureGates", "featureGates=[A=true]", "ww.........."},
	{installConfig, "imageDigestSources", "imageDigestSources=[{}]", "ww.........."},
	{installConfig, "imageDigestSources.sourcePolicy", "imageDigestSources.sourcePolicy=NeverContactSource", "..wwwwwww..."},
	{installConfig, "networking.ovnKubernetesConfig", "networking.ovnKubernetesConfig={}", "EEEEEE......"},
	{
		installConfig, "networking.networkObservability", "networking.networkObservability={}",
		"wwwwwwwwwwEE wwwwwwwwwwE. wwwwwwwwwwEE",
	},
	{installConfig, "DevPreviewNoUpgrade", "featureSet=DevPreviewNoUpgrade", "EEEE........"},
	{installConfig, "OKD", "featureSet=OKD", "EEEEEEEEEE.."},
	{installConfig, "v4.13", "capabilities.baselineCapabilitySet=v4.13", "E..........."},
	{installConfig, "v4.14", "capabilities.baselineCapabilitySet=v4.14", "EE.........."},
	{installConfig, "v4.15", "capabilities.baselineCapabilitySet=v4.15", "EEE........."},
	{installConfig, "v4.16", "capabilities.baselineCapabilitySet=v4.16", "EEEE........"},
	{installConfig, "v4.17", "capabilities.baselineCapabilitySet=v4.17", "EEEEE......."},
	{installConfig, "v4.18", "capabilities.baselineCapabilitySet=v4.18", "EEEEEE......"},
	{installConfig, "NodeTuning", capabilitiesSetting + "[NodeTuning]", "E..........."},
	{installConfig, "MachineAPI", capabilitiesSetting + "[MachineAPI]", "EE.........."},
	{installConfig, "Build", capabilitiesSetting + "[Build]", "EE.........."},
	{installConfig, "DeploymentConfig", capabilitiesSetting + "[DeploymentConfig]", "EE.........."},
	{installConfig, "ImageRegistry", capabilitiesSetting + "[ImageRegistry]", "EE.........."},
	{installConfig, "OperatorLifecycleManager", capabilitiesSetting + "[OperatorLifecycleManager]", "EEE........."},
	{installConfig, "CloudCredential", capabilitiesSetting + "[CloudCredential]", "EEE........."},
	{installConfig, "Ingress", capabilitiesSetting + "[Ingress]", "EEEE........"},
	{installConfig, "CloudControllerManager", capabilitiesSetting + "[CloudControllerManager]", "EEEE........"},
	{installConfig, "OperatorLifecycleManagerV1", capabilitiesSetting + "[OperatorLifecycleManagerV1]", "EEEEEE......"},
	{installConfig, "CompatibilityRequirements", capabilitiesSetting + "[CompatibilityRequirements]", "EEEEEEEEEEE."},
	{installConfig, "ClusterAPI", capabilitiesSetting + "[ClusterAPI]", "EEEEEEEEEEE."},

	{"Infrastructure", "the zonal format", infrastructurePath + "vcenters=[{}]", "E........... ............ ............"},
	{
		"Infrastructure", "template", infrastructurePath + "failureDomains.topology.template=/dc1/vm/a",
		".www........ www......... www.........",
	},
	{"Infrastructure", "an address in the spec", infrastructurePath + "ingressIPs=[192.0.2.11]", "EEEE........"},
	{"Infrastructure", "a second vCenter", infrastructurePath + "vcenters=[{}, {}]", ".EEEEE...... EEEE........ EEEE........"},
	{
		"Infrastructure", "a second network", infrastructurePath + "failureDomains.topology.networks=[a, b]",
		".EEEEEEE.... EEEEEE...... EEEEEE......",
	},
	{
		"Infrastructure", "an affinity", infrastructurePath + "failureDomains.zoneAffinity={type: ComputeCluster}",
		".EEEEEE.....",
	},
	{controlPlaneSet, "a control plane set on vSphere", "spec.state=Active", "w..........."},
	{
		controlPlaneSet, "failureDomains.vsphere", controlPlanePath + "failureDomains.vsphere=[{name: a}]",
		"EEEE........ EEE......... EEE.........",
	},
	{controlPlaneSet, "machineNamePrefix", "spec.machineNamePrefix=a", "wwwwwww....."},
	{
		"MachineSet", "static addressing", providerPath + "network.devices.addressesFromPools=[{}]",
		"EEEE........ EE.......... EEEE........",
	},
	{"MachineSet", "tagIDs", providerPath + "tagIDs=[a]", "wwww........"},
	{"MachineSet", "dataDisks", providerPath + "dataDisks=[{}]", "wwwwwwwE.... wwwwwww..... wwwwwwwE...."},
	{"MachineSet", "workspace.vmGroup", providerPath + "workspace.vmGroup=a", "EEEEEEEEEE.. EEEEEEE..... EEEEEEEEEE.."},

	{"ClusterDeployment", "infrastructure", "spec.platform.vsphere.infrastructure={}", "EEEwwwwww."},
	{"MachinePool", "platform.vsphere.zones", "spec.platform.vsphere.zones=[a]", "EEEwwwwww."},
	{"MachinePool", "platform.vsphere.dataDisks", "spec.platform.vsphere.dataDisks=[{}]", "wwwwwwwww."},
	{"ClusterDeprovision", "vCenters", "spec.platform.vsphere.vCenters=[a]", "EEEwwwwww."},
	{"MachinePool", "platform.vsphere.resourcePool", "spec.platform.vsphere.resourcePool=a", "E........."},
	{"MachinePool", "machineLabels", "spec.machineLabels={a: b}", "wwww......"},
	{"MachinePool", "platform.vsphere.tagIDs", "spec.platform.vsphere.tagIDs=[a]", "wwwwwww..."},
	{"ClusterDeployment", "provisioning.customizationRef", "spec.provisioning.customizationRef={}", "wwwwww...."},
	{
		"ClusterDeployment", "clusterMetadata.metadataJSONSecretRef", "spec.clusterMetadata.metadataJSONSecretRef={}",
		"wwwwwwww..",
	},
	{"ClusterDeployment", "ingress.tuningOptions", "spec.ingress.tuningOptions={}", "wwwwwwww.."},

	{"VSphereCluster", "v1beta2", "apiVersion=infrastructure.cluster.x-k8s.io/v1beta2", "EEEEEEEEEEE.."},
	{"VSphereCluster", "failureDomainSelector", "spec.failureDomainSelector={}", "EE..........."},
	{"VSphereMachine", "powerOffMode", "spec.powerOffMode=soft", "www.........."},
	{"VSphereMachine", "guestSoftPowerOffTimeout", "spec.guestSoftPowerOffTimeout=5m", "www.........."},
	{"VSphereMachine", "network.devices.skipIPAllocation", "spec.network.devices.skipIPAllocation=true", "EEEEE........"},
	{"VSphereMachine", "pciDevices.customLabel", "spec.pciDevices.customLabel=a", "wwwww........"},
	{"VSphereMachine", "pciDevices.vGPUProfile", "spec.pciDevices.vGPUProfile=a", "wwwwww......."},
	{"VSphereCluster", "disableClusterModule", "spec.disableClusterModule=true", "wwwwwww......"},
	{"VSphereFailureDomain", "topology.networkConfigurations", "spec.topology.networkConfigurations=[{}]", "EEEEEEE......"},
	{"VSphereMachineTemplate", "dataDisks", "spec.template.spec.dataDisks=[{}]", "wwwwwwww....."},
	{"VSphereMachine", "namingStrategy", "spec.namingStrategy={}", "wwwwwwww....."},
	{"VSphereMachine", "resources", "spec.resources={}", "wwwwwwwwww..."},
	{"VSphereMachine", "nestedHV", "spec.nestedHV=true", "wwwwwwwwwww.."},
	{"VSphereMachine", "encryption", "spec.cryptoKeyID=a", "wwwwwwwwwww.."},
}
