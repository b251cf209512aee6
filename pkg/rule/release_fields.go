package rule

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// UnsupportedField is a value of a resource that its release does not support.
type UnsupportedField struct {
	*target.Field
	Node    manifest.Node
	Release target.Release
	Support target.Support
}

// ListUnsupportedFields returns the values of p.Resource that its releases do not have, or have behind a disabled gate.
func (p *Pass) ListUnsupportedFields() []UnsupportedField {
	cache := p.getReleaseCache()
	if !cache.hasListedFields {
		cache.unsupportedFields = p.findUnsupportedFields()
		cache.hasListedFields = true
	}
	return cache.unsupportedFields
}

func (p *Pass) findUnsupportedFields() (fields []UnsupportedField) {
	object := p.Resource.GetObject()
	if object.ServedVersion == nil {
		return nil
	}
	for component, paths := range target.GetKindFields(object.Type.Group, object.Type.Kind) {
		if len(paths) > 0 && model.IsVSphereResource(p.Resource) {
			fields = append(fields, listUnsupportedFields(object, paths, p.GetRelease(target.Component(component)))...)
		}
	}
	return fields
}

// listUnsupportedFields returns the values of object at paths that release does not support, without nested ones.
func listUnsupportedFields(object *model.Object, paths []target.FieldPath, release target.Release) (fields []UnsupportedField) {
	isReported := map[manifest.Node]bool{}
	for _, path := range paths {
		support := path.GetSupport(release)
		if support == target.Supported || path.Block.Reader == target.CRD && object.Definition.IsSupplied {
			continue
		}
		visitPath(object.Root.IgnoreKeyCase(), path.Keys, func(n manifest.Node) {
			n = selectMatchingValue(path.Field, n)
			if n.IsPresent() && !hasAncestor(isReported, n) {
				isReported[n] = true
				fields = append(fields, UnsupportedField{path.Field, n, release, support})
			}
		})
	}
	return fields
}

// hasAncestor reports whether nodes has n or a node above it.
func hasAncestor(nodes map[manifest.Node]bool, n manifest.Node) bool {
	for ; n.GetDocument() != nil; n = n.GetParent() {
		if nodes[n] {
			return true
		}
	}
	return false
}

// visitPath calls visit for each node at keys below n. It descends into every item of a list on the way.
func visitPath(n manifest.Node, keys []string, visit func(manifest.Node)) {
	switch {
	case !n.IsPresent():
	case len(keys) == 0:
		visit(n)
	case n.GetKind() == manifest.List:
		for item := range n.IterateItems() {
			visitPath(item, keys, visit)
		}
	default:
		visitPath(n.Get(keys[0]), keys[1:], visit)
	}
}

// selectMatchingValue returns n, or the item of n, to which field applies. Otherwise it returns the zero Node.
func selectMatchingValue(field *target.Field, n manifest.Node) manifest.Node {
	if field.Value != "" {
		for item := range n.IterateItems() {
			if item.GetText() == field.Value {
				return item
			}
		}
	}
	isZero := n.IsEmpty() && n.GetKind() != manifest.Map || n.GetKind() == manifest.Bool && !n.IsTrue()
	if isZero || field.Value != "" && n.GetText() != field.Value || n.Len() < field.MinItemCount {
		return manifest.Node{}
	}
	return n
}

// isDropped reports whether the reader of f never sees it.
func (f UnsupportedField) isDropped() bool {
	switch f.Support {
	case target.Missing:
		return !f.IsRejected(f.Release)
	case target.GateDisabled: // the CRD of the default feature set does not have the field
		return f.Block.Reader == target.CRD && !f.IsRejected(f.Release)
	default:
		return false
	}
}

// IsInDroppedField reports whether n is in a field of p.Resource that is certainly dropped, and so never validated.
func (p *Pass) IsInDroppedField(n manifest.Node) bool {
	return slices.ContainsFunc(p.ListUnsupportedFields(), func(f UnsupportedField) bool {
		return f.IsWholeField() && f.isDropped() && f.Release.IsExact() && n.IsInSubtree(f.Node)
	})
}

// ReportUnsupportedField reports f, which is one of ListUnsupportedFields.
func (p *Pass) ReportUnsupportedField(f UnsupportedField) {
	subject := "the default feature set"
	switch set := f.Release.FeatureSet.Name; {
	case f.Release.IsKnown():
		subject = f.Release.String()
	case set == target.CustomFeatures:
		subject = set
	}
	consequence, severity := p.describeConsequence(f)
	verb := "does not support"
	switch f.Support {
	case target.PossiblyMissing:
		verb = "may be a patch release without"
		consequence, severity = "", finding.Warning
	case target.GateDisabled:
		verb = "does not enable"
	default:
	}
	message := subject + " " + verb + " " + f.Name + consequence + "; " + f.DescribeRemedy(f.Release)

	// Without a version, the newest release would report a gate too.
	newest := target.Release{Component: f.Release.Component, FeatureSet: f.Release.FeatureSet}
	if !f.Release.IsExact() && f.GetSupport(newest) == target.Supported {
		uncertainSeverity := finding.Warning
		if f.Release.Certainty == target.LowerBound {
			uncertainSeverity = finding.Info
		}
		severity = min(severity, uncertainSeverity)
		message += "; if the cluster has another release, set " + f.Release.Component.GetConfigKey()
	}
	p.appendFinding(p.Resource.GetObject(), f.Node, message).CapSeverity(severity)
}

func (p *Pass) describeConsequence(f UnsupportedField) (string, finding.Severity) {
	reader := f.Block.Reader
	isStrict := reader == target.Installer && p.Resource.GetObject().Wrapper == nil && // Hive turns strict decoding off
		f.Release.HasBehavior(target.StrictInstallConfigKeys)
	if !f.isDropped() || isStrict {
		return [...]string{
			target.Installer:  ", so the installer rejects the file",
			target.CRD:        ", so the API server rejects the object",
			target.MachineAPI: ", so the Machine API rejects it or creates no VM",
		}[reader], finding.Error
	}
	consequence := [...]string{
		target.Installer:  ", so the installer ignores it",
		target.CRD:        ", so it has no effect, or fails strict field validation",
		target.MachineAPI: ", so the Machine API drops it",
	}[reader]
	if f.IsEssential {
		return consequence, finding.Error
	}
	return consequence, finding.Warning
}
