package diff

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
)

// Result is the outcome of checking a comparison.
type Result struct {
	// Result has only the findings that the change introduces.
	finding.Result
	// ExistingCount is the number of errors and warnings that both sides have.
	ExistingCount int
	// ClusterCount is the number of clusters that have a change or an impact.
	ClusterCount int
	Changes      []Change
	Impacts      []finding.Impact
}

// HasRelevantChange reports whether the change affects anything that concerns vSphere.
func (r Result) HasRelevantChange() bool {
	isRelevant := func(f *finding.Finding) bool { return f.Node.GetDocument() != nil || f.Severity > finding.Info }
	return len(r.Impacts) > 0 || slices.ContainsFunc(r.Findings, isRelevant) ||
		slices.ContainsFunc(r.Changes, func(c Change) bool { return !c.IsUnrelatedKind })
}
