package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cluster"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rewrite"
)

type upconvertOptions struct {
	*rewriteOptions
	conversion model.ConvertOptions
}

func newUpconvertCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "upconvert [PATH...]",
		Short: "Convert deprecated formats to current ones",
		Long: `Converts deprecated formats to current ones, and leaves every other byte unchanged. A ClusterDeployment
or ClusterPool becomes exactly what Hive stores, including the deprecated single-vCenter fields, so
it is safe to apply over an existing object. Prints the result by default.`,
		Example: `  kubectl vzone upconvert clusters/ --diff
  kubectl vzone upconvert clusters/ -w
  kubectl vzone upconvert new-cluster.yaml --scrub --name fd-east --region east --zone east-1`,
	}
	o := &upconvertOptions{rewriteOptions: addRewriteFlags(cmd, env)}
	o.addInventoryFlag(cmd)
	o.getListMode = o.selectListMode
	flags := cmd.Flags()
	flags.BoolVar(&o.conversion.RemoveDeprecatedFields, "scrub", false,
		"Remove Hive's deprecated single-vCenter fields; only for objects not yet created")
	flags.StringVar(&o.conversion.Name, "name", "", "With --scrub, the name of the generated failure domain")
	flags.StringVar(&o.conversion.Region, "region", "", "With --scrub, the region tag of the generated failure domain")
	flags.StringVar(&o.conversion.Zone, "zone", "", "With --scrub, the zone tag of the generated failure domain")
	flags.BoolVar(&o.conversion.ConvertCredentials, "credentials", false,
		"Convert single-vCenter credentials Secrets to vCenters lists")
	flags.BoolVar(&o.conversion.AllowRollout, "allow-rollout", false,
		"Also make edits that replace every machine of a MachineDeployment")
	setRunFunc(cmd, o.runUpconvert)
	return cmd
}

// selectListMode skips auxiliary kinds. Secrets are read only with --credentials, because they would be printed.
func (o *upconvertOptions) selectListMode(kind *model.Kind) cluster.ListMode {
	if kind.IsAuxiliary && (kind.Kind != "Secret" || !o.conversion.ConvertCredentials) {
		return cluster.ListNone
	}
	return cluster.DefaultListMode(kind)
}

func (o *upconvertOptions) runUpconvert(ctx context.Context, args []string) error {
	conversion := o.conversion
	switch {
	case !conversion.RemoveDeprecatedFields && conversion.Name+conversion.Region+conversion.Zone != "":
		return errors.New("--name, --region and --zone require --scrub, because Hive stores the generated names")
	case conversion.Name != "" && !model.IsDNSName(conversion.Name):
		return fmt.Errorf("--name %q is not a lower-case DNS name, so no pool could reference it", conversion.Name)
	case conversion.RemoveDeprecatedFields:
		o.printDiagnostic("note: use --scrub only for objects that are not yet created; " +
			"Hive rejects the removal of the deprecated single-vCenter fields from an existing ClusterDeployment")
	}
	return o.runRewrite(ctx, args, func(r *rewrite.Rewriter, w *loader.Workspace) (rewrite.Result, error) {
		return r.UpconvertWorkspace(ctx, w, conversion)
	})
}
