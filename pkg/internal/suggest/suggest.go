// Package suggest finds the intended name for a misspelled one.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// These limits bound the cost of one suggestion, so that the total is linear in the number of findings.
const (
	maxNameBytes  = 256
	MaxCandidates = 2000
)

// Match is the candidate nearest to a word.
type Match struct {
	Name string
	// IsCertain is set if the word differs only by case or a typo, and no other candidate is as near.
	IsCertain bool
}

// FindNearestMatch returns the candidate nearest to word, or the zero Match if none is near.
func FindNearestMatch(word string, candidates []string) Match {
	if word == "" || len(word) > maxNameBytes || len(candidates) > MaxCandidates {
		return Match{}
	}
	lowerWord := strings.ToLower(word)
	var best Match
	minDistance := len(word)/3 + 2
	for _, candidate := range candidates {
		if candidate == word || candidate == "" || len(candidate) > maxNameBytes {
			continue
		}
		lowerCandidate := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(lowerWord, lowerCandidate)
		isTypo := distance <= min(2, len(word)/4)
		if min(len(lowerWord), len(lowerCandidate)) >= 4 &&
			(strings.HasPrefix(lowerCandidate, lowerWord) || strings.HasPrefix(lowerWord, lowerCandidate)) {
			distance = min(distance, 3)
		}
		switch {
		case distance < minDistance:
			best = Match{Name: candidate, IsCertain: isTypo}
			minDistance = distance
		case distance == minDistance && candidate != best.Name:
			best.IsCertain = false
		}
	}
	return best
}

// FormatHint returns a message suffix that suggests the match, or "" for the zero Match.
func (m Match) FormatHint() string {
	if m.Name == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", m.Name)
}

// FormatChoices returns a message suffix that suggests the candidate nearest to word, or else lists the first few.
func FormatChoices(word string, candidates []string) string {
	if match := FindNearestMatch(word, candidates); match.Name != "" || len(candidates) == 0 {
		return match.FormatHint()
	}
	return "; choose from " + FormatList(candidates)
}

// FormatList quotes the first few names and counts the rest.
func FormatList(names []string) string {
	const maxListedNames = 6
	quoted := make([]string, min(len(names), maxListedNames))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%q", names[i])
	}
	if len(names) > maxListedNames {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-maxListedNames)
	}
	return strings.Join(quoted, ", ")
}
