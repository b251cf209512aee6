package testenv

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// RemovedFile is the content for which CommitFiles deletes a file.
const RemovedFile = "\x00"

// NewRepository returns a git repository with one commit of files on the branch main.
func NewRepository(t *testing.T, files Files) *Env {
	t.Helper()
	env := New(t, nil)
	env.Variables = append(env.Variables, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	env.RunGit("init", "-q", "-b", "main")
	env.RunGit("config", "gc.auto", "0")
	env.CommitFiles(files)
	return env
}

// RunGit requires that git succeeds, and returns its trimmed output.
func (e *Env) RunGit(args ...string) string {
	e.Helper()
	outcome := e.RunCommand("git", args...)
	require.Zero(e, outcome.Status, outcome.Stderr)
	return strings.TrimSpace(outcome.Stdout)
}

// CommitFiles writes files, commits the whole work tree, and returns the ID of the commit.
func (e *Env) CommitFiles(files Files) string {
	e.Helper()
	e.WriteFiles(files)
	for name, content := range files {
		if content == RemovedFile {
			require.NoError(e, os.Remove(e.GetPath(name)))
		}
	}
	e.RunGit("add", "-A")
	e.RunGit("commit", "-q", "--allow-empty", "-m", "change")
	return e.RunGit("rev-parse", "HEAD")
}
