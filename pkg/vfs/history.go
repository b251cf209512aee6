package vfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// History reads several commits of the repository that contains a working directory, and is the [BlobStore] of all
// their files. Only ReadBlob is safe for concurrent use. It must be closed.
type History struct {
	disk      Disk
	revisions map[string]*Revision
	// readersByID reads each blob from where it was listed, whatever path the caller has given it since.
	readersByID map[string]func() ([]byte, error)
}

var _ BlobStore = (*History)(nil)

// OpenHistory returns the history of d's repository. It runs no program until a method is called.
func (d Disk) OpenHistory() *History {
	return &History{disk: d, revisions: map[string]*Revision{}, readersByID: map[string]func() ([]byte, error){}}
}

// GetWorkingDirectory returns the working directory, relative to the root of the repository.
func (h *History) GetWorkingDirectory(ctx context.Context) (string, error) {
	return h.disk.runGit(ctx, "rev-parse", "--show-prefix")
}

// ResolveCommit returns the ID of the commit that revision names.
func (h *History) ResolveCommit(ctx context.Context, revision string) (string, error) {
	id, err := h.disk.runGit(ctx, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%q is not a commit: %w", revision, err)
	}
	return id, nil
}

// FindMergeBase returns the ID of the merge base of two revisions.
func (h *History) FindMergeBase(ctx context.Context, first, second string) (string, error) {
	return h.disk.runGit(ctx, "merge-base", "--end-of-options", first, second)
}

// FetchBranch fetches branch from remote, completes a shallow clone, and returns the ID of the branch's commit.
func (h *History) FetchBranch(ctx context.Context, remote, branch string) (string, error) {
	isShallow, err := h.disk.runGit(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	if isShallow == "true" {
		args = append(args, "--unshallow")
	}
	if _, err := h.disk.runGit(ctx, append(args, "--end-of-options", remote, "refs/heads/"+branch)...); err != nil {
		return "", err
	}
	return h.ResolveCommit(ctx, "FETCH_HEAD")
}

// ListFiles returns the files of commit, as [Disk.OpenRevision] does, by their paths from the root of the repository.
func (h *History) ListFiles(ctx context.Context, commit string) (blobs []Blob, err error) {
	revision := h.revisions[commit]
	if revision == nil {
		revision, err = h.disk.OpenRevision(ctx, commit)
		if err != nil {
			return nil, err
		}
		h.revisions[commit] = revision
	}
	for _, e := range revision.entries {
		if e.ID != "" {
			blobs = append(blobs, e.Blob)
			h.readersByID[e.ID] = func() ([]byte, error) { return revision.store.ReadBlob(e.Blob) }
		}
	}
	return blobs, nil
}

// ListWorkTreeFiles returns the files of headCommit, with the uncommitted changes outside submodules applied.
func (h *History) ListWorkTreeFiles(ctx context.Context, headCommit string) ([]Blob, error) {
	committedBlobs, err := h.ListFiles(ctx, headCommit)
	if err != nil {
		return nil, err
	}
	blobsByPath := map[string]Blob{}
	for _, blob := range committedBlobs {
		blobsByPath[blob.Path] = blob
	}
	workTree := h.revisions[headCommit].store.workTree
	status, err := workTree.runGit(ctx, "--no-optional-locks", "status", "--porcelain", "-z", "--untracked-files=all",
		"--no-renames", "--ignore-submodules=all")
	if err != nil {
		return nil, err
	}
	for record := range strings.FieldsFuncSeq(status, func(r rune) bool { return r == 0 }) {
		name := record[len("XY "):]
		delete(blobsByPath, name)
		content, isLink, err := readFileOrLink(workTree.resolveName(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		blob := Blob{Path: name, ID: ComputeBlobID(content), Size: int64(len(content)), IsLink: isLink}
		blobsByPath[name] = blob
		h.readersByID[blob.ID] = func() ([]byte, error) { return content, nil }
	}
	return slices.Collect(maps.Values(blobsByPath)), nil
}

// readFileOrLink returns what git would store for name. It returns [fs.ErrNotExist] for a directory or a device.
func readFileOrLink(name string) (content []byte, isLink bool, err error) {
	info, err := os.Lstat(name)
	switch {
	case err == nil && info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(name)
		return []byte(filepath.ToSlash(target)), true, err
	case err == nil && info.Mode().IsRegular():
		content, err = os.ReadFile(name)
		return content, false, err
	case errors.Is(err, fs.ErrPermission):
		return nil, false, err
	}
	return nil, false, fs.ErrNotExist
}

// ReadBlob implements [BlobStore] for the blobs that h has listed.
func (h *History) ReadBlob(blob Blob) ([]byte, error) {
	readContent := h.readersByID[blob.ID]
	if readContent == nil {
		return nil, fmt.Errorf("no listed commit has the blob %s", blob.ID)
	}
	return readContent()
}

// PrefetchBlobs implements [BlobStore]. It does nothing.
func (*History) PrefetchBlobs(context.Context, []Blob) error { return nil }

// Close stops the git processes.
func (h *History) Close() (err error) {
	for _, revision := range h.revisions {
		err = errors.Join(err, revision.Close())
	}
	return err
}
