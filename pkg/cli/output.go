package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/rewrite"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

// printDiagnostic writes a message that is not part of the result to standard error.
func (e environment) printDiagnostic(format string, args ...any) {
	report.PrintDiagnostic(e.ErrOut, fmt.Sprintf(format, args...))
}

func (e environment) canUseColor() bool {
	return os.Getenv("NO_COLOR") == "" && printers.AllowsColorOutput(e.Out)
}

func (e environment) newReportOptions(threshold finding.Severity) report.Options {
	return report.Options{
		Catalog:          e.catalog,
		ComputeTextEdits: rewrite.ComputeTextEdits,
		UseColor:         e.canUseColor(),
		FailureThreshold: threshold,
		Version:          cmdutil.GetVersion(),
	}
}

// reportFindings prints result in format, and returns cmdutil.ErrFindings if result is a failure at threshold.
func (e environment) reportFindings(
	linter *vzone.Linter, result finding.Result, format report.Format, threshold finding.Severity,
) error {
	if err := format(e.Out, result, e.newReportOptions(threshold)); err != nil {
		return err
	}
	if linter.IsFailure(result, threshold) {
		return cmdutil.ErrFindings
	}
	return nil
}

// reportNotes prints notes to standard error, and returns cmdutil.ErrFindings if any of them is an error.
func (e environment) reportNotes(notes []model.Note) error {
	if err := report.WriteNotes(e.ErrOut, notes); err != nil {
		return err
	}
	if hasErrorNote(notes) {
		return cmdutil.ErrFindings
	}
	return nil
}

func hasErrorNote(notes []model.Note) bool {
	return slices.ContainsFunc(notes, func(note model.Note) bool { return note.IsError })
}

// printFiles prints a single file verbatim, and multiple files as one YAML stream.
func (e environment) printFiles(files []rewrite.File, limits manifest.Limits) error {
	if len(files) == 1 {
		_, err := e.Out.Write(files[0].GetContent())
		return err
	}
	var parts []report.StreamPart
	for _, file := range files {
		for _, text := range file.ListStreamParts(limits) {
			parts = append(parts, report.StreamPart{SourceName: file.Original.Name, Text: text})
		}
	}
	return report.WriteManifests(e.Out, parts)
}

func (e environment) printFileNames(files []rewrite.File) error {
	for _, file := range files {
		if _, err := fmt.Fprintln(e.Out, report.EscapeTerminalText(file.Original.Name)); err != nil {
			return err
		}
	}
	return nil
}

// printPatch prints the edits of changedFiles as a unified diff, with secrets redacted.
func (e environment) printPatch(changedFiles []rewrite.File, registry *model.Registry) error {
	var changes []report.FileChange
	for _, file := range changedFiles {
		name := file.Original.Name
		changes = append(changes, report.FileChange{
			Name:   name,
			Before: rewrite.RedactFile(file.Original, registry),
			After:  rewrite.RedactFile(manifest.NewFile(name, file.Data), registry),
		})
	}
	return report.WritePatch(e.Out, changes, report.Options{UseColor: e.canUseColor()})
}

// writeEditedFiles writes all edited files of result, or none.
func (e environment) writeEditedFiles(ctx context.Context, result rewrite.Result) error {
	var writes []vfs.FileWrite
	for _, file := range listChangedFiles(result) {
		original := file.Original
		writes = append(writes, vfs.FileWrite{Name: original.Name, Data: file.Data, Expected: original.GetBytes()})
	}
	return e.writeFiles(ctx, writes...)
}

// writeFiles handles termination signals while it writes, so that no temporary file remains.
func (e environment) writeFiles(ctx context.Context, writes ...vfs.FileWrite) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	return e.disk.WriteFiles(ctx, writes)
}

func listChangedFiles(result rewrite.Result) []rewrite.File {
	return slices.DeleteFunc(slices.Clone(result.Files), func(file rewrite.File) bool { return file.Data == nil })
}
