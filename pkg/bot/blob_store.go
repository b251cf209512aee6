package bot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// These limits apply to one review.
const (
	maxReviewBytes = 256 << 20
	maxDownloads   = 200
)

// blobStore is the [vfs.BlobStore] of one review. It downloads from repository what is not in cache.
type blobStore struct {
	// ctx bounds the downloads of ReadBlob, which has no context parameter.
	ctx        context.Context
	repository codehost.Repository
	cache      objectCache

	mutex sync.Mutex
	// sourcesByID has the first commit and path at which each blob was listed.
	sourcesByID map[string]codehost.Blob
	// links are the symbolic links of the opened commits.
	links          []vfs.Blob
	contents       map[string][]byte
	totalBytes     int64
	readAheadBytes int64
	downloadCount  int
	// downloadCountsByDirectory has the number of downloads from each top-level directory.
	downloadCountsByDirectory map[string]int
	err                       error
}

func newBlobStore(ctx context.Context, repository codehost.Repository, cache objectCache) *blobStore {
	return &blobStore{
		ctx: ctx, repository: repository, cache: cache,
		sourcesByID: map[string]codehost.Blob{}, contents: map[string][]byte{},
		downloadCountsByDirectory: map[string]int{},
	}
}

// ListFiles returns the files of commit, whose content s can then read.
func (s *blobStore) ListFiles(ctx context.Context, commit string) (blobs []vfs.Blob, err error) {
	blobs = s.cache.readListing(commit)
	if blobs == nil {
		blobs, err = s.repository.ListFiles(ctx, commit)
		if err != nil {
			return nil, err
		}
		s.cache.writeListing(commit, blobs)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, blob := range blobs {
		if _, isListed := s.sourcesByID[blob.ID]; !isListed {
			s.sourcesByID[blob.ID] = codehost.Blob{Blob: blob, Commit: commit}
		}
		if blob.IsLink {
			s.links = append(s.links, blob)
		}
	}
	return blobs, nil
}

// getError returns the first failed download. The pipeline reports a failed read as a finding about the file, so a
// result is valid only if this is nil.
func (s *blobStore) getError() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}

// PrefetchBlobs skips the blobs that exceed the file limit, because these are never read.
func (s *blobStore) PrefetchBlobs(ctx context.Context, blobs []vfs.Blob) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.loadBlobs(ctx, slices.DeleteFunc(slices.Clone(blobs), func(blob vfs.Blob) bool {
		return blob.Size > int64(manifest.RemoteLimits.MaxFileBytes)
	}))
	return s.err
}

// ReadBlob downloads a blob that was not prefetched. The first symbolic link downloads all of them.
func (s *blobStore) ReadBlob(blob vfs.Blob) ([]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if content, isLoaded := s.contents[blob.ID]; isLoaded {
		return content, nil
	}
	if blob.IsLink {
		s.loadBlobs(s.ctx, s.links)
	} else {
		s.loadBlobs(s.ctx, []vfs.Blob{blob})
	}
	return s.contents[blob.ID], s.err
}

// loadBlobs adds blobs to s.contents, or sets s.err. The caller must hold s.mutex.
func (s *blobStore) loadBlobs(ctx context.Context, blobs []vfs.Blob) {
	if s.err != nil {
		return
	}
	missingByID := map[string]vfs.Blob{}
	for _, blob := range blobs {
		if _, isLoaded := s.contents[blob.ID]; !isLoaded {
			missingByID[blob.ID] = blob
		}
	}
	comparePaths := func(a, b vfs.Blob) int { return strings.Compare(a.Path, b.Path) }
	missing := slices.SortedFunc(maps.Values(missingByID), comparePaths)
	for _, blob := range missing {
		s.totalBytes += blob.Size
	}
	if s.totalBytes > maxReviewBytes {
		s.err = fmt.Errorf("the manifests exceed the limit of %d MiB; "+
			"restrict them with paths or exclude in .vzone.yaml", maxReviewBytes>>20)
		return
	}
	var uncached []codehost.Blob
	readCachedBlob := func(blob vfs.Blob) []byte { return s.cache.readBlob(blob.ID) }
	for i, content := range parallel.MapItems(missing, readCachedBlob) {
		if content == nil {
			uncached = append(uncached, s.sourcesByID[missing[i].ID])
		} else {
			s.contents[missing[i].ID] = content
		}
	}
	if len(uncached) > 0 {
		s.err = s.downloadBlobs(ctx, uncached)
	}
}

func (s *blobStore) downloadBlobs(ctx context.Context, blobs []codehost.Blob) error {
	s.downloadCount++
	if s.downloadCount > maxDownloads {
		return fmt.Errorf("the files require more than %d separate downloads", maxDownloads)
	}
	storeBlob := func(id string, content []byte) {
		s.contents[id] = content
		s.cache.writeObject(id, content)
	}
	if extraBlobs := s.selectReadAhead(blobs); len(extraBlobs) > 0 {
		_ = s.repository.DownloadBlobs(ctx, extraBlobs, storeBlob) // only the error of a required blob matters
		blobs = slices.DeleteFunc(blobs, s.isLoaded)
	}
	return s.repository.DownloadBlobs(ctx, blobs, storeBlob)
}

func (s *blobStore) isLoaded(blob codehost.Blob) bool {
	_, isLoaded := s.contents[blob.ID]
	return isLoaded
}
