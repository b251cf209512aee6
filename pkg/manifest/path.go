package manifest

import "slices"

// Step leads from a collection to one of its children.
type Step struct {
	Node Node // the child; the zero Node if it is absent
	Key  string
	// Index is the index in a list, or -1 in a map.
	Index int
}

// GetPathSteps returns the path from root to n, across embedded files. The path ends at a secret, because the keys
// inside a secret are part of it.
func (n Node) GetPathSteps(root Node) []Step {
	var steps []Step
	for _, key := range slices.Backward(n.listMissingKeys()) {
		steps = append(steps, Step{Key: key, Index: -1})
	}
	if n.isAbsent {
		n = n.GetParent()
	}
	for n.doc != nil && !n.IsSameNode(root) {
		parent := n.GetParent()
		if parent.doc == nil {
			n = n.doc.File.host
			continue
		}
		if n.isSecretRoot() {
			steps = steps[:0]
		}
		step := Step{Node: n, Key: n.GetDisplayKey(), Index: -1}
		if parent.GetKind() == List {
			step.Index = int(n.index - parent.getCell().body.start)
		}
		steps = append(steps, step)
		n = parent
	}
	slices.Reverse(steps)
	return steps
}

// GetItemName returns the name that identifies a list item regardless of its index, or "".
func (n Node) GetItemName() string {
	if n.IsScalar() {
		return n.GetDisplayText()
	}
	for _, key := range ItemNameKeys {
		if name := n.Get(key); name.IsScalar() {
			return name.GetDisplayText()
		}
	}
	return ""
}

// ItemNameKeys are the fields that name a list item, in order of preference.
var ItemNameKeys = []string{"name", "server", "networkName"}

// FindCounterpart returns the node, possibly absent, whose path from root equals the path of n in its document.
func (n Node) FindCounterpart(root Node) Node {
	return n.FindRelativeCounterpart(n.doc.GetRoot(), root)
}

// FindRelativeCounterpart returns the node whose path from root equals the path of n from ancestor.
func (n Node) FindRelativeCounterpart(ancestor, root Node) Node {
	for _, step := range n.GetPathSteps(ancestor) {
		switch {
		case step.Index < 0:
			root = root.Get(step.Key)
		case step.Index < root.Len():
			root = root.GetItem(step.Index)
		default:
			return root
		}
	}
	return root
}
