// Package finding defines the results of checks, independently of the output format.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Severity is the importance of a finding.
type Severity uint8

// The severities, in ascending order.
const (
	// Info requires no action.
	Info Severity = iota + 1
	// Warning is accepted upstream but is likely to cause a failure later.
	Warning
	// Error blocks an operation or causes unintended destruction.
	Error
)

var severityNames = []string{Info: "info", Warning: "warning", Error: "error"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText returns the name of s.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// ParseSeverity returns the severity named name.
func ParseSeverity(name string) (Severity, error) {
	if i := slices.Index(severityNames, name); i > 0 {
		return Severity(i), nil
	}
	return 0, fmt.Errorf("%q is not a severity; use error, warning or info", name)
}

// Subject identifies an object.
type Subject struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}

func (s Subject) String() string {
	if s.Namespace == "" {
		return strings.TrimSpace(s.Kind + " " + s.Name)
	}
	return s.Kind + " " + s.Namespace + "/" + s.Name
}

// Finding is one problem that a rule reports.
type Finding struct {
	Rule     string
	Message  string
	Severity Severity
	// IsUnchecked is true if the finding reports something that could not be checked.
	IsUnchecked bool
	// IsRepair is true if that is the old version of an input whose error the change repairs.
	IsRepair bool

	Subject Subject
	// Path is the field path in Kubernetes notation. Field is the same path with list items identified by name.
	Path, Field string
	Location    manifest.Location
	// Node is the node that the finding refers to.
	Node             manifest.Node
	RelatedLocations []RelatedLocation
	Fix              *Fix
	// Roots has an item for each root in which the finding occurs. Several roots can share one source line.
	Roots []Root
	// Duplicates are the findings of other deliveries at the same position, which this one represents.
	Duplicates []*Finding
	// OtherSubjects are further objects with this finding, which other roots render from the same line.
	OtherSubjects []Subject
}

// Root is what delivers an object: a top-level rendered unit, or a plain file.
type Root struct {
	// Path is relative to the repository, and Key to the named directory. Both are empty for a stream or a cluster.
	Path, Key string
	// Description names the Application, Kustomization or release that delivers the object, if one does.
	Description string
}

// IsDelivered reports whether the first root of f has a Description.
func (f *Finding) IsDelivered() bool { return len(f.Roots) > 0 && f.Roots[0].Description != "" }

// CountDeliveries returns the number of distinct descriptions among the roots of f and of its duplicates.
func (f *Finding) CountDeliveries() int {
	isCounted := map[string]bool{}
	for _, occurrence := range append([]*Finding{f}, f.Duplicates...) {
		for _, root := range occurrence.Roots {
			isCounted[root.Description] = true
		}
	}
	return len(isCounted)
}

// ContainerSeparator precedes, in the fields of a Root, the objects that deliver a resource to another cluster.
const ContainerSeparator = " > "

// ListRoots returns the distinct roots of f, or one zero Root if it has none.
func (f *Finding) ListRoots() []Root {
	if len(f.Roots) == 0 {
		return []Root{{}}
	}
	return slices.Compact(slices.SortedFunc(slices.Values(f.Roots), func(a, b Root) int {
		return strings.Compare(a.Path, b.Path)
	}))
}

// RelatedLocation is a secondary location of a finding, such as the first of two duplicates.
type RelatedLocation struct {
	Message  string
	Location manifest.Location
}

// Fix is the unambiguous correction of a finding.
type Fix struct {
	Title string
	Edits []manifest.Edit
}

// IsRename reports whether the fix renames a key.
func (f *Fix) IsRename() bool { return !f.Edits[0].GetResultNode().IsSameNode(f.Edits[0].Target) }

// NewFix returns a fix that applies edits.
func NewFix(title string, edits ...manifest.Edit) *Fix { return &Fix{Title: title, Edits: edits} }

// GetID returns a hash of the rule, object and field of f, which is independent of line numbers and messages.
func (f *Finding) GetID() string {
	parts := []string{f.Rule, f.Subject.Group, f.Subject.Kind, f.Subject.Namespace, f.Subject.Name, f.Field}
	if f.Subject.Kind == "" {
		// Without an object, the base name identifies the file even if its directory moves.
		parts = append(parts, path.Base(f.Location.File))
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// DescribeTarget returns the object of f, or its file if it has no object, followed by its field.
func (f *Finding) DescribeTarget() string {
	return strings.TrimSpace(cmp.Or(f.Subject.String(), f.Location.File) + " " + f.Field)
}

// SortFindings sorts findings by position, in place, and merges duplicates.
func SortFindings(findings []*Finding) []*Finding {
	compare := func(a, b *Finding) int {
		if order := strings.Compare(a.Location.File, b.Location.File); order != 0 {
			return order
		}
		return cmp.Or(
			a.Location.Line-b.Location.Line, a.Location.Column-b.Location.Column, int(b.Severity)-int(a.Severity),
			strings.Compare(a.Rule, b.Rule), strings.Compare(a.Path, b.Path), strings.Compare(a.Message, b.Message),
			compareDeliveredSubjects(a, b),
		)
	}
	slices.SortStableFunc(findings, compare)
	uniqueFindings := findings[:0]
	for _, f := range findings {
		if last := len(uniqueFindings) - 1; last >= 0 && compare(uniqueFindings[last], f) == 0 {
			uniqueFindings[last].Roots = append(uniqueFindings[last].Roots, f.Roots...)
			if f.Subject != uniqueFindings[last].Subject {
				uniqueFindings[last].OtherSubjects = append(uniqueFindings[last].OtherSubjects, f.Subject)
			}
		} else {
			uniqueFindings = append(uniqueFindings, f)
		}
	}
	return uniqueFindings
}

// compareDeliveredSubjects keeps apart the objects of the releases that share a template.
func compareDeliveredSubjects(a, b *Finding) int {
	if !a.IsDelivered() || !b.IsDelivered() {
		return 0
	}
	return cmp.Or(strings.Compare(a.Subject.Namespace, b.Subject.Namespace), strings.Compare(a.Subject.Name, b.Subject.Name))
}

// SortBySeverity returns the findings with the most severe first.
func SortBySeverity(findings []*Finding) []*Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b *Finding) int {
		return cmp.Compare(b.Severity, a.Severity)
	})
}

// HasSeverityAtLeast reports whether any finding is at least as severe as threshold.
func HasSeverityAtLeast(findings []*Finding, threshold Severity) bool {
	return slices.ContainsFunc(findings, func(f *Finding) bool { return f.Severity >= threshold })
}

// SubtractFindings removes from findings, in place, those that also occur in before; both belong to one object. It adds
// the number of removed errors and warnings to existingCount.
func SubtractFindings(findings, before []*Finding, existingCount *int) []*Finding {
	type findingKey struct {
		rule, field string
		severity    Severity
	}
	remainingCounts := map[findingKey]int{}
	for _, f := range before {
		remainingCounts[findingKey{f.Rule, f.Field, f.Severity}]++
	}
	return slices.DeleteFunc(findings, func(f *Finding) bool {
		key := findingKey{f.Rule, f.Field, f.Severity}
		remainingCounts[key]--
		if remainingCounts[key] >= 0 && f.Severity > Info {
			*existingCount++
		}
		return remainingCounts[key] >= 0
	})
}
