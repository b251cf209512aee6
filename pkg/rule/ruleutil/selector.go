package ruleutil

import (
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// CheckSelector reports selector if it is empty or malformed, or does not match the template's labels.
func CheckSelector(p *rule.Pass, selector, labels manifest.Node, consequence string) {
	if p.Resource.GetObject().IsPartial {
		return
	}
	if model.IsEmptySelector(selector) {
		p.ReportFinding(selector, "the selector is missing or empty, so %s", consequence)
		return
	}
	CheckLabels(p, labels, consequence)
	for expression := range selector.Get("matchExpressions").IterateItems() {
		operator, values := expression.Get("operator"), expression.Get("values")
		switch operator.GetText() {
		case "In", "NotIn", "Exists", "DoesNotExist":
			needsValues := operator.GetText() == "In" || operator.GetText() == "NotIn"
			if needsValues == values.IsEmpty() {
				p.ReportFinding(values, "In and NotIn need values, and the other operators take none, so %s",
					consequence)
			}
		default:
			p.ReportFinding(operator, "operator %q is not In, NotIn, Exists or DoesNotExist, so %s",
				operator, consequence)
		}
		if key := expression.Get("key"); !model.IsLabelKey(key.GetText()) {
			p.ReportFinding(key, "%q is not a label key, so %s", key, consequence)
		}
	}
	if requirement, key, found := model.FindUnmatchedRequirement(selector, labels); found {
		p.ReportFinding(labels.Get(key), "the template's labels do not match the selector on %q, so %s",
			manifest.RedactText(key), consequence).AddRelated(requirement, "the requirement")
	}
}
