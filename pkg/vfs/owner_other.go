//go:build !unix

package vfs

import (
	"io/fs"
	"os"
)

// copyOwner does nothing: on Windows a file inherits its access list from its directory.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
