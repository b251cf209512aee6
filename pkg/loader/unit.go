package loader

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
)

// LoadedUnit is a unit with the resources of its output.
type LoadedUnit struct {
	*render.Unit
	// Output is nil if rendering failed, if it is a template, or if it has no resource and the unit was not named.
	Output    *manifest.File
	Resources []model.Resource
	// IsEmpty is set for a plain file without a document.
	IsEmpty bool
	// IsUncertain is set if an omitted part could alter the resources.
	IsUncertain bool
	// ChangedFiles has the files of a unit that differs between the sides of a change.
	ChangedFiles []*manifest.File
	// Variables are those of [render.Output].
	Variables []string

	// missingValuesNote is the last of Resources if the defaults of a chart render none of its vSphere objects.
	missingValuesNote model.Resource
}

// ListSourceFiles returns the user's files that the resources come from.
func (u LoadedUnit) ListSourceFiles() []*manifest.File {
	switch {
	case u.IsRendered() && (u.Output != nil || len(u.Resources) > 0):
		return u.ListInputFiles()
	case u.Output != nil:
		return []*manifest.File{u.Output}
	}
	return nil
}

// UnknownKindMode selects what happens to objects whose kind is not in the registry.
type UnknownKindMode uint8

// The modes. KeepUnknownKinds decodes such an object as a [model.UnknownObject].
const (
	SkipUnknownKinds UnknownKindMode = iota
	KeepUnknownKinds
)

// DecodeOutput returns unit with the resources of output. What cannot be decoded becomes a resource that reports it.
func (l *Loader) DecodeOutput(unit *render.Unit, output render.Output, mode UnknownKindMode) LoadedUnit {
	output = output.EnsureDocuments(l.Limits)
	switch {
	case output.Failure != nil:
		return l.decodeFailure(unit, output)
	case unit.IsRendered() || hasDocument(output.File.Text):
		loaded := l.addOmissions(l.decodeFile(unit, output, mode), output)
		loaded.Variables = output.Variables
		if unit.UsesDefaults && output.Content == render.VSphereContent && !HasVSphereContent(loaded.Resources) {
			loaded.addMissingValuesNote()
		}
		return loaded
	case unit.IsStream:
		return NewEmptyInputUnit(unit)
	}
	loaded := l.decodeFile(unit, output, mode)
	loaded.IsEmpty = true
	return loaded
}

// NewEmptyInputUnit returns unit with the error that it has no document.
func NewEmptyInputUnit(unit *render.Unit) LoadedUnit {
	loaded := newFailedUnit(unit, manifest.NewFailedDocument(unit.Name, &manifest.Problem{
		Cause:   manifest.Unreadable,
		Message: "the input has no document, so nothing was checked; check that the command which produces it succeeded",
	}))
	loaded.IsEmpty = true
	return loaded
}

// hasDocument reports whether text has more than blank lines, comments and document separators.
func hasDocument(text string) bool {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "---"))
		if line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

func (l *Loader) decodeFile(unit *render.Unit, output render.Output, mode UnknownKindMode) LoadedUnit {
	file := output.File
	mayContainKind := unit.IsNamed || l.Registry.MayContainKind(file.Text)
	if !mayContainKind && (mode == SkipUnknownKinds || !strings.Contains(file.Text, "apiVersion")) {
		return LoadedUnit{Unit: unit}
	}
	docs := output.GetDocuments()
	if engine := output.DetectTemplate(); engine != nil {
		if !unit.IsNamed && !l.Registry.MayContainPrimaryKind(file.Text) {
			return LoadedUnit{Unit: unit}
		}
		return l.decodeTemplate(unit, file, engine)
	}
	candidates := make([]candidate, 0, len(docs))
	for _, doc := range docs {
		if !unit.IsChartValues || doc.Problem != nil || hasKindAndMetadata(doc.GetRoot()) {
			candidates = appendCandidates(candidates, doc.GetRoot())
		}
	}
	for i := range candidates {
		candidates[i].defaultNamespace = unit.GetNamespace()
	}
	resources := l.decodeCandidates(candidates, mayContainKind, mode)
	if unit.Name != source.StdinName {
		resources = l.dropNonManifestDocuments(resources, unit.IsNamed)
	}
	resources = l.assignParseWarnings(docs, resources)
	if len(resources) == 0 && !unit.IsNamed {
		return LoadedUnit{Unit: unit}
	}
	return LoadedUnit{Unit: unit, Output: file, Resources: resources}
}

func hasKindAndMetadata(root manifest.Node) bool {
	return root.Get("kind").IsPresent() && root.Get("metadata").IsPresent()
}

// decodeCandidates returns only unknown objects unless mayContainKind is set.
func (l *Loader) decodeCandidates(candidates []candidate, mayContainKind bool, mode UnknownKindMode) []model.Resource {
	const batchSize = 32 // a small file stays on one goroutine
	return parallel.CollectBatches(candidates, batchSize, func(batch []candidate) []model.Resource {
		resources := make([]model.Resource, 0, len(batch))
		for _, c := range batch {
			resource := l.decodeCandidate(c, nil)
			switch {
			case resource != nil && mayContainKind:
				resources = append(resources, resource)
			case resource == nil && mode == KeepUnknownKinds && c.kind != "":
				resources = append(resources, newUnknownObject(c))
			}
		}
		return resources
	})
}

// assignParseWarnings adds each warning of docs to the resource that contains it, and returns the resources.
func (l *Loader) assignParseWarnings(docs []*manifest.Document, resources []model.Resource) []model.Resource {
	var warnings []manifest.ParseWarning
	for _, doc := range docs {
		warnings = append(warnings, doc.Warnings...)
	}
	if len(warnings) == 0 {
		return resources
	}
	objectsByRoot := map[manifest.Node]*model.Object{}
	for _, resource := range resources {
		objectsByRoot[resource.GetObject().Root.MatchKeyCase()] = resource.GetObject()
	}
	for _, warning := range warnings {
		root := warning.Node
		for objectsByRoot[root] == nil && root.GetParent().GetDocument() != nil {
			root = root.GetParent()
		}
		// The object that was overridden or dropped may be of a supported kind, even if the remaining one is not.
		isRepeatedKind := warning.Kind == manifest.DuplicateKey && warning.Node.IsSameNode(root.Get("kind"))
		losesObject := isRepeatedKind || warning.Kind == manifest.DroppedText
		if objectsByRoot[root] == nil && losesObject && l.Registry.MayContainKind(root.GetDocument().GetText()) {
			objectsByRoot[root] = &model.Object{Root: root}
			resources = append(resources, objectsByRoot[root])
		}
		if object := objectsByRoot[root]; object != nil {
			extras := object.EnsureExtras()
			extras.ParseWarnings = append(extras.ParseWarnings, warning)
		}
	}
	return resources
}
