package diff

import (
	"cmp"
	"path"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// coverage finds the unreadable inputs of one side that may contain an object of the other side.
type coverage struct{ byKey, byRoot, byDelivery map[string]model.Resource }

func newCoverage(entries []loader.Entry) coverage {
	c := coverage{map[string]model.Resource{}, map[string]model.Resource{}, map[string]model.Resource{}}
	for _, entry := range entries {
		input, ok := entry.Resource.(*model.UnreadableObject)
		if ok && (input.IsOmission || input.IsUnsupportedKind || input.Problem.Cause == manifest.Cyclic) {
			continue
		}
		c.byKey[entry.Unit.Key] = entry.Resource
		switch root := entry.Scope.ID.Root; {
		case !entry.Unit.IsRendered() && (root == plainRoot || entry.Unit.Delivery != nil): // files are independent
		case entry.Unit.Delivery != nil:
			c.byDelivery[entry.Unit.Delivery.ID] = entry.Resource
		default:
			c.byRoot[root] = entry.Resource
		}
		if entry.Unit.Output == nil {
			for _, input := range entry.Unit.Inputs {
				c.byKey[input.Key] = entry.Resource
			}
		}
	}
	return c
}

// findInput returns the input that may contain entry, or nil. root is that of entry, as the other side names it.
func (c coverage) findInput(entry loader.Entry, root string) model.Resource {
	if len(c.byKey) == 0 {
		return nil
	}
	if d := entry.Unit.Delivery; d != nil {
		if input := c.findDeliveryInput(d); input != nil || entry.Unit.IsRendered() {
			return input
		}
	}
	for _, input := range []model.Resource{c.byRoot[root], c.byKey[entry.Unit.Key]} {
		if input != nil {
			return input
		}
	}
	if root != plainRoot && c.byKey[root] != nil {
		return c.byKey[root]
	}
	for directory := entry.Unit.Key; directory != vfs.GetParent(directory); directory = path.Dir(directory) {
		// Only an unreadable directory, such as a submodule, has no content at all.
		if input, ok := c.byKey[directory].(*model.UnreadableObject); ok && input.Root.GetDocument().File.Text == "" {
			return input
		}
	}
	return nil
}

// findDeliveryInput returns the input that keeps d, or a delivery above it, from being rendered, or nil.
func (c coverage) findDeliveryInput(d *render.Delivery) model.Resource {
	if d == nil {
		return nil
	}
	return cmp.Or(c.byDelivery[d.ID], c.byKey[d.Source.Key], c.byRoot[d.Installation], c.findDeliveryInput(d.Parent))
}

// dropUncertainRemovals drops the removals of objects that may still exist in one of newEntries. It returns those
// inputs that hide a vSphere resource.
func (c *Comparison) dropUncertainRemovals(newEntries []loader.Entry) (hidesRemoval map[model.Resource]bool) {
	hidesRemoval = map[model.Resource]bool{}
	inputs := newCoverage(newEntries)
	hasUnknownName := map[[2]string]bool{}
	for _, pair := range c.Pairs {
		// Only an object with a Template is reported as not checked.
		object := pair.GetCurrentSide().GetObject()
		if pair.Before.Resource == nil && object.HasUnknownIdentity() && object.GetExtras().Template != nil {
			hasUnknownName[[2]string{pair.After.Unit.Key, getSubject(pair.After).Kind}] = true
		}
	}
	c.Pairs = slices.DeleteFunc(c.Pairs, func(pair Pair) bool {
		if pair.After.Resource != nil {
			return false
		}
		if hasUnknownName[[2]string{pair.Before.Unit.Key, getSubject(pair.Before).Kind}] {
			return true // the new name may be the old one, and is reported as not checked
		}
		input := inputs.findInput(pair.Before, c.GetNewScope(pair.Before.Scope).ID.Root)
		if input != nil && model.IsVSphereResource(pair.Before.Resource) {
			hidesRemoval[input] = true
		}
		return input != nil
	})
	return hidesRemoval
}

// findUncertainAdditions returns those of oldEntries that may have contained a vSphere resource which appears as added.
func (c *Comparison) findUncertainAdditions(oldEntries []loader.Entry) (hidesAddition map[model.Resource]bool) {
	hidesAddition = map[model.Resource]bool{}
	inputs := newCoverage(slices.DeleteFunc(slices.Clone(oldEntries), func(entry loader.Entry) bool {
		return entry.Unit.IsRendered() // it failed to render, so nothing of it was applied
	}))
	for _, pair := range c.Pairs {
		if pair.Before.Resource == nil && len(inputs.byKey) > 0 && model.IsVSphereResource(pair.After.Resource) {
			hidesAddition[inputs.findInput(pair.After, pair.After.Scope.ID.Root)] = true
		}
	}
	return hidesAddition
}
