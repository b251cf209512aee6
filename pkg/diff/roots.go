package diff

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// plainRoot is the root of the files that no rendered unit reads. Any other root is the key of a top-level unit.
const plainRoot = ""

// rootMapping relates the roots of the two sides of a change.
type rootMapping struct {
	before, after rootSide
	// unlistedRoots has the root that listed each object which is still on disk, but no longer delivered.
	unlistedRoots map[finding.Subject]string
}

// rootSide is the roots of one side.
type rootSide struct {
	*loader.Workspace
	isRoot, isPlainFile map[string]bool
	// readers has the roots that read each key.
	readers map[string][]string
	// counterparts has the name on the other side of each root that is renamed.
	counterparts map[string]string
}

func newRootSide(w *loader.Workspace) rootSide {
	side := rootSide{w, map[string]bool{}, map[string]bool{}, map[string][]string{}, map[string]string{}}
	for _, unit := range w.Units {
		if unit.Delivery != nil {
			continue
		}
		if unit.ScopeRoot == plainRoot {
			side.isPlainFile[unit.Key] = true
		} else {
			side.isRoot[unit.ScopeRoot] = true
		}
		for _, input := range unit.Inputs {
			side.readers[input.Key] = append(side.readers[input.Key], unit.ScopeRoot)
		}
	}
	return side
}

func newRootMapping(before, after *loader.Workspace) *rootMapping {
	m := &rootMapping{before: newRootSide(before), after: newRootSide(after), unlistedRoots: map[finding.Subject]string{}}
	m.detectRenames()
	return m
}

// hasKey reports whether key is a root of s, or a part of one.
func (s *rootSide) hasKey(key string) bool { return s.isRoot[key] || len(s.readers[key]) > 0 }

// isRootOnBothSides reports whether root, which is one of s, is also one of other, under whatever name.
func (s *rootSide) isRootOnBothSides(root string, other *rootSide) bool {
	return other.isRoot[root] || s.counterparts[root] != ""
}

// translateKey returns the key that a file of s has on the other side, if the directory of a root was renamed.
func (s *rootSide) translateKey(key string) string {
	for directory := key; len(s.counterparts) > 0; directory = path.Dir(directory) {
		if counterpart := s.counterparts[directory]; counterpart != "" {
			if directory == "." {
				return path.Join(counterpart, key)
			}
			return path.Join(counterpart, strings.TrimPrefix(key, directory))
		}
		if directory == path.Dir(directory) {
			break
		}
	}
	return key
}

func translateScope(id model.ScopeID, counterparts map[string]string) model.ScopeID {
	id.Root = cmp.Or(counterparts[id.Root], id.Root)
	return id
}

func isInRootDirectory(key, root string) bool { return root == "." || vfs.IsInDirectory(key, root) }

// rename is a root that only the old side has, with a new root that has score of its objects.
type rename struct {
	oldRoot, newRoot string
	score            int
}

// compareRenames orders the most likely rename first. An outer directory precedes one that it no longer lists.
func compareRenames(a, b rename) int {
	countBaseNames := func(r rename) int { return len(slices.Compact([]string{path.Base(r.oldRoot), path.Base(r.newRoot)})) }
	return cmp.Or(b.score-a.score, countBaseNames(a)-countBaseNames(b), len(a.newRoot)-len(b.newRoot),
		strings.Compare(a.newRoot, b.newRoot), strings.Compare(a.oldRoot, b.oldRoot))
}

// detectRenames pairs the roots that only one side has by their common objects.
func (m *rootMapping) detectRenames() {
	const maxCandidateCount = 4
	newRootsBySubject := m.indexNewRoots()
	if len(newRootsBySubject) == 0 {
		return
	}
	subjectsByRoot := map[string][]finding.Subject{}
	for _, entry := range m.before.Entries {
		if root := entry.Scope.ID.Root; m.before.isRoot[root] && !m.after.hasKey(root) && hasName(entry) {
			subjectsByRoot[root] = append(subjectsByRoot[root], getSubject(entry))
		}
	}
	var renames []rename
	for oldRoot, subjects := range subjectsByRoot {
		scores := map[string]int{}
		for _, subject := range subjects {
			for _, newRoot := range newRootsBySubject[subject] {
				scores[newRoot]++
			}
		}
		var candidates []rename
		for newRoot, score := range scores {
			candidates = append(candidates, rename{oldRoot, newRoot, score})
		}
		slices.SortFunc(candidates, compareRenames)
		renames = append(renames, candidates[:min(len(candidates), maxCandidateCount)]...)
	}
	slices.SortFunc(renames, compareRenames)
	for _, r := range renames {
		if m.before.counterparts[r.oldRoot] == "" && m.after.counterparts[r.newRoot] == "" {
			m.before.counterparts[r.oldRoot] = r.newRoot
			m.after.counterparts[r.newRoot] = r.oldRoot
		}
	}
}

// indexNewRoots returns, for each object, the new roots that deliver it or whose directory contains it.
func (m *rootMapping) indexNewRoots() map[finding.Subject][]string {
	isNewRoot := maps.Clone(m.after.isRoot)
	maps.DeleteFunc(isNewRoot, func(root string, _ bool) bool { return m.before.hasKey(root) })
	if len(isNewRoot) == 0 {
		return nil
	}
	rootsBySubject := map[finding.Subject][]string{}
	for _, entry := range m.after.Entries {
		if entry.Unit.Delivery != nil {
			continue
		}
		for key := cmp.Or(entry.Scope.ID.Root, entry.Unit.Key); ; key = path.Dir(key) {
			if isNewRoot[key] {
				rootsBySubject[getSubject(entry)] = append(rootsBySubject[getSubject(entry)], key)
			}
			if key == path.Dir(key) {
				break
			}
		}
	}
	return rootsBySubject
}

// listDeliveredEntries returns the entries of each side, except those that are checked on their own only because no
// root lists them on that side, although one does on the other.
func (m *rootMapping) listDeliveredEntries() (oldEntries, newEntries []loader.Entry) {
	if len(m.before.isRoot)+len(m.after.isRoot) == 0 {
		return m.before.Entries, m.after.Entries
	}
	for _, entry := range m.before.Entries {
		isExistingRoot := func(root string) bool { return m.after.isRootOnBothSides(root, &m.before) }
		if isUnreadable(entry) || !slices.ContainsFunc(m.before.listOtherReaders(entry, &m.after), isExistingRoot) {
			oldEntries = append(oldEntries, entry)
		}
	}
	for _, entry := range m.after.Entries {
		if root, isUnlisted := m.findUnlistingRoot(entry); isUnlisted && !isUnreadable(entry) {
			m.unlistedRoots[getSubject(entry)] = root
		} else {
			newEntries = append(newEntries, entry)
		}
	}
	return oldEntries, newEntries
}

// listOtherReaders returns the roots of other that read entry, if entry is a plain file or a root only on side s.
func (s *rootSide) listOtherReaders(entry loader.Entry, other *rootSide) []string {
	root := entry.Scope.ID.Root
	if entry.Unit.Delivery != nil || root != plainRoot && s.isRootOnBothSides(root, other) {
		return nil
	}
	key := cmp.Or(root, entry.Unit.Key)
	if readers := other.readers[key]; len(readers) > 0 {
		return readers
	}
	return other.readers[s.translateKey(key)]
}

// findUnlistingRoot returns the root that stops delivering entry, which is one of the new side.
func (m *rootMapping) findUnlistingRoot(entry loader.Entry) (root string, found bool) {
	key := cmp.Or(entry.Scope.ID.Root, entry.Unit.Key)
	for _, root := range m.after.listOtherReaders(entry, &m.before) {
		// If only the entry file of a root is deleted, a tool that reads the directory still finds its files.
		if m.after.hasKey(root) || m.before.counterparts[root] != "" || !isInRootDirectory(key, root) {
			return root, true
		}
	}
	// An entry file that is added to a directory replaces the list of its plain files.
	directory := path.Dir(key)
	isNewRoot := m.after.isRoot[directory] && !m.before.hasKey(directory) && m.after.counterparts[directory] == ""
	return directory, isNewRoot && entry.Scope.ID.Root == plainRoot && m.before.isPlainFile[key]
}

// splitMoves turns each of pairs whose old root stops delivering the object into a removal and an addition.
func (m *rootMapping) splitMoves(pairs []Pair) []Pair {
	for i, pair := range pairs {
		switch {
		case pair.Before.Resource == nil || pair.Before.Unit.Delivery != nil:
			continue
		case pair.After.Resource == nil:
			if root, isUnlisted := m.unlistedRoots[getSubject(pair.Before)]; isUnlisted {
				pairs[i].Removal = &Removal{Reason: "its file is still there, but " + DescribeRoot(root) + " no longer delivers it"}
			}
			continue
		}
		oldRoot, newRoot := pair.Before.Scope.ID.Root, pair.After.Scope.ID.Root
		switch {
		case newRoot == cmp.Or(m.before.counterparts[oldRoot], oldRoot):
		case m.before.isRootOnBothSides(oldRoot, &m.after):
			pairs[i].Before = loader.Entry{}
			pairs = append(pairs, Pair{Before: pair.Before, Removal: &Removal{
				Reason: "it moves from " + DescribeRoot(oldRoot) + " to " + DescribeRoot(newRoot),
				Node:   pair.After.GetObject().GetNameNode(),
			}})
		case pair.After.Unit.Delivery != nil: // it adopts the object
		case newRoot == plainRoot:
			pairs[i].IsMoved = pair.After.Unit.Key != "" && !isInRootDirectory(pair.After.Unit.Key, oldRoot)
		default:
			pairs[i].IsMoved = m.before.hasKey(newRoot)
		}
	}
	return pairs
}

// DescribeRoot returns the phrase for a [model.ScopeID.Root] in a message.
func DescribeRoot(root string) string {
	switch {
	case root == plainRoot:
		return "the plain files"
	case root == ".":
		return "the top-level root"
	case strings.HasPrefix(root, render.DestinationPrefix):
		return "the " + root
	}
	return "the root " + root
}
