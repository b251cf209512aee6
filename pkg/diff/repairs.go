package diff

import (
	"regexp"

	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// An input with an error may have been applied before it had that error. Its repair passes, but not the removal of one
// of its objects. It cannot be rendered, so its objects are counted in its source text.

// declarationKey groups the objects of one kind that the same root or delivery has.
type declarationKey struct{ root, deliveryID, kind string }

// declarations is the objects of one key.
type declarations struct {
	count int
	// isName has the names as they are written, up to the first placeholder. It has "" for an unknown one.
	isName map[string]bool
	// hasPartialName is set if a name is unknown, or has a placeholder.
	hasPartialName bool
	// entry is the first entry that declares one.
	entry loader.Entry
}

// isPreservedIn reports whether current, which may be nil, can be a repair of d that keeps every object.
func (d *declarations) isPreservedIn(current *declarations) bool {
	if current == nil {
		return false
	}
	// The repair of a duplicate lowers only the count, and that of a patch's target only the number of names.
	// Partial names may all differ, so for those the count decides.
	isSmaller := current.count < d.count && (d.hasPartialName || len(current.isName) < len(d.isName))
	isReplaced := !d.isName[""] && d.hasNameAbsentFrom(current) && current.hasNameAbsentFrom(d)
	return !isSmaller && !isReplaced
}

func (d *declarations) hasNameAbsentFrom(other *declarations) bool {
	for name := range d.isName {
		if !other.isName[name] {
			return true
		}
	}
	return false
}

// isRenderedAfterRepair reports whether entry is a unit that has no output only on the old side.
func (c *Comparison) isRenderedAfterRepair(entry loader.Entry) bool {
	return entry.Unit.IsRendered() && entry.Unit.Output == nil && c.getRenderedUnitIDs()[entry.Unit.GetID()]
}

func indexRenderedUnits(w *loader.Workspace) map[render.UnitID]bool {
	isRendered := map[render.UnitID]bool{}
	for _, unit := range w.Units {
		isRendered[unit.GetID()] = unit.Output != nil
	}
	return isRendered
}

type declarationIndex struct {
	byKey     map[declarationKey]*declarations
	keys      []declarationKey
	isIndexed map[declarationSource]bool
}

// declarationSource is a rendered unit, or one document of a plain file.
type declarationSource struct {
	unit     *render.Unit
	document *manifest.Document
}

func (s declarationSource) listTexts() (texts []string) {
	if s.document != nil {
		return []string{s.document.GetText()}
	}
	for _, input := range s.unit.Inputs {
		texts = append(texts, input.File.Text)
	}
	return texts
}

func newDeclarationIndex() *declarationIndex {
	return &declarationIndex{byKey: map[declarationKey]*declarations{}, isIndexed: map[declarationSource]bool{}}
}

// declarationPattern matches the kind of a top-level object and, if metadata follows it, its name.
var declarationPattern = regexp.MustCompile(`(?m)^kind: *["']?(\w+)` +
	`(?:.*\nmetadata:.*\n(?:[ \t].*\n)*?[ \t]+name: *["']?([\w.-]*)([{$]?))?`)

// addEntry adds the objects in the source of entry, whose root has the name root on the new side.
func (index *declarationIndex) addEntry(entry loader.Entry, root string, registry *model.Registry) {
	source := declarationSource{unit: entry.Unit.Unit}
	if !entry.Unit.IsRendered() {
		source.document = entry.GetObject().Root.GetDocument()
	}
	if index.isIndexed[source] {
		return
	}
	index.isIndexed[source] = true
	for _, text := range source.listTexts() {
		for _, match := range declarationPattern.FindAllStringSubmatch(text, -1) {
			if !registry.IsPrimaryKindName(match[1]) {
				continue
			}
			key := declarationKey{root, entry.Unit.Delivery.GetID(), match[1]}
			if index.byKey[key] == nil {
				index.byKey[key] = &declarations{isName: map[string]bool{}, entry: entry}
				index.keys = append(index.keys, key)
			}
			index.byKey[key].count++
			index.byKey[key].isName[match[2]] = true
			if match[2] == "" || match[3] != "" {
				index.byKey[key].hasPartialName = true
			}
		}
	}
}

// addRemovalsFromInvalidInputs reports each of oldEntries that has an error, and loses a vSphere object.
func (c *Comparison) addRemovalsFromInvalidInputs(oldEntries, newEntries []loader.Entry) {
	registry := c.After.Loader.Registry
	before, after := newDeclarationIndex(), newDeclarationIndex()
	for _, entry := range oldEntries {
		input, ok := entry.Resource.(*model.UnreadableObject)
		if !ok || input.IsUnchecked() {
			continue
		}
		if input.Relevance == model.Relevant || registry.HasVSphereContent(input.Root.GetDocument().GetText()) {
			before.addEntry(entry, c.GetNewScope(entry.Scope).ID.Root, registry)
		}
	}
	if len(before.keys) == 0 {
		return
	}
	for _, entry := range newEntries {
		after.addEntry(entry, entry.Scope.ID.Root, registry)
	}
	for _, pair := range c.Pairs {
		if pair.Before.Resource == nil {
			after.addEntry(pair.After, pair.After.Scope.ID.Root, registry)
		}
	}
	for _, key := range before.keys {
		old := before.byKey[key]
		if old.isPreservedIn(after.byKey[key]) {
			continue
		}
		input := &model.UnreadableObject{Object: old.entry.GetObject(), Problem: &manifest.Problem{
			Cause: manifest.Inaccessible,
			Message: "it removes an object of kind " + key.kind + " from an input that has an error on the old side, so what " +
				"is deleted is unknown; repair the input in one change, and remove the object in another",
		}}
		c.UncheckedChanges = append(c.UncheckedChanges, UncheckedChange{Entry: old.entry, Input: input, IsRelevant: true})
	}
}
