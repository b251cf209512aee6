package tags

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/rules"
	"github.com/kubectl-vzone/vzone/pkg/vcenter"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// Options configures SimulateChange.
type Options struct {
	// Inventory is the initial state of the vCenters. If it is nil, the state is synthesized from the manifests.
	Inventory *inventory.Inventory
	// IsLegacyController is true for a machine-controller that creates and deletes tags.
	IsLegacyController bool
}

// ResourceFinding is a finding and the resource that it refers to.
type ResourceFinding struct {
	*finding.Finding
	Resource model.Resource
}

// Result is the output of SimulateChange.
type Result struct {
	Findings []ResourceFinding
	// Trace has a line for each operation.
	Trace []string
	// ChangedResources are the resources that the change adds or edits.
	ChangedResources []loader.Entry
}

// sharedState is the state that all simulations of one change share.
type sharedState struct {
	Options
	// isSynthetic is true if the Inventory was synthesized from the manifests.
	isSynthetic bool
	owners      ownerIndex
}

// SimulateChange simulates the tag operations that the change in pairs triggers. Each operation that only a future
// deletion would trigger runs in a separate simulation.
func SimulateChange(ctx context.Context, pairs []diff.Pair, options Options) (Result, error) {
	p := buildPlan(pairs)
	shared := &sharedState{Options: options, isSynthetic: options.Inventory == nil}
	if shared.isSynthetic {
		shared.Inventory = synthesizeInventory(&p, options.IsLegacyController)
	}
	shared.owners = newOwnerIndex(shared.Inventory, &p)

	simulations := parallel.MapItems(shared.listScenarios(&p), func(runScenario func(*simulation)) *simulation {
		sim := &simulation{sharedState: shared, ctx: ctx, vCenters: map[*inventory.VCenter]*vCenterState{}}
		runScenario(sim)
		sim.finalizeResults()
		return sim
	})
	result := Result{ChangedResources: p.changedResources}
	var err error
	for _, sim := range simulations {
		result.Findings = append(result.Findings, sim.findings...)
		result.Trace = append(result.Trace, sim.trace...)
		err = cmp.Or(err, sim.err)
	}
	if err != nil {
		err = fmt.Errorf("the simulated vCenter failed: %w", err)
	}
	return result, err
}

// listScenarios returns one function for the change itself and one for each future deletion in p.
func (s *sharedState) listScenarios(p *plan) []func(*simulation) {
	scenarios := []func(*simulation){func(sim *simulation) { sim.runPlan(p) }}
	for _, t := range p.futureTeardowns {
		scenarios = append(scenarios, func(sim *simulation) {
			sim.isHypothetical = true
			sim.simulateTeardown(t)
		})
	}
	for _, removal := range p.futureRemovals {
		if s.isLegacy(removal.machineGroup) {
			scenarios = append(scenarios, func(sim *simulation) {
				sim.isHypothetical = true
				sim.simulateRemoval(removal)
			})
		}
	}
	return scenarios
}

func (s *sharedState) isLegacy(g machineGroup) bool {
	return s.IsLegacyController && g.Controller == vsphere.MachineController
}

// simulation is one run of a scenario, starting from the state in the Inventory.
type simulation struct {
	*sharedState
	ctx      context.Context
	vCenters map[*inventory.VCenter]*vCenterState
	// isHypothetical is true if the scenario is a future deletion, which the change does not trigger.
	isHypothetical bool
	// deferredChecks run at the end of the simulation, when it is known which objects remain.
	deferredChecks []func()

	findings []ResourceFinding
	trace    []string
	err      error
}

// vCenterState is the state of one vCenter during a simulation.
type vCenterState struct {
	*inventory.VCenter
	ctx context.Context
	// destroyedObjects is tracked here because vcsim keeps the tag attachments of a destroyed object.
	destroyedObjects  map[*inventory.Object]bool
	deletedCategories map[*inventory.Category]bool
	// deletionNodes maps each deleted tag to the manifest node that causes its deletion.
	deletionNodes map[*inventory.Tag]manifest.Node
	// lazySimulator is nil until getSimulator is called.
	lazySimulator *vcenter.Simulator
}

func (sim *simulation) runPlan(p *plan) {
	for _, removal := range p.removals {
		sim.simulateRemoval(removal)
	}
	for _, t := range p.teardowns {
		sim.simulateTeardown(t)
	}
	for _, creation := range p.creations {
		sim.simulateCreation(creation)
	}
	for _, removal := range p.postSurgeRemovals {
		sim.simulateRemoval(removal)
	}
	for _, g := range p.unchangedGroups {
		sim.checkDeletedTags(g)
	}
}

func (sim *simulation) finalizeResults() {
	for _, runCheck := range sim.deferredChecks {
		runCheck()
	}
	for _, s := range sim.vCenters {
		if s.lazySimulator != nil {
			sim.err = errors.Join(sim.err, s.lazySimulator.Err)
		}
	}
	sim.vCenters = nil
	sim.deferredChecks = nil
}

// getVCenter returns the state of the vCenter that server names. If the Inventory has no such vCenter, it reports a
// finding for resource and returns nil.
func (sim *simulation) getVCenter(resource model.Resource, server vsphere.Field) *vCenterState {
	v := sim.Inventory.FindVCenter(server.Text)
	if v == nil {
		sim.runPass(rules.UnknownVCenterRule, resource, func(p *rule.Pass) { ruleutil.ReportUnknownVCenter(p, server) })
		return nil
	}
	if sim.vCenters[v] == nil {
		sim.vCenters[v] = &vCenterState{
			VCenter:           v,
			ctx:               sim.ctx,
			destroyedObjects:  map[*inventory.Object]bool{},
			deletedCategories: map[*inventory.Category]bool{},
			deletionNodes:     map[*inventory.Tag]manifest.Node{},
		}
	}
	return sim.vCenters[v]
}

func (sim *simulation) runPass(findingRule *rule.Rule, resource model.Resource, report func(*rule.Pass)) {
	p := rule.Pass{Rule: findingRule, Resource: resource, Inventory: sim.Inventory}
	report(&p)
	for _, f := range p.Findings {
		sim.findings = append(sim.findings, ResourceFinding{f, resource})
	}
}

// reportFinding adds a finding of findingRule at node. In a hypothetical scenario it is downgraded to a warning.
func (sim *simulation) reportFinding(
	findingRule *rule.Rule, resource model.Resource, node manifest.Node, format string, args ...any,
) (builder rule.FindingBuilder) {
	sim.runPass(findingRule, resource, func(p *rule.Pass) {
		builder = p.ReportFinding(node, format, args...)
		if sim.isHypothetical {
			builder.DowngradeToWarning()
		}
	})
	return builder
}

func (sim *simulation) traceOperation(s *vCenterState, resource model.Resource, format string, args ...any) {
	prefix := ""
	if sim.isHypothetical {
		prefix = "if deleted: "
	}
	operation := fmt.Sprintf(format, args...)
	sim.trace = append(sim.trace, fmt.Sprintf("%s: %s: %s%s", s, resource.GetObject().GetSubject(), prefix, operation))
}

func (s *vCenterState) getSimulator() *vcenter.Simulator {
	if s.lazySimulator == nil {
		s.lazySimulator = vcenter.NewSimulator(s.ctx)
	}
	return s.lazySimulator
}

func (s *vCenterState) String() string { return cmp.Or(s.Server, "the vCenter") }

// filterRemaining returns the elements of objects that the simulation has not destroyed.
func (s *vCenterState) filterRemaining(objects []*inventory.Object) []*inventory.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *inventory.Object) bool { return s.destroyedObjects[o] })
}
