// Package bot reviews one change request with the pipeline of package vzone. It defines no rules.
package bot

import (
	"context"
	"fmt"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/suppress"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

// Policy contains the operator's settings, which a pull request cannot change.
type Policy struct {
	// CheckName also distinguishes the comments of several bots on one pull request.
	CheckName string
	// FailureThreshold is a [finding.Severity] as a number, so that a worker process can decode it from JSON.
	FailureThreshold uint8
	// Flags take precedence over the repository's configuration. They name files on Disk.
	Flags config.Config
	Disk  vfs.Disk
}

// NewLinter returns a linter with p.Flags and the configuration file configName of fsys. configName may be "".
func (p Policy) NewLinter(ctx context.Context, fsys vfs.FS, configName string) (*vzone.Linter, error) {
	repositoryConfig, err := readConfig(fsys, configName)
	if err != nil {
		return nil, err
	}
	return p.newConfiguredLinter(ctx, vzone.Settings{Config: repositoryConfig, FS: fsys})
}

var getCatalog = sync.OnceValue(builtin.NewCatalog)

func readConfig(fsys vfs.FS, name string) (config.Config, error) {
	return config.ReadConfig(fsys, name, getCatalog().ListRuleNames())
}

func (p Policy) newConfiguredLinter(ctx context.Context, repository vzone.Settings) (*vzone.Linter, error) {
	options := vzone.Options{Catalog: getCatalog(), Limits: manifest.RemoteLimits}
	options, err := options.ReadSettings(ctx, repository, vzone.Settings{Config: p.Flags, FS: p.Disk})
	if err != nil {
		return nil, err
	}
	return vzone.NewLinter(options)
}

// NewDiskInput returns the input for name on p.Disk. It disables .gitignore, which usually matches rendered files.
func (p Policy) NewDiskInput(name string) source.Input {
	return source.Input{FS: p.Disk, Paths: []string{name}, IncludeIgnored: true, IsCopy: true}
}

// EvaluateChange runs the rules of linter on comparison, and applies the waivers among labels.
func (p Policy) EvaluateChange(
	ctx context.Context, linter *vzone.Linter, comparison *diff.Comparison, labels Labels,
) (*report.Comment, error) {
	result, err := linter.ReviewChange(ctx, comparison)
	if err != nil {
		return nil, err
	}
	comment := p.newComment(result)
	comment.ChangedZoneLayouts = zones.FindChangedLayouts(comparison)
	comment.AddMachineCounts(comparison)
	applyWaivers(comment, labels)
	for _, s := range suppress.ListAddedSuppressions(comparison.Before, comparison.After) {
		location := fmt.Sprintf("%s:%d", s.Position.File, s.Position.Line)
		comment.Notices = append(comment.Notices, fmt.Sprintf("%s adds a suppression of %s on %s.",
			report.FormatCodeSpan(location), report.FormatCodeSpan(s.Rule), report.FormatCodeSpan(s.Target)))
	}
	comment.HasFailed = linter.IsFailure(comment.Result.Result, comment.FailureThreshold)
	return comment, nil
}

func (p Policy) newComment(result diff.Result) *report.Comment {
	const maxMarkerAndFooterBytes = 1000
	return &report.Comment{
		Result:           result,
		Catalog:          getCatalog(),
		FailureThreshold: finding.Severity(p.FailureThreshold),
		MaxBytes:         codehost.MaxCommentBytes - maxMarkerAndFooterBytes,
	}
}

// hasRelevantContent reports whether comment contains anything that concerns vSphere.
func hasRelevantContent(comment *report.Comment) bool {
	return len(comment.Notices)+len(comment.Blockers)+len(comment.Waivers) > 0 || comment.HasRelevantChange()
}
