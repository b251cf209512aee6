package model

import (
	"maps"
	"slices"
	"strings"

	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// Registry is the supported kinds with their schemas. It is immutable.
type Registry struct {
	// Kinds has the built-in kinds first.
	Kinds []*Kind
	// Formats are the kinds whose documents have no kind field.
	Formats []*Kind

	byGroupKind map[kubeschema.GroupKind]*Kind
	crds        map[*Kind]*schema.Definition
	// isPrimaryByName has every kind name. The value is false if all kinds of that name are auxiliary.
	isPrimaryByName map[string]bool
	// primaryGroups are the named API groups that have a kind which is not auxiliary.
	primaryGroups []string
}

// NewRegistry returns a registry of kinds.
func NewRegistry(kinds []*Kind) *Registry {
	r := &Registry{
		byGroupKind: map[kubeschema.GroupKind]*Kind{}, crds: map[*Kind]*schema.Definition{},
		isPrimaryByName: map[string]bool{},
	}
	for _, kind := range kinds {
		r.addKind(kind)
	}
	return r
}

// AddCRDs returns a copy of r in which each of crds replaces the schemas of its kind, or adds a kind.
func (r *Registry) AddCRDs(crds []*schema.Definition) *Registry {
	extended := NewRegistry(r.Kinds)
	maps.Copy(extended.crds, r.crds)
	for _, crd := range crds {
		if extended.FindKind(crd.Group, crd.Kind) == nil {
			extended.addKind(&Kind{Definition: *crd})
		}
		extended.crds[extended.FindKind(crd.Group, crd.Kind)] = crd
	}
	return extended
}

func (r *Registry) addKind(kind *Kind) {
	r.Kinds = append(r.Kinds, kind)
	if kind.IsInstance != nil {
		r.Formats = append(r.Formats, kind)
		return
	}
	r.byGroupKind[kubeschema.GroupKind{Group: kind.Group, Kind: kind.Kind}] = kind
	r.isPrimaryByName[kind.Kind] = r.isPrimaryByName[kind.Kind] || !kind.IsAuxiliary
	if !kind.IsAuxiliary && kind.Group != "" && !r.IsPrimaryGroup(kind.Group) {
		r.primaryGroups = append(r.primaryGroups, kind.Group)
	}
}

// FindKind returns the kind with that API group and name, or nil.
func (r *Registry) FindKind(group, name string) *Kind {
	return r.byGroupKind[kubeschema.GroupKind{Group: group, Kind: name}]
}

// GetDefinition returns the CRD of kind if one was added, and otherwise its built-in definition.
func (r *Registry) GetDefinition(kind *Kind) *schema.Definition {
	if crd := r.crds[kind]; crd != nil {
		return crd
	}
	return &kind.Definition
}

// IsPrimaryGroup reports whether group has a kind that is not auxiliary.
func (r *Registry) IsPrimaryGroup(group string) bool { return slices.Contains(r.primaryGroups, group) }

// IsPrimaryKindName reports whether a kind named name, in any group, is not auxiliary.
func (r *Registry) IsPrimaryKindName(name string) bool { return r.isPrimaryByName[name] }

// SplitAPIVersion returns the group and version of apiVersion. Unlike apimachinery's parser it accepts any text,
// so that the version of a malformed one can be reported.
func SplitAPIVersion(apiVersion string) (group, version string) {
	if group, version, hasGroup := strings.Cut(apiVersion, "/"); hasGroup {
		return group, version
	}
	return "", apiVersion
}

// ListAPIVersions returns the GROUP/VERSION and the GROUP/VERSION/KIND of every kind of r that has a group.
func (r *Registry) ListAPIVersions() (names []string) {
	for _, kind := range r.Kinds {
		for _, version := range r.GetDefinition(kind).Versions {
			if kind.Group != "" {
				names = append(names, kind.Group+"/"+version.Name, kind.Group+"/"+version.Name+"/"+kind.Kind)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
