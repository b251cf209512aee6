package bot

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// diskBlockBytes is the minimum disk usage of a file.
const diskBlockBytes = 4096

// objectCache is a directory with one file for each blob and each commit, or "" to disable caching. A file is named by
// the ID of its object, so it is never stale.
type objectCache string

func (c objectCache) getObjectPath(id string) (name string, ok bool) {
	return filepath.Join(string(c), id), c != "" && codehost.IsObjectID(id)
}

// readObject returns nil if id is not cached.
func (c objectCache) readObject(id string) []byte {
	name, ok := c.getObjectPath(id)
	if !ok {
		return nil
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return nil
	}
	return content
}

// writeObject ignores errors, because an uncached object is downloaded again.
func (c objectCache) writeObject(id string, content []byte) {
	name, ok := c.getObjectPath(id)
	if !ok {
		return
	}
	if err := os.WriteFile(name, content, 0o600); err != nil {
		_ = os.MkdirAll(string(c), 0o700)
		_ = os.WriteFile(name, content, 0o600)
	}
}

// readBlob returns nil if id is not cached, or is only partly written.
func (c objectCache) readBlob(id string) []byte {
	content := c.readObject(id)
	if vfs.ComputeBlobID(content) != id {
		return nil
	}
	return content
}

// readListing returns the files of commit, or nil if they are not cached or are only partly written.
func (c objectCache) readListing(commit string) (blobs []vfs.Blob) {
	if err := json.Unmarshal(c.readObject(commit), &blobs); err != nil {
		return nil
	}
	return blobs
}

func (c objectCache) writeListing(commit string, blobs []vfs.Blob) {
	if content, err := json.Marshal(blobs); err == nil {
		c.writeObject(commit, content)
	}
}

// PruneCache removes the oldest objects of all repositories in directory until the rest fit in maxBytes. It removes no
// other file.
func PruneCache(directory string, maxBytes int64) {
	type cacheEntry struct {
		path string
		fs.FileInfo
	}
	var entries []cacheEntry
	names, _ := fs.Glob(os.DirFS(directory), "*/*/*") // the pattern is valid
	for _, name := range names {
		path := filepath.Join(directory, name)
		info, err := os.Lstat(path)
		if err == nil && codehost.IsObjectID(info.Name()) {
			entries = append(entries, cacheEntry{path, info})
		}
	}
	slices.SortFunc(entries, func(a, b cacheEntry) int { return b.ModTime().Compare(a.ModTime()) })
	var totalBytes int64
	for _, entry := range entries {
		totalBytes += max(entry.Size(), diskBlockBytes)
		if totalBytes > maxBytes {
			_ = os.Remove(entry.path)
		}
	}
}
