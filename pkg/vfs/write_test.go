//go:build unix

package vfs

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func createFile(t *testing.T, directory, base, content string) string {
	t.Helper()
	name := filepath.Join(directory, base)
	require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func readDirectory(t *testing.T, directory string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(directory)
	require.NoError(t, err)
	contents := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(directory, entry.Name()))
		require.NoError(t, err)
		contents[entry.Name()] = string(data)
	}
	return contents
}

func TestWriteFiles_KeepsOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can create a file of another user")
	}
	name := createFile(t, t.TempDir(), "a", "old")
	require.NoError(t, os.Chown(name, 1234, 5678))
	require.NoError(t, Disk{}.WriteFiles(t.Context(), []FileWrite{{Name: name, Data: []byte("new")}}))
	info, err := os.Stat(name)
	require.NoError(t, err)
	owner := info.Sys().(*syscall.Stat_t)
	assert.Equal(t, []uint32{1234, 5678}, []uint32{owner.Uid, owner.Gid})
}

func TestWriteFiles_NewFileFollowsUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	name := filepath.Join(t.TempDir(), "a")
	require.NoError(t, Disk{}.WriteFiles(t.Context(), []FileWrite{{Name: name, Data: []byte("new")}}))
	info, err := os.Stat(name)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o640), info.Mode())
}

func TestWriteFiles_OtherHardLinkKeepsOldContent(t *testing.T) {
	directory := t.TempDir()
	name := createFile(t, directory, "a", "old")
	require.NoError(t, os.Link(name, filepath.Join(directory, "b")))
	require.NoError(t, Disk{}.WriteFiles(t.Context(), []FileWrite{{Name: name, Data: []byte("new")}}))
	assert.Equal(t, map[string]string{"a": "new", "b": "old"}, readDirectory(t, directory))
}

func TestWriteFiles_ConcurrentChangeWritesNothing(t *testing.T) {
	directory := t.TempDir()
	err := Disk{}.WriteFiles(t.Context(), []FileWrite{
		{Name: createFile(t, directory, "a", "old"), Data: []byte("new"), Expected: []byte("old")},
		{Name: createFile(t, directory, "b", "edited"), Data: []byte("new"), Expected: []byte("old")},
	})
	require.ErrorContains(t, err, "changed after it was read")
	assert.Equal(t, map[string]string{"a": "old", "b": "edited"}, readDirectory(t, directory))
}

func TestWriteFiles_CancellationLeavesNoTemporaryFile(t *testing.T) {
	directory := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := Disk{}.WriteFiles(ctx, []FileWrite{{Name: createFile(t, directory, "a", "old"), Data: []byte("new")}})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, map[string]string{"a": "old"}, readDirectory(t, directory))
}

func TestWriteFiles_KeepsDanglingLink(t *testing.T) {
	name := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink("missing", name))
	require.ErrorContains(t, Disk{}.WriteFiles(t.Context(), []FileWrite{{Name: name}}), "not a regular file")
}
