package check

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rules"
	"github.com/kubectl-vzone/vzone/pkg/suppress"
)

// LintWorkspace runs the lint rules on every resource of w.
func (c *Checker) LintWorkspace(ctx context.Context, w *loader.Workspace) (finding.Result, error) {
	r := c.newRun(w)
	findings, err := r.lintEntries(ctx, w.Entries, nil)
	if err != nil {
		return finding.Result{}, err
	}
	return r.finalizeResult(append(findings, r.reportUnusedSuppressions()...)), nil
}

// findingFilter reports whether to keep f, a finding of entry. It may modify f.
type findingFilter func(f *finding.Finding, entry loader.Entry) bool

// lintEntries returns the lint findings of entries that the user has not turned off. keep may be nil.
func (r *run) lintEntries(ctx context.Context, entries []loader.Entry, keep findingFilter) ([]*finding.Finding, error) {
	return parallel.CollectUntilCanceled(ctx, entries, batchSize, func(batch []loader.Entry) (all []*finding.Finding) {
		for _, entry := range batch {
			findings := r.lintEntry(entry)
			if keep != nil {
				findings = slices.DeleteFunc(findings, func(f *finding.Finding) bool { return !keep(f, entry) })
			}
			all = append(all, r.applySuppressionsAndSeverities(findings, entry)...)
		}
		return all
	})
}

// lintEntry returns the findings of entry that are certain, and what was not checked of its vSphere content.
func (r *run) lintEntry(entry loader.Entry) []*finding.Finding {
	findings := r.lintResource(entry.ScopedResource)
	if len(findings) == 0 {
		return nil
	}
	findings = slices.DeleteFunc(findings, func(f *finding.Finding) bool { return r.dependsOnUnknownValue(f, entry.Scope) })
	findings = dropUnrelatedFindings(findings, entry)
	downgradeUncertainFindings(findings, entry)
	return findings
}

// lintResource returns the findings of resource, with only those fixes that are safe.
func (r *run) lintResource(resource model.ScopedResource) []*finding.Finding {
	findings := r.runObjectRules(resource, nil)
	dropFixesCausingRollout(resource.Resource, findings)
	dropConflictingRenames(findings)
	r.dropFixesAddingErrors(resource, findings)
	return findings
}

var passPool = sync.Pool{New: func() any { return new(rule.Pass) }}

// runObjectRules runs the lint rules on resource: those in selectedRules, or all if that is nil.
func (c *Checker) runObjectRules(resource model.ScopedResource, selectedRules map[string]bool) []*finding.Finding {
	if !model.IsSupported(resource.Resource) {
		return nil
	}
	pass := passPool.Get().(*rule.Pass)
	defer passPool.Put(pass)
	*pass = rule.Pass{}
	c.runRules(pass, resource, func(check rule.Check) {
		if check.CheckObject != nil && (selectedRules == nil || selectedRules[pass.Rule.Name]) {
			check.CheckObject(pass, resource.Resource)
		}
	})
	return pass.Findings
}

// reportUnusedSuppressions must be called after every resource was linted.
func (r *run) reportUnusedSuppressions() (findings []*finding.Finding) {
	for _, s := range r.suppressions.ListSuppressions(r.workspace) {
		if message := r.describeUnusedSuppression(s); message != "" {
			findings = append(findings, &finding.Finding{
				Rule: rules.UnusedSuppressionRule.Name, Severity: rules.UnusedSuppressionRule.Severity, Message: message,
				Field: cmp.Or(s.Rule, "-"), Location: manifest.Location{Position: s.Position},
			})
		}
	}
	return r.applySeverityOverrides(findings)
}

// describeUnusedSuppression returns what is wrong with s, or "".
func (r *run) describeUnusedSuppression(s *suppress.Suppression) string {
	suppressedRule := r.Catalog.FindRule(s.Rule)
	switch {
	case suppressedRule == nil:
		return "this suppression names no rule" + suggest.FindNearestMatch(s.Rule, r.Catalog.ListRuleNames()).FormatHint()
	case s.IsReasonMissing:
		return "say after the rule's name why it is suppressed"
	case !r.suppressions.IsUsed(s) && r.isEnabledLintRule(suppressedRule):
		return s.Rule + " finds nothing here, so remove this suppression"
	}
	return ""
}

func (c *Checker) isEnabledLintRule(r *rule.Rule) bool {
	severity, isOverridden := c.Severities[r.Name]
	return r.GetPhase() == rule.PhaseLint && c.hasRequirements(r) && (!isOverridden || severity != 0)
}
