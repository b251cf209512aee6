package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/rewrite"
)

// rewriteOptions contains the flags of a command that edits manifests.
type rewriteOptions struct {
	*inputOptions
	shouldWrite, shouldCheck, shouldPrintPatch bool
}

// rewriteFunc computes the edits of a command, without writing them.
type rewriteFunc func(*rewrite.Rewriter, *loader.Workspace) (rewrite.Result, error)

func addRewriteFlags(cmd *cobra.Command, env environment) *rewriteOptions {
	o := &rewriteOptions{inputOptions: addInputFlags(cmd, env)}
	o.addLiveFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVarP(&o.shouldWrite, "write", "w", false, "Change the files in place")
	flags.BoolVar(&o.shouldCheck, "check", false, "List the files that would change, and exit 1 if there are any")
	flags.BoolVar(&o.shouldPrintPatch, "diff", false, "Show the changes as a patch, with secrets redacted")
	cmd.MarkFlagsMutuallyExclusive("write", "check")
	return o
}

// runRewrite calls computeEdits on the input that args selects, and prints or writes the result.
func (o *rewriteOptions) runRewrite(ctx context.Context, args []string, computeEdits rewriteFunc) error {
	if o.shouldWrite {
		if err := o.validateWritable(args); err != nil {
			return err
		}
	}
	linter, workspace, err := o.loadWorkspace(ctx, args)
	if err != nil {
		return err
	}
	result, err := computeEdits(linter.Rewriter, workspace)
	if err != nil {
		return err
	}
	changedCount := len(listChangedFiles(result))
	err = o.printResult(result, linter.Loader)
	if err == nil && o.shouldWrite {
		err = o.writeEditedFiles(ctx, result)
		if err == nil {
			o.printDiagnostic("Changed %s.", report.FormatCount(changedCount, "file"))
		}
	}
	// The notes are printed even after an error.
	if err := errors.Join(err, report.WriteNotes(o.ErrOut, result.Notes)); err != nil {
		return err
	}
	if o.shouldCheck && changedCount > 0 || hasErrorNote(result.Notes) {
		return cmdutil.ErrFindings
	}
	return nil
}

// printResult prints result in the form that --diff, --check, --write and --live select.
func (o *rewriteOptions) printResult(result rewrite.Result, manifestLoader *loader.Loader) error {
	switch {
	case o.shouldPrintPatch:
		return o.printPatch(listChangedFiles(result), manifestLoader.Registry)
	case o.shouldCheck:
		return o.printFileNames(listChangedFiles(result))
	case o.shouldWrite:
		return nil
	case o.isLive():
		return o.printFiles(listChangedFiles(result), manifestLoader.Limits)
	}
	return o.printFiles(result.Files, manifestLoader.Limits)
}
