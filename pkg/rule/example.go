package rule

import (
	"slices"
	"strings"
)

// Example demonstrates a rule with one edit that makes valid manifests invalid. Tests run both versions.
type Example struct {
	Manifests string
	// File is the file name that the manifests require, if any.
	File string
	// InvalidText replaces the first occurrence of ValidText. The continuation lines of both are indented to the column
	// at which ValidText starts.
	ValidText, InvalidText string
	// Flags are added to the command that runs the example. Files are written to its directory.
	Flags []string
	Files map[string]string
}

// ReplaceText returns an example in which invalidText replaces validText in manifests.
func ReplaceText(manifests, validText, invalidText string) Example {
	return Example{Manifests: manifests, ValidText: validText, InvalidText: invalidText}
}

// InsertLines returns an example in which lines are inserted after existingLine in manifests.
func InsertLines(manifests, existingLine, lines string) Example {
	return ReplaceText(manifests, existingLine, existingLine+"\n"+lines)
}

// AddFlagFile returns a copy of e that passes flag with the file name, which has content.
func (e Example) AddFlagFile(flag, name, content string) Example {
	e.Flags = []string{flag, name}
	e.Files = map[string]string{name: content}
	return e
}

// BuildInvalidManifests returns the manifests with the edit applied.
func (e Example) BuildInvalidManifests() string {
	before, _, invalidText, after := e.splitManifests()
	return before + invalidText + after
}

// splitManifests returns the lines before the edit, the edited lines in both versions, and the lines after it.
func (e Example) splitManifests() (before, validText, invalidText, after string) {
	if e.ValidText == "" {
		return "", e.Manifests, e.InvalidText, ""
	}
	firstLine, _, _ := strings.Cut(e.ValidText, "\n")
	for searchOffset := 0; strings.Contains(e.Manifests[searchOffset:], firstLine); {
		matchOffset := searchOffset + strings.Index(e.Manifests[searchOffset:], firstLine)
		lineOffset := strings.LastIndexByte(e.Manifests[:matchOffset], '\n') + 1
		linePrefix := e.Manifests[lineOffset:matchOffset]
		indentText := func(text string) string {
			return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(linePrefix)))
		}
		if rest, found := strings.CutPrefix(e.Manifests[matchOffset:], indentText(e.ValidText)); found {
			lineSuffix, after, _ := strings.Cut(rest, "\n")
			validText = linePrefix + indentText(e.ValidText) + lineSuffix + "\n"
			invalidText = linePrefix + indentText(e.InvalidText) + lineSuffix + "\n"
			if strings.TrimSpace(invalidText) == "" {
				invalidText = ""
			}
			return e.Manifests[:lineOffset], validText, invalidText, after
		}
		searchOffset = matchOffset + 1
	}
	panic("rule: Example.Manifests does not contain ValidText: " + e.ValidText)
}

// FormatDiff returns a diff from the invalid to the valid manifests, with the ancestor keys and the kind as context.
func (e Example) FormatDiff() string {
	before, validText, invalidText, _ := e.splitManifests()
	validLines := slices.Collect(strings.Lines(validText))
	invalidLines := slices.Collect(strings.Lines(invalidText))
	var diffLines []string
	depth := getDepth(validText)
	for _, line := range slices.Backward(slices.Collect(strings.Lines(before))) {
		if line == "---\n" {
			break
		}
		if getDepth(line) < depth || strings.HasPrefix(line, "kind:") {
			diffLines = append(diffLines, "  "+line)
			depth = min(depth, getDepth(line))
		}
	}
	slices.Reverse(diffLines)
	for len(validLines) > 0 && len(invalidLines) > 0 && validLines[0] == invalidLines[0] {
		diffLines = append(diffLines, "  "+validLines[0])
		validLines, invalidLines = validLines[1:], invalidLines[1:]
	}
	for _, line := range invalidLines {
		diffLines = append(diffLines, "- "+line)
	}
	for _, line := range validLines {
		diffLines = append(diffLines, "+ "+line)
	}
	return strings.Join(diffLines, "")
}

// getDepth returns the nesting depth of line. A list item is deeper than its parent key, and less deep than its fields.
func getDepth(line string) int {
	rest := strings.TrimLeft(line, " ")
	if strings.HasPrefix(rest, "- ") {
		return 2*(len(line)-len(rest)) + 1
	}
	return 2 * (len(line) - len(rest))
}
