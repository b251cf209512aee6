package check

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rules"
)

const excludeHint = "; to opt out, add the path to `exclude` in .vzone.yaml"

// reportUncheckedChange returns the error for a change to vSphere content, and otherwise the info of its input.
func (r *run) reportUncheckedChange(change diff.UncheckedChange) []*finding.Finding {
	if severity, isOverridden := r.Severities[rules.UncheckedChangeRule.Name]; !change.IsRelevant || isOverridden && severity == 0 {
		return r.reportUncheckedInput(change)
	}
	message := "the change cannot be checked: " + change.Input.Problem.Message + excludeHint
	findings := newFindings(rules.UncheckedChangeRule, change.Input, change.Input.Root, message)
	if change.Cause.GetDocument() != nil {
		rule.FindingBuilder{Finding: findings[0]}.AddRelated(change.Cause, "the input that changes")
	}
	return r.applySuppressionsAndSeverities(findings, change.Entry)
}

func (r *run) reportUncheckedInput(change diff.UncheckedChange) []*finding.Finding {
	findings := r.runObjectRules(model.ScopedResource{Resource: change.Input, Scope: change.Scope}, nil)
	for _, f := range findings {
		f.IsRepair = change.IsRepair
	}
	return r.applySuppressionsAndSeverities(findings, change.Entry)
}

// reportSuppressedFailure reports the change as not checked if entry has an error that hides a removal, and findings,
// which are those of entry, do not have that error.
func (c *pairChecker) reportSuppressedFailure(entry loader.Entry, findings []*finding.Finding) []*finding.Finding {
	input, ok := entry.Resource.(*model.UnreadableObject)
	if !ok || input.IsUnchecked() || !c.HidesRemoval(input) || finding.HasSeverityAtLeast(findings, finding.Error) {
		return nil
	}
	return c.reportUncheckedChange(diff.UncheckedChange{Entry: entry, Input: input, IsRelevant: true})
}

// resolveUncertainFindings removes those findings of pair that depend on a placeholder. If one of them is an error for
// a literal value that the change introduces, the change is reported as not checked.
func (c *pairChecker) resolveUncertainFindings(findings []*finding.Finding, pair diff.Pair) []*finding.Finding {
	if len(findings) == 0 {
		return nil
	}
	var uncertainError *finding.Finding
	findings = slices.DeleteFunc(findings, func(f *finding.Finding) bool {
		isUncertain := c.dependsOnUnknownValue(f, pair.After.Scope) ||
			pair.Before.Resource != nil && c.dependsOnUnknownValue(f, pair.Before.Scope)
		if isUncertain && f.Severity == finding.Error && uncertainError == nil {
			uncertainError = f
		}
		return isUncertain
	})
	findings = dropUnrelatedFindings(findings, pair.After)
	downgradeUncertainFindings(findings, pair.After)
	if uncertainError == nil || pair.Before.Resource == nil || c.isReported(pair) {
		return findings
	}
	message := "the change cannot be checked: " + uncertainError.Rule + " depends on a value with a placeholder here; " +
		"render both sides and compare those with `kubectl vzone diff OLD NEW`" + excludeHint
	return append(findings, newFindings(rules.UncheckedChangeRule, pair.After.Resource, uncertainError.Node, message)...)
}

// isReported reports whether the comparison lists the unknown values of pair as an unchecked change.
func (c *pairChecker) isReported(pair diff.Pair) bool {
	return slices.ContainsFunc([]model.Resource{pair.Before.Resource, pair.After.Resource}, func(resource model.Resource) bool {
		template := resource.GetObject().GetExtras().Template
		return template != nil && c.isReportedInput[template.Root]
	})
}
