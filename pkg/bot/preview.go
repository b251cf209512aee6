package bot

import (
	"context"
	"errors"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/bot/merge"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// BranchPreview selects the change from a revision to its merge with the work tree.
type BranchPreview struct {
	BaseRevision string
	// MergedBase, if set, is a commit that HEAD has already been merged into. It replaces a BaseRevision that precedes it.
	MergedBase string
	// ConfigName and Paths, if set, replace the configuration of the base and the paths in it.
	ConfigName string
	Paths      []string
	Labels     Labels
}

// PreviewBranch returns the comment that a review of the work tree would have. It runs git.
func (p Policy) PreviewBranch(ctx context.Context, preview BranchPreview) (_ *report.Comment, err error) {
	history := p.Disk.OpenHistory()
	defer func() { err = errors.Join(err, history.Close()) }()
	a := &analysis{policy: p, labels: preview.Labels}
	for _, name := range preview.Paths {
		a.paths = append(a.paths, p.Disk.GetRelativeName(name))
	}
	a.change, err = preview.openChange(ctx, history)
	if err != nil {
		return nil, err
	}
	workingDirectory, _ := p.Disk.EvalSymlinks(".") // git has found it
	a.origin = source.ReadOrigin(p.Disk, p.Disk.FindRepositoryRoot(workingDirectory))
	a.origin.Branches = append(a.origin.Branches, preview.BaseRevision, strings.TrimPrefix(preview.BaseRevision, "origin/"))
	if a.baseTip.id == a.mergeBase.id {
		a.after = p.Disk // it also has what git does not list, such as changes in a submodule
	}
	if preview.ConfigName != "" {
		a.linter, err = p.NewLinter(ctx, p.Disk, preview.ConfigName)
		if err != nil {
			return nil, err
		}
	}
	err = a.evaluateChange(ctx)
	return a.comment, err
}

func (b BranchPreview) resolveBaseTip(ctx context.Context, history *vfs.History) (string, error) {
	baseTip, err := history.ResolveCommit(ctx, b.BaseRevision)
	if err != nil || b.MergedBase == "" {
		return baseTip, err
	}
	commonAncestor, err := history.FindMergeBase(ctx, baseTip, b.MergedBase)
	if commonAncestor == baseTip {
		return b.MergedBase, err
	}
	return baseTip, err
}

func (b BranchPreview) openChange(ctx context.Context, history *vfs.History) (*change, error) {
	baseTip, err := b.resolveBaseTip(ctx, history)
	if err != nil {
		return nil, err
	}
	head, err := history.ResolveCommit(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	mergeBase, err := history.FindMergeBase(ctx, baseTip, head)
	if err != nil {
		return nil, err
	}
	c, err := openCommits(ctx, history, baseTip, mergeBase, head)
	if err != nil {
		return nil, err
	}
	workTreeBlobs, err := history.ListWorkTreeFiles(ctx, head)
	if err != nil {
		return nil, err
	}
	c.head.files = merge.NewTree(workTreeBlobs)
	c.isWorkTree = true
	c.workingDirectory, err = history.GetWorkingDirectory(ctx)
	if err != nil {
		return nil, err
	}
	return c, c.mergeCommits(ctx)
}
