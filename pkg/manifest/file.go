package manifest

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is the text of one input, decoded as kubectl decodes it.
type File struct {
	Name string
	Text string
	// ResolveOrigin is set on generated text. It maps a node to the node in the user's files that set it.
	ResolveOrigin func(Node) Node
	// TraceNode is set instead on the output of a template. It also accepts the nodes of embedded files.
	TraceNode func(Node) Trace
	// SecretTexts are values of Secrets that a renderer copied into this text. A scalar that contains one is secret.
	SecretTexts []string

	originalBytes  []byte // kept only where it differs from Text
	host           Node   // the scalar that contains an embedded file
	sharedDocument atomic.Pointer[Document]

	lineStarts []uint32
	indexOnce  sync.Once
	isASCII    bool
	isBase64   bool // host contains the file as base64
	isAltered  bool // Text differs from what host contains
}

// NewFile decodes data, which it does not retain.
func NewFile(name string, data []byte) *File {
	// This decoder replaces invalid bytes, so it never fails.
	text, _, _ := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	file := &File{Name: name, Text: text}
	if file.Text != string(data) {
		file.originalBytes = slices.Clone(data)
	}
	return file
}

// GetBytes returns the file as it was read.
func (f *File) GetBytes() []byte {
	if f.originalBytes != nil {
		return f.originalBytes
	}
	return []byte(f.Text)
}

// Position is a line and a column of a file. Both are 1-based, and Column counts characters.
type Position struct {
	File   string
	Line   int
	Column int
}

// GetPosition converts an offset in Text to a position. For an embedded file the position is in the enclosing file: the
// exact line for a literal block, and otherwise the start of the scalar.
func (f *File) GetPosition(offset int) Position {
	if f.host.doc != nil {
		host := f.host.GetSourceNode()
		if hostOffset, exact := f.translateOffset(host, offset); exact {
			return host.doc.File.GetPosition(hostOffset)
		}
		return host.GetPosition()
	}
	line := f.findLineIndex(offset)
	column := offset - f.getLineOffset(line)
	if !f.isASCII {
		column = utf8.RuneCountInString(f.Text[f.getLineOffset(line):offset])
	}
	return Position{File: f.Name, Line: line + 1, Column: column + 1}
}

// getLineOffsets returns the offset at which each line starts.
func (f *File) getLineOffsets() []uint32 {
	f.indexOnce.Do(func() {
		f.lineStarts = make([]uint32, 1, 1+strings.Count(f.Text, "\n"))
		var bits byte
		for i, c := range []byte(f.Text) {
			bits |= c
			if c <= '\r' && (c == '\n' || c == '\r' && getByte(f.Text, i+1) != '\n') {
				f.lineStarts = append(f.lineStarts, uint32(i+1))
			}
		}
		f.isASCII = bits < utf8.RuneSelf
	})
	return f.lineStarts
}

// GetLines returns the text of each line, without its line break.
func (f *File) GetLines() []string {
	texts := make([]string, len(f.getLineOffsets()))
	for i, start := range f.getLineOffsets() {
		texts[i] = f.Text[start:f.findLineEnd(int(start))]
	}
	return texts
}

// findLineIndex returns the 0-based index of the line that contains offset.
func (f *File) findLineIndex(offset int) int {
	line, exact := slices.BinarySearch(f.getLineOffsets(), uint32(offset))
	if exact {
		return line
	}
	return line - 1
}

func (f *File) getLineOffset(line int) int { return int(f.getLineOffsets()[line]) }

func (f *File) findLineStart(offset int) int { return f.getLineOffset(f.findLineIndex(offset)) }

// findLineEnd returns the offset of the line break after offset.
func (f *File) findLineEnd(offset int) int {
	next := f.findLineIndex(offset) + 1
	if next == len(f.getLineOffsets()) {
		return len(f.Text)
	}
	end := f.getLineOffset(next) - 1
	if end > offset && f.Text[end-1:end+1] == "\r\n" {
		end--
	}
	return end
}
