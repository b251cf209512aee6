package vzone

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// LoadWorkspace discovers, renders and decodes the files of input that the configuration does not exclude.
func (l *Linter) LoadWorkspace(ctx context.Context, input source.Input) (*loader.Workspace, error) {
	units, err := l.discoverUnits(ctx, input)
	if err != nil {
		return nil, err
	}
	return l.Loader.LoadWorkspace(ctx, units)
}

// discoverUnits returns an error if the flags of a release would be ignored.
func (l *Linter) discoverUnits(ctx context.Context, input source.Input) ([]*render.Unit, error) {
	units, err := l.Engine.DiscoverUnits(ctx, input)
	acceptsFlags := func(unit *render.Unit) bool { return unit.HasTemplates && unit.Delivery == nil }
	if err == nil && l.Config.Flags.HasRelease() && !slices.ContainsFunc(units, acceptsFlags) {
		err = errors.New("--values, --set and --release-name apply to no chart; name the directory of one")
	}
	return units, err
}

// LoadComparison loads the two sides of a change and matches their resources.
func (l *Linter) LoadComparison(ctx context.Context, oldInput, newInput source.Input) (*diff.Comparison, error) {
	oldUnits, newUnits, err := l.Engine.DiscoverSides(ctx, oldInput, newInput)
	if err != nil {
		return nil, err
	}
	before, after, err := l.Loader.LoadSides(ctx, oldUnits, newUnits)
	if err != nil {
		return nil, err
	}
	if name := findFailedRender(oldInput, before, after); name != "" {
		failure := loader.NewEmptyInputUnit(&render.Unit{Name: name})
		before = l.Loader.NewWorkspace(nil)
		after = l.Loader.NewWorkspace(append(slices.Clip(after.Units), failure))
	}
	return diff.NewComparison(before, after), nil
}

// findFailedRender returns the name of the old side if its emptiness indicates that rendering it failed, or "".
// An empty old directory beside a new one with documents is normal for the first cluster.
func findFailedRender(oldInput source.Input, before, after *loader.Workspace) string {
	isStream := func(w *loader.Workspace) bool { return len(w.Units) == 1 && w.Units[0].IsStream }
	switch {
	case oldInput.HasSharedPaths || len(oldInput.Paths) == 0 || !before.IsEmpty():
		return ""
	case isStream(before):
		return before.Units[0].Name
	case after.IsEmpty() && !isStream(after): // an empty stream is already reported
		return oldInput.Paths[0]
	}
	return ""
}

// AddConfiguredPaths adds to paths those that the configuration of fsys selects, so that a change to that setting
// cannot hide a directory from its own review. It skips a configuration that cannot be read.
func (l *Linter) AddConfiguredPaths(paths []string, fsys vfs.FS) []string {
	other, err := config.ReadConfig(fsys, config.FindFile(fsys), l.Catalog.ListRuleNames())
	if err != nil || slices.Equal(other.Paths, l.Config.Paths) {
		return paths
	}
	for _, name := range other.SelectPaths(nil) {
		if _, err := fsys.Stat(name); err == nil && !slices.Contains(paths, name) {
			paths = append(slices.Clip(paths), name)
		}
	}
	return paths
}

// LoadBranchComparison compares namedPaths on disk with the merge base of revision and HEAD. It runs git.
// namedPaths default to the configured paths of both sides.
func (l *Linter) LoadBranchComparison(
	ctx context.Context, disk vfs.Disk, revision string, namedPaths []string,
) (comparison *diff.Comparison, err error) {
	mergeBase, err := disk.OpenMergeBase(ctx, revision)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, mergeBase.Close()) }()
	paths := l.Config.SelectPaths(namedPaths)
	if len(namedPaths) == 0 && config.FindFile(mergeBase) != "" {
		paths = l.AddConfiguredPaths(paths, mergeBase)
	}
	relativePaths := make([]string, len(paths))
	for i, name := range paths {
		relativePaths[i] = disk.GetRelativeName(name)
	}
	workingDirectory, _ := disk.EvalSymlinks(".") // git has found it
	origin := source.ReadOrigin(disk, disk.FindRepositoryRoot(workingDirectory))
	origin.Branches = append(origin.Branches, revision, strings.TrimPrefix(revision, "origin/"))
	oldInput, newInput := source.SharePaths(
		source.Input{FS: mergeBase, Origin: origin}, source.Input{FS: disk, Origin: origin}, relativePaths)
	return l.LoadComparison(ctx, oldInput, newInput)
}
