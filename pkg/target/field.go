package target

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Reader is the program that decodes a field. It decides what happens to one that it does not define.
type Reader uint8

// The readers.
const (
	Installer Reader = iota
	// CRD fields are pruned, or rejected under strict validation. A supplied CRD replaces their rows.
	CRD
	MachineAPI
)

// Block is a structure that one or more kinds contain.
type Block struct {
	Component Component
	Reader    Reader
	Locations []Location
}

// Location is a path in a kind, with dots between keys and no list indexes.
type Location struct{ Group, Kind, Path string }

// Field is a row of the table: a field, or a use of it, that only some releases support.
type Field struct {
	// Name identifies the row among those of its Block, and is the subject of a message.
	Name  string
	Block *Block
	// Paths are relative to Block. They default to Name.
	Paths []string
	// Value, if set, limits the row to that value or list item. MinItemCount limits it to longer lists.
	Value        string
	MinItemCount int
	// Major, if set, limits the row to that major release. An unknown release counts as nextMajor.
	Major int

	First Version
	// Backports are the minor releases before First that gained the field in a patch release.
	Backports []Backport
	// RejectedSince is the first release that rejects the field if it does not have it. Older ones drop it.
	RejectedSince Version
	// ToleratedBefore is the end of the early releases in which the use works, although they predate First.
	ToleratedBefore Version
	// IsEssential is set if the field decides placement or addressing, so that dropping it is an error.
	IsEssential bool

	// Gate enables the field in the releases before Default. A zero Default means all releases.
	Gate    string
	Default Version
	// GateFirst is the first release in which Gate exists. Older ones require TechPreview itself.
	GateFirst Version
	// GateEnd is the first release whose installer does not test Gate. CustomFeatures turns it off until then.
	GateEnd Version
}

// Backport is a minor release that gained a field between two patch releases.
type Backport struct {
	// Possible is the first patch release that may have the field, and Certain the first that does, if there is one.
	Possible, Certain Version
}

// previewCRD is the Gate of a field that is in the CRD of every feature set but the default one.
const previewCRD = "*"

// nextMajor is the major release of OpenShift that is built from the same code as the newest one in the table.
const nextMajor = 5

// Support is whether a release accepts a Field.
type Support uint8

// The levels of support.
const (
	Supported Support = iota
	// PossiblyMissing means that the minor release gained the field in a patch release, which may be a later one.
	PossiblyMissing
	Missing
	GateDisabled
)

// GetSupport returns whether release accepts f.
func (f *Field) GetSupport(release Release) Support {
	if f.Gate == "" && !release.IsKnown() {
		return Supported
	}
	if f.Major != 0 && f.Major != cmp.Or(release.Version.Major, nextMajor) {
		return Supported
	}
	v := release.ClampVersion()
	if v.IsOlder(f.ToleratedBefore) {
		return Supported
	}
	if v.IsOlder(f.First) {
		return f.getBackportSupport(v)
	}
	if f.Gate == "" {
		return Supported
	}
	set := release.FeatureSet
	isEnabled := set.isEnabled(f.Gate) && (set.Name == TechPreview || !v.IsOlder(f.GateFirst))
	// The installer that the rules follow without a version tests the same gates as the release before the newest.
	isTested := v.IsOlder(f.GateEnd) || !release.IsKnown() && v == f.GateEnd
	if isEnabled || f.isDefault(v) && (set.Name != CustomFeatures || !isTested) {
		return Supported
	}
	return GateDisabled
}

func (f *Field) isDefault(v Version) bool { return f.Default.IsKnown() && !v.IsOlder(f.Default) }

func (f *Field) getBackportSupport(v Version) Support {
	i := slices.IndexFunc(f.Backports, func(b Backport) bool { return b.Possible.TrimPatch() == v.TrimPatch() })
	switch {
	case i < 0 || v.HasPatch && v.IsOlder(f.Backports[i].Possible):
		return Missing
	case v.HasPatch && f.Backports[i].Certain.IsKnown() && !v.IsOlder(f.Backports[i].Certain):
		return Supported
	}
	return PossiblyMissing
}

// IsWholeField reports whether f applies to every value of its paths.
func (f *Field) IsWholeField() bool { return f.Value == "" && f.MinItemCount == 0 }

// IsRejected reports whether release, which does not have f, rejects it instead of dropping it.
func (f *Field) IsRejected(release Release) bool {
	return f.RejectedSince.IsKnown() && !release.ClampVersion().IsOlder(f.RejectedSince)
}

// ListLocations returns every location of f.
func (f *Field) ListLocations() (locations []Location) {
	paths := f.Paths
	if paths == nil {
		paths = []string{f.Name}
	}
	for _, location := range f.Block.Locations {
		for _, path := range paths {
			fullPath := strings.TrimPrefix(location.Path+"."+path, ".")
			locations = append(locations, Location{location.Group, location.Kind, fullPath})
		}
	}
	return locations
}

// DescribeRemedy returns the nearest release or the gate with which f works, for a release that does not support it.
func (f *Field) DescribeRemedy(release Release) string {
	v := release.ClampVersion()
	isGateDisabled := f.GetSupport(release) == GateDisabled
	switch {
	case isGateDisabled && f.isDefault(v):
		return CustomFeatures + " disables every gate that is not listed, so add " + f.Gate + "=true to featureGates"
	case isGateDisabled && f.Default.IsKnown():
		return fmt.Sprintf("it requires %s, or %s or later", f.describeGate(v), f.Default)
	case isGateDisabled:
		return "it requires " + f.describeGate(v)
	}
	for _, backport := range f.Backports {
		if v.IsOlder(backport.Certain) {
			return fmt.Sprintf("it requires %s %s", f.Block.Component, backport.Certain)
		}
	}
	return "it requires " + f.describeFirstRelease()
}

// DescribeReleases returns the releases that support f.
func (f *Field) DescribeReleases() string {
	var backports []string
	for _, backport := range f.Backports {
		if backport.Certain.IsKnown() {
			backports = append(backports, backport.Certain.String())
		}
	}
	if len(backports) > 0 {
		return f.describeFirstRelease() + ", and patch releases from " + strings.Join(backports, ", ")
	}
	return f.describeFirstRelease()
}

func (f *Field) describeFirstRelease() string {
	switch {
	case f.Gate == "" || f.isDefault(f.First):
		return fmt.Sprintf("%s %s or later", f.Block.Component, f.First)
	case f.Default.IsKnown():
		return fmt.Sprintf("%s %s or later, or %s with %s", f.Block.Component, f.Default, f.First, f.describeGate(f.First))
	}
	return fmt.Sprintf("%s %s or later with %s", f.Block.Component, f.First, f.describeGate(f.First))
}

func (f *Field) describeGate(v Version) string {
	if f.Gate == previewCRD || v.IsOlder(f.GateFirst) {
		return "the feature set " + TechPreview
	}
	return "the feature gate " + f.Gate
}
