package check

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rules"
)

// checkRemoval returns the findings and impacts of an object that only the old side has.
func (c *pairChecker) checkRemoval(pair diff.Pair) ([]*finding.Finding, []finding.Impact) {
	pass := c.runChangeRules(pair.Before, loader.Entry{})
	if pair.IsRetained() {
		if !slices.ContainsFunc(pass.Impacts, finding.Impact.IsDestructive) {
			return nil, nil
		}
		pass.Impacts = nil
		pass.ReportImpact(finding.EffectNewMachinesOnly, "it is orphaned and not deleted, because %s", pair.Removal.Reason)
		return nil, pass.Impacts
	}
	findings := slices.Concat(pass.Findings, c.reportDestructiveImpact(pass, pass.Impacts))
	if pair.Removal == nil {
		return findings, pass.Impacts
	}
	for _, f := range findings {
		f.Message += " (" + pair.Removal.Reason + ")"
		if pair.Removal.Node.GetDocument() != nil {
			rule.FindingBuilder{Finding: f}.AddRelated(pair.Removal.Node, "the cause of the removal")
		}
		if pair.Removal.IsEnforced {
			f.Severity = finding.Error
		}
	}
	return findings, pass.Impacts
}

// reportDestructiveImpact returns a finding for the worst of impacts, which are those of pass, unless a rule of pass
// has already reported the change. So no family can have a destructive impact without a finding.
func (c *pairChecker) reportDestructiveImpact(pass *rule.Pass, impacts []finding.Impact) []*finding.Finding {
	var worst *finding.Impact
	var messages []string
	for i, impact := range impacts {
		if !impact.IsDestructive() {
			continue
		}
		messages = append(messages, impact.Message)
		if worst == nil || impact.Effect < worst.Effect {
			worst = &impacts[i]
		}
	}
	if worst == nil || finding.HasSeverityAtLeast(pass.Findings, finding.Warning) {
		return nil
	}
	r := rules.MachinesReplacedRule
	switch worst.Effect {
	case finding.EffectDestroy:
		r = c.Catalog.FindRule(rule.ClusterDestroyedName)
	case finding.EffectDelete:
		r = rules.MachinesDeletedRule
	default:
	}
	object := pass.Resource.GetObject()
	if _, hasPlatform := pass.Resource.(model.PlatformReporter); hasPlatform && worst.Effect != finding.EffectDestroy &&
		!object.IsPartial && !model.IsVSphereResource(pass.Resource) {
		return nil
	}
	message := object.GetSubject().String() + ": " + strings.Join(messages, "; ")
	return newFindings(r, pass.Resource, object.GetNameNode(), message)
}

// reportMove returns a finding if the object of pair changes its root, and its deletion would be destructive.
func (c *pairChecker) reportMove(pair diff.Pair) []*finding.Finding {
	if !pair.IsMoved || !slices.ContainsFunc(c.runChangeRules(pair.Before, loader.Entry{}).Impacts, finding.Impact.IsDestructive) {
		return nil
	}
	object := pair.After.GetObject()
	message := object.GetSubject().String() + " moves from " + diff.DescribeRoot(pair.Before.Scope.ID.Root) + " to " +
		diff.DescribeRoot(pair.After.Scope.ID.Root) + "; unless one tool applies both to one cluster, it is deleted there"
	return newFindings(rules.RootChangedRule, pair.After.Resource, object.GetNameNode(), message)
}

// newFindings returns the finding of r at the node n of resource, whatever the state of that node.
func newFindings(r *rule.Rule, resource model.Resource, n manifest.Node, message string) []*finding.Finding {
	return []*finding.Finding{r.NewFinding(resource.GetObject(), n, message)}
}
