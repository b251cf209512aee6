package model

import (
	"fmt"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// ConvertOptions are the options of upconvert.
type ConvertOptions struct {
	// RemoveDeprecatedFields removes the deprecated single-vCenter fields that Hive would keep.
	RemoveDeprecatedFields bool
	// Name, Region and Zone replace the generated names.
	Name, Region, Zone string
	// ConvertCredentials converts single-vCenter credentials Secrets to the list format.
	ConvertCredentials bool
	// AllowRollout permits edits that cause machines to be replaced.
	AllowRollout bool
	// Inventory, if set, resolves bare names to paths.
	Inventory *inventory.Inventory
	// IsComparison forces the conversion even if its result could not be applied.
	IsComparison bool
}

// Upconverter is a resource that may be in a deprecated format.
type Upconverter interface {
	Resource
	UpconvertResource(*EditSet, ConvertOptions)
}

// EditSet collects edits to resources, and messages about them.
type EditSet struct {
	Scope *Scope
	Edits []manifest.Edit
	Notes []Note
	// LinkedResources are the resources whose edits must be made together with these, or not at all.
	LinkedResources []Resource
}

// Note is a message about a node.
type Note struct {
	Node    manifest.Node
	Message string
	// IsError is true if a required edit was not made.
	IsError bool
}

// AddEdits appends edits to e.Edits.
func (e *EditSet) AddEdits(edits ...manifest.Edit) { e.Edits = append(e.Edits, edits...) }

// DiscardEdits removes all edits and notes from e.
func (e *EditSet) DiscardEdits() { e.Edits, e.Notes = nil, nil }

// AddNote adds a message that explains an edit of n. Pass nodes in args, not their text, so that secrets are redacted.
func (e *EditSet) AddNote(n manifest.Node, format string, args ...any) {
	e.Notes = append(e.Notes, Note{Node: n, Message: fmt.Sprintf(format, args...)})
}

// AddError adds a message that explains why n is left unchanged.
func (e *EditSet) AddError(n manifest.Node, format string, args ...any) {
	message := "left unchanged: " + fmt.Sprintf(format, args...)
	e.Notes = append(e.Notes, Note{Node: n, Message: message, IsError: true})
}

// RemoveFields adds an edit that removes each of keys that exists in block.
func (e *EditSet) RemoveFields(block manifest.Node, keys ...string) {
	for _, key := range keys {
		if field := block.Get(key); field.GetKind() != manifest.Absent {
			e.AddEdits(manifest.RemoveNode(field))
		}
	}
}
