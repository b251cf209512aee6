package github

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

const (
	maxBlobsPerQuery = 250
	maxBytesPerQuery = 4 << 20
	// maxTextBytes is the size at which GraphQL truncates the text of a blob.
	maxTextBytes = 512_000
)

// DownloadBlobs implements [codehost.Repository].
func (r *Repository) DownloadBlobs(ctx context.Context, blobs []codehost.Blob, storeBlob func(string, []byte)) error {
	download := codehost.NewDownload(blobs, storeBlob)
	download.ReadArchives(ctx, r.transport, 2*maxBlobsPerQuery, func(commit string) string {
		return fmt.Sprintf("%srepos/%s/tarball/%s", r.client.BaseURL, r, commit)
	})
	if err := r.queryBlobs(ctx, download); err != nil {
		return err
	}
	return download.RequestSingleBlobs(func(blob codehost.Blob) ([]byte, error) {
		content, _, err := r.client.Git.GetBlobRaw(ctx, r.owner, r.name, blob.ID)
		return content, err
	})
}

// queryBlobs returns only the errors that would also fail single requests.
func (r *Repository) queryBlobs(ctx context.Context, download *codehost.Download) error {
	type queryData struct {
		Repository map[string]struct{ Text string }
	}
	blobs := slices.DeleteFunc(download.ListPendingBlobs(), func(blob codehost.Blob) bool { return blob.Size > maxTextBytes })
	for len(blobs) > 0 {
		query, blobCount := r.formatBlobQuery(blobs)
		blobs = blobs[blobCount:]
		data, err := runQuery[queryData](ctx, r, query)
		for _, blob := range data.Repository {
			download.AcceptContent([]byte(blob.Text))
		}
		if _, isLimited := codehost.GetRateLimitDelay(err); isLimited || ctx.Err() != nil {
			return err
		}
		if err != nil && len(data.Repository) == 0 {
			break
		}
	}
	return nil
}

// formatBlobQuery returns a query for the first blobCount of blobs, as many as the limits of one query allow.
func (r *Repository) formatBlobQuery(blobs []codehost.Blob) (query string, blobCount int) {
	const fieldFormat = "f%d: object(oid: %q) { ... on Blob { text isTruncated isBinary byteSize } }\n"
	var fields strings.Builder
	var totalBytes int64
	for blobCount < min(len(blobs), maxBlobsPerQuery) && totalBytes < maxBytesPerQuery {
		fmt.Fprintf(&fields, fieldFormat, blobCount, blobs[blobCount].ID)
		totalBytes += blobs[blobCount].Size
		blobCount++
	}
	return fmt.Sprintf("{ repository(owner: %q, name: %q) {\n%s} }", r.owner, r.name, &fields), blobCount
}
