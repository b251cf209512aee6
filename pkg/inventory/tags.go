package inventory

import (
	"slices"
	"strings"
)

// Category is a group of tags.
type Category struct {
	ID, Name string
	// IsSingleCardinality is true if at most one tag of the category can be attached to an object.
	IsSingleCardinality bool
	// AssociableTypes is empty if every type may be tagged.
	AssociableTypes []string
	Tags            []*Tag
}

// CanTagType reports whether the category's tags can be attached to an object of type t.
func (c *Category) CanTagType(t Type) bool {
	return len(c.AssociableTypes) == 0 || slices.ContainsFunc(c.AssociableTypes, func(name string) bool {
		return Type(strings.TrimPrefix(name, "urn:vim25:")) == t
	})
}

// Tag is a vSphere tag and its attachments.
type Tag struct {
	ID, Name        string
	Category        *Category
	AttachedObjects []*Object
	// PathlessObjectCount is the number of attached objects that have no inventory path.
	PathlessObjectCount int
}

func (t *Tag) String() string { return t.Category.Name + "/" + t.Name }

// GetClusterCategoryName returns the name of the category that OpenShift's installer creates for infraID.
func GetClusterCategoryName(infraID string) string { return "openshift-" + infraID }

// IsClusterTag reports whether t is the tag that selects the objects to delete when a cluster is destroyed.
func (t *Tag) IsClusterTag() bool { return t.Category.Name == GetClusterCategoryName(t.Name) }

// AddCategory adds c to v and indexes it by name and ID.
func (v *VCenter) AddCategory(c *Category) {
	v.Categories = append(v.Categories, c)
	v.categories[c.Name] = c
	if c.ID != "" {
		v.categories[c.ID] = c
	}
}

// AddTag adds t to v, to its category and to the objects that it is attached to.
func (v *VCenter) AddTag(t *Tag) {
	t.AttachedObjects = slices.Compact(slices.SortedStableFunc(slices.Values(t.AttachedObjects), comparePaths))
	t.Category.Tags = append(t.Category.Tags, t)
	v.tagsByName[t.Name] = append(v.tagsByName[t.Name], t)
	if t.ID != "" {
		v.tagsByID[t.ID] = t
	}
	for _, o := range t.AttachedObjects {
		o.Tags = append(o.Tags, t)
	}
}

// FindCategory returns the category with the given ID or name, or nil.
func (v *VCenter) FindCategory(idOrName string) *Category { return v.categories[idOrName] }

// GetTag returns the tag with the given ID, or nil.
func (v *VCenter) GetTag(id string) *Tag { return v.tagsByID[id] }

// ListTagsByName returns the tags with the given name in all categories.
func (v *VCenter) ListTagsByName(name string) []*Tag { return v.tagsByName[name] }

// FindTag returns the tag with the given name in category, or nil.
func (v *VCenter) FindTag(category *Category, name string) *Tag {
	if i := slices.IndexFunc(v.tagsByName[name], func(t *Tag) bool { return t.Category == category }); i >= 0 {
		return v.tagsByName[name][i]
	}
	return nil
}

// ListTagNames returns the name of each tag.
func ListTagNames(tags []*Tag) []string {
	names := make([]string, len(tags))
	for i, t := range tags {
		names[i] = t.Name
	}
	return names
}
