package cluster

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// ownership is one path in the union of an object's managedFields. These also show which lists are keyed and which
// maps are atomic, so the merge needs no schema, which the user may be forbidden to read.
type ownership struct {
	applier, others claim
	// children are indexed by path element: "f:" and a field name, "k:" and list keys, or "v:" and a set member.
	children map[string]*ownership
}

// claim records what a group of field managers owns at a path.
type claim struct{ ownsPath, ownsDescendant bool }

func (c claim) isEmpty() bool { return !c.ownsPath && !c.ownsDescendant }

// addFields adds one entry's FieldsV1 tree.
func (o *ownership) addFields(fields map[string]any, isApplier bool) {
	owner := &o.others
	if isApplier {
		owner = &o.applier
	}
	if len(fields) == 0 {
		owner.ownsPath = true
	}
	for element, value := range fields {
		if element == "." {
			owner.ownsPath = true
			continue
		}
		owner.ownsDescendant = true
		if o.children == nil {
			o.children = map[string]*ownership{}
		}
		if o.children[element] == nil {
			o.children[element] = &ownership{}
		}
		childFields, _ := value.(map[string]any)
		o.children[element].addFields(childFields, isApplier)
	}
}

// getChild never returns nil.
func (o *ownership) getChild(element string) *ownership {
	child := o.children[element]
	if child == nil {
		return &ownership{}
	}
	return child
}

// isAtomic reports whether the value at the path is owned as a whole.
func (o *ownership) isAtomic() bool {
	return len(o.children) == 0 && (o.applier.ownsPath || o.others.ownsPath)
}

// isPruned reports whether the API server deletes the path when the applier omits it.
func (o *ownership) isPruned() bool {
	if o.applier.isEmpty() || o.others.ownsPath {
		return false
	}
	// Another manager's descendant retains a field that the schema declares, but not a list item or an undeclared
	// field. An applier owns both the path and its descendants only for the latter two.
	return o.others.isEmpty() || o.applier.ownsPath && o.applier.ownsDescendant
}

// simulateServerSideApply merges desired into live, and deletes the fields that only fieldManager owned and that
// desired omits. The result shares values with both arguments.
func simulateServerSideApply(
	live *unstructured.Unstructured, desired map[string]any, fieldManager string,
) map[string]any {
	root := &ownership{}
	for _, entry := range live.GetManagedFields() {
		var fields map[string]any
		if entry.FieldsV1 == nil {
			continue
		}
		err := json.Unmarshal([]byte(entry.FieldsV1.String()), &fields)
		if err == nil { // the API server rejects malformed entries
			root.addFields(fields, isAppliedByManager(entry, fieldManager))
		}
	}
	return mergeMap(live.Object, desired, root)
}

// mergeValue returns the merged value. A nil desired value keeps the children of live that are not pruned.
func mergeValue(live, desired any, owners *ownership) any {
	if owners.isAtomic() {
		return desired
	}
	switch live := live.(type) {
	case map[string]any:
		fields, isMap := desired.(map[string]any)
		if isMap || desired == nil {
			return mergeMap(live, fields, owners)
		}
	case []any:
		items, isList := desired.([]any)
		if len(owners.children) > 0 && (isList || desired == nil) {
			return mergeList(live, items, owners)
		}
	}
	return desired
}

// pruneValue returns what remains of a live value that the applier omits, and whether anything remains.
func pruneValue(live any, owners *ownership) (any, bool) {
	switch {
	case owners.isPruned():
		return nil, false
	case owners.applier.ownsDescendant:
		return mergeValue(live, nil, owners), true
	}
	return live, true
}

func mergeMap(live, desired map[string]any, owners *ownership) map[string]any {
	result := make(map[string]any, len(live))
	for key, value := range desired {
		merged := mergeValue(live[key], value, owners.getChild("f:"+key))
		if merged != nil {
			result[key] = merged
		}
	}
	for key, value := range live {
		_, isDesired := desired[key]
		if isDesired {
			continue
		}
		remainder, remains := pruneValue(value, owners.getChild("f:"+key))
		if remains {
			result[key] = remainder
		}
	}
	return result
}

// mergeList merges a keyed list or a set. As in the API server, desired items are in their own order, and each other
// live item precedes the shared item that followed it.
func mergeList(live, desired []any, owners *ownership) []any {
	itemOwners, keyNames := findItemOwners(live, owners)
	liveIndexes := matchItems(live, desired, keyNames)
	result := make([]any, 0, len(live)+len(desired))
	cursor := 0
	appendLiveItems := func(end int) {
		for ; cursor < end; cursor++ {
			if slices.Contains(liveIndexes, cursor) {
				continue
			}
			remainder, remains := pruneValue(live[cursor], itemOwners[cursor])
			if remains {
				result = append(result, remainder)
			}
		}
	}
	for i, item := range desired {
		offset := slices.IndexFunc(liveIndexes[i:], func(index int) bool { return index >= 0 })
		if offset >= 0 && liveIndexes[i+offset] >= cursor {
			appendLiveItems(liveIndexes[i+offset])
		} else {
			appendLiveItems(len(live))
		}
		index := liveIndexes[i]
		if index >= 0 {
			item = mergeValue(live[index], item, itemOwners[index])
		}
		result = append(result, item)
	}
	appendLiveItems(len(live))
	return result
}

// findItemOwners returns the ownership of each live item, and the list's key names, which are nil for a set.
func findItemOwners(live []any, owners *ownership) (itemOwners []*ownership, keyNames []string) {
	itemOwners = slices.Repeat([]*ownership{{}}, len(live))
	for element, child := range owners.children {
		prefix, encoded, _ := strings.Cut(element, ":")
		var identity any
		err := kubejson.Unmarshal([]byte(encoded), &identity)
		if err != nil {
			continue
		}
		keys, _ := identity.(map[string]any)
		for name := range keys {
			if prefix == "k" && !slices.Contains(keyNames, name) {
				keyNames = append(keyNames, name)
			}
		}
		index := slices.IndexFunc(live, func(item any) bool { return isSameItem(item, identity, keyNames, false) })
		if index >= 0 {
			itemOwners[index] = child
		}
	}
	return itemOwners, keyNames
}

// matchItems returns the index in live of each desired item, or -1. A key that a desired item omits has a default,
// such as the protocol of a port, so it matches any value in the live items that remain after the exact matches.
func matchItems(live, desired []any, keyNames []string) []int {
	liveIndexes := slices.Repeat([]int{-1}, len(desired))
	isMatched := make([]bool, len(live))
	for _, allowOmittedKeys := range []bool{false, true} {
		for i, item := range desired {
			for j := 0; j < len(live) && liveIndexes[i] < 0; j++ {
				if !isMatched[j] && isSameItem(live[j], item, keyNames, allowOmittedKeys) {
					liveIndexes[i] = j
					isMatched[j] = true
				}
			}
		}
	}
	return liveIndexes
}

func isSameItem(live, desired any, keyNames []string, allowOmittedKeys bool) bool {
	if len(keyNames) == 0 {
		return reflect.DeepEqual(live, desired)
	}
	liveFields, _ := live.(map[string]any)
	desiredFields, _ := desired.(map[string]any)
	equalCount := 0
	for _, name := range keyNames {
		switch {
		case reflect.DeepEqual(liveFields[name], desiredFields[name]):
			equalCount++
		case !allowOmittedKeys || desiredFields[name] != nil:
			return false
		}
	}
	return equalCount > 0
}
