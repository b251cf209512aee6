// Package merge computes the three-way merge of two commits from their files alone. A code host's own test merge
// cannot be used: GitHub's lags the base branch and ignores stacks, and Gitea has none.
package merge

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Tree is the files of a commit by path.
type Tree map[string]vfs.Blob

// NewTree returns the tree of blobs.
func NewTree(blobs []vfs.Blob) Tree {
	tree := make(Tree, len(blobs))
	for _, blob := range blobs {
		tree[blob.Path] = blob
	}
	return tree
}

// HasFile reports whether t has a file, a link or a submodule at name.
func (t Tree) HasFile(name string) bool { return t[name].ID != "" }

// ListBlobs returns the files of t, sorted by path.
func (t Tree) ListBlobs() []vfs.Blob {
	blobs := make([]vfs.Blob, 0, len(t))
	for _, name := range slices.Sorted(maps.Keys(t)) {
		blobs = append(blobs, t[name])
	}
	return blobs
}

// setFile puts blob at name. The zero blob removes the file.
func (t Tree) setFile(name string, blob vfs.Blob) {
	if blob.ID == "" {
		delete(t, name)
		return
	}
	blob.Path = name
	t[name] = blob
}

func hasSameContent(a, b vfs.Blob) bool { return a.ID == b.ID && a.IsLink == b.IsLink }

// ListChangedPaths returns the files that differ between two trees, sorted.
func ListChangedPaths(before, after Tree) (paths []string) {
	for name, blob := range after {
		if !hasSameContent(before[name], blob) {
			paths = append(paths, name)
		}
	}
	for name := range before {
		if !after.HasFile(name) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

// Result is the effect of a merge on its base.
type Result struct {
	// Before is the base, and After is the merge. For a file of Conflicts they have the version of the common ancestor
	// and that of the head, so that their difference is still only what the head changes.
	Before, After Tree
	Conflicts     []string
	// HeadPaths has the path in the head of each file that the base renamed.
	HeadPaths map[string]string
	// Contents has the files that no commit has, by blob ID.
	Contents map[string][]byte
}

// merger is the state of one merge. Its trees are copies, in which renamed files are aligned.
type merger struct {
	Result
	store                vfs.BlobStore
	ancestor, base, head Tree
	// basePaths has the path in the base of each file that the head renamed.
	basePaths map[string]string
}

// CombineTrees merges head into base. ancestor is their merge base, and store has the content of all three.
func CombineTrees(ctx context.Context, store vfs.BlobStore, ancestor, base, head Tree) (Result, error) {
	m := merger{
		Before: maps.Clone(base), After: maps.Clone(base), HeadPaths: map[string]string{}, Contents: map[string][]byte{},
		store: store, ancestor: maps.Clone(ancestor), base: maps.Clone(base), head: maps.Clone(head),
		basePaths: map[string]string{},
	}
	if err := m.alignRenamedFiles(ctx); err != nil {
		return Result{}, err
	}
	var contestedPaths []string
	var contestedBlobs []vfs.Blob
	for _, name := range ListChangedPaths(m.ancestor, m.head) {
		versions := m.listVersions(name)
		switch {
		case hasSameContent(m.base[name], m.head[name]):
		case hasSameContent(m.base[name], m.ancestor[name]):
			m.After.setFile(name, m.head[name])
		case slices.ContainsFunc(versions, isOpaque):
			m.addConflict(name)
		default:
			contestedPaths = append(contestedPaths, name)
			contestedBlobs = append(contestedBlobs, versions...)
		}
	}
	if err := store.PrefetchBlobs(ctx, contestedBlobs); err != nil {
		return Result{}, err
	}
	for _, name := range contestedPaths {
		if err := m.mergeFile(name); err != nil {
			return Result{}, err
		}
	}
	slices.Sort(m.Conflicts)
	return m.Result, nil
}

func (m *merger) listVersions(name string) []vfs.Blob {
	return []vfs.Blob{m.ancestor[name], m.base[name], m.head[name]}
}

// isOpaque reports whether blob is absent, or has no lines that could be merged.
func isOpaque(blob vfs.Blob) bool {
	return blob.ID == "" || blob.IsLink || blob.IsSubmodule || blob.Size > int64(manifest.RemoteLimits.MaxFileBytes)
}

func (m *merger) addConflict(name string) {
	m.Conflicts = append(m.Conflicts, name)
	m.Before.setFile(cmp.Or(m.basePaths[name], name), m.ancestor[name])
	m.After.setFile(name, m.head[name])
}

func (m *merger) mergeFile(name string) error {
	var texts []string
	for _, blob := range m.listVersions(name) {
		content, err := m.store.ReadBlob(blob)
		if err != nil {
			return err
		}
		if isBinary := bytes.Contains(content, []byte{0}); isBinary {
			m.addConflict(name)
			return nil
		}
		texts = append(texts, string(content))
	}
	text, ok := mergeTexts(texts[0], texts[1], texts[2])
	if !ok {
		m.addConflict(name)
		return nil
	}
	content := []byte(text)
	blob := vfs.Blob{ID: vfs.ComputeBlobID(content), Size: int64(len(content))}
	m.Contents[blob.ID] = content
	m.After.setFile(name, blob)
	return nil
}
