package bot

import (
	"context"
	"path"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/bot/merge"
	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/rules"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

// analysis is the evaluation of one change. It writes nothing to the code host.
type analysis struct {
	*change
	policy Policy
	labels Labels
	// origin tells which Argo CD and Flux objects deliver this repository.
	origin source.Origin
	// paths, if set, replace the configured ones.
	paths []string
	// oldDirectory and newDirectory, if set, contain rendered manifests that replace the two sides.
	oldDirectory, newDirectory string

	linter  *vzone.Linter
	comment *report.Comment
	// commitsByFinding has the commit that the location of a finding refers to, if there is one.
	commitsByFinding map[*finding.Finding]string
}

func (a *analysis) isPrerendered() bool { return a.newDirectory != "" }

// evaluateChange sets a.comment. It reads the configuration from the change, unless a.linter is set.
func (a *analysis) evaluateChange(ctx context.Context) error {
	if a.linter != nil {
		return a.evaluatePaths(ctx, a.linter.Config.SelectPaths(a.paths))
	}
	settings, err := a.policy.loadSettings(ctx, a.change)
	if err != nil {
		return err
	}
	a.linter = settings.linter
	paths := a.paths
	if len(paths) == 0 {
		paths = settings.selectPaths()
	}
	if err := a.evaluatePaths(ctx, paths); err != nil {
		return err
	}
	if settings.changesRendering() && !a.comment.HasFailed {
		if err := a.evaluateWithOldSettings(ctx, paths); err != nil {
			return err
		}
	}
	settings.dropFindingsOfRename(a.comment)
	settings.reportProblems(a.comment)
	return nil
}

// evaluateWithOldSettings replaces a.comment if the base's overrides and repositories reveal an error that the new ones
// hide. An input that only the new ones can render is not such an error.
func (a *analysis) evaluateWithOldSettings(ctx context.Context, paths []string) error {
	frozen := new(*a)
	frozen.linter = a.linter.FreezeSettings()
	if err := frozen.evaluatePaths(ctx, paths); err != nil {
		return err
	}
	isCertainError := func(f *finding.Finding) bool {
		return f.Severity == finding.Error && !f.IsUnchecked && f.Rule != rules.SyntaxErrorName
	}
	if frozen.comment.HasFailed && slices.ContainsFunc(frozen.comment.Findings, isCertainError) {
		a.comment, a.commitsByFinding = frozen.comment, frozen.commitsByFinding
	}
	return nil
}

func (a *analysis) evaluatePaths(ctx context.Context, paths []string) error {
	oldInput, newInput := a.policy.NewDiskInput(a.oldDirectory), a.policy.NewDiskInput(a.newDirectory)
	if !a.isPrerendered() {
		if !a.canAffectManifests() {
			a.comment = a.policy.newComment(diff.Result{})
			return nil
		}
		oldInput, newInput = source.SharePaths(source.Input{FS: a.before}, source.Input{FS: a.after}, paths)
	}
	oldInput.Origin = a.origin
	newInput.Origin = a.origin
	comparison, err := a.linter.LoadComparison(ctx, oldInput, newInput)
	if err != nil {
		return err
	}
	a.comment, err = a.policy.EvaluateChange(ctx, a.linter, comparison, a.labels)
	if err != nil || a.isPrerendered() {
		return err
	}
	a.reportConflicts()
	return a.locateFindings()
}

// canAffectManifests is true for any change if there is a renderer's entry file, a symbolic link or a submodule,
// because these can reference any file. So can a configuration, except for documentation.
func (a *analysis) canAffectManifests() bool {
	if a.isWorkTree {
		return true // changedPaths does not have the changes in submodules
	}
	if len(a.changedPaths) == 0 {
		return false
	}
	isInput := func(name string) bool {
		isReadByController := path.Base(name) == ".sourceignore" || path.Ext(name) == ".jsonnet"
		return source.IsManifestName(name) || isReadByController || a.linter.Config.Directory != "" && path.Ext(name) != ".md"
	}
	if slices.ContainsFunc(a.changedPaths, isInput) {
		return true
	}
	for _, tree := range []merge.Tree{a.Before, a.After} {
		for name, blob := range tree {
			if blob.IsLink || blob.IsSubmodule || a.linter.Engine.IsEntryFile(path.Base(name)) {
				return true
			}
		}
	}
	return false
}

// reportConflicts fails a change to vSphere content whose merge is unknown.
func (a *analysis) reportConflicts() {
	if !a.comment.HasRelevantChange() {
		return
	}
	for _, name := range a.listReadConflicts() {
		a.comment.AddBlocker(report.OutcomeUnchecked, report.FormatCodeSpan(name)+" conflicts with the base branch, so the "+
			"result of the merge is unknown. Update the branch. This review ignores the base's changes to that file.")
	}
}
