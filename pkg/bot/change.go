package bot

import (
	"context"
	"path"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/bot/merge"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// commitStore lists the files of commits, and reads their content.
type commitStore interface {
	vfs.BlobStore
	ListFiles(ctx context.Context, commit string) ([]vfs.Blob, error)
}

// commit is the files of one commit.
type commit struct {
	id    string
	files merge.Tree
}

// change is what merging head does to baseTip. It is the [vfs.BlobStore] of both sides.
type change struct {
	merge.Result
	store                    commitStore
	baseTip, mergeBase, head commit
	// workingDirectory is the base of the names in before and after, below the root of the repository.
	workingDirectory string
	before, after    vfs.FS
	changedPaths     []string
	// isWorkTree is set if head is a local work tree.
	isWorkTree bool
	// readPaths is the set of files that were read through before or after.
	readPaths sync.Map
}

// openCommits returns a change that has only its three commits.
func openCommits(ctx context.Context, store commitStore, baseTipID, mergeBaseID, headID string) (*change, error) {
	filesByID := map[string]merge.Tree{}
	// Most blobs are downloaded from the first commit that lists them.
	for _, id := range []string{baseTipID, headID, mergeBaseID} {
		if filesByID[id] != nil {
			continue
		}
		blobs, err := store.ListFiles(ctx, id)
		if err != nil {
			return nil, err
		}
		filesByID[id] = merge.NewTree(blobs)
	}
	return &change{
		store:     store,
		baseTip:   commit{baseTipID, filesByID[baseTipID]},
		mergeBase: commit{mergeBaseID, filesByID[mergeBaseID]},
		head:      commit{headID, filesByID[headID]},
	}, nil
}

// mergeCommits computes the two sides of c.
func (c *change) mergeCommits(ctx context.Context) (err error) {
	c.Result, err = merge.CombineTrees(ctx, c.store, c.mergeBase.files, c.baseTip.files, c.head.files)
	if err != nil {
		return err
	}
	c.before = vfs.NewSnapshot(c.Before.ListBlobs(), c, c.workingDirectory)
	c.after = vfs.NewSnapshot(c.After.ListBlobs(), c, c.workingDirectory)
	c.changedPaths = merge.ListChangedPaths(c.Before, c.After)
	return nil
}

// getRepositoryPath returns the path from the root of the repository for a name in before or after.
func (c *change) getRepositoryPath(name string) string { return path.Join(c.workingDirectory, name) }

func (c *change) ReadBlob(blob vfs.Blob) ([]byte, error) {
	c.readPaths.Store(blob.Path, true)
	if content, isMerged := c.Contents[blob.ID]; isMerged {
		return content, nil
	}
	return c.store.ReadBlob(blob)
}

func (c *change) PrefetchBlobs(ctx context.Context, blobs []vfs.Blob) error {
	var committedBlobs []vfs.Blob
	for _, blob := range blobs {
		if _, isMerged := c.Contents[blob.ID]; !isMerged {
			committedBlobs = append(committedBlobs, blob)
		}
	}
	return c.store.PrefetchBlobs(ctx, committedBlobs)
}

// listReadConflicts returns the conflicting files that the evaluation depended on.
func (c *change) listReadConflicts() (paths []string) {
	for _, name := range c.Conflicts {
		if _, isRead := c.readPaths.Load(name); isRead || c.After[name].IsSubmodule {
			paths = append(paths, name)
		}
	}
	return paths
}
