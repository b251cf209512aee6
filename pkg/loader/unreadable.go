package loader

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

func newUnreadableObject(node manifest.Node, problem *manifest.Problem) *model.UnreadableObject {
	return &model.UnreadableObject{Object: &model.Object{Root: node}, Problem: problem}
}

// newUnreadableText returns the resource for text, which is at node and cannot be evaluated.
func (l *Loader) newUnreadableText(node manifest.Node, problem *manifest.Problem, text string) *model.UnreadableObject {
	unreadable := newUnreadableObject(node, problem)
	unreadable.Relevance = l.Registry.ClassifyText(text)
	unreadable.Digest = vfs.ComputeBlobID([]byte(text))
	return unreadable
}

func newFailedUnit(unit *render.Unit, failure *manifest.Document) LoadedUnit {
	return LoadedUnit{Unit: unit, Resources: []model.Resource{newUnreadableObject(failure.GetRoot(), failure.Problem)}}
}

// decodeFailure returns unit with the resource that reports why it has no output.
func (l *Loader) decodeFailure(unit *render.Unit, output render.Output) LoadedUnit {
	failure := output.Failure
	if unit.IsLive { // the message names kinds, which is no evidence of their presence
		return newFailedUnit(unit, failure)
	}
	texts := []string{unit.Key, failure.Problem.Message}
	for _, input := range unit.Inputs {
		texts = append(texts, input.File.Text)
	}
	unreadable := l.newUnreadableText(failure.GetRoot(), failure.Problem, strings.Join(texts, "\n"))
	unreadable.Relevance = max(unreadable.Relevance, model.PossiblyRelevant) // not all of its content is known
	if unit.IsRendered() {
		unreadable.Digest = unit.Digest
		if !unit.IsRelevant { // a word in one of its other objects is no evidence
			unreadable.Relevance = max(l.Registry.ClassifyText(unit.Key), model.PossiblyRelevant)
		}
	}
	switch output.Content {
	case render.VSphereContent:
		unreadable.Relevance = model.Relevant
	case render.UnrelatedContent:
		unreadable.Relevance = model.Unrelated
	}
	return LoadedUnit{Unit: unit, Resources: []model.Resource{unreadable}, Variables: output.Variables}
}

// addMissingValuesNote reports the chart of u, whose default values render no vSphere object, as not checked.
func (u *LoadedUnit) addMissingValuesNote() {
	note := newUnreadableObject((&manifest.File{Name: u.Name}).ToStringNode(), &manifest.Problem{
		Cause:   manifest.UnrenderedTemplate,
		Message: "the chart needs values, because its defaults render no vSphere object" + render.ValuesHint,
	})
	note.Relevance = model.Relevant
	note.Digest = u.Digest
	note.IsOmission = true
	u.missingValuesNote = note
	u.Resources = append(u.Resources, note)
}

func (u *LoadedUnit) dropMissingValuesNote() {
	if u.missingValuesNote != nil {
		u.Resources = u.Resources[:len(u.Resources)-1]
	}
}

// decodeTemplate returns unit with the resource that reports file, which engine must render first.
func (l *Loader) decodeTemplate(unit *render.Unit, file *manifest.File, engine *placeholder.Engine) LoadedUnit {
	failure := file.ToStringNode().NewProblemDocument(engine.NewProblem(file.Name))
	unreadable := l.newUnreadableText(failure.GetRoot(), failure.Problem, file.Text)
	unreadable.Variables = placeholder.ListVariables(file.Text)
	if unit.IsNamed {
		unreadable.Relevance = max(unreadable.Relevance, model.PossiblyRelevant)
	}
	return LoadedUnit{Unit: unit, Resources: []model.Resource{unreadable}}
}

// addOmissions returns loaded with a resource for each omission of output.
func (l *Loader) addOmissions(loaded LoadedUnit, output render.Output) LoadedUnit {
	if len(output.Omissions) == 0 {
		return loaded
	}
	loaded.IsUncertain = output.IsUncertain()
	hasVSphereContent := HasVSphereContent(loaded.Resources)
	for _, omission := range output.Omissions {
		unreadable := newUnreadableObject(omission.GetRoot(), omission.Problem)
		unreadable.IsOmission = true
		unreadable.Digest = omission.Digest
		unreadable.Relevance = model.Unrelated
		if omission.Effect != render.AddsExternalData {
			unreadable.Relevance = l.Registry.ClassifyText(loaded.Key + "\n" + omission.Description)
		}
		switch {
		case hasVSphereContent && omission.Effect == render.AltersObjects:
			unreadable.Relevance = model.Relevant
		case hasVSphereContent:
			unreadable.Relevance = max(unreadable.Relevance, model.PossiblyRelevant)
		}
		loaded.Resources = append(loaded.Resources, unreadable)
	}
	return loaded
}

// HasVSphereContent reports whether any of resources is, or contains, a vSphere resource.
func HasVSphereContent(resources []model.Resource) bool {
	return slices.ContainsFunc(resources, func(resource model.Resource) bool {
		return model.IsVSphereResource(resource) || HasVSphereContent(resource.GetObject().GetExtras().Contents)
	})
}

// findUnsupportedObject returns the resource that reports c, of a kind that is not registered, if it is a vSphere one.
func (l *Loader) findUnsupportedObject(c candidate) model.Resource {
	group, _ := model.SplitAPIVersion(c.apiVersion)
	formatText := func() string { return c.Root.ToValue().FormatYAML() }
	relevance := l.Registry.ClassifyUnknownKind(group, c.kind, formatText)
	if relevance == model.Unrelated {
		return nil
	}
	kind := c.Root.Get("kind").ApplyFallback(c.Root)
	unreadable := l.newUnreadableText(kind, &manifest.Problem{
		Cause: manifest.Inaccessible,
		Message: manifest.RedactText(c.kind+" of "+group) + " is not a supported kind; " +
			"pass its CRD with --crd to check it against its schema",
	}, formatText())
	unreadable.Relevance = relevance
	unreadable.IsUnsupportedKind = true
	return unreadable
}

// addUnknownValues records the placeholders of resource, and the report of them if it may be a vSphere resource.
func (l *Loader) addUnknownValues(resource model.Resource, placeholders placeholder.SearchResult) {
	object := resource.GetObject()
	if !model.IsVSphereResource(resource) && !l.mayBeVSphere(object) {
		return
	}
	fileName := placeholders.FirstNode.GetPosition().File
	engine := placeholder.GuessEngine(fileName, placeholders.FirstText)
	for wrapper := object.Wrapper; wrapper != nil; wrapper = wrapper.GetObject().Wrapper {
		if container, ok := wrapper.(model.TemplateContainer); ok {
			engine = container.GetEngine(engine)
		}
	}
	template := newUnreadableObject(placeholders.FirstNode, engine.NewProblem(fileName))
	template.Relevance = model.Relevant
	template.Variables = placeholder.ListVariables(model.FormatUnknownValues(object))
	object.EnsureExtras().Template = template
}

// mayBeVSphere reports whether object, whose platform may be an unknown value, names no other platform.
func (l *Loader) mayBeVSphere(object *model.Object) bool {
	if object.Type.IsAuxiliary {
		return false
	}
	text := object.Type.Group + " " + object.Type.Kind + "\n" + object.Root.ToValue().FormatYAML()
	return l.Registry.ClassifyText(text) == model.Relevant
}
