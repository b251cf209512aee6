package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

type zonesOptions struct {
	*inputOptions
	format *cmdutil.Choice[func(io.Writer, []*zones.Cluster, report.Options) error]
}

func newZonesCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "zones [PATH...]",
		Short: "Show where machines are placed, and how many remain if a zone fails",
		Long: `Shows each cluster's vCenters, regions and zones, with the MachineSets of each pool as Hive
generates them. -o yaml prints those MachineSets.`,
		Example: `  kubectl vzone zones clusters/prod/
  kubectl vzone zones --live -A -o table`,
	}
	o := &zonesOptions{
		inputOptions: addInputFlags(cmd, env),
		format:       cmdutil.AddOutputFlag(cmd, report.ZoneFormats, "tree"),
	}
	o.addLiveFlags(cmd)
	setRunFunc(cmd, o.runZones)
	return cmd
}

func (o *zonesOptions) runZones(ctx context.Context, args []string) error {
	_, workspace, err := o.loadWorkspace(ctx, args)
	if err != nil {
		return err
	}
	layouts := zones.ComputeLayout(workspace)
	if err := o.format.GetValue()(o.Out, layouts, o.newReportOptions(finding.Error)); err != nil {
		return err
	}
	for _, layout := range layouts {
		for _, reason := range layout.Omissions {
			o.printDiagnostic("%s: not shown: %s", layout.Subject, reason)
		}
	}
	if len(layouts) == 0 {
		o.printDiagnostic("The input contains no vSphere cluster or machine.")
	}
	return o.reportNotes(workspace.ListUnreadableInputs())
}
