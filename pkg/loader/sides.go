package loader

import (
	"context"
	"regexp"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// LoadSides loads the two sides of a change. A unit with the same output on both is decoded once, so the workspaces
// share its resources. Any other unit keeps its objects of unknown kinds, whose changes a diff lists.
func (l *Loader) LoadSides(ctx context.Context, oldUnits, newUnits []*render.Unit) (before, after *Workspace, err error) {
	oldIndexes := matchUnits(oldUnits, newUnits)
	oldLoaded := make([]LoadedUnit, len(oldUnits))
	newLoaded, err := MapUnits(ctx, l, newUnits, func(unit *render.Unit) LoadedUnit {
		i, hasOldUnit := oldIndexes[unit]
		if !hasOldUnit {
			return l.loadChangedUnit(ctx, unit)
		}
		var loaded LoadedUnit
		oldLoaded[i], loaded = l.loadUnitPair(ctx, oldUnits[i], unit)
		return loaded
	})
	if err != nil {
		return nil, nil, err
	}
	var removedIndexes []int
	for i, loaded := range oldLoaded {
		if loaded.Unit == nil {
			removedIndexes = append(removedIndexes, i)
		}
	}
	removed, err := parallel.MapUntilCanceled(ctx, removedIndexes, func(i int) LoadedUnit {
		return l.loadChangedUnit(ctx, oldUnits[i])
	})
	if err != nil {
		return nil, nil, err
	}
	for j, i := range removedIndexes {
		oldLoaded[i] = removed[j]
	}
	return l.NewWorkspace(oldLoaded), l.NewWorkspace(newLoaded), nil
}

// matchUnits returns, for each of newUnits that has one, the index of the old unit with the same ID.
func matchUnits(oldUnits, newUnits []*render.Unit) map[*render.Unit]int {
	unmatched := make(map[render.UnitID]int, len(oldUnits))
	for i, unit := range oldUnits {
		unmatched[unit.GetID()] = i
	}
	oldIndexes := make(map[*render.Unit]int, len(newUnits))
	for _, unit := range newUnits {
		id := unit.GetID()
		if i, found := unmatched[id]; found {
			oldIndexes[unit] = i
			delete(unmatched, id)
		}
	}
	return oldIndexes
}

func (l *Loader) loadChangedUnit(ctx context.Context, unit *render.Unit) LoadedUnit {
	return l.decodeChangedOutput(unit, unit.RenderOutput(ctx, l.Limits, getChangedDemand(unit)))
}

func (l *Loader) decodeChangedOutput(unit *render.Unit, output render.Output) LoadedUnit {
	loaded := l.DecodeOutput(unit, output, KeepUnknownKinds)
	loaded.ChangedFiles = unit.ListInputFiles()
	if !unit.IsRendered() && output.File != nil {
		loaded.ChangedFiles = []*manifest.File{output.File}
	}
	return loaded
}

// indirectKindPattern matches the kinds whose removal can delete a cluster that another unit defines.
var indirectKindPattern = regexp.MustCompile(`\bkind"?: *["']?(Namespace|Project)`)

// getChangedDemand renders a changed unit that has no vSphere content, if it may define such a kind.
func getChangedDemand(unit *render.Unit) render.Demand {
	for _, input := range unit.Inputs {
		if indirectKindPattern.MatchString(input.File.Text) {
			return render.DemandOptional
		}
	}
	return render.DemandNone
}

func (l *Loader) loadUnitPair(ctx context.Context, oldUnit, newUnit *render.Unit) (before, after LoadedUnit) {
	demand := render.DemandNone
	if oldUnit.Digest != newUnit.Digest || !oldUnit.HasSameSettings(newUnit) {
		demand = max(getChangedDemand(oldUnit), getChangedDemand(newUnit))
	}
	newDemand := demand
	if oldUnit.IsRelevant { // it stays so, which makes it an error to break it
		newDemand = render.DemandRequired
	}
	newOutput := newUnit.RenderOutput(ctx, l.Limits, newDemand)
	if !oldUnit.HasSameOutput(newUnit, newOutput) {
		oldOutput := oldUnit.RenderOutput(ctx, l.Limits, demand)
		// A rendered unit with the same output may have changed in an omission, or in a variable of another unit.
		isSameText := oldOutput.File != nil && newOutput.File != nil && oldOutput.File.Text == newOutput.File.Text
		if newUnit.IsRendered() || !isSameText || !oldUnit.HasSameSettings(newUnit) {
			before, after = l.decodeChangedOutput(oldUnit, oldOutput), l.decodeChangedOutput(newUnit, newOutput)
			if HasVSphereContent(before.Resources) || HasVSphereContent(after.Resources) { // the defaults are in use
				before.dropMissingValuesNote()
				after.dropMissingValuesNote()
			}
			return before, after
		}
	}
	after = l.DecodeOutput(newUnit, newOutput, SkipUnknownKinds)
	before = after
	if oldUnit.Delivery != nil { // its policy may differ
		before.Unit = oldUnit
	}
	return before, after
}
