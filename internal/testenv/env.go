// Package testenv runs the plugin, git and other programs in a temporary directory, for tests.
package testenv

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Files has contents by relative name.
type Files = map[string]string

// Env is a working directory with the input and the environment of the commands that run in it.
type Env struct {
	*testing.T
	Directory string
	Stdin     string
	// Variables is the environment of a process. It does not apply to the plugin when that runs in process.
	Variables []string
	// PluginPath, if set, is the executable that RunPlugin starts. Otherwise the plugin runs in process.
	PluginPath string
	// UsesWorker runs the templates of the plugin in a child process. The test's TestMain must call [worker.Serve].
	UsesWorker bool
}

// Outcome is the output and the exit status of a command.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// New returns an environment in a temporary directory that contains files.
func New(t *testing.T, files Files) *Env {
	t.Helper()
	env := &Env{T: t, Directory: t.TempDir()}
	env.Variables = []string{"GORACE=atexit_sleep_ms=0", "HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	env.WriteFiles(files)
	return env
}

// GetPath returns the absolute path of the relative name.
func (e *Env) GetPath(name string) string { return filepath.Join(e.Directory, name) }

// WriteFiles creates or replaces files, and their directories.
func (e *Env) WriteFiles(files Files) {
	e.Helper()
	for name, text := range files {
		require.NoError(e, os.MkdirAll(filepath.Dir(e.GetPath(name)), 0o755))
		require.NoError(e, os.WriteFile(e.GetPath(name), []byte(text), 0o644))
	}
}

// ReadFile returns the content of the relative name.
func (e *Env) ReadFile(name string) string {
	e.Helper()
	return ReadFile(e.T, e.GetPath(name))
}

// NewCommand returns a command with the directory, input and variables of e.
func (e *Env) NewCommand(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Dir = e.Directory
	command.Env = e.Variables
	command.Stdin = strings.NewReader(e.Stdin)
	return command
}

// RunCommand runs a program, and fails the test if it panics or reports a data race.
func (e *Env) RunCommand(name string, args ...string) Outcome {
	e.Helper()
	var stdout, stderr bytes.Buffer
	command := e.NewCommand(name, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		_, hasExited := errors.AsType[*exec.ExitError](err)
		require.True(e, hasExited, err)
	}
	require.NotContains(e, stderr.String(), "goroutine ", "%s panicked", name)
	require.NotContains(e, stderr.String(), "DATA RACE")
	return Outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}
