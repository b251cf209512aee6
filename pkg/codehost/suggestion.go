package codehost

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Suggestion proposes to replace a range of lines in the head of a change request.
type Suggestion struct {
	// Marker starts the comment and identifies it, so that it is created only once.
	Marker string
	// Message is Markdown. Replacement is whole lines.
	Message, Replacement string
	File                 string
	StartLine, EndLine   int
}

// FormatBody returns the comment for s, with the replacement in a fence that has infoString.
func (s Suggestion) FormatBody(infoString string) string {
	fence := "```"
	for strings.Contains(s.Replacement, fence) {
		fence += "`"
	}
	return fmt.Sprintf("%s\n%s\n\n%s%s\n%s%s\n", s.Marker, s.Message, fence, infoString, s.Replacement, fence)
}

var hunkHeaderPattern = regexp.MustCompile(`(?m)^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// FilterSuggestionsInDiff returns those of suggestions that are inside one hunk of the patch of their file.
func FilterSuggestionsInDiff(suggestions []Suggestion, patchByFile map[string]string) []Suggestion {
	return slices.DeleteFunc(slices.Clone(suggestions), func(s Suggestion) bool { return !s.isInHunk(patchByFile[s.File]) })
}

func (s Suggestion) isInHunk(patch string) bool {
	return slices.ContainsFunc(hunkHeaderPattern.FindAllStringSubmatch(patch, -1), func(match []string) bool {
		startLine, _ := strconv.Atoi(match[1]) // the pattern matches only digits
		lineCount, err := strconv.Atoi(match[2])
		if err != nil {
			lineCount = 1
		}
		return startLine <= s.StartLine && s.EndLine < startLine+lineCount
	})
}

// FormatReviewBody returns the text of the review that contains suggestionCount suggestions.
func FormatReviewBody(suggestionCount int) string {
	return fmt.Sprintf("Suggested fixes: %d.", suggestionCount)
}
