package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // registers the same authentication providers as kubectl

	"github.com/kubectl-vzone/vzone/pkg/cluster"
	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
)

// clusterOptions contains --live and the kubectl flags that depend on it.
type clusterOptions struct {
	isLive          bool
	isAllNamespaces bool
	labelSelector   string
	isServerSide    bool
	fieldManager    string
	// serverSideFlag is nil for a command without --server-side.
	serverSideFlag *pflag.Flag
	configFlags    *genericclioptions.ConfigFlags
}

// addClusterFlags adds --live and kubectl's connection flags. Help lists only --namespace and --context of those.
func addClusterFlags(cmd *cobra.Command, liveUsage string) *clusterOptions {
	o := &clusterOptions{configFlags: genericclioptions.NewConfigFlags(false)}
	o.configFlags.CacheDir = nil // omits --cache-dir, because nothing is cached
	connectionFlags := pflag.NewFlagSet("connection", pflag.ContinueOnError)
	o.configFlags.AddFlags(connectionFlags)
	connectionFlags.VisitAll(func(flag *pflag.Flag) {
		switch flag.Name {
		case "namespace":
			flag.Usage = "With --live, the namespace"
		case "context":
			flag.Usage = "With --live, the kubeconfig context; 'kubectl options' lists the other connection flags"
		default:
			flag.Hidden = true
		}
	})
	cmd.Flags().AddFlagSet(connectionFlags)
	cmd.Flags().BoolVar(&o.isLive, "live", false, liveUsage)
	return o
}

func (o *clusterOptions) addSelectionFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&o.isAllNamespaces, "all-namespaces", "A", false, "With --live, read every namespace")
	cmd.Flags().StringVarP(&o.labelSelector, "selector", "l", "", "With --live, read only objects with these labels")
}

func (o *clusterOptions) addApplyFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.isServerSide, "server-side", false,
		"With --live, simulate server-side apply, or client-side if false (default: as each object was last applied)")
	cmd.Flags().StringVar(&o.fieldManager, "field-manager", "",
		"With --live, the field manager of server-side apply (default: kubectl, or that of Flux or Argo CD)")
	o.serverSideFlag = cmd.Flags().Lookup("server-side")
}

// validateFlags rejects flags that have no effect without --live.
func (o *clusterOptions) validateFlags() error {
	hasSelection := o.isAllNamespaces || o.labelSelector != "" || *o.configFlags.Namespace != ""
	switch {
	case o.isLive:
		return nil
	case hasSelection || *o.configFlags.Context != "":
		return errors.New("-n, -A, -l and --context select objects in a cluster and require --live")
	case o.getApplyOptions() != cluster.ApplyOptions{}:
		return errors.New("--server-side and --field-manager require --live")
	}
	return nil
}

// getSelection returns the selection of -A and -l. Without -A, it selects namespace.
func (o *clusterOptions) getSelection(namespace string) cluster.Selection {
	if o.isAllNamespaces {
		namespace = cluster.AllNamespaces
	}
	return cluster.Selection{Namespaces: []string{namespace}, LabelSelector: o.labelSelector}
}

func (o *clusterOptions) getApplyOptions() cluster.ApplyOptions {
	options := cluster.ApplyOptions{FieldManager: o.fieldManager}
	switch {
	case o.isServerSide:
		options.Mode = cluster.ServerSideApply
	case o.serverSideFlag != nil && o.serverSideFlag.Changed:
		options.Mode = cluster.ClientSideApply
	}
	return options
}

// newClient returns a client and the namespace that the flags and the kubeconfig select.
func (o *clusterOptions) newClient() (*cluster.Client, string, error) {
	configLoader := o.configFlags.ToRawKubeConfigLoader()
	namespace, _, err := configLoader.Namespace()
	if err != nil {
		return nil, "", err
	}
	restConfig, err := configLoader.ClientConfig()
	if err != nil {
		return nil, "", err
	}
	// The client captures os.Stderr for the prompts of a credential plugin.
	redirectStderr := cmdutil.RestoreStderr()
	defer redirectStderr()
	client, err := cluster.NewClient(restConfig)
	return client, namespace, err
}
