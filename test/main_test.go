// Package test contains the tests that need the built programs as processes.
package test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	// These imports invalidate the test cache when the programs change.
	_ "github.com/kubectl-vzone/vzone/pkg/bot/command"
	_ "github.com/kubectl-vzone/vzone/pkg/cli"
)

var (
	update = flag.Bool("update", false, "rewrite the generated parts of the documentation")
	binDir string
)

func TestMain(m *testing.M) {
	os.Exit(func() int {
		var err error
		binDir, err = os.MkdirTemp("", "vzone-test")
		if err != nil {
			panic(err)
		}
		defer func() { _ = os.RemoveAll(binDir) }()
		build := exec.Command("go", "build", "-pgo=off", "-ldflags=-s -w", "-o", binDir, "../cmd/...")
		if output, err := build.CombinedOutput(); err != nil {
			fmt.Printf("%s%v\n", output, err)
			return 1
		}
		return m.Run()
	}())
}

func getProgramPath(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(binDir, name)
}

// newProcessEnv returns an environment in which the plugin runs as a process, and both programs are on PATH.
func newProcessEnv(t *testing.T, files testenv.Files) *testenv.Env {
	t.Helper()
	return useBinaries(testenv.New(t, files))
}

// newProcessRepository is newProcessEnv for a git repository.
func newProcessRepository(t *testing.T, files testenv.Files) *testenv.Env {
	t.Helper()
	return useBinaries(testenv.NewRepository(t, files))
}

func useBinaries(env *testenv.Env) *testenv.Env {
	env.PluginPath = getProgramPath("kubectl-vzone")
	env.Variables = append(env.Variables, "PATH="+binDir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return env
}
