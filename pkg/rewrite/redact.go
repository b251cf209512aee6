package rewrite

import (
	"cmp"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// RedactFile returns the text of file without its secrets and its unknown fields. In a Secret or an install-config it
// keeps only the values that a schema of registry describes.
func RedactFile(file *manifest.File, registry *model.Registry) string {
	return file.MaskFields(func(root manifest.Node) []manifest.Node {
		finder := privateFieldFinder{registry: registry}
		if root.GetDocument().IsInstallConfig() {
			finder.visitNode(root, finder.findFormatSchema("InstallConfig"), true)
		} else {
			finder.visitNode(root, nil, false)
		}
		return finder.fields
	})
}

type privateFieldFinder struct {
	registry *model.Registry
	fields   []manifest.Node
}

// visitNode accepts a nil s for a node without a schema. With isStrict, such a node is private.
func (f *privateFieldFinder) visitNode(n manifest.Node, s *schema.Schema, isStrict bool) {
	switch {
	case isStrict:
	case n.Get("kind").GetText() == "Secret" && n.Get("metadata").IsPresent():
		s = f.findSchema("v1", "Secret")
		isStrict = true
	default:
		s = cmp.Or(f.findSchema(n.Get("apiVersion").GetText(), n.Get("kind").GetText()), s)
	}
	s = s.GetContentSchema()
	for child := range n.IterateChildren() {
		childSchema := s.GetChild(child.GetKey())
		isUnknown := childSchema == nil && s != nil && !s.AllowUnknownFields && len(s.Properties) > 0
		if isUnknown || isStrict && !isPublicValue(child, childSchema) {
			f.fields = append(f.fields, child)
		} else {
			f.visitNode(child, childSchema, isStrict)
		}
	}
}

// isPublicValue excludes annotations, which are free text, and a scalar where s describes a collection.
func isPublicValue(n manifest.Node, s *schema.Schema) bool {
	if s == nil || n.GetParent().GetKey() == "annotations" {
		return false
	}
	return !n.IsScalar() || s.Type != "object" && s.Type != "array"
}

// findSchema returns the schema of kindName in apiVersion, or nil.
func (f *privateFieldFinder) findSchema(apiVersion, kindName string) *schema.Schema {
	group, version := model.SplitAPIVersion(apiVersion)
	kind := f.registry.FindKind(group, kindName)
	if kind == nil || kind.FindVersion(version) == nil {
		return nil
	}
	return kind.FindVersion(version).GetSchema()
}

func (f *privateFieldFinder) findFormatSchema(kindName string) *schema.Schema {
	for _, format := range f.registry.Formats {
		if format.Kind == kindName {
			return format.Versions[0].GetSchema()
		}
	}
	return nil
}
