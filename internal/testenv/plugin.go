package testenv

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-vzone/vzone/pkg/cli"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/worker"
)

// RunPlugin runs kubectl-vzone with args.
func (e *Env) RunPlugin(args ...string) Outcome {
	e.Helper()
	if e.PluginPath != "" {
		return e.RunCommand(e.PluginPath, args...)
	}
	var stdout, stderr strings.Builder
	streams := genericiooptions.IOStreams{In: strings.NewReader(e.Stdin), Out: &stdout, ErrOut: &stderr}
	disk := vfs.Disk{WorkingDirectory: e.Directory}
	ctx := e.Context()
	if e.UsesWorker {
		var stopWorker func()
		ctx, stopWorker = worker.Enable(ctx)
		defer stopWorker()
	}
	status := cli.Run(ctx, append([]string{"kubectl-vzone"}, args...), streams, disk)
	return Outcome{stdout.String(), stderr.String(), status}
}

// RequireStatus runs the plugin, and requires that it exits with expectedStatus.
func (e *Env) RequireStatus(expectedStatus int, args ...string) Outcome {
	e.Helper()
	outcome := e.RunPlugin(args...)
	require.Equal(e, expectedStatus, outcome.Status, "%s%s", outcome.Stdout, outcome.Stderr)
	return outcome
}

// ReadReport runs the plugin with -o json, and requires that it could run.
func (e *Env) ReadReport(args ...string) (report Report) {
	e.Helper()
	outcome := e.RunPlugin(slices.Concat(args, []string{"-o", "json"})...)
	require.Less(e, outcome.Status, 2, outcome.Stderr)
	require.NoError(e, json.Unmarshal([]byte(outcome.Stdout), &report), outcome.Stdout)
	return report
}

// Report is the JSON output of lint, diff, zones or tags check.
type Report struct {
	Findings []Finding
	Summary  struct{ Objects, Files, OtherFiles, Errors, Warnings, NotChecked int }
	Changes  []struct {
		Kind, Name, Path, Type string
		Before, After          any
	}
	Impact      []struct{ Kind, Name, Effect, Message string }
	MachineSets []map[string]any
}

// Finding is a finding in JSON output.
type Finding struct {
	Rule, Severity, Message, File, Kind, Name, Path, ID string
	Line, Column                                        int
	Related                                             []Finding
	Fix                                                 *struct {
		Title string
		Edits []struct {
			File, Text                       string
			Line, Column, EndLine, EndColumn int
		}
	}
}

// ListErrorsAndWarnings returns "RULE FILE:LINE" for each of them.
func (r Report) ListErrorsAndWarnings() []string {
	lines := []string{}
	for _, f := range r.Findings {
		if f.Severity != "info" {
			lines = append(lines, fmt.Sprintf("%s %s:%d", f.Rule, f.File, f.Line))
		}
	}
	return lines
}

// FilterByRule returns the findings of ruleName.
func (r Report) FilterByRule(ruleName string) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Rule != ruleName })
}
