//go:build unix

package rewrite_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestUpconvert_PreservesModeAndSymlinks(t *testing.T) {
	t.Parallel()
	deprecated := testenv.ReadProjectFile(t, "examples/fleet/edge/install-config.yaml")
	env := testenv.New(t, testenv.Files{"store/real.txt": deprecated})
	require.NoError(t, os.Chmod(env.GetPath("store/real.txt"), 0o640))
	require.NoError(t, os.Symlink("store/real.txt", env.GetPath("link.yaml")))

	assert.Equal(t, "link.yaml\n", env.RequireStatus(1, "upconvert", "--check").Stdout)
	patch := env.RequireStatus(0, "upconvert", "--diff").Stdout
	assert.Contains(t, patch, "+        failureDomains:")
	assert.NotContains(t, patch, "example-password")
	printed := env.RequireStatus(0, "upconvert", "link.yaml").Stdout
	assert.Equal(t, deprecated, env.ReadFile("link.yaml"))

	env.RequireStatus(0, "upconvert", "-w")
	assert.Equal(t, printed, env.ReadFile("store/real.txt"))
	info, err := os.Stat(env.GetPath("store/real.txt"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
}
