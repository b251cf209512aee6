package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// FormatYAML returns the contents of the Inventory file. All lists are sorted to keep diffs small.
func (inv *Inventory) FormatYAML() string {
	var capturedAt *manifest.Value
	if !inv.CaptureTime.IsZero() {
		capturedAt = newStringField("capturedAt", inv.CaptureTime.UTC().Format(time.RFC3339))
	}
	vCenters := slices.SortedFunc(slices.Values(inv.VCenters), func(a, b *VCenter) int {
		return strings.Compare(a.Server, b.Server)
	})
	return manifest.NewMap(
		newStringField("apiVersion", "vzone/v1"),
		newStringField("kind", "Inventory"),
		capturedAt,
		newListField("vcenters", vCenters, (*VCenter).encodeValue),
	).FormatYAML()
}

// newStringField returns a map entry, or nil if value is empty.
func newStringField(key, value string) *manifest.Value {
	if value == "" {
		return nil
	}
	return manifest.NewString(value).SetKey(key)
}

// newListField returns a map entry with the converted items, or nil if the list is empty.
func newListField[T any](key string, items []T, convertItem func(T) *manifest.Value) *manifest.Value {
	if v := manifest.ConvertList(items, convertItem); len(v.Children) > 0 {
		return v.SetKey(key)
	}
	return nil
}

func newSortedListField(key string, texts []string) *manifest.Value {
	return newListField(key, slices.Sorted(slices.Values(texts)), manifest.NewString)
}

func (v *VCenter) encodeValue() *manifest.Value {
	objects := slices.SortedFunc(slices.Values(v.Objects), func(a, b *Object) int {
		return cmp.Or(comparePaths(a, b), cmp.Compare(a.Type, b.Type))
	})
	var groups []*manifest.Value
	for _, o := range objects {
		for _, name := range slices.Sorted(maps.Keys(o.HostGroups)) {
			hosts := newSortedListField("hosts", ListPaths(o.HostGroups[name]))
			groups = append(groups, manifest.NewMap(
				newStringField("cluster", o.Path), newStringField("name", name), hosts,
			))
		}
	}
	var tags []*Tag
	categories := slices.SortedFunc(slices.Values(v.Categories), func(a, b *Category) int {
		return strings.Compare(a.Name, b.Name)
	})
	for _, c := range categories {
		tags = append(tags, slices.SortedFunc(slices.Values(c.Tags), func(a, b *Tag) int {
			return strings.Compare(a.Name, b.Name)
		})...)
	}
	return manifest.NewMap(
		newStringField("server", v.Server),
		newListField("objects", objects, (*Object).encodeValue),
		newListField("hostGroups", groups, func(group *manifest.Value) *manifest.Value { return group }),
		newListField("categories", categories, (*Category).encodeValue),
		newListField("tags", tags, (*Tag).encodeValue),
	)
}

// isImplied reports whether o is a child that every object of its parent's type has.
func (o *Object) isImplied() bool {
	return slices.Contains(impliedChildren[o.Parent.Type], o.GetName())
}

func (o *Object) encodeValue() *manifest.Value {
	if o.isImplied() {
		return nil
	}
	value := manifest.NewMap(newStringField("path", o.Path), newStringField("type", string(o.Type)))
	if o.IsTemplate {
		value.AddChildren(manifest.NewBool(true).SetKey("template"))
	}
	return value
}

// GetCardinality returns SINGLE or MULTIPLE.
func (c *Category) GetCardinality() string {
	if c.IsSingleCardinality {
		return "SINGLE"
	}
	return "MULTIPLE"
}

func (c *Category) encodeValue() *manifest.Value {
	return manifest.NewMap(
		newStringField("id", c.ID),
		newStringField("name", c.Name),
		newStringField("cardinality", c.GetCardinality()),
		newSortedListField("associableTypes", c.AssociableTypes),
	)
}

func (t *Tag) encodeValue() *manifest.Value {
	value := manifest.NewMap(
		newStringField("id", t.ID),
		newStringField("name", t.Name),
		newStringField("category", t.Category.Name),
		newSortedListField("attached", ListPaths(t.AttachedObjects)),
	)
	if t.PathlessObjectCount > 0 {
		value.AddChildren(manifest.NewInt(int64(t.PathlessObjectCount)).SetKey("attachedElsewhere"))
	}
	return value
}
