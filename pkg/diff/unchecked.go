package diff

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/source"
)

// UncheckedChange is a change to something that could not be evaluated.
type UncheckedChange struct {
	// Entry has the resource that the change affects. Input is that resource, or its unknown values.
	loader.Entry
	Input *model.UnreadableObject
	// IsRelevant is set if the input has vSphere content.
	IsRelevant bool
	// IsRepair is set if the input has an error, or no output, only on the old side.
	IsRepair bool
	// Cause, if set, is the changed file that the input reads.
	Cause manifest.Node
}

// isUnreadable reports whether entry has no kind, because it is invalid or could not be decoded.
func isUnreadable(entry loader.Entry) bool { return entry.GetObject().Type == nil }

// getContentKey is equal for an unreadable entry that both sides have unchanged.
func getContentKey(entry loader.Entry, counterparts map[string]string) [2]string {
	root := translateScope(entry.Scope.ID, counterparts).Root
	if input, ok := entry.Resource.(*model.UnreadableObject); ok && input.Digest != "" {
		return [2]string{root, input.Digest}
	}
	return [2]string{root, entry.Unit.Key + entry.GetObject().Root.GetDocument().GetText()}
}

// listChangedUnreadableEntries returns the unreadable entries of each side that the other does not have unchanged.
func (c *Comparison) listChangedUnreadableEntries() (oldEntries, newEntries []loader.Entry) {
	counts := map[[2]string]int{}
	for _, pair := range c.Pairs {
		if pair.Before.Resource == pair.After.Resource {
			continue
		}
		if pair.Before.Resource != nil && isUnreadable(pair.Before) {
			oldEntries = append(oldEntries, pair.Before)
			counts[getContentKey(pair.Before, c.roots.before.counterparts)]++
		}
		if pair.After.Resource != nil && isUnreadable(pair.After) {
			newEntries = append(newEntries, pair.After)
		}
	}
	newEntries = slices.DeleteFunc(newEntries, func(entry loader.Entry) bool {
		key := getContentKey(entry, nil)
		counts[key]--
		return counts[key] >= 0
	})
	oldEntries = slices.DeleteFunc(oldEntries, func(entry loader.Entry) bool {
		key := getContentKey(entry, c.roots.before.counterparts)
		counts[key]--
		return counts[key] < 0
	})
	return oldEntries, newEntries
}

// findUncheckedChanges sets c.UncheckedChanges, and drops the removals that they make uncertain.
func (c *Comparison) findUncheckedChanges() {
	oldEntries, newEntries := c.listChangedUnreadableEntries()
	c.hidesRemoval = c.dropUncertainRemovals(newEntries)
	hidesAddition := c.findUncertainAdditions(oldEntries)
	isReported := map[model.Resource]bool{}
	isReportedKey := map[string]bool{}
	for _, entry := range newEntries {
		if input, ok := entry.Resource.(*model.UnreadableObject); ok && input.IsUnchecked() {
			isRelevant := input.Relevance == model.Relevant || c.hidesRemoval[input]
			c.UncheckedChanges = append(c.UncheckedChanges, UncheckedChange{Entry: entry, Input: input, IsRelevant: isRelevant})
			isReported[input] = true
			isReportedKey[entry.Unit.Key] = isReportedKey[entry.Unit.Key] || isRelevant
		}
	}
	for _, entry := range oldEntries {
		input, ok := entry.Resource.(*model.UnreadableObject)
		// kubectl rejected invalid syntax too.
		if ok && input.Problem.Cause != manifest.InvalidSyntax && input.Problem.Cause != manifest.Cyclic {
			c.addOldInput(entry, input, hidesAddition[input], isReportedKey)
		}
	}
	c.addRemovalsFromInvalidInputs(oldEntries, newEntries)
	c.addChangedPlaceholders(isReported)
	c.addChangedVariables(isReported)
	c.addChangedPatches()
}

// HidesRemoval reports whether input, of the new side, may no longer have a vSphere resource of the old side.
func (c *Comparison) HidesRemoval(input *model.UnreadableObject) bool { return c.hidesRemoval[input] }

// addOldInput reports input, which the change removes or replaces, unless its replacement is reported.
func (c *Comparison) addOldInput(
	entry loader.Entry, input *model.UnreadableObject, hidesAddition bool, isReportedKey map[string]bool,
) {
	// The repair of an input with an error must be able to pass.
	isRelevant := input.IsUnchecked() && (input.Relevance == model.Relevant || hidesAddition)
	if isRelevantChange, isReported := isReportedKey[entry.Unit.Key]; isReported && (isRelevantChange || !isRelevant) {
		return
	}
	change := UncheckedChange{Entry: entry, Input: describeOldInput(input), IsRelevant: isRelevant}
	change.IsRepair = !source.IsReadFailure(input.Problem) && (!input.IsUnchecked() || c.isRenderedAfterRepair(entry))
	c.UncheckedChanges = append(c.UncheckedChanges, change)
}

// describeOldInput returns a copy of input that is reported as not checked, with a message that names the old side.
func describeOldInput(input *model.UnreadableObject) *model.UnreadableObject {
	problem := &manifest.Problem{
		Cause:   manifest.Inaccessible,
		Message: "what this change does here is unknown, because of the old side: " + input.Problem.Message,
	}
	if input.Problem.Cause == manifest.UnrenderedTemplate {
		problem.Cause = manifest.UnrenderedTemplate
	}
	return &model.UnreadableObject{Object: input.Object, Problem: problem}
}

// addChangedPlaceholders reports each object whose unknown values change, or that changes and has an unknown name.
func (c *Comparison) addChangedPlaceholders(isReported map[model.Resource]bool) {
	for _, pair := range c.Pairs {
		if pair.Before.Resource == pair.After.Resource {
			continue
		}
		entry := pair.GetCurrentSide()
		if entry.GetObject().GetExtras().Template == nil && pair.Before.Resource != nil {
			entry = pair.Before
		}
		object := entry.GetObject()
		template := object.GetExtras().Template
		if template == nil {
			continue
		}
		isAffected := object.HasUnknownIdentity()
		if pair.Before.Resource != nil && pair.After.Resource != nil {
			before, after := pair.Before.GetObject(), pair.After.GetObject()
			isAffected = isAffected && !before.Root.Equal(after.Root) ||
				model.FormatUnknownValues(before) != model.FormatUnknownValues(after)
		}
		if !isAffected {
			continue
		}
		isReported[template] = true
		if entry.Resource == pair.Before.Resource {
			template = describeOldInput(template)
		}
		c.UncheckedChanges = append(c.UncheckedChanges, UncheckedChange{Entry: entry, Input: template, IsRelevant: true})
	}
}
