package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
)

type diffOptions struct {
	*comparisonOptions
	format *cmdutil.Choice[report.DiffFormat]
	failOn *cmdutil.Choice[finding.Severity]
}

func newDiffCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW | --base REV [PATH...] | --live [PATH...]",
		Short: "Show the semantic differences, findings and machine impact of a change",
		Long: `Compares two sets of manifests semantically, after defaulting and conversion. Reports the findings
that the change introduces, and its impact on machines. Exits 1 on any difference, as kubectl diff
does, or with --fail-on only for findings.`,
		Example: `  kubectl vzone diff old/ new/
  kubectl vzone diff --base origin/main clusters/ --fail-on error
  kubectl vzone diff --live clusters/prod/
  KUBECTL_EXTERNAL_DIFF=kubectl-vzone kubectl diff -f clusters/prod/`,
	}
	o := &diffOptions{
		comparisonOptions: addComparisonFlags(cmd, env),
		format:            cmdutil.AddOutputFlag(cmd, report.DiffFormats, "text"),
		failOn:            cmdutil.AddFailOnFlag(cmd, ""),
	}
	o.cluster = addClusterFlags(cmd, "Compare with the cluster, as if the files were applied")
	o.cluster.addApplyFlags(cmd)
	setRunFunc(cmd, o.runDiff)
	return cmd
}

func (o *diffOptions) runDiff(ctx context.Context, args []string) error {
	pathCount := len(args) + len(o.filenames)
	if o.baseRevision == "" && !o.isLive() && pathCount != 2 {
		return fmt.Errorf("specify OLD and NEW, --base or --live; got %s", report.FormatCount(pathCount, "path"))
	}
	linter, err := o.newLinter(ctx)
	if err != nil {
		return err
	}
	comparison, err := o.loadComparison(ctx, linter, args)
	if err != nil {
		return err
	}
	result, err := linter.DiffWorkspaces(ctx, comparison)
	if err != nil {
		return err
	}
	threshold := cmp.Or(o.failOn.GetValue(), finding.Error)
	reportOptions := o.newReportOptions(threshold)
	reportOptions.Comparison = comparison
	if err := o.format.GetValue()(o.Out, result, reportOptions); err != nil {
		return err
	}
	hasDifferences := len(result.Changes)+len(result.Impacts) > 0
	if linter.IsFailure(result.Result, threshold) || o.failOn.String() == "" && hasDifferences {
		return cmdutil.ErrFindings
	}
	return nil
}
