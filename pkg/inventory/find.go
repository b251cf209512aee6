package inventory

import (
	"path"
	"slices"
	"strings"
)

// govmomi's Finder traverses the whole tree for a bare name, which takes almost a second with 10,000 VMs. This file
// implements the same rules with indexes, and a test compares the results with the Finder's.

// Kind is a class of objects that a controller looks up by name.
type Kind struct {
	DisplayName string
	// folder is the folder of a datacenter in which a search starts.
	folder string
	types  []Type
	// containerTypes are the types, in addition to folders and datacenters, that a search descends into.
	containerTypes []Type
}

// The kinds of object that manifests refer to.
var (
	Datacenters   = &Kind{DisplayName: "datacenter", types: []Type{Datacenter}}
	Clusters      = &Kind{DisplayName: "compute cluster", folder: "host", types: []Type{Cluster}}
	ResourcePools = &Kind{
		DisplayName: "resource pool", folder: "host", types: []Type{ResourcePool},
		containerTypes: []Type{Cluster, StandaloneHost, VApp, ResourcePool},
	}
	Datastores = &Kind{
		DisplayName: "datastore", folder: "datastore", types: []Type{Datastore},
		containerTypes: []Type{StoragePod},
	}
	DatastoreClusters = &Kind{DisplayName: "datastore cluster", folder: "datastore", types: []Type{StoragePod}}
	Networks          = &Kind{DisplayName: "network", folder: "network", types: networkTypes}
	Templates         = &Kind{
		DisplayName: "template", folder: "vm", types: []Type{VM},
		containerTypes: []Type{VApp},
	}
	Folders = &Kind{
		DisplayName: "folder", types: []Type{Folder, StoragePod},
		containerTypes: []Type{Cluster, StandaloneHost, Host, VApp, StoragePod},
	}
)

func (k *Kind) canDescend(o *Object) bool {
	return o.Type == Folder || o.Type == Datacenter && k != Datacenters || slices.Contains(k.containerTypes, o.Type)
}

// filterObjects returns the elements of objects that are of kind k.
func (k *Kind) filterObjects(objects []*Object) (filtered []*Object) {
	for _, o := range objects {
		if slices.Contains(k.types, o.Type) {
			filtered = append(filtered, o)
		}
	}
	return filtered
}

func (v *VCenter) getSearchRoot(datacenter *Object, kind *Kind) *Object {
	if datacenter == nil {
		return v.Root
	}
	return v.GetObject(path.Join(datacenter.Path, kind.folder))
}

func isPattern(name string) bool { return strings.ContainsAny(name, `*?[\`) }

func matchesPattern(pattern string, o *Object) bool {
	matched, _ := path.Match(pattern, o.GetName()) // a malformed pattern matches nothing
	return matched
}

// FindObjects returns the objects of the given kind that the Finder returns for name, which may be a path or a glob
// pattern. If datacenter is nil, the search starts at the root.
func (v *VCenter) FindObjects(datacenter *Object, kind *Kind, name string) []*Object {
	searchRoot := v.getSearchRoot(datacenter, kind)
	if !strings.Contains(name, "/") {
		if !isPattern(name) {
			return v.FindObjectsByName(datacenter, kind, name)
		}
		return slices.DeleteFunc(slices.Clone(v.ListObjects(datacenter, kind)), func(o *Object) bool {
			return !matchesPattern(name, o)
		})
	}
	name = path.Clean(name)
	if path.IsAbs(name) {
		searchRoot = v.Root
	}
	segments := strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
	return kind.filterObjects(v.resolvePath(searchRoot, kind, segments))
}

// resolvePath returns the objects that the path segments match, relative to parent.
func (v *VCenter) resolvePath(parent *Object, kind *Kind, segments []string) (found []*Object) {
	if len(segments) == 0 {
		if kind == ResourcePools && parent.Type != ResourcePool && kind.canDescend(parent) {
			return parent.Children // the path of a compute cluster resolves to its root resource pool
		}
		return []*Object{parent}
	}
	matchingChildren := v.byPath[path.Join(parent.Path, segments[0])]
	if isPattern(segments[0]) {
		matchingChildren = slices.DeleteFunc(slices.Clone(parent.Children), func(o *Object) bool {
			return !matchesPattern(segments[0], o)
		})
	}
	for _, child := range matchingChildren {
		found = append(found, v.resolvePath(child, kind, segments[1:])...)
	}
	// The Finder also accepts a child whose path ends with the remaining segments.
	for _, child := range v.byPath[path.Join(parent.Path, segments[len(segments)-1])] {
		if !slices.Contains(matchingChildren, child) && strings.HasSuffix(child.Path, "/"+path.Join(segments...)) {
			found = append(found, child)
		}
	}
	return found
}

// FindObjectsByName returns the objects of the given kind and exact name, in any subfolder.
func (v *VCenter) FindObjectsByName(datacenter *Object, kind *Kind, name string) []*Object {
	return kind.filterReachable(v.getSearchRoot(datacenter, kind), v.byName[name])
}

// filterReachable returns the elements of objects that are of kind k and that a search from searchRoot visits.
func (k *Kind) filterReachable(searchRoot *Object, objects []*Object) []*Object {
	return slices.DeleteFunc(k.filterObjects(objects), func(o *Object) bool {
		for o != searchRoot && o.Parent != nil && k.canDescend(o.Parent) {
			o = o.Parent
		}
		return o != searchRoot
	})
}

// ListObjects returns all objects of the given kind in datacenter, or in the whole vCenter if datacenter is nil.
func (v *VCenter) ListObjects(datacenter *Object, kind *Kind) []*Object {
	type cacheKey struct {
		searchRoot *Object
		kind       *Kind
	}
	key := cacheKey{v.getSearchRoot(datacenter, kind), kind}
	objects, isCached := v.listCache.Load(key)
	if !isCached {
		objects, _ = v.listCache.LoadOrStore(key, kind.filterReachable(key.searchRoot, v.Objects))
	}
	return objects.([]*Object)
}

// ResolveInstallerName resolves name as the OpenShift installer does. A relative name is first resolved as a path in
// the datacenter's folder for kind, and otherwise by its last segment.
func (v *VCenter) ResolveInstallerName(datacenter *Object, kind *Kind, name string) []*Object {
	if datacenter == nil || path.IsAbs(name) {
		return v.FindObjects(datacenter, kind, name)
	}
	searchRoot := v.getSearchRoot(datacenter, kind)
	if kind == Folders {
		searchRoot = v.getSearchRoot(datacenter, Templates)
	}
	if pathMatches := kind.filterObjects(v.byPath[path.Join(searchRoot.Path, name)]); len(pathMatches) > 0 {
		return pathMatches
	}
	return kind.filterReachable(searchRoot, v.byName[path.Base(name)])
}
