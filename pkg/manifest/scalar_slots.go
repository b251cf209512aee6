package manifest

import "strings"

// scalarSlot is a scalar, or a prefix of one, whose text cannot change the structure of its document. Detection is
// heuristic: a slot is valid only if the parser reads its placeholder as that scalar.
type scalarSlot struct {
	// nodeOffset, start and end are offsets in the file.
	nodeOffset, start, end int
	// indent is the indentation width of a literal block, or 0 for a word.
	indent int
}

const slotPlaceholder = "x"

func newByteSet(isMember func(byte) bool) (set [256]bool) {
	for c := range set {
		set[c] = isMember(byte(c))
	}
	return set
}

var (
	wordStartBytes = newByteSet(func(c byte) bool {
		return c|' ' >= 'a' && c|' ' <= 'z' || c >= '0' && c <= '9' || c == '/'
	})
	wordBytes      = newByteSet(func(c byte) bool { return wordStartBytes[c] || strings.IndexByte("+-.:=@_", c) >= 0 })
	printableBytes = newByteSet(func(c byte) bool { return c >= ' ' && c <= '~' })
)

// findLineBounds returns the end of the line that starts at offset, and the start of the next line.
func findLineBounds(text string, offset int) (end, next int) {
	next = offset + strings.IndexByte(text[offset:], '\n') + 1
	return offset + len(strings.TrimSuffix(text[offset:next-1], "\r")), next
}

// appendSlots appends the document's scalar slots to slots. The document must end in a line break.
func (d *Document) appendSlots(slots []scalarSlot) []scalarSlot {
	text := d.File.Text[:d.end]
	for offset := d.start; offset < d.end; {
		end, next := findLineBounds(text, offset)
		var slot scalarSlot
		switch line := strings.TrimSuffix(strings.TrimSuffix(text[offset:end], "-"), "+"); {
		case strings.IndexByte(line, '#') >= 0:
		case strings.HasSuffix(line, " |"), strings.HasSuffix(line, " >"):
			slot, next = findBlockSlot(text, offset+len(line)-1, next)
		default:
			slot = findWordSlot(text[:end], offset)
		}
		offset = next
		if slot.end > slot.start {
			slots = append(slots, slot)
		}
	}
	return slots
}

// findWordSlot returns the slot of a plain or quoted word that follows a key or a dash and ends text, or the zero slot.
// lineStart is the offset of the last line of text.
func findWordSlot(text string, lineStart int) scalarSlot {
	quote := text[len(strings.TrimSuffix(strings.TrimSuffix(text, `"`), "'")):]
	end := len(text) - len(quote)
	start := end
	for start > lineStart && wordBytes[text[start-1]] {
		start--
	}
	prefix, isPaired := strings.CutSuffix(text[lineStart:start], quote)
	followsIndicator := strings.HasSuffix(prefix, ": ") || strings.HasSuffix(prefix, "- ")
	if !isPaired || !followsIndicator || start == end || !wordStartBytes[text[start]] || text[end-1] == ':' {
		return scalarSlot{}
	}
	return scalarSlot{nodeOffset: lineStart + len(prefix), start: start, end: end}
}

// findBlockSlot returns the slot of a literal block, up to its first line that is not printable ASCII. It also returns
// the end offset of the block, which may be literal or folded.
func findBlockSlot(text string, indicator, firstLine int) (slot scalarSlot, offset int) {
	slot = scalarSlot{nodeOffset: indicator, start: skipBytes(text, firstLine, " \r\n")}
	indent := text[len(strings.TrimRight(text[:slot.start], " ")):slot.start]
	slot.indent = len(indent)
	isPlain := text[indicator] == '|' && slot.start == firstLine+len(indent)
	for offset = firstLine; indent != "" && offset < len(text); {
		end, next := findLineBounds(text, offset)
		if end > offset && !strings.HasPrefix(text[offset:], indent) {
			break
		}
		for i := offset; isPlain && i < end; i++ {
			isPlain = printableBytes[text[i]]
		}
		if isPlain && end > offset+len(indent) {
			slot.end = end
		}
		offset = next
	}
	return slot, offset
}

// extractValue returns the scalar's value in text, given the value parsed from the skeleton. ok is false if parsed does
// not match the placeholder.
func (s scalarSlot) extractValue(text, parsed string) (value string, ok bool) {
	rest, ok := strings.CutPrefix(parsed, slotPlaceholder)
	if s.indent == 0 {
		return text[s.start:s.end], ok && rest == ""
	}
	var block strings.Builder
	block.Grow(s.end - s.start + len(rest))
	for offset := s.start - s.indent; offset < s.end; {
		end, next := findLineBounds(text, offset)
		block.WriteString(text[min(offset+s.indent, end):end]) // an empty line has no indent
		offset = next
		if offset < s.end {
			block.WriteByte('\n')
		}
	}
	block.WriteString(rest)
	return block.String(), ok
}
