package vzone

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Options configure a Linter. Every field is optional.
type Options struct {
	// Catalog and Tools default to the built-in ones, and Limits to [manifest.LocalLimits].
	Catalog *rule.Catalog
	Tools   *render.Tools
	Limits  manifest.Limits
	// Config's file names are not read. [Options.ReadSettings] reads them into CRDs, Baseline and Inventory.
	Config config.Config
	// FlagFS has the files that Config.Flags names. It defaults to the disk.
	FlagFS    vfs.FS
	CRDs      []*schema.Definition
	Baseline  finding.Baseline
	Inventory *inventory.Inventory
	// ReportProgress is called concurrently after each unit is loaded.
	ReportProgress func(loadedCount, totalCount int)
}

// Settings is a configuration with the file system that contains the files it names.
type Settings struct {
	config.Config
	FS vfs.FS
}

// ReadSettings returns o with the settings of a repository and the files that they name. Those of flags take
// precedence, and CRDs are combined. In flags, [os.DevNull] selects no baseline or no Inventory.
func (o Options) ReadSettings(ctx context.Context, repository, flags Settings) (Options, error) {
	o.Config = repository.Config
	o.Config.Flags = flags.Flags
	o.FlagFS = flags.FS
	o.Config.FlagVersions = flags.FlagVersions
	o.Config.StrictCoverage = repository.StrictCoverage || flags.StrictCoverage
	o.Config.MachineControllerVersion = cmp.Or(flags.MachineControllerVersion, repository.MachineControllerVersion)

	var errs []error
	for _, settings := range []Settings{repository, flags} {
		crds, err := loader.ReadCRDs(ctx, settings.FS, settings.CRDs, cmp.Or(o.Limits, manifest.LocalLimits))
		o.CRDs = append(o.CRDs, crds...)
		errs = append(errs, err)
	}
	selectFile := func(repositoryName, flagName string) (vfs.FS, string) {
		switch flagName {
		case "":
			return repository.FS, repositoryName
		case os.DevNull:
			return nil, ""
		}
		return flags.FS, flagName
	}
	var baselineErr, inventoryErr error
	if fsys, name := selectFile(repository.Baseline, flags.Baseline); name != "" {
		o.Baseline, baselineErr = config.ReadBaseline(fsys, name)
	}
	if fsys, name := selectFile(repository.Inventory, flags.Inventory); name != "" {
		o.Inventory, inventoryErr = config.ReadInventory(fsys, name)
	}
	return o, errors.Join(append(errs, baselineErr, inventoryErr)...)
}
