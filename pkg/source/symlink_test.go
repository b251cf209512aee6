//go:build unix

package source_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestLint_ReportsBrokenSymlinks(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{"sub/valid.yaml": testenv.NewCluster(1)})
	for link, target := range map[string]string{"loop.yaml": "loop.yaml", "dangling.yaml": "gone", "sub/up": ".."} {
		require.NoError(t, os.Symlink(target, env.GetPath(link)))
	}
	report := env.ReadReport("lint")
	assert.Equal(t, []string{"syntax-error dangling.yaml:1", "syntax-error loop.yaml:1"},
		report.ListErrorsAndWarnings())
	assert.Equal(t, 5, report.Summary.Objects)
}
