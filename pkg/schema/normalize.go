package schema

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// NormalizeValue converts v in place to a canonical form for comparison: it corrects the case of keys, applies defaults
// and removes nulls. If dropZeros is set it also removes empty, zero and false fields, which the Go type of a built-in
// schema cannot distinguish from absent ones.
func (s *Schema) NormalizeValue(v *manifest.Value, decoder Decoder, dropZeros bool) {
	if s == nil || v == nil {
		return
	}
	if s.EmbeddedSchema != nil {
		s = s.EmbeddedSchema
		decoder = GoYAML
	}
	if s.Type == "string" && decoder == GoYAML && v.Kind > manifest.Null && v.Kind < manifest.String {
		v.Kind = manifest.String
	}
	if v.Kind == manifest.Map && len(s.Properties) > 0 {
		s.fillDefaults(v, decoder)
	}
	for _, child := range v.Children {
		s.GetChild(child.Key).NormalizeValue(child, decoder, dropZeros)
	}
	if v.Kind == manifest.Map && dropZeros {
		v.Children = slices.DeleteFunc(v.Children, func(child *manifest.Value) bool {
			field := s.Properties[child.Key]
			return field != nil && !field.IsZeroSignificant && isZero(child) &&
				(!field.Default.IsPresent() || isZero(field.Default.ToValue()))
		})
	}
}

func (s *Schema) fillDefaults(v *manifest.Value, decoder Decoder) {
	v.Children = slices.DeleteFunc(v.Children, func(child *manifest.Value) bool {
		if decoder != APIServer {
			child.Key, _ = s.FindProperty(child.Key)
		}
		return child.Kind == manifest.Null
	})
	explicitCount := len(v.Children)
	for name, field := range s.Properties {
		if field.Default.IsPresent() && v.Get(name) == nil {
			v.AddChildren(field.Default.ToValue().ClearSources().SetKey(name))
		}
	}
	manifest.SortFields(v.Children[explicitCount:])
}

func isZero(v *manifest.Value) bool {
	switch v.Kind {
	case manifest.Bool:
		return v.Text == "false"
	case manifest.Int:
		return v.Text == "0"
	default:
		return v.Text == "" && len(v.Children) == 0
	}
}
