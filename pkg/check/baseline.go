package check

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rules"
)

// baselineMatcher assigns the entries of a baseline to the findings of one run. Each entry is used at most once.
type baselineMatcher struct {
	*run
	// unusedEntries is keyed by finding ID.
	unusedEntries map[string][]*finding.BaselineEntry
	// subjectsByRoot has the objects of each root of the workspace. It is built on first use.
	subjectsByRoot map[string]map[finding.Subject]bool
}

// applyBaseline returns findings without the known ones, and the number of those. A lint adds the unused entries.
func (r *run) applyBaseline(findings []*finding.Finding) (remaining []*finding.Finding, knownCount int) {
	if len(r.Baseline) == 0 {
		return findings, 0
	}
	m := &baselineMatcher{run: r, unusedEntries: map[string][]*finding.BaselineEntry{}}
	for i, entry := range r.Baseline {
		m.unusedEntries[entry.ID] = append(m.unusedEntries[entry.ID], &r.Baseline[i])
	}
	findingCount := len(findings)
	findings = slices.DeleteFunc(findings, m.matchRoots)
	if r.oldWorkspace != nil {
		m.reserveEntriesOfOldSide(findings)
	}
	findings = slices.DeleteFunc(findings, m.matchMovedRoots)
	knownCount = findingCount - len(findings)
	if r.oldWorkspace == nil {
		findings = append(findings, m.reportUnusedEntries()...)
	}
	return findings, knownCount
}

// takeEntry marks an entry with id for which isMatch is true as used, and returns it or nil.
func (m *baselineMatcher) takeEntry(id string, isMatch func(*finding.BaselineEntry) bool) *finding.BaselineEntry {
	i := slices.IndexFunc(m.unusedEntries[id], isMatch)
	if i < 0 {
		return nil
	}
	entry := m.unusedEntries[id][i]
	m.unusedEntries[id] = slices.Delete(m.unusedEntries[id], i, i+1)
	return entry
}

// matchRoots removes from f the roots that have an entry, and reports whether none remains.
func (m *baselineMatcher) matchRoots(f *finding.Finding) bool {
	id := f.GetID()
	f.Roots = slices.DeleteFunc(f.ListRoots(), func(root finding.Root) bool {
		return root.Path != "" && m.takeEntry(id, func(entry *finding.BaselineEntry) bool {
			// The two directories of a comparison represent the repository.
			return entry.RootPath == root.Path || m.oldWorkspace != nil && entry.RootPath == root.Key
		}) != nil
	})
	return len(f.Roots) == 0
}

// matchMovedRoots reports whether entries without a root, or whose object left its root, cover the roots of f.
func (m *baselineMatcher) matchMovedRoots(f *finding.Finding) bool {
	for range f.Roots {
		entry := m.takeMovedEntry(f)
		if entry == nil {
			return false
		}
		if entry.RootPath == "" { // it was written for one source line, whichever roots share that
			break
		}
	}
	return true
}

func (m *baselineMatcher) takeMovedEntry(f *finding.Finding) *finding.BaselineEntry {
	entry := m.takeEntry(f.GetID(), func(entry *finding.BaselineEntry) bool {
		if entry.RootPath == "" || entry.IsRootMissing || f.ListRoots()[0].Path == "" {
			return true
		}
		subjects, isRead := m.getSubjectsByRoot()[entry.RootPath]
		return isRead && f.Subject.Kind != "" && !subjects[f.Subject]
	})
	if entry != nil || !f.IsDelivered() {
		return entry
	}
	written := *f // an entry of version 1 does not have the default namespace of a delivery
	written.Subject.Namespace = ""
	return m.takeEntry(written.GetID(), func(entry *finding.BaselineEntry) bool { return entry.RootPath == "" })
}

func (m *baselineMatcher) getSubjectsByRoot() map[string]map[finding.Subject]bool {
	if m.subjectsByRoot != nil {
		return m.subjectsByRoot
	}
	m.subjectsByRoot = map[string]map[finding.Subject]bool{}
	for i, unit := range m.workspace.Units { // also those without a resource
		entry := loader.Entry{Unit: &m.workspace.Units[i], Scope: m.workspace.GetScope(model.ScopeID{Root: unit.ScopeRoot})}
		m.subjectsByRoot[entry.GetRoot().Path] = map[finding.Subject]bool{}
	}
	for _, entry := range m.workspace.Entries {
		root := entry.GetRoot().Path
		if m.subjectsByRoot[root] == nil {
			m.subjectsByRoot[root] = map[finding.Subject]bool{}
		}
		m.subjectsByRoot[root][entry.GetObject().GetSubject()] = true
	}
	return m.subjectsByRoot
}

// reserveEntriesOfOldSide uses up the entries that were written for the old side, so that they cannot hide one of
// introducedFindings in another cluster.
func (m *baselineMatcher) reserveEntriesOfOldSide(introducedFindings []*finding.Finding) {
	isCandidate := map[finding.Subject]bool{}
	for _, f := range introducedFindings {
		if len(m.unusedEntries[f.GetID()]) > 0 {
			isCandidate[f.Subject] = true
		}
	}
	if len(isCandidate) == 0 {
		return
	}
	var oldFindings []*finding.Finding
	for _, entry := range m.oldWorkspace.Entries {
		if isCandidate[entry.GetObject().GetSubject()] {
			oldFindings = append(oldFindings, m.runObjectRules(entry.ScopedResource, nil)...)
		}
	}
	for _, f := range finding.SortFindings(oldFindings) {
		m.takeMovedEntry(f)
	}
}

func (m *baselineMatcher) reportUnusedEntries() (findings []*finding.Finding) {
	for i, entry := range m.Baseline {
		if !slices.Contains(m.unusedEntries[entry.ID], &m.Baseline[i]) {
			continue
		}
		if _, isRead := m.getSubjectsByRoot()[entry.RootPath]; isRead || entry.RootPath == "" || entry.IsRootMissing {
			findings = append(findings, &finding.Finding{
				Rule: rules.UnusedBaselineEntryRule.Name, Severity: rules.UnusedBaselineEntryRule.Severity,
				Field: entry.ID, Location: entry.Node.GetLocation(false),
				Message: "this entry of the baseline matches no finding in the paths that were read; " +
					"remove it unless it is for another path",
			})
		}
	}
	return m.applySeverityOverrides(findings)
}
