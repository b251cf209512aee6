package vcsim

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
)

// CaptureTimePattern matches the line of an Inventory that differs between captures.
var CaptureTimePattern = regexp.MustCompile(`capturedAt: .*\n`)

// FormatInventory returns an Inventory that contains only vCenter.
func FormatInventory(vCenter *inventory.VCenter) string {
	return (&inventory.Inventory{VCenters: []*inventory.VCenter{vCenter}}).FormatYAML()
}

// objectNames is short, so that names in a random vCenter collide.
var objectNames = []string{"a", "b", "vm", "host", "ds [1]", "10.0.0.0%2f24", "true", "é: #x"}

// PickItem returns a random element of items.
func PickItem[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// NewRandomVCenter returns a vCenter with random objects and tags, and vmCount additional VMs.
func NewRandomVCenter(random *rand.Rand, vmCount int) *inventory.VCenter {
	var objects []*inventory.Object
	addObject := func(objectType inventory.Type, parentPath string, depth int, name string) string {
		for range random.IntN(depth + 1) {
			parentPath += "/" + PickItem(random, []string{"a", "b", "host"}) + strings.Repeat("f", random.IntN(2))
		}
		path := parentPath + "/" + name
		// Skip a path that duplicates or contains an existing object, or is unintentionally nested in one.
		if !slices.ContainsFunc(objects, func(o *inventory.Object) bool {
			return strings.HasPrefix(o.Path, path+"/") ||
				strings.HasPrefix(path, o.Path+"/") && depth > 0 && o.Type != inventory.Datacenter &&
					o.Type != inventory.ResourcePool ||
				o.Path == path && objectType != "Network"
		}) {
			objects = append(objects,
				&inventory.Object{
					Path:       path,
					Type:       objectType,
					IsTemplate: objectType == inventory.VM && random.IntN(4) == 0,
				})
			return path
		}
		return ""
	}
	for _, datacenter := range []string{
		addObject(inventory.Datacenter, "", 1, "dc1"), addObject(inventory.Datacenter, "", 2, "dc2"),
	} {
		for range 4 {
			if cluster := addObject(inventory.Cluster, datacenter+"/host", 1,
				PickItem(random, objectNames)); cluster != "" {
				addObject(inventory.Host, cluster, 0, "esx")
				addObject(inventory.ResourcePool, cluster+"/Resources", 0, PickItem(random, objectNames))
			}
			if pod := addObject(inventory.StoragePod, datacenter+"/datastore", 1,
				PickItem(random, objectNames)); pod != "" {
				addObject(inventory.Datastore, pod, 0, PickItem(random, objectNames))
			}
			addObject(inventory.Datastore, datacenter+"/datastore", 1, PickItem(random, objectNames))
			addObject(PickItem(random, []inventory.Type{"Network", "DistributedVirtualPortgroup"}),
				datacenter+"/network", 1, "n"+PickItem(random, objectNames))
			addObject(inventory.VM, datacenter+"/vm", 2, PickItem(random, objectNames))
		}
		addObject(inventory.VM, addObject(inventory.VApp, datacenter+"/vm", 0, "app"), 0, PickItem(random, objectNames))
		for i := range vmCount / 2 {
			objects = append(objects,
				&inventory.Object{Path: fmt.Sprintf("%s/vm/bulk/vm%d", datacenter, i), Type: inventory.VM})
		}
	}
	vCenter := inventory.NewVCenter("127.0.0.1", objects)
	for _, cluster := range vCenter.ListObjects(nil, inventory.Clusters) {
		cluster.AddHostGroup(PickItem(random, objectNames),
			[]*inventory.Object{vCenter.GetObject(cluster.Path + "/esx")})
	}
	for categoryIndex := range 3 {
		category := &inventory.Category{
			ID:                  fmt.Sprint(inventory.CategoryIDPrefix, categoryIndex, ":GLOBAL"),
			Name:                objectNames[categoryIndex+4],
			IsSingleCardinality: random.IntN(2) == 0,
			AssociableTypes:     []string{"Folder"}[:random.IntN(2)],
		}
		vCenter.AddCategory(category)
		for tagIndex := range random.IntN(5) {
			tag := &inventory.Tag{
				ID:                  fmt.Sprint(inventory.TagIDPrefix, categoryIndex, "-", tagIndex, ":GLOBAL"),
				Name:                objectNames[tagIndex+3],
				Category:            category,
				PathlessObjectCount: random.IntN(3),
			}
			for range random.IntN(5) {
				tag.AttachedObjects = append(tag.AttachedObjects,
					vCenter.GetObject(PickItem(random, vCenter.Objects).Path))
			}
			vCenter.AddTag(tag)
		}
	}
	return vCenter
}
