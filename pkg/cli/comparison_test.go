package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestComparison_IncludesIgnoredFilesOfRenderedDirectories(t *testing.T) {
	for _, ignoreFiles := range []testenv.Files{
		{".gitignore": "*.yaml\n"},
		{"old/.gitignore": "*\n", "new/.gitignore": "*\n"},
	} {
		env := testenv.NewRepository(t, ignoreFiles)
		env.WriteFiles(testenv.Files{
			"old/cluster.yaml": hive.Sample,
			"new/cluster.yaml": testenv.NewInvalidCluster(),
		})
		changes := env.ReadReport("diff", "old", "new").Changes
		require.NotEmpty(t, changes)
		for _, change := range changes {
			assert.Contains(t, change.Path, "zones")
		}
		env.RequireStatus(1, "diff", "old", "new")
		assert.Positive(t, env.ReadReport("tags", "check", "old", "new").Summary.Objects)
		assert.Zero(t, env.ReadReport("tags", "check", "new").Summary.Objects, "a single path is not rendered output")
	}
}

func TestComparison_SkipsIgnoredFilesOfCheckoutRoot(t *testing.T) {
	for _, gitEntry := range []string{"new/.git/HEAD", "new/.git"} {
		env := testenv.New(t, testenv.Files{
			"old/.gitignore":   "*\n",
			"old/cluster.yaml": hive.Sample,
			gitEntry:           "",
			"new/.gitignore":   "ignored.yaml\n",
			"new/cluster.yaml": hive.Sample,
			"new/ignored.yaml": testenv.NewCluster(1),
		})
		env.RequireStatus(0, "diff", "old", "new")
		env.RequireStatus(0, "diff", "new", "old")
	}
}

func TestTagsCheck_TreatsConfiguredPathsAsNew(t *testing.T) {
	env := testenv.New(t, testenv.Files{
		".vzone.yaml":    "version: 1\npaths: [a, b]\n",
		"a/cluster.yaml": testenv.NewCluster(1),
		"b/cluster.yaml": testenv.NewCluster(2),
	})
	assert.Equal(t, env.ReadReport("lint").Summary.Objects, env.ReadReport("tags", "check").Summary.Objects)
}
