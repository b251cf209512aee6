package bot

import (
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// A renderer finds the files outside the configured paths one unit at a time, such as the values of each Application.
// Downloading them in that way would take a request for each cluster.

const (
	// minDownloadsForReadAhead exceeds the downloads from one directory that discovery itself needs.
	minDownloadsForReadAhead = 4
	maxReadAheadFileBytes    = 500_000
	maxReadAheadBytes        = maxReviewBytes / 4
)

// fileGroup is the files with one extension in one top-level directory.
type fileGroup struct{ directory, extension string }

func getFileGroup(blob codehost.Blob) fileGroup {
	directory, _, _ := strings.Cut(path.Dir(blob.Path), "/")
	return fileGroup{directory, path.Ext(blob.Path)}
}

// selectReadAhead counts a download of requested. For a directory that has had several, it returns the other files of
// the same groups. The caller must hold s.mutex.
func (s *blobStore) selectReadAhead(requested []codehost.Blob) (blobs []codehost.Blob) {
	isCounted := map[string]bool{}
	isSelected := map[fileGroup]bool{}
	for _, blob := range requested {
		group := getFileGroup(blob)
		if !isCounted[group.directory] {
			isCounted[group.directory] = true
			s.downloadCountsByDirectory[group.directory]++
		}
		if s.downloadCountsByDirectory[group.directory] >= minDownloadsForReadAhead {
			isSelected[group] = true
		}
	}
	if len(isSelected) == 0 {
		return nil
	}
	for _, blob := range s.sourcesByID {
		if isSelected[getFileGroup(blob)] && !s.isLoaded(blob) && !blob.IsSubmodule && blob.Size <= maxReadAheadFileBytes {
			blobs = append(blobs, blob)
		}
	}
	slices.SortFunc(blobs, func(a, b codehost.Blob) int { return strings.Compare(a.Path, b.Path) })
	for i, blob := range blobs {
		if s.readAheadBytes+blob.Size > maxReadAheadBytes {
			return blobs[:i]
		}
		s.readAheadBytes += blob.Size
	}
	return blobs
}
