//go:build e2e

package test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

// newKrewEnv returns an environment with the examples, whose PATH has an empty Krew root and no plugin.
func newKrewEnv(t *testing.T) *testenv.Env {
	env := newExamplesEnv(t)
	root := t.TempDir()
	env.Variables = append(os.Environ(), "KREW_ROOT="+root, "KREW_NO_UPGRADE_CHECK=1",
		"KREW_DEFAULT_INDEX_URI="+t.TempDir(),
		"PATH="+filepath.Join(root, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return env
}

func requireSuccess(env *testenv.Env, name string, args ...string) string {
	env.Helper()
	outcome := env.RunCommand(name, args...)
	require.Zero(env, outcome.Status, "%s%s", outcome.Stdout, outcome.Stderr)
	return outcome.Stdout
}

func TestE2EKrew_InstallsAndUpgrades(t *testing.T) {
	env := newKrewEnv(t)
	for _, version := range []string{"v1.2.3", "v1.2.4"} {
		requireSuccess(env, "make", "-C", testenv.GetProjectPath(t, "."), "krew-install", "VERSION="+version,
			"DIST="+t.TempDir())
		assert.Equal(t, "vzone "+version+"\n", runKubectl(env, 0, "vzone version").Stdout)
	}
	assert.Contains(t, runKubectl(env, 1, "vzone lint examples/fleet").Stdout, "[pool-zone-undefined]")

	for commandLine, expected := range map[string]string{
		"li": "lint", "lint --fail": "--fail-on", "lint -o sa": "sarif", "explain pool-zone-u": "pool-zone-undefined",
		"explain cd.spec.platform.vs": "cd.spec.platform.vsphere",
	} {
		assert.Regexp(t, `(?m)^`+expected, runKubectl(env, 0, "__complete vzone "+commandLine).Stdout)
	}
}

func TestE2EKrew_InstallsFromCustomIndex(t *testing.T) {
	env := newKrewEnv(t)
	servedDirectory := t.TempDir()
	rebuildDirectory := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(servedDirectory)))
	defer server.Close()
	for _, dist := range []string{servedDirectory, rebuildDirectory} {
		requireSuccess(env, "make", "-C", testenv.GetProjectPath(t, "."), "dist", "VERSION=v1.2.3", "DIST="+dist,
			"DOWNLOAD_URL="+server.URL, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	}
	checksums := testenv.ReadFile(t, filepath.Join(servedDirectory, "checksums.txt"))
	assert.Equal(t, checksums, testenv.ReadFile(t, filepath.Join(rebuildDirectory, "checksums.txt")))
	assert.Contains(t, checksums, "prbot_v1.2.3_")

	manifest := filepath.Join(servedDirectory, "vzone.yaml")
	requireSuccess(env, "validate-krew-manifest", "-manifest", manifest)
	index := newProcessRepository(t, testenv.Files{"plugins/vzone.yaml": testenv.ReadFile(t, manifest)})
	runKubectl(env, 0, "krew index add team "+index.Directory)
	runKubectl(env, 0, "krew install team/vzone")
	assert.Equal(t, "vzone v1.2.3\n", runKubectl(env, 0, "vzone version").Stdout)
}

func TestE2EGoInstall_ReportsVersion(t *testing.T) {
	env := newProcessRepository(t, nil)
	for _, name := range []string{"cmd", "pkg"} {
		require.NoError(t, os.CopyFS(env.GetPath(name), os.DirFS("../"+name)))
	}
	env.CommitFiles(testenv.Files{
		"go.mod": testenv.ReadProjectFile(t, "go.mod"),
		"go.sum": testenv.ReadProjectFile(t, "go.sum"),
	})
	env.RunGit("tag", "v1.2.3")
	clone := newProcessEnv(t, nil)
	bin := t.TempDir()
	clone.Variables = append(os.Environ(), "GOBIN="+bin)
	requireSuccess(clone, "git", "clone", "-q", "file://"+env.Directory, ".")
	requireSuccess(clone, "go", "install", "-buildvcs=true", "./cmd/...")
	for _, name := range []string{"kubectl-vzone", "prbot"} {
		assert.Equal(t, strings.TrimPrefix(name, "kubectl-")+" v1.2.3\n",
			requireSuccess(clone, filepath.Join(bin, name), "version"))
	}
}
