package gitea

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// maxBlobsPerRequest is the default number of files that Gitea returns at once. It silently omits the others.
const maxBlobsPerRequest = 30

// ListFiles implements [codehost.Repository].
func (r *Repository) ListFiles(ctx context.Context, commit string) ([]vfs.Blob, error) {
	type treePage struct {
		SHA        string
		Tree       []codehost.TreeEntry
		TotalCount *int `json:"total_count"`
	}
	var entries []codehost.TreeEntry
	for page := 1; ; page++ {
		r.treeRequestCount++
		if r.treeRequestCount > codehost.MaxTreeRequests {
			return nil, codehost.ErrTooManyTreeRequests
		}
		tree, err := getResource[treePage](ctx, r.client, r.formatPath("git/trees/%s?recursive=1&page=%d", commit, page))
		if err != nil {
			return nil, err
		}
		entries = append(entries, tree.Tree...)
		if tree.SHA != "" && tree.TotalCount != nil && len(entries) == *tree.TotalCount {
			blobs, _, err := codehost.ConvertTreeEntries(entries)
			return blobs, err
		}
		if len(tree.Tree) == 0 {
			return nil, fmt.Errorf("tree %s: %w", commit, codehost.ErrMalformedResponse)
		}
	}
}

// DownloadBlobs implements [codehost.Repository].
func (r *Repository) DownloadBlobs(ctx context.Context, blobs []codehost.Blob, storeBlob func(string, []byte)) error {
	download := codehost.NewDownload(blobs, storeBlob)
	download.ReadArchives(ctx, r.transport, 3*maxBlobsPerRequest, func(commit string) string {
		return r.apiURL + r.formatPath("archive/%s.tar.gz", commit)
	})
	_ = r.requestBlobBatches(ctx, download) // single requests are the fallback, also for a release before 1.25
	return download.RequestSingleBlobs(func(blob codehost.Blob) ([]byte, error) {
		return r.getRawContent(ctx, r.formatPath("raw/%s?ref=%s", codehost.EscapePath(blob.Path), blob.Commit))
	})
}

func (r *Repository) requestBlobBatches(ctx context.Context, download *codehost.Download) error {
	// A file has Content, in base64, and a symbolic link has Target.
	type fileContent struct {
		Content []byte
		Target  string
	}
	for commit, blobs := range download.GroupPendingBlobs() {
		for batch := range slices.Chunk(blobs, maxBlobsPerRequest) {
			var names []string
			for _, blob := range batch {
				names = append(names, blob.Path)
			}
			path := r.formatPath("file-contents?ref=%s", commit)
			files, _, err := requestJSON[[]fileContent](ctx, r.client, http.MethodPost, path, map[string][]string{"files": names})
			if err != nil {
				return err
			}
			for _, file := range files {
				download.AcceptContent(append(file.Content, file.Target...))
			}
		}
	}
	return nil
}
