// Package target describes the releases that a cluster can run, and what each release supports.
package target

import (
	"fmt"
	"strconv"
	"strings"
)

// Component is a product whose release decides what a manifest may contain.
type Component uint8

// The components.
const (
	OpenShift Component = iota
	// MCE is the multicluster engine, which ships Hive.
	MCE
	// CAPV is Cluster API Provider vSphere.
	CAPV

	componentCount
)

// Components lists every component.
var Components = [componentCount]Component{OpenShift, MCE, CAPV}

// components has the name of each component, and the range of releases that the table covers.
var components = [componentCount]struct {
	name           string
	oldest, newest Version
}{
	OpenShift: {"OpenShift", newMinor(4, 12), newMinor(4, 23)},
	MCE:       {"MCE", newMinor(2, 3), newMinor(2, 17)},
	CAPV:      {"CAPV", newMinor(1, 5), newMinor(1, 17)},
}

func (c Component) String() string { return components[c].name }

// GetKnownRange returns the oldest and the newest minor release of c that the table covers.
func (c Component) GetKnownRange() (oldest, newest Version) {
	return components[c].oldest, components[c].newest
}

// GetFlagName returns the name of the flag that sets the version of c, without dashes in front.
func (c Component) GetFlagName() string { return strings.ToLower(c.String()) + "-version" }

// GetConfigKey returns the key of the configuration that sets the version of c.
func (c Component) GetConfigKey() string { return strings.ToLower(c.String()) + "Version" }

// ParseVersion parses a version of c that the user supplied.
func (c Component) ParseVersion(text string) (Version, error) {
	oldest, newest := c.GetKnownRange()
	parsed := ParseVersion(text)
	if parsed.Major < oldest.Major {
		return Version{}, fmt.Errorf("%q is not a version of %s, such as %s or %s.1", text, c, newest, oldest)
	}
	return parsed, nil
}

// Version is MAJOR.MINOR or MAJOR.MINOR.PATCH. The zero value is an unknown version.
type Version struct {
	Major, Minor, Patch int
	HasPatch            bool
}

func newMinor(major, minor int) Version { return Version{Major: major, Minor: minor} }

// ParseVersion parses text, which may start with v, and end with - or + and any suffix. It returns the zero Version
// for other text.
func ParseVersion(text string) Version {
	numbers := strings.TrimPrefix(text, "v")
	if end := strings.IndexAny(numbers, "-+"); end >= 0 {
		numbers = numbers[:end]
	}
	// The parser of apimachinery uses a regular expression, which would add a twentieth to the lint of a fleet.
	var parts [3]int
	partCount := 0
	for digits := range strings.SplitSeq(numbers, ".") {
		number, err := strconv.ParseUint(digits, 10, 16)
		if err != nil || partCount == len(parts) {
			return Version{}
		}
		parts[partCount] = int(number)
		partCount++
	}
	if partCount < 2 || parts[0] == 0 {
		return Version{}
	}
	return Version{Major: parts[0], Minor: parts[1], Patch: parts[2], HasPatch: partCount == len(parts)}
}

// IsKnown reports whether v is not the zero Version.
func (v Version) IsKnown() bool { return v.Major > 0 }

// TrimPatch returns the minor release of v.
func (v Version) TrimPatch() Version { return newMinor(v.Major, v.Minor) }

// compare orders versions. An absent patch number counts as 0.
func (v Version) compare(other Version) int {
	switch {
	case v.Major != other.Major:
		return v.Major - other.Major
	case v.Minor != other.Minor:
		return v.Minor - other.Minor
	}
	return v.Patch - other.Patch
}

// IsOlder reports whether v precedes other.
func (v Version) IsOlder(other Version) bool { return v.compare(other) < 0 }

func (v Version) String() string {
	text := strconv.Itoa(v.Major) + "." + strconv.Itoa(v.Minor)
	if v.HasPatch {
		text += "." + strconv.Itoa(v.Patch)
	}
	return text
}

// lastBeforeNextMajor is the last OpenShift 4 release that precedes 5.0, which is built from the same code as 4.23.
var lastBeforeNextMajor = newMinor(4, 22)

// FindSkippedRelease returns the first minor release of OpenShift that an update from current to desired skips, or the
// zero Version.
func FindSkippedRelease(current, desired Version) Version {
	next := newMinor(current.Major, current.Minor+1)
	if desired.Major > current.Major && current.Major == lastBeforeNextMajor.Major && !current.IsOlder(lastBeforeNextMajor) {
		next = newMinor(nextMajor, current.Minor-lastBeforeNextMajor.Minor)
	}
	if next.IsOlder(desired.TrimPatch()) {
		return next
	}
	return Version{}
}
