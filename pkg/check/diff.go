package check

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rules"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

// DiffWorkspaces returns the changes of comparison, their impacts, and the findings that they introduce.
func (c *Checker) DiffWorkspaces(ctx context.Context, comparison *diff.Comparison) (diff.Result, error) {
	r := c.newComparisonRun(comparison)
	result, err := r.checkPairs(ctx, comparison)
	result.Result = r.finalizeResult(result.Findings)
	return result, err
}

// ReviewChange is DiffWorkspaces with the findings of the tag simulation added.
func (c *Checker) ReviewChange(ctx context.Context, comparison *diff.Comparison) (diff.Result, error) {
	r := c.newComparisonRun(comparison)
	var result diff.Result
	var tagFindings []*finding.Finding
	group, ctx := errgroup.WithContext(ctx) // much of the simulation is serial, so the two run concurrently
	group.Go(func() (err error) {
		result, err = r.checkPairs(ctx, comparison)
		return err
	})
	group.Go(func() (err error) {
		isUnknownVCenter := func(f *finding.Finding, _ loader.Entry) bool { return f.Rule == rules.UnknownVCenterRule.Name }
		tagFindings, _, err = r.simulateTags(ctx, comparison, isUnknownVCenter)
		return err
	})
	err := group.Wait()
	result.Result = r.finalizeResult(append(result.Findings, tagFindings...))
	return result, err
}

// pairChecker checks the pairs of one comparison.
type pairChecker struct {
	*run
	*diff.Comparison
	oldNames, newNames *zones.Namer
	// isReportedInput has the inputs of the comparison's unchecked changes.
	isReportedInput map[manifest.Node]bool
	// clusterNames is the set of clusters that have a change or an impact.
	clusterNames sync.Map
}

// checkPairs returns a result whose findings are not finalized.
func (r *run) checkPairs(ctx context.Context, comparison *diff.Comparison) (result diff.Result, err error) {
	c := &pairChecker{
		run: r, Comparison: comparison, isReportedInput: map[manifest.Node]bool{},
		oldNames: zones.NewNamer(comparison.Before), newNames: zones.NewNamer(comparison.After),
	}
	for _, change := range comparison.UncheckedChanges {
		c.isReportedInput[change.Input.Root] = true
		result.Findings = append(result.Findings, r.reportUncheckedChange(change)...)
	}
	batchResults, err := parallel.CollectUntilCanceled(ctx, c.Pairs, batchSize, func(pairs []diff.Pair) []diff.Result {
		var batchResult diff.Result
		for _, pair := range pairs {
			c.checkPair(pair, &batchResult)
		}
		return []diff.Result{batchResult}
	})
	changes := make([][]diff.Change, len(batchResults))
	for i, batchResult := range batchResults {
		result.ExistingCount += batchResult.ExistingCount
		result.Findings = append(result.Findings, batchResult.Findings...)
		result.Impacts = append(result.Impacts, batchResult.Impacts...)
		changes[i] = batchResult.Changes
	}
	result.Changes = slices.Concat(changes...)
	slices.SortStableFunc(result.Impacts, func(a, b finding.Impact) int { return cmp.Compare(a.Effect, b.Effect) })
	for range c.clusterNames.Range {
		result.ClusterCount++
	}
	return result, err
}

// checkPair adds the changes, findings and impacts of pair to result.
func (c *pairChecker) checkPair(pair diff.Pair, result *diff.Result) {
	current := pair.GetCurrentSide()
	var findings []*finding.Finding
	var impacts []finding.Impact
	switch {
	case !model.IsSupported(current.Resource):
	case pair.After.Resource == nil:
		findings, impacts = c.checkRemoval(pair)
	default:
		findings, impacts = c.checkUpdate(pair)
		findings = append(findings, c.listIntroducedFindings(pair, &result.ExistingCount)...)
		findings = c.resolveUncertainFindings(findings, pair)
	}
	findings = c.applySuppressionsAndSeverities(findings, current)
	result.Findings = append(result.Findings, findings...)
	result.Findings = append(result.Findings, c.reportSuppressedFailure(pair.After, findings)...)
	changes := pair.ListChanges()
	if len(changes)+len(impacts) == 0 {
		return
	}
	clusterName := c.nameCluster(pair)
	for _, change := range changes {
		change.Cluster = clusterName
		result.Changes = append(result.Changes, change)
	}
	for _, impact := range impacts {
		impact.Cluster = clusterName
		result.Impacts = append(result.Impacts, impact)
	}
}

// nameCluster returns the display name of the cluster of pair, and counts it.
func (c *pairChecker) nameCluster(pair diff.Pair) string {
	names := c.newNames
	if pair.After.Resource == nil {
		names = c.oldNames
	}
	name, isCluster := names.GetClusterName(pair.GetCurrentSide())
	if isCluster {
		c.clusterNames.Store(name, true)
	}
	return name
}

// runChangeRules runs the rules and impact checks for a change from before to after, of which one may be absent.
func (c *pairChecker) runChangeRules(before, after loader.Entry) *rule.Pass {
	pass := &rule.Pass{Before: before.Scope, IsLive: c.IsLive}
	current := after.ScopedResource
	switch {
	case after.Resource == nil:
		current = model.ScopedResource{Resource: before.Resource, Scope: c.GetNewScope(before.Scope)}
	case before.Resource == nil:
		pass.Before = c.GetOldScope(after.Scope)
	}
	if current.GetObject().HasUnknownIdentity() { // the comparison reports it as not checked
		return pass
	}
	c.runRules(pass, current, func(check rule.Check) {
		if check.CheckChange != nil {
			check.CheckChange(pass, before.Resource, after.Resource)
		}
	})
	return pass
}

// checkUpdate returns the findings and impacts of the change rules for an object that the new side has.
func (c *pairChecker) checkUpdate(pair diff.Pair) ([]*finding.Finding, []finding.Impact) {
	findings := c.reportMove(pair)
	if pair.After.GetObject().IsPartial {
		return findings, nil
	}
	pass := c.runChangeRules(pair.Before, pair.After)
	impacts := slices.DeleteFunc(pass.Impacts, func(impact finding.Impact) bool {
		return impact.Effect == finding.EffectResize && (hasWrongType(pair.Before) || hasWrongType(pair.After))
	})
	return slices.Concat(findings, pass.Findings, c.reportDestructiveImpact(pass, impacts)), impacts
}

// hasWrongType reports whether entry has a value of the wrong type or a placeholder for a number, which is read as 0.
func hasWrongType(entry loader.Entry) bool {
	isWrongType := func(v schema.Violation) bool { return v.Class == schema.WrongType }
	return entry.Resource != nil && slices.ContainsFunc(entry.GetObject().Violations, isWrongType)
}

// listIntroducedFindings returns the lint findings of pair.After that pair.Before does not have. It adds the number
// of the other errors and warnings to existingCount.
func (c *pairChecker) listIntroducedFindings(pair diff.Pair, existingCount *int) []*finding.Finding {
	if input, ok := pair.After.Resource.(*model.UnreadableObject); ok && input.IsUnchecked() {
		return nil // the comparison lists it if it changed
	}
	findings := c.lintResource(pair.After.ScopedResource)
	findings = slices.DeleteFunc(findings, func(f *finding.Finding) bool { return f.IsUnchecked && c.isReportedInput[f.Node] })
	if pair.Before.Resource != nil {
		findings = slices.DeleteFunc(findings, func(f *finding.Finding) bool {
			return c.Catalog.FindRule(f.Rule).HasCreateOnlyField(f.Path)
		})
	}
	// A changed input that is invalid is reported even if it was invalid before.
	isChangedAndInvalid := pair.After.GetObject().ServedVersion == nil && pair.Before.Resource != pair.After.Resource
	if len(findings) == 0 || pair.Before.Resource == nil || isChangedAndInvalid {
		return findings
	}
	reportedRules := map[string]bool{}
	for _, f := range findings {
		reportedRules[f.Rule] = true
	}
	oldFindings := c.runObjectRules(pair.Before.ScopedResource, reportedRules)
	if len(unknownValueIndex.GetValue(pair.After.Scope)) > 0 {
		existingCount = new(int) // some may depend on a placeholder
	}
	return finding.SubtractFindings(findings, oldFindings, existingCount)
}
