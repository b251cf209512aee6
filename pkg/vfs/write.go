package vfs

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// FileWrite is the new content of one file.
type FileWrite struct {
	Name string
	Data []byte
	// Expected, if not nil, is the content that the file must still have.
	Expected []byte
}

// HasContent reports whether name exists and is not empty.
func HasContent(fsys FS, name string) bool {
	info, err := fsys.Stat(name)
	return err == nil && info.Size() > 0
}

// WriteFiles replaces each file atomically. It writes all contents to temporary files first, so an error or a
// cancelled ctx at that stage changes no file. A file keeps its owner and mode, and symbolic links are followed.
func (d Disk) WriteFiles(ctx context.Context, writes []FileWrite) error {
	type stagedFile struct{ temporary, target string }
	var staged []stagedFile
	defer func() {
		for _, file := range staged {
			_ = os.Remove(file.temporary)
		}
	}()
	for _, write := range writes {
		target := d.resolveName(write.Name)
		if realName, err := filepath.EvalSymlinks(target); err == nil {
			target = realName
		}
		temporary := filepath.Join(filepath.Dir(target), ".vzone-"+rand.Text())
		staged = append(staged, stagedFile{temporary, target})
		if err := errors.Join(stageFile(write, target, temporary), context.Cause(ctx)); err != nil {
			return fmt.Errorf("cannot write %s, so no file was changed: %w", write.Name, err)
		}
	}
	for len(staged) > 0 {
		if err := os.Rename(staged[0].temporary, staged[0].target); err != nil {
			return err
		}
		staged = staged[1:]
	}
	return nil
}

// stageFile writes the new content to temporary, with the owner and mode of target.
func stageFile(write FileWrite, target, temporary string) error {
	original, err := statTarget(write, target)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666) // the umask applies
	if original != nil {
		mode = 0o600
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(write.Data)
	if err == nil && original != nil {
		err = errors.Join(copyOwner(file, original), file.Chmod(original.Mode()))
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// statTarget returns the file that write replaces, or nil if write creates one.
func statTarget(write FileWrite, target string) (fs.FileInfo, error) {
	info, err := os.Lstat(target) // target is a symbolic link only if it is dangling
	switch {
	case errors.Is(err, fs.ErrNotExist) && write.Expected == nil:
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case write.Expected == nil:
		return info, nil
	}
	current, err := os.ReadFile(target)
	if err == nil && !bytes.Equal(current, write.Expected) {
		err = errors.New("it changed after it was read")
	}
	return info, err
}
