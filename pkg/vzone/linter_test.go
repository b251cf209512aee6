package vzone_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

func newLinter(t *testing.T) *vzone.Linter {
	t.Helper()
	linter, err := vzone.NewLinter(vzone.Options{})
	require.NoError(t, err)
	return linter
}

func TestLinter_KeepsNoStateBetweenRuns(t *testing.T) {
	linter := newLinter(t)
	suppressed := strings.Replace(machinePool, "replicas: 3", "size: 3 # vzone:ignore unknown-field migrated", 1)
	workspace, err := linter.LoadWorkspace(t.Context(), newInput(suppressed))
	require.NoError(t, err)
	first, err := linter.LintWorkspace(t.Context(), workspace)
	require.NoError(t, err)
	second, err := linter.LintWorkspace(t.Context(), workspace)
	require.NoError(t, err)
	assert.Equal(t, 1, first.SuppressedCount)
	assert.Equal(t, first, second)
}

func TestLinter_StopsWhenCanceled(t *testing.T) {
	linter := newLinter(t)
	workspace, err := linter.LoadWorkspace(t.Context(), newInput(machinePool))
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = linter.LoadWorkspace(ctx, newInput(machinePool))
	require.ErrorIs(t, err, context.Canceled)
	_, err = linter.LintWorkspace(ctx, workspace)
	require.ErrorIs(t, err, context.Canceled)
}

func TestLoadWorkspace_RecordsInputsOfRenderedUnit(t *testing.T) {
	fsys := vfs.NewMemoryFS(map[string]string{
		"base/kustomization.yaml": "resources: [pool.yaml]\n",
		"base/pool.yaml":          machinePool,
		"prod/kustomization.yaml": "resources: [../base]\nconfigMapGenerator: [{name: a, envs: [a.env]}]\n",
		"prod/a.env":              "A=b\n",
	})
	workspace, err := newLinter(t).LoadWorkspace(t.Context(), source.Input{FS: fsys, Paths: []string{"."}})
	require.NoError(t, err)
	require.Len(t, workspace.Units, 1)
	var realNames []string
	for _, input := range workspace.Units[0].Inputs {
		realNames = append(realNames, input.RealName)
	}
	expected := []string{"/base/kustomization.yaml", "/base/pool.yaml", "/prod/kustomization.yaml", "/prod/a.env"}
	assert.Equal(t, expected, realNames)
}
