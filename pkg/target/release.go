package target

import (
	"slices"
	"strings"
)

// Certainty is how reliably a Release describes a cluster.
type Certainty uint8

// The levels of certainty, in ascending order. Only Exact justifies an error that depends on the release.
const (
	// Hint is a version in free text, or of an object that may belong to another cluster.
	Hint Certainty = iota
	// LowerBound is a version from which the cluster may have been upgraded.
	LowerBound
	Exact
)

func (c Certainty) String() string { return [...]string{"hint", "lowerBound", "exact"}[c] }

// Release is the version of one component in one cluster. Its Version is zero if that is unknown.
type Release struct {
	Component Component
	Version   Version
	Certainty Certainty
	// Source names the flag, file or object that states Version. It is safe to print.
	Source string
	// IsPinned is set if a flag or the configuration states Version.
	IsPinned bool
	// IsOKD is set for the community distribution of OpenShift.
	IsOKD      bool
	FeatureSet FeatureSet
	// Newest is set if clusters of several releases share the object. The Release itself is then the oldest.
	Newest *Release
}

// Pins has the release of each component that the user set, indexed by Component.
type Pins [componentCount]Release

// SetVersion pins the version of component. source is the flag or the file that states it.
func (p *Pins) SetVersion(component Component, v Version, source string) {
	p[component] = Release{Component: component, Version: v, Certainty: Exact, Source: source, IsPinned: true}
}

// ApplyOverrides returns p with each release replaced that overrides has.
func (p Pins) ApplyOverrides(overrides Pins) Pins {
	for component, release := range overrides {
		if release.IsKnown() {
			p[component] = release
		}
	}
	return p
}

// ParseReleaseImage returns the OpenShift release in the tag of image. A digest alone gives none.
func ParseReleaseImage(image, source string) Release {
	name, _, _ := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ":") // the registry may have a port
	return ParseOpenShiftRelease(tag, source)
}

// ParseOpenShiftRelease returns the release whose version is text. Text of any other form gives none.
func ParseOpenShiftRelease(text, source string) Release {
	v := ParseVersion(text)
	if oldest, _ := OpenShift.GetKnownRange(); v.Major < oldest.Major {
		return Release{}
	}
	release := Release{Version: v, Certainty: Exact, Source: source, IsOKD: strings.Contains(text, "okd")}
	if release.IsOKD {
		release.Version = v.TrimPatch() // OKD has dated builds instead of patch releases
	}
	return release
}

// ParseReleaseName returns the OpenShift release that the name of an object suggests, such as img4.20.0-multi.
// It skips other numbers, such as a date or a version of vSphere.
func ParseReleaseName(name, source string) Release {
	oldest, _ := OpenShift.GetKnownRange()
	isSeparator := func(r rune) bool { return r != '.' && (r < '0' || r > '9') }
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if v := ParseVersion(strings.Trim(word, ".")); v.Major >= oldest.Major && v.Major <= nextMajor {
			return Release{Version: v, Certainty: Hint, Source: source}
		}
	}
	return Release{}
}

// IsKnown reports whether r has a version.
func (r Release) IsKnown() bool { return r.Version.IsKnown() }

// IsExact reports whether the cluster certainly runs r.
func (r Release) IsExact() bool { return r.IsKnown() && r.Certainty == Exact }

// CapCertainty returns r with at most certainty. A pinned release stays exact.
func (r Release) CapCertainty(certainty Certainty) Release {
	if !r.IsPinned {
		r.Certainty = min(r.Certainty, certainty)
	}
	return r
}

// ClampVersion returns the version in the table by which r is evaluated. An unknown version is the newest.
func (r Release) ClampVersion() Version {
	oldest, newest := r.Component.GetKnownRange()
	switch {
	case !r.IsKnown() || newest.IsOlder(r.Version.TrimPatch()):
		return newest
	case r.Version.IsOlder(oldest):
		return oldest
	}
	return r.Version
}

// String returns the component, the version and its source, for a message.
func (r Release) String() string {
	relation := [...]string{Hint: "suggested by ", LowerBound: "or later, from ", Exact: "from "}[r.Certainty]
	return r.Component.String() + " " + r.Version.String() + " (" + relation + r.Source + ")"
}

// The feature sets that enable gates.
const (
	TechPreview    = "TechPreviewNoUpgrade"
	DevPreview     = "DevPreviewNoUpgrade"
	CustomFeatures = "CustomNoUpgrade"
)

// FeatureSet is the feature gates of an OpenShift cluster. The zero value is the default set.
type FeatureSet struct {
	Name string
	// EnabledGates count only if Name is CustomFeatures.
	EnabledGates []string
}

// isEnabled reports whether s enables gate, which the default set does not.
func (s FeatureSet) isEnabled(gate string) bool {
	if s.Name == CustomFeatures {
		return gate == previewCRD || slices.Contains(s.EnabledGates, gate)
	}
	return s.Name == TechPreview || s.Name == DevPreview
}
