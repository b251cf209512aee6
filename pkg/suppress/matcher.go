package suppress

import (
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// Matcher matches the findings of one run against suppressions, and records which of these were used.
// The zero value is ready for concurrent use.
type Matcher struct {
	// byFile and byObject cache the parsed suppressions.
	byFile, byObject sync.Map
	usedKeys         sync.Map
	matchCount       atomic.Int64
}

// sourceKey is equal for the copies of one annotation in several rendered units.
type sourceKey struct {
	position manifest.Position
	rule     string
}

func (s *Suppression) getSourceKey() sourceKey { return sourceKey{s.Position, s.Rule} }

// MatchFinding reports whether f is suppressed by a comment at its value or in its template, or by an annotation of
// resource or of a wrapper.
func (m *Matcher) MatchFinding(f *finding.Finding, resource model.Resource) bool {
	suppressions := m.getComments(f.Node.GetSourceFile())
	for ; resource != nil; resource = resource.GetObject().Wrapper {
		suppressions = slices.Concat(suppressions, m.getAnnotations(resource.GetObject()))
	}
	isSuppressed := m.matchLine(suppressions, f.Rule, f.Location.Line)
	if template := f.Node.TraceOrigin().Template; template.IsPresent() {
		isSuppressed = m.matchLine(m.getComments(template.GetSourceFile()), f.Rule, template.GetPosition().Line) || isSuppressed
	}
	if isSuppressed {
		m.matchCount.Add(1)
	}
	return isSuppressed
}

// matchLine marks those of suppressions that turn ruleName off for line as used, and reports whether there are any.
func (m *Matcher) matchLine(suppressions []*Suppression, ruleName string, line int) (isSuppressed bool) {
	for _, s := range suppressions {
		if s.Rule == ruleName && s.coversLine(line) {
			m.usedKeys.Store(s.getSourceKey(), true)
			isSuppressed = true
		}
	}
	return isSuppressed
}

// GetMatchCount returns the number of findings that were suppressed.
func (m *Matcher) GetMatchCount() int { return int(m.matchCount.Load()) }

// IsUsed reports whether s has suppressed a finding.
func (m *Matcher) IsUsed(s *Suppression) bool {
	_, isUsed := m.usedKeys.Load(s.getSourceKey())
	return isUsed
}

func (m *Matcher) getComments(file *manifest.File) []*Suppression {
	const minCachedBytes = 16 << 10 // searching a smaller file again costs less than a cache entry
	if len(file.Text) < minCachedBytes && !strings.Contains(file.Text, commentMarker) {
		return nil
	}
	return loadOrParse(&m.byFile, file, parseComments)
}

func (m *Matcher) getAnnotations(object *model.Object) []*Suppression {
	annotations := object.Root.Get("metadata", "annotations")
	if !annotations.IsPresent() || !annotations.Get(annotationKey).IsPresent() {
		return nil
	}
	return loadOrParse(&m.byObject, object, parseAnnotation)
}

func loadOrParse[K comparable](cache *sync.Map, key K, parse func(K) []*Suppression) []*Suppression {
	suppressions, isCached := cache.Load(key)
	if !isCached {
		suppressions, _ = cache.LoadOrStore(key, parse(key))
	}
	return suppressions.([]*Suppression)
}

// ListSuppressions returns the suppressions of w. Those of a file that several units read are listed once.
func (m *Matcher) ListSuppressions(w *loader.Workspace) []*Suppression {
	const batchSize = 256
	suppressions := parallel.CollectBatches(w.Units, batchSize, func(units []loader.LoadedUnit) (found []*Suppression) {
		for _, unit := range units {
			for _, file := range unit.ListSourceFiles() {
				found = append(found, m.getComments(file)...)
			}
			found = m.appendAnnotations(found, unit.Resources)
		}
		return found
	})
	isListed := map[*Suppression]bool{}
	return slices.DeleteFunc(suppressions, func(s *Suppression) bool {
		isDuplicate := isListed[s]
		isListed[s] = true
		return isDuplicate
	})
}

func (m *Matcher) appendAnnotations(suppressions []*Suppression, resources []model.Resource) []*Suppression {
	for _, resource := range resources {
		suppressions = append(suppressions, m.getAnnotations(resource.GetObject())...)
		suppressions = m.appendAnnotations(suppressions, resource.GetObject().GetExtras().Contents)
	}
	return suppressions
}

// ListAddedSuppressions returns the suppressions that after has and before does not, wherever their files moved.
func ListAddedSuppressions(before, after *loader.Workspace) (added []*Suppression) {
	type identity struct{ rule, target, fileName string }
	getIdentity := func(s *Suppression) identity { return identity{s.Rule, s.Target, path.Base(s.Position.File)} }

	var matcher Matcher
	newSuppressions := matcher.ListSuppressions(after)
	isNew := map[*Suppression]bool{}
	for _, s := range newSuppressions {
		isNew[s] = true
	}
	oldCounts := map[identity]int{}
	for _, s := range matcher.ListSuppressions(before) {
		if isNew[s] { // both sides share its unchanged file
			isNew[s] = false
		} else {
			oldCounts[getIdentity(s)]++
		}
	}
	isListed := map[sourceKey]bool{}
	for _, s := range newSuppressions {
		switch {
		case !isNew[s]:
		case oldCounts[getIdentity(s)] > 0:
			oldCounts[getIdentity(s)]--
		case !isListed[s.getSourceKey()]:
			isListed[s.getSourceKey()] = true
			added = append(added, s)
		}
	}
	return added
}
