package model

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/target"
)

// ScopeID identifies a scope on both sides of a diff. The zero value is the scope of the plain files.
type ScopeID struct {
	// Root is the key of the top-level rendered unit that delivers the resources.
	Root string
	// Containers lists the objects, such as a SyncSet, that deliver the resources to another cluster.
	Containers string
}

// Scope is the resources that are applied to one cluster together: the output of a rendered unit, the contents
// of a SyncSet, or the plain files.
type Scope struct {
	ID ScopeID
	// Resources are in the order of their files.
	Resources []Resource
	// Fleet is the scope that spans all scopes of the run.
	Fleet *Scope
	// IsLive is set if the resources were read from one cluster, or are compared with it.
	IsLive bool
	// Pins has the versions that the user set for all resources, and PinsByObject those that differ. Both may be nil.
	Pins         *target.Pins
	PinsByObject map[*Object]*target.Pins

	indexValues sync.Map
}

// ScopedResource is a resource with its scope.
type ScopedResource struct {
	Resource
	Scope *Scope
}

// Index is a value that is computed once for each scope, on first use.
type Index[T any] struct{ BuildValue func(*Scope) T }

// GetValue returns the value of index for scope. It is safe for concurrent use.
func (index *Index[T]) GetValue(scope *Scope) T {
	getValue, isCached := scope.indexValues.Load(index)
	if !isCached {
		getValue, _ = scope.indexValues.LoadOrStore(index, sync.OnceValue(func() T { return index.BuildValue(scope) }))
	}
	return getValue.(func() T)()
}

// ListResources returns the scope's resources of one type.
func ListResources[T Resource](scope *Scope) []T {
	var resources []T
	for _, resource := range scope.Resources {
		if typed, ok := resource.(T); ok {
			resources = append(resources, typed)
		}
	}
	return resources
}

// NameIndex finds resources of one type by name.
type NameIndex[T Resource] struct{ index Index[map[namespacedName][]T] }

type namespacedName struct{ namespace, name string }

// NewNameIndex returns an index of the resources of type T.
func NewNameIndex[T Resource]() *NameIndex[T] {
	return &NameIndex[T]{Index[map[namespacedName][]T]{BuildValue: groupResourcesByName[T]}}
}

func groupResourcesByName[T Resource](scope *Scope) map[namespacedName][]T {
	resources := ListResources[T](scope)
	resourcesByName := make(map[namespacedName][]T, len(resources))
	for i, resource := range resources {
		key := namespacedName{resource.GetObject().Namespace, resource.GetObject().Name}
		if group, found := resourcesByName[key]; found {
			resourcesByName[key] = append(group, resource)
		} else {
			resourcesByName[key] = resources[i : i+1 : i+1] // avoids an allocation for each unique name
		}
	}
	return resourcesByName
}

// FindResource returns the resource named name in the namespace of referrer.
func (n *NameIndex[T]) FindResource(scope *Scope, referrer Resource, name string) (T, bool) {
	return n.FindInNamespace(scope, referrer, referrer.GetObject().Namespace, name)
}

// HasResource reports whether any resource has that namespace and name.
func (n *NameIndex[T]) HasResource(scope *Scope, namespace, name string) bool {
	return len(n.index.GetValue(scope)[namespacedName{namespace, name}]) > 0
}

// FindInNamespace returns the resource with namespace and name. Plain files may define several, for different clusters;
// FindNearestResource then selects the one nearest to referrer.
func (n *NameIndex[T]) FindInNamespace(scope *Scope, referrer Resource, namespace, name string) (T, bool) {
	return FindNearestResource(n.index.GetValue(scope)[namespacedName{namespace, name}], referrer)
}

// FindNearestResource returns the candidate whose file shares the most directories with the file of referrer. It finds
// none if two files tie; within one file, the last candidate is used. candidates must be sorted by file name.
func FindNearestResource[T Resource](candidates []T, referrer Resource) (nearest T, found bool) {
	if len(candidates) == 1 {
		return candidates[0], true
	}
	file := referrer.GetObject().GetFileName()
	// In sorted order, the paths that share the longest prefix with file are adjacent to it.
	nextIndex, _ := slices.BinarySearchFunc(candidates, file+"\x00", func(candidate T, target string) int {
		return strings.Compare(candidate.GetObject().GetFileName(), target)
	})
	maxSharedCount := -1
	for _, candidate := range candidates[max(0, nextIndex-2):min(len(candidates), nextIndex+2)] {
		candidateFile := candidate.GetObject().GetFileName()
		sharedCount := countSharedSegments(file, candidateFile)
		switch {
		case sharedCount > maxSharedCount, found && candidateFile == nearest.GetObject().GetFileName():
			nearest, found = candidate, true
			maxSharedCount = sharedCount
		case sharedCount == maxSharedCount:
			found = false
		}
	}
	if !found {
		var zero T
		return zero, false
	}
	return nearest, true
}

func countSharedSegments(a, b string) int {
	count := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' || a[i] == filepath.Separator {
			count++
		}
	}
	if a == b {
		count++
	}
	return count
}
