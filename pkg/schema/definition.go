package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Definition names a kind and gives the schema of each version that is served.
type Definition struct {
	Group, Kind, Plural string
	ShortNames          []string
	IsClusterScoped     bool
	// Versions lists the preferred version first.
	Versions []Version
	// IsSupplied is set for a CRD that the user supplied.
	IsSupplied bool
}

// Version is one served version of a kind.
type Version struct {
	Name      string
	GetSchema func() *Schema

	getRules func() (*celRules, error)
}

// FindVersion returns the named version, or nil.
func (d *Definition) FindVersion(name string) *Version {
	for i := range d.Versions {
		if d.Versions[i].Name == name {
			return &d.Versions[i]
		}
	}
	return nil
}

// ListVersionNames lists the served versions.
func (d *Definition) ListVersionNames() []string {
	names := make([]string, len(d.Versions))
	for i, version := range d.Versions {
		names[i] = version.Name
	}
	return names
}

// GetAPIVersion returns the preferred version with its group.
func (d *Definition) GetAPIVersion() string {
	return strings.TrimPrefix(d.Group+"/"+d.Versions[0].Name, "/")
}

// ParseCRD reads a CustomResourceDefinition.
func ParseCRD(crd manifest.Node) (*Definition, error) {
	if version := crd.Get("apiVersion"); version.GetText() != "apiextensions.k8s.io/v1" {
		return nil, fmt.Errorf("the CRD has apiVersion %q; only apiextensions.k8s.io/v1 is read", version)
	}
	spec := crd.Get("spec")
	names := spec.Get("names")
	definition := &Definition{
		Group: spec.Get("group").GetText(), Kind: names.Get("kind").GetText(), Plural: names.Get("plural").GetText(),
		ShortNames:      names.Get("shortNames").GetStrings(),
		IsClusterScoped: spec.Get("scope").GetText() == "Cluster", IsSupplied: true,
	}
	for version := range spec.Get("versions").IterateItems() {
		if !version.Get("served").IsTrue() {
			continue
		}
		if !version.Get("schema", "openAPIV3Schema").IsPresent() {
			return nil, fmt.Errorf("version %q of the CRD has no schema", version.Get("name"))
		}
		index := len(definition.Versions)
		if version.Get("storage").IsTrue() {
			index = 0
		}
		definition.Versions = slices.Insert(definition.Versions, index, parseCRDVersion(version))
	}
	if definition.Group == "" || definition.Kind == "" || len(definition.Versions) == 0 {
		return nil, errors.New("the CRD has no group, no kind or no served version")
	}
	return definition, nil
}

func parseCRDVersion(version manifest.Node) Version {
	root := version.Get("schema", "openAPIV3Schema")
	hasStatus := version.Get("subresources", "status").IsPresent()
	return Version{
		Name:     version.Get("name").GetText(),
		getRules: sync.OnceValues(func() (*celRules, error) { return compileRules(root, hasStatus) }),
		GetSchema: sync.OnceValue(func() *Schema {
			s := loadSchema(root, nil, nil)
			s.addObjectFields()
			if status := s.Properties["status"]; status != nil && hasStatus {
				status.KeysOnly = true
			}
			return s
		}),
	}
}
