// Package inventory represents the objects and tags of vCenters as plain data, and resolves names in them.
package inventory

import (
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Inventory is the state of one or more vCenters at the time of capture.
type Inventory struct {
	// CaptureTime is zero if the file has no capturedAt field. CaptureTimeNode is the node of that field.
	CaptureTime     time.Time
	CaptureTimeNode manifest.Node
	VCenters        []*VCenter
}

// FindVCenter returns the vCenter that server names, or nil. An empty server matches if there is only one vCenter.
func (inv *Inventory) FindVCenter(server string) *VCenter {
	if server == "" && len(inv.VCenters) == 1 {
		return inv.VCenters[0]
	}
	i := slices.IndexFunc(inv.VCenters, func(v *VCenter) bool { return v.Server == NormalizeHostName(server) })
	if i >= 0 {
		return inv.VCenters[i]
	}
	return nil
}

// ListServers returns the host name of each vCenter.
func (inv *Inventory) ListServers() []string {
	servers := make([]string, len(inv.VCenters))
	for i, v := range inv.VCenters {
		servers[i] = v.Server
	}
	return servers
}

// NormalizeHostName returns the lower-case host name of server, without scheme, user, port or path.
func NormalizeHostName(server string) string {
	if _, rest, isURL := strings.Cut(server, "://"); isURL {
		server = rest
	}
	server, _, _ = strings.Cut(server, "/")
	server = server[strings.LastIndexByte(server, '@')+1:]
	colonIndex := strings.LastIndexByte(server, ':')
	if colonIndex >= 0 && (strings.Count(server, ":") == 1 || strings.Contains(server, "]:")) {
		server = server[:colonIndex]
	}
	return strings.ToLower(strings.Trim(server, "[]"))
}

// Type is a vSphere managed object type.
type Type string

// The types that vzone distinguishes.
const (
	Folder         Type = "Folder"
	Datacenter     Type = "Datacenter"
	Cluster        Type = "ClusterComputeResource"
	StandaloneHost Type = "ComputeResource"
	Host           Type = "HostSystem"
	ResourcePool   Type = "ResourcePool"
	VApp           Type = "VirtualApp"
	VM             Type = "VirtualMachine"
	Datastore      Type = "Datastore"
	StoragePod     Type = "StoragePod"
)

var networkTypes = []Type{
	"Network", "OpaqueNetwork", "DistributedVirtualPortgroup", "DistributedVirtualSwitch",
	"VmwareDistributedVirtualSwitch",
}

// Object is a managed object with an inventory path.
type Object struct {
	Path       string
	Type       Type
	IsTemplate bool

	Parent   *Object
	Children []*Object
	Tags     []*Tag
	// HostGroups maps the name of each host group of a compute cluster to its hosts.
	HostGroups map[string][]*Object
}

// GetName returns the last segment of the object's path.
func (o *Object) GetName() string { return path.Base(o.Path) }

// ListPaths returns the path of each object.
func ListPaths(objects []*Object) []string {
	paths := make([]string, len(objects))
	for i, o := range objects {
		paths[i] = o.Path
	}
	return paths
}

// VCenter is one vCenter's objects and tags.
type VCenter struct {
	Server string
	Root   *Object
	// Objects includes the implied objects. Each object follows its parent.
	Objects    []*Object
	Categories []*Category

	byPath, byName map[string][]*Object
	categories     map[string]*Category // by ID and by name
	tagsByID       map[string]*Tag
	tagsByName     map[string][]*Tag
	listCache      sync.Map
}

// NewVCenter returns a vCenter that contains objects and the parents and children that they imply. If several
// objects have the same path, only the first is kept, unless they are networks.
func NewVCenter(server string, objects []*Object) *VCenter {
	v := &VCenter{
		Server:     NormalizeHostName(server),
		Root:       &Object{Path: "/", Type: Folder},
		byName:     make(map[string][]*Object, len(objects)),
		byPath:     make(map[string][]*Object, len(objects)),
		categories: map[string]*Category{},
		tagsByID:   map[string]*Tag{},
		tagsByName: map[string][]*Tag{},
	}
	v.byPath["/"] = []*Object{v.Root}
	for _, o := range slices.SortedStableFunc(slices.Values(objects), comparePaths) {
		if first := v.GetObject(o.Path); first == nil || canSharePath(first, o) {
			v.addObject(o)
		}
	}
	return v
}

func comparePaths(a, b *Object) int { return strings.Compare(a.Path, b.Path) }

func canSharePath(a, b *Object) bool {
	return slices.Contains(networkTypes, a.Type) && slices.Contains(networkTypes, b.Type)
}

// rootPoolName is the name of the root resource pool of a compute cluster or standalone host.
const rootPoolName = "Resources"

// impliedChildren lists the names of the children that every object of a type has.
var impliedChildren = map[Type][]string{
	Datacenter:     {"datastore", "host", "network", "vm"},
	Cluster:        {rootPoolName},
	StandaloneHost: {rootPoolName},
}

// inferChildType returns the type of the child of parent with the given name, for a child that is not listed.
func inferChildType(parent *Object, name string) Type {
	if parent.Type == ResourcePool || name == rootPoolName && (parent.Type == Cluster || parent.Type == StandaloneHost) {
		return ResourcePool
	}
	return Folder
}

func (v *VCenter) addObject(o *Object) {
	o.Parent = v.ensureObject(path.Dir(o.Path))
	o.Parent.Children = append(o.Parent.Children, o)
	v.Objects = append(v.Objects, o)
	v.byPath[o.Path] = append(v.byPath[o.Path], o)
	v.byName[o.GetName()] = append(v.byName[o.GetName()], o)
	for _, name := range impliedChildren[o.Type] {
		v.ensureObject(o.Path + "/" + name)
	}
}

// ensureObject returns the object at objectPath. It adds the object and its ancestors if they are missing.
func (v *VCenter) ensureObject(objectPath string) *Object {
	if v.GetObject(objectPath) == nil {
		parent := v.ensureObject(path.Dir(objectPath))
		if v.GetObject(objectPath) == nil { // adding parent may have added it as an implied child
			v.addObject(&Object{Path: objectPath, Type: inferChildType(parent, path.Base(objectPath))})
		}
	}
	return v.GetObject(objectPath)
}

// GetObject returns the object with the exact path, or nil.
func (v *VCenter) GetObject(path string) *Object {
	if found := v.byPath[path]; len(found) > 0 {
		return found[0]
	}
	return nil
}

// ListObjectsByName returns the objects with the given name, of any type and in any folder.
func (v *VCenter) ListObjectsByName(name string) []*Object { return v.byName[name] }

// AddHostGroup adds a host group with the given name and hosts to the compute cluster o.
func (o *Object) AddHostGroup(name string, hosts []*Object) {
	if o.HostGroups == nil {
		o.HostGroups = map[string][]*Object{}
	}
	o.HostGroups[name] = hosts
}
