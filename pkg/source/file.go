// Package source lists and reads the files under the paths that a user names.
package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// File is a file that was discovered. Its content has not been read.
type File struct {
	// Name is the path as the user would type it.
	Name string
	// Key identifies the file on both sides of a diff.
	Key string
	// RealName is the base name in the real directory, so the file itself may be a symbolic link.
	RealName string
	// Root is nil if the file is not in a file system.
	Root *Root
	// Problem, if set, is the reason why the file cannot be read.
	Problem *manifest.Problem
	// IsNamed is set if the user named the file, as opposed to a directory above it.
	IsNamed bool
	// IsStream is set for standard input and pipes, which are empty when the command that feeds them fails.
	IsStream bool
	// IsLink is set if RealName is a symbolic link.
	IsLink bool
	// IsChartValues is set if the file is named and located like the values of a Helm chart.
	IsChartValues bool

	stdin io.Reader
}

// ReadContent reads and decodes the file.
func (f *File) ReadContent(limits manifest.Limits) (*manifest.File, *manifest.Problem) {
	switch {
	case f.Problem != nil:
		return nil, f.Problem
	case f.stdin != nil:
		return readStream(f.Name, f.stdin, limits)
	}
	return ReadFile(f.Root.FS, f.Name, limits)
}

// ReplaceFS returns a copy of f that is read from fsys.
func (f File) ReplaceFS(fsys vfs.FS) File {
	root := *f.Root
	root.FS = fsys
	f.Root = &root
	return f
}

// Root is a directory that the user named, or the directory of a named file.
type Root struct {
	FS                             vfs.FS
	Name, RealName, RepositoryRoot string
	// keyBase is the directory that keys are relative to. If it is empty, a key is the whole name.
	keyBase string
}

// GetDisplayName returns realName as the user would type it.
func (r *Root) GetDisplayName(realName string) string {
	relativeName, _ := filepath.Rel(r.RealName, realName) // both are absolute
	return filepath.ToSlash(filepath.Join(r.Name, relativeName))
}

// GetKey returns the [File.Key] of a display name.
func (r *Root) GetKey(name string) string {
	if r.keyBase == "" {
		return name
	}
	relativeName, _ := filepath.Rel(r.keyBase, name) // both are absolute, or both relative
	return filepath.ToSlash(relativeName)
}

// ReadFile reads and decodes one file of fsys.
func ReadFile(fsys vfs.FS, name string, limits manifest.Limits) (*manifest.File, *manifest.Problem) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, NewReadProblem(err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > int64(limits.MaxFileBytes) {
		return nil, manifest.NewSizeProblem("file", limits.MaxFileBytes)
	}
	return readStream(name, file, limits)
}

const chunkBytes = 256 << 10

func newChunk() *bytes.Buffer { return bytes.NewBuffer(make([]byte, 0, chunkBytes+bytes.MinRead)) }

var chunkPool = sync.Pool{New: func() any { return newChunk() }}

// readStream joins its chunks only at the end, so that a pipe which exceeds the limit is rejected without copying.
func readStream(name string, reader io.Reader, limits manifest.Limits) (*manifest.File, *manifest.Problem) {
	firstChunk := chunkPool.Get().(*bytes.Buffer)
	defer chunkPool.Put(firstChunk)
	firstChunk.Reset()
	var fullChunks [][]byte
	for chunk := firstChunk; ; chunk = newChunk() {
		size, err := chunk.ReadFrom(io.LimitReader(reader, chunkBytes))
		switch {
		case err != nil:
			return nil, NewReadProblem(err)
		case len(fullChunks)*chunkBytes+int(size) > limits.MaxFileBytes:
			return nil, manifest.NewSizeProblem("file", limits.MaxFileBytes)
		case size == chunkBytes:
			fullChunks = append(fullChunks, chunk.Bytes())
		case fullChunks == nil:
			return manifest.NewFile(name, chunk.Bytes()), nil
		default:
			return manifest.NewFile(name, slices.Concat(append(fullChunks, chunk.Bytes())...)), nil
		}
	}
}

// NewReadProblem converts an I/O error to a problem, without the path that the finding already shows.
func NewReadProblem(err error) *manifest.Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &manifest.Problem{Cause: manifest.Unreadable, Message: readFailureText + err.Error()}
}

const readFailureText = "it cannot be read: "

// IsReadFailure reports whether problem is, or quotes, a result of NewReadProblem. It says nothing about the content.
func IsReadFailure(problem *manifest.Problem) bool {
	return strings.Contains(problem.Message, readFailureText)
}

// ListNames returns the names of those files that are in a file system.
func ListNames(files []File) []string {
	names := make([]string, 0, len(files))
	for i := range files {
		if files[i].Root != nil {
			names = append(names, files[i].Name)
		}
	}
	return names
}

// GetRepositoryPath returns the path of key, which is a [File.Key], relative to the root of the repository.
func (r *Root) GetRepositoryPath(key string) string {
	relativeName, _ := filepath.Rel(r.Name, filepath.Join(r.keyBase, key)) // both are absolute, or both relative
	return r.TrimRepositoryRoot(filepath.Join(r.RealName, relativeName))
}

// TrimRepositoryRoot returns realName relative to the root of the repository.
func (r *Root) TrimRepositoryRoot(realName string) string {
	relativeName, _ := filepath.Rel(r.RepositoryRoot, realName) // both are absolute
	return filepath.ToSlash(relativeName)
}
