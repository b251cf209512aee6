package manifest

import "slices"

// Edit is one change to a document's data. File.ApplyEdits converts edits to bytes.
type Edit struct {
	// Target may be absent, and is then created.
	Target Node

	key             string
	value           *Value
	isRemoval       bool
	previousSibling Node
}

// SetValue returns an edit that sets target to value.
func SetValue(target Node, value *Value) Edit { return Edit{Target: target, value: value} }

// RenameKey returns an edit that changes the key of target to key.
func RenameKey(target Node, key string) Edit { return Edit{Target: target, key: key} }

// RemoveNode returns an edit that removes target from its map or list. It is a no-op if target is absent.
func RemoveNode(target Node) Edit { return Edit{Target: target, isRemoval: true} }

// SetPreviousSibling returns an edit that inserts its new field after sibling instead of at the end of the map.
func (e Edit) SetPreviousSibling(sibling Node) Edit {
	e.previousSibling = sibling
	return e
}

// ApplyEdits returns the node's data as it would be after the edits.
func (n Node) ApplyEdits(edits []Edit) *Value {
	root := n.ToValue()
	copies := make(map[nodeRef]*Value, len(edits))
	for _, edit := range edits {
		copies[edit.Target.getRef()] = nil
	}
	root.bindOriginals(copies)
	for _, edit := range edits {
		if v := copies[edit.Target.getRef()]; v != nil {
			edit.applyChange(v)
		}
	}
	root.pruneRemoved()
	return root
}

// bindOriginals records the original node of v and of each descendant, and stores in copies each value whose node is
// already a key of copies.
func (v *Value) bindOriginals(copies map[nodeRef]*Value) {
	v.original = v.Source.getRef()
	if _, isRequested := copies[v.original]; isRequested {
		copies[v.original] = v
	}
	for _, child := range v.Children {
		child.bindOriginals(copies)
	}
}

// pruneRemoved deletes the descendants marked Absent. It skips values supplied by edits, which may be shared.
func (v *Value) pruneRemoved() {
	v.Children = slices.DeleteFunc(v.Children, func(child *Value) bool { return child.Kind == Absent })
	for _, child := range v.Children {
		if child.original.doc != nil {
			child.pruneRemoved()
		}
	}
}

// applyChange modifies v, which is the copy of e.Target or, if that is absent, of its nearest ancestor.
func (e Edit) applyChange(v *Value) {
	if e.isRemoval {
		if !e.Target.isAbsent {
			v.Kind = Absent
		}
		return
	}
	for _, key := range e.Target.listMissingKeys() {
		v = v.ensureField(key, e.previousSibling)
	}
	if e.key != "" {
		v.Key = e.key
	}
	if e.value != nil {
		v.Kind = e.value.Kind
		v.Text = e.value.Text
		v.Children = e.value.Children
		v.Source = e.value.Source
		v.splices = e.value.splices
	}
}

func (v *Value) ensureField(key string, previousSibling Node) *Value {
	if v.Kind != Map {
		v.Kind = Map
		v.Text = ""
		v.Children = nil
	}
	if child := v.Get(key); child != nil {
		return child
	}
	child := &Value{Kind: Null, Key: key}
	index := len(v.Children)
	if previousSibling.GetKind() != Absent {
		child.previousIndex = previousSibling.index
	}
	isPrevious := func(c *Value) bool { return child.previousIndex != 0 && c.original == previousSibling.getRef() }
	if i := slices.IndexFunc(v.Children, isPrevious); i >= 0 {
		for index = i + 1; index < len(v.Children) && v.Children[index].original.doc == nil; {
			index++ // keep the order of several fields added here
		}
	}
	v.Children = slices.Insert(v.Children, index, child)
	return child
}

// GetResultNode returns the field that the edit writes: its target, under its new key if it is renamed.
func (e Edit) GetResultNode() Node {
	if e.key == "" {
		return e.Target
	}
	return e.Target.GetParent().MatchKeyCase().Get(e.key)
}

// GetValue returns the value that the edit writes, which is null for a removal.
func (e Edit) GetValue() *Value {
	if e.isRemoval {
		return &Value{Kind: Null}
	}
	return e.value
}

// BuildMergePatch converts edits, which must set or remove fields of maps, to a JSON merge patch of n.
func (n Node) BuildMergePatch(edits []Edit) *Value {
	patch := NewMap()
	for _, edit := range edits {
		field := patch
		for _, step := range edit.Target.GetPathSteps(n) {
			field = field.ensureField(step.Key, Node{})
		}
		value := edit.GetValue()
		field.Kind = value.Kind
		field.Text = value.Text
		field.Children = value.Children
	}
	return patch
}

// FindLossyScalar returns a scalar, such as 0100 or !word, whose source text the edit would lose or split. It returns
// the zero Node if there is none.
func (e Edit) FindLossyScalar() Node {
	if e.isRemoval && e.Target.isTruncatedSecret() {
		return e.Target
	}
	return e.value.findNonCanonicalSource()
}

func (v *Value) findNonCanonicalSource() Node {
	if v == nil {
		return Node{}
	}
	if v.Kind == String && v.Source.IsNonCanonicalScalar() {
		return v.Source
	}
	for _, child := range v.Children {
		if scalar := child.findNonCanonicalSource(); scalar.doc != nil {
			return scalar
		}
	}
	return Node{}
}
