package merge

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

const (
	// minSimilarity is git's default threshold for a rename.
	minSimilarity = 0.5
	// maxRenameCandidates bounds the files that are compared with one deleted file.
	maxRenameCandidates = 1000
)

// alignRenamedFiles gives a file that one side renames and the other modifies its new path in all three trees. No
// other rename affects the result.
func (m *merger) alignRenamedFiles(ctx context.Context) error {
	for _, oldName := range ListChangedPaths(m.ancestor, m.head) {
		isRenamedByBase := m.head.HasFile(oldName)
		renamer, modifier := m.head, m.base
		if isRenamedByBase {
			renamer, modifier = m.base, m.head
		}
		if isOpaque(m.ancestor[oldName]) || renamer.HasFile(oldName) || !modifier.HasFile(oldName) ||
			hasSameContent(m.ancestor[oldName], modifier[oldName]) {
			continue
		}
		newName, err := m.findRenameTarget(ctx, m.ancestor[oldName], renamer)
		if err != nil {
			return err
		}
		if newName == "" || modifier.HasFile(newName) {
			continue
		}
		m.ancestor.moveFile(oldName, newName)
		modifier.moveFile(oldName, newName)
		if isRenamedByBase {
			m.HeadPaths[newName] = oldName
		} else {
			m.basePaths[newName] = oldName
			m.After.moveFile(oldName, newName)
		}
	}
	return nil
}

func (t Tree) moveFile(oldName, newName string) {
	t.setFile(newName, t[oldName])
	delete(t, oldName)
}

// findRenameTarget returns the file that side adds which is most similar to deleted, or "".
func (m *merger) findRenameTarget(ctx context.Context, deleted vfs.Blob, side Tree) (string, error) {
	candidates := m.listRenameCandidates(deleted, side)
	if i := slices.IndexFunc(candidates, func(blob vfs.Blob) bool { return blob.ID == deleted.ID }); i >= 0 {
		return candidates[i].Path, nil
	}
	if len(candidates) == 0 {
		return "", nil
	}
	candidates = candidates[:min(len(candidates), maxRenameCandidates)]
	if err := m.store.PrefetchBlobs(ctx, append([]vfs.Blob{deleted}, candidates...)); err != nil {
		return "", err
	}
	oldContent, err := m.store.ReadBlob(deleted)
	if err != nil {
		return "", err
	}
	bestName, bestSimilarity := "", 0.0
	for _, candidate := range candidates {
		content, err := m.store.ReadBlob(candidate)
		if err != nil {
			return "", err
		}
		similarity := computeSimilarity(string(oldContent), string(content))
		if similarity >= minSimilarity && similarity > bestSimilarity {
			bestName, bestSimilarity = candidate.Path, similarity
		}
	}
	return bestName, nil
}

// listRenameCandidates returns the files that side adds which may be a rename of deleted, with those of the same base
// name first. It omits the exact renames of other files.
func (m *merger) listRenameCandidates(deleted vfs.Blob, side Tree) []vfs.Blob {
	isDeletedID := map[string]bool{}
	for name, blob := range m.ancestor {
		if !side.HasFile(name) && blob.ID != deleted.ID {
			isDeletedID[blob.ID] = true
		}
	}
	var sameName, otherName []vfs.Blob
	for _, name := range ListChangedPaths(m.ancestor, side) {
		blob := side[name]
		hasSimilarSize := float64(min(blob.Size, deleted.Size)) >= minSimilarity*float64(max(blob.Size, deleted.Size))
		switch {
		case m.ancestor.HasFile(name) || isOpaque(blob) || isDeletedID[blob.ID] || !hasSimilarSize:
		case path.Base(name) == path.Base(deleted.Path):
			sameName = append(sameName, blob)
		default:
			otherName = append(otherName, blob)
		}
	}
	return append(sameName, otherName...)
}

// computeSimilarity returns the share of the longer text's bytes that is in lines which both have.
func computeSimilarity(a, b string) float64 {
	remainingCounts := map[string]int{}
	for line := range strings.Lines(a) {
		remainingCounts[line]++
	}
	commonBytes := 0
	for line := range strings.Lines(b) {
		if remainingCounts[line] > 0 {
			remainingCounts[line]--
			commonBytes += len(line)
		}
	}
	return float64(commonBytes) / float64(max(len(a), len(b), 1))
}
