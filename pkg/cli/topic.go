package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/explain"
)

// topicOptions contains the flags that explain and schema share.
type topicOptions struct {
	*inputOptions
	apiVersion string
	// ruleNames are offered for completion in addition to kinds and fields.
	ruleNames []string
}

func addTopicFlags(cmd *cobra.Command, env environment, ruleNames []string) *topicOptions {
	o := &topicOptions{inputOptions: &inputOptions{environment: env}, ruleNames: ruleNames}
	cmdutil.AddCRDFlag(cmd, &o.flagConfig)
	cmd.Flags().StringVar(&o.apiVersion, "api-version", "", "The version to describe (default: the preferred one)")
	cmd.ValidArgsFunction = o.completeTopic
	return o
}

func (o *topicOptions) completeTopic(
	cmd *cobra.Command, args []string, prefix string,
) ([]string, cobra.ShellCompDirective) {
	linter, err := o.newLinter(cmd.Context())
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	completions := explain.CompleteQuery(linter.Loader.Registry, linter.Catalog, prefix)
	for _, name := range o.ruleNames {
		if strings.HasPrefix(name, prefix) {
			completions = append(completions, name)
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// findTopic resolves args, which is a kind and optionally a field path.
func (o *topicOptions) findTopic(ctx context.Context, args []string) (explain.Topic, error) {
	linter, err := o.newLinter(ctx)
	if err != nil {
		return explain.Topic{}, err
	}
	return explain.FindTopic(linter.Loader.Registry, linter.Catalog, strings.Join(args, "."), o.apiVersion)
}
