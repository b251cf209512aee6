package manifest

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"unicode"
)

// textStyle describes the formatting of a document, so that new text can match it.
type textStyle struct {
	newline    string
	mapIndent  string // the indentation of a nested map
	listIndent string // the indentation of a list's dashes relative to its key
	isJSON     bool
	// comments and anchors belong to removed values, and are emitted where those values are reinserted.
	comments, anchors map[Node]string
}

// maxStyleSampleCells bounds the cells that detectStyle inspects.
const maxStyleSampleCells = 500

func detectStyle(doc *Document) *textStyle {
	s := &textStyle{
		newline: "\n", mapIndent: "  ", isJSON: doc.isJSON,
		comments: map[Node]string{}, anchors: map[Node]string{},
	}
	if end := doc.File.findLineEnd(doc.start); strings.HasPrefix(doc.File.Text[end:], "\r\n") {
		s.newline = "\r\n"
	}
	var seenMap, seenList bool
	for i := 1; i < min(len(doc.cells), maxStyleSampleCells) && (!seenMap || !seenList); i++ {
		n := Node{doc: doc, index: uint32(i)}
		if n.Len() == 0 || n.GetParent().GetKind() != Map || n.hasFlag(isAlias|isMerged) ||
			n.hasFlag(isFlow) != s.isJSON {
			continue
		}
		parentIndent := n.getIndent()
		childIndent := n.getNode(n.getCell().body.start).getIndent()
		if n.GetKind() == List && !s.isJSON {
			childIndent = doc.File.computeIndent(n.findValueStart())
		}
		extraIndent, isNested := strings.CutPrefix(childIndent, parentIndent)
		switch {
		case n.GetKind() == Map && isNested && !seenMap && extraIndent != "" &&
			n.getNode(n.getCell().body.start).isFirstOnLine():
			s.mapIndent = extraIndent
			seenMap = true
		case n.GetKind() == List && isNested && !seenList:
			s.listIndent = extraIndent
			seenList = true
		}
	}
	return s
}

// getIndent returns the white space that aligns text with the node's key.
func (n Node) getIndent() string { return n.doc.File.computeIndent(int(n.getCell().keyOffset)) }

func (f *File) computeIndent(offset int) string {
	prefix := f.Text[f.findLineStart(offset):offset]
	if strings.Trim(prefix, spaces) == "" {
		return prefix
	}
	return strings.Repeat(" ", min(len(prefix), maxDepth*8))
}

func (n Node) isFirstOnLine() bool {
	offset := int(n.getCell().keyOffset)
	return strings.TrimLeft(n.doc.File.Text[n.doc.File.findLineStart(offset):offset], spaces+byteOrderMark) == ""
}

// isBlock reports whether v occupies separate lines in block style.
func (v *Value) isBlock() bool { return len(v.Children) > 0 }

// formatEntry returns "key: value" in block style, for a key at indent.
func (s *textStyle) formatEntry(v *Value, indent string) string {
	return s.formatString(v.Key, false) + ":" + s.formatEntryValue(v, indent)
}

func (s *textStyle) formatEntryValue(v *Value, indent string) string {
	switch {
	case !v.isBlock():
		return " " + s.formatBlock(v, indent)
	case v.Kind == List:
		indent += s.listIndent
	default:
		indent += s.mapIndent
	}
	return s.newline + indent + s.formatBlock(v, indent)
}

// formatBlock returns v in block style. The caller indents the first line.
func (s *textStyle) formatBlock(v *Value, indent string) string {
	if lines, endsInNewline := strings.CutSuffix(v.Text, "\n"); endsInNewline && isLiteralSafe(lines) {
		return "|" + strings.ReplaceAll("\n"+lines, "\n", s.newline+indent+s.mapIndent)
	}
	if !v.isBlock() {
		return s.formatInline(v, false) + popText(s.comments, v.Source)
	}
	lines := make([]string, len(v.Children))
	for i, child := range v.Children {
		if v.Kind == Map {
			lines[i] = s.formatEntry(child, indent)
		} else {
			lines[i] = "- " + s.formatBlock(child, indent+"  ")
		}
	}
	return strings.Join(lines, s.newline+indent)
}

func popText(texts map[Node]string, n Node) string {
	defer delete(texts, n.MatchKeyCase())
	return texts[n.MatchKeyCase()]
}

func isLiteralSafe(lines string) bool {
	isUnprintable := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
	return lines != "" && lines == strings.TrimSpace(lines) && !strings.ContainsFunc(lines, isUnprintable)
}

// formatFlow returns v in flow style: on one line, or with one child per line, relative to indent, if multiline is set.
func (s *textStyle) formatFlow(v *Value, indent string, multiline bool) string {
	if !v.isBlock() {
		return s.formatInline(v, true)
	}
	parts := make([]string, len(v.Children))
	for i, child := range v.Children {
		parts[i] = s.formatFlowChild(v.Kind, child, indent+s.mapIndent, multiline)
	}
	brackets := "[]"
	if v.Kind == Map {
		brackets = "{}"
	}
	if !multiline {
		return brackets[:1] + strings.Join(parts, ", ") + brackets[1:]
	}
	lineBreak := s.newline + indent + s.mapIndent
	return brackets[:1] + lineBreak + strings.Join(parts, ","+lineBreak) + s.newline + indent + brackets[1:]
}

func (s *textStyle) formatFlowChild(parentKind Kind, v *Value, indent string, multiline bool) string {
	if parentKind == List {
		return s.formatFlow(v, indent, multiline)
	}
	return s.formatString(v.Key, true) + ": " + s.formatFlow(v, indent, multiline)
}

// formatInline formats a scalar or an empty collection.
func (s *textStyle) formatInline(v *Value, inFlow bool) string {
	switch v.Kind {
	case Map:
		return "{}"
	case List:
		return "[]"
	case Null:
		return "null"
	case String:
		if v.Source.GetKind() != String || v.Source.GetText() != v.Text {
			return s.formatString(v.Text, inFlow)
		}
		rawText := v.Source.GetRawText()
		if !strings.HasPrefix(rawText, `"`) && (s.isJSON || !strings.HasPrefix(rawText, "'")) ||
			strings.Contains(rawText, "\n") {
			rawText = s.formatString(v.Text, inFlow)
		}
		return popText(s.anchors, v.Source) + rawText
	default:
		return v.Text
	}
}

// formatString returns text quoted, unless every YAML parser reads the plain form as the same string.
func (s *textStyle) formatString(text string, inFlow bool) string {
	if kind, _ := resolvePlainScalar(text); kind == String && !s.isJSON && isPlainSafe(text, inFlow) {
		return text
	}
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	jsonText := strings.TrimSuffix(quoted.String(), "\n")
	return yamlEscapePattern().ReplaceAllStringFunc(jsonText, func(character string) string {
		return fmt.Sprintf(`\u%04x`, []rune(character)[0])
	})
}

// yamlEscapePattern matches the characters that JSON allows unescaped but YAML rejects or reads as a line break.
var yamlEscapePattern = newLazyPattern(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

func isPlainSafe(text string, inFlow bool) bool {
	for i, r := range text {
		isSafePunctuation := i > 0 && strings.ContainsRune("-._+=@() ", r) || r == ':' && i > 0 && !inFlow
		if !isSafePunctuation && r != '/' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return false
		}
	}
	isTimestampLike := strings.Trim(text, "0123456789:-TZ ") == ""
	return !isTimestampLike && !strings.Contains(text, ": ") && !strings.HasSuffix(text, ":") &&
		!strings.HasSuffix(text, " ")
}

// FormatYAML returns the value as a block-style document.
func (v *Value) FormatYAML() string {
	return (&textStyle{newline: "\n", mapIndent: "  "}).formatBlock(v, "") + "\n"
}

// AppendJSON appends the value to data, with its keys in their order.
func (v *Value) AppendJSON(data []byte) []byte {
	switch v.Kind {
	case Null:
		return append(data, "null"...)
	case String:
		data, _ = jsontext.AppendQuote(data, v.Text) // it replaces what is not UTF-8
		return data
	case List, Map:
	default:
		return append(data, v.Text...)
	}
	brackets := "[]"
	if v.Kind == Map {
		brackets = "{}"
	}
	data = append(data, brackets[0])
	for i, child := range v.Children {
		if i > 0 {
			data = append(data, ',')
		}
		if v.Kind == Map {
			data = append(NewString(child.Key).AppendJSON(data), ':')
		}
		data = child.AppendJSON(data)
	}
	return append(data, brackets[1])
}
