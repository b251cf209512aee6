// Package check runs the rules of a catalog on a workspace or a comparison.
package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rules"
	"github.com/kubectl-vzone/vzone/pkg/suppress"
)

// Checker is the rules with the user's settings. It is immutable and safe for concurrent use.
type Checker struct {
	Catalog *rule.Catalog
	// Severities overrides severities by rule name. The zero severity turns a rule off.
	Severities map[string]finding.Severity
	Baseline   finding.Baseline
	// Inventory may be nil. The rules that require it are then skipped.
	Inventory *inventory.Inventory
	// IsLegacyController selects a machine-controller release that creates and deletes tags.
	IsLegacyController bool
}

// batchSize is the number of resources that one goroutine checks at a time.
const batchSize = 128

// run is the state of one call of a Checker's method.
type run struct {
	*Checker
	// workspace is the one that is checked; for a comparison, its new side.
	workspace *loader.Workspace
	// oldWorkspace is the old side of a comparison, or nil.
	oldWorkspace *loader.Workspace
	suppressions suppress.Matcher
}

func (c *Checker) newRun(w *loader.Workspace) *run { return &run{Checker: c, workspace: w} }

func (c *Checker) newComparisonRun(comparison *diff.Comparison) *run {
	return &run{Checker: c, workspace: comparison.After, oldWorkspace: comparison.Before}
}

func (c *Checker) hasRequirements(r *rule.Rule) bool {
	return r.Requires != rule.RequirementInventory || c.Inventory != nil
}

// runRules prepares pass for each rule that applies to resource, and calls runCheck with its check.
func (c *Checker) runRules(pass *rule.Pass, resource model.ScopedResource, runCheck func(rule.Check)) {
	pass.Scope = resource.Scope
	pass.Resource = resource.Resource
	pass.Inventory = c.Inventory
	definition := resource.GetObject().Definition
	hasSuppliedCRD := definition != nil && definition.IsSupplied
	for _, r := range c.Catalog.ListRulesForResource(resource.Resource) {
		if c.hasRequirements(r) && (r.Enforcer != rule.CRD || !hasSuppliedCRD) {
			pass.Rule = r
			runCheck(r.Check)
		}
	}
	downgradeErrors(pass.Findings, resource)
}

// downgradeErrors turns errors into warnings if resource gives a reason why they stop nothing.
func downgradeErrors(findings []*finding.Finding, resource model.ScopedResource) {
	downgrader, ok := resource.Resource.(model.SeverityDowngrader)
	if !ok {
		return
	}
	for _, f := range findings {
		if reason := downgrader.GetDowngradeReason(resource.Scope); reason != "" && f.Severity == finding.Error {
			f.Severity = finding.Warning
			f.Message += " (" + reason + ")"
		}
	}
}

// applySuppressionsAndSeverities returns the findings of entry that the user has not turned off, with their root.
func (r *run) applySuppressionsAndSeverities(findings []*finding.Finding, entry loader.Entry) []*finding.Finding {
	if len(findings) == 0 {
		return nil
	}
	roots := []finding.Root{entry.GetRoot()}
	for _, f := range findings {
		f.Roots = roots
		addRenderingLocations(f, entry)
		if template := f.Node.GetHelmSource(); template != "" {
			f.Message += " (rendered from " + template + ")"
		}
	}
	isSuppressed := func(f *finding.Finding) bool { return r.suppressions.MatchFinding(f, entry.Resource) }
	return r.applySeverityOverrides(slices.DeleteFunc(findings, isSuppressed))
}

// applySeverityOverrides sets the configured severities, and removes the findings of rules that are off.
func (c *Checker) applySeverityOverrides(findings []*finding.Finding) []*finding.Finding {
	for _, f := range findings {
		if severity, ok := c.Severities[f.Rule]; ok {
			f.Severity = severity
		}
	}
	return slices.DeleteFunc(findings, func(f *finding.Finding) bool { return f.Severity == 0 })
}

// finalizeResult sorts findings, applies the baseline, and adds the counts.
func (r *run) finalizeResult(findings []*finding.Finding) finding.Result {
	findings = finding.SortFindings(append(findings, r.reportStaleInventory()...))
	result := r.workspace.CountContents()
	result.Findings, result.BaselineCount = r.applyBaseline(findings)
	result.Findings = r.mergeSharedFindings(result.Findings)
	result.SuppressedCount = r.suppressions.GetMatchCount()
	return result
}

func (c *Checker) reportStaleInventory() []*finding.Finding {
	const day = 24 * time.Hour
	const maxAge = 30 * day
	if c.Inventory == nil || c.Inventory.CaptureTime.IsZero() || time.Since(c.Inventory.CaptureTime) <= maxAge {
		return nil
	}
	return c.applySeverityOverrides([]*finding.Finding{{
		Rule: rules.StaleInventoryRule.Name, Severity: rules.StaleInventoryRule.Severity,
		Path: "capturedAt", Field: "capturedAt", Location: c.Inventory.CaptureTimeNode.GetLocation(false),
		Message: fmt.Sprintf("the Inventory is %d days old, and what has changed since is unknown; "+
			"`kubectl vzone inventory capture` updates it", time.Since(c.Inventory.CaptureTime)/day),
	}})
}
