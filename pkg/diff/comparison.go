// Package diff matches the resources of two workspaces, and compares them semantically.
package diff

import (
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// Comparison is two workspaces with their resources matched. It is immutable.
type Comparison struct {
	Before, After *loader.Workspace
	Pairs         []Pair
	// UncheckedChanges are the parts of the change that could not be evaluated.
	UncheckedChanges []UncheckedChange
	// IsLive is set if Before was read from a cluster, so its objects are known to exist.
	IsLive bool

	roots              *rootMapping
	deliveries         *deliveryMapping
	getRenderedUnitIDs func() map[render.UnitID]bool
	hidesRemoval       map[model.Resource]bool
}

// NewComparison matches the resources of before and after.
func NewComparison(before, after *loader.Workspace) *Comparison {
	c := &Comparison{Before: before, After: after, roots: newRootMapping(before, after)}
	c.getRenderedUnitIDs = sync.OnceValue(func() map[render.UnitID]bool { return indexRenderedUnits(after) })
	c.deliveries = newDeliveryMapping(c.roots)
	oldEntries, newEntries := c.deliveries.dropUndeliveredEntries(c.roots.listDeliveredEntries())
	c.Pairs = c.deliveries.splitMoves(c.roots.splitMoves(matchEntries(oldEntries, newEntries, c.roots)))
	addOverriddenObjects(c.Pairs)
	c.findUncheckedChanges()
	c.addRetentionReasons()
	c.addIndirectRemovals()
	return c
}

// GetOldScope returns the scope of c.Before that corresponds to scope, which is one of c.After.
func (c *Comparison) GetOldScope(scope *model.Scope) *model.Scope {
	return c.Before.GetScope(translateScope(scope.ID, c.roots.after.counterparts))
}

// GetNewScope returns the scope of c.After that corresponds to scope, which is one of c.Before.
func (c *Comparison) GetNewScope(scope *model.Scope) *model.Scope {
	return c.After.GetScope(translateScope(scope.ID, c.roots.before.counterparts))
}

// Pair is one resource before and after a change. The Resource of a side that does not have it is nil.
type Pair struct {
	Before, After loader.Entry
	// IsMoved is set if the two sides have roots that may deliver to different clusters.
	IsMoved bool
	// Removal is set for a removal that is not simply a deleted document.
	Removal *Removal
}

// Removal explains the removal of an object.
type Removal struct {
	Reason string
	// Node, if set, is the cause.
	Node manifest.Node
	// IsRetained is set if the object stays in the cluster, and IsEnforced if it is deleted whatever its annotations say.
	IsRetained, IsEnforced bool
}

// GetCurrentSide returns After, or Before if the resource is removed.
func (p Pair) GetCurrentSide() loader.Entry {
	if p.After.Resource == nil {
		return p.Before
	}
	return p.After
}

// IsRetained reports whether p removes an object from the files, but not from the cluster.
func (p Pair) IsRetained() bool { return p.Removal != nil && p.Removal.IsRetained }
