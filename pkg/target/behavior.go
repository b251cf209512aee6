package target

// Behavior is a row of the table: a validation or a naming scheme that only the releases from First to before End have.
type Behavior struct {
	Component Component
	// First and End may be zero, for an open range.
	First, End Version
	// PreviewFirst, if set, replaces First in a cluster that does not have the default feature set.
	PreviewFirst Version
	// IsHarmlessElsewhere is set if the input that it rejects works in the other releases, which then report nothing.
	IsHarmlessElsewhere bool
}

// HasBehavior reports whether r has b. An unknown release has the behaviors of the newest.
func (r Release) HasBehavior(b *Behavior) bool {
	first := b.First
	if b.PreviewFirst.IsKnown() && r.FeatureSet.isEnabled(previewCRD) {
		first = b.PreviewFirst
	}
	v := r.ClampVersion()
	return !v.IsOlder(first) && (!b.End.IsKnown() || v.IsOlder(b.End))
}

// DescribeReleases returns the releases that have b.
func (b *Behavior) DescribeReleases() string {
	switch {
	case !b.End.IsKnown():
		return b.First.String() + " and later"
	case !b.First.IsKnown():
		return "releases before " + b.End.String()
	}
	return "releases from " + b.First.String() + " to before " + b.End.String()
}
