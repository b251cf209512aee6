package inventory

import (
	_ "embed"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

//go:embed schema.yaml
var schemaText string

var schemaLibrary = schema.NewLibrary(schemaText)

// The prefixes of tag and category IDs.
const (
	TagIDPrefix      = "urn:vmomi:InventoryServiceTag:"
	CategoryIDPrefix = "urn:vmomi:InventoryServiceCategory:"
)

// maxPathDepth limits the number of ancestors that one object can imply.
const maxPathDepth = 64

// ParseInventory parses and validates an Inventory file. Any ambiguity is an error.
func ParseInventory(file *manifest.File) (*Inventory, error) {
	root, err := schema.ParseSettings(file, schemaLibrary.GetSchema("Inventory"))
	if err != nil {
		return nil, err
	}
	var p parser
	inv := &Inventory{CaptureTimeNode: root.Get("capturedAt")}
	inv.CaptureTime, err = time.Parse(time.RFC3339, inv.CaptureTimeNode.GetText())
	if err != nil && !inv.CaptureTimeNode.IsEmpty() {
		p.addError(inv.CaptureTimeNode, "capturedAt must be a time such as 2026-08-21T09:00:00Z")
	}
	for n := range root.Get("vcenters").IterateItems() {
		if server := n.Get("server"); inv.FindVCenter(server.GetText()) != nil {
			p.addError(server, "the vCenter %q is listed twice", server)
		}
		inv.VCenters = append(inv.VCenters, p.parseVCenter(n))
	}
	return inv, schema.JoinFirstErrors(p.errs)
}

type parser struct {
	*VCenter
	errs []error
}

func (p *parser) addError(n manifest.Node, format string, args ...any) {
	p.errs = append(p.errs, schema.NewNodeError(n, format, args...))
}

func (p *parser) parseVCenter(n manifest.Node) *VCenter {
	p.parseObjects(n)
	for group := range n.Get("hostGroups").IterateItems() {
		if cluster := p.resolveObject(group.Get("cluster")); cluster != nil {
			cluster.AddHostGroup(group.Get("name").GetText(), p.resolveObjects(group.Get("hosts")))
		}
	}
	for category := range n.Get("categories").IterateItems() {
		p.parseCategory(category)
	}
	for tag := range n.Get("tags").IterateItems() {
		p.parseTag(tag)
	}
	return p.VCenter
}

func (p *parser) parseObjects(n manifest.Node) {
	var (
		objects   []*Object
		pathNodes []manifest.Node
	)
	for item := range n.Get("objects").IterateItems() {
		pathNode := item.Get("path")
		text := pathNode.GetText()
		if !path.IsAbs(text) || path.Clean(text) != text || text == "/" || strings.Count(text, "/") > maxPathDepth {
			p.addError(pathNode, "%q is not a path such as /datacenter/vm/name", pathNode)
			continue
		}
		objects = append(objects, &Object{
			Path: text, Type: Type(item.Get("type").GetText()), IsTemplate: item.Get("template").IsTrue(),
		})
		pathNodes = append(pathNodes, pathNode)
	}
	p.VCenter = NewVCenter(n.Get("server").GetText(), objects)
	for i, o := range objects {
		if first := p.GetObject(o.Path); o.Parent == nil && (!first.isImplied() || first.Type != o.Type) {
			p.addError(pathNodes[i], "%q is already a %s; only networks may share a path", o.Path, first.Type)
		}
	}
}

func (p *parser) resolveObject(pathNode manifest.Node) *Object {
	o := p.GetObject(pathNode.GetText())
	if o == nil {
		p.addError(pathNode, "%q is not one of the vCenter's objects", pathNode)
	}
	return o
}

func (p *parser) resolveObjects(list manifest.Node) (objects []*Object) {
	for pathNode := range list.IterateItems() {
		if o := p.resolveObject(pathNode); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

// parseID returns the ID in n. It adds an error if the ID is malformed for prefix or isDuplicate is true.
func (p *parser) parseID(n manifest.Node, prefix string, isDuplicate bool) string {
	id := n.GetText()
	if !n.IsEmpty() && (isDuplicate || !strings.HasPrefix(id, prefix) || url.PathEscape(id) != id) {
		p.addError(n, "an id must be of the form %sUUID:GLOBAL, and be unique", prefix)
	}
	return id
}

func (p *parser) parseCategory(n manifest.Node) {
	name, id := n.Get("name"), n.Get("id")
	if p.FindCategory(name.GetText()) != nil {
		p.addError(name, "the category %q is listed twice", name)
	}
	p.AddCategory(&Category{
		ID:                  p.parseID(id, CategoryIDPrefix, p.FindCategory(id.GetText()) != nil),
		Name:                name.GetText(),
		IsSingleCardinality: n.Get("cardinality").GetText() == "SINGLE",
		AssociableTypes:     n.Get("associableTypes").GetStrings(),
	})
}

func (p *parser) parseTag(n manifest.Node) {
	name, id := n.Get("name"), n.Get("id")
	category := p.FindCategory(n.Get("category").GetText())
	switch {
	case category == nil:
		p.addError(n.Get("category"), "%q is not one of the vCenter's categories", n.Get("category"))
	case p.FindTag(category, name.GetText()) != nil:
		p.addError(name, "the tag %q is listed twice in its category", name)
	default:
		p.AddTag(&Tag{
			ID:                  p.parseID(id, TagIDPrefix, p.GetTag(id.GetText()) != nil),
			Name:                name.GetText(),
			Category:            category,
			AttachedObjects:     p.resolveObjects(n.Get("attached")),
			PathlessObjectCount: int(n.Get("attachedElsewhere").GetInt()),
		})
	}
}
