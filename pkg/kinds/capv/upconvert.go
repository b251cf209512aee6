package capv

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// UpconvertResource converts the object to v1beta2, as the provider would store it.
func (v *providerObject) UpconvertResource(e *model.EditSet, options model.ConvertOptions) {
	v.upconvertObject(e, options, nil)
}

// UpconvertResource converts the object to v1beta2. It also renames the VM fields that v1beta2 renamed, and sets
// powerOffMode, which has no schema default in v1beta2.
func (v *vmBase) UpconvertResource(e *model.EditSet, options model.ConvertOptions) {
	if !v.isDeprecatedVersion() {
		return
	}
	var edits []manifest.Edit
	node, seconds, err := v.parsePowerOffTimeout()
	if err != nil && !options.IsComparison {
		e.AddError(node, "%q is not a duration", node)
		return
	}
	if node.GetKey() == "guestSoftPowerOffTimeout" && seconds != 0 {
		edits = append(edits,
			manifest.RenameKey(node, "guestSoftPowerOffTimeoutSeconds"),
			manifest.SetValue(node, manifest.NewInt(seconds)))
	}
	if naming := v.spec.Get("namingStrategy"); !naming.Get("template").IsEmpty() {
		edits = append(edits, manifest.RenameKey(naming, "naming"))
	}
	// Without the v1beta1 default, replacing a stored template would change its immutable spec.
	if mode := v.spec.Get("powerOffMode"); !mode.IsPresent() && v.spec.IsPresent() {
		edits = append(edits, manifest.SetValue(mode, manifest.NewString("hard")))
	}
	v.upconvertObject(e, options, edits)
}

func (v *providerObject) upconvertObject(e *model.EditSet, options model.ConvertOptions, edits []manifest.Edit) {
	if !v.isDeprecatedVersion() {
		return
	}
	release := model.ResolveRelease(e.Scope, v, target.CAPV)
	if target.CAPVCurrentVersion.GetSupport(release) != target.Supported && !options.IsComparison {
		e.AddNote(v.Root.Get("apiVersion"), "not converted to v1beta2 for %s, because %s",
			release, target.CAPVCurrentVersion.DescribeRemedy(release))
		return
	}
	targetSchema := v.Type.Versions[0].GetSchema()
	pruner := fieldPruner{conversionEdits: slices.Clone(edits)}
	pruner.pruneFields(v.GetSpec(), v.GetBuiltinSchema().GetChild("spec"), targetSchema.GetChild("spec"))
	version := v.Root.Get("apiVersion")
	edits = slices.Concat(edits, pruner.removals, []manifest.Edit{
		manifest.SetValue(version, manifest.NewString(v.Type.GetAPIVersion())),
		manifest.RemoveNode(v.Root.Get("status")),
	})
	if !options.IsComparison {
		convertedFile := &manifest.File{Text: v.Root.ApplyEdits(edits).ClearSources().FormatYAML()}
		convertedRoot := convertedFile.ParseDocuments(manifest.LocalLimits)[0].GetRoot()
		for _, violation := range targetSchema.ValidateNode(convertedRoot, schema.APIServer) {
			// Violations that also exist in v1beta1 are reported by lint.
			node := violation.Node.FindCounterpart(v.Root)
			if !slices.ContainsFunc(v.Violations,
				func(other schema.Violation) bool { return other.Node.IsSameNode(node) }) {
				e.AddError(node, "v1beta2 would reject the object: %s", violation.Message)
				return
			}
		}
	}
	e.AddEdits(edits...)
	e.AddNote(version, "v1beta2 requires a provider that serves it: CAPV 1.16 or later")
}

// fieldPruner collects edits that remove the fields that v1beta2 does not define, or omits when they are empty.
type fieldPruner struct {
	// conversionEdits target the fields that must not be removed.
	conversionEdits []manifest.Edit
	removals        []manifest.Edit
}

var (
	omitZeroKeys  = []string{"numCPUs", "memoryMiB", "diskGiB", "numCoresPerSocket", "port"}
	omitFalseKeys = []string{"dhcp4", "dhcp6", "skipIPAllocation", "disableClusterModule"}
)

// pruneFields records the removals below n, and reports whether n is a map with no remaining fields.
func (p *fieldPruner) pruneFields(n manifest.Node, oldSchema, newSchema *schema.Schema) bool {
	if oldSchema == nil || newSchema == nil || len(oldSchema.Properties) == 0 && oldSchema.Items == nil {
		return false
	}
	for item := range n.IterateItems() {
		p.pruneFields(item, oldSchema.Items, newSchema.Items)
	}
	remainingCount := n.Len()
	for field := range n.IterateFields() {
		key := field.GetKey()
		isFieldEdit := func(e manifest.Edit) bool { return e.Target.IsSameNode(field) }
		if oldSchema.Properties[key] == nil || slices.ContainsFunc(p.conversionEdits, isFieldEdit) {
			continue
		}
		previousRemovalCount := len(p.removals)
		newProperty := newSchema.Properties[key]
		isEmptyMap := p.pruneFields(field, oldSchema.Properties[key], newProperty)
		isRequired := slices.Contains(newSchema.Required, key)
		if newProperty == nil || !isRequired && (isOmittable(field) || isEmptyMap && newProperty.Count.Min != nil) {
			// Removing field supersedes the removals below it.
			p.removals = append(p.removals[:previousRemovalCount], manifest.RemoveNode(field))
			remainingCount--
		}
	}
	return n.GetKind() == manifest.Map && remainingCount == 0
}

// isOmittable reports whether the value of field is equivalent to an absent field.
func isOmittable(field manifest.Node) bool {
	switch field.GetKind() {
	case manifest.Int:
		return field.GetInt() == 0 && slices.Contains(omitZeroKeys, field.GetKey())
	case manifest.Bool:
		return !field.IsTrue() && slices.Contains(omitFalseKeys, field.GetKey()) &&
			field.GetParent().GetParent().GetKey() != "networkConfigurations"
	case manifest.Map:
		return false
	default:
		return field.IsEmpty()
	}
}

// NormalizeValue removes from v the default value that the webhook sets.
func (m *Machine) NormalizeValue(v *manifest.Value) {
	if v.Get("spec", "datacenter").GetText() == "*" {
		v.Get("spec").DeleteFields("datacenter")
	}
}

// NormalizeValue removes from v the default value that the webhook sets.
func (z *DeploymentZone) NormalizeValue(v *manifest.Value) {
	if v.Get("spec", "controlPlane").GetText() == "true" {
		v.Get("spec").DeleteFields("controlPlane")
	}
}
