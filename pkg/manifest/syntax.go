package manifest

import (
	"fmt"
	"strings"
	"unicode"

	kubectlyaml "sigs.k8s.io/yaml"
)

// lineSource selects the parser that reports the correct line for an error.
type lineSource uint8

const (
	kubectlLine     lineSource = iota
	kubectlNextLine            // kubectl's grammar errors count lines from 0
	openingLine                // kyaml reports the line on which the unterminated construct starts
)

// syntaxMessages replace the parsers' messages, which may quote a secret.
var syntaxMessages = []struct {
	parserText string
	message    string
	lineSource lineSource
}{
	{"tab character", "a tab is used as indentation; YAML allows only spaces", kubectlLine},
	{
		"cannot start any token",
		"a line is indented with a tab, or a value starts with @, ` or % and needs quotes",
		kubectlLine,
	},
	{
		"mapping values are not allowed",
		"a colon and a space appear where no key is allowed; check the indentation, or quote the value",
		kubectlLine,
	},
	{
		"sequence entries are not allowed",
		"a list item appears where none is allowed; start it on a new line, or quote the value",
		kubectlLine,
	},
	{"could not find expected ':'", "a key has no colon, or no space after it", openingLine},
	{
		"expected key",
		"the indentation does not match the lines above, or text follows a closing quote",
		kubectlNextLine,
	},
	{"expected '-' indicator", "the indentation does not match the list above", kubectlNextLine},
	{"expected ',' or", "a bracket is not closed, or a comma is missing", kubectlNextLine},
	{"expected node content", "a value is missing, or starts with a character that needs quotes", kubectlNextLine},
	{"unexpected end of stream", "a quote is never closed", openingLine},
	{"unexpected document indicator", "a quote is never closed", openingLine},
	{"unknown escape", "a backslash in double quotes starts an unknown escape; use single quotes", kubectlLine},
	{"hexdecimal number", "a backslash in double quotes starts an unknown escape; use single quotes", kubectlLine},
	{
		"invalid Unicode character escape",
		"YAML does not allow this \\u escape; write the character itself",
		kubectlLine,
	},
	{"alphabetic or numeric", "a value that starts with * or & needs quotes", kubectlLine},
	{"expected comment or line break", "a value that starts with | or > needs quotes", kubectlLine},
	{"<document start>", "kubectl accepts no % directive, and no text after the end of a document", kubectlNextLine},
	{"incompatible YAML document", "kubectl accepts no % directive", kubectlNextLine},
}

func (d *Document) newSyntaxProblem(err error) *Problem {
	message := err.Error()
	switch {
	case strings.Contains(message, "exceeded max depth"):
		return newDepthProblem(d.findParserLineOffset(parseErrorLine(err)))
	case strings.Contains(message, "unknown anchor"):
		_, name, _ := strings.Cut(message, "'")
		name, _, _ = strings.Cut(name, "'")
		return &Problem{
			offset:  d.start + strings.Index(d.GetText(), "*"+name),
			Message: "an alias names no anchor of this document; a value that starts with * needs quotes",
		}
	case strings.Contains(message, "control characters"):
		isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
		return &Problem{
			offset:  d.start + strings.IndexFunc(d.GetText(), isControl),
			Message: "the text contains a control character; save it as UTF-8, without color codes",
		}
	}
	line := parseErrorLine(err)
	if _, kubectlErr := kubectlyaml.YAMLToJSON([]byte(d.GetText())); kubectlErr != nil {
		err = kubectlErr
	}
	problem := &Problem{Message: "the text is not valid YAML"}
	source := kubectlLine
	for _, entry := range syntaxMessages {
		if strings.Contains(err.Error(), entry.parserText) {
			problem.Message = entry.message
			source = entry.lineSource
			break
		}
	}
	switch source {
	case kubectlLine:
		line = parseErrorLine(err)
	case kubectlNextLine:
		line = parseErrorLine(err) + 1
	case openingLine:
	}
	problem.offset = d.findParserLineOffset(line)
	if offset, found := d.findNonBreakingSpace(d.findParserLineOffset(line-1), d.File.findLineEnd(problem.offset)); found {
		problem.offset = offset
		problem.Message = "a non-breaking space appears where YAML requires a plain space"
	}
	return problem
}

// findNonBreakingSpace returns the offset of the non-breaking space that explains a syntax error between the offsets
// start and end. One in an indent can make the parser fail many lines later.
func (d *Document) findNonBreakingSpace(start, end int) (offset int, found bool) {
	const space = "\u00a0"
	if i := strings.Index(d.File.Text[start:end], space); i >= 0 {
		return start + i, true
	}
	i := strings.LastIndex(d.File.Text[d.start:start], space)
	if i < 0 {
		return 0, false
	}
	lineStart := max(d.start, d.File.findLineStart(d.start+i))
	if strings.Trim(d.File.Text[lineStart:d.start+i], " "+space) != "" {
		return 0, false
	}
	_, err := kubectlyaml.YAMLToJSON([]byte(strings.ReplaceAll(d.GetText(), space, " ")))
	return d.start + i, err == nil
}

// parseErrorLine returns the line number in the parser error err, or 0.
func parseErrorLine(err error) int {
	var line int
	_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line) // some errors have no line number
	return line
}

// findParserLineOffset returns the offset of line, as the parser counts lines, or of the last line if line exceeds it.
func (d *Document) findParserLineOffset(line int) int {
	position := newCursor(d.File.Text[:d.end], d.start)
	return max(d.start, d.File.findLineStart(min(position.seekPosition(line, 1), d.end-1)))
}
