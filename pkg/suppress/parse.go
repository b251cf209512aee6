// Package suppress parses and matches the comments and annotations that turn a rule off in one position.
package suppress

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

const (
	commentMarker = "vzone:ignore"
	annotationKey = "vzone/ignore"
)

// Suppression turns one rule off for one node or object.
type Suppression struct {
	Rule     string
	Position manifest.Position
	// Target names the key or object, independently of line numbers.
	Target string
	// IsReasonMissing is set for a comment with no text after the rule names.
	IsReasonMissing bool

	// startLine and endLine delimit the node that a comment is on or above. They are 0 for an annotation.
	startLine, endLine int
}

func (s *Suppression) coversLine(line int) bool {
	return s.startLine == 0 || s.startLine <= line && line <= s.endLine
}

// parseDirective parses "RULE[, RULE] reason".
func parseDirective(text string) (ruleNames []string, hasReason bool) {
	words := strings.Fields(strings.NewReplacer(", ", ",", ",\n", ",").Replace(text))
	if len(words) == 0 {
		return []string{""}, false
	}
	return strings.Split(strings.TrimSuffix(words[0], ":"), ","), len(words) > 1
}

func parseAnnotation(object *model.Object) (suppressions []*Suppression) {
	annotation := object.Root.Get("metadata", "annotations", annotationKey)
	ruleNames, _ := parseDirective(annotation.GetText())
	for _, name := range ruleNames {
		suppression := &Suppression{Rule: name, Position: annotation.GetPosition(), Target: object.GetSubject().String()}
		suppressions = append(suppressions, suppression)
	}
	return suppressions
}

func parseComments(file *manifest.File) (suppressions []*Suppression) {
	if !strings.Contains(file.Text, commentMarker) {
		return nil
	}
	lines := file.GetLines()
	for i, line := range lines {
		prefix, directive, hasMarker := strings.Cut(line, commentMarker)
		if !hasMarker || !strings.HasSuffix(strings.TrimRight(prefix, " \t"), "#") {
			continue
		}
		start := i
		for start < len(lines)-1 && isBlankOrComment(lines[start]) {
			start++
		}
		position := manifest.Position{File: file.Name, Line: i + 1, Column: strings.LastIndexByte(prefix, '#') + 1}
		key, _, _ := strings.Cut(strings.TrimLeft(lines[start], " -"), ":")
		ruleNames, hasReason := parseDirective(directive)
		for _, name := range ruleNames {
			suppressions = append(suppressions, &Suppression{
				Rule: name, Position: position, Target: key, IsReasonMissing: !hasReason,
				startLine: start + 1, endLine: findNodeEnd(lines, start) + 1,
			})
		}
	}
	return suppressions
}

// findNodeEnd returns the index of the last line of the node that starts at lines[start].
func findNodeEnd(lines []string, start int) int {
	startIndent := getIndent(lines[start])
	end := start
	for i := start + 1; i < len(lines); i++ {
		if isBlankOrComment(lines[i]) {
			continue
		}
		// The items of a list may have the same indent as its key.
		isOwnItem := getIndent(lines[i]) == startIndent && isListItem(lines[i]) && !isListItem(lines[start])
		if getIndent(lines[i]) <= startIndent && !isOwnItem {
			break
		}
		end = i
	}
	return end
}

func getIndent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isListItem(line string) bool { return strings.HasPrefix(strings.TrimSpace(line)+" ", "- ") }

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
