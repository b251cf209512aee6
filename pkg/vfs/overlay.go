package vfs

import (
	"bytes"
	"io/fs"
)

type overlay struct {
	FS
	contents map[string][]byte
}

// NewOverlay returns base with the contents of some existing files substituted. contents is keyed by real name.
func NewOverlay(base FS, contents map[string][]byte) FS { return &overlay{base, contents} }

func (o *overlay) findContent(name string) (content []byte, ok bool) {
	realName, err := o.EvalSymlinks(name)
	if err != nil {
		return nil, false
	}
	content, ok = o.contents[realName]
	return content, ok
}

func (o *overlay) Open(name string) (fs.File, error) {
	content, ok := o.findContent(name)
	if !ok {
		return o.FS.Open(name)
	}
	blob := Blob{Path: name, ID: ComputeBlobID(content), Size: int64(len(content))}
	return &blobFile{entry: &entry{Blob: blob}, content: bytes.NewReader(content)}, nil
}

func (o *overlay) GetBlobID(name string) (id string, ok bool) {
	if _, isSubstituted := o.findContent(name); isSubstituted {
		return "", false
	}
	return o.FS.GetBlobID(name)
}
