package rewrite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// editGroup is the edits to one resource, or of one fix, which are all applied or none.
type editGroup struct {
	model.EditSet
	// resource is nil for a fix.
	resource model.Resource
	// sourceEdits are Edits, mapped to the user's files.
	sourceEdits []manifest.Edit
	isRejected  bool
}

func newEditGroup(editSet model.EditSet, resource model.Resource) *editGroup {
	group := &editGroup{EditSet: editSet, resource: resource}
	var err error
	group.sourceEdits, err = manifest.MapEditsToSources(group.Edits)
	if err != nil {
		group.isRejected = true
		group.AddError(group.Edits[0].Target, "%v", err)
	}
	return group
}

func (g *editGroup) hasFailed() bool {
	return g.isRejected || slices.ContainsFunc(g.Notes, func(note model.Note) bool { return note.IsError })
}

// editedFile is a file with the edits that apply to it.
type editedFile struct {
	File
	edits  []manifest.Edit
	groups []*editGroup
	// err is the reason why the edits are rejected.
	err error
}

// applyGroups applies groups to the workspace of v. A rejected file rejects its groups, and thereby their other files
// and the linked groups, so the edits are verified again until none is rejected.
func applyGroups(ctx context.Context, v *verifier, groups []*editGroup) (result Result, err error) {
	var files []*editedFile
	var rejections []model.Note
	for hasRejections := true; hasRejections; {
		rejectLinkedGroups(groups)
		files = editFiles(v.workspace, groups)
		if err := v.verifyFiles(ctx, files, groups); err != nil {
			return Result{}, err
		}
		hasRejections = false
		for _, file := range files {
			if file.err != nil {
				hasRejections = true
				rejections = append(rejections, file.rejectGroups())
			}
		}
	}
	for _, file := range files {
		result.Files = append(result.Files, file.File)
	}
	for _, group := range groups {
		for _, note := range group.Notes {
			if note.IsError || !group.isRejected {
				result.Notes = append(result.Notes, note)
			}
		}
		if len(group.Edits) > 0 && !group.isRejected {
			result.AppliedCount++
		}
	}
	result.Notes = append(result.Notes, rejections...)
	return result, nil
}

// rejectGroups marks the groups of f as rejected, and returns the reason.
func (f *editedFile) rejectGroups() model.Note {
	for _, group := range f.groups {
		group.isRejected = true
	}
	node := f.edits[0].Target
	if editErr, ok := errors.AsType[*manifest.EditError](f.err); ok {
		node = editErr.Node
	}
	return model.Note{Node: node, IsError: true, Message: fmt.Sprintf("cannot edit %s: %v", f.Original.Name, f.err)}
}

// listLinkedSets returns the connected sets of groups that have more than one member.
func listLinkedSets(groups []*editGroup) (sets [][]*editGroup) {
	byResource := map[model.Resource]*editGroup{}
	for _, group := range groups {
		byResource[group.resource] = group
	}
	links := map[*editGroup][]*editGroup{}
	for _, group := range groups {
		for _, resource := range group.LinkedResources {
			if other := byResource[resource]; other != nil {
				links[group] = append(links[group], other)
				links[other] = append(links[other], group)
			}
		}
	}
	isVisited := map[*editGroup]bool{}
	for _, group := range groups {
		if isVisited[group] || len(links[group]) == 0 {
			continue
		}
		isVisited[group] = true
		set := []*editGroup{group}
		for i := 0; i < len(set); i++ {
			for _, other := range links[set[i]] {
				if !isVisited[other] {
					isVisited[other] = true
					set = append(set, other)
				}
			}
		}
		sets = append(sets, set)
	}
	return sets
}

// rejectLinkedGroups rejects each group that is linked, directly or not, to one that failed.
func rejectLinkedGroups(groups []*editGroup) {
	for _, set := range listLinkedSets(groups) {
		i := slices.IndexFunc(set, (*editGroup).hasFailed)
		if i < 0 {
			continue
		}
		subject := set[i].resource.GetObject().GetSubject()
		for _, group := range set {
			if len(group.Edits) > 0 && !group.hasFailed() {
				const format = "this edit must be made together with that of %s, which was rejected"
				group.AddError(group.Edits[0].Target, format, subject)
			}
			group.isRejected = true
		}
	}
}

// editFiles returns the plain files of w and the files that groups refer to, with the edits that are not rejected.
func editFiles(w *loader.Workspace, groups []*editGroup) []*editedFile {
	byOriginal := map[*manifest.File]*editedFile{}
	ensureFile := func(original *manifest.File) *editedFile {
		if byOriginal[original] == nil {
			byOriginal[original] = &editedFile{Original: original}
		}
		return byOriginal[original]
	}
	for _, unit := range w.Units {
		if unit.Output != nil && !unit.IsRendered() {
			ensureFile(unit.Output)
		}
	}
	for _, group := range groups {
		for _, edit := range group.sourceEdits {
			file := ensureFile(edit.GetFile())
			if !group.isRejected {
				file.edits = append(file.edits, edit)
				file.groups = append(file.groups, group)
			}
		}
	}
	files := slices.SortedFunc(maps.Values(byOriginal), func(a, b *editedFile) int {
		return strings.Compare(a.Original.Name, b.Original.Name)
	})
	return parallel.MapItems(files, func(file *editedFile) *editedFile {
		if len(file.edits) > 0 {
			file.Data, file.err = file.Original.ApplyEdits(file.edits)
		}
		return file
	})
}
