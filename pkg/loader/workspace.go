package loader

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// Workspace is everything that was loaded from one input, grouped into scopes. It is immutable.
type Workspace struct {
	// Loader loaded the workspace, and can load edited copies of its parts.
	Loader *Loader
	Units  []LoadedUnit
	// Entries has the resources of Units, each followed by those that it contains.
	Entries []Entry

	scopes map[model.ScopeID]*model.Scope
	fleet  *model.Scope
}

// Entry is a resource of a workspace.
type Entry struct {
	model.ScopedResource
	Unit *LoadedUnit
}

// GetRoot returns what delivers the resource.
func (e Entry) GetRoot() finding.Root {
	unit := e.Unit
	if unit.Root == nil || unit.IsStream {
		return finding.Root{}
	}
	root := finding.Root{Path: unit.Root.TrimRepositoryRoot(unit.RealName), Key: unit.Key}
	suffix := e.Scope.ID.Containers
	switch d := unit.Delivery; {
	case d != nil && unit.IsRendered():
		root = finding.Root{Path: unit.Root.GetRepositoryPath(unit.Key), Key: unit.Key, Description: d.Description}
		suffix = finding.ContainerSeparator + d.Description + suffix
	case d != nil:
		root.Description = d.Description
	case unit.Variant != "":
		root = finding.Root{Path: unit.Root.GetRepositoryPath(unit.Key), Key: unit.Key, Description: "release " + unit.Variant}
		suffix = finding.ContainerSeparator + unit.Variant + suffix
	case unit.ScopeRoot != "":
		root = finding.Root{Path: unit.Root.GetRepositoryPath(unit.ScopeRoot), Key: unit.ScopeRoot}
	}
	root.Path += suffix
	root.Key += suffix
	return root
}

// NewWorkspace groups the resources of units into scopes.
func (l *Loader) NewWorkspace(units []LoadedUnit) *Workspace {
	capacity := 0
	for _, unit := range units {
		capacity += len(unit.Resources) + 1 // one for the contents of a Secret
	}
	w := &Workspace{
		Loader: l, Units: units, Entries: make([]Entry, 0, capacity),
		scopes: map[model.ScopeID]*model.Scope{},
		fleet:  &model.Scope{Pins: l.Pins, PinsByObject: map[*model.Object]*target.Pins{}},
	}
	for i := range units {
		w.addResources(units[i].Resources, model.ScopeID{Root: units[i].ScopeRoot}, &units[i])
	}
	if len(w.scopes) == 1 {
		onlyScope := w.Entries[0].Scope
		onlyScope.Fleet = onlyScope // so that each index is built once
		return w
	}
	for _, entry := range w.Entries {
		w.fleet.Resources = append(w.fleet.Resources, entry.Resource)
	}
	return w
}

func (w *Workspace) addResources(resources []model.Resource, id model.ScopeID, unit *LoadedUnit) {
	if len(resources) == 0 {
		return
	}
	scope := w.GetScope(id)
	w.scopes[id] = scope
	for _, resource := range resources {
		scope.Resources = append(scope.Resources, resource)
		w.Entries = append(w.Entries, Entry{Resource: resource, Scope: scope, Unit: unit})
		object := resource.GetObject()
		if unit.Pins != nil {
			w.fleet.PinsByObject[object] = unit.Pins
		}
		switch resource.(type) {
		case *model.Secret:
			w.addResources(object.GetExtras().Contents, id, unit)
		case model.Container: // its contents are delivered to another cluster
			contentID := id
			contentID.Containers += finding.ContainerSeparator + object.GetSubject().String()
			w.addResources(object.GetExtras().Contents, contentID, unit)
		}
	}
}

// HasScope reports whether w has a resource in the scope id.
func (w *Workspace) HasScope(id model.ScopeID) bool { return w.scopes[id] != nil }

// GetScope returns the scope id, which is empty if w has no resource in it.
func (w *Workspace) GetScope(id model.ScopeID) *model.Scope {
	if scope := w.scopes[id]; scope != nil {
		return scope
	}
	return &model.Scope{ID: id, Fleet: w.fleet, IsLive: w.Loader.IsLive, Pins: w.fleet.Pins, PinsByObject: w.fleet.PinsByObject}
}

// IsEmpty reports whether no unit of w has a document.
func (w *Workspace) IsEmpty() bool {
	return !slices.ContainsFunc(w.Units, func(unit LoadedUnit) bool { return !unit.IsEmpty })
}

// ListUnreadableInputs returns a note for each input that was not read, for commands that report no findings.
func (w *Workspace) ListUnreadableInputs() (notes []model.Note) {
	addNote := func(node manifest.Node, reason string, isError bool) {
		notes = append(notes, model.Note{Node: node, Message: "not read: " + reason, IsError: isError})
	}
	for _, entry := range w.Entries {
		for _, warning := range entry.GetObject().GetExtras().ParseWarnings {
			if warning.Kind == manifest.DroppedText {
				addNote(warning.Node, "what follows this document, which kubectl ignores too", false)
			}
		}
		if template := entry.GetObject().GetExtras().Template; template != nil {
			addNote(template.Root, template.Problem.Message, false)
		}
		switch resource := entry.Resource.(type) {
		case *model.UnreadableObject:
			if !resource.IsUnchecked() || resource.Relevance > model.Unrelated {
				addNote(resource.Root, resource.Problem.Message, !resource.IsUnchecked())
			}
		case *model.InvalidObject:
			addNote(resource.Node, resource.Reason, true)
		case *model.Object:
			if resource.Type != nil && resource.ServedVersion == nil {
				addNote(resource.Root.Get("apiVersion"), "the kind is not served in this version", true)
			}
		}
	}
	return notes
}
