package manifest

import (
	"strings"
	"unicode/utf8"
)

// GetPosition returns the position of a scalar's value, of a collection's key, or of an absent node's nearest ancestor.
func (n Node) GetPosition() Position { return n.GetLocation(false).Position }

// Location is a position with the part of its line that is safe to print.
type Location struct {
	Position
	// Prefix, MarkedText and Suffix form the excerpt. MarkedText is "" if there is no excerpt.
	Prefix, MarkedText, Suffix string
}

// GetLocation returns the location of the node's value or, if atKey is set, of its key. The excerpt contains only that
// key and value, because a comment or a sibling might be a secret.
func (n Node) GetLocation(atKey bool) Location {
	if n.doc == nil {
		return Location{}
	}
	isSecret := n.IsSecret() // checked first, because a patch may set it under any key
	trace := n.TraceOrigin()
	n = trace.Source
	if atKey && trace.IsKeyInTemplate {
		n = trace.Template
	}
	if n.isAbsent {
		n = n.GetParent()
		atKey = true
	}
	if n.GetKind() == Map && n.GetParent().GetKind() != Map && n.Len() > 0 && !n.hasFlag(isAlias) {
		n = n.getNode(n.getCell().body.start)
		atKey = true
	}
	file := n.doc.File
	hasKey := n.GetParent().GetKind() == Map
	keyOffset := int(n.getCell().keyOffset)
	start := int(n.getCell().valueOffset)
	atKey = hasKey && (atKey || !n.IsScalar())
	if atKey {
		start = keyOffset
	}
	location := Location{Position: file.GetPosition(start)}
	if n.doc.Problem != nil || n.doc.isWholeFile || file.IsGenerated() || !file.hasVisibleLines() ||
		n.GetDisplayKey() != n.GetKey() {
		return location
	}
	lineStart := file.findLineStart(start)
	excerptStart := keyOffset
	if excerptStart < lineStart {
		excerptStart = start
	}
	location.Prefix = file.formatExcerptIndent(lineStart, excerptStart) + file.Text[excerptStart:start]
	switch {
	case atKey:
		location.MarkedText = file.Text[start:n.findKeyEnd()]
		location.Suffix = ":"
	case isSecret || n.IsSecret():
		location.MarkedText = RedactedText
	case n.IsScalar():
		location.MarkedText = truncateText(n.redactFirstLine(start))
	}
	return location
}

// redactFirstLine returns the source text of a scalar from start to the end of that line.
func (n Node) redactFirstLine(start int) string {
	file := n.doc.File
	line := file.Text[start:min(n.findValueEnd(), file.findLineEnd(start))]
	isVerbatim := strings.Contains(line, n.GetText())
	// Escapes or line breaks may prevent RedactText from matching in line.
	if !isVerbatim && RedactText(n.GetText()) != n.GetText() {
		return RedactedText
	}
	return RedactText(line)
}

// formatExcerptIndent returns the text from lineStart to offset if it is only indentation and dashes, and otherwise an
// ellipsis.
func (f *File) formatExcerptIndent(lineStart, offset int) string {
	const maxIndentBytes = 200
	if offset-lineStart > maxIndentBytes || strings.Trim(f.Text[lineStart:offset], spaces+"-") != "" {
		return "… "
	}
	return strings.ReplaceAll(f.Text[lineStart:offset], "\t", " ")
}

// GetEndColumn returns the column after the marked text.
func (l Location) GetEndColumn() int {
	if l.MarkedText == "" || strings.Contains(l.MarkedText, RedactedText) {
		return l.Column + 1
	}
	return l.Column + utf8.RuneCountInString(l.MarkedText)
}
