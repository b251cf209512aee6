package command

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

type previewOptions struct {
	environment
	policy                   bot.Policy
	baseRevision, configName string
	newNames, destroyedNames []string
}

func newPreviewCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preview OLD NEW | --base REV [PATH...]",
		Short: "Print the comment for a change, with no token or network",
		Example: `  prbot preview --base origin/main
  prbot preview old/ new/ --inventory inventory.yaml`,
	}
	o := previewOptions{environment: env}
	policyFlags := addPolicyFlags(cmd, env)
	cmd.Flags().StringVar(&o.baseRevision, "base", "", "Compare this git revision with the result of merging the work tree into it")
	cmd.Flags().StringVar(&o.configName, "config", "",
		"The configuration file (default: that of REV or OLD, or else the nearest)")
	cmd.Flags().StringArrayVar(&o.newNames, "waive", nil,
		"An object or namespace that does not exist yet, like the label "+bot.NewLabelPrefix+"NAME")
	cmd.Flags().StringArrayVar(&o.destroyedNames, "destroy", nil,
		"A cluster whose destruction is intended, like the label "+bot.DestroyLabelPrefix+"NAME")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		o.policy, err = policyFlags.buildPolicy()
		if err != nil {
			return err
		}
		return o.runPreview(cmd.Context(), args)
	}
	return cmd
}

func (o previewOptions) runPreview(ctx context.Context, args []string) error {
	evaluateChange := o.evaluatePaths
	if o.baseRevision != "" {
		evaluateChange = o.evaluateBranch
	}
	comment, err := evaluateChange(ctx, args)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(o.Out, comment.FormatMarkdown()); err != nil {
		return err
	}
	return getExitError(comment.HasFailed)
}

func (o previewOptions) getLabels() (labels bot.Labels) {
	for _, name := range o.newNames {
		labels.Names = append(labels.Names, bot.NewLabelPrefix+name)
	}
	for _, name := range o.destroyedNames {
		labels.Names = append(labels.Names, bot.DestroyLabelPrefix+name)
	}
	return labels
}

func (o previewOptions) evaluateBranch(ctx context.Context, paths []string) (*report.Comment, error) {
	return o.policy.PreviewBranch(ctx, bot.BranchPreview{
		BaseRevision: o.baseRevision,
		// GitLab sets this only in a pipeline that has checked out the merge.
		MergedBase: o.getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"),
		ConfigName: o.configName,
		Paths:      paths,
		Labels:     o.getLabels(),
	})
}

func (o previewOptions) evaluatePaths(ctx context.Context, paths []string) (*report.Comment, error) {
	linter, comparison, err := o.loadPathComparison(ctx, paths)
	if err != nil {
		return nil, err
	}
	return o.policy.EvaluateChange(ctx, linter, comparison, o.getLabels())
}

func (o previewOptions) loadPathComparison(
	ctx context.Context, paths []string,
) (*vzone.Linter, *diff.Comparison, error) {
	if len(paths) != 2 {
		return nil, nil, fmt.Errorf("expected the 2 arguments OLD and NEW, or --base; got %d", len(paths))
	}
	oldPath, newPath := paths[0], paths[1]
	oldConfigName := filepath.Join(oldPath, config.FileName)
	configName := oldConfigName
	if _, err := o.disk.Stat(configName); err != nil {
		configName = config.FindFile(o.disk)
	}
	linter, err := o.policy.NewLinter(ctx, o.disk, cmp.Or(o.configName, configName))
	if err != nil {
		return nil, nil, err
	}
	oldInput, newInput := o.policy.NewDiskInput(oldPath), o.policy.NewDiskInput(newPath)
	if configName == oldConfigName && o.configName == "" {
		// The paths are two checkouts, so the configuration of OLD also applies to NEW.
		oldInput, newInput, err = o.newCheckoutInputs(linter.Config, oldPath, newPath)
		if err != nil {
			return nil, nil, err
		}
	}
	comparison, err := linter.LoadComparison(ctx, oldInput, newInput)
	return linter, comparison, err
}

// newCheckoutInputs returns the inputs for two copies of a repository. oldConfig was read from oldDirectory.
func (o previewOptions) newCheckoutInputs(
	oldConfig config.Config, oldDirectory, newDirectory string,
) (oldInput, newInput source.Input, err error) {
	paths := make([]string, len(oldConfig.Paths))
	for i, name := range oldConfig.Paths {
		paths[i], err = filepath.Rel(oldDirectory, name)
		if err != nil {
			return oldInput, newInput, err
		}
	}
	oldInput = source.Input{FS: o.disk, Checkout: oldDirectory, IsCopy: true}
	newInput = source.Input{FS: o.disk, Checkout: newDirectory, IsCopy: true}
	oldInput, newInput = source.SharePaths(oldInput, newInput, config.Config{}.SelectPaths(paths))
	return oldInput, newInput, nil
}
