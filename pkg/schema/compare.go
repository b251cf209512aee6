package schema

import (
	"slices"
	"strconv"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Difference is one path at which two values differ.
type Difference struct {
	// Path identifies list items by index, and Field identifies them by name.
	Path, Field string
	// Before and After are safe to print. Before is nil for an addition, and After for a removal.
	Before, After *manifest.Value
	// IsReordered is set if the order of a list's items changed. Before and After then list their names.
	IsReordered bool
	// Node is where the new value is, or would be, written.
	Node manifest.Node
}

// OmittedText replaces a value that no schema describes, because it might be a secret.
const OmittedText = "(not shown)"

// CompareValues lists the differences between the normalized values before and after, matching list items by name.
// afterNode is the node of after.
func (s *Schema) CompareValues(before, after *manifest.Value, afterNode manifest.Node) []Difference {
	var c comparison
	c.compareValues(s, before, after, Difference{Node: afterNode})
	return c
}

type comparison []Difference

func isSecret(v *manifest.Value) bool { return v != nil && v.Source.IsSecret() }

func (c *comparison) compareValues(s *Schema, before, after *manifest.Value, difference Difference) {
	if before.Equal(after) {
		return
	}
	if after != nil && after.Source.GetDocument() != nil {
		difference.Node = after.Source
	}
	// Maps such as labels are compared key by key, even if the whole map is added or removed.
	if before == nil && after.Kind == manifest.Map && len(after.Children) > 0 && s.GetContentSchema().isMap() {
		before = manifest.NewMap()
	} else if after == nil && before.Kind == manifest.Map && len(before.Children) > 0 && s.GetContentSchema().isMap() {
		after = manifest.NewMap()
	}
	switch {
	case before == nil || after == nil || before.Kind != after.Kind || before.Kind < manifest.List ||
		isSecret(before) || isSecret(after):
		difference.Before, difference.After = s.redactValue(before), s.redactValue(after)
		*c = append(*c, difference)
	case before.Kind == manifest.Map:
		c.compareMaps(s, before, after, difference)
	default:
		c.compareLists(s, before, after, difference)
	}
}

func (s *Schema) isMap() bool { return s != nil && s.AdditionalProperties != nil }

func getDisplayKey(v *manifest.Value) string {
	if v.Source.GetDisplayKey() == manifest.RedactedText {
		return manifest.RedactedText
	}
	return manifest.RedactText(v.Key)
}

func (c *comparison) compareMaps(s *Schema, before, after *manifest.Value, difference Difference) {
	oldFields, newFields := before.IndexFields(), after.IndexFields()
	for _, field := range slices.Concat(after.Children, before.Children) {
		if field == oldFields[field.Key] && newFields[field.Key] != nil {
			continue
		}
		segment := s.FormatPathSegment(getDisplayKey(field), difference.Path == "")
		fieldDifference := Difference{
			Path:  difference.Path + segment,
			Field: difference.Field + segment,
			Node:  difference.Node,
		}
		if newFields[field.Key] == nil || field.Source.GetDocument() == nil {
			fieldDifference.Node = difference.Node.Get(getDisplayKey(field))
		}
		c.compareValues(s.GetChild(field.Key), oldFields[field.Key], newFields[field.Key], fieldDifference)
	}
}

// listItemNames returns the name of each item of list, or nil unless all are unique, non-empty and printable.
func (s *Schema) listItemNames(list *manifest.Value) []string {
	names := make([]string, len(list.Children))
	seen := map[string]bool{}
	for i, item := range list.Children {
		nameValue := item
		for _, key := range manifest.ItemNameKeys {
			if nameValue == item && item.Get(key) != nil {
				nameValue = item.Get(key)
			}
		}
		if nameValue.Text == "" || seen[nameValue.Text] ||
			s.GetChild("").redactItemName(item, nameValue).Text != nameValue.Text {
			return nil
		}
		names[i] = nameValue.Text
		seen[nameValue.Text] = true
	}
	return names
}

func (s *Schema) redactItemName(item, nameValue *manifest.Value) *manifest.Value {
	if nameValue == item {
		return s.redactValue(item)
	}
	return s.GetChild(nameValue.Key).redactValue(nameValue)
}

func (c *comparison) compareLists(s *Schema, before, after *manifest.Value, difference Difference) {
	oldNames, newNames := s.listItemNames(before), s.listItemNames(after)
	if oldNames == nil || newNames == nil {
		oldNames, newNames = formatIndexes(len(before.Children)), formatIndexes(len(after.Children))
	}
	newItemDifference := func(i int, name string) Difference {
		return Difference{
			Path:  difference.Path + "[" + strconv.Itoa(i) + "]",
			Field: difference.Field + "[" + name + "]",
			Node:  difference.Node,
		}
	}
	oldIndexByName := map[string]int{}
	for i, name := range oldNames {
		oldIndexByName[name] = i
	}
	var keptIndexes []int
	for i, name := range newNames {
		var old *manifest.Value
		if oldIndex, found := oldIndexByName[name]; found {
			old = before.Children[oldIndex]
			keptIndexes = append(keptIndexes, oldIndex)
			delete(oldIndexByName, name)
		}
		c.compareValues(s.GetChild(""), old, after.Children[i], newItemDifference(i, name))
	}
	for i, name := range oldNames {
		if _, isRemoved := oldIndexByName[name]; isRemoved {
			c.compareValues(s.GetChild(""), before.Children[i], nil, newItemDifference(i, name))
		}
	}
	if !slices.IsSorted(keptIndexes) {
		difference.IsReordered = true
		difference.Before, difference.After = newStringList(oldNames), newStringList(newNames)
		*c = append(*c, difference)
	}
}

func formatIndexes(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

// redactValue returns a copy of v that is safe to print.
func (s *Schema) redactValue(v *manifest.Value) *manifest.Value {
	s = s.GetContentSchema()
	switch {
	case v == nil:
		return nil
	case isSecret(v):
		return manifest.NewString(manifest.RedactedText)
	case s == nil:
		return manifest.NewString(OmittedText)
	}
	redacted := &manifest.Value{Kind: v.Kind, Text: manifest.RedactText(v.Text)}
	for _, child := range v.Children {
		redacted.AddChildren(s.GetChild(child.Key).redactValue(child).SetKey(getDisplayKey(child)))
	}
	return redacted
}
