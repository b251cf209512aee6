package vfs

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Disk is the local file system.
type Disk struct {
	// WorkingDirectory is the base of relative names. If it is empty, that of the process is used.
	WorkingDirectory string
}

var _ FS = Disk{}

func (d Disk) resolveName(name string) string {
	if d.WorkingDirectory == "" || name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(d.WorkingDirectory, name)
}

// Stat implements [FS].
func (d Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.resolveName(name)) }

// ReadDir implements [FS].
func (d Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.resolveName(name)) }

// Open implements [FS].
func (d Disk) Open(name string) (fs.File, error) {
	name = d.resolveName(name)
	// os.Open makes five more system calls, to find out that a regular file cannot be polled.
	descriptor, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return os.Open(name)
	}
	return os.NewFile(uintptr(descriptor), name), nil
}

// EvalSymlinks implements [FS].
func (d Disk) EvalSymlinks(name string) (string, error) {
	absoluteName, err := filepath.Abs(d.resolveName(name))
	if err != nil {
		return "", err
	}
	realName, err := filepath.EvalSymlinks(absoluteName)
	return filepath.ToSlash(realName), err
}

// FindRepositoryRoot returns the nearest directory with a .git entry. Outside git it returns the working directory
// if that contains realDirectory, and otherwise realDirectory.
func (d Disk) FindRepositoryRoot(realDirectory string) string {
	for directory := realDirectory; ; directory = GetParent(directory) {
		if _, err := os.Lstat(JoinPath(directory, ".git")); err == nil {
			return directory
		}
		if directory == GetParent(directory) {
			break
		}
	}
	workingDirectory, err := d.EvalSymlinks(".")
	if err == nil && IsInDirectory(realDirectory, workingDirectory) {
		return workingDirectory
	}
	return realDirectory
}

// GetBlobID implements [FS]. It knows no ID.
func (Disk) GetBlobID(string) (id string, ok bool) { return "", false }

// PrefetchFiles implements [FS]. It does nothing.
func (Disk) PrefetchFiles(context.Context, []string) error { return nil }

// GetRelativeName returns name relative to the working directory, or unchanged if that is not possible.
func (d Disk) GetRelativeName(name string) string {
	workingDirectory, err := filepath.Abs(d.WorkingDirectory)
	if err != nil || !filepath.IsAbs(name) {
		return name
	}
	relativeName, err := filepath.Rel(workingDirectory, name)
	if err != nil {
		return name
	}
	return relativeName
}
