package manifest

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var (
	errSideEffect = errors.New("the edit would change other values too, " +
		"probably because of an anchor, a merge key or a duplicate key")
	errEncoding = errors.New("a line to edit is not valid UTF-8; save the file as UTF-8 first")
)

// EditError is the error of an edit that cannot be made safely.
type EditError struct {
	error
	Node Node
}

// GetFile returns the file that the edit changes.
func (e Edit) GetFile() *File { return e.Target.doc.File.GetOutermostFile() }

// ApplyEdits returns the file's bytes with edits applied and all other bytes unchanged. It parses the result, and
// returns an error unless that contains exactly the data that edits describe.
func (f *File) ApplyEdits(edits []Edit) ([]byte, error) {
	splices, err := f.planFileSplices(edits, planVerifiedSplices)
	if err != nil {
		return nil, err
	}
	return f.encodeSplicedText(splices)
}

// ComputeSplices returns edits as changes to Text, for tools that apply fixes themselves. It returns nil if edits
// cannot be applied safely, or if the new text would expose a secret.
func (f *File) ComputeSplices(edits []Edit) []Splice {
	for _, edit := range edits {
		replacesSecret := edit.Target.IsSecret() && !edit.Target.IsEmpty() && edit.value != nil
		if replacesSecret || edit.value.hasSecret() || !edit.Target.doc.File.hasVisibleLines() {
			return nil
		}
	}
	splices, err := f.planFileSplices(edits, planLocalSplices)
	if err != nil {
		return nil
	}
	return splices
}

func (v *Value) hasSecret() bool {
	return v != nil && (v.Source.IsSecret() || slices.ContainsFunc(v.Children, (*Value).hasSecret))
}

func (f *File) planFileSplices(edits []Edit, planDocument func(*Document, []Edit) ([]Splice, bool)) ([]Splice, error) {
	edits, err := f.convertEmbeddedEdits(edits)
	if err != nil {
		return nil, err
	}
	var splices []Splice
	for _, group := range groupEdits(edits, func(e Edit) *Document { return e.Target.doc }) {
		planned, safe := planDocument(group[0].Target.doc, group)
		if !safe {
			return nil, &EditError{errSideEffect, group[0].Target}
		}
		splices = append(splices, planned...)
	}
	return splices, nil
}

func planVerifiedSplices(doc *Document, edits []Edit) ([]Splice, bool) {
	desired := doc.GetRoot().ApplyEdits(edits)
	planned := planSplices(doc.GetRoot(), desired)
	return planned, doc.verifySplices(desired, planned)
}

// planLocalSplices inspects only the common ancestor of edits, which keeps the cost of many fixes in one large List
// linear. That is safe only if the document has no aliases or duplicate keys.
func planLocalSplices(doc *Document, edits []Edit) ([]Splice, bool) {
	const maxVerifiedCells = 2000
	if len(doc.cells) <= maxVerifiedCells {
		return planVerifiedSplices(doc, edits)
	}
	ancestor := edits[0].Target.GetParent()
	for _, edit := range edits {
		for !edit.Target.IsInSubtree(ancestor) {
			ancestor = ancestor.GetParent()
		}
	}
	if ancestor.Len() == 0 {
		ancestor = ancestor.GetParent()
	}
	if doc.hasAnchors || len(doc.Warnings) > 0 || ancestor.doc == nil || ancestor.Len() > maxVerifiedCells {
		return nil, false
	}
	return planSplices(ancestor, ancestor.ApplyEdits(edits)), true
}

func (d *Document) verifySplices(desired *Value, splices []Splice) bool {
	relative := make([]Splice, len(splices))
	for i, s := range splices {
		if s.Start < d.start || s.End > d.end {
			return false
		}
		relative[i] = Splice{s.Start - d.start, s.End - d.start, s.Text}
	}
	text, ok := applySplices(d.GetText(), relative)
	docs := (&File{Text: text}).ParseDocuments(LocalLimits)
	return ok && len(docs) == 1 && docs[0].Problem == nil && docs[0].isJSON == d.isJSON &&
		docs[0].GetRoot().ToValue().Equal(desired)
}

// convertEmbeddedEdits converts the edits of files embedded in f to edits of their host nodes.
func (f *File) convertEmbeddedEdits(edits []Edit) ([]Edit, error) {
	var hostEdits []Edit
	for _, group := range groupEdits(edits, func(e Edit) *File { return e.Target.doc.File }) {
		embedded := group[0].Target.doc.File
		if embedded == f {
			hostEdits = append(hostEdits, group...)
			continue
		}
		value, err := embedded.buildHostValue(group)
		if err != nil {
			return nil, err
		}
		hostEdits = append(hostEdits, SetValue(embedded.host, value))
	}
	return hostEdits, nil
}

func (f *File) buildHostValue(edits []Edit) (*Value, error) {
	splices, err := f.planFileSplices(edits, planVerifiedSplices)
	if err != nil {
		return nil, err
	}
	data, err := f.encodeSplicedText(splices)
	if f.isBase64 || err != nil {
		return NewString(base64.StdEncoding.EncodeToString(data)), err
	}
	value := NewString(string(data))
	if contentOffset, exact := f.translateOffset(f.host, skipBytes(f.Text, 0, "\n")); exact {
		newline := detectStyle(f.host.doc).newline + f.host.doc.File.computeIndent(contentOffset)
		for _, s := range splices {
			start, _ := f.translateOffset(f.host, s.Start)
			end, _ := f.translateOffset(f.host, s.End)
			value.splices = append(value.splices, Splice{start, end, strings.ReplaceAll(s.Text, "\n", newline)})
		}
	}
	return value, nil
}

// groupEdits groups edits by getKey, in the order in which the keys first appear.
func groupEdits[K comparable](edits []Edit, getKey func(Edit) K) [][]Edit {
	var groups [][]Edit
	indexByKey := map[K]int{}
	for _, edit := range edits {
		index, seen := indexByKey[getKey(edit)]
		if !seen {
			index = len(groups)
			indexByKey[getKey(edit)] = index
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], edit)
	}
	return groups
}

// encodeSplicedText applies splices and returns the result in the file's original encoding.
func (f *File) encodeSplicedText(splices []Splice) ([]byte, error) {
	text, _ := applySplices(f.Text, splices) // verified not to overlap
	if f.originalBytes == nil {
		return []byte(text), nil
	}
	for _, candidate := range []encoding.Encoding{
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if encoded, err := candidate.NewEncoder().String(f.Text); err == nil && encoded == string(f.originalBytes) {
			return candidate.NewEncoder().Bytes([]byte(text))
		}
	}
	return f.spliceOriginal(splices)
}

// spliceOriginal applies splices to the original bytes, line by line. It is for a file whose decoding was lossy, such
// as one with a Windows-1252 comment.
func (f *File) spliceOriginal(splices []Splice) ([]byte, error) {
	original := &File{Text: strings.TrimPrefix(string(f.originalBytes), byteOrderMark)}
	translated := slices.Clone(splices)
	for i := range translated {
		for _, offset := range []*int{&translated[i].Start, &translated[i].End} {
			line := f.findLineIndex(*offset)
			if line >= len(original.getLineOffsets()) || strings.ContainsRune(translated[i].Text, utf8.RuneError) {
				return nil, errEncoding
			}
			start := original.getLineOffset(line)
			prefix := f.Text[f.getLineOffset(line):*offset]
			switch {
			case strings.HasPrefix(original.Text[start:], prefix):
				*offset = start + len(prefix)
			case *offset == f.findLineEnd(*offset) && !strings.Contains(original.Text, "\x00"):
				*offset = original.findLineEnd(start)
			default:
				return nil, errEncoding
			}
		}
	}
	text, _ := applySplices(original.Text, translated)
	return slices.Concat(f.originalBytes[:len(f.originalBytes)-len(original.Text)], []byte(text)), nil
}
