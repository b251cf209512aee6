package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

const maxCommentBytes = 64_000

func formatComment(t *testing.T, oldFiles, newFiles testenv.Files) string {
	linter, err := vzone.NewLinter(vzone.Options{})
	require.NoError(t, err)
	oldInput, newInput := source.SharePaths(
		source.Input{FS: vfs.NewMemoryFS(oldFiles)}, source.Input{FS: vfs.NewMemoryFS(newFiles)}, []string{"."})
	comparison, err := linter.LoadComparison(t.Context(), oldInput, newInput)
	require.NoError(t, err)
	result, err := linter.ReviewChange(t.Context(), comparison)
	require.NoError(t, err)
	comment := report.Comment{Result: result, Catalog: linter.Catalog, MaxBytes: maxCommentBytes}
	comment.AddMachineCounts(comparison)
	text := comment.FormatMarkdown()
	require.LessOrEqual(t, len(text), maxCommentBytes)
	require.Equal(t, strings.Count(text, "<details>"), strings.Count(text, "</details>"))
	return text
}

func TestComment_DestructionIsFirstAndNeverDropped(t *testing.T) {
	t.Parallel()
	for _, destroyedCount := range []int{1, 2000} {
		oldFiles, newFiles := testenv.Files{}, testenv.Files{}
		for i := range destroyedCount {
			oldFiles[fmt.Sprintf("z%d.yaml", i)] = testenv.NewCluster(i)
		}
		for i := range 300 {
			newFiles[fmt.Sprintf("a%d.yaml", i)] = testenv.ReplaceText(t, testenv.NewCluster(5000+i), "fd-b]", "fd-x]")
		}
		newFiles["b.yaml"] = testenv.ReplaceText(t, hive.Sample, "coresPerSocket", "coresPersocket")
		sections := strings.Split(formatComment(t, oldFiles, newFiles), "\n#### ")
		assert.Contains(t, sections[0], "❌ vzone: This change destroys")
		require.True(t, strings.HasPrefix(sections[1], fmt.Sprintf("Destruction (%d)", destroyedCount)))
		for i := range destroyedCount {
			require.Contains(t, sections[1], fmt.Sprintf("c%d/c%[1]d`", i))
		}
		assert.Contains(t, sections[2], "[unknown-field]", "300 findings of one rule do not displace another rule")
		assert.Regexp(t, `\d+ of 302 omitted`, sections[2])
	}
}

func TestComment_FoldsFindingsOfOneRule(t *testing.T) {
	t.Parallel()
	newFiles := testenv.Files{}
	for i := range 5 {
		newFiles[fmt.Sprintf("c%d.yaml", i)] = testenv.ReplaceText(t, testenv.NewCluster(i), "fd-b]", "fd-x]")
	}
	visibleText, foldedText, found := strings.Cut(formatComment(t, nil, newFiles),
		"<details><summary>4 more from <code>pool-zone-undefined</code></summary>")
	require.True(t, found)
	assert.Equal(t, 1, strings.Count(visibleText, "[pool-zone-undefined]"))
	assert.Equal(t, 4, strings.Count(foldedText, "[pool-zone-undefined]"))
}

func TestComment_HasOneRowForEachPoolAndNoUnrelatedKind(t *testing.T) {
	t.Parallel()
	const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\n"
	comment := formatComment(t,
		testenv.Files{"prod.yaml": hive.Sample, "c1.yaml": testenv.NewCluster(1)},
		testenv.Files{
			"prod.yaml": testenv.ReplaceText(t, hive.Sample, "replicas: 4", "replicas: 7"),
			"c1.yaml":   testenv.NewCluster(1),
			"app.yaml":  configMap,
		})
	const size = " × 8 CPUs, 16 GiB memory, 120 GiB disk<br>"
	assert.Contains(t, strings.ReplaceAll(comment, "&nbsp;", " "), "| --- |\n| `MachinePool prod/prod-worker` | "+
		"**4**"+size+"2 in `fd-a`, 2 in `fd-b` | **7**"+size+"4 in `fd-a`, 3 in `fd-b` | **resize** |\n\n")
	assert.NotContains(t, comment, "ConfigMap")
	assert.True(t, strings.HasPrefix(comment, "### ✅ vzone: Nothing will be rejected\n"))
	assert.Contains(t, comment, "\nChecked 2 clusters and 10 objects. 1 semantic change in 1 cluster:")
}

func TestComment_UserTextCannotEndTableCell(t *testing.T) {
	t.Parallel()
	comment := formatComment(t, nil, testenv.Files{"prod.yaml": strings.ReplaceAll(hive.Sample, "fd-a", `a|b\|c`)})
	rowCount := 0
	for line := range strings.Lines(comment) {
		if strings.HasPrefix(line, "| `") {
			rowCount++
			assert.Equal(t, 5, strings.Count(line, "|")-strings.Count(line, `\|`), line)
			assert.NotContains(t, line, `\\|`)
		}
	}
	assert.Positive(t, rowCount)
}
