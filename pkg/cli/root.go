// Package cli implements the commands of the kubectl plugin. It contains no checks.
package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// environment contains the dependencies that all commands share.
type environment struct {
	genericiooptions.IOStreams
	disk    vfs.Disk
	catalog *rule.Catalog
}

// Run runs the plugin and returns its exit status. args[0] is the program name.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams, disk vfs.Disk) int {
	env := environment{IOStreams: streams, disk: disk, catalog: builtin.NewCatalog()}
	root := newRootCommand(env)
	root.SetArgs(normalizeArgs(filepath.Base(args[0]), args[1:]))
	err := root.ExecuteContext(ctx)
	if err != nil && !errors.Is(err, cmdutil.ErrFindings) {
		env.printDiagnostic("error: %v", err)
	}
	return cmdutil.GetExitStatus(err)
}

// normalizeArgs prepends the subcommand to args if kubectl runs the plugin for completion or as its diff program.
func normalizeArgs(programName string, args []string) []string {
	switch {
	case strings.HasPrefix(programName, "kubectl_complete-"):
		return append([]string{cobra.ShellCompRequestCmd}, args...)
	case isKubectlDiff(args):
		// kubectl passes its two directories before the user's arguments, which may include "diff".
		otherArgs := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "diff" })
		return append([]string{"diff"}, otherArgs...)
	}
	return args
}

func newRootCommand(env environment) *cobra.Command {
	root := &cobra.Command{
		Use:   "kubectl-vzone",
		Short: "Check vSphere manifests before they are merged",
		Long: `vzone reports whether a vSphere manifest will be rejected, where its machines will be placed,
and what it could destroy. It requires no cluster and no vCenter.

Exit status: 0 success, 1 findings or differences, 2 could not run.`,
		Example:       "  kubectl vzone lint clusters/",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl vzone"},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(env.In)
	root.SetOut(env.Out)
	root.SetErr(env.ErrOut)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	versionCommand := cmdutil.NewVersionCommand("vzone")
	versionCommand.Example = "  kubectl vzone version"
	root.AddCommand(
		newLintCommand(env), newUpconvertCommand(env), newDiffCommand(env), newZonesCommand(env), newRenderCommand(env),
		newTagsCommand(env), newInventoryCommand(env), newLabelsCommand(env), newExplainCommand(env),
		newSchemaCommand(env), newRulesCommand(env), versionCommand,
	)
	return root
}

// addSubcommands makes cmd a command group, for which a missing or unknown subcommand is an error.
func addSubcommands(cmd *cobra.Command, subcommands ...*cobra.Command) {
	cmd.AddCommand(subcommands...)
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return fmt.Errorf("a subcommand is required; see `%s --help`", cmd.CommandPath())
	}
}

// setRunFunc sets cmd.RunE to call run with the context of the command.
func setRunFunc(cmd *cobra.Command, run func(ctx context.Context, args []string) error) {
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) }
}
