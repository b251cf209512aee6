package explain

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// findExample returns an example value for the field, or nil. In order of preference it is the schema's example, a
// value from the example manifests of the rules, the default, or an enum value.
func (t Topic) findExample() *manifest.Value {
	s := t.Schema
	if s.Example != "" {
		return parseDocuments(s.Example)[0].GetRoot().ToValue()
	}
	parsedSamples := map[string]bool{}
	for _, r := range t.catalog.Rules {
		sample := r.Example.Manifests
		if parsedSamples[sample] || !t.canOccurInSample(sample) {
			continue
		}
		parsedSamples[sample] = true
		for _, document := range parseDocuments(sample) {
			if node := t.findFieldNode(document.GetRoot()); node.IsPresent() {
				return node.ToValue()
			}
		}
	}
	switch {
	case !s.Default.IsEmpty():
		return s.Default.ToValue()
	case len(s.Enum) > 0:
		return s.Enum[len(s.Enum)-1].ToValue()
	}
	return nil
}

func parseDocuments(text string) []*manifest.Document {
	return (&manifest.File{Text: text}).ParseDocuments(manifest.LocalLimits)
}

// canOccurInSample reports, without parsing sample, whether it may contain an object of t.Kind.
func (t Topic) canOccurInSample(sample string) bool {
	if t.Kind.CanContainInstance != nil {
		return !strings.Contains(sample, "kind:")
	}
	return strings.Contains(sample, "kind: "+t.Kind.Kind+"\n")
}

// findFieldNode returns the node at t.Path in root, using the first item of each list. The node is absent if root has
// another kind or version.
func (t Topic) findFieldNode(root manifest.Node) manifest.Node {
	apiVersion := strings.TrimPrefix(t.Kind.Group+"/"+t.Version, "/")
	hasKind := t.Kind.IsInstance != nil || root.Get("kind").GetText() == t.Kind.Kind
	if !hasKind || root.Get("apiVersion").GetText() != apiVersion {
		return manifest.Node{}
	}
	node := root
	for key := range strings.SplitSeq(t.Path, ".") {
		node = node.GetItem(0).ApplyFallback(node).Get(key)
	}
	return node
}
