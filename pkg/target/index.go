package target

import (
	"strings"
	"sync"
)

// FieldPath is one location of a Field in a kind.
type FieldPath struct {
	*Field
	Path string
	Keys []string
}

// KindFields is the rows of Fields that apply to one kind, in their order, indexed by Component.
type KindFields [componentCount][]FieldPath

type groupKind struct{ group, kind string }

var getFieldIndex = sync.OnceValue(func() map[groupKind]KindFields {
	index := map[groupKind]KindFields{}
	for _, field := range Fields {
		for _, location := range field.ListLocations() {
			key := groupKind{location.Group, location.Kind}
			fields := index[key]
			path := FieldPath{field, location.Path, strings.Split(location.Path, ".")}
			fields[field.Block.Component] = append(fields[field.Block.Component], path)
			index[key] = fields
		}
	}
	return index
})

// GetKindFields returns the rows of a kind. Do not modify them.
func GetKindFields(group, kind string) KindFields { return getFieldIndex()[groupKind{group, kind}] }
