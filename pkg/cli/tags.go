package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/vcenter"
)

type tagsCheckOptions struct {
	*comparisonOptions
	format        *cmdutil.Choice[report.Format]
	failOn        *cmdutil.Choice[finding.Severity]
	shouldCapture bool
	shouldTrace   bool
}

func newTagsCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tags",
		Short:   "Check the effect of a change on vSphere tags",
		Example: "  kubectl vzone tags check old/ new/ --inventory inventory.yaml",
	}
	addSubcommands(cmd, newTagsCheckCommand(env))
	return cmd
}

func newTagsCheckCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [OLD] NEW | --base REV [PATH...]",
		Short: "Simulate the tag operations of a change",
		Long: `Simulates the tag operations of controllers and of cluster deletion on an in-process vcsim, and
reports failures and data loss. Without OLD, every object is new. Never writes to a real vCenter.`,
		Example: `  kubectl vzone tags check --base origin/main --inventory inventory.yaml
  kubectl vzone tags check old/ new/ --machine-controller-version v1.55.0 --trace
  kubectl vzone tags check clusters/ --vcenter`,
	}
	o := &tagsCheckOptions{
		comparisonOptions: addComparisonFlags(cmd, env),
		format:            cmdutil.AddOutputFlag(cmd, report.Formats, "text"),
		failOn:            cmdutil.AddFailOnFlag(cmd, "error"),
	}
	cmdutil.AddMachineControllerFlag(cmd, &o.flagConfig)
	flags := cmd.Flags()
	flags.BoolVar(&o.shouldCapture, "vcenter", false, "Capture the vCenter at GOVC_URL instead of reading an Inventory")
	flags.BoolVar(&o.shouldTrace, "trace", false, "Print the simulated operations to standard error")
	cmd.MarkFlagsMutuallyExclusive("vcenter", "inventory")
	setRunFunc(cmd, o.runTagsCheck)
	return cmd
}

func (o *tagsCheckOptions) runTagsCheck(ctx context.Context, args []string) error {
	if o.shouldCapture {
		o.flagConfig.Inventory = os.DevNull
	}
	linter, err := o.newLinter(ctx)
	if err != nil {
		return err
	}
	comparison, err := o.loadComparison(ctx, linter, args)
	if err != nil {
		return err
	}
	checker := *linter.Checker
	if o.shouldCapture {
		connections, err := vcenter.ReadEnvironmentConnections(nil)
		if err != nil {
			return err
		}
		checker.Inventory, err = o.captureInventory(ctx, connections, false)
		if err != nil {
			return err
		}
	}
	result, operations, err := checker.CheckTags(ctx, comparison)
	if err != nil {
		return err
	}
	if o.shouldTrace {
		for _, operation := range operations {
			o.printDiagnostic("%s", report.EscapeTerminalText(operation))
		}
	}
	return o.reportFindings(linter, result, o.format.GetValue(), o.failOn.GetValue())
}
