package model

import (
	"iter"
	"slices"
	"strings"
)

// MayContainPrimaryKind reports, without parsing text, whether it may contain a kind that is not auxiliary.
func (r *Registry) MayContainPrimaryKind(text string) bool {
	text = removeNullBytes(text)
	return slices.ContainsFunc(r.primaryGroups, func(group string) bool { return strings.Contains(text, group) }) ||
		slices.ContainsFunc(r.Formats, func(format *Kind) bool { return format.CanContainInstance(text) }) ||
		mayContainUnsupportedKind(text)
}

// MayContainKind is MayContainPrimaryKind for auxiliary kinds too.
func (r *Registry) MayContainKind(text string) bool {
	for name := range iterateKindNames(removeNullBytes(text)) {
		if _, isRegistered := r.isPrimaryByName[strings.TrimSuffix(name, "List")]; isRegistered {
			return true
		}
	}
	return r.MayContainPrimaryKind(text)
}

// removeNullBytes lets UTF-16 without a byte order mark match, so that it is reported instead of skipped.
func removeNullBytes(text string) string { return strings.ReplaceAll(text, "\x00", "") }

// iterateKindNames yields the word after each "kind:" in text.
func iterateKindNames(text string) iter.Seq[string] {
	isSeparator := func(r rune) bool { return r < '0' || r > '9' && r < 'A' || r > 'Z' && r < 'a' || r > 'z' }
	return func(yield func(string) bool) {
		for found := true; found; {
			_, text, found = strings.Cut(text, "kind")
			name := strings.TrimLeft(text, "\"': \t\r\n\u00a0")
			if end := strings.IndexFunc(name, isSeparator); end >= 0 {
				name = name[:end]
			}
			if !yield(name) {
				return
			}
		}
	}
}
