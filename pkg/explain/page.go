package explain

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// Page is the documentation of a topic.
type Page struct {
	Group   string `json:"group,omitempty"`
	Kind    string `json:"kind"`
	Version string `json:"version"`
	Path    string `json:"path"`
	Field
	// Example is the field with an example value, as YAML.
	Example string `json:"example,omitempty"`
}

// Field is the documentation of one field.
type Field struct {
	Name            string            `json:"name"`
	Type            string            `json:"type"`
	Required        bool              `json:"required"`
	Default         json.RawMessage   `json:"default,omitempty"`
	Format          string            `json:"format,omitempty"`
	ValidValues     []json.RawMessage `json:"validValues,omitempty"`
	Description     string            `json:"description"`
	ItemDescription string            `json:"itemDescription,omitempty"`

	// Replacement, Mutability, Limits, Releases and Rules are set only for built-in kinds.
	Replacement string   `json:"replacedBy,omitempty"`
	Mutability  string   `json:"canChange,omitempty"`
	Limits      []string `json:"limits,omitempty"`
	// Releases has a line for each use of the field that not every release supports.
	Releases []string `json:"releases,omitempty"`
	Rules    []string `json:"rules,omitempty"`

	Fields []Field `json:"fields,omitempty"`
}

// unlimitedDepth makes describeField include all nested fields.
const unlimitedDepth = -1

// BuildPage documents t and its direct fields or, if isRecursive is true, all nested fields.
func (t Topic) BuildPage(isRecursive bool) Page {
	maxDepth := 1
	if isRecursive {
		maxDepth = unlimitedDepth
	}
	page := Page{
		Group: t.Kind.Group, Kind: t.Kind.Kind, Version: t.Version, Path: t.Path, Field: t.describeField(maxDepth),
	}
	if !t.isBuiltin {
		return page
	}
	page.Mutability = t.mutability
	page.Rules = t.listRuleNames()
	if example := t.findExample(); example != nil && t.Path != "" {
		page.Example = manifest.NewMap(example.SetKey(page.Name)).FormatYAML()
	}
	return page
}

// encodeJSON returns node as JSON, or nil if it is absent.
func encodeJSON(node manifest.Node) json.RawMessage {
	if !node.IsPresent() {
		return nil
	}
	data, _ := json.Marshal(node.ToValue().ToUnstructured()) // unstructured data is always encodable
	return data
}

func formatType(s *schema.Schema) string {
	switch {
	case s.Items != nil:
		return "[]" + formatType(s.Items)
	case s.IntOrString:
		return "integer or string"
	}
	return cmp.Or(s.Type, "any")
}

// describeField documents t with maxDepth levels of nested fields. A negative maxDepth is unlimited.
func (t Topic) describeField(maxDepth int) Field {
	s := t.Schema
	field := Field{
		Name: t.Path[strings.LastIndex(t.Path, ".")+1:], Type: formatType(s), Required: t.Required,
		Default: encodeJSON(s.Default), Format: s.Format, Description: s.Description,
	}
	for _, value := range s.Enum {
		field.ValidValues = append(field.ValidValues, encodeJSON(value))
	}
	if s.Items != nil {
		field.ItemDescription = s.Items.Description
	}
	if t.isBuiltin {
		field.Replacement = s.Replacement
		field.Mutability = s.Mutability
		field.Limits = describeLimits(s)
		field.Releases = t.describeReleases()
		if s.Items != nil {
			field.Format = "" // the API server applies no format to a list
		}
	}
	if maxDepth == 0 {
		return field
	}
	for _, name := range t.getObjectSchema().ListPropertyNames() {
		if child, err := t.findChild(name); err == nil {
			field.Fields = append(field.Fields, child.describeField(maxDepth-1))
		}
	}
	return field
}

func describeLimits(s *schema.Schema) (descriptions []string) {
	addRange := func(bounds schema.Range, unit string) {
		if text := bounds.String(); text != "" {
			descriptions = append(descriptions, text+unit)
		}
	}
	addRange(s.Length, " characters")
	addRange(s.Number, "")
	addRange(s.Count, " entries")
	if s.Pattern != "" {
		descriptions = append(descriptions, cmp.Or(s.PatternDescription, "matches "+s.Pattern))
	}
	if s.Unique {
		descriptions = append(descriptions, "no duplicate "+cmp.Or(strings.Join(s.ListKeys, " and "), "value"))
	}
	return descriptions
}

// describeReleases returns the releases that support the field, or some of its values.
func (t Topic) describeReleases() (descriptions []string) {
	fields := target.GetKindFields(t.Kind.Group, t.Kind.Kind)
	for _, path := range slices.Concat(fields[:]...) {
		switch {
		case path.Path != t.Path || path.Major != 0: // such a row only narrows a gate
		case path.IsWholeField():
			descriptions = slices.Insert(descriptions, 0, path.DescribeReleases())
		default:
			descriptions = append(descriptions, path.DescribeReleases()+", for "+path.Name)
		}
	}
	return descriptions
}

// listRuleNames returns the rules that check the field, excluding schema validation.
func (t Topic) listRuleNames() (names []string) {
	var resource model.Resource = &model.Object{Type: t.Kind}
	if t.Kind.NewResource != nil {
		resource = t.Kind.NewResource(resource.GetObject())
	}
	for _, r := range t.catalog.Rules {
		if r.Check.CanCheck != nil && r.Check.CanCheck(resource) && r.HasField(t.Path) {
			names = append(names, r.Name)
		}
	}
	return names
}
