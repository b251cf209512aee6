package diff

import (
	"path"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// matchKey is equal for two resources that one matching strategy pairs.
type matchKey struct {
	finding.Subject
	scope    model.ScopeID
	location string
}

// matchStrategies are tried in order. Objects with the same name in different clusters thus find their own
// counterparts first, and an object that moved still finds one. A strategy returns false if it does not apply.
var matchStrategies = []func(loader.Entry) (matchKey, bool){
	func(e loader.Entry) (matchKey, bool) { return matchKey{getSubject(e), e.Scope.ID, e.Unit.Key}, true },
	func(e loader.Entry) (matchKey, bool) {
		return matchKey{getSubject(e), e.Scope.ID, path.Dir(e.Unit.Key)}, hasName(e)
	},
	func(e loader.Entry) (matchKey, bool) {
		return matchKey{Subject: getSubject(e), scope: e.Scope.ID}, hasName(e)
	},
	func(e loader.Entry) (matchKey, bool) {
		return matchKey{Subject: getSubject(e), scope: model.ScopeID{Root: e.Scope.ID.Root}}, hasName(e)
	},
	func(e loader.Entry) (matchKey, bool) {
		return matchKey{Subject: getSubject(e), location: e.Unit.Key}, hasName(e)
	},
	func(e loader.Entry) (matchKey, bool) { return matchKey{Subject: getSubject(e)}, hasName(e) },
	func(e loader.Entry) (matchKey, bool) { // a delivery adopts an object, and gives it its default namespace
		subject := getSubject(e)
		isDefault := subject.Namespace == e.Unit.GetNamespace()
		subject.Namespace = ""
		return matchKey{Subject: subject, location: e.Unit.Key}, hasName(e) && isDefault && !e.Unit.HasTemplates
	},
	func(e loader.Entry) (matchKey, bool) {
		return matchKey{Kind: getSubject(e).Kind, location: e.Unit.Key}, isIdentifiedByFile(e)
	},
}

// getSubject names an embedded file after its Secret, which is the object that a cluster stores.
func getSubject(entry loader.Entry) finding.Subject {
	object := entry.GetObject()
	subject := object.GetSubject()
	if _, isInSecret := object.Wrapper.(*model.Secret); isInSecret {
		subject.Name = object.Wrapper.GetObject().Name
	}
	return subject
}

func hasName(entry loader.Entry) bool { return entry.GetObject().Name != "" }

// isIdentifiedByFile reports whether the resource has no name by which a cluster would know it.
func isIdentifiedByFile(entry loader.Entry) bool {
	object := entry.GetObject()
	return object.Type == nil || object.Name == "" || object.Type.IsInstance != nil && object.Wrapper == nil
}

// matchEntries returns a pair for each of after, in order, and then one for each removed entry.
func matchEntries(before, after []loader.Entry, roots *rootMapping) []Pair {
	indexByObject := make(map[*model.Object]int, len(before))
	for j, entry := range before {
		indexByObject[entry.GetObject()] = j
	}
	pairs := make([]Pair, len(after))
	isMatched := make([]bool, len(before))
	setPair := func(afterIndex, beforeIndex int) {
		pairs[afterIndex].Before = before[beforeIndex]
		isMatched[beforeIndex] = true
	}
	var unmatchedIndexes []int
	for i, entry := range after {
		pairs[i].After = entry
		if j, isShared := indexByObject[entry.GetObject()]; isShared {
			setPair(i, j)
		} else {
			unmatchedIndexes = append(unmatchedIndexes, i)
		}
	}
	for _, getKey := range matchStrategies {
		indexesByKey := map[matchKey][]int{}
		for j, entry := range before {
			if isMatched[j] {
				continue
			}
			if key, ok := getKey(entry); ok {
				key.scope = translateScope(key.scope, roots.before.counterparts)
				indexesByKey[key] = append(indexesByKey[key], j)
			}
		}
		unmatchedIndexes = slices.DeleteFunc(unmatchedIndexes, func(i int) bool {
			key, ok := getKey(after[i])
			if !ok || len(indexesByKey[key]) == 0 {
				return false
			}
			setPair(i, indexesByKey[key][0])
			indexesByKey[key] = indexesByKey[key][1:]
			return true
		})
	}
	for j, entry := range before {
		if !isMatched[j] {
			pairs = append(pairs, Pair{Before: entry})
		}
	}
	return pairs
}
