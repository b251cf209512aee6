// Package hive reads and checks Hive's ClusterDeployment, ClusterPool, MachinePool and ClusterDeprovision.
package hive

import (
	_ "embed"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/kinds/core"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// Group is Hive's API group.
const Group = "hive.openshift.io"

const (
	// webhookRejection is the consequence in the message of a rule that Hive's webhook enforces.
	webhookRejection = "Hive's webhook rejects the object"
	rejectionSuffix  = ", so " + webhookRejection

	// proposedInfrastructureKey is the name that infrastructure had in upstream proposals that were never merged.
	proposedInfrastructureKey = "vSphere"
)

// deprecatedKeys are the deprecated single-vCenter fields, which predate failure domains.
var deprecatedKeys = []string{"vCenter", "datacenter", "defaultDatastore", "folder", "cluster", "network"}

var (
	//go:embed schema.yaml
	schemaText string
	//go:embed schema_rare.yaml
	rareSchemaText string
	// Sample is a valid ClusterDeployment with a MachinePool and Secrets. Rule examples are derived from it.
	//go:embed sample.yaml
	Sample string
	//go:embed sample_flat.yaml
	deprecatedFormatSample string

	// schemaText does not reference installconfig.Library. It is listed so that it loads concurrently, because it
	// is needed next.
	schemaLibrary     = schema.NewLibrary(schemaText, installconfig.VSphereLibrary, installconfig.Library)
	rareSchemaLibrary = schema.NewLibrary(rareSchemaText, schemaLibrary, installconfig.VSphereLibrary)
)

// Family contains Hive's kinds and their rules.
var Family = rule.Family{
	Title: "Hive",
	Kinds: []*model.Kind{
		newKind(schemaLibrary, "ClusterDeployment", newDeployment, "cd"),
		newKind(rareSchemaLibrary, "ClusterPool", newClusterPool, "cp"),
		newKind(schemaLibrary, "MachinePool", newMachinePool),
		newKind(rareSchemaLibrary, "ClusterDeprovision", newDeprovision, "cdr"),
		{
			Definition:  schemaLibrary.DefineKind(Group, "ClusterImageSet", "v1").SetShortNames("imgset").SetClusterScope(),
			IsAuxiliary: true, NewResource: func(o *model.Object) model.Resource { return &imageSet{o} },
		},
		core.NewOpaqueKind(Group, "ClusterClaim", func(o *model.Object) model.Resource { return &claim{o} }, "v1"),
	},
	Rules: slices.Concat(
		clusterRules, deploymentRules, clusterPoolRules, secretRules, machinePoolRules, updateRules, expiryRules,
	),
	Impacts:           slices.Concat(impactChecks, expiryImpactChecks),
	UpconvertResource: upconvertCredentials,
}

func newKind(
	library *schema.Library, name string, newResource func(*model.Object) model.Resource, shortNames ...string,
) *model.Kind {
	definition := library.DefineKind(Group, name, "v1").SetShortNames(shortNames...)
	return &model.Kind{NewResource: newResource, Definition: definition}
}

func getVSphereSpec(o *model.Object) manifest.Node { return o.GetSpec("platform", "vsphere") }

// cluster contains the fields common to a ClusterDeployment and a ClusterPool.
type cluster struct {
	*model.Object
	vsphereSpec manifest.Node
	platform    vsphere.LazyPlatform
}

// clusterResource is a ClusterDeployment or a ClusterPool.
type clusterResource interface {
	model.Resource
	getCluster() *cluster
}

func newCluster(o *model.Object) cluster { return cluster{Object: o, vsphereSpec: getVSphereSpec(o)} }

func (c *cluster) getCluster() *cluster { return c }

// GetPlatform returns the vCenters and failure domains that Hive uses, or nil if c defines none.
func (c *cluster) GetPlatform() *vsphere.Platform { return c.platform.GetPlatform(c.readPlatform) }

func (c *cluster) readPlatform() *vsphere.Platform {
	infrastructure := c.getInfrastructure().ApplyFallback(c.vsphereSpec.Get(proposedInfrastructureKey))
	switch {
	case infrastructure.IsPresent():
		return vsphere.ReadPlatform(infrastructure, vsphere.Hive)
	case !c.vsphereSpec.Get("vCenter").IsEmpty():
		return (&vsphere.Platform{Node: c.vsphereSpec, Consumer: vsphere.Hive}).ConvertDeprecatedFields()
	}
	return nil
}

func (c *cluster) getInfrastructure() manifest.Node { return c.vsphereSpec.Get("infrastructure") }

// isDeprecatedFormat reports whether the platform of c is read from the deprecated single-vCenter fields.
func (c *cluster) isDeprecatedFormat() bool {
	platform := c.GetPlatform()
	return platform != nil && platform.Node.IsSameNode(c.vsphereSpec)
}

// newClusterCheck returns a rule.Check that calls check for each resource of type T whose platform is vSphere.
func newClusterCheck[T clusterResource](check func(*rule.Pass, T)) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, resource T) {
		if resource.getCluster().vsphereSpec.IsPresent() {
			check(p, resource)
		}
	})
}

// Deployment is a ClusterDeployment.
type Deployment struct{ cluster }

var deploymentIndex = model.NewNameIndex[*Deployment]()

func newDeployment(o *model.Object) model.Resource { return &Deployment{newCluster(o)} }

func (d *Deployment) isInstalled() bool { return d.GetSpec("installed").IsTrue() }

// GetInstallConfig returns the name of the install-config Secret, and whether the installation is pending or complete.
func (d *Deployment) GetInstallConfig() (manifest.Node, installconfig.Usage) {
	name := d.GetSpec("provisioning", "installConfigSecretRef", "name")
	if d.isInstalled() {
		return name, installconfig.UsageInstalled
	}
	return name, installconfig.UsagePending
}

// GetClusterName returns the cluster's name and base domain.
func (d *Deployment) GetClusterName(*model.Scope) (name, baseDomain manifest.Node) {
	return d.GetSpec("clusterName"), d.GetSpec("baseDomain")
}

// ClusterPool maintains installed clusters that are ready to be claimed.
type ClusterPool struct{ cluster }

func newClusterPool(o *model.Object) model.Resource { return &ClusterPool{newCluster(o)} }

// GetInstallConfig returns the name of the install-config template Secret, and whether Hive patches the template.
func (c *ClusterPool) GetInstallConfig() (manifest.Node, installconfig.Usage) {
	name := c.GetSpec("installConfigSecretTemplateRef", "name")
	if !c.GetSpec("inventory").IsEmpty() || !c.GetSpec("customizationRef").IsEmpty() {
		return name, installconfig.UsagePatched
	}
	return name, installconfig.UsageTemplate
}

// MachinePool is a group of worker machines of one cluster.
type MachinePool struct {
	*model.Object
	vsphereSpec manifest.Node
}

func newMachinePool(o *model.Object) model.Resource { return &MachinePool{o, getVSphereSpec(o)} }

func (m *MachinePool) getDeploymentName() manifest.Node {
	return m.GetSpec("clusterDeploymentRef", "name")
}

func (m *MachinePool) getZones() manifest.Node { return m.vsphereSpec.Get("zones") }

// findDeployment returns the ClusterDeployment that m references, or nil if it is not in scope.
func (m *MachinePool) findDeployment(scope *model.Scope) *Deployment {
	d, _ := deploymentIndex.FindResource(scope, m, m.getDeploymentName().GetText())
	return d
}

// listDomains returns the failure domain in d of each MachineSet of m, or nil if Hive would generate none.
func (m *MachinePool) listDomains(d *Deployment) []*vsphere.FailureDomain {
	if d == nil || d.GetPlatform() == nil {
		return nil
	}
	return d.GetPlatform().SelectDomains(m.getZones())
}

// Deprovision is a ClusterDeprovision.
type Deprovision struct {
	*model.Object
	vsphereSpec manifest.Node
}

func newDeprovision(o *model.Object) model.Resource { return &Deprovision{o, getVSphereSpec(o)} }

// listServers returns the items of vCenters, or the deprecated vCenter field if that list is empty.
func (d *Deprovision) listServers() []manifest.Node {
	servers := d.vsphereSpec.Get("vCenters")
	if server := d.getDeprecatedVCenter(); servers.IsEmpty() && !server.IsEmpty() {
		return []manifest.Node{server}
	}
	return slices.Collect(servers.IterateItems())
}

// newExample returns a rule example that replaces validText with invalidText in Sample.
func newExample(validText, invalidText string) rule.Example {
	return rule.ReplaceText(Sample, validText, invalidText)
}

// IsVSphere reports whether the platform of c is vSphere.
func (c *cluster) IsVSphere() bool { return c.vsphereSpec.IsPresent() }

// IsVSphere reports whether the platform of m is vSphere.
func (m *MachinePool) IsVSphere() bool { return m.vsphereSpec.IsPresent() }

// IsVSphere reports whether the platform of d is vSphere.
func (d *Deprovision) IsVSphere() bool { return d.vsphereSpec.IsPresent() }
