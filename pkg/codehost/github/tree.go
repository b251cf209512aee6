package github

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// maxTreeFiles limits a tree that GitHub truncates, which is listed one directory at a time.
const maxTreeFiles = 1_000_000

type treeListing struct {
	blobs, subtrees []vfs.Blob
	isTruncated     bool
}

// ListFiles implements [codehost.Repository]. id can also be a tree.
func (r *Repository) ListFiles(ctx context.Context, id string) ([]vfs.Blob, error) {
	if blobs, isCached := r.blobsByTreeID[id]; isCached || id == codehost.EmptyTreeID {
		return blobs, nil
	}
	listing, err := r.readTree(ctx, id, "?recursive=1")
	if err == nil && listing.isTruncated {
		listing.blobs, err = r.listFilesBySubtree(ctx, id)
	}
	if err == nil && len(listing.blobs) == 0 {
		err = r.confirmEmptyCommit(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	r.blobsByTreeID[id] = listing.blobs
	return listing.blobs, nil
}

// confirmEmptyCommit returns an error unless id is a commit with no files.
func (r *Repository) confirmEmptyCommit(ctx context.Context, id string) error {
	commit, _, err := r.client.Git.GetCommit(ctx, r.owner, r.name, id)
	if commit.GetTree().GetSHA() != codehost.EmptyTreeID {
		return errors.Join(fmt.Errorf("tree %s: %w", id, codehost.ErrMalformedResponse), err)
	}
	return nil
}

func (r *Repository) listFilesBySubtree(ctx context.Context, id string) ([]vfs.Blob, error) {
	listing, err := r.readTree(ctx, id, "")
	if err != nil {
		return nil, err
	}
	if listing.isTruncated {
		return nil, fmt.Errorf("tree %s has more entries than GitHub can list", id)
	}
	blobs := listing.blobs
	for _, subtree := range listing.subtrees {
		subtreeBlobs, err := r.ListFiles(ctx, subtree.ID)
		if err != nil {
			return nil, err
		}
		for _, blob := range subtreeBlobs {
			blob.Path = path.Join(subtree.Path, blob.Path)
			blobs = append(blobs, blob)
		}
		if len(blobs) > maxTreeFiles {
			return nil, fmt.Errorf("tree %s exceeds the limit of %d files", id, maxTreeFiles)
		}
	}
	return blobs, nil
}

func (r *Repository) readTree(ctx context.Context, id, query string) (listing treeListing, err error) {
	type treeResponse struct {
		Tree      []codehost.TreeEntry
		Truncated *bool
	}
	r.treeRequestCount++
	if r.treeRequestCount > codehost.MaxTreeRequests {
		return listing, codehost.ErrTooManyTreeRequests
	}
	tree, _, err := getResource[treeResponse](ctx, r, "git/trees/"+id+query)
	if err != nil {
		return listing, err
	}
	if tree.Truncated == nil {
		return listing, fmt.Errorf("tree %s: %w", id, codehost.ErrMalformedResponse)
	}
	listing.isTruncated = *tree.Truncated
	listing.blobs, listing.subtrees, err = codehost.ConvertTreeEntries(tree.Tree)
	return listing, err
}
