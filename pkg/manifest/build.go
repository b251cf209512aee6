package manifest

import (
	"math"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// builder fills a document's cells from parsed nodes whose Column is a byte offset. It expands aliases and merge keys
// and resolves duplicate keys, so that later stages need not handle them.
type builder struct {
	doc                    *Document
	extraText              strings.Builder
	entries                []mapEntry          // a stack: the entries of the maps being built
	storedSpans            map[*yaml.Node]span // lets aliases share the text of their anchor
	freeCells              []cell              // the unused part of the current slab
	mayHaveSuspiciousRunes bool
	mayHaveEscapes         bool
	aliasDepth             int
	problem                *Problem
}

// mapEntry is a key and its value.
type mapEntry struct {
	name          string
	key, value    *yaml.Node
	isMerged      bool
	overriddenKey *yaml.Node // the key of an explicit entry that this one overrides
}

var builderPool = sync.Pool{New: func() any { return new(builder) }}

func (d *Document) buildCells(root *yaml.Node) {
	var meter sizeMeter
	total := meter.measureDocument(root)
	if meter.problem != nil {
		d.setProblem(meter.problem)
		return
	}
	b := builderPool.Get().(*builder)
	defer builderPool.Put(b)
	*b = builder{doc: d, entries: b.entries[:0], freeCells: b.freeCells}
	b.mayHaveSuspiciousRunes = hasAnyByte(d.GetText(), "\xc2\xe2\xef")
	// The renderer unescapes \N, so its output may contain the result of an escape without a backslash.
	b.mayHaveEscapes = hasAnyByte(d.GetText(), `\`) || d.File.ResolveOrigin != nil && b.mayHaveSuspiciousRunes
	d.hasAnchors = meter.anchorSizes != nil
	if d.hasAnchors {
		b.storedSpans = map[*yaml.Node]span{}
	}
	d.cells = b.allocateCells(total.valueCount)
	d.cells[0].keyOffset = uint32(root.Column)
	b.fillCell(0, root)
	d.extraText = b.extraText.String()
	if b.mayHaveEscapes {
		d.Warnings = slices.DeleteFunc(d.Warnings, isIntendedEscape)
	}
	if b.problem != nil {
		d.setProblem(b.problem)
	}
}

// allocateCells returns one cell with capacity for count. Small documents share a slab, because the cost of garbage
// collection grows with the number of allocations.
func (b *builder) allocateCells(count int) []cell {
	const slabCells = 341 // one 8 KiB page, so that a slab fits into any free span of the heap
	if count > slabCells/4 {
		return make([]cell, 1, count)
	}
	if count > len(b.freeCells) {
		b.freeCells = make([]cell, slabCells)
	}
	cells := b.freeCells[:1:count]
	b.freeCells = b.freeCells[count:]
	return cells
}

func (b *builder) fillCell(index uint32, n *yaml.Node) {
	c := &b.doc.cells[index]
	c.valueOffset = uint32(n.Column)
	if n.Kind == yaml.AliasNode || c.flags&isMerged != 0 {
		// Warnings are reported once, at the anchor.
		b.aliasDepth++
		defer func() { b.aliasDepth-- }()
	}
	if n.Kind == yaml.AliasNode {
		c.flags |= isAlias
		n = n.Alias
	}
	if n.Style&yaml.FlowStyle != 0 {
		c.flags |= isFlow
	}
	switch n.Kind {
	case yaml.SequenceNode:
		c.kind = List
		first := b.reserveChildren(index, len(n.Content))
		for i, item := range n.Content {
			b.doc.cells[first+uint32(i)].keyOffset = uint32(item.Column)
			b.fillCell(first+uint32(i), item)
		}
	case yaml.MappingNode:
		c.kind = Map
		b.fillMap(index, n)
	default:
		kind, text := resolveScalar(n)
		if n.Style == 0 && b.hasBareTag(n) { // the parser drops a bare tag; kubectl reads a string
			kind, text = String, n.Value
		}
		if kind == Absent {
			b.rejectNode(n, "a value does not match its !! tag, or is a number that JSON cannot represent; quote it")
		}
		c.kind = kind
		c.body = b.storeText(text, n)
		b.checkScalar(index, n)
	}
}

func (b *builder) hasBareTag(n *yaml.Node) bool {
	text := b.doc.File.Text
	offset := n.Column
	if n.Anchor != "" && getByte(text, offset) == '&' {
		offset = skipBytes(text, offset+len("&")+len(n.Anchor), spaces)
	}
	return getByte(text, offset) == '!'
}

// reserveChildren appends count contiguous child cells for parent and returns the index of the first.
func (b *builder) reserveChildren(parent uint32, count int) uint32 {
	first := uint32(len(b.doc.cells))
	b.doc.cells[parent].body = span{first, uint32(count)}
	for range count {
		b.doc.cells = append(b.doc.cells, cell{parent: parent})
	}
	return first
}

func (b *builder) fillMap(index uint32, n *yaml.Node) {
	base := len(b.entries)
	b.pushEntries(n, false)
	entries := deduplicateEntries(b.entries[base:])
	first := b.reserveChildren(index, len(entries))
	for i := range entries {
		entry := &entries[i]
		child := first + uint32(i)
		c := &b.doc.cells[child]
		b.storeKey(child, entry)
		kind := DuplicateKey
		if entry.isMerged {
			c.flags |= isMerged
			kind = MergeOverrides
		}
		if entry.overriddenKey != nil {
			position := b.doc.File.GetPosition(entry.overriddenKey.Column)
			b.addWarning(ParseWarning{Kind: kind, RelatedPosition: position}, child)
		}
		b.fillCell(child, entry.value)
	}
	clear(b.entries[base:]) // otherwise the pool would retain the nodes
	b.entries = b.entries[:base]
}

func (b *builder) storeKey(index uint32, entry *mapEntry) {
	c := &b.doc.cells[index]
	key := b.storeText(entry.name, entry.key)
	c.keyOffset = uint32(entry.key.Column)
	c.keyLength = uint16(key.length)
	switch {
	case key.length > math.MaxUint16 || key.start-c.keyOffset > 1 || int(key.start) >= len(b.doc.File.Text):
		c.flags |= hasIndirectKey
		if b.doc.indirectKeys == nil {
			b.doc.indirectKeys = map[uint32]span{}
		}
		b.doc.indirectKeys[index] = key
	case key.start != c.keyOffset:
		c.flags |= hasQuotedKey
	}
}

// pushEntries appends the entries of the map n to b.entries, in the order in which kubectl assigns them.
func (b *builder) pushEntries(n *yaml.Node, merged bool) {
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if key.Value == "<<" && key.Tag == yaml.MergeTag {
			b.pushMergedEntries(value)
			continue
		}
		kind, name := Absent, ""
		if scalar := resolveAlias(key); scalar.Kind == yaml.ScalarNode {
			kind, name = resolveScalar(scalar)
		}
		if kind <= Null {
			b.rejectNode(key, "a key is not a plain name; a value that starts with { needs quotes")
		}
		b.entries = append(b.entries, mapEntry{name: name, key: key, value: value, isMerged: merged})
	}
}

func (b *builder) pushMergedEntries(value *yaml.Node) {
	sources := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		sources = value.Content
	}
	for _, source := range slices.Backward(sources) {
		if resolveAlias(source).Kind != yaml.MappingNode {
			b.rejectNode(source, "the value of << must be a map or a list of maps")
			return
		}
		b.pushEntries(resolveAlias(source), true)
	}
}

func resolveAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// deduplicateEntries keeps the last entry of each name, at the index of the first. It modifies entries.
func deduplicateEntries(entries []mapEntry) []mapEntry {
	const maxLinearSearchEntries = 24
	var indexByName map[string]int
	if len(entries) > maxLinearSearchEntries {
		indexByName = make(map[string]int, len(entries))
	}
	unique := entries[:0]
	for _, entry := range entries {
		index, seen := indexByName[entry.name]
		for i := 0; indexByName == nil && !seen && i < len(unique); i++ {
			index, seen = i, unique[i].name == entry.name
		}
		if seen {
			entry.overriddenKey = unique[index].overriddenKey
			if !unique[index].isMerged {
				entry.overriddenKey = unique[index].key
			}
			unique[index] = entry
			continue
		}
		if indexByName != nil {
			indexByName[entry.name] = len(unique)
		}
		unique = append(unique, entry)
	}
	return unique
}

// storeText returns a span for text. The span refers to the file if text appears there verbatim at n, and otherwise to
// the document's extraText.
func (b *builder) storeText(text string, n *yaml.Node) span {
	source := b.doc.File.Text
	start := n.Column
	if n.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
		start++
	}
	if start >= len(source) || !strings.HasPrefix(source[start:], text) {
		if stored, found := b.storedSpans[n]; found {
			return stored
		}
		start = len(source) + b.extraText.Len()
		b.extraText.WriteString(text)
		if b.storedSpans != nil {
			b.storedSpans[n] = span{uint32(start), uint32(len(text))}
		}
	}
	return span{uint32(start), uint32(len(text))}
}

// InvisibleCharacters are valid in a value but are displayed as a plain space or not at all.
const InvisibleCharacters = "\u00a0\u200b\u200c\u200d\u2060\ufeff"

const suspiciousCharacters = InvisibleCharacters + "\ufffd\u2018\u2019\u201c\u201d"

// isIntendedEscape reports whether warning is a false positive. It reads the surrounding keys, so the document must be
// complete.
func isIntendedEscape(warning ParseWarning) bool {
	return warning.Kind == SuspiciousCharacter && !strings.ContainsAny(warning.Node.GetText(), suspiciousCharacters) &&
		!warning.Node.hasSuspiciousCharacter()
}

func (b *builder) checkScalar(index uint32, n *yaml.Node) {
	isBlock := n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	mayHaveEscape := b.mayHaveEscapes && n.Style&yaml.DoubleQuotedStyle != 0
	if b.mayHaveSuspiciousRunes && !isBlock && strings.ContainsAny(n.Value, suspiciousCharacters) ||
		mayHaveEscape && strings.ContainsFunc(n.Value, isEscapeResult) {
		b.addWarning(ParseWarning{Kind: SuspiciousCharacter}, index)
	}
	if n.Style&quotedOrBlockStyles != 0 {
		return
	}
	hasCustomTag := n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!")
	isDropped := n.Value == "" && (n.Anchor != "" || hasCustomTag || hasHashPrefix(b.doc.File.Text, n.Column))
	if isDropped || len(n.LineComment) > 1 && !strings.Contains(n.LineComment, " ") {
		b.addWarning(ParseWarning{Kind: TruncatedValue}, index)
	}
}

// hasHashPrefix reports whether the text at offset is a value that starts with #. A comment has a space after the #.
func hasHashPrefix(text string, offset int) bool {
	offset = skipBytes(text, min(offset, len(text)), spaces)
	return getByte(text, offset) == '#' && getByte(text, offset+1) > ' '
}

func (b *builder) addWarning(warning ParseWarning, index uint32) {
	if b.aliasDepth == 0 {
		warning.Node = Node{doc: b.doc, index: index}
		b.doc.Warnings = append(b.doc.Warnings, warning)
	}
}

func (b *builder) rejectNode(n *yaml.Node, message string) {
	if b.problem == nil {
		b.problem = &Problem{offset: n.Column, Message: message}
	}
}
