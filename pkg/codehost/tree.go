package codehost

import (
	"encoding/hex"
	"fmt"
	"io/fs"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

const (
	// EmptyTreeID is the ID of the tree that has no entry.
	EmptyTreeID = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	// MaxTreeRequests limits the requests for trees in one review.
	MaxTreeRequests = 300
)

// ErrTooManyTreeRequests is returned when a review exceeds MaxTreeRequests.
var ErrTooManyTreeRequests = fmt.Errorf("listing the files exceeds the limit of %d requests", MaxTreeRequests)

// TreeEntry is an entry of a git tree, as the APIs of GitHub and Gitea return it.
type TreeEntry struct {
	Path, Mode, Type, SHA string
	Size                  int64
}

// IsObjectID reports whether text is the SHA-1 ID of a git object.
func IsObjectID(text string) bool {
	_, err := hex.DecodeString(text)
	return err == nil && len(text) == len(EmptyTreeID)
}

// ConvertTreeEntries returns the directories of entries as subtrees, and all else as blobs. An invalid entry is an
// error, because a file that is skipped would count as removed, or hide a change.
func ConvertTreeEntries(entries []TreeEntry) (blobs, subtrees []vfs.Blob, err error) {
	const symlinkMode = "120000"
	for _, entry := range entries {
		isKnownType := slices.Contains([]string{"blob", "commit", "tree"}, entry.Type)
		if !isKnownType || entry.Mode == "" || !fs.ValidPath(entry.Path) || !IsObjectID(entry.SHA) {
			return nil, nil, fmt.Errorf("tree entry %q: %w", entry.Path, ErrMalformedResponse)
		}
		blob := vfs.Blob{
			Path:        entry.Path,
			ID:          entry.SHA,
			Size:        entry.Size,
			IsLink:      entry.Mode == symlinkMode,
			IsSubmodule: entry.Type == "commit",
		}
		if entry.Type == "tree" {
			subtrees = append(subtrees, blob)
		} else {
			blobs = append(blobs, blob)
		}
	}
	return blobs, subtrees, nil
}
