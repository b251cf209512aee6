package manifest

import (
	"encoding/base64"
	"strings"
)

// DecodeEmbeddedFile returns the file contained in the string n, such as an install-config in a Secret.
func (n Node) DecodeEmbeddedFile(isBase64 bool) (*File, error) {
	file := &File{Name: n.doc.File.Name, Text: n.GetText()}
	if isBase64 {
		data, err := base64.StdEncoding.DecodeString(n.GetText())
		if err != nil {
			return nil, err
		}
		file = NewFile(file.Name, data)
	}
	file.host = n
	file.isBase64 = isBase64
	return file, nil
}

// AlterText returns the embedded file f with text, which must have the same length and lines. It cannot be edited.
func (f *File) AlterText(text string) *File {
	return &File{Name: f.Name, Text: text, host: f.host, isBase64: f.isBase64, isAltered: true}
}

// ToStringNode returns the whole file as one string, as a generator reads it.
func (f *File) ToStringNode() Node {
	root := cell{kind: String, body: span{0, uint32(len(f.Text))}}
	return (&Document{File: f, end: len(f.Text), isWholeFile: true, cells: []cell{root}}).GetRoot()
}

// GetOutermostFile returns the file that this one is embedded in, or itself.
func (f *File) GetOutermostFile() *File {
	for f.host.doc != nil {
		f = f.host.doc.File
	}
	return f
}

// GetSourceFile returns the user's file that the node was written in.
func (n Node) GetSourceFile() *File {
	file := n.GetSourceNode().doc.File
	if file.host.doc != nil {
		return file.host.GetSourceFile()
	}
	return file
}

// GetHostNode returns the scalar that contains the embedded file f, or the zero Node.
func (f *File) GetHostNode() Node { return f.host }

// hasVisibleLines reports whether the lines of f appear unencoded in the file on disk.
func (f *File) hasVisibleLines() bool {
	if f.host.doc == nil {
		return true
	}
	_, exact := f.translateOffset(f.host.GetSourceNode(), 0)
	return exact && !f.isAltered
}

// translateOffset converts an offset in the embedded file f to an offset in the file that contains host. The result is
// exact only if host is a whole file or a literal block.
func (f *File) translateOffset(host Node, offset int) (hostOffset int, exact bool) {
	hostFile := host.doc.File
	if host.doc.isWholeFile {
		return offset, hostFile.Text == f.Text
	}
	if host.GetKind() != String || getByte(hostFile.Text, host.findValueStart()) != '|' ||
		len(host.GetText()) != len(f.Text) {
		return 0, false
	}
	line := hostFile.findLineIndex(host.findValueStart()) + 1 + f.findLineIndex(offset)
	if line >= len(hostFile.getLineOffsets()) {
		return len(hostFile.Text), true
	}
	start := hostFile.getLineOffset(line)
	if offset == len(f.Text) && strings.HasSuffix(f.Text, "\n") {
		return start, true
	}
	return max(start, hostFile.findLineEnd(start)-(f.findLineEnd(offset)-offset)), true
}
