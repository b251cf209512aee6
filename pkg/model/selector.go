package model

import "github.com/kubectl-vzone/vzone/pkg/manifest"

// IsEmptySelector reports whether the label selector has no requirements.
func IsEmptySelector(selector manifest.Node) bool {
	return selector.Get("matchLabels").IsEmpty() && selector.Get("matchExpressions").IsEmpty()
}

// FindUnmatchedRequirement returns the first requirement of selector that labels do not satisfy, and its key.
func FindUnmatchedRequirement(selector, labels manifest.Node) (requirement manifest.Node, key string, found bool) {
	findLabel := labels.NewKeyLookup()
	for requiredLabel := range selector.Get("matchLabels").IterateFields() {
		label := findLabel(requiredLabel.GetKey())
		if label.GetKind() == manifest.Absent || label.GetText() != requiredLabel.GetText() {
			return requiredLabel, requiredLabel.GetKey(), true
		}
	}
	for expression := range selector.Get("matchExpressions").IterateItems() {
		if key := expression.Get("key").GetText(); !MatchesExpression(expression, findLabel(key)) {
			return expression, key, true
		}
	}
	return requirement, "", false
}

// MatchesExpression reports whether label, which may be absent, satisfies the selector expression.
func MatchesExpression(expression, label manifest.Node) bool {
	isPresent := label.GetKind() != manifest.Absent
	isListed := isPresent && expression.Get("values").HasItem(label.GetText())
	switch expression.Get("operator").GetText() {
	case "In":
		return isListed
	case "NotIn":
		return !isListed
	case "Exists":
		return isPresent
	case "DoesNotExist":
		return !isPresent
	}
	return true // an invalid operator is reported separately
}
