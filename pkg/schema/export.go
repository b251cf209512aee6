package schema

import (
	"strconv"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// ToOpenAPI returns the schema in the OpenAPI form of a CRD.
func (s *Schema) ToOpenAPI() *manifest.Value {
	out := s.exportCommonKeywords((*Schema).ToOpenAPI)
	listType := "set"
	if len(s.ListKeys) > 0 {
		listType = "map"
	}
	out.addKeyword("x-kubernetes-list-type", manifest.NewString(listType), s.Unique)
	out.addKeyword("x-kubernetes-list-map-keys", newStringList(s.ListKeys), len(s.ListKeys) > 0)
	out.addFlag("nullable", s.Nullable)
	out.addFlag("x-kubernetes-preserve-unknown-fields", s.AllowUnknownFields)
	out.addFlag("x-kubernetes-int-or-string", s.IntOrString)
	out.addFlag("exclusiveMinimum", s.Number.ExclusiveMin)
	out.addFlag("exclusiveMaximum", s.Number.ExclusiveMax)
	out.addKeyword("format", manifest.NewString(s.Format), s.Format != "")
	out.addKeyword("required", newStringList(s.Required), len(s.Required) > 0)
	return out.Value
}

// ToJSONSchema returns the schema as JSON Schema draft 4, for editors. It rejects unknown fields and expands embedded
// schemas.
func (s *Schema) ToJSONSchema(decoder Decoder) *manifest.Value {
	if s.EmbeddedSchema != nil {
		embedded := *s.EmbeddedSchema
		embedded.Description = s.Description
		return embedded.ToJSONSchema(GoJSON)
	}
	out := s.exportCommonKeywords(func(child *Schema) *manifest.Value { return child.ToJSONSchema(decoder) })
	out.addFlag("exclusiveMinimum", s.Number.ExclusiveMin)
	out.addFlag("exclusiveMaximum", s.Number.ExclusiveMax)
	out.addFlag("uniqueItems", s.Unique)
	out.addKeyword("deprecationMessage", manifest.NewString("Use "+s.Replacement+"."), s.Replacement != "")
	// Other decoders default some required fields, so only rules can report a missing one.
	out.addKeyword("required", newStringList(s.Required), len(s.Required) > 0 && decoder == APIServer)
	rejectsUnknownFields := s.Type == "object" && !s.AllowUnknownFields && s.AdditionalProperties == nil
	out.addKeyword("additionalProperties", manifest.NewBool(false), rejectsUnknownFields)
	switch {
	case s.IntOrString:
		out.addKeyword("type", newStringList([]string{"integer", "string"}), s.Type == "")
	case s.Type != "" && (s.Nullable || decoder != APIServer || s.Format == "date-time"):
		*out.Get("type") = *newStringList([]string{s.Type, "null"}).SetKey("type")
	}
	return out.Value
}

// keywordMap accumulates the keywords of an exported schema.
type keywordMap struct{ *manifest.Value }

func (k keywordMap) addKeyword(key string, value *manifest.Value, condition bool) {
	if condition && value != nil {
		k.AddChildren(value.SetKey(key))
	}
}

func (k keywordMap) addFlag(key string, isSet bool) { k.addKeyword(key, manifest.NewBool(true), isSet) }

func (k keywordMap) addBounds(minKey, maxKey string, r Range) {
	k.addKeyword(minKey, newNumber(r.Min), true)
	k.addKeyword(maxKey, newNumber(r.Max), true)
}

func newNumber(value *float64) *manifest.Value {
	switch {
	case value == nil:
		return nil
	case *value == float64(int64(*value)):
		return manifest.NewInt(int64(*value))
	}
	return &manifest.Value{Kind: manifest.Float, Text: strconv.FormatFloat(*value, 'g', -1, 64)}
}

func newStringList(texts []string) *manifest.Value {
	return manifest.ConvertList(texts, manifest.NewString)
}

// exportCommonKeywords returns the keywords that OpenAPI and JSON Schema share. exportChild converts each subschema.
func (s *Schema) exportCommonKeywords(exportChild func(*Schema) *manifest.Value) keywordMap {
	out := keywordMap{manifest.NewMap()}
	out.addKeyword("type", manifest.NewString(s.Type), s.Type != "")
	out.addKeyword("description", manifest.NewString(s.Description), s.Description != "")
	out.addKeyword("default", s.Default.ToValue(), true)
	out.addKeyword("enum", manifest.ConvertList(s.Enum, manifest.Node.ToValue), len(s.Enum) > 0)
	out.addKeyword("pattern", manifest.NewString(s.Pattern), s.Pattern != "")
	out.addKeyword("multipleOf", newNumber(&s.MultipleOf), s.MultipleOf != 0)
	out.addBounds("minLength", "maxLength", s.Length)
	out.addBounds("minimum", "maximum", s.Number)
	if s.Type == "array" {
		out.addBounds("minItems", "maxItems", s.Count)
	} else {
		out.addBounds("minProperties", "maxProperties", s.Count)
	}
	properties := manifest.ConvertList(s.ListPropertyNames(), func(name string) *manifest.Value {
		return exportChild(s.Properties[name]).SetKey(name)
	})
	out.addKeyword("properties", manifest.NewMap(properties.Children...), len(s.Properties) > 0)
	for key, child := range map[string]*Schema{"items": s.Items, "additionalProperties": s.AdditionalProperties, "not": s.Not} {
		if child != nil {
			out.addKeyword(key, exportChild(child), true)
		}
	}
	for key, children := range map[string][]*Schema{"allOf": s.AllOf, "anyOf": s.AnyOf, "oneOf": s.OneOf} {
		out.addKeyword(key, manifest.ConvertList(children, exportChild), len(children) > 0)
	}
	return out
}
