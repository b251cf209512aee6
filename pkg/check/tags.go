package check

import (
	"context"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rules"
	"github.com/kubectl-vzone/vzone/pkg/tags"
)

// CheckTags simulates the tag operations of comparison on vcsim, and returns their findings and their trace.
// It also reports what prevented a tag or an object from being simulated.
func (c *Checker) CheckTags(ctx context.Context, comparison *diff.Comparison) (finding.Result, []string, error) {
	r := c.newComparisonRun(comparison)
	findings, trace, err := r.simulateTags(ctx, comparison, filterTagFinding)
	for _, change := range comparison.UncheckedChanges {
		findings = append(findings, r.reportUncheckedInput(change)...)
	}
	return r.finalizeResult(findings), trace, err
}

// filterTagFinding keeps the lint findings that concern tags. It reports a missing zone object as not checked.
func filterTagFinding(f *finding.Finding, entry loader.Entry) bool {
	zoneKeys := []string{"computeCluster", "hostGroup", "hostGroupName"}
	switch {
	case f.Rule == rules.MissingObjectRule.Name && slices.Contains(zoneKeys, f.Node.GetKey()):
		f.Severity = finding.Info
		f.IsUnchecked = true
		f.Message = "its zone tags are not checked: " + f.Message
		return true
	case f.Rule == rules.ZoneTagsRule.Name, f.Rule == rules.UnknownVCenterRule.Name, entry.GetObject().ServedVersion == nil,
		f.IsUnchecked && f.Subject.Kind == "":
		return true
	}
	return f.Severity == finding.Error && strings.Contains(strings.ToLower(f.Path), ".tag")
}

// simulateTags simulates the tag operations of comparison. It returns their findings, the lint findings of added or
// modified resources for which keep returns true, and the operation trace.
func (r *run) simulateTags(
	ctx context.Context, comparison *diff.Comparison, keep findingFilter,
) (findings []*finding.Finding, trace []string, err error) {
	options := tags.Options{Inventory: r.Inventory, IsLegacyController: r.IsLegacyController}
	simulation, err := tags.SimulateChange(ctx, listAppliedPairs(comparison), options)
	if err != nil {
		return nil, nil, err
	}
	findings, err = r.lintEntries(ctx, simulation.ChangedResources, keep)
	if len(simulation.Findings) == 0 {
		return findings, simulation.Trace, err
	}
	entriesByObject := map[*model.Object]loader.Entry{}
	for _, pair := range comparison.Pairs {
		for _, entry := range []loader.Entry{pair.Before, pair.After} {
			if entry.Resource != nil {
				entriesByObject[entry.GetObject()] = entry
			}
		}
	}
	for _, f := range simulation.Findings {
		if entry := entriesByObject[f.Resource.GetObject()]; !r.dependsOnUnknownValue(f.Finding, entry.Scope) {
			findings = append(findings, r.applySuppressionsAndSeverities([]*finding.Finding{f.Finding}, entry)...)
		}
	}
	return findings, simulation.Trace, err
}

// listAppliedPairs returns the pairs of comparison, with each object that stays in its cluster as unchanged.
func listAppliedPairs(comparison *diff.Comparison) []diff.Pair {
	if !slices.ContainsFunc(comparison.Pairs, diff.Pair.IsRetained) {
		return comparison.Pairs
	}
	pairs := slices.Clone(comparison.Pairs)
	for i, pair := range pairs {
		if pair.IsRetained() {
			pairs[i].After = pair.Before
		}
	}
	return pairs
}
