package cluster

import (
	"context"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// Patch contains the edits to one live object.
type Patch struct {
	Object *model.Object
	edits  []manifest.Edit
}

// BuildPatches calls edit for each resource of w, and returns a patch for each resource that it edits.
func BuildPatches(w *loader.Workspace, edit func(*model.EditSet, model.Resource)) (patches []Patch, notes []model.Note) {
	notes = w.ListUnreadableInputs()
	for _, side := range w.Entries {
		editing := model.EditSet{Scope: side.Scope}
		edit(&editing, side.Resource)
		notes = append(notes, editing.Notes...)
		if len(editing.Edits) > 0 {
			patches = append(patches, Patch{side.GetObject(), editing.Edits})
		}
	}
	return patches, notes
}

// String formats the edits in the syntax of `kubectl label`.
func (p Patch) String() string {
	parts := []string{p.Object.GetSubject().String() + ":"}
	for _, edit := range p.edits {
		value := edit.GetValue()
		if value.Kind == manifest.Null {
			parts = append(parts, edit.Target.GetKey()+"-")
		} else {
			parts = append(parts, edit.Target.GetKey()+"="+value.Text)
		}
	}
	return strings.Join(parts, " ")
}

// SendEdits patches only the edited fields. It returns a conflict error if the object changed after it was read.
func (p Patch) SendEdits(ctx context.Context, client *Client) error {
	resourceVersion := p.Object.Root.Get("metadata", "resourceVersion")
	precondition := manifest.SetValue(resourceVersion, resourceVersion.ToValue())
	patch := p.Object.Root.BuildMergePatch(append([]manifest.Edit{precondition}, p.edits...))
	return client.PatchObject(ctx, &p.Object.Type.Definition, p.Object.Namespace, p.Object.Name, patch)
}
