package rewrite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// operation is one kind of rewrite.
type operation struct {
	// planGroups returns the edits that the operation makes to a workspace.
	planGroups func(context.Context, *loader.Workspace) ([]*editGroup, error)
	// isFix allows a semantic change to a unit that was not named, if that unit is offered the same fix.
	isFix bool
	// dependsOnRepository is set if the right edit depends on objects that may not have been named.
	dependsOnRepository bool
}

// verifier checks what the edits of one operation do to the other users of the edited files.
type verifier struct {
	*Rewriter
	operation
	workspace *loader.Workspace
	// repository is loaded when the first file is edited.
	repository *repository
}

// userRole is the relation between a rendered unit and the paths that were named.
type userRole uint8

const (
	// roleNamed is a unit of the workspace with resources.
	roleNamed userRole = iota
	// roleIncluded is a part of a named unit that can be rendered alone, and so may be deployed alone.
	roleIncluded
	// roleOther is any other top-level unit, and roleOtherIncluded a part of one.
	roleOther
	roleOtherIncluded
)

// user is a rendered unit that reads an edited file. Only one with roleNamed has resources.
type user struct {
	loader.LoadedUnit
	role userRole
}

// verifyFiles sets the err of each of files whose edit has an unintended effect.
func (v *verifier) verifyFiles(ctx context.Context, files []*editedFile, groups []*editGroup) error {
	fsys := findFS(v.workspace)
	if fsys == nil { // standard input or a cluster
		return nil
	}
	filesByRealName := indexEditedFiles(fsys, files)
	if len(filesByRealName) == 0 {
		return nil
	}
	contents := map[string][]byte{}
	for realName, files := range filesByRealName {
		contents[realName] = files[0].Data
	}
	if v.repository == nil {
		var err error
		v.repository, err = v.discoverRepository(ctx, fsys, contents)
		if err != nil {
			return err
		}
	}
	users, err := v.findUsers(ctx, fsys, contents)
	if err != nil {
		return err
	}
	overlay, edits := v.newEditedRepository(ctx, vfs.NewOverlay(fsys, contents)), indexEdits(groups)
	reasons, err := parallel.MapUntilCanceled(ctx, users, func(u user) error { return v.verifyUser(ctx, u, overlay, edits) })
	if err != nil {
		return err
	}
	for i, reason := range reasons {
		for _, input := range users[i].Inputs {
			rejectFiles(filesByRealName[input.RealName], reason)
		}
	}
	if !v.dependsOnRepository {
		return nil
	}
	return v.compareWithRepository(ctx, fsys, filesByRealName)
}

func findFS(w *loader.Workspace) vfs.FS {
	for _, unit := range w.Units {
		if unit.Root != nil {
			return unit.Root.FS
		}
	}
	return nil
}

// indexEditedFiles returns the changed files by real name. One file may have been read under several names.
func indexEditedFiles(fsys vfs.FS, files []*editedFile) map[string][]*editedFile {
	byRealName := map[string][]*editedFile{}
	for _, file := range files {
		if file.Data == nil {
			continue
		}
		if realName, err := fsys.EvalSymlinks(file.Original.Name); err == nil {
			byRealName[realName] = append(byRealName[realName], file)
		}
	}
	return byRealName
}

// rejectFiles keeps the first reason of each file. reason may be nil.
func rejectFiles(files []*editedFile, reason error) {
	for _, file := range files {
		file.err = cmp.Or(file.err, reason)
	}
}

type editsByDocument map[*manifest.Document][]manifest.Edit

// indexEdits returns the edits of the groups that are not rejected.
func indexEdits(groups []*editGroup) editsByDocument {
	edits := editsByDocument{}
	for _, group := range groups {
		if group.isRejected {
			continue
		}
		for _, edit := range group.Edits {
			doc := edit.Target.GetDocument()
			edits[doc] = append(edits[doc], edit)
		}
	}
	return edits
}

// findUsers returns every rendered unit, top-level or not, that reads a file of contents.
func (v *verifier) findUsers(ctx context.Context, fsys vfs.FS, contents map[string][]byte) (users []user, err error) {
	isSeen := map[userID]bool{}
	addUser := func(u user) {
		readsEditedFile := func(input render.Input) bool { return contents[input.RealName] != nil }
		if !isSeen[getUserID(u.Unit)] && slices.ContainsFunc(u.Inputs, readsEditedFile) {
			isSeen[getUserID(u.Unit)] = true
			users = append(users, u)
		}
	}
	for _, unit := range v.workspace.Units {
		if unit.Output != nil {
			addUser(user{unit, roleNamed})
		}
	}
	for _, unit := range v.repository.units {
		addUser(user{loader.LoadedUnit{Unit: unit}, roleOther})
	}
	for _, topLevel := range slices.Clone(users) { // named units come first, so their parts get roleIncluded
		role := roleOtherIncluded
		if topLevel.role == roleNamed {
			role = roleIncluded
		}
		for _, entryFile := range v.Engine.ListIncludedEntryFiles(topLevel.Unit) {
			if isSeen[userID{realName: entryFile.RealName}] {
				continue
			}
			units, err := v.Engine.DiscoverEntryUnits(ctx, entryFile.ReplaceFS(fsys))
			if err != nil {
				return nil, err
			}
			for _, unit := range units {
				addUser(user{loader.LoadedUnit{Unit: unit}, role})
			}
			isSeen[userID{realName: entryFile.RealName}] = true
		}
	}
	return users, nil
}

// verifyUser renders u from overlay, and returns why the edits must be rejected, or nil.
func (v *verifier) verifyUser(ctx context.Context, u user, overlay editedRepository, edits editsByDocument) error {
	if u.role == roleNamed {
		after, ok := v.loadFromFS(ctx, u.Unit, overlay, loader.SkipUnknownKinds)
		if !ok || !slices.EqualFunc(u.Resources, after.Resources, edits.isEditedResource) {
			return fmt.Errorf("the edit would also change the output of %s in another way", u.Name)
		}
		return nil
	}
	before, ok := v.loadUnit(ctx, u.Unit, loader.KeepUnknownKinds)
	switch {
	case !ok && u.role == roleOther:
		return fmt.Errorf("it is also used by %s, which cannot be rendered, so the edit cannot be verified", u.Name)
	case !ok: // it works only as a part of another unit, which is verified
		return nil
	}
	after, ok := v.loadFromFS(ctx, u.Unit, overlay, loader.KeepUnknownKinds)
	if !ok || !v.isAcceptableChange(ctx, u.role, before, after) {
		return fmt.Errorf("it is also used by %s, whose output the edit would change", u.Name)
	}
	return nil
}

func (v *verifier) loadFromFS(
	ctx context.Context, unit *render.Unit, overlay editedRepository, mode loader.UnknownKindMode,
) (loaded loader.LoadedUnit, ok bool) {
	var editedUnit *render.Unit
	if unit.Delivery != nil {
		editedUnit = overlay.getUnits()[getUserID(unit)]
	} else {
		units, _ := v.Engine.DiscoverEntryUnits(ctx, unit.ReplaceFS(overlay.FS)) // without units, the edit is rejected
		editedUnit = indexUnits(units)[getUserID(unit)]
	}
	if editedUnit == nil {
		return loaded, false
	}
	return v.loadUnit(ctx, editedUnit, mode)
}

// userID identifies a unit whatever paths were named.
type userID struct{ realName, deliveryID, variant string }

func getUserID(unit *render.Unit) userID {
	return userID{unit.RealName, unit.Delivery.GetID(), unit.Variant}
}

func indexUnits(units []*render.Unit) map[userID]*render.Unit {
	byID := make(map[userID]*render.Unit, len(units))
	for _, unit := range units {
		byID[getUserID(unit)] = unit
	}
	return byID
}

// editedRepository is the repository with the edits. Only a delivered unit needs getUnits, which discovers all of it.
type editedRepository struct {
	vfs.FS
	getUnits func() map[userID]*render.Unit
}

func (v *verifier) newEditedRepository(ctx context.Context, overlay vfs.FS) editedRepository {
	return editedRepository{overlay, sync.OnceValue(func() map[userID]*render.Unit {
		input := v.repository.input
		input.FS = overlay
		units, _ := v.Engine.DiscoverUnits(ctx, input) // without units, the edits are rejected
		return indexUnits(units)
	})}
}

// loadUnit renders unit even if it is not relevant.
func (v *verifier) loadUnit(
	ctx context.Context, unit *render.Unit, mode loader.UnknownKindMode,
) (loaded loader.LoadedUnit, ok bool) {
	output := unit.RenderOutput(ctx, v.Engine.Limits, render.DemandRequired)
	return v.workspace.Loader.DecodeOutput(unit, output, mode), output.Failure == nil && !output.IsUncertain()
}

func (v *verifier) isAcceptableChange(ctx context.Context, role userRole, before, after loader.LoadedUnit) bool {
	oldWorkspace := v.workspace.Loader.NewWorkspace([]loader.LoadedUnit{before})
	if role != roleIncluded && !v.isFix {
		newWorkspace := v.workspace.Loader.NewWorkspace([]loader.LoadedUnit{after})
		result, err := v.Checker.DiffWorkspaces(ctx, diff.NewComparison(oldWorkspace, newWorkspace))
		return err == nil && len(result.Changes) == 0 && !finding.HasSeverityAtLeast(result.Findings, finding.Error)
	}
	groups, err := v.planGroups(ctx, oldWorkspace)
	ownEdits := editsByDocument{}
	for _, group := range groups { // also those that cannot be mapped to a source
		for _, edit := range group.Edits {
			ownEdits[edit.Target.GetDocument()] = append(ownEdits[edit.Target.GetDocument()], edit)
		}
	}
	return err == nil && slices.EqualFunc(before.Resources, after.Resources, func(old, current model.Resource) bool {
		// The edit to a part may depend on objects that only the including unit has.
		needsContext := role == roleIncluded && len(ownEdits[old.GetObject().Root.GetDocument()]) == 0
		return needsContext || ownEdits.isEditedResource(old, current) || editsByDocument{}.isEditedResource(old, current)
	})
}

// isEditedResource reports whether current equals old with edits applied. Of a Secret it compares only the contents,
// because a renderer may derive the name from the data.
func (edits editsByDocument) isEditedResource(old, current model.Resource) bool {
	oldObject, currentObject := old.GetObject(), current.GetObject()
	if _, isSecret := old.(*model.Secret); isSecret {
		return slices.EqualFunc(oldObject.GetExtras().Contents, currentObject.GetExtras().Contents, edits.isEditedResource)
	}
	return oldObject.Root.ApplyEdits(edits[oldObject.Root.GetDocument()]).Equal(currentObject.Root.ToValue())
}
