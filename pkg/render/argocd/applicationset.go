package argocd

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// applicationSet evaluates one top-level generator of an ApplicationSet.
type applicationSet struct {
	*application
	isGoTemplate bool
	// files are those that a git generator has read.
	files []*render.SourceFile
}

// generatorError is why a generator has no Applications.
type generatorError struct {
	node   manifest.Node
	reason string
	// cause is Inaccessible if Argo CD can evaluate the generator.
	cause manifest.Cause
}

func (e *generatorError) Error() string { return e.reason }

func newInvalidError(node manifest.Node, reason string) error {
	return &generatorError{node, reason, manifest.Unreadable}
}

// planApplicationSet returns a unit for each generator, whose objects are the Applications.
func planApplicationSet(ctx context.Context, plan *render.Plan) (units []*render.Unit) {
	for generator := range plan.GetSpec("generators").IterateItems() {
		s := &applicationSet{application: &application{Plan: plan, root: plan.Delivery.Object}}
		s.isGoTemplate = plan.GetSpec("goTemplate").IsTrue()
		template := plan.GetSpec("template").ToValue()
		for field := range generator.IterateFields() {
			template = manifest.MergeValues(template, deleteEmptyFields(field.Get("template").ToValue()))
		}
		unit, err := s.planGenerator(ctx, generator.ToValue(), cmp.Or(template, manifest.NewMap()))
		if failure, ok := errors.AsType[*generatorError](err); ok {
			unit = s.newFailedUnit(ctx, generator, template, failure)
		}
		unit.Variant = "generator " + strconv.Itoa(len(units)+1)
		units = append(units, unit)
	}
	return units
}

// deleteEmptyFields removes what a generator's template must contain without overriding anything.
func deleteEmptyFields(v *manifest.Value) *manifest.Value {
	if v == nil || v.Kind != manifest.Map {
		return v
	}
	v.Children = slices.DeleteFunc(v.Children, func(field *manifest.Value) bool {
		return len(deleteEmptyFields(field).Children) == 0 && field.Text == ""
	})
	return v
}

func (s *applicationSet) planGenerator(ctx context.Context, generator, template *manifest.Value) (*render.Unit, error) {
	elements, err := s.listElements(ctx, generator, 0)
	if err != nil {
		return nil, err
	}
	applications, err := s.renderTemplate(ctx, template, elements)
	if err != nil {
		return nil, err
	}
	if err := s.applyTemplatePatch(ctx, applications, elements); err != nil {
		return nil, err
	}
	for i, application := range applications {
		applications[i] = s.completeApplication(application)
	}
	file := render.NewDerivedFile(s.root.GetDocument().File.Name, applications)
	file.ResolveOrigin = nil
	file.TraceNode = func(n manifest.Node) manifest.Trace {
		return traceParameter(n, file.FindSource(n.GetOutermostNode()), elements[file.GetIndex(n)])
	}
	unit := s.NewUnit(render.Output{File: file.File}, render.ComputeDigest(file.Text))
	unit.MayDeliver = true
	unit.HasTemplates = true
	for _, file := range s.files {
		if !strings.Contains(file.Text, "apiVersion") && !s.IsEntryFile(path.Base(file.Name)) { // it is not a manifest too
			unit.Inputs = append(unit.Inputs, s.Repository.NewInput(file))
		}
	}
	return unit, nil
}

func (s *applicationSet) applyTemplatePatch(ctx context.Context, applications, elements []*manifest.Value) error {
	node := s.GetSpec("templatePatch")
	if node.IsEmpty() {
		return nil
	}
	patches, err := s.renderTemplate(ctx, node.ToValue(), elements)
	if err != nil {
		return err
	}
	for i, patch := range patches {
		value, isValid := s.parseText(patch.Text, node)
		if !isValid || value != nil && value.Kind != manifest.Map {
			return newInvalidError(node, "its templatePatch does not render to a YAML map")
		}
		applications[i] = manifest.MergeValues(applications[i], value)
	}
	return nil
}

// parseText returns the YAML in text, with origin as the source of every value. It returns nil for an empty text.
func (s *applicationSet) parseText(text string, origin manifest.Node) (value *manifest.Value, isValid bool) {
	docs := (&manifest.File{Text: text}).ParseDocuments(s.Limits)
	if len(docs) == 0 {
		return nil, true
	}
	value = docs[0].GetRoot().ToValue()
	for v := range iterateValues(value) {
		v.Source = origin
	}
	return value, docs[0].Problem == nil
}

// completeApplication adds what the controller adds to the rendered template.
func (s *applicationSet) completeApplication(template *manifest.Value) *manifest.Value {
	metadata := manifest.NewMap()
	if s.Namespace != "" {
		metadata.AddChildren(manifest.NewString(s.Namespace).SetKey("namespace"))
	}
	isPreserved := s.GetSpec("syncPolicy", "preserveResourcesOnDeletion").IsTrue()
	if !isPreserved && len(template.Get("metadata", "finalizers").ListChildren()) == 0 {
		metadata.AddChildren(manifest.NewList(manifest.NewString(finalizer)).SetKey("finalizers"))
	}
	application := manifest.NewMap(
		manifest.NewString(apiVersion).SetKey("apiVersion"), manifest.NewString("Application").SetKey("kind"),
		manifest.MergeValues(template.Get("metadata"), metadata.SetKey("metadata")), template.Get("spec"),
	)
	application.Source = s.GetSpec("template")
	return application
}

// traceParameter returns the origin of n, which was rendered from template with the parameters of element.
func traceParameter(n, template manifest.Node, element *manifest.Value) manifest.Trace {
	isEmbedded := !n.GetOutermostNode().IsSameNode(n)
	var best *manifest.Value
	for parameter := range iterateValues(element) {
		key := parameter.Key[strings.LastIndexByte(parameter.Key, '.')+1:]
		isUsed := strings.Contains(template.GetText(), "{{") && strings.Contains(template.GetText(), key)
		if isUsed && parameter.Source.IsPresent() && len(parameter.Text) > len(best.GetText()) &&
			strings.Contains(n.GetText(), parameter.Text) {
			best = parameter
		}
	}
	switch {
	case best != nil:
		return manifest.Trace{Source: best.Source, Template: template, IsKeyInTemplate: true, IsApproximate: true}
	case isEmbedded && !strings.Contains(template.GetText(), "{{"):
		return manifest.Trace{Source: n.FindCounterpart(template.ParseEmbeddedRoot(false)), IsApproximate: true}
	}
	return manifest.Trace{Source: template, IsApproximate: true}
}
