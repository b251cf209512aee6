package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// ReadFile returns the content of the file at path.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// GetProjectPath returns the absolute path of name, which is relative to the root of the module.
func GetProjectPath(t testing.TB, name string) string {
	t.Helper()
	directory, err := os.Getwd()
	require.NoError(t, err)
	for !vfs.HasContent(vfs.Disk{}, filepath.Join(directory, "go.mod")) {
		require.NotEqual(t, directory, filepath.Dir(directory), "the test does not run inside the module")
		directory = filepath.Dir(directory)
	}
	return filepath.Join(directory, name)
}

// ReadProjectFile returns the content of name, which is relative to the root of the module.
func ReadProjectFile(t testing.TB, name string) string {
	t.Helper()
	return ReadFile(t, GetProjectPath(t, name))
}

// GetSharedPath returns the path of third-party data in ../shared, and skips the test if it does not exist.
func GetSharedPath(t testing.TB, name string) string {
	t.Helper()
	path := GetProjectPath(t, filepath.Join("../shared", name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("requires ../shared/%s", name)
	}
	return path
}

// ReplaceText replaces, for each pair of oldNew, the first occurrence of the old text, which must exist.
func ReplaceText(t testing.TB, text string, oldNew ...string) string {
	t.Helper()
	for i := 0; i < len(oldNew); i += 2 {
		require.Contains(t, text, oldNew[i])
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

// FindLine returns the number of the first line of text that contains substring.
func FindLine(t testing.TB, text, substring string) int {
	t.Helper()
	before, _, found := strings.Cut(text, substring)
	require.True(t, found, substring)
	return strings.Count(before, "\n") + 1
}

// NewCluster returns a valid Hive cluster that shares no name or address with that of another index.
func NewCluster(index int) string {
	return strings.NewReplacer("prod", fmt.Sprint("c", index), "net-a", fmt.Sprint("net-", index)).Replace(hive.Sample)
}

// NewInvalidCluster returns a Hive cluster whose only error is pool-zone-undefined.
func NewInvalidCluster() string { return strings.Replace(hive.Sample, "fd-b]", "fd-x]", 1) }

// EncodeUTF16 returns text as Windows PowerShell saves it.
func EncodeUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text) // it encodes any text
	return encoded
}
