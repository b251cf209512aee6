package schema

import (
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// resolver returns the definition called name. It is nil for a CRD, which has no references.
type resolver func(name string) *Schema

// loadSchema converts the OpenAPI schema n, starting from a copy of base or of its $ref. The keywords of n override
// those of the copy, its properties are merged with the copy's, and a null property removes one.
func loadSchema(n manifest.Node, base *Schema, resolve resolver) *Schema {
	s := &Schema{}
	if ref := n.Get("$ref"); ref.IsPresent() && resolve != nil {
		base = resolve(ref.GetText())
	}
	if base != nil && n.Get("x-vzone-no-limits").IsTrue() {
		base = base.stripLimits()
	}
	if base != nil {
		*s = *base
	}
	for keyword := range n.IterateFields() {
		s.loadStructuralKeyword(keyword, resolve)
		s.Limits.loadLimitKeyword(keyword, resolve)
		s.Annotations.loadAnnotationKeyword(keyword, resolve)
	}
	if n.Get("x-kubernetes-embedded-resource").IsTrue() {
		s.addObjectFields()
	}
	return s
}

func (s *Schema) loadStructuralKeyword(n manifest.Node, resolve resolver) {
	switch n.GetKey() {
	case "type":
		s.Type = n.GetText()
	case "description":
		s.Description = n.GetText()
	case "default":
		s.Default = n
	case "nullable":
		s.Nullable = n.IsTrue()
	case "required":
		s.Required = n.GetStrings()
	case "enum":
		s.Enum = slices.Collect(n.IterateItems())
	case "items":
		s.Items = loadSchema(n, s.Items, resolve)
	case "x-kubernetes-preserve-unknown-fields":
		s.AllowUnknownFields = n.IsTrue()
	case "x-kubernetes-int-or-string":
		s.IntOrString = n.IsTrue()
	case "additionalProperties":
		s.AllowUnknownFields = s.AllowUnknownFields || n.IsTrue()
		if n.GetKind() == manifest.Map {
			s.AdditionalProperties = loadSchema(n, s.AdditionalProperties, resolve)
		}
	case "properties":
		s.cloneProperties()
		for field := range n.IterateFields() {
			if field.IsPresent() {
				s.Properties[field.GetKey()] = loadSchema(field, s.Properties[field.GetKey()], resolve)
			} else {
				delete(s.Properties, field.GetKey())
			}
		}
	}
}

// cloneProperties replaces s.Properties, which may be shared with a definition, with a non-nil copy.
func (s *Schema) cloneProperties() {
	shared := s.Properties
	s.Properties = make(map[string]*Schema, len(shared))
	maps.Copy(s.Properties, shared)
}

func (l *Limits) loadLimitKeyword(n manifest.Node, resolve resolver) {
	getNumber := func() *float64 {
		if !n.IsPresent() {
			return nil
		}
		return new(n.GetFloat())
	}
	loadSchemas := func() (schemas []*Schema) {
		for item := range n.IterateItems() {
			schemas = append(schemas, loadSchema(item, nil, resolve))
		}
		return schemas
	}
	switch n.GetKey() {
	case "format":
		l.Format = n.GetText()
	case "pattern":
		l.Pattern = n.GetText()
		l.compilePattern = sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(n.GetText()) })
	case "minLength":
		l.Length.Min = getNumber()
	case "maxLength":
		l.Length.Max = getNumber()
	case "minItems", "minProperties":
		l.Count.Min = getNumber()
	case "maxItems", "maxProperties":
		l.Count.Max = getNumber()
	case "minimum":
		l.Number.Min = getNumber()
	case "maximum":
		l.Number.Max = getNumber()
	case "exclusiveMinimum":
		l.Number.ExclusiveMin = n.IsTrue()
	case "exclusiveMaximum":
		l.Number.ExclusiveMax = n.IsTrue()
	case "multipleOf":
		l.MultipleOf = n.GetFloat()
	case "x-kubernetes-list-type":
		l.Unique = n.GetText() == "set" || n.GetText() == "map"
	case "x-kubernetes-list-map-keys":
		l.ListKeys = n.GetStrings()
	case "allOf":
		l.AllOf = loadSchemas()
	case "anyOf":
		l.AnyOf = loadSchemas()
	case "oneOf":
		l.OneOf = loadSchemas()
	case "not":
		l.Not = loadSchema(n, nil, resolve)
	}
}

func (a *Annotations) loadAnnotationKeyword(n manifest.Node, resolve resolver) {
	if resolve == nil {
		return
	}
	switch n.GetKey() {
	case "example":
		a.Example = n.GetText()
	case "x-vzone-replaced-by":
		a.Replacement = n.GetText()
	case "x-vzone-change":
		a.Mutability = n.GetText()
	case "x-vzone-form":
		a.PatternDescription = n.GetText()
	case "x-vzone-embeds":
		a.EmbeddedSchema = resolve(n.GetText())
	case "x-vzone-advisory":
		a.IsAdvisory = n.IsTrue()
	case "x-vzone-zero-counts":
		a.IsZeroSignificant = n.IsTrue()
	case "x-vzone-keys-only":
		a.KeysOnly = n.IsTrue()
	case "x-vzone-abandoned":
		a.RemovedFields = map[string]string{}
		for field := range n.IterateFields() {
			a.RemovedFields[field.GetKey()] = field.GetText()
		}
	}
}

func (s *Schema) stripLimits() *Schema {
	if s == nil {
		return nil
	}
	stripped := *s
	stripped.Limits = Limits{}
	stripped.Items = s.Items.stripLimits()
	stripped.AdditionalProperties = s.AdditionalProperties.stripLimits()
	if s.Type == "integer" {
		stripped.Format = s.Format
	}
	stripped.cloneProperties()
	for name, field := range stripped.Properties {
		stripped.Properties[name] = field.stripLimits()
	}
	return &stripped
}

// addObjectFields adds apiVersion, kind and metadata, which the API server accepts without a declaration.
func (s *Schema) addObjectFields() {
	s.cloneProperties()
	for name, field := range commonLibrary.GetSchema("Object").Properties {
		declared := s.Properties[name]
		if name == "metadata" && declared != nil && len(declared.Properties) > 0 {
			// A CRD may restrict the name further.
			combined := *field
			combined.AllOf = []*Schema{declared}
			field = &combined
		}
		if declared == nil || name == "metadata" {
			s.Properties[name] = field
		}
	}
}
