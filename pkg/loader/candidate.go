package loader

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// candidate is a node at which an object is expected.
type candidate struct {
	model.Content
	// apiVersion and kind may come from the typed List that contains the node.
	apiVersion, kind string
	isListItem       bool
	// defaultNamespace is that of the delivery, if any.
	defaultNamespace string
}

func newCandidate(content model.Content) candidate {
	root := content.Root
	return candidate{Content: content, apiVersion: root.Get("apiVersion").GetText(), kind: root.Get("kind").GetText()}
}

func (c candidate) isList() bool {
	return strings.HasSuffix(c.kind, "List") && c.Root.Get("items").GetKind() == manifest.List
}

// appendCandidates appends root or, if it is a List, its items.
func appendCandidates(candidates []candidate, root manifest.Node) []candidate {
	list := newCandidate(model.Content{Root: root})
	if !list.isList() {
		return append(candidates, list)
	}
	for n := range root.Get("items").IterateItems() {
		item := newCandidate(model.Content{Root: n})
		item.isListItem = true
		if item.apiVersion == "" && item.kind == "" && list.kind != "List" {
			item.apiVersion = list.apiVersion
			item.kind = strings.TrimSuffix(list.kind, "List")
		}
		candidates = append(candidates, item)
	}
	return candidates
}
