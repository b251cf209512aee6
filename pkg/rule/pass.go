package rule

import (
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// Pass is the state of one goroutine that runs rules on resources.
type Pass struct {
	Scope *model.Scope
	// Before is the scope before the change, for rules that check a change.
	Before *model.Scope
	// IsLive is true if Before was read from a cluster, not from an earlier version of the files.
	IsLive bool
	// Inventory is set for the rules that need one.
	Inventory *inventory.Inventory

	Rule     *Rule
	Resource model.Resource
	Findings []*finding.Finding
	Impacts  []finding.Impact

	// violationsByNode indexes the violations of indexedObject. An absent node is indexed under its parent.
	indexedObject    *model.Object
	violationsByNode map[manifest.Node][]schema.Violation
	memoizedResult   any
	releaseCache     releaseCache
}

// MemoizeResult returns the last memoized result if it has type T, and otherwise memoizes that of compute. Rules use it
// to share one computation about p.Resource.
func MemoizeResult[T any](p *Pass, compute func() T) T {
	result, isMemoized := p.memoizedResult.(T)
	if !isMemoized {
		result = compute()
		p.memoizedResult = result
	}
	return result
}

// FindingBuilder modifies a finding after it is reported.
type FindingBuilder struct{ *finding.Finding }

// ReportFinding adds a finding for the node n of p.Resource, unless the schema already rejects n. Pass nodes in args,
// not their text, so that secrets are redacted.
func (p *Pass) ReportFinding(n manifest.Node, format string, args ...any) FindingBuilder {
	return p.ReportResourceFinding(p.Resource, n, format, args...)
}

// ReportResourceFinding is like ReportFinding, for a node of resource.
func (p *Pass) ReportResourceFinding(
	resource model.Resource, n manifest.Node, format string, args ...any,
) FindingBuilder {
	if p.isRejected(resource.GetObject(), n) {
		return FindingBuilder{&finding.Finding{}}
	}
	return p.addFinding(resource.GetObject(), n, fmt.Sprintf(format, args...))
}

// ReportViolation adds a finding for a violation of a schema.
func (p *Pass) ReportViolation(v schema.Violation) FindingBuilder {
	builder := p.addFinding(p.Resource.GetObject(), v.Node, v.Message)
	if v.Class == schema.UnknownField {
		builder.HighlightKey()
	}
	if v.IsTolerated {
		builder.DowngradeToWarning()
	}
	builder.Fix = v.Fix
	if provider, ok := p.Resource.(model.FixProvider); ok && v.Fix == nil {
		builder.Fix = provider.SuggestFix(v)
	}
	return builder
}

// addFinding is appendFinding, unless the release drops n before it is validated.
func (p *Pass) addFinding(object *model.Object, n manifest.Node, message string) FindingBuilder {
	if p.Rule.GetPhase() == PhaseLint && p.IsInDroppedField(n) {
		return FindingBuilder{&finding.Finding{}}
	}
	return p.appendFinding(object, n, message)
}

func (p *Pass) appendFinding(object *model.Object, n manifest.Node, message string) FindingBuilder {
	isOmitted := object.IsPartial && n.GetKind() == manifest.Absent
	if isOmitted || slices.ContainsFunc(object.GetExtras().Placeholders, n.IsSameNode) {
		return FindingBuilder{&finding.Finding{}}
	}
	windowStart := len(p.Findings) - schema.MaxRepeatedFindings
	if windowStart >= 0 && p.Findings[windowStart].Rule == p.Rule.Name {
		return FindingBuilder{&finding.Finding{}}
	}
	f := p.Rule.NewFinding(object, n, message)
	p.Findings = append(p.Findings, f)
	return FindingBuilder{f}
}

// NewFinding returns a finding of r for the node n of object.
func (r *Rule) NewFinding(object *model.Object, n manifest.Node, message string) *finding.Finding {
	f := &finding.Finding{
		Rule: r.Name, Severity: r.Severity, IsUnchecked: r.IsUnchecked, Message: message,
		Subject: object.GetSubject(), Node: n, Location: n.GetLocation(false),
	}
	f.Path, f.Field = object.GetSchema().FormatPaths(n.GetPathSteps(object.Root))
	return f
}

// isRejected reports whether a schema violation of object applies to n.
func (p *Pass) isRejected(object *model.Object, n manifest.Node) bool {
	if len(object.Violations) == 0 {
		return false
	}
	if p.indexedObject != object {
		p.indexedObject = object
		p.violationsByNode = map[manifest.Node][]schema.Violation{}
		for _, v := range object.Violations {
			node := v.Node
			if node.GetKind() == manifest.Absent {
				node = node.GetParent()
			}
			p.violationsByNode[node.MatchKeyCase()] = append(p.violationsByNode[node.MatchKeyCase()], v)
		}
	}
	isApplicable := func(v schema.Violation) bool {
		return v.Class != schema.Suspicious &&
			(n.IsSameNode(v.Node) || v.Class != schema.InvalidValue && n.IsInSubtree(v.Node))
	}
	for ancestor := n; ancestor.GetDocument() != nil; ancestor = ancestor.GetParent() {
		if slices.ContainsFunc(p.violationsByNode[ancestor.MatchKeyCase()], isApplicable) {
			return true
		}
	}
	return false
}

// CapSeverity limits the severity of the finding to severity.
func (b FindingBuilder) CapSeverity(severity finding.Severity) FindingBuilder {
	b.Severity = min(b.Severity, severity)
	return b
}

// DowngradeToWarning limits the severity of the finding to Warning.
func (b FindingBuilder) DowngradeToWarning() FindingBuilder { return b.CapSeverity(finding.Warning) }

// HighlightKey moves the location to the key of the node, and omits its value from the excerpt.
func (b FindingBuilder) HighlightKey() FindingBuilder {
	b.Location = b.Node.GetLocation(true)
	return b
}

// AddRelated adds n as a related location.
func (b FindingBuilder) AddRelated(n manifest.Node, format string, args ...any) FindingBuilder {
	b.RelatedLocations = append(b.RelatedLocations, finding.RelatedLocation{
		Message: fmt.Sprintf(format, args...), Location: n.GetLocation(false),
	})
	return b
}

// AddFix sets the fix of the finding to edits.
func (b FindingBuilder) AddFix(title string, edits ...manifest.Edit) FindingBuilder {
	b.Fix = finding.NewFix(title, edits...)
	return b
}
