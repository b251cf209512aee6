package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/explain"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

type explainOptions struct {
	*topicOptions
	isJSON      *cmdutil.Choice[bool]
	isRecursive bool
}

func newExplainCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [KIND[.FIELD...] | RULE]",
		Short: "Describe a kind, a field or a rule, or list the kinds",
		Long: `Describes a kind, a field or a rule, offline. KIND is a name, plural or short name, followed by the
group if two kinds have the same name. The path of a finding is accepted as a second argument.
Without an argument, lists the kinds, including those of --crd.`,
		Example: `  kubectl vzone explain
  kubectl vzone explain cd.spec.platform.vsphere
  kubectl vzone explain installconfig 'platform.vsphere.failureDomains[1].topology'
  kubectl vzone explain pool-zone-undefined`,
		Args: cobra.MaximumNArgs(2),
	}
	o := &explainOptions{
		topicOptions: addTopicFlags(cmd, env, env.catalog.ListRuleNames()),
		isJSON:       cmdutil.AddOutputFlag(cmd, map[string]bool{"text": false, "json": true}, "text"),
	}
	cmd.Flags().BoolVar(&o.isRecursive, "recursive", false, "List all nested fields, at any depth")
	setRunFunc(cmd, o.runExplain)
	return cmd
}

func (o *explainOptions) runExplain(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return o.printKinds(ctx)
	}
	if r := o.catalog.FindRule(args[0]); r != nil {
		if len(args) > 1 {
			return fmt.Errorf("the rule %s has no fields, got %q", r.Name, args[1])
		}
		return o.printRule(r)
	}
	topic, err := o.findTopic(ctx, args)
	if err != nil {
		return err
	}
	page := topic.BuildPage(o.isRecursive)
	if o.isJSON.GetValue() {
		return report.WriteJSON(o.Out, page)
	}
	return report.WriteExplanation(o.Out, page, o.isRecursive)
}

func (o *explainOptions) printRule(r *rule.Rule) error {
	if o.isJSON.GetValue() {
		return report.WriteJSON(o.Out, report.DescribeRule(r))
	}
	return report.WriteRuleExplanation(o.Out, r)
}

func (o *explainOptions) printKinds(ctx context.Context) error {
	if o.isRecursive || o.apiVersion != "" {
		return errors.New("--recursive and --api-version require a KIND argument")
	}
	linter, err := o.newLinter(ctx)
	if err != nil {
		return err
	}
	kinds := explain.ListKinds(linter.Loader.Registry)
	if o.isJSON.GetValue() {
		return report.WriteJSON(o.Out, map[string][]explain.KindSummary{"kinds": kinds})
	}
	return writeKindTable(o.Out, kinds)
}

func writeKindTable(out io.Writer, kinds []explain.KindSummary) error {
	// The values of a supplied CRD are untrusted text.
	formatCell := func(values ...string) string {
		return cmp.Or(report.EscapeTerminalText(strings.Join(values, ",")), "-")
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tGROUP\tVERSIONS\tSHORT NAMES") // Flush returns any write error
	for _, kind := range kinds {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n",
			formatCell(kind.Name), formatCell(kind.Group), formatCell(kind.Versions...), formatCell(kind.ShortNames...))
	}
	return table.Flush()
}
