package model

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// Normalizer is a resource with equivalent representations that defaulting and conversion do not unify.
type Normalizer interface {
	Resource
	// NormalizeValue rewrites the data of the resource to its canonical representation.
	NormalizeValue(*manifest.Value)
}

// GetBuiltinSchema returns the built-in schema of o, which has more annotations than a CRD. If there is none, it
// returns the schema of the supplied CRD.
func (o *Object) GetBuiltinSchema() *schema.Schema {
	if o.ServedVersion == nil {
		return nil
	}
	if version := o.Type.FindVersion(o.ServedVersion.Name); version != nil {
		return version.GetSchema()
	}
	return o.GetSchema()
}

// HasSameSpec reports whether o and other have identical spec fields for keys, in which case a semantic comparison is
// unnecessary.
func (o *Object) HasSameSpec(other *Object, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !o.GetSpec(key).Equal(other.GetSpec(key)) })
}

// GetStoredValue returns the object as a webhook compares it: with defaults, and without empty fields.
func (o *Object) GetStoredValue() *manifest.Value {
	return o.applySchemaNormalization(o.Root.ToValue(), o.GetBuiltinSchema())
}

// GetEditedStoredValue returns the result of GetStoredValue after edits are applied.
func (o *Object) GetEditedStoredValue(edits []manifest.Edit) *manifest.Value {
	return o.applySchemaNormalization(o.Root.ApplyEdits(edits), o.GetBuiltinSchema())
}

func (o *Object) applySchemaNormalization(v *manifest.Value, builtinSchema *schema.Schema) *manifest.Value {
	if o.ServedVersion == nil {
		return v
	}
	if o.Definition.IsSupplied {
		o.GetSchema().NormalizeValue(v, o.Type.Decoder, false)
	}
	builtinSchema.NormalizeValue(v, o.Type.Decoder, !o.Type.IsSupplied)
	return v
}

// serverFields are set by the API server or kubectl, and have no effect in a manifest.
var serverFields = []string{"uid", "selfLink", "resourceVersion", "generation", "creationTimestamp", "managedFields"}

// LastAppliedAnnotation is the annotation in which kubectl keeps the manifest that it last applied.
const LastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// NormalizeResource converts resource to its current format and removes all fields without semantic effect. It returns
// the value and the schema of that format.
func NormalizeResource(resource Resource) (*manifest.Value, *schema.Schema) {
	o := resource.GetObject()
	var editSet EditSet
	if upconverter, ok := resource.(Upconverter); ok && !o.IsPartial {
		options := ConvertOptions{RemoveDeprecatedFields: true, AllowRollout: true, IsComparison: true}
		upconverter.UpconvertResource(&editSet, options)
	}
	v := o.Root.ApplyEdits(editSet.Edits)
	builtinSchema := o.GetBuiltinSchema()
	if builtinSchema != nil && v.Get("apiVersion").GetText() == o.Type.GetAPIVersion() {
		builtinSchema = o.Type.Versions[0].GetSchema()
	}
	v.DeleteFields("apiVersion", "status")
	v.Get("metadata").DeleteFields(serverFields...)
	v.Get("metadata", "annotations").DeleteFields(LastAppliedAnnotation)
	if normalizer, ok := resource.(Normalizer); ok {
		normalizer.NormalizeValue(v)
	}
	return o.applySchemaNormalization(v, builtinSchema), builtinSchema
}
