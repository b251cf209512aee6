// Package openshift reads and checks OpenShift's Machine API and cluster configuration.
package openshift

import (
	_ "embed"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const (
	machineGroup     = "machine.openshift.io"
	configGroup      = "config.openshift.io"
	autoscalingGroup = "autoscaling.openshift.io"
	providerKind     = "VSphereMachineProviderSpec"
	templateKey      = "machines_v1beta1_machine_openshift_io"

	clusterLabel = machineGroup + "/cluster-api-cluster"
	roleLabel    = machineGroup + "/cluster-api-machine-role"
	osLabel      = machineGroup + "/os-id"
	typeLabel    = machineGroup + "/cluster-api-machine-type"
)

var (
	//go:embed machine.yaml
	machineSchemaYAML string
	//go:embed config.yaml
	configSchemaYAML string
	//go:embed cluster.yaml
	clusterSchemaYAML string
	// Sample is the manifests of a valid cluster, which rule examples modify.
	//go:embed sample.yaml
	Sample string

	machineLibrary    = schema.NewLibrary(machineSchemaYAML, installconfig.VSphereLibrary)
	configLibrary     = schema.NewLibrary(configSchemaYAML, installconfig.VSphereLibrary, machineLibrary)
	clusterLibrary    = schema.NewLibrary(clusterSchemaYAML)
	getProviderSchema = machineLibrary.NewSchemaLoader("ProviderSpec")
)

// Family is the OpenShift kinds and their rules.
var Family = rule.Family{
	Title: "OpenShift Machine API and cluster configuration",
	Kinds: []*model.Kind{
		{
			Definition:  machineLibrary.DefineKind(machineGroup, "Machine", "v1beta1"),
			NewResource: func(o *model.Object) model.Resource { return &Machine{newMachineBase(o, o.Root)} },
		},
		{
			Definition: machineLibrary.DefineKind(machineGroup, "MachineSet", "v1beta1"),
			NewResource: func(o *model.Object) model.Resource {
				return &MachineSet{newMachineBase(o, o.GetSpec("template"))}
			},
		},
		{
			Definition: machineLibrary.DefineKind(machineGroup, "ControlPlaneMachineSet", "v1").SetShortNames("cpms"),
			NewResource: func(o *model.Object) model.Resource {
				return &ControlPlaneMachineSet{newMachineBase(o, o.GetSpec("template", templateKey))}
			},
		},
		{
			Definition:  configLibrary.DefineKind(configGroup, "Infrastructure", "v1").SetClusterScope(),
			NewResource: newInfrastructure,
			AlwaysList:  true,
		},
		{
			Definition:  configLibrary.DefineKind(configGroup, "Ingress", "v1").SetClusterScope(),
			NewResource: func(o *model.Object) model.Resource { return &Ingress{o} },
		},
		{
			Definition:  clusterLibrary.DefineKind(configGroup, "ClusterVersion", "v1").SetClusterScope(),
			NewResource: func(o *model.Object) model.Resource { return &ClusterVersion{o} },
			IsAuxiliary: true, AlwaysList: true,
		},
		{
			Definition:  clusterLibrary.DefineKind(configGroup, "FeatureGate", "v1").SetClusterScope(),
			NewResource: func(o *model.Object) model.Resource { return &featureGate{o} },
			IsAuxiliary: true, AlwaysList: true,
		},
		{
			Definition:  clusterLibrary.DefineKind(autoscalingGroup, "MachineAutoscaler", "v1beta1").SetShortNames("ma"),
			NewResource: func(o *model.Object) model.Resource { return &autoscaler{o} },
			IsAuxiliary: true,
		},
	},
	Rules:   slices.Concat(providerRules, machineRules, controlPlaneRules, configRules, autoscalerRules, updateRules),
	Impacts: append(impactChecks, rule.CheckUpdate(reportUpdateImpact)),
}

// machineBase contains the fields common to Machine, MachineSet and ControlPlane.
type machineBase struct {
	*model.Object
	// template has the Machine's metadata and spec.
	template manifest.Node
	provider manifest.Node
}

type machineResource interface {
	model.Resource
	getBase() *machineBase
}

func newMachineBase(o *model.Object, template manifest.Node) machineBase {
	provider := template.Get("spec", "providerSpec", "value").IgnoreKeyCase()
	m := machineBase{Object: o, template: template, provider: provider}
	const consequence = "a strict create rejects it, although an apply does not"
	schema.TolerateUnknownFields(o.Violations, consequence, func(n manifest.Node) bool {
		return n.GetKey() == "creationTimestamp" && !n.IsPresent() // null in exports from older clusters
	})
	if m.IsVSphere() {
		decoder := schema.GoYAML // the defaulting webhook rewrites a number in a string field
		if o.Type.Kind == "ControlPlaneMachineSet" {
			decoder = schema.GoJSON
		}
		violations := getProviderSchema().ValidateNode(m.provider, decoder)
		violations = schema.TolerateUnknownFields(violations, "it is silently dropped", nil)
		o.Violations = append(o.Violations, violations...)
	}
	return m
}

func (m *machineBase) getBase() *machineBase { return m }

// IsVSphere reports whether the provider spec is for vSphere. It accepts a missing or misspelled kind, because the
// webhook selects its validation by the cluster's platform.
func (m *machineBase) IsVSphere() bool {
	return m.provider.Get("kind").GetText() == providerKind || m.provider.Get("workspace", "server").IsPresent()
}

func (m *machineBase) getMachineLabels() manifest.Node { return m.template.Get("metadata", "labels") }
func (m *machineBase) getWorkspace() manifest.Node     { return m.provider.Get("workspace") }
func (m *machineBase) getDevices() manifest.Node       { return m.provider.Get("network", "devices") }

func (m *machineBase) getInfraID() manifest.Node {
	return m.getMachineLabels().Get(clusterLabel).ApplyFallback(m.GetLabels().Get(clusterLabel))
}

// getDomains returns the failure domains that a ControlPlaneMachineSet lists; other kinds have none.
func (m *machineBase) getDomains() manifest.Node { return m.template.Get("failureDomains", "vsphere") }

func (m *machineBase) getPlacement() vsphere.Placement {
	getText := func(key string) string { return m.getWorkspace().Get(key).GetRedactedText() }
	return vsphere.Placement{
		Server: getText("server"), Datacenter: getText("datacenter"), Datastore: getText("datastore"),
		Folder: getText("folder"), ResourcePool: getText("resourcePool"), VMGroup: getText("vmGroup"),
	}
}

// newVSphereCheck returns a check that calls check for each resource of type T with a vSphere provider spec.
func newVSphereCheck[T machineResource](check func(*rule.Pass, T)) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, resource T) {
		if resource.getBase().IsVSphere() {
			check(p, resource)
		}
	})
}

// Machine is one VM.
type Machine struct{ machineBase }

// MachineSet maintains a number of identical Machines.
type MachineSet struct{ machineBase }

// ControlPlaneMachineSet is a ControlPlaneMachineSet.
type ControlPlaneMachineSet struct{ machineBase }

func (c *ControlPlaneMachineSet) getReplicas() int64 { return c.GetSpec("replicas").GetIntOrDefault(3) }
func (c *ControlPlaneMachineSet) isActive() bool     { return c.GetSpec("state").GetText() == "Active" }

// Ingress is the cluster's settings for routes.
type Ingress struct{ *model.Object }

// Infrastructure is a cluster's record of its platform.
type Infrastructure struct {
	*model.Object
	platform *vsphere.Platform
}

func newInfrastructure(o *model.Object) model.Resource {
	infrastructure := &Infrastructure{Object: o}
	if block := infrastructure.getVSphereSpec(); block.IsPresent() {
		infrastructure.platform = vsphere.ReadPlatform(block, vsphere.Cluster)
		for i := range infrastructure.platform.Domains {
			d := &infrastructure.platform.Domains[i]
			d.RegionType = d.Node.Get("regionAffinity", "type")
			d.ZoneType = d.Node.Get("zoneAffinity", "type")
			d.HostGroup = d.Node.Get("zoneAffinity", "hostGroup", "hostGroup")
		}
	}
	return infrastructure
}

func (i *Infrastructure) getInfraID() manifest.Node {
	return i.Root.Get("status", "infrastructureName")
}
func (i *Infrastructure) getVSphereSpec() manifest.Node { return i.GetSpec("platformSpec", "vsphere") }

// GetPlatform returns the cluster's vCenters and failure domains, or nil.
func (i *Infrastructure) GetPlatform() *vsphere.Platform { return i.platform }

// GetTopology returns status.controlPlaneTopology, which only an export has.
func (i *Infrastructure) GetTopology() manifest.Node {
	return i.Root.Get("status", "controlPlaneTopology")
}

var infrastructureIndex = model.NewNameIndex[*Infrastructure]()

// FindInfrastructure returns the Infrastructure of the cluster that resource belongs to, or nil.
func FindInfrastructure(scope *model.Scope, resource model.Resource) *Infrastructure {
	infrastructure, found := infrastructureIndex.FindInNamespace(scope, resource, "", "cluster")
	if !found || infrastructure.IsPartial {
		return nil
	}
	if m, ok := resource.(machineResource); ok {
		clusterID, machineID := infrastructure.getInfraID(), m.getBase().getInfraID()
		if !clusterID.IsEmpty() && !machineID.IsEmpty() && clusterID.GetText() != machineID.GetText() {
			return nil
		}
	}
	return infrastructure
}

// findPlatform returns the vCenters and failure domains of the cluster that m belongs to, or nil.
func findPlatform(scope *model.Scope, m machineResource) *vsphere.Platform {
	if infrastructure := FindInfrastructure(scope, m); infrastructure != nil {
		return infrastructure.platform
	}
	return nil
}

// getDomainKey returns the placement values that a workspace must have to be in failure domain d.
func getDomainKey(d *vsphere.FailureDomain) vsphere.Placement {
	key := d.NewMachineSet("").GetDomainKey()
	key.VMGroup = d.Node.Get("zoneAffinity", "hostGroup", "vmGroup").GetRedactedText()
	return key
}

// findPlacementDomain returns the failure domain of platform that contains placement, or nil. platform may be nil.
func findPlacementDomain(platform *vsphere.Platform, placement vsphere.Placement) *vsphere.FailureDomain {
	for i := 0; platform != nil && i < len(platform.Domains); i++ {
		if getDomainKey(&platform.Domains[i]) == placement.GetDomainKey() {
			return &platform.Domains[i]
		}
	}
	return nil
}

const (
	webhookName     = "the Machine API's webhook"
	rejectionSuffix = ", so " + webhookName + " rejects the object"
)
