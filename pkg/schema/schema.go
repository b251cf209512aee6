// Package schema validates nodes against OpenAPI schemas, built in or taken from CRDs, and provides the documentation
// and metadata of each field.
package schema

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Schema describes one value. It is read-only once loaded.
type Schema struct {
	Type        string
	Description string
	Default     manifest.Node
	Nullable    bool

	Properties map[string]*Schema
	Required   []string
	// AdditionalProperties is the schema of the values of a map with arbitrary keys.
	AdditionalProperties *Schema
	// AllowUnknownFields accepts fields that Properties does not list.
	AllowUnknownFields bool
	Items              *Schema
	IntOrString        bool
	Enum               []manifest.Node
	Limits

	Annotations
}

// Limits are the constraints on a value beyond its type. The API server enforces them; a Go decoder does not.
type Limits struct {
	Format     string
	Pattern    string
	Length     Range
	Count      Range // of items or fields
	Number     Range
	MultipleOf float64
	// ListKeys identify the items of a list of type map. Unique is set for the list types map and set.
	ListKeys []string
	Unique   bool

	AllOf, AnyOf, OneOf []*Schema
	Not                 *Schema

	compilePattern func() (*regexp.Regexp, error)
}

// Range is a numeric interval. A nil bound is open.
type Range struct {
	Min, Max                   *float64
	ExclusiveMin, ExclusiveMax bool
}

// Annotations are the extensions to OpenAPI that the built-in schemas use.
type Annotations struct {
	// Replacement names the successor of a deprecated field.
	Replacement string
	// Mutability states whether the field may change after creation. It also applies to nested fields.
	Mutability string
	// Example is a value in YAML.
	Example string
	// PatternDescription describes in words what Pattern accepts.
	PatternDescription string
	// RemovedFields maps each former key of this map to migration advice.
	RemovedFields map[string]string
	// EmbeddedSchema is the schema of a value that is opaque to the API server.
	EmbeddedSchema *Schema
	// IsAdvisory marks limits that the consuming program does not enforce when it uses a Go decoder.
	IsAdvisory bool
	// IsZeroSignificant marks a field whose empty or zero value differs from its absence.
	IsZeroSignificant bool
	// KeysOnly marks a status, of which the API server checks only the field names.
	KeysOnly bool
}

// ListPropertyNames returns the schema's fields, sorted.
func (s *Schema) ListPropertyNames() []string {
	names := slices.AppendSeq(make([]string, 0, len(s.Properties)), maps.Keys(s.Properties))
	slices.Sort(names)
	return names
}

// FindProperty returns the name and schema of the field that matches key case-insensitively, or key and nil.
func (s *Schema) FindProperty(key string) (string, *Schema) {
	if field := s.Properties[key]; field != nil {
		return key, field
	}
	for name, field := range s.Properties {
		if strings.EqualFold(name, key) {
			return name, field
		}
	}
	return key, nil
}

// GetContentSchema returns s.EmbeddedSchema if it is set, and otherwise s, which may be nil.
func (s *Schema) GetContentSchema() *Schema {
	if s != nil && s.EmbeddedSchema != nil {
		return s.EmbeddedSchema
	}
	return s
}

// GetChild returns the schema of a field or, for a list, of its items. It accepts a nil schema.
func (s *Schema) GetChild(key string) *Schema {
	s = s.GetContentSchema()
	switch {
	case s == nil:
		return nil
	case s.Items != nil:
		return s.Items
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties
	}
	_, field := s.FindProperty(key)
	return field
}

// FormatPaths formats steps as a Kubernetes field path: with list items by index, and with list items by name.
func (s *Schema) FormatPaths(steps []manifest.Step) (byIndex, byName string) {
	var indexed, named strings.Builder
	for _, step := range steps {
		if step.Index < 0 {
			part := s.FormatPathSegment(step.Key, indexed.Len() == 0)
			indexed.WriteString(part)
			named.WriteString(part)
		} else {
			index := "[" + strconv.Itoa(step.Index) + "]"
			indexed.WriteString(index)
			if name := step.Node.GetItemName(); name != "" {
				index = "[" + name + "]"
			}
			named.WriteString(index)
		}
		s = s.GetChild(step.Key)
	}
	return indexed.String(), named.String()
}

// FormatPathSegment formats key, a key of a value of s, as a path segment. isFirst omits the leading dot.
func (s *Schema) FormatPathSegment(key string, isFirst bool) string {
	switch {
	case s != nil && s.GetContentSchema().AdditionalProperties != nil || strings.ContainsAny(key, "./[] "):
		return "[" + key + "]"
	case isFirst:
		return key
	}
	return "." + key
}
