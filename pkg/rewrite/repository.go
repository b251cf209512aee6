package rewrite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// repository is all units of the repositories that contain an edited file, whatever paths were named.
type repository struct {
	input source.Input
	units []*render.Unit
	// plan is computed on first use.
	plan *repositoryPlan
}

// repositoryPlan is what the operation would do to all units. Its keys are real file names.
type repositoryPlan struct {
	// contents has the data of each [File], which is nil if the file is unchanged.
	contents map[string][]byte
	// linkedFiles has, for an edited file, the files that must be edited with it.
	linkedFiles map[string][]string
}

// discoverRepository does not apply the configuration's exclude, because an excluded unit is still deployed.
func (v *verifier) discoverRepository(ctx context.Context, fsys vfs.FS, contents map[string][]byte) (*repository, error) {
	workingDirectory, err := fsys.EvalSymlinks(".")
	if err != nil {
		return nil, err
	}
	rootByDirectory := map[string]string{}
	for realName := range contents {
		directory := vfs.GetParent(realName)
		if rootByDirectory[directory] == "" {
			rootByDirectory[directory] = findOutermostRoot(fsys, directory)
		}
	}
	roots := slices.Compact(slices.Sorted(maps.Values(rootByDirectory)))
	for i, root := range roots {
		if relativeRoot, err := filepath.Rel(workingDirectory, root); err == nil {
			roots[i] = relativeRoot // for shorter names in messages
		}
	}
	input := source.Input{FS: fsys, Paths: roots, IgnoresExclude: true}
	units, err := v.Engine.DiscoverUnits(ctx, input)
	return &repository{input: input, units: units}, err
}

// findOutermostRoot returns the root of the repository that contains directory, or that of its superproject.
func findOutermostRoot(fsys vfs.FS, directory string) string {
	root := fsys.FindRepositoryRoot(directory)
	outerRoot := fsys.FindRepositoryRoot(vfs.GetParent(root))
	if _, err := fsys.Stat(vfs.JoinPath(outerRoot, ".gitmodules")); err != nil || outerRoot == root {
		return root
	}
	return findOutermostRoot(fsys, outerRoot)
}

// compareWithRepository rejects each edited file that the operation would edit differently, or only together with
// another file, if the whole repository were named.
func (v *verifier) compareWithRepository(ctx context.Context, fsys vfs.FS, filesByRealName map[string][]*editedFile) error {
	if v.isWholeRepository() {
		return nil
	}
	if v.repository.plan == nil {
		var err error
		v.repository.plan, err = v.planRepository(ctx, fsys)
		if err != nil {
			return err
		}
	}
	plan := v.repository.plan
	for realName, files := range filesByRealName {
		for _, linkedName := range plan.linkedFiles[realName] {
			if filesByRealName[linkedName] == nil {
				rejectFiles(files, fmt.Errorf("this edit must be made together with one to %s", linkedName))
			}
		}
		if content, isRead := plan.contents[realName]; isRead && !bytes.Equal(content, files[0].Data) {
			rejectFiles(files, errors.New("the right edit depends on objects of the repository that were not named; "+
				"name the root of the repository"))
		}
	}
	return nil
}

func (v *verifier) isWholeRepository() bool {
	isNamed := make(map[string]bool, len(v.workspace.Units))
	for _, unit := range v.workspace.Units {
		isNamed[unit.RealName] = true
	}
	return !slices.ContainsFunc(v.repository.units, func(unit *render.Unit) bool {
		return unit.Root != nil && unit.RealName != "" && !isNamed[unit.RealName]
	})
}

func (v *verifier) planRepository(ctx context.Context, fsys vfs.FS) (*repositoryPlan, error) {
	quietLoader := *v.workspace.Loader
	quietLoader.ReportProgress = nil
	workspace, err := quietLoader.LoadWorkspace(ctx, v.repository.units)
	if err != nil {
		return nil, err
	}
	groups, err := v.planGroups(ctx, workspace)
	if err != nil {
		return nil, err
	}
	plan := &repositoryPlan{contents: map[string][]byte{}, linkedFiles: map[string][]string{}}
	for _, set := range listLinkedSets(groups) {
		var realNames []string
		for _, group := range set {
			for _, edit := range group.sourceEdits {
				realName, _ := fsys.EvalSymlinks(edit.GetFile().Name) // it was just read
				realNames = append(realNames, realName)
			}
		}
		for _, realName := range realNames {
			plan.linkedFiles[realName] = append(plan.linkedFiles[realName], realNames...)
		}
	}
	rejectLinkedGroups(groups)
	for _, file := range editFiles(workspace, groups) {
		if realName, err := fsys.EvalSymlinks(file.Original.Name); err == nil && plan.contents[realName] == nil {
			plan.contents[realName] = file.Data
		}
	}
	return plan, nil
}
