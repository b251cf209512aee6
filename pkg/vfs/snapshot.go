package vfs

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // git identifies blobs by SHA-1
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"
)

// Blob is one file of a git commit.
type Blob struct {
	Path, ID string
	Size     int64
	IsLink   bool
	// IsSubmodule is set for an empty directory whose ID is a commit of another repository.
	IsSubmodule bool
	// IsHidden is set for a file that can be opened by name, but that its directory does not list.
	IsHidden bool
}

// ComputeBlobID returns the ID that git gives to content.
func ComputeBlobID(content []byte) string {
	hash := sha1.New() //nolint:gosec // git identifies blobs by SHA-1
	_, _ = fmt.Fprintf(hash, "blob %d\x00%s", len(content), content)
	return hex.EncodeToString(hash.Sum(nil))
}

// BlobStore provides the content of blobs. It must be safe for concurrent use.
type BlobStore interface {
	ReadBlob(blob Blob) ([]byte, error)
	// PrefetchBlobs prepares for a call of ReadBlob with each of blobs.
	PrefetchBlobs(ctx context.Context, blobs []Blob) error
}

// Snapshot is the files of one commit. Real names start with a slash at the root of the repository.
type Snapshot struct {
	workingDirectory string
	store            BlobStore
	entries          map[string]*entry
}

var _ FS = (*Snapshot)(nil)

// NewSnapshot returns a file system of blobs. workingDirectory is the base of relative names, below the root.
func NewSnapshot(blobs []Blob, store BlobStore, workingDirectory string) *Snapshot {
	s := &Snapshot{workingDirectory: workingDirectory, store: store, entries: map[string]*entry{".": {Path: "."}}}
	for _, blob := range blobs {
		if fs.ValidPath(blob.Path) && blob.Path != "." {
			s.addEntry(&entry{Blob: blob})
		}
	}
	return s
}

// NewMemoryFS returns a repository with the given contents, keyed by relative name.
func NewMemoryFS(contents map[string]string) *Snapshot {
	var blobs []Blob
	for name, content := range contents {
		blobs = append(blobs, Blob{Path: name, ID: ComputeBlobID([]byte(content)), Size: int64(len(content))})
	}
	return NewSnapshot(blobs, memoryStore(contents), "")
}

type memoryStore map[string]string

func (s memoryStore) ReadBlob(blob Blob) ([]byte, error)        { return []byte(s[blob.Path]), nil }
func (memoryStore) PrefetchBlobs(context.Context, []Blob) error { return nil }

func (s *Snapshot) addEntry(e *entry) {
	directory := path.Dir(e.Path)
	if s.entries[directory] == nil {
		s.addEntry(&entry{Path: directory})
	}
	s.entries[e.Path] = e
	if parent := s.entries[directory]; !e.IsHidden {
		parent.children = append(parent.children, fs.FileInfoToDirEntry(e))
	}
}

// findEntry follows symbolic links. A link that leads out of the repository does not exist.
func (s *Snapshot) findEntry(name string) (*entry, error) {
	const maxLinks = 40
	nameFromRoot := path.Join(s.workingDirectory, name)
	if path.IsAbs(name) {
		nameFromRoot = path.Join(".", name)
	}
	if e := s.entries[nameFromRoot]; e != nil && !e.IsLink {
		return e, nil
	}
	current := s.entries["."]
	segments := strings.Split(nameFromRoot, "/")
	for linkCount := 0; len(segments) > 0; {
		next := s.entries[path.Join(current.Path, segments[0])]
		segments = segments[1:]
		if next == nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		if !next.IsLink {
			current = next
			continue
		}
		linkCount++
		target, err := s.store.ReadBlob(next.Blob)
		switch {
		case linkCount > maxLinks:
			err = errors.New("too many levels of symbolic links")
		case bytes.HasPrefix(target, []byte("/")):
			err = fs.ErrNotExist
		}
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
		segments = append(strings.Split(string(target), "/"), segments...)
	}
	return current, nil
}

// Stat implements [FS].
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	e, err := s.findEntry(name)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// EvalSymlinks implements [FS].
func (s *Snapshot) EvalSymlinks(name string) (string, error) {
	e, err := s.findEntry(name)
	if err != nil {
		return "", err
	}
	return path.Join("/", e.Path), nil
}

// FindRepositoryRoot implements [FS].
func (*Snapshot) FindRepositoryRoot(string) string { return "/" }

// HasPath reports whether the commit has a file, link or directory with the relative name. It follows no link.
func (s *Snapshot) HasPath(name string) bool {
	return s.entries[path.Join(s.workingDirectory, name)] != nil
}

// ReadDir implements [FS].
func (s *Snapshot) ReadDir(name string) ([]fs.DirEntry, error) {
	e, err := s.findEntry(name)
	if err != nil {
		return nil, err
	}
	return e.children, nil
}

// Open implements [FS]. The content is fetched by the first Read, so the caller can check the size before.
func (s *Snapshot) Open(name string) (fs.File, error) {
	e, err := s.findEntry(name)
	if err != nil {
		return nil, err
	}
	return &blobFile{entry: e, store: s.store}, nil
}

// GetBlobID implements [FS].
func (s *Snapshot) GetBlobID(name string) (id string, ok bool) {
	e, err := s.findEntry(name)
	if err != nil {
		return "", false
	}
	return e.ID, e.ID != ""
}

// PrefetchFiles implements [FS].
func (s *Snapshot) PrefetchFiles(ctx context.Context, names []string) error {
	blobs := make([]Blob, 0, len(names))
	for _, name := range names {
		if e, err := s.findEntry(name); err == nil && !e.IsDir() {
			blobs = append(blobs, e.Blob)
		}
	}
	return s.store.PrefetchBlobs(ctx, blobs)
}

// entry is a file or a directory, which has no ID. It implements [fs.FileInfo].
type entry struct {
	Blob
	children []fs.DirEntry
}

func (e *entry) Name() string       { return path.Base(e.Path) }
func (e *entry) Size() int64        { return e.Blob.Size }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.ID == "" || e.IsSubmodule }
func (e *entry) Sys() any           { return nil }

func (e *entry) Mode() fs.FileMode {
	switch {
	case e.IsDir():
		return fs.ModeDir
	case e.IsLink:
		return fs.ModeSymlink
	}
	return 0
}

// blobFile is an open entry. It reads from store unless content is set.
type blobFile struct {
	entry   *entry
	store   BlobStore
	content *bytes.Reader
}

func (f *blobFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *blobFile) Close() error               { return nil }

func (f *blobFile) Read(buffer []byte) (int, error) {
	if f.entry.IsDir() {
		return 0, errors.New("it is a directory")
	}
	if f.content == nil {
		data, err := f.store.ReadBlob(f.entry.Blob)
		if err != nil {
			return 0, fmt.Errorf("fetching failed: %w", err) // an unwrapped io.EOF would mean an empty file
		}
		f.content = bytes.NewReader(data)
	}
	return f.content.Read(buffer)
}
