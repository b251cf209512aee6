package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rules"
)

// addRenderingLocations relates f, a finding of entry, to the template that printed its value and to its delivery.
// It drops a fix that has no exact equivalent in the sources.
func addRenderingLocations(f *finding.Finding, entry loader.Entry) {
	addLocation := func(n manifest.Node, message string) {
		isListed := func(related finding.RelatedLocation) bool { return related.Location.Position == n.GetPosition() }
		if n.GetPosition() != f.Location.Position && !slices.ContainsFunc(f.RelatedLocations, isListed) {
			rule.FindingBuilder{Finding: f}.AddRelated(n, "%s", message)
		}
	}
	if f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, func(edit manifest.Edit) bool { return edit.ValidateTrace() != nil }) {
		f.Fix = nil
	}
	if template := f.Node.TraceOrigin().Template; template.IsPresent() {
		addLocation(template, "the template")
	}
	if d := entry.Unit.Delivery; d != nil && entry.Unit.IsRendered() && entry.Unit.RealName != "" {
		addLocation(d.GetNameNode(), "rendered for "+d.Description)
	}
}

// reportMissingValues reports as not checked those findings of entry that a value which was not supplied may cause.
func reportMissingValues(findings []*finding.Finding, entry loader.Entry) {
	if !entry.Unit.HasTemplates {
		return
	}
	for _, f := range findings {
		if !f.IsUnchecked && f.Severity > finding.Info && f.Node.TraceOrigin().NeedsValues {
			f.Rule = rules.UncheckedTemplateName
			f.Severity = finding.Info
			f.IsUnchecked = true
			f.Fix = nil
			f.Message = "the chart needs values; with its defaults, " + f.Message
		}
	}
}

// mergeSharedFindings reports once each lint finding that several deliveries have at one position. findings must be
// sorted. A finding about a change is never merged, because it names the cluster that the change affects.
func (c *Checker) mergeSharedFindings(findings []*finding.Finding) []*finding.Finding {
	type findingKey struct {
		position   manifest.Position
		rule, path string
		severity   finding.Severity
	}
	firstFindings := map[findingKey]*finding.Finding{}
	findings = slices.DeleteFunc(findings, func(f *finding.Finding) bool {
		if !f.IsDelivered() || c.Catalog.FindRule(f.Rule).GetPhase() != rule.PhaseLint {
			return false
		}
		key := findingKey{f.Location.Position, f.Rule, f.Path, f.Severity}
		first := firstFindings[key]
		if first == nil || first.Roots[0] == f.Roots[0] {
			firstFindings[key] = cmp.Or(first, f)
			return false
		}
		first.Duplicates = append(first.Duplicates, f)
		return true
	})
	for _, f := range firstFindings {
		if deliveryCount := f.CountDeliveries(); deliveryCount > 1 {
			f.Message += fmt.Sprintf(" (in %s and %d more)", f.Roots[0].Description, deliveryCount-1)
		}
	}
	return findings
}
