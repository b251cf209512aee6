// Package command implements the command line of prbot.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Streams are the standard streams of a command.
type Streams struct {
	In          io.Reader
	Out, ErrOut io.Writer
}

// environment is the process state that a command uses.
type environment struct {
	Streams
	disk   vfs.Disk
	getenv func(name string) string
}

// Run runs prbot with args, which start with the program name, and returns the exit status. Relative paths are
// resolved on disk, and getenv provides the environment variables.
func Run(ctx context.Context, args []string, streams Streams, disk vfs.Disk, getenv func(name string) string) int {
	env := environment{streams, disk, getenv}
	root := &cobra.Command{
		Use:   "prbot",
		Short: "Review vSphere manifests on pull requests",
		Long: `prbot runs vzone's lint, diff and tag simulation on a pull request, and maintains one comment and
one check on it.

Exit status: 0 the check passes, 1 it fails, 2 could not run.`,
		Version:       cmdutil.GetVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	root.SetArgs(args[1:])
	root.AddCommand(newPreviewCommand(env), newReviewCommand(env), newServeCommand(env), newWorkerCommand(env),
		cmdutil.NewVersionCommand("prbot"))
	err := root.ExecuteContext(ctx)
	if err != nil && !errors.Is(err, cmdutil.ErrFindings) {
		report.PrintDiagnostic(streams.ErrOut, "error: "+err.Error())
	}
	return cmdutil.GetExitStatus(err)
}

// resolvePath returns name as a path for package os. An empty name stays empty.
func (e environment) resolvePath(name string) string {
	if name == "" || e.disk.WorkingDirectory == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(e.disk.WorkingDirectory, name)
}

const maxCheckNameBytes = 60

var checkNamePattern = regexp.MustCompile(`^[A-Za-z0-9]+([ ./_-][A-Za-z0-9]+)*$`)

// policyOptions are the flags that preview, review and serve share.
type policyOptions struct {
	policy bot.Policy
	failOn *cmdutil.Choice[finding.Severity]
}

func addPolicyFlags(cmd *cobra.Command, env environment) *policyOptions {
	o := &policyOptions{policy: bot.Policy{Disk: env.disk}, failOn: cmdutil.AddFailOnFlag(cmd, "error")}
	cmd.Flags().StringVar(&o.policy.CheckName, "name", "vzone",
		"The name of the check; two reviews of one pull request need different names")
	cmdutil.AddCRDFlag(cmd, &o.policy.Flags)
	cmdutil.AddVersionFlags(cmd, &o.policy.Flags)
	cmdutil.AddInventoryFlag(cmd, &o.policy.Flags)
	cmdutil.AddMachineControllerFlag(cmd, &o.policy.Flags)
	cmdutil.AddCoverageFlags(cmd, &o.policy.Flags)
	return o
}

// buildPolicy must be called after the flags are parsed.
func (o *policyOptions) buildPolicy() (bot.Policy, error) {
	policy := o.policy
	policy.FailureThreshold = uint8(o.failOn.GetValue())
	if !checkNamePattern.MatchString(policy.CheckName) || len(policy.CheckName) > maxCheckNameBytes {
		return policy, fmt.Errorf("--name must be words of letters and digits, at most %d characters in total, got %q",
			maxCheckNameBytes, policy.CheckName)
	}
	return policy, nil
}

// getExitError returns the error that selects the exit status of a review that ran.
func getExitError(hasFailed bool) error {
	if hasFailed {
		return cmdutil.ErrFindings
	}
	return nil
}
