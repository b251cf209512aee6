// Package model defines what all kinds share: objects, scopes and their indexes.
package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// Kind is a supported kind.
type Kind struct {
	schema.Definition
	Decoder schema.Decoder
	// NewResource returns the family's representation of an object. If it is nil, the Object is the Resource.
	NewResource func(*Object) Resource
	// IsInstance is set for a file format that has no kind field.
	IsInstance func(manifest.Node) bool
	// CanContainInstance is set with IsInstance. It reports, without parsing text, whether text may have that format.
	CanContainInstance func(text string) bool
	// IsAuxiliary kinds matter only to the primary kinds: they are read, but an unrendered template of one is not
	// reported.
	IsAuxiliary bool
	// AlwaysList kinds are listed from a cluster because kinds in other groups refer to them.
	AlwaysList bool
}

// Resource is a family's representation of an object.
type Resource interface{ GetObject() *Object }

// Object is the data that all resources have. It is immutable after loading and independent of its scope.
type Object struct {
	Root            manifest.Node
	Type            *Kind
	Namespace, Name string
	// ServedVersion is the API version of the object, from a supplied CRD if there is one. It is nil if unknown.
	ServedVersion *schema.Version
	// Definition contains ServedVersion.
	Definition *schema.Definition
	Violations []schema.Violation

	// Wrapper is the resource that contains this object, or nil.
	Wrapper Resource
	// IsPartial is true if the object is merged into an existing one, so that absent fields are not errors.
	IsPartial bool

	extras *Extras
}

// Extras has the fields that few objects use. It is allocated separately because all objects stay in memory.
type Extras struct {
	ParseWarnings []manifest.ParseWarning
	// Placeholders are credentials and other secrets that another tool substitutes later.
	Placeholders []manifest.Node
	// UnknownValues are the other values with a placeholder. No finding may depend on one.
	UnknownValues []manifest.Node
	// HasUnknownStructure is set if one of UnknownValues may contain any number of fields.
	HasUnknownStructure bool
	// Template, if set, reports UnknownValues as not checked.
	Template *UnreadableObject
	// Contents are the objects that this object contains.
	Contents []Resource
	// ForbiddenObjects are those that this object deletes from a cluster.
	ForbiddenObjects []Resource
}

// GetExtras returns a copy of the Extras of o, or the zero value.
func (o *Object) GetExtras() Extras { return *cmp.Or(o.extras, &Extras{}) }

// EnsureExtras returns the Extras of o, and allocates them if necessary. Modify them only during loading.
func (o *Object) EnsureExtras() *Extras {
	if o.extras == nil {
		o.extras = &Extras{}
	}
	return o.extras
}

// GetObject makes every type that embeds an Object a Resource.
func (o *Object) GetObject() *Object { return o }

// GetSpec returns the node at the path keys under spec.
func (o *Object) GetSpec(keys ...string) manifest.Node { return o.Root.Get("spec").Get(keys...) }

// GetNameNode returns the object's metadata.name.
func (o *Object) GetNameNode() manifest.Node { return o.Root.Get("metadata", "name") }

// GetLabels returns the object's metadata.labels.
func (o *Object) GetLabels() manifest.Node { return o.Root.Get("metadata", "labels") }

// GetFileName returns the name of the file that the object was read from.
func (o *Object) GetFileName() string { return o.Root.GetDocument().File.Name }

// GetSchema returns the schema that the object was checked against, or nil.
func (o *Object) GetSchema() *schema.Schema {
	if o.ServedVersion == nil {
		return nil
	}
	return o.ServedVersion.GetSchema()
}

// CanRunCEL reports whether the API server would evaluate the CEL rules of o. A wrong type or a missing field prevents
// that.
func (o *Object) CanRunCEL() bool {
	return o.ServedVersion != nil && !o.IsPartial &&
		!slices.ContainsFunc(o.Violations, func(v schema.Violation) bool {
			return v.Class == schema.WrongType || v.Class == schema.MissingField
		})
}

// GetSubject returns the redacted identity of o, for findings.
func (o *Object) GetSubject() finding.Subject {
	subject := finding.Subject{Namespace: manifest.RedactText(o.Namespace), Name: manifest.RedactText(o.Name)}
	if o.Type != nil {
		subject.Group, subject.Kind = o.Type.Group, o.Type.Kind
	}
	return subject
}

// Content is an object inside a Container.
type Content struct {
	Root      manifest.Node
	IsPartial bool
	// IsEmbedded is true for an embedded file, such as an install-config, which stays in the scope of its wrapper.
	IsEmbedded bool
	// IsForbidden is true if the container deletes the object instead of creating it.
	IsForbidden bool
}

// Container is a resource that contains other objects.
type Container interface {
	Resource
	ListContents() []Content
}

// RawTemplatesKey is the field of an ACM policy that contains its objects as template text.
const RawTemplatesKey = "object-templates-raw"

// TemplateContainer is a Container that determines the template engine of its contents.
type TemplateContainer interface {
	Container
	GetEngine(fallback *placeholder.Engine) *placeholder.Engine
}

// UnreadableObject represents input that could not be read, or that another tool must render first.
type UnreadableObject struct {
	*Object
	Problem   *manifest.Problem
	Relevance Relevance
	// Digest is equal on both sides of a change if the input is unchanged, wherever it moved.
	Digest string
	// IsOmission is set for a part of a unit that was rendered without it.
	IsOmission bool
	// IsUnsupportedKind is set for one object whose kind has no schema and no rules.
	IsUnsupportedKind bool
	// Variables are the names that a template reads.
	Variables []string
}

// IsUnchecked reports whether u may be valid, as opposed to being an error.
func (u *UnreadableObject) IsUnchecked() bool {
	return u.Problem.Cause == manifest.Inaccessible || u.Problem.Cause == manifest.UnrenderedTemplate
}

// InvalidObject represents a document that parses, but that kubectl does not accept as an object.
type InvalidObject struct {
	*Object
	Node   manifest.Node
	Reason string
}

// UnknownObject is an object of an unsupported kind. It is compared in a diff, but not validated.
type UnknownObject struct{ *Object }

// FixProvider is a resource that can fix some violations of its schema.
type FixProvider interface {
	Resource
	SuggestFix(schema.Violation) *finding.Fix
}

// SeverityDowngrader is a resource whose errors may no longer have an effect.
type SeverityDowngrader interface {
	Resource
	// GetDowngradeReason returns why no error in the resource blocks an operation, or "".
	GetDowngradeReason(*Scope) string
}

// ClusterNameProvider is a resource that defines the DNS name of a cluster.
type ClusterNameProvider interface {
	Resource
	// GetClusterName returns empty nodes if another resource defines the name.
	GetClusterName(*Scope) (name, baseDomain manifest.Node)
}

// ClusterIDProvider is a resource that represents a cluster, but whose own name does not identify it.
type ClusterIDProvider interface {
	Resource
	// GetClusterID returns "" if the cluster has no known name.
	GetClusterID(*Scope) string
}

// IsSupported reports whether rules run on resource, which is the case unless it is an [UnknownObject].
func IsSupported(resource Resource) bool {
	_, isUnknown := resource.(*UnknownObject)
	return !isUnknown
}

// Patcher is a resource that patches objects of another cluster.
type Patcher interface {
	Resource
	GetPatches() manifest.Node
}

// RetainingContainer is a Container that may leave an object in the cluster when it no longer contains it.
type RetainingContainer interface {
	Container
	// GetRetentionReason returns why a removed object is not deleted, or "" if it is.
	GetRetentionReason() string
}

// HasUnknownValues reports whether another tool must substitute a value of o other than a credential.
func (o *Object) HasUnknownValues() bool { return o.extras != nil && len(o.extras.UnknownValues) > 0 }

// HasUnknownIdentity reports whether the name of o has a placeholder.
func (o *Object) HasUnknownIdentity() bool {
	return o.HasUnknownValues() && slices.ContainsFunc(o.extras.UnknownValues, o.GetNameNode().IsInSubtree)
}

// FormatUnknownValues returns the path and text of each unknown value of o, for comparison only.
func FormatUnknownValues(o *Object) string {
	var lines []string
	for _, n := range o.GetExtras().UnknownValues {
		_, field := o.GetSchema().FormatPaths(n.GetPathSteps(o.Root))
		lines = append(lines, field+" "+n.GetText())
		for child := range n.IterateFields() {
			lines = append(lines, field+" "+child.GetKey()+" "+child.GetText())
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
