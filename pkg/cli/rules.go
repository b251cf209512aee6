package cli

import (
	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/report"
)

func newRulesCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules",
		Example: `  kubectl vzone rules
  kubectl vzone rules -o json`,
		Args: cobra.NoArgs,
	}
	format := cmdutil.AddOutputFlag(cmd, report.RuleFormats, "text")
	cmd.RunE = func(*cobra.Command, []string) error { return format.GetValue()(env.Out, env.catalog) }
	return cmd
}
