package codehost

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

const (
	// maxArchiveBytes limits the decompressed size of an archive.
	maxArchiveBytes       = 1 << 30
	maxSingleBlobRequests = 200
)

// Blob is a file of Commit.
type Blob struct {
	vfs.Blob
	Commit string
}

// Download is the state of one call of [Repository.DownloadBlobs].
type Download struct {
	blobs      []Blob
	pendingIDs map[string]bool
	storeBlob  func(id string, content []byte)
}

// NewDownload returns a download that calls storeBlob once for each distinct ID of blobs.
func NewDownload(blobs []Blob, storeBlob func(id string, content []byte)) *Download {
	d := &Download{pendingIDs: map[string]bool{}, storeBlob: storeBlob}
	for _, blob := range blobs {
		if !d.pendingIDs[blob.ID] {
			d.pendingIDs[blob.ID] = true
			d.blobs = append(d.blobs, blob)
		}
	}
	return d
}

// ListPendingBlobs returns the blobs that have not been stored.
func (d *Download) ListPendingBlobs() []Blob {
	return slices.DeleteFunc(slices.Clone(d.blobs), func(blob Blob) bool { return !d.pendingIDs[blob.ID] })
}

// GroupPendingBlobs returns ListPendingBlobs by commit.
func (d *Download) GroupPendingBlobs() map[string][]Blob {
	blobsByCommit := map[string][]Blob{}
	for _, blob := range d.ListPendingBlobs() {
		blobsByCommit[blob.Commit] = append(blobsByCommit[blob.Commit], blob)
	}
	return blobsByCommit
}

// AcceptContent stores content only if its hash is a pending ID. A change's .gitattributes can alter an archive, and
// a host can alter the text that it decodes.
func (d *Download) AcceptContent(content []byte) {
	if id := vfs.ComputeBlobID(content); d.pendingIDs[id] {
		delete(d.pendingIDs, id)
		d.storeBlob(id, content)
	}
}

// ReadArchives reads the .tar.gz of each commit that has at least minBlobCount pending blobs. After an error, the
// remaining blobs stay pending for another method.
func (d *Download) ReadArchives(
	ctx context.Context, transport http.RoundTripper, minBlobCount int, formatURL func(commit string) string,
) {
	client := &http.Client{Transport: transport, CheckRedirect: checkRedirect, Timeout: 2 * attemptTimeout}
	for commit, blobs := range d.GroupPendingBlobs() {
		if len(blobs) >= minBlobCount {
			_ = d.readArchive(ctx, client, formatURL(commit), blobs)
		}
	}
}

func (d *Download) readArchive(ctx context.Context, client *http.Client, archiveURL string, blobs []Blob) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, archiveURL, nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", UserAgent)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	decompressor, err := gzip.NewReader(response.Body)
	if err != nil {
		return err
	}
	isPendingSize := map[int64]bool{}
	for _, blob := range blobs {
		isPendingSize[blob.Size] = true
	}
	archive := tar.NewReader(io.LimitReader(decompressor, maxArchiveBytes))
	for len(d.pendingIDs) > 0 {
		header, err := archive.Next()
		if err != nil {
			return err
		}
		if header.Typeflag == tar.TypeReg && isPendingSize[header.Size] {
			content := make([]byte, header.Size)
			if _, err := io.ReadFull(archive, content); err != nil {
				return err
			}
			d.AcceptContent(content)
		}
	}
	return nil
}

// RequestSingleBlobs completes the download with one call of requestBlob for each pending blob.
func (d *Download) RequestSingleBlobs(requestBlob func(Blob) ([]byte, error)) error {
	if len(d.pendingIDs) > maxSingleBlobRequests {
		return fmt.Errorf("%d files require one request each, which exceeds the limit of %d",
			len(d.pendingIDs), maxSingleBlobRequests)
	}
	for _, blob := range d.ListPendingBlobs() {
		content, err := requestBlob(blob)
		if err != nil {
			return err
		}
		d.AcceptContent(content)
		if d.pendingIDs[blob.ID] {
			return fmt.Errorf("the content that the server returned for blob %s has a different hash", blob.ID)
		}
	}
	return nil
}
