package zones

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// PoolKey identifies an object that defines machines, as a [finding.Impact] does.
type PoolKey struct {
	finding.Subject
	Cluster string
}

// PoolChange is the machines that one object defines on each side of a change.
type PoolChange struct {
	Before, After Pool
	// Delivery is the [finding.Root.Description] of the object.
	Delivery string
}

// Pool is the machines of one object. The zero value is an object that does not exist.
type Pool struct {
	IsPresent bool
	// IsUnknown is set if the object has machines that cannot be computed.
	IsUnknown bool
	Sets      []vsphere.MachineSet
}

// FindPoolChanges returns the machines of the objects of comparison that impacts refer to.
func FindPoolChanges(comparison *diff.Comparison, impacts []finding.Impact) map[PoolKey]PoolChange {
	hasImpact := map[finding.Subject]bool{}
	for _, impact := range impacts {
		hasImpact[impact.Subject] = true
	}
	oldNames, newNames := NewNamer(comparison.Before), NewNamer(comparison.After)
	changes := map[PoolKey]PoolChange{}
	for _, pair := range comparison.Pairs {
		current := pair.GetCurrentSide()
		key := PoolKey{Subject: current.GetObject().GetSubject()}
		if !hasImpact[key.Subject] {
			continue
		}
		names := newNames
		if pair.After.Resource == nil {
			names = oldNames
		}
		key.Cluster, _ = names.GetClusterName(current)
		// The removal and the addition of an object that moves can have the same key.
		change := changes[key]
		change.Delivery = current.GetRoot().Description
		if pair.Before.Resource != nil {
			change.Before = newPool(pair.Before)
		}
		if pair.After.Resource != nil {
			change.After = newPool(pair.After)
		}
		changes[key] = change
	}
	return changes
}

func newPool(entry loader.Entry) Pool {
	machines := getMachines(entry)
	hasInvalidNumber := slices.ContainsFunc(machines.Sets, func(set vsphere.MachineSet) bool { return set.HasInvalidNumber() })
	return Pool{IsPresent: true, IsUnknown: machines.UnknownReason != "" || hasInvalidNumber, Sets: machines.Sets}
}

// CountClusters returns the number of clusters that the new side of comparison defines, plus those that it removes.
func CountClusters(comparison *diff.Comparison) int {
	getOwner := func(pair diff.Pair) model.Resource {
		owner := getMachines(pair.GetCurrentSide()).Cluster
		if pair.After.Resource == nil && owner != pair.Before.Resource {
			return nil // the cluster of a removed pool may still exist
		}
		return owner
	}
	isOwner := map[model.Resource]bool{}
	for _, owner := range parallel.MapItems(comparison.Pairs, getOwner) {
		if owner != nil {
			isOwner[owner] = true
		}
	}
	return len(isOwner)
}
