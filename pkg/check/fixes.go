package check

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// dropFixesCausingRollout removes the fixes that would replace the machines of resource, if it has no error and may
// therefore be running.
func dropFixesCausingRollout(resource model.Resource, findings []*finding.Finding) {
	provider, ok := resource.(vsphere.RolloutTemplateProvider)
	if !ok || finding.HasSeverityAtLeast(findings, finding.Error) {
		return
	}
	for _, f := range findings {
		if f.Fix != nil && f.Node.IsInSubtree(provider.GetRolloutTemplate()) {
			f.Fix = nil
			f.Message += " (--fix skips this, because the edit replaces every machine)"
		}
	}
}

// dropConflictingRenames removes the fixes that rename several keys to one, because the intended value is unknown.
func dropConflictingRenames(findings []*finding.Finding) {
	if len(findings) < 2 {
		return
	}
	firstByResult := map[manifest.Node]*finding.Finding{}
	for _, f := range findings {
		if f.Fix == nil || !f.Fix.IsRename() {
			continue
		}
		result := f.Fix.Edits[0].GetResultNode()
		if first := firstByResult[result]; first != nil {
			first.Fix, f.Fix = nil, nil
		} else {
			firstByResult[result] = f
		}
	}
}

// maxIndividualFixChecks keeps the cost of one object with many fixes linear.
const maxIndividualFixChecks = 16

// dropFixesAddingErrors removes the fix from each of findings if the fixed resource would have a new error.
func (r *run) dropFixesAddingErrors(resource model.ScopedResource, findings []*finding.Finding) {
	var fixable []*finding.Finding
	for _, f := range findings {
		if f.Fix != nil {
			fixable = append(fixable, f)
		}
	}
	if len(fixable) > maxIndividualFixChecks && !r.hasNewErrorAfterFixes(resource, findings, fixable) {
		return
	}
	for i, f := range fixable {
		if i >= maxIndividualFixChecks || r.hasNewErrorAfterFixes(resource, findings, fixable[i:i+1]) {
			f.Fix = nil
		}
	}
}

// hasNewErrorAfterFixes lints a copy of resource with the fixes of fixable applied, and reports whether it has an
// error that is not in findings.
func (r *run) hasNewErrorAfterFixes(resource model.ScopedResource, findings, fixable []*finding.Finding) bool {
	var edits []manifest.Edit
	for _, f := range fixable {
		edits = append(edits, f.Fix.Edits...)
	}
	type errorKey struct{ rule, path string }
	isExisting := map[errorKey]bool{}
	for _, f := range findings {
		if f.Severity == finding.Error {
			isExisting[errorKey{f.Rule, f.Path}] = true
		}
	}
	resource.Resource = r.workspace.Loader.DecodeEditedObject(resource.GetObject(), edits)
	return slices.ContainsFunc(r.runObjectRules(resource, nil), func(f *finding.Finding) bool {
		return f.Severity == finding.Error && !isExisting[errorKey{f.Rule, f.Path}]
	})
}
