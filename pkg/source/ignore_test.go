package source_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestGitignore_SkipsFilesUnlessNamed(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{".gitignore": "out/\n*.local.yaml\n!kept.local.yaml\n"})
	env.WriteFiles(testenv.Files{
		"out/a.yaml":       testenv.NewInvalidCluster(),
		"sub/b.local.yaml": testenv.NewInvalidCluster(),
	})
	env.RequireStatus(0, "lint")
	env.RequireStatus(0, "lint", "sub")
	env.RequireStatus(1, "lint", "out")
	env.RequireStatus(1, "lint", "sub/b.local.yaml")
	env.WriteFiles(testenv.Files{"sub/kept.local.yaml": testenv.NewInvalidCluster()})
	env.RequireStatus(1, "lint")
}

func TestLint_ReadsTrackedFileThatMatchesGitignore(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{"out/tracked.yaml": testenv.NewInvalidCluster()})
	env.CommitFiles(testenv.Files{".gitignore": "out/\n"})
	env.WriteFiles(testenv.Files{"out/untracked.yaml": "kind: MachinePool\n\tbroken"})
	env.RunGit("worktree", "add", "-q", "out/linked")
	for _, directory := range []string{".", "out/linked"} {
		report := env.ReadReport("lint", directory)
		assert.Len(t, report.FilterByRule("pool-zone-undefined"), 1, directory)
		assert.Empty(t, report.FilterByRule("syntax-error"), directory)
	}
	env.WriteFiles(testenv.Files{".git/index": "not an index"})
	assert.Equal(t, 1, env.ReadReport("lint").Summary.NotChecked)
}

func TestExclude_AppliesToBothSidesOfDiff(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{
		".vzone.yaml":      "version: 1\nexclude: [archive/]\n",
		"archive/old.yaml": hive.Sample,
	})
	env.RequireStatus(0, "diff", "--base", "main")
}
