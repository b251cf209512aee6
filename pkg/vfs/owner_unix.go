//go:build unix

package vfs

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives file the user and group of original.
func copyOwner(file *os.File, original fs.FileInfo) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	current, expected := info.Sys().(*syscall.Stat_t), original.Sys().(*syscall.Stat_t)
	if current.Uid == expected.Uid && current.Gid == expected.Gid {
		return nil
	}
	if err := file.Chown(int(expected.Uid), int(expected.Gid)); err != nil {
		return fmt.Errorf("its owner %d:%d cannot be kept; run as that user: %w", expected.Uid, expected.Gid, err)
	}
	return nil
}
