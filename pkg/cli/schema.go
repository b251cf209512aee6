package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/report"
)

func newSchemaCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema KIND[.FIELD...]",
		Short: "Print a kind's JSON Schema, for editors",
		Example: `  kubectl vzone schema installconfig > .schemas/install-config.json
  kubectl vzone schema machinepool`,
		Args: cobra.ExactArgs(1),
	}
	o := addTopicFlags(cmd, env, nil)
	setRunFunc(cmd, o.runSchema)
	return cmd
}

func (o *topicOptions) runSchema(ctx context.Context, args []string) error {
	topic, err := o.findTopic(ctx, args)
	if err != nil {
		return err
	}
	document := topic.Schema.ToJSONSchema(topic.Kind.Decoder)
	document.AddChildren(manifest.NewString("http://json-schema.org/draft-04/schema#").SetKey("$schema"))
	return report.WriteJSON(o.Out, document.ToUnstructured())
}
