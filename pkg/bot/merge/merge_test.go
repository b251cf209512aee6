package merge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/bot/merge"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// mergeBranches commits baseFiles and headFiles on top of ancestorFiles, and returns the result of CombineTrees, and the
// tree and the conflicts of git's own merge.
func mergeBranches(
	t *testing.T, ancestorFiles, baseFiles, headFiles testenv.Files,
) (result merge.Result, gitTree merge.Tree, gitConflicts []string) {
	env := testenv.NewRepository(t, ancestorFiles)
	ancestor := env.RunGit("rev-parse", "HEAD")
	head := env.CommitFiles(headFiles)
	env.RunGit("checkout", "-q", ancestor)
	base := env.CommitFiles(baseFiles)
	env.RunCommand("git", "merge", "--no-commit", "--no-ff", head) // it exits 1 on a conflict
	gitConflicts = strings.Fields(env.RunGit("diff", "--name-only", "--diff-filter=U"))
	gitMerge := env.CommitFiles(nil)

	history := vfs.Disk{WorkingDirectory: env.Directory}.OpenHistory()
	defer func() { assert.NoError(t, history.Close()) }()
	readTree := func(commit string) merge.Tree {
		blobs, err := history.ListFiles(t.Context(), commit)
		require.NoError(t, err)
		return merge.NewTree(blobs)
	}
	result, err := merge.CombineTrees(t.Context(), history, readTree(ancestor), readTree(base), readTree(head))
	require.NoError(t, err)
	return result, readTree(gitMerge), gitConflicts
}

// editRandomly returns text with editCount lines replaced, inserted or deleted.
func editRandomly(random *rand.Rand, text string, editCount int) string {
	lines := slices.Collect(strings.Lines(text))
	for range editCount {
		i := random.IntN(len(lines))
		newLines := []string{fmt.Sprintln("edit:", random.Int())}
		lines = slices.Replace(lines, i, i+random.IntN(2), newLines[:random.IntN(2)]...)
	}
	return strings.Join(lines, "")
}

func formatNumberedLines(prefix string, lineCount int) string {
	var text strings.Builder
	for i := range lineCount {
		fmt.Fprintf(&text, "%s-%d: value\n", prefix, i)
	}
	return text.String()
}

func TestCombineTrees_AgreesWithGit(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 9))
	ancestorFiles, baseFiles, headFiles := testenv.Files{}, testenv.Files{}, testenv.Files{}
	for i := range 300 {
		name := fmt.Sprintf("f%d.yaml", i)
		ancestorFiles[name] = formatNumberedLines(name, 30)
		baseFiles[name] = editRandomly(random, ancestorFiles[name], random.IntN(4))
		headFiles[name] = editRandomly(random, ancestorFiles[name], random.IntN(4))
		if renamer := []testenv.Files{baseFiles, headFiles, nil, nil, nil}[i%5]; renamer != nil {
			renamer["moved-"+name] = renamer[name]
			renamer[name] = testenv.RemovedFile
		}
	}
	ancestorFiles["long.yaml"] = formatNumberedLines("long", 5000)
	baseFiles["long.yaml"] = strings.ReplaceAll(ancestorFiles["long.yaml"], "0: value", "0: other")
	headFiles["long.yaml"] = testenv.ReplaceText(t, ancestorFiles["long.yaml"], "long-2505: value", "long-2505: new")

	result, gitTree, gitConflicts := mergeBranches(t, ancestorFiles, baseFiles, headFiles)
	assert.Equal(t, gitConflicts, result.Conflicts)
	assert.Equal(t, gitConflicts, merge.ListChangedPaths(gitTree, result.After))
	assert.Greater(t, len(gitConflicts), 10)
	assert.Greater(t, len(result.Contents), 50)
	assert.Greater(t, len(result.HeadPaths), 10)
}

func TestCombineTrees_ConflictShowsOnlyChangeOfHead(t *testing.T) {
	t.Parallel()
	result, _, gitConflicts := mergeBranches(t,
		testenv.Files{"edited": "a\n", "deleted": "b\n", "binary": "\x00\n1\n2\n3\n"},
		testenv.Files{"edited": "base\n", "deleted": "base b\n", "binary": "\x00\nx\n2\n3\n", "added": "1\n"},
		testenv.Files{"edited": "head\n", "deleted": testenv.RemovedFile, "binary": "\x00\n1\n2\ny\n", "added": "2\n"})
	assert.Equal(t, []string{"added", "binary", "deleted", "edited"}, gitConflicts)
	assert.Equal(t, gitConflicts, result.Conflicts)
	assert.Equal(t, vfs.ComputeBlobID([]byte("a\n")), result.Before["edited"].ID)
	assert.Equal(t, vfs.ComputeBlobID([]byte("head\n")), result.After["edited"].ID)
	assert.False(t, result.After.HasFile("deleted"))
	assert.False(t, result.Before.HasFile("added"))
}

func TestLineMap_TranslatesCommonLines(t *testing.T) {
	t.Parallel()
	lineMap := merge.NewLineMap([]byte("a\nonly source\nb\nc\n"), []byte("x\ny\na\nb\nz\nc\n"))
	for line, expectedLine := range map[int]int{1: 3, 2: 0, 3: 4, 4: 6} {
		targetLine, ok := lineMap.TranslateLine(line)
		assert.Equal(t, expectedLine, targetLine)
		assert.Equal(t, expectedLine > 0, ok)
	}
}
