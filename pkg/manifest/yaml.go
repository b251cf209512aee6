package manifest

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func (d *Document) parseYAML() {
	if !d.buildFromSkeleton() {
		d.parseUncachedYAML()
	}
}

func (d *Document) parseUncachedYAML() {
	root, isComplete, err := decodeFirstDocument(d.File.Text[:d.end], d.start)
	switch {
	case errors.Is(err, io.EOF):
		d.cells = []cell{{kind: Null}}
	case err != nil:
		d.setProblem(d.newSyntaxProblem(err))
	default:
		d.buildCells(root)
	}
	if err == nil && d.Problem == nil && !isComplete {
		end := d.File.findLineEnd(d.GetRoot().findValueEnd())
		position := d.File.GetPosition(skipWhitespaceAndComments(d.File.Text, end))
		d.Warnings = append(d.Warnings, ParseWarning{Kind: DroppedText, Node: d.GetRoot(), RelatedPosition: position})
	}
}

// decodeFirstDocument decodes the first document at offset start. Each Column under root is a byte offset. isComplete
// is false if more text follows the document.
func decodeFirstDocument(text string, start int) (root *yaml.Node, isComplete bool, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text[start:]))
	var first, next yaml.Node
	if err := decoder.Decode(&first); err != nil {
		return nil, false, err
	}
	newCursor(text, start).convertColumns(first.Content[0])
	return first.Content[0], errors.Is(decoder.Decode(&next), io.EOF), nil
}

// cursor converts the parser's lines and columns to byte offsets. The parser counts characters, and treats all of
// parserLineBreaks as line breaks.
type cursor struct {
	text                    string
	line, column            int
	offset, lineOffset, end int
	hasOnlyLineFeeds        bool
}

const parserLineBreaks = "\n\r\u0085\u2028\u2029"

func newCursor(text string, start int) *cursor {
	return &cursor{
		text: text, line: 1, column: 1, offset: start, lineOffset: start, end: len(text),
		hasOnlyLineFeeds: !hasAnyByte(text[start:], "\r\xc2\xe2"),
	}
}

// hasAnyByte reports whether text contains any of bytes. For a few bytes it is much faster than strings.ContainsAny.
func hasAnyByte(text, bytes string) bool {
	for i := range len(bytes) {
		if strings.IndexByte(text, bytes[i]) >= 0 {
			return true
		}
	}
	return false
}

// convertColumns replaces the Column of n and of each descendant with its byte offset in the text.
func (c *cursor) convertColumns(n *yaml.Node) {
	if n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && len(n.Content) == 2 {
		// The parser reports a stale position for the missing value of a pair without braces, as in [a: ].
		key, value := n.Content[0], n.Content[1]
		isMissing := value.Tag == yaml.NodeTagNull && value.Value == "" && value.Style == 0 && value.Anchor == ""
		if key.Line == n.Line && key.Column == n.Column && isMissing {
			value.Line, value.Column = key.Line, key.Column
		}
	}
	n.Column = c.seekPosition(n.Line, n.Column)
	for _, child := range n.Content {
		c.convertColumns(child)
	}
}

func (c *cursor) seekPosition(line, column int) int {
	for c.line < line && c.offset < c.end {
		c.advanceLine()
	}
	if column < c.column {
		c.offset = c.lineOffset
		c.column = 1
	}
	offset := c.offset
	text := c.text[:c.end]
	for remaining := column - c.column; remaining > 0 && offset < len(text); remaining-- {
		for offset++; offset < len(text) && !utf8.RuneStart(text[offset]); {
			offset++
		}
	}
	c.offset = offset
	c.column = column
	return offset
}

func (c *cursor) advanceLine() {
	rest := c.text[c.offset:c.end]
	i := strings.IndexByte(rest, '\n')
	if !c.hasOnlyLineFeeds {
		i = strings.IndexAny(rest, parserLineBreaks)
	}
	switch {
	case i < 0:
		c.offset = c.end
	case strings.HasPrefix(rest[i:], "\r\n"):
		c.offset += i + 2
	default:
		_, size := utf8.DecodeRuneInString(rest[i:])
		c.offset += i + size
	}
	c.line++
	c.column = 1
	c.lineOffset = c.offset
}
