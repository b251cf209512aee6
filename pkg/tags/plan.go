// Package tags simulates on vcsim the tag operations that controllers would perform for a change, and reports the
// failures and data loss that result.
package tags

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// machineGroup is a tag assignment and the resource that defines its machines.
type machineGroup struct {
	vsphere.TagAssignment
	resource model.Resource
}

// machineRemoval is the deletion of the machines of a group.
type machineRemoval struct {
	machineGroup
	// isPartial is true if only some machines are deleted. Which ones is unknown.
	isPartial bool
	// cause describes the part of the change that deletes the machines.
	cause string
	// reportTarget is the group whose nodes the findings point to.
	reportTarget machineGroup
}

// machineCreation is the creation or reconciliation of the machines of a group.
type machineCreation struct {
	machineGroup
	// addsMachines is true if at least one machine is created.
	addsMachines bool
}

type teardown struct {
	vsphere.Teardown
	resource model.Resource
}

// plan lists the operations that a change triggers, in simulation order. Removals are first, because a controller
// retries a failed creation.
type plan struct {
	removals  []machineRemoval
	teardowns []teardown
	creations []machineCreation
	// postSurgeRemovals are the old machines of rollouts that create the new machines first.
	postSurgeRemovals []machineRemoval

	// The change does not trigger these operations, but a future deletion would.
	futureRemovals  []machineRemoval
	futureTeardowns []teardown

	// oldGroups are all groups before the change.
	oldGroups       []machineGroup
	unchangedGroups []machineGroup
	// changedResources are the added and modified resources.
	changedResources []loader.Entry
}

// listMachineGroups returns the distinct machine groups of the resource in entry.
func listMachineGroups(entry loader.Entry) (groups []machineGroup) {
	provider, ok := entry.Resource.(vsphere.TagAssignmentProvider)
	if !ok || entry.GetObject().IsPartial {
		return nil
	}
	for _, assignment := range provider.ListTagAssignments(entry.Scope) {
		g := machineGroup{assignment, entry.Resource}
		isDuplicate := func(other machineGroup) bool { return hasSameTags(g, other) && g.List.IsSameNode(other.List) }
		if !slices.ContainsFunc(groups, isDuplicate) {
			groups = append(groups, g)
		}
	}
	return groups
}

func hasSameTags(a, b machineGroup) bool {
	return a.Server.Text == b.Server.Text && slices.EqualFunc(a.Entries, b.Entries, func(a, b vsphere.TagEntry) bool {
		return a.ID.Text == b.ID.Text && a.Name.Text == b.Name.Text && a.Category.Text == b.Category.Text
	})
}

func getTeardown(entry loader.Entry) (teardown, bool) {
	if provider, ok := entry.Resource.(vsphere.TeardownProvider); ok && !entry.GetObject().IsPartial {
		if t := provider.GetTeardown(); t != nil {
			return teardown{*t, entry.Resource}, true
		}
	}
	return teardown{}, false
}

// groupPair is a diff.Pair with its machine groups before and after the change.
type groupPair struct {
	diff.Pair
	before, after []machineGroup
	// isUnaffected is true if the change does not affect the groups.
	isUnaffected bool
}

func newGroupPair(pair diff.Pair) groupPair {
	groups := groupPair{Pair: pair, before: listMachineGroups(pair.Before), after: listMachineGroups(pair.After)}
	groups.isUnaffected = pair.Before.Resource == pair.After.Resource && len(groups.after) == 0 ||
		pair.Before.Resource != nil && pair.After.Resource != nil &&
			slices.EqualFunc(groups.before, groups.after, hasSameTags) && isUnchanged(pair)
	return groups
}

func buildPlan(pairs []diff.Pair) (p plan) {
	const pairsPerBatch = 64
	batches := parallel.StreamBatches(pairs, pairsPerBatch, func(batch []diff.Pair) []groupPair {
		groupPairs := make([]groupPair, len(batch))
		for i, pair := range batch {
			groupPairs[i] = newGroupPair(pair)
		}
		return groupPairs
	})
	for batch := range batches {
		for _, groups := range batch {
			p.addPair(groups)
		}
	}
	return p
}

func (p *plan) addPair(groups groupPair) {
	pair := groups.Pair
	before, after := groups.before, groups.after
	p.oldGroups = append(p.oldGroups, before...)
	switch {
	case pair.After.Resource == nil:
		for _, g := range before {
			p.removals = append(p.removals, machineRemoval{machineGroup: g, reportTarget: g, cause: "deleting it"})
		}
		if t, hasTeardown := getTeardown(pair.Before); hasTeardown && !t.IsTriggeredByCreation {
			p.teardowns = append(p.teardowns, t)
		}
		return
	case groups.isUnaffected:
		p.unchangedGroups = append(p.unchangedGroups, after...)
		return
	}
	p.changedResources = append(p.changedResources, pair.After)
	if t, hasTeardown := getTeardown(pair.After); hasTeardown && t.IsTriggeredByCreation {
		p.teardowns = append(p.teardowns, t)
	} else if hasTeardown && !t.InfraID.IsEmpty() {
		p.futureTeardowns = append(p.futureTeardowns, t)
	}
	for _, g := range after {
		if g.Controller == vsphere.MachineController && len(before) == 1 {
			p.addUpdate(pair, before[0], g)
		} else {
			p.creations = append(p.creations, machineCreation{g, g.Replicas > 0})
			p.futureRemovals = append(p.futureRemovals, machineRemoval{machineGroup: g, reportTarget: g})
		}
	}
}

// isUnchanged reports whether pair has no semantic change and no rollout. A non-semantic edit can trigger a rollout.
func isUnchanged(pair diff.Pair) bool {
	hasRollout, _ := detectRollout(pair)
	return !hasRollout && len(pair.ListChanges()) == 0 && pair.After.GetObject().ServedVersion != nil
}

func detectRollout(pair diff.Pair) (hasRollout, hasSurge bool) {
	provider, ok := pair.After.Resource.(vsphere.RolloutDetector)
	if ok && pair.Before.Resource != pair.After.Resource {
		return provider.DetectRollout(pair.Before.Resource)
	}
	return false, false
}

// addUpdate plans an edit for machine-controller, the only controller that modifies tags when it deletes a machine.
func (p *plan) addUpdate(pair diff.Pair, before, after machineGroup) {
	hasRollout, hasSurge := detectRollout(pair)
	removal := machineRemoval{machineGroup: before, reportTarget: after, cause: "the rollout of this edit"}
	switch {
	case hasRollout && hasSurge:
		p.postSurgeRemovals = append(p.postSurgeRemovals, removal)
	case hasRollout:
		p.removals = append(p.removals, removal)
	case after.Replicas < before.Replicas:
		removal.cause = "scaling it down"
		removal.isPartial = after.Replicas > 0
		p.removals = append(p.removals, removal)
	default:
		p.futureRemovals = append(p.futureRemovals, machineRemoval{machineGroup: after, reportTarget: after})
	}
	addsMachines := after.Replicas > before.Replicas || hasRollout && after.Replicas > 0
	p.creations = append(p.creations, machineCreation{after, addsMachines})
}
