package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

// comparisonOptions contains the flags that select the two sides of a change.
type comparisonOptions struct {
	*inputOptions
	baseRevision string
}

func addComparisonFlags(cmd *cobra.Command, env environment) *comparisonOptions {
	o := &comparisonOptions{inputOptions: addInputFlags(cmd, env)}
	cmdutil.AddBaseFlag(cmd, &o.baseRevision)
	cmdutil.AddCoverageFlags(cmd, &o.flagConfig)
	o.addInventoryFlag(cmd)
	return o
}

// isKubectlDiff reports whether paths starts with the two directories that `kubectl diff` passes to its diff program.
func isKubectlDiff(paths []string) bool {
	return len(paths) >= 2 &&
		strings.HasPrefix(filepath.Base(paths[0]), "LIVE-") &&
		strings.HasPrefix(filepath.Base(paths[1]), "MERGED-")
}

// loadComparison loads the two sides that args and the flags select.
func (o *comparisonOptions) loadComparison(
	ctx context.Context, linter *vzone.Linter, args []string,
) (*diff.Comparison, error) {
	paths := o.selectPaths(args)
	switch {
	case o.baseRevision != "":
		return o.loadBranchComparison(ctx, linter, slices.Concat(args, o.filenames))
	case o.isLive():
		return o.loadLiveComparison(ctx, linter, paths)
	case len(args)+len(o.filenames) == 0: // the configured paths are all on the new side
		return o.loadInputs(ctx, linter, o.newDiskInput(nil), o.newDiskInput(paths))
	}
	return o.loadPathComparison(ctx, linter, paths)
}

func (o *comparisonOptions) loadInputs(
	ctx context.Context, linter *vzone.Linter, oldInput, newInput source.Input,
) (*diff.Comparison, error) {
	stopProgress := o.startLoadProgress()
	defer stopProgress()
	return linter.LoadComparison(ctx, oldInput, newInput)
}

func (o *comparisonOptions) loadBranchComparison(
	ctx context.Context, linter *vzone.Linter, paths []string,
) (*diff.Comparison, error) {
	if o.isLive() || slices.Contains(paths, source.StdinPath) {
		return nil, errors.New("--base compares files with git, and cannot be combined with --live or standard input")
	}
	stopProgress := o.startLoadProgress()
	defer stopProgress()
	return linter.LoadBranchComparison(ctx, o.disk, o.baseRevision, paths)
}

func (o *comparisonOptions) loadLiveComparison(
	ctx context.Context, linter *vzone.Linter, paths []string,
) (*diff.Comparison, error) {
	workspace, err := o.loadFiles(ctx, linter, paths)
	if err != nil {
		return nil, err
	}
	client, namespace, err := o.cluster.newClient()
	if err != nil {
		return nil, err
	}
	return client.LoadComparison(ctx, workspace, namespace, o.cluster.getApplyOptions())
}

// loadPathComparison loads paths, which is [OLD] NEW. Without OLD, the old side is empty.
func (o *comparisonOptions) loadPathComparison(
	ctx context.Context, linter *vzone.Linter, paths []string,
) (*diff.Comparison, error) {
	if len(paths) > 2 || slices.Equal(paths, []string{source.StdinPath, source.StdinPath}) {
		return nil, fmt.Errorf(
			"expected one old and one new file or directory, of which one may be standard input, got %q", paths)
	}
	oldInput := o.newDiskInput(paths[:len(paths)-1])
	newInput := o.newDiskInput(paths[len(paths)-1:])
	if len(paths) == 2 {
		// Rendered output is often matched by a .gitignore, and skipping it would hide its changes.
		oldInput.IncludeIgnored = o.isRenderedDirectory(paths[0])
		newInput.IncludeIgnored = o.isRenderedDirectory(paths[1])
		oldInput.IsCopy, newInput.IsCopy = true, true
	}
	if isKubectlDiff(paths) { // kubectl writes files without an extension
		oldInput.ShouldInclude = func(string) bool { return true }
		newInput.ShouldInclude = oldInput.ShouldInclude
	}
	comparison, err := o.loadInputs(ctx, linter, oldInput, newInput)
	if err != nil {
		return nil, err
	}
	comparison.IsLive = isKubectlDiff(paths)
	return comparison, nil
}

// isRenderedDirectory reports whether path is a directory that is not the root of a git checkout.
func (o *comparisonOptions) isRenderedDirectory(path string) bool {
	if info, err := o.disk.Stat(path); err != nil || !info.IsDir() {
		return false
	}
	_, err := o.disk.Stat(filepath.Join(path, ".git")) // a file in a linked worktree or a submodule
	return err != nil
}
