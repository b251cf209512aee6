package vfs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestDiffBase_StartsAtMergeBase(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{"clusters/prod.yaml": hive.Sample, ".gitignore": "*.local.yaml\n"})
	env.RunGit("checkout", "-q", "-b", "work")
	env.RunGit("checkout", "-q", "main")
	env.CommitFiles(testenv.Files{"clusters/stage.yaml": testenv.NewCluster(1)})
	env.RunGit("checkout", "-q", "work")
	env.RequireStatus(0, "diff", "--base", "main")

	env.CommitFiles(testenv.Files{"clusters/prod.yaml": testenv.RemovedFile, "east/all.yaml": hive.Sample})
	env.WriteFiles(testenv.Files{"east/scratch.local.yaml": testenv.NewCluster(2)})
	env.RequireStatus(0, "diff", "--base", "main")

	env.WriteFiles(testenv.Files{"east/all.yaml": testenv.ReplaceText(t, hive.Sample, "replicas: 4", "replicas: 6")})
	report := env.ReadReport("diff", "--base", "main", "east", "clusters")
	require.Len(t, report.Changes, 1)
	assert.Equal(t, "spec.replicas", report.Changes[0].Path)
	assert.Len(t, report.Impact, 2)
	env.RequireStatus(0, "diff", "--base", "main", "--fail-on", "error")
	env.RequireStatus(2, "diff", "--base", "main", "nowhere")
	env.RequireStatus(2, "diff", "--base", "--output=x")
}
