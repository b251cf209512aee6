// Package vzone is the library entry point. It connects the stages:
//
//	vfs.FS → render.Engine → loader.Workspace → check.Checker → finding.Result
//
// Each stage takes a context and returns an immutable value, and none changes the state of the process.
package vzone

import (
	"cmp"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/check"
	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/rewrite"
	"github.com/kubectl-vzone/vzone/pkg/tags"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Linter loads, checks and edits manifests. It is immutable and safe for concurrent use.
type Linter struct {
	// Checker provides LintWorkspace, DiffWorkspaces, ReviewChange and CheckTags.
	*check.Checker
	Engine   *render.Engine
	Loader   *loader.Loader
	Rewriter *rewrite.Rewriter
	Config   config.Config
}

// NewLinter returns a linter with options. The zero Options select the defaults.
func NewLinter(options Options) (*Linter, error) {
	isLegacyController, err := tags.IsLegacyController(options.Config.MachineControllerVersion)
	if err != nil {
		return nil, err
	}
	if options.Catalog == nil {
		options.Catalog = builtin.NewCatalog()
	}
	if options.Tools == nil {
		options.Tools = new(builtin.NewTools())
	}
	limits := cmp.Or(options.Limits, manifest.LocalLimits)
	registry := model.NewRegistry(options.Catalog.Kinds).AddCRDs(options.CRDs)
	engine := &render.Engine{
		Tools: *options.Tools, Limits: limits, Config: options.Config, FlagFS: cmp.Or[vfs.FS](options.FlagFS, vfs.Disk{}),
		IsRelevant: registry.MayContainPrimaryKind, HasVSphereContent: registry.HasVSphereContent,
		APIVersions: registry.ListAPIVersions(),
	}
	checker := &check.Checker{
		Catalog: options.Catalog, Severities: options.Config.Severities, Baseline: options.Baseline,
		Inventory: options.Inventory, IsLegacyController: isLegacyController,
	}
	pins := options.Config.Versions.ApplyOverrides(options.Config.FlagVersions)
	return &Linter{
		Checker: checker,
		Engine:  engine,
		Loader: &loader.Loader{
			Registry: registry, Limits: limits, Tools: engine.Tools, Pins: &pins, ReportProgress: options.ReportProgress,
		},
		Rewriter: &rewrite.Rewriter{Engine: engine, Checker: checker},
		Config:   options.Config,
	}, nil
}

// FreezeSettings returns a linter that renders both sides of a change with the overrides and repositories of l.Config.
func (l *Linter) FreezeSettings() *Linter {
	frozen := new(*l)
	frozen.Engine = new(*l.Engine)
	frozen.Engine.Config.FileName = ""
	return frozen
}

// IsFailure reports whether result has a finding of at least threshold or, with strict coverage, an unchecked input.
func (l *Linter) IsFailure(result finding.Result, threshold finding.Severity) bool {
	return slices.ContainsFunc(result.Findings, func(f *finding.Finding) bool {
		return f.Severity >= threshold || f.IsUnchecked && !f.IsRepair && l.Config.StrictCoverage
	})
}
