package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

// maxFixRounds bounds how often --fix writes the files and lints them again.
const maxFixRounds = 5

type lintOptions struct {
	*inputOptions
	format             *cmdutil.Choice[report.Format]
	failOn             *cmdutil.Choice[finding.Severity]
	shouldFix          bool
	baselineOutputPath string
}

func newLintCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find manifests that will be rejected or will fail",
		Long: `Checks files, directories or standard input against schemas, webhooks, controllers and the
installer, offline. Kustomizations are built. PATH defaults to the paths in the configuration file,
or to the working directory.`,
		Example: `  kubectl vzone lint clusters/
  helm template chart/ | kubectl vzone lint -
  kubectl vzone lint --fix
  kubectl vzone lint --live -A`,
	}
	o := &lintOptions{
		inputOptions: addInputFlags(cmd, env),
		format:       cmdutil.AddOutputFlag(cmd, report.Formats, "text"),
		failOn:       cmdutil.AddFailOnFlag(cmd, "error"),
	}
	o.addLiveFlags(cmd)
	o.addInventoryFlag(cmd)
	cmdutil.AddCoverageFlags(cmd, &o.flagConfig)
	flags := cmd.Flags()
	flags.BoolVar(&o.shouldFix, "fix", false, "Apply automatic fixes to the files in place")
	flags.StringVar(&o.baselineOutputPath, "write-baseline", "",
		"Record the current findings in this file, for --baseline")
	setRunFunc(cmd, o.runLint)
	return cmd
}

func (o *lintOptions) runLint(ctx context.Context, args []string) error {
	if o.shouldFix {
		if err := o.validateWritable(args); err != nil {
			return err
		}
	}
	if o.baselineOutputPath != "" {
		return o.writeBaseline(ctx, args)
	}
	linter, result, err := o.lintAndFix(ctx, args)
	if err != nil {
		return err
	}
	return o.reportFindings(linter, result, o.format.GetValue(), o.failOn.GetValue())
}

// writeBaseline records all findings for args, including those of an existing baseline.
func (o *lintOptions) writeBaseline(ctx context.Context, args []string) error {
	if err := config.ValidateBaselineTarget(o.disk, o.baselineOutputPath); err != nil {
		return err
	}
	o.flagConfig.Baseline = os.DevNull
	_, result, err := o.lintAndFix(ctx, args)
	if err != nil {
		return err
	}
	text, findingCount := config.FormatBaseline(result.Findings)
	if err := o.writeFiles(ctx, vfs.FileWrite{Name: o.baselineOutputPath, Data: []byte(text)}); err != nil {
		return err
	}
	o.printDiagnostic("Recorded %s in %s.", report.FormatCount(findingCount, "finding"), o.baselineOutputPath)
	return nil
}

// lintAndFix lints args. With --fix it applies the fixes and repeats, because a fix can expose another finding.
func (o *lintOptions) lintAndFix(ctx context.Context, args []string) (*vzone.Linter, finding.Result, error) {
	fixedCount := 0
	for round := 0; ; round++ {
		linter, workspace, err := o.loadWorkspace(ctx, args)
		if err != nil {
			return nil, finding.Result{}, err
		}
		result, err := linter.LintWorkspace(ctx, workspace)
		if err != nil || !o.shouldFix {
			return linter, result, err
		}
		fixResult, err := linter.Rewriter.ApplyFixes(ctx, workspace, result.Findings)
		if err != nil {
			return nil, result, err
		}
		if fixResult.AppliedCount == 0 || round == maxFixRounds {
			o.printDiagnostic("Fixed %s.", report.FormatCount(fixedCount, "finding"))
			return linter, result, report.WriteNotes(o.ErrOut, fixResult.Notes)
		}
		if err := o.writeEditedFiles(ctx, fixResult); err != nil {
			return nil, result, err
		}
		fixedCount += fixResult.AppliedCount
	}
}
