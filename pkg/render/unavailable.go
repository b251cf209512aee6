package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Unavailable describes a source that cannot be rendered offline.
type Unavailable struct {
	// Node names the source, and Reason completes "DELIVERY is not rendered, because".
	Node   manifest.Node
	Reason string
	// Settings and ValuesFiles tell what is delivered. With OtherSettings and OtherFiles, they decide the output.
	Settings, OtherSettings []manifest.Node
	ValuesFiles             []*SourceFile
	OtherFiles              []*manifest.File
	// HasVSphereFiles is set if the local copy of the source has vSphere content.
	HasVSphereFiles bool
	// IsInvalid is set if the controller cannot render the source either.
	IsInvalid bool
}

// NewUnavailableUnit returns the unit that reports source as not checked.
func (p *Plan) NewUnavailableUnit(source Unavailable) *Unit {
	texts := []string{p.Delivery.ID, fmt.Sprint(p.Delivery.Instance), p.Delivery.Destination, p.Delivery.Namespace}
	settings := slices.Clone(source.Settings)
	for _, file := range source.ValuesFiles {
		for _, doc := range file.GetDocuments() {
			settings = append(settings, doc.GetRoot())
		}
	}
	for _, n := range slices.Concat(settings, source.OtherSettings) {
		texts = append(texts, formatCanonicalText(n.ToValue()))
	}
	for _, file := range source.OtherFiles {
		texts = append(texts, file.Text)
	}
	node := source.Node.ApplyFallback(p.Delivery.GetNameNode())
	output := Output{Content: UnrelatedContent}
	if source.HasVSphereFiles || p.HasVSphereContent(DescribeSettings(settings...)) {
		output.Content = VSphereContent
	}
	cause := manifest.Inaccessible
	if source.IsInvalid && output.Content == VSphereContent {
		cause = manifest.Unreadable
	}
	output.Failure = NewFailure(node, cause, "%s is not rendered, because %s", p.Delivery.Description, source.Reason)
	return p.NewUnit(output, ComputeDigest(texts...))
}

// formatCanonicalText returns a text that is equal for two values with the same data. It sorts the keys of v.
func formatCanonicalText(v *manifest.Value) string {
	if v == nil {
		return ""
	}
	if v.Kind == manifest.Map {
		manifest.SortFields(v.Children)
	}
	texts := []string{v.Key, v.Kind.String(), v.Text}
	for _, child := range v.Children {
		texts = append(texts, formatCanonicalText(child))
	}
	return ComputeDigest(texts...)
}

// contentKeys are the fields whose values tell what is delivered.
var contentKeys = []string{
	"chart", "path", "repoURL", "url", "valueFiles", "patch", "apiVersion", "kind", "platform", "provider",
}

// DescribeSettings returns the keys below each of nodes, and the values that tell what is delivered. It omits most
// values, because a storage class or a dashboard that is named after vSphere is no vSphere content.
func DescribeSettings(nodes ...manifest.Node) string {
	var text strings.Builder
	var addNode func(manifest.Node)
	addNode = func(n manifest.Node) {
		key := cmp.Or(n.GetKey(), n.GetParent().GetKey())
		if !strings.Contains(key, "-") { // such a key is a name
			text.WriteString(n.GetKey() + "\n")
		}
		if slices.Contains(contentKeys, key) || key == "name" && n.GetParent().GetParent().GetKey() == "parameters" {
			text.WriteString(n.GetText() + "\n")
		}
		if key == "values" && n.GetKind() == manifest.String {
			root := n.ParseEmbeddedRoot(false)
			if root.GetKind() != manifest.Map { // it is a template
				text.WriteString(n.GetText() + "\n")
			}
			n = root
		}
		for child := range n.IterateChildren() {
			addNode(child)
		}
	}
	for _, n := range nodes {
		if n.IsPresent() {
			addNode(n)
		}
	}
	return text.String()
}

// AddNamedPaths records the content of each local directory that a field path at or below values names, as the values
// of a chart of Applications do.
func (u *Unavailable) AddNamedPaths(ctx context.Context, plan *Plan, values manifest.Node) {
	if values.GetKey() == "values" && values.GetKind() == manifest.String {
		values = values.ParseEmbeddedRoot(false)
	}
	for child := range values.IterateChildren() {
		u.AddNamedPaths(ctx, plan, child)
	}
	if values.GetKey() != "path" || !values.GetParent().Get("repoURL").IsPresent() {
		return
	}
	if location := plan.LocateSource(GitSource{Path: values.GetText()}); location.IsDirectory && location.RealName != location.Root {
		u.AddUnits(plan.Environment, plan.Repository.ListPlainUnits(ctx, location.RealName, true, nil), false)
	}
}

// AddUnits records the content of units, which are those of the local copy of the source. If isInput is set, a change
// to their files changes the source.
func (u *Unavailable) AddUnits(env *Environment, units []*Unit, isInput bool) {
	for _, unit := range units {
		files := unit.ListInputFiles()
		if !unit.IsRendered() {
			files = []*manifest.File{{Text: unit.GetText()}}
		}
		var text strings.Builder
		for _, file := range files {
			text.WriteString(file.Text)
		}
		u.HasVSphereFiles = u.HasVSphereFiles || env.IsRelevant(text.String()) && env.HasVSphereContent(text.String())
		if isInput {
			u.OtherFiles = append(u.OtherFiles, files...)
		}
	}
}
