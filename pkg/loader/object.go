package loader

import (
	"cmp"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
)

// decodeCandidate returns the resource at c, or nil if its kind is not supported. wrapper contains c, or is nil.
func (l *Loader) decodeCandidate(c candidate, wrapper model.Resource) model.Resource {
	if problem := l.findProblem(c); problem != nil {
		unreadable := l.newUnreadableText(c.Root, problem, c.Root.GetDocument().GetText())
		unreadable.Wrapper = wrapper
		unreadable.Variables = placeholder.ListVariables(c.Root.GetDocument().GetText())
		return unreadable
	}
	kind, version := l.findKind(c)
	if kind == nil {
		if unsupported := l.findUnsupportedObject(c); unsupported != nil {
			return unsupported
		}
		if wrapper != nil && !c.IsEmbedded && !l.resemblesSupportedObject(c.Root) {
			return nil
		}
		return l.findInvalidObject(c)
	}
	object := &model.Object{Type: kind, Definition: l.Registry.GetDefinition(kind), Wrapper: wrapper, IsPartial: c.IsPartial}
	setRoot(object, c.Root)
	object.Name = object.GetNameNode().GetText()
	switch {
	case c.IsEmbedded:
		object.Namespace = wrapper.GetObject().Namespace
	case !object.Definition.IsClusterScoped:
		object.Namespace = cmp.Or(object.Root.Get("metadata", "namespace").GetText(), c.defaultNamespace)
	}
	object.ServedVersion = object.Definition.FindVersion(version)
	switch {
	case object.ServedVersion != nil:
		return l.validateObject(object)
	case kind.IsAuxiliary:
		return nil
	}
	return object
}

// setRoot ignores the case of keys for a file format, whose reader is Go's JSON decoder.
func setRoot(object *model.Object, root manifest.Node) {
	object.Root = root
	if object.Type.IsInstance != nil {
		object.Root = root.IgnoreKeyCase()
	}
}

// findKind returns the kind of c and the version that it is written in, or nil.
func (l *Loader) findKind(c candidate) (kind *model.Kind, version string) {
	group, version := model.SplitAPIVersion(c.apiVersion)
	if kind := l.Registry.FindKind(group, c.kind); kind != nil {
		if c.apiVersion == "" {
			return nil, ""
		}
		return kind, version
	}
	for _, format := range l.Registry.Formats {
		if format.IsInstance(c.Root) {
			return format, format.Versions[0].Name
		}
	}
	return nil, ""
}

// findProblem returns why c cannot be decoded: it is invalid YAML, encrypted, or the text of a template. Otherwise nil.
func (l *Loader) findProblem(c candidate) *manifest.Problem {
	root, doc := c.Root, c.Root.GetDocument()
	rawTemplates := root.Get(model.RawTemplatesKey)
	if root.GetKey() == model.RawTemplatesKey {
		rawTemplates = root
	}
	var engine *placeholder.Engine
	switch {
	case c.IsEmbedded:
		engine = placeholder.DetectEngine(doc.File, []*manifest.Document{doc})
	case rawTemplates.IsPresent() && l.Registry.MayContainPrimaryKind(rawTemplates.GetText()):
		engine = placeholder.Policy
	case root.Get("sops", "mac").IsPresent() && c.kind != "Secret" && l.Registry.MayContainPrimaryKind(doc.GetText()):
		engine = placeholder.SOPS
	}
	if engine != nil {
		return engine.NewProblem(root.GetPosition().File)
	}
	return doc.Problem
}

// validateObject validates an object of a served version against its schema, and returns it as a resource.
func (l *Loader) validateObject(object *model.Object) model.Resource {
	placeholders := placeholder.SearchObject(object.Root, object.GetBuiltinSchema())
	if len(placeholders.Credentials)+len(placeholders.UnknownValues) > 0 {
		object.EnsureExtras().Placeholders = placeholders.Credentials
		object.EnsureExtras().UnknownValues = placeholders.UnknownValues
		object.EnsureExtras().HasUnknownStructure = placeholders.HasUnknownStructure
	}
	object.Violations = object.GetSchema().ValidateNode(object.Root, object.Type.Decoder)
	if object.CanRunCEL() {
		object.Violations = append(object.Violations, object.ServedVersion.CheckCELRules(object.Root, manifest.Node{})...)
	}
	var resource model.Resource = object
	if object.Type.NewResource != nil {
		resource = object.Type.NewResource(object)
	}
	if object.HasUnknownValues() {
		l.addUnknownValues(resource, placeholders)
	}
	if container, ok := resource.(model.Container); ok {
		l.decodeContents(container)
	}
	return resource
}

func (l *Loader) decodeContents(container model.Container) {
	for _, content := range container.ListContents() {
		extras := container.GetObject().EnsureExtras()
		switch resource := l.decodeCandidate(newCandidate(content), container); {
		case resource == nil:
		case content.IsForbidden:
			extras.ForbiddenObjects = append(extras.ForbiddenObjects, resource)
		default:
			extras.Contents = append(extras.Contents, resource)
		}
		if content.IsEmbedded {
			extras.Contents = l.assignParseWarnings([]*manifest.Document{content.Root.GetDocument()}, extras.Contents)
		}
	}
}

// DecodeEditedObject returns the resource that object, which must be of a served version, is after edits.
func (l *Loader) DecodeEditedObject(object *model.Object, edits []manifest.Edit) model.Resource {
	file := &manifest.File{Name: object.GetFileName(), Text: object.Root.ApplyEdits(edits).ClearSources().FormatYAML()}
	doc := file.ParseDocuments(l.Limits)[0]
	if doc.Problem != nil {
		return newUnreadableObject(doc.GetRoot(), doc.Problem)
	}
	edited := &model.Object{
		Type: object.Type, Namespace: object.Namespace, Name: object.Name, ServedVersion: object.ServedVersion,
		Definition: object.Definition, Wrapper: object.Wrapper, IsPartial: object.IsPartial,
	}
	setRoot(edited, doc.GetRoot())
	return l.validateObject(edited)
}

func newUnknownObject(c candidate) *model.UnknownObject {
	group, _ := model.SplitAPIVersion(c.apiVersion)
	return &model.UnknownObject{Object: &model.Object{
		Root: c.Root, Type: &model.Kind{Group: group, Kind: c.kind},
		Namespace: c.Root.Get("metadata", "namespace").GetText(), Name: c.Root.Get("metadata", "name").GetText(),
	}}
}
