package manifest

import "strings"

// The parser reports only the start of a node. The functions in this file find its end.

const (
	spaces     = " \t"
	whitespace = " \t\r\n"
)

func skipBytes(text string, offset int, set string) int {
	return len(text) - len(strings.TrimLeft(text[offset:], set))
}

func findAnyByte(text string, offset int, set string) int {
	if i := strings.IndexAny(text[offset:], set); i >= 0 {
		return offset + i
	}
	return len(text)
}

// skipWhitespaceAndComments returns the offset of the first token at or after offset.
func skipWhitespaceAndComments(text string, offset int) int {
	offset = skipBytes(text, offset, whitespace)
	for strings.HasPrefix(text[offset:], "#") {
		offset = skipBytes(text, findAnyByte(text, offset, "\r\n"), whitespace)
	}
	return offset
}

func getByte(text string, offset int) byte {
	if offset < 0 || offset >= len(text) {
		return 0
	}
	return text[offset]
}

func (n Node) hasFlag(f flags) bool { return n.doc != nil && n.getCell().flags&f != 0 }

func (n Node) isInFlowCollection() bool { return n.GetParent().hasFlag(isFlow) }

// findTokenEnd returns the end of the alias, anchor, tag or space-free plain value at offset.
func (n Node) findTokenEnd(offset int) int {
	if n.isInFlowCollection() {
		return findAnyByte(n.doc.File.Text, offset, whitespace+",]}")
	}
	return findAnyByte(n.doc.File.Text, offset, whitespace)
}

// findValueStart returns the offset of the value, after any anchor or tag.
func (n Node) findValueStart() int {
	text := n.doc.File.Text
	offset := int(n.getCell().valueOffset)
	for getByte(text, offset) == '&' || getByte(text, offset) == '!' {
		offset = n.findTokenEnd(offset)
		next := skipBytes(text, offset, spaces)
		if n.IsEmpty() && strings.IndexByte("#\r\n\x00", getByte(text, next)) >= 0 {
			break
		}
		offset = skipWhitespaceAndComments(text, offset)
	}
	return offset
}

func (n Node) findValueEnd() int {
	text := n.doc.File.Text
	start := n.findValueStart()
	first := getByte(text, start)
	switch {
	case n.hasFlag(isAlias):
		return n.findTokenEnd(start)
	case n.hasFlag(isFlow) && (first == '[' || first == '{'):
		return findBracketEnd(text, start)
	case n.GetKind() >= List:
		end := start
		for child := range n.IterateChildren() {
			if !child.hasFlag(isMerged) {
				end = max(end, child.findValueEnd())
			}
		}
		return end
	case first == '"' || first == '\'':
		return findQuoteEnd(text, start)
	case first == '|' || first == '>':
		return n.doc.File.findLineEnd(findUnquotedEnd(text, n.doc.File.findLineEnd(start), n.GetText()))
	case n.GetKind() == String:
		return findUnquotedEnd(text, start, n.GetText())
	}
	return n.findTokenEnd(start)
}

func (n Node) findKeyEnd() int {
	text := n.doc.File.Text
	start := int(n.getCell().keyOffset)
	switch first := getByte(text, start); {
	case first == '"' || first == '\'':
		return findQuoteEnd(text, start)
	case strings.HasPrefix(text[start:], n.GetKey()):
		return start + len(n.GetKey())
	}
	return findAnyByte(text, start, ":\r\n")
}

func findQuoteEnd(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return len(text)
}

func findBracketEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		startsToken := i == 0 || strings.IndexByte(whitespace+"[{,:", text[i-1]) >= 0
		switch c := text[i]; {
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		case startsToken && (c == '"' || c == '\''):
			i = findQuoteEnd(text, i) - 1
		case startsToken && c == '#':
			i = findAnyByte(text, i, "\r\n")
		}
	}
	return len(text)
}

// findUnquotedEnd returns the end of the unquoted value at offset. Its source differs from value only in white space.
func findUnquotedEnd(text string, offset int, value string) int {
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(whitespace, r) }) {
		offset = min(skipBytes(text, offset, whitespace)+len(word), len(text))
	}
	return offset
}

// GetRawText returns the source text of a scalar, including its quotes.
func (n Node) GetRawText() string {
	if n.GetKind() == Absent {
		return ""
	}
	return n.doc.File.Text[n.findValueStart():n.findValueEnd()]
}

// IsNonCanonicalScalar reports whether n is a number or a boolean whose source text differs from its JSON form, such as
// 0100, 1.10 or no.
func (n Node) IsNonCanonicalScalar() bool {
	return n.IsScalar() && n.GetKind() != String && !n.hasFlag(isAlias) && n.GetRawText() != n.GetText()
}
