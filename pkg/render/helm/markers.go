package helm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// To trace output lines to template lines, a copy of each template prints a marker before each line of its text and
// around each action. A marker is its kind and a line number between two control characters.
const (
	markerStart, markerEnd = "\x00", "\x01"

	textMarker   = 't'
	actionMarker = 'a'
	blockMarker  = 'b'
	endMarker    = 'e'
)

func formatMarker(kind byte, line int) string {
	return markerStart + string(kind) + strconv.Itoa(line) + markerEnd
}

// insertMarkers returns text with markers outside its named templates, or unchanged if it does not parse.
func insertMarkers(text string) string {
	const name = markerStart
	tree := parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	trees := map[string]*parse.Tree{}
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		return text
	}
	inserter := markerInserter{text: text, line: 1}
	inserter.markList(tree.Root)
	marked := tree.Root.String()
	for definedName, definition := range trees {
		if definedName != name {
			marked += fmt.Sprintf("{{define %q}}%s{{end}}", definedName, definition.Root)
		}
	}
	return marked
}

// markerInserter visits the nodes of one template in the order of its text.
type markerInserter struct {
	text         string
	offset, line int
}

func (m *markerInserter) findLine(node parse.Node) int {
	offset := max(m.offset, int(node.Position()))
	m.line += strings.Count(m.text[m.offset:offset], "\n")
	m.offset = offset
	return m.line
}

func (m *markerInserter) markList(list *parse.ListNode) {
	if list == nil {
		return
	}
	var nodes []parse.Node
	for _, node := range list.Nodes {
		line := m.findLine(node)
		kind := m.markNode(node, line)
		if kind == textMarker {
			nodes = append(nodes, node)
			continue
		}
		opening := &parse.TextNode{NodeType: parse.NodeText, Text: []byte(formatMarker(kind, line))}
		closing := &parse.TextNode{NodeType: parse.NodeText, Text: []byte(formatMarker(endMarker, line))}
		nodes = append(nodes, opening, node, closing)
	}
	list.Nodes = nodes
}

// markNode inserts the markers inside node, and returns the kind of marker that must enclose it, or textMarker.
func (m *markerInserter) markNode(node parse.Node, line int) byte {
	var branch *parse.BranchNode
	switch node := node.(type) {
	case *parse.TextNode:
		var marked []byte
		for text := range strings.Lines(string(node.Text)) {
			marked = append(marked, formatMarker(textMarker, line)+text...)
			line++
		}
		node.Text = slices.Concat(marked, []byte(formatMarker(textMarker, line)))
		return textMarker
	case *parse.ActionNode:
		if len(node.Pipe.Decl) > 0 {
			return textMarker
		}
		return actionMarker
	case *parse.TemplateNode:
		return actionMarker
	case *parse.IfNode:
		branch = &node.BranchNode
	case *parse.RangeNode:
		branch = &node.BranchNode
	case *parse.WithNode:
		branch = &node.BranchNode
	default:
		return textMarker
	}
	m.markList(branch.List)
	m.markList(branch.ElseList)
	return blockMarker
}

// stripMarkers returns the output of a marked template without its markers, and the origin of each of its lines.
func stripMarkers(marked string) (text string, lines []Line) {
	var output strings.Builder
	lines = []Line{{TemplateLine: 1}}
	previousKind := byte(textMarker)
	for _, part := range strings.Split(formatMarker(textMarker, 1)+marked, markerStart)[1:] {
		marker, content, _ := strings.Cut(part, markerEnd)
		if marker == "" {
			continue
		}
		kind := marker[0]
		templateLine, _ := strconv.Atoi(marker[1:]) // formatMarker wrote it
		current := &lines[len(lines)-1]
		current.HasSkippedBlock = current.HasSkippedBlock || kind == endMarker && previousKind == blockMarker
		current.HasEmptyAction = current.HasEmptyAction || kind == actionMarker && strings.TrimSpace(content) == ""
		current.HasAction = current.HasAction || current.HasEmptyAction
		previousKind = kind
		output.WriteString(content)
		for segment := range strings.Lines(content) {
			if current = &lines[len(lines)-1]; strings.TrimSpace(segment) != "" {
				current.TemplateLine = templateLine
				current.HasAction = current.HasAction || kind == actionMarker
			}
			if strings.HasSuffix(segment, "\n") {
				lines = append(lines, Line{TemplateLine: templateLine})
			}
		}
	}
	return output.String(), lines
}
