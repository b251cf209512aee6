package diff

import (
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// addChangedPatches reports each object whose patches of vSphere objects in another cluster change.
func (c *Comparison) addChangedPatches() {
	getPatches := func(resource model.Resource) *manifest.Value {
		if patcher, ok := resource.(model.Patcher); ok && patcher.GetPatches().Len() > 0 {
			return patcher.GetPatches().ToValue()
		}
		return nil
	}
	hasVSphereTarget := func(patches *manifest.Value) bool {
		return patches != nil && c.After.Loader.Registry.ClassifyText(patches.FormatYAML()) == model.Relevant
	}
	for _, pair := range c.Pairs {
		if pair.Before.Resource == pair.After.Resource {
			continue
		}
		before, after := getPatches(pair.Before.Resource), getPatches(pair.After.Resource)
		if before.Equal(after) || !hasVSphereTarget(before) && !hasVSphereTarget(after) {
			continue
		}
		object := pair.GetCurrentSide().GetObject()
		input := &model.UnreadableObject{Object: &model.Object{Root: object.GetNameNode()}, Problem: &manifest.Problem{
			Cause:   manifest.Inaccessible,
			Message: object.GetSubject().String() + " patches vSphere objects that are not among the files",
		}}
		c.UncheckedChanges = append(c.UncheckedChanges, UncheckedChange{Entry: pair.GetCurrentSide(), Input: input, IsRelevant: true})
	}
}
