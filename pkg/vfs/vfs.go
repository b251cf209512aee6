// Package vfs provides the file systems that manifests are read from: the disk, a git tree, and an in-memory overlay.
package vfs

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"
)

// FS is a read-only file system that is safe for concurrent use. Names use forward slashes.
// A real name is absolute and contains no symbolic link.
type FS interface {
	Open(name string) (fs.File, error)
	// Stat follows symbolic links.
	Stat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	// EvalSymlinks returns the real name of name.
	EvalSymlinks(name string) (string, error)
	// FindRepositoryRoot returns the real name of the repository that contains realDirectory.
	FindRepositoryRoot(realDirectory string) string
	// GetBlobID returns the git blob ID of name, if it is known without reading the file. For a submodule
	// that is not checked out, it returns the commit.
	GetBlobID(name string) (id string, ok bool)
	// PrefetchFiles loads names in as few requests as possible, and skips those that do not exist.
	PrefetchFiles(ctx context.Context, names []string) error
}

// GetParent returns the directory of name. The parent of a root is the root itself.
func GetParent(name string) string { return filepath.ToSlash(filepath.Dir(name)) }

// JoinPath appends name to directory, without cleaning the result.
func JoinPath(directory, name string) string {
	if directory == "." {
		return name
	}
	return strings.TrimSuffix(directory, "/") + "/" + name
}

// IsInDirectory reports whether name is directory or is below it. Both must be clean.
func IsInDirectory(name, directory string) bool {
	return name == directory || strings.HasPrefix(name, JoinPath(directory, ""))
}
