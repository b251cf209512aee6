// Package capv reads and checks the kinds of Cluster API Provider vSphere.
package capv

import (
	_ "embed"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/kinds/core"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

const (
	providerGroup     = "infrastructure.cluster.x-k8s.io"
	currentVersion    = "v1beta2"
	deprecatedVersion = "v1beta1"
)

var (
	//go:embed schema.yaml
	schemaYAML string
	// Sample is a valid cluster with zones, which rule examples modify.
	//go:embed sample.yaml
	Sample string

	library = schema.NewLibrary(schemaYAML, installconfig.VSphereLibrary)
)

// IsAlphaVersion reports whether apiVersion is one that only early releases of the provider serve.
func IsAlphaVersion(apiVersion string) bool {
	return apiVersion == providerGroup+"/v1alpha3" || apiVersion == providerGroup+"/v1alpha4"
}

func defineKind(kind string) schema.Definition {
	return library.DefineKind(providerGroup, kind, currentVersion, deprecatedVersion)
}

func newConsumerKind(group, kind string) *model.Kind {
	return &model.Kind{
		Definition:  library.DefineKind(group, kind, currentVersion, deprecatedVersion),
		IsAuxiliary: true,
		NewResource: newConsumer,
	}
}

// Family is the provider's kinds and their rules.
var Family = rule.Family{
	Title: "Cluster API Provider vSphere",
	Kinds: []*model.Kind{
		{
			Definition:  defineKind("VSphereCluster"),
			NewResource: func(o *model.Object) model.Resource { return &Cluster{providerObject{o}} },
		},
		{
			Definition: defineKind("VSphereMachine"),
			NewResource: func(o *model.Object) model.Resource {
				return &Machine{vmBase{providerObject{o}, o.GetSpec()}}
			},
		},
		{
			Definition: defineKind("VSphereMachineTemplate"),
			NewResource: func(o *model.Object) model.Resource {
				return &Template{vmBase{providerObject{o}, o.GetSpec("template", "spec")}}
			},
		},
		{
			Definition:  defineKind("VSphereFailureDomain").SetClusterScope(),
			NewResource: func(o *model.Object) model.Resource { return &FailureDomain{providerObject{o}} },
		},
		{
			Definition:  defineKind("VSphereDeploymentZone").SetClusterScope(),
			NewResource: func(o *model.Object) model.Resource { return &DeploymentZone{providerObject{o}} },
		},
		newConsumerKind("cluster.x-k8s.io", "MachineDeployment"),
		newConsumerKind("cluster.x-k8s.io", "Machine"),
		newConsumerKind("controlplane.cluster.x-k8s.io", "KubeadmControlPlane"),
		core.NewOpaqueKind("cluster.x-k8s.io", "Cluster",
			func(o *model.Object) model.Resource { return &WorkloadCluster{o} }, currentVersion, deprecatedVersion),
	},
	Rules:   slices.Concat(machineRules, addressRules, zoneRules),
	Impacts: slices.Concat(impactChecks, deletionImpactChecks),
}

// providerObject is an object of the provider, in either version.
type providerObject struct{ *model.Object }

func (v *providerObject) isDeprecatedVersion() bool { return v.ServedVersion.Name == deprecatedVersion }

// vmBase contains the fields common to Machine and Template.
type vmBase struct {
	providerObject
	spec manifest.Node
}

type vmResource interface {
	model.Resource
	getBase() *vmBase
}

func (v *vmBase) getBase() *vmBase          { return v }
func (v *vmBase) getDevices() manifest.Node { return v.spec.Get("network", "devices") }

// The provider's kinds.
type (
	// Cluster is a VSphereCluster.
	Cluster struct{ providerObject }
	// Machine is a VSphereMachine.
	Machine struct{ vmBase }
	// Template is a VSphereMachineTemplate.
	Template struct{ vmBase }
	// FailureDomain is a VSphereFailureDomain.
	FailureDomain struct{ providerObject }
	// DeploymentZone is a VSphereDeploymentZone.
	DeploymentZone struct{ providerObject }
)

// Consumer is a Cluster API MachineDeployment, KubeadmControlPlane or Machine, which references a VM spec.
type Consumer struct {
	*model.Object
	// machineSpec is the spec of each machine.
	machineSpec manifest.Node
}

func newConsumer(o *model.Object) model.Resource {
	switch o.Type.Kind {
	case "MachineDeployment":
		return &Consumer{o, o.GetSpec("template", "spec")}
	case "KubeadmControlPlane":
		return &Consumer{o, o.GetSpec("machineTemplate", "spec").ApplyFallback(o.GetSpec("machineTemplate"))}
	}
	return &Consumer{o, o.GetSpec()}
}

func (c *Consumer) getInfrastructureRef() manifest.Node {
	return c.machineSpec.Get("infrastructureRef")
}

// IsVSphere reports whether c references a VM spec of this provider.
func (c *Consumer) IsVSphere() bool {
	kind := c.getInfrastructureRef().Get("kind").GetText()
	return kind == "VSphereMachineTemplate" || kind == "VSphereMachine"
}

var (
	clusterIndex  = model.NewNameIndex[*Cluster]()
	templateIndex = model.NewNameIndex[*Template]()
	machineIndex  = model.NewNameIndex[*Machine]()
	domainIndex   = model.NewNameIndex[*FailureDomain]()
	zoneIndex     = model.NewNameIndex[*DeploymentZone]()
)

func (z *DeploymentZone) findDomain(scope *model.Scope) *FailureDomain {
	domain, _ := domainIndex.FindResource(scope, z, z.GetSpec("failureDomain").GetText())
	return domain
}

// zoneCatalog indexes the zones and failure domains of a scope. Its name lists have no duplicates.
type zoneCatalog struct {
	zoneNamesByLabel       map[[2]string][]string
	zoneByDomain           map[*FailureDomain]*DeploymentZone
	zoneNames, domainNames []string
}

var zoneCatalogIndex = model.Index[zoneCatalog]{BuildValue: buildZoneCatalog}

func buildZoneCatalog(scope *model.Scope) zoneCatalog {
	catalog := zoneCatalog{zoneNamesByLabel: map[[2]string][]string{}, zoneByDomain: map[*FailureDomain]*DeploymentZone{}}
	seenEntries := map[[3]string]bool{}
	// listKey identifies the list names: it is a label's key and value, or an empty key and a kind.
	appendUnique := func(names []string, listKey [2]string, name string) []string {
		entry := [3]string{listKey[0], listKey[1], name}
		if seenEntries[entry] {
			return names
		}
		seenEntries[entry] = true
		return append(names, name)
	}
	for _, zone := range model.ListResources[*DeploymentZone](scope) {
		name := zone.GetNameNode().GetRedactedText()
		catalog.zoneNames = appendUnique(catalog.zoneNames, [2]string{"", "zone"}, name)
		catalog.zoneByDomain[zone.findDomain(scope)] = zone
		for label := range zone.GetLabels().IterateFields() {
			key := [2]string{label.GetKey(), label.GetText()}
			catalog.zoneNamesByLabel[key] = appendUnique(catalog.zoneNamesByLabel[key], key, name)
		}
	}
	for _, domain := range model.ListResources[*FailureDomain](scope) {
		name := domain.GetNameNode().GetRedactedText()
		catalog.domainNames = appendUnique(catalog.domainNames, [2]string{"", "domain"}, name)
	}
	return catalog
}

// selectZones returns the zones that match the failureDomainSelector of c. Among zones with the same name, it
// considers only the one nearest to c.
func (c *Cluster) selectZones(scope *model.Scope) (selectedZones []*DeploymentZone) {
	selector := c.GetSpec("failureDomainSelector")
	catalog := zoneCatalogIndex.GetValue(scope)
	if !selector.IsPresent() {
		return nil
	}
	candidates := catalog.zoneNames
	for label := range selector.Get("matchLabels").IterateFields() {
		labeledNames := catalog.zoneNamesByLabel[[2]string{label.GetKey(), label.GetText()}]
		if len(labeledNames) < len(candidates) {
			candidates = labeledNames
		}
	}
	for _, name := range candidates {
		if zone, found := zoneIndex.FindInNamespace(scope, c, "", name); found {
			if _, _, hasMismatch := model.FindUnmatchedRequirement(selector, zone.GetLabels()); !hasMismatch {
				selectedZones = append(selectedZones, zone)
			}
		}
	}
	return selectedZones
}

const (
	webhookName     = "the provider's webhook"
	rejectionSuffix = ", so " + webhookName + " rejects the object"
)
