package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// Splice replaces the bytes of a file's Text from Start up to End.
type Splice struct {
	Start, End int
	Text       string
}

func sortSplices(splices []Splice) {
	slices.SortStableFunc(splices, func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

func applySplices(text string, splices []Splice) (string, bool) {
	sortSplices(splices)
	var out strings.Builder
	offset := 0
	for _, s := range splices {
		if s.Start < offset || s.End < s.Start {
			return "", false
		}
		out.WriteString(text[offset:s.Start])
		out.WriteString(s.Text)
		offset = s.End
	}
	return out.String() + text[offset:], true
}

// splicePlanner computes the minimal splices that convert a node to a value.
type splicePlanner struct {
	*textStyle
	file    *File
	splices []Splice
}

func planSplices(n Node, desired *Value) []Splice {
	p := splicePlanner{textStyle: detectStyle(n.doc), file: n.doc.File}
	p.changeNode(n, desired)
	return p.splices
}

func (p *splicePlanner) addSplice(start, end int, text string) {
	p.splices = append(p.splices, Splice{start, end, text})
}

// isOriginalParent reports whether v is a copy, edited or not, of a child of n.
func (n Node) isOriginalParent(v *Value) bool {
	return v.original.doc != nil && v.original.getNode().GetParent().IsSameNode(n)
}

func (p *splicePlanner) changeNode(n Node, desired *Value) {
	switch {
	case desired.splices != nil:
		p.splices = append(p.splices, desired.splices...)
	case n.GetKind() == desired.Kind && n.GetText() == desired.Text && n.Len()+len(desired.Children) == 0:
	case n.hasFlag(isAlias | isMerged):
		if !n.ToValue().Equal(desired) {
			p.overwriteNode(n, desired)
		}
	case n.GetKind() == desired.Kind && n.Len() > 0 && desired.isBlock() && desired.Source.IsSameNode(n):
		p.changeChildren(n, desired)
	default:
		p.overwriteNode(n, desired)
	}
}

func (p *splicePlanner) overwriteNode(n Node, desired *Value) {
	start, end := n.findValueStart(), n.findValueEnd()
	var text string
	switch wasBlock := n.Len() > 0 && !n.hasFlag(isFlow|isAlias); {
	case n.isInFlowCollection() || n.hasFlag(isFlow) && n.Len() > 0:
		text = p.formatFlow(desired, n.getIndent(), p.isJSON && n.isFirstOnLine())
	case n.GetParent().GetKind() != Map:
		text = p.formatBlock(desired, p.file.computeIndent(start))
	case desired.isBlock() && !wasBlock:
		// A comment after the old value stays on the line of the key.
		p.addSplice(findAnyByte(p.file.Text, n.findKeyEnd(), ":")+1, end, "")
		end = p.file.findLineEnd(end)
		start = end
		text = p.formatEntryValue(desired, n.getIndent())
	case wasBlock:
		start = findAnyByte(p.file.Text, n.findKeyEnd(), ":") + 1
		text = p.formatEntryValue(desired, n.getIndent())
	default:
		text = p.formatInline(desired, false)
	}
	if start == end && n.GetKind() == Null && !desired.isBlock() && getByte(p.file.Text, start-1) != ' ' {
		text = " " + text
	}
	p.addSplice(start, end, text)
}

// childChanges lists a collection's children in source order, with those that are kept and those that are added.
type childChanges struct {
	existing []Node
	isKept   map[uint32]bool
	added    [][]*Value // added[i] is inserted before existing[i], and the last element at the end
}

func (p *splicePlanner) changeChildren(n Node, desired *Value) {
	s := childChanges{isKept: map[uint32]bool{}}
	for child := range n.IterateChildren() {
		if !child.hasFlag(isMerged) {
			s.existing = append(s.existing, child)
		}
	}
	slices.SortFunc(s.existing, func(a, b Node) int { return int(a.getCell().keyOffset) - int(b.getCell().keyOffset) })
	for _, child := range desired.Children {
		if n.isOriginalParent(child) && !child.original.getNode().hasFlag(isMerged) {
			s.isKept[child.original.index] = true
		}
	}
	if len(s.existing) == 0 || len(s.isKept) == 0 && n.hasFlag(isFlow) ||
		n.GetKind() == List && len(s.isKept) < n.Len() {
		p.overwriteNode(n, desired)
		return
	}
	removed := p.collectRemovedChildren(s)
	p.classifyChildren(n, desired, &s)
	if n.hasFlag(isFlow) {
		p.changeFlowChildren(n, s)
	} else {
		p.addLines(n, s)
		p.removeLines(removed)
	}
}

// classifyChildren edits the kept children of n, and records each new child in s.added after its predecessor.
func (p *splicePlanner) classifyChildren(n Node, desired *Value, s *childChanges) {
	s.added = make([][]*Value, len(s.existing)+1)
	orderByCell := make(map[uint32]int, len(s.existing))
	for i, child := range s.existing {
		orderByCell[child.index] = i
	}
	next := 0
	for _, child := range desired.Children {
		original := child.original.getNode()
		switch {
		case !n.isOriginalParent(child):
			if i, found := orderByCell[child.previousIndex]; found {
				next = i + 1
			}
			s.added[max(next, 1)] = append(s.added[max(next, 1)], child)
		case original.hasFlag(isMerged):
			if !original.ToValue().Equal(child) { // an explicit key after << overrides the merged one
				s.added[len(s.existing)] = append(s.added[len(s.existing)], child)
			}
		default:
			next = orderByCell[original.index] + 1
			if child.Key != original.GetKey() {
				key := p.formatString(child.Key, n.hasFlag(isFlow))
				p.addSplice(int(original.getCell().keyOffset), original.findKeyEnd(), key)
			}
			p.changeNode(original, child)
		}
	}
}

// collectRemovedChildren returns the removed children, and saves their comments and anchors for reinserted values.
func (p *splicePlanner) collectRemovedChildren(s childChanges) (removed []Node) {
	for _, child := range s.existing {
		if s.isKept[child.index] {
			continue
		}
		removed = append(removed, child)
		if offset := int(child.getCell().valueOffset); child.IsScalar() && p.file.Text[offset] == '&' {
			p.anchors[child.MatchKeyCase()] = p.file.Text[offset:child.findTokenEnd(offset)] + " "
		}
		rest := p.file.Text[child.findValueEnd():p.file.findLineEnd(child.findValueEnd())]
		if !child.isInFlowCollection() && strings.Contains(rest, "#") {
			p.comments[child.MatchKeyCase()] = rest
		}
	}
	return removed
}

func (p *splicePlanner) addLines(n Node, s childChanges) {
	indent := s.existing[0].getIndent()
	if n.GetKind() == List {
		indent = p.file.computeIndent(n.findValueStart())
	}
	for i, added := range s.added {
		if len(added) > 0 {
			offset := p.file.findLineEnd(s.existing[i-1].findValueEnd())
			text := p.formatBlock(&Value{Kind: n.GetKind(), Children: added}, indent)
			p.addSplice(offset, offset, p.newline+indent+text)
		}
	}
}

// removeLines deletes the entries removed from a block map. A comment that was not moved with its value is kept.
func (p *splicePlanner) removeLines(removed []Node) {
	text := p.file.Text
	for _, child := range removed {
		start, end := int(child.getCell().keyOffset), p.file.findLineEnd(child.findValueEnd())
		comment := strings.TrimSpace(p.comments[child.MatchKeyCase()])
		if lineStart := p.file.findLineStart(start); comment == "" && child.isFirstOnLine() && lineStart > 0 {
			start = p.file.findLineEnd(p.file.findLineStart(lineStart - 1))
		} else if comment == "" {
			start = len(strings.TrimRight(text[:start], spaces)) // only a list item's dash remains
			next := skipBytes(text, end, whitespace)
			if len(removed) == 1 && p.file.computeIndent(next) == child.getIndent() {
				start, end = int(child.getCell().keyOffset), next
			}
		}
		p.addSplice(start, end, comment)
	}
}

func (p *splicePlanner) changeFlowChildren(n Node, s childChanges) {
	last := len(s.existing) - 1
	for !s.isKept[s.existing[last].index] {
		last--
	}
	for i, child := range s.existing {
		switch {
		case s.isKept[child.index]:
		case i < last:
			p.addSplice(int(child.getCell().keyOffset), int(s.existing[i+1].getCell().keyOffset), "")
		default:
			p.addSplice(s.existing[i-1].findValueEnd(), child.findValueEnd(), "")
		}
	}
	for i, added := range s.added {
		previous := s.existing[last]
		if i > 0 && s.isKept[s.existing[i-1].index] {
			previous = s.existing[i-1]
		}
		delimiter := ", "
		if previous.isFirstOnLine() {
			delimiter = "," + p.newline + previous.getIndent()
		}
		for _, child := range added {
			text := p.formatFlowChild(n.GetKind(), child, previous.getIndent(), p.isJSON && previous.isFirstOnLine())
			p.addSplice(previous.findValueEnd(), previous.findValueEnd(), delimiter+text)
		}
	}
}
