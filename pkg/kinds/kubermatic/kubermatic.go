// Package kubermatic reads and checks the kinds of Kubermatic's machine-controller.
package kubermatic

import (
	_ "embed"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

var (
	//go:embed schema.yaml
	schemaText string
	// Sample is a valid MachineDeployment. Rule examples are derived from it.
	//go:embed sample.yaml
	Sample string

	schemaLibrary      = schema.NewLibrary(schemaText)
	loadProviderSchema = schemaLibrary.NewSchemaLoader("Provider")
)

// Family contains machine-controller's kinds and their rules.
var Family = rule.Family{
	Title: "Kubermatic machine-controller",
	Kinds: []*model.Kind{newKind("MachineDeployment", "md"), newKind("MachineSet"), newKind("Machine")},
	Rules: rules,
	Impacts: []rule.Check{
		rule.CheckCreation(func(p *rule.Pass, m *MachineResource) {
			p.ReportImpact(finding.EffectCreate, "it adds %s", rule.FormatMachineCount(m.getReplicas()))
		}),
		rule.CheckDeletion(func(p *rule.Pass, m *MachineResource) {
			p.ReportMachineImpact(finding.EffectDelete, m.getReplicas() > 0, "it removes %s",
				rule.FormatMachineCount(m.getReplicas()))
		}),
		rule.CheckUpdate(func(p *rule.Pass, before, after *MachineResource) {
			p.ReportReplicaImpact("it", before.getReplicas(), after.getReplicas())
			if isRolloutTriggered(before, after) {
				p.ReportImpact(finding.EffectReplace, "the template changes, so every machine is replaced")
			}
			p.ReportTagImpact("new machines", before.listTagIdentifiers(), after.listTagIdentifiers())
		}),
	},
}

func newKind(name string, shortNames ...string) *model.Kind {
	definition := schemaLibrary.DefineKind("cluster.k8s.io", name, "v1alpha1").SetShortNames(shortNames...)
	return &model.Kind{Definition: definition, NewResource: newMachines}
}

// MachineResource is a MachineDeployment, a MachineSet or a Machine.
type MachineResource struct {
	*model.Object
	// template contains the Machine's metadata and spec.
	template     manifest.Node
	providerSpec manifest.Node
}

// newMachines also validates the provider spec of o, and marks the unknown fields that the webhook admits as tolerated.
func newMachines(o *model.Object) model.Resource {
	m := &MachineResource{Object: o, template: o.GetSpec("template")}
	if m.isSingleMachine() {
		m.template = o.Root
	}
	m.providerSpec = m.template.Get("spec", "providerSpec", "value").IgnoreKeyCase()
	const consequence = "it has no effect"
	schema.TolerateUnknownFields(o.Violations, consequence, func(field manifest.Node) bool {
		return !field.IsInSubtree(o.Root.Get("metadata"))
	})
	if m.IsVSphere() {
		violations := loadProviderSchema().ValidateNode(m.providerSpec, schema.GoJSON)
		violations = schema.TolerateUnknownFields(violations, consequence, func(field manifest.Node) bool {
			spec := m.getVSphereSpec()
			return field.IsInSubtree(spec) && !field.GetParent().IsSameNode(spec) &&
				!field.IsInSubtree(spec.Get("tags"))
		})
		o.Violations = append(o.Violations, violations...)
	}
	return m
}

func (m *MachineResource) isSingleMachine() bool { return m.Type.Kind == "Machine" }

// IsVSphere reports whether the cloud provider of m is vSphere.
func (m *MachineResource) IsVSphere() bool {
	return m.providerSpec.Get("cloudProvider").GetText() == "vsphere"
}

func (m *MachineResource) getVSphereSpec() manifest.Node {
	return m.providerSpec.Get("cloudProviderSpec")
}

func (m *MachineResource) getReplicas() int64 { return m.GetSpec("replicas").GetIntOrDefault(1) }

func (m *MachineResource) getSetting(key string) setting { return setting{m.getVSphereSpec().Get(key)} }

// GetRolloutTemplate returns the template of a MachineDeployment, or the zero Node for the other kinds.
func (m *MachineResource) GetRolloutTemplate() manifest.Node {
	if m.Type.Kind != "MachineDeployment" {
		return manifest.Node{}
	}
	return m.template
}

// DetectRollout reports whether the change from before to m replaces the machines, and whether the rollout creates
// a new machine before it deletes an old one.
func (m *MachineResource) DetectRollout(before model.Resource) (isTriggered, hasSurge bool) {
	oldMachines, ok := before.(*MachineResource)
	maxSurge := m.GetSpec("strategy", "rollingUpdate", "maxSurge").GetText()
	return ok && isRolloutTriggered(oldMachines, m), strings.TrimSuffix(maxSurge, "%") != "0"
}

func isRolloutTriggered(before, after *MachineResource) bool {
	if !after.GetRolloutTemplate().IsPresent() {
		return false
	}
	// The controller compares provider specs without defaulting, so adding an explicit default is also a change.
	return !before.providerSpec.ToValue().Equal(after.providerSpec.ToValue()) ||
		!before.GetStoredValue().Get("spec", "template").Equal(after.GetStoredValue().Get("spec", "template"))
}

// listTagIdentifiers returns the id of each tag, or its name if it has no id.
func (m *MachineResource) listTagIdentifiers() []string {
	identifiers := []string{}
	for tag := range m.getVSphereSpec().Get("tags").IterateItems() {
		identifiers = append(identifiers, tag.Get("id").ApplyFallback(tag.Get("name")).GetRedactedText())
	}
	return identifiers
}

// listNetworks returns the items of networks, followed by the deprecated vmNetName if it is set.
func (m *MachineResource) listNetworks() []setting {
	var networks []setting
	for network := range m.getVSphereSpec().Get("networks").IterateItems() {
		networks = append(networks, setting{network})
	}
	if vmNetName := m.getSetting("vmNetName"); vmNetName.isSet() {
		networks = append(networks, vmNetName)
	}
	return networks
}

// GetMachines returns the machines of m. It returns none if m has an owner, which already counts them.
func (m *MachineResource) GetMachines(*model.Scope) vsphere.Machines {
	if !m.IsVSphere() || !m.Root.Get("metadata", "ownerReferences").IsEmpty() {
		return vsphere.Machines{}
	}
	getText := func(key string) string { return m.getSetting(key).getLiteral().GetRedactedText() }
	name := m.GetNameNode().GetRedactedText()
	set := vsphere.MachineSet{
		Name:         name,
		Pool:         name,
		Replicas:     m.getReplicas(),
		Template:     getText("templateVMName"),
		Networks:     []string{},
		TagIDs:       m.listTagIdentifiers(),
		Server:       inventory.NormalizeHostName(getText("vsphereURL")),
		Datacenter:   getText("datacenter"),
		Datastore:    getText("datastore") + getText("datastoreCluster"),
		Folder:       getText("folder"),
		ResourcePool: getText("resourcePool"),
		VMGroup:      getText("vmGroup"),
	}
	set.ValidateNumbers(m.GetSpec("replicas"))
	spec := m.getVSphereSpec()
	set.ReadSize(spec.Get("cpus"), spec.Get("memoryMB"), spec.Get("diskSizeGB"), manifest.Node{})
	for _, network := range m.listNetworks() {
		set.Networks = append(set.Networks, network.getLiteral().GetRedactedText())
	}
	return vsphere.Machines{Cluster: m, Sets: []vsphere.MachineSet{set}}
}

// UpconvertResource replaces vmNetName with networks. That triggers a rollout, so it requires options.AllowRollout.
func (m *MachineResource) UpconvertResource(e *model.EditSet, options model.ConvertOptions) {
	vmNetName := m.getSetting("vmNetName")
	networks := m.getVSphereSpec().Get("networks")
	switch {
	case !m.IsVSphere() || !vmNetName.isSet() || !networks.IsEmpty():
	case !options.AllowRollout:
		e.AddNote(vmNetName.Node, "vmNetName is deprecated but is kept, because changing it replaces every machine; "+
			"--allow-rollout makes the edit")
	default:
		e.AddEdits(
			manifest.SetValue(networks, manifest.NewList(vmNetName.ToValue())).SetPreviousSibling(vmNetName.Node),
			manifest.RemoveNode(vmNetName.Node),
		)
		e.AddNote(vmNetName.Node,
			"applying this replaces every machine, and requires machine-controller v1.58.0 or later")
	}
}
