// Package rewrite turns edits to resources into verified file contents and text edits. It writes nothing.
package rewrite

import (
	"context"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/check"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// Rewriter edits workspaces. It is immutable and safe for concurrent use.
type Rewriter struct {
	// Engine finds the other users of an edited file, and Checker evaluates what an edit does to them.
	Engine  *render.Engine
	Checker *check.Checker
}

// Result is the outcome of editing a workspace.
type Result struct {
	// Files has the plain files of the workspace and the sources that edits refer to, sorted by name.
	Files []File
	Notes []model.Note
	// AppliedCount is the number of resources that were edited, or of fixes that were applied.
	AppliedCount int
}

// File is a file with its new content.
type File struct {
	Original *manifest.File
	// Data is nil if the file is unchanged.
	Data []byte
}

// EditFunc adds the edits for resource to editSet.
type EditFunc func(editSet *model.EditSet, resource model.Resource)

// EditWorkspace calls edit for every resource of w, and returns the resulting files.
func (r *Rewriter) EditWorkspace(ctx context.Context, w *loader.Workspace, edit EditFunc) (Result, error) {
	return r.runEditFunc(ctx, w, edit, operation{})
}

// UpconvertWorkspace converts every resource of w from deprecated formats to the current one.
func (r *Rewriter) UpconvertWorkspace(
	ctx context.Context, w *loader.Workspace, options model.ConvertOptions,
) (Result, error) {
	options.Inventory = r.Checker.Inventory
	upconvert := func(editSet *model.EditSet, resource model.Resource) { r.upconvertResource(editSet, resource, options) }
	return r.runEditFunc(ctx, w, upconvert, operation{dependsOnRepository: true})
}

func (r *Rewriter) upconvertResource(editSet *model.EditSet, resource model.Resource, options model.ConvertOptions) {
	if upconverter, ok := resource.(model.Upconverter); ok && !resource.GetObject().IsPartial {
		upconverter.UpconvertResource(editSet, options)
	}
	for _, family := range r.Checker.Catalog.Families {
		if family.UpconvertResource != nil {
			family.UpconvertResource(editSet, resource, options)
		}
	}
	for _, edit := range editSet.Edits {
		if node := edit.FindLossyScalar(); node.GetDocument() != nil {
			editSet.DiscardEdits()
			editSet.AddError(node, "YAML does not read %s as it is typed, and converting it would lose the text; "+
				"put it in quotes first", schema.DescribeNode(node))
			return
		}
	}
}

func (r *Rewriter) runEditFunc(ctx context.Context, w *loader.Workspace, edit EditFunc, op operation) (Result, error) {
	op.planGroups = func(ctx context.Context, w *loader.Workspace) ([]*editGroup, error) {
		const batchSize = 128
		return parallel.CollectUntilCanceled(ctx, w.Entries, batchSize, func(batch []loader.Entry) (groups []*editGroup) {
			for _, entry := range batch {
				editSet := model.EditSet{Scope: entry.Scope}
				edit(&editSet, entry.Resource)
				switch {
				case len(editSet.Edits)+len(editSet.Notes)+len(editSet.LinkedResources) == 0:
				case entry.GetObject().HasUnknownValues(): // the right edit may depend on them
					skipped := model.EditSet{Scope: entry.Scope, LinkedResources: editSet.LinkedResources}
					groups = append(groups, &editGroup{EditSet: skipped, resource: entry.Resource, isRejected: true})
				default:
					groups = append(groups, newEditGroup(editSet, entry.Resource))
				}
			}
			return groups
		})
	}
	groups, err := op.planGroups(ctx, w)
	if err != nil {
		return Result{}, err
	}
	result, err := applyGroups(ctx, &verifier{Rewriter: r, operation: op, workspace: w}, groups)
	result.Notes = append(w.ListUnreadableInputs(), result.Notes...)
	return result, err
}

// ApplyFixes applies the fixes of findings, which must be those of w.
func (r *Rewriter) ApplyFixes(ctx context.Context, w *loader.Workspace, findings []*finding.Finding) (Result, error) {
	op := operation{isFix: true}
	op.planGroups = func(ctx context.Context, w *loader.Workspace) ([]*editGroup, error) {
		result, err := r.Checker.LintWorkspace(ctx, w)
		return groupFixes(result.Findings), err
	}
	return applyGroups(ctx, &verifier{Rewriter: r, operation: op, workspace: w}, groupFixes(findings))
}

// groupFixes returns a group for each fix. If two fixes write one field, a rename is preferred, because it also
// supplies the missing field.
func groupFixes(findings []*finding.Finding) (groups []*editGroup) {
	isWritten := map[manifest.Node]bool{}
	for _, isRename := range []bool{true, false} {
		for _, f := range findings {
			if f.Fix == nil || f.Fix.IsRename() != isRename {
				continue
			}
			if field := f.Fix.Edits[0].GetResultNode().MatchKeyCase(); !isWritten[field] {
				isWritten[field] = true
				groups = append(groups, newEditGroup(model.EditSet{Edits: f.Fix.Edits}, nil))
			}
		}
	}
	return groups
}

// GetContent returns the bytes of the file after the edits.
func (f File) GetContent() []byte {
	if f.Data == nil {
		return f.Original.GetBytes()
	}
	return f.Data
}

// ListStreamParts returns the new content as texts that can follow --- in a YAML stream: each JSON value on its own,
// or else the whole text.
func (f File) ListStreamParts(limits manifest.Limits) (parts []string) {
	file := manifest.NewFile(f.Original.Name, f.GetContent())
	if !strings.HasPrefix(strings.TrimSpace(file.Text), "{") {
		return []string{file.Text}
	}
	for _, doc := range file.ParseDocuments(limits) {
		parts = append(parts, doc.GetText())
	}
	return parts
}
