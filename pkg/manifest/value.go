package manifest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Value is a mutable tree. Edits write values, and diffs compare them.
type Value struct {
	Kind          Kind
	previousIndex uint32 // the cell index of the sibling that precedes a new value, or 0
	// Key is set in the children of a map.
	Key      string
	Text     string
	Children []*Value
	// Source is the node that supplied the value, if one did.
	Source Node

	original nodeRef  // the node that this value replaces in the text
	splices  []Splice // set for a string that contains an edited file
}

// ToValue returns a mutable copy of the node, or nil if the node is absent.
func (n Node) ToValue() *Value {
	if n.GetKind() == Absent {
		return nil
	}
	return new(Value).copyNode(n)
}

func (v *Value) copyNode(n Node) *Value {
	v.Kind = n.GetKind()
	v.Key = n.GetKey()
	v.Text = n.GetText()
	v.Source = n
	if n.Len() > 0 {
		children := make([]Value, n.Len())
		v.Children = make([]*Value, 0, n.Len())
		for child := range n.IterateChildren() {
			v.Children = append(v.Children, children[len(v.Children)].copyNode(child))
		}
	}
	return v
}

// NewString returns a string value.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewDerivedString returns a string value that was computed from source.
func NewDerivedString(source Node, text string) *Value {
	return &Value{Kind: String, Text: text, Source: source}
}

// NewInt returns an integer value.
func NewInt(number int64) *Value { return &Value{Kind: Int, Text: strconv.FormatInt(number, 10)} }

// NewList returns a list of the items that are not nil.
func NewList(items ...*Value) *Value { return &Value{Kind: List, Children: deleteNilValues(items)} }

// NewMap returns a map of the fields that are not nil. Set their keys with WithKey.
func NewMap(fields ...*Value) *Value { return &Value{Kind: Map, Children: deleteNilValues(fields)} }

func deleteNilValues(values []*Value) []*Value {
	return slices.DeleteFunc(values, func(v *Value) bool { return v == nil })
}

// SetKey sets the value's map key and returns v, which may be nil.
func (v *Value) SetKey(key string) *Value {
	if v != nil {
		v.Key = key
	}
	return v
}

// Get returns the descendant at the path keys, or nil if there is none.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		i := v.findFieldIndex(key)
		if i < 0 {
			return nil
		}
		v = v.Children[i]
	}
	return v
}

func (v *Value) findFieldIndex(key string) int {
	if v == nil || v.Kind != Map {
		return -1
	}
	return slices.IndexFunc(v.Children, func(child *Value) bool { return child.Key == key })
}

// AddChildren appends the children that are not nil.
func (v *Value) AddChildren(children ...*Value) {
	v.Children = append(v.Children, deleteNilValues(children)...)
}

// DeleteFields removes fields from a map.
func (v *Value) DeleteFields(keys ...string) {
	if v != nil && v.Kind == Map {
		v.Children = slices.DeleteFunc(v.Children, func(child *Value) bool { return slices.Contains(keys, child.Key) })
	}
}

// Equal reports whether v and other contain the same data, ignoring the order of keys.
func (v *Value) Equal(other *Value) bool {
	if v == nil || other == nil {
		return v == other
	}
	if v.Kind != other.Kind || v.Text != other.Text || len(v.Children) != len(other.Children) {
		return false
	}
	var byKey map[string]*Value
	for i, child := range v.Children {
		match := other.Children[i]
		if v.Kind == Map && match.Key != child.Key {
			if byKey == nil {
				byKey = other.IndexFields()
			}
			match = byKey[child.Key]
		}
		if !child.Equal(match) {
			return false
		}
	}
	return true
}

// IndexFields returns the fields of a map by key.
func (v *Value) IndexFields() map[string]*Value {
	fields := make(map[string]*Value, len(v.Children))
	for _, child := range v.Children {
		fields[child.Key] = child
	}
	return fields
}

// ToUnstructured returns the value in the unstructured JSON representation of the Kubernetes libraries.
func (v *Value) ToUnstructured() any {
	switch v.Kind {
	case Bool:
		return v.Text == "true"
	case Int:
		number, _ := strconv.ParseInt(v.Text, 10, 64) // Text is a valid number
		return number
	case Float:
		number, _ := strconv.ParseFloat(v.Text, 64) // Text is a valid number
		return number
	case String:
		return v.Text
	case List:
		items := make([]any, len(v.Children))
		for i, child := range v.Children {
			items[i] = child.ToUnstructured()
		}
		return items
	case Map:
		fields := make(map[string]any, len(v.Children))
		for _, child := range v.Children {
			fields[child.Key] = child.ToUnstructured()
		}
		return fields
	default:
		return nil
	}
}

// ClearSources resets Source in v and its descendants, and returns v.
func (v *Value) ClearSources() *Value {
	v.Source = Node{}
	for _, child := range v.Children {
		child.ClearSources()
	}
	return v
}

// NewBool returns a boolean value.
func NewBool(value bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(value)} }

// ConvertList returns a list of the non-nil results of convertItem for items.
func ConvertList[T any](items []T, convertItem func(T) *Value) *Value {
	values := make([]*Value, len(items))
	for i, item := range items {
		values[i] = convertItem(item)
	}
	return NewList(values...)
}

// SortFields sorts fields by key.
func SortFields(fields []*Value) {
	slices.SortFunc(fields, func(a, b *Value) int { return strings.Compare(a.Key, b.Key) })
}

// GetText returns the text of a scalar, or "" if v is nil.
func (v *Value) GetText() string {
	if v == nil {
		return ""
	}
	return v.Text
}

// FormatFlowYAML returns the value as YAML on one line.
func (v *Value) FormatFlowYAML() string { return (&textStyle{}).formatFlow(v, "", false) }

// MergeValues returns base with patch applied as a JSON merge patch. Either may be nil, and neither is modified.
func MergeValues(base, patch *Value) *Value {
	if patch == nil || base == nil || patch.Kind != Map || base.Kind != Map {
		return cmp.Or(patch, base)
	}
	merged := &Value{Kind: Map, Key: base.Key, Source: cmp.Or(base.Source, patch.Source), Children: slices.Clone(base.Children)}
	for _, field := range patch.Children {
		switch i := merged.findFieldIndex(field.Key); {
		case field.Kind == Null:
			merged.DeleteFields(field.Key)
		case i < 0:
			merged.Children = append(merged.Children, field)
		default:
			merged.Children[i] = MergeValues(merged.Children[i], field)
		}
	}
	return merged
}

// ListChildren returns the items or fields of v, which may be nil.
func (v *Value) ListChildren() []*Value {
	if v == nil {
		return nil
	}
	return v.Children
}
