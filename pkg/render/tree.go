package render

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// The limits on the deliveries of one side.
const (
	maxDeliveryDepth = 16
	maxDeliveryCount = 100_000
	// maxRecursionCount bounds the units that render a source which one of their ancestors renders too.
	maxRecursionCount = 1000
)

// deliveryTree is the deliveries that one seed starts, with their units.
type deliveryTree struct {
	seedName     string
	seeds        []*Unit
	installation string
	rank         int
	isCurrent    bool

	units []*Unit
	// isOwned has the real names of the files that units read.
	isOwned map[string]bool
	// objects has the seeds and units. looseObjects is set for a loose file, which may refer to other loose files.
	objects, looseObjects *objectIndex
	deliveriesByID        map[string][]*Delivery
	// unitKeys has the keys of the rendered units of each delivery.
	unitKeys map[*Delivery][]string
}

// computeRank is lowest for a seed that defines a source, as a bootstrap does, and then for one near the top.
func (t *deliveryTree) computeRank() int {
	definesSource := func(text string) bool { return strings.Contains(text, "\nkind: GitRepository") }
	isSourceInput := func(input Input) bool { return definesSource(input.File.Text) }
	for _, seed := range t.seeds {
		if definesSource(seed.GetText()) || slices.ContainsFunc(seed.Inputs, isSourceInput) {
			return 0
		}
	}
	return strings.Count(t.seedName, "/")
}

// expandTree alternates between rendering and planning until no new delivery appears.
func (x *expansion) expandTree(ctx context.Context, t *deliveryTree) {
	t.objects = newObjectIndex(x, t.seeds)
	t.isOwned = map[string]bool{}
	t.deliveriesByID = map[string][]*Delivery{}
	t.unitKeys = map[*Delivery][]string{}
	plans := x.selectFirstPlans(ctx, t, x.listPlans(ctx, t, t.seeds))
	for isLastAttempt := false; len(plans) > 0 && ctx.Err() == nil; {
		var waitingPlans []*Plan
		unitCount := len(t.units)
		for _, plan := range plans {
			plan.isLastAttempt = isLastAttempt
			plan.hasMissedObject = false
			units := x.findController(plan.Delivery.Object).PlanUnits(ctx, plan)
			if plan.hasMissedObject && !isLastAttempt {
				waitingPlans = append(waitingPlans, plan)
			} else {
				x.addUnits(t, plan, units)
			}
		}
		newUnits := t.units[unitCount:]
		t.objects.units = append(t.objects.units, newUnits...)
		isLastAttempt = len(newUnits) == 0
		plans = slices.Concat(waitingPlans, x.listPlans(ctx, t, newUnits))
	}
}

// selectFirstPlans returns plans, which are those of the seeds of t. If one of them delivers the seeds themselves, as a
// bootstrap does, it returns only that one, because the others are its children.
func (x *expansion) selectFirstPlans(ctx context.Context, t *deliveryTree, plans []*Plan) []*Plan {
	if len(plans) < 2 {
		return plans
	}
	for _, plan := range plans {
		isOwned := map[string]bool{}
		plan.isLastAttempt = true
		for _, unit := range x.findController(plan.Delivery.Object).PlanUnits(ctx, plan) {
			isOwned[unit.RealName] = true
			if unit.MayDeliver {
				unit.addOwnedPaths(isOwned)
			}
		}
		if t.seedName != "" && isOwned[t.seedName] {
			return []*Plan{plan}
		}
	}
	return plans
}

// listPlans returns a plan for each delivery among the objects of units.
func (x *expansion) listPlans(ctx context.Context, t *deliveryTree, units []*Unit) (plans []*Plan) {
	units = slices.DeleteFunc(slices.Clone(units), func(unit *Unit) bool { return !unit.MayDeliver })
	for i, roots := range x.listObjects(ctx, units) {
		unit := units[i]
		for _, root := range roots {
			if x.findController(root) == nil {
				continue
			}
			plan := &Plan{Environment: x.Environment, Namespace: getNamespace(unit, root), tree: t}
			plan.Delivery = &Delivery{
				Object: root, Source: unit, Parent: unit.Delivery, Installation: t.installation,
				Destination: unit.Delivery.GetDestination(),
			}
			if unit.Root != nil {
				plan.Repository = x.GetRepository(unit.Root)
			}
			plans = append(plans, plan)
		}
	}
	return plans
}

// addUnits adds the units of plan to t, unless t has the same delivery already.
func (x *expansion) addUnits(t *deliveryTree, plan *Plan, units []*Unit) {
	d := plan.Delivery
	isDuplicate := slices.ContainsFunc(t.deliveriesByID[d.ID], func(other *Delivery) bool {
		return other.Object.Get("spec").Equal(d.Object.Get("spec"))
	})
	problem := x.findLimitProblem(t, d, units)
	switch {
	case problem != nil:
		units = []*Unit{plan.NewUnit(Output{Failure: d.GetNameNode().NewProblemDocument(problem)}, problem.Message)}
	case isDuplicate || d.ID == d.Parent.GetID(): // a delivery may manage its own object
		return
	case len(units) == 0: // a diff finds the deliveries through their units
		units = []*Unit{plan.NewUnit(Output{File: &manifest.File{Name: d.Source.Name}}, "empty")}
	}
	t.deliveriesByID[d.ID] = append(t.deliveriesByID[d.ID], d)
	for _, unit := range units {
		unit.Delivery = d
		unit.ScopeRoot = d.GetScopeRoot()
		unit.addOwnedPaths(t.isOwned)
		if unit.MayDeliver {
			t.unitKeys[d] = append(t.unitKeys[d], unit.Key)
		}
	}
	t.units = append(t.units, units...)
}

// findLimitProblem returns why d, with its units, must not be followed, or nil.
func (x *expansion) findLimitProblem(t *deliveryTree, d *Delivery, units []*Unit) *manifest.Problem {
	newProblem := func(cause manifest.Cause, format string, arg any) *manifest.Problem {
		return &manifest.Problem{Cause: cause, Message: d.Description + " " + fmt.Sprintf(format, arg)}
	}
	x.deliveryCount++
	depth, isRecursive := 0, false
	for ancestor := d.Parent; ancestor != nil; ancestor = ancestor.Parent {
		if ancestor.ID == d.ID && depth > 0 {
			return newProblem(manifest.Cyclic, "and %s deliver each other; the cycle is followed once", d.Parent.Description)
		}
		depth++
		isRecursive = isRecursive || len(units) > 0 && slices.Contains(t.unitKeys[ancestor], units[0].Key)
	}
	if isRecursive {
		x.recursionCount++
	}
	switch {
	case depth >= maxDeliveryDepth:
		return newProblem(manifest.LimitExceeded, "is nested deeper than the limit of %d deliveries", maxDeliveryDepth)
	case isRecursive && x.recursionCount > maxRecursionCount:
		return newProblem(manifest.LimitExceeded, "exceeds the limit of %d recursive deliveries", maxRecursionCount)
	case x.deliveryCount > maxDeliveryCount:
		return newProblem(manifest.LimitExceeded, "exceeds the limit of %d deliveries", maxDeliveryCount)
	}
	return nil
}
