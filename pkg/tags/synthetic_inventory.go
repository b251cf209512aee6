package tags

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// inventoryBuilder collects the objects, categories and tags that the manifests imply for one vCenter.
type inventoryBuilder struct {
	objects    []*inventory.Object
	tags       []*inventory.Tag
	tagsByKey  map[tagKey]*inventory.Tag
	categories map[string]*inventory.Category
}

// tagKey identifies a tag by category and name, or by ID with an empty category.
type tagKey struct{ category, idOrName string }

// synthesizeInventory returns an Inventory derived from the manifests in p: the machines from before the change exist
// with their tags, every tag to be attached exists, and no category has restrictions.
func synthesizeInventory(p *plan, isLegacyController bool) *inventory.Inventory {
	builders := map[string]*inventoryBuilder{}
	var servers []string
	getBuilder := func(server vsphere.Field) *inventoryBuilder {
		host := inventory.NormalizeHostName(server.GetRedactedText())
		if builders[host] == nil {
			servers = append(servers, host)
			builders[host] = &inventoryBuilder{
				tagsByKey:  map[tagKey]*inventory.Tag{},
				categories: map[string]*inventory.Category{},
			}
		}
		return builders[host]
	}
	for _, g := range p.oldGroups {
		b := getBuilder(g.Server)
		if len(g.Entries) > 0 { // a VM without tags cannot share a tag
			b.addMachines(g)
		}
	}
	for _, creation := range p.creations {
		for _, entry := range creation.Entries {
			b := getBuilder(creation.Server)
			if isLegacyController && creation.Controller == vsphere.MachineController {
				b.ensureCategory(entry.Category.Text)
			} else {
				b.ensureTag(entry)
			}
		}
	}
	for _, removal := range p.futureRemovals {
		getBuilder(removal.Server)
	}
	for _, t := range append(p.teardowns, p.futureTeardowns...) {
		for _, server := range t.Servers {
			getBuilder(server).ensureTag(vsphere.TagEntry{
				Name:     vsphere.NewField(t.InfraID),
				Category: vsphere.Field{Text: inventory.GetClusterCategoryName(t.InfraID.GetText())},
			})
		}
	}
	inv := &inventory.Inventory{}
	for _, server := range servers {
		inv.VCenters = append(inv.VCenters, builders[server].buildVCenter(server))
	}
	return inv
}

func (b *inventoryBuilder) ensureCategory(name string) *inventory.Category {
	if b.categories[name] == nil {
		b.categories[name] = &inventory.Category{Name: cmp.Or(name, "unknown")}
	}
	return b.categories[name]
}

func (b *inventoryBuilder) ensureTag(entry vsphere.TagEntry) *inventory.Tag {
	category := b.ensureCategory(entry.Category.Text)
	key := tagKey{entry.Category.Text, entry.Name.Text}
	if entry.ID.Text != "" {
		key = tagKey{idOrName: entry.ID.Text}
	}
	if b.tagsByKey[key] == nil {
		tag := &inventory.Tag{ID: entry.ID.Text, Name: key.idOrName, Category: category}
		b.tagsByKey[key] = tag
		b.tags = append(b.tags, tag)
	}
	return b.tagsByKey[key]
}

// addMachines adds one or two VMs for g. Two are sufficient to detect a shared tag.
func (b *inventoryBuilder) addMachines(g machineGroup) {
	for i := range min(max(g.Replicas, 1), 2) {
		name := cmp.Or(g.Name, strings.TrimPrefix(g.Cluster+"-"+g.resource.GetObject().Name, "-"))
		switch g.SuffixCount {
		case 1:
			name += fmt.Sprintf("-0000%d", i)
		case 2:
			name += fmt.Sprintf("-hash-0000%d", i)
		}
		vm := &inventory.Object{Path: path.Join("/", g.Folder, name), Type: inventory.VM}
		for _, entry := range g.Entries {
			tag := b.ensureTag(entry)
			if g.Replicas > 0 || g.Controller != vsphere.MachineController {
				tag.AttachedObjects = append(tag.AttachedObjects, vm)
			}
		}
		b.objects = append(b.objects, vm)
	}
}

func (b *inventoryBuilder) buildVCenter(server string) *inventory.VCenter {
	v := inventory.NewVCenter(server, b.objects)
	for _, category := range b.categories {
		v.AddCategory(category)
	}
	for _, tag := range b.tags {
		for i, vm := range tag.AttachedObjects {
			tag.AttachedObjects[i] = v.GetObject(vm.Path) // NewVCenter keeps one VM for each path
		}
		v.AddTag(tag)
	}
	return v
}
