package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cluster"
	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

// inputOptions contains the flags that select the manifests and the configuration of a command.
type inputOptions struct {
	environment
	filenames  []string
	configPath string
	// flagConfig contains the settings from flags, which take precedence over fileConfig.
	flagConfig config.Config
	// fileConfig is the configuration file. It is set by newLinter.
	fileConfig       config.Config
	hasInventoryFlag bool
	progress         loadProgress
	// cluster is nil for a command without --live.
	cluster     *clusterOptions
	getListMode func(*model.Kind) cluster.ListMode
}

func addInputFlags(cmd *cobra.Command, env environment) *inputOptions {
	o := &inputOptions{environment: env, getListMode: cluster.DefaultListMode}
	cmd.Flags().StringArrayVarP(&o.filenames, "filename", "f", nil,
		"A file or directory, or - for standard input; equivalent to an argument")
	cmd.Flags().StringVar(&o.configPath, "config", "",
		"The configuration file (default: the nearest "+config.FileName+")")
	cmdutil.AddCRDFlag(cmd, &o.flagConfig)
	cmdutil.AddTemplateFlags(cmd, &o.flagConfig.Flags)
	cmdutil.AddVersionFlags(cmd, &o.flagConfig)
	return o
}

func (o *inputOptions) addInventoryFlag(cmd *cobra.Command) {
	o.hasInventoryFlag = true
	cmdutil.AddInventoryFlag(cmd, &o.flagConfig)
}

func (o *inputOptions) addLiveFlags(cmd *cobra.Command) {
	o.cluster = addClusterFlags(cmd, "Read the cluster instead of files")
	o.cluster.addSelectionFlags(cmd)
}

func (o *inputOptions) isLive() bool { return o.cluster != nil && o.cluster.isLive }

// selectPaths returns args and the values of -f. They default to the configured paths, then to the working directory.
func (o *inputOptions) selectPaths(args []string) []string {
	return o.fileConfig.SelectPaths(slices.Concat(args, o.filenames))
}

func (o *inputOptions) newDiskInput(paths []string) source.Input {
	return source.Input{FS: o.disk, Paths: paths, Stdin: o.In}
}

// validateWritable returns an error if the input that args and the flags select cannot be edited in place.
func (o *inputOptions) validateWritable(args []string) error {
	if o.isLive() || slices.Contains(o.selectPaths(args), source.StdinPath) {
		return errors.New("only files can be changed in place, not standard input or a cluster")
	}
	return nil
}

// newLinter validates the cluster flags, reads o.fileConfig, and returns a linter for the combined settings.
func (o *inputOptions) newLinter(ctx context.Context) (*vzone.Linter, error) {
	if o.cluster != nil {
		if err := o.cluster.validateFlags(); err != nil {
			return nil, err
		}
	}
	configPath := cmp.Or(o.configPath, config.FindFile(o.disk))
	fileConfig, err := config.ReadConfig(o.disk, configPath, o.catalog.ListRuleNames())
	if err != nil {
		return nil, err
	}
	if !o.hasInventoryFlag {
		fileConfig.Inventory = ""
	}
	o.fileConfig = fileConfig
	options := vzone.Options{Catalog: o.catalog, ReportProgress: o.progress.recordCounts}
	options, err = options.ReadSettings(ctx,
		vzone.Settings{Config: o.fileConfig, FS: o.disk}, vzone.Settings{Config: o.flagConfig, FS: o.disk})
	if err != nil {
		return nil, err
	}
	return vzone.NewLinter(options)
}

// loadWorkspace loads the files that args and -f select or, with --live, the objects of the cluster.
func (o *inputOptions) loadWorkspace(ctx context.Context, args []string) (*vzone.Linter, *loader.Workspace, error) {
	linter, err := o.newLinter(ctx)
	if err != nil {
		return nil, nil, err
	}
	var workspace *loader.Workspace
	switch {
	case !o.isLive():
		workspace, err = o.loadFiles(ctx, linter, o.selectPaths(args))
	case len(args)+len(o.filenames) > 0:
		err = errors.New("--live reads the cluster and takes no path; use `diff --live` to compare files with it")
	default:
		workspace, err = o.loadCluster(ctx, linter)
	}
	return linter, workspace, err
}

func (o *inputOptions) loadFiles(ctx context.Context, linter *vzone.Linter, paths []string) (*loader.Workspace, error) {
	stopProgress := o.startLoadProgress()
	defer stopProgress()
	return linter.LoadWorkspace(ctx, o.newDiskInput(paths))
}

func (o *inputOptions) loadCluster(ctx context.Context, linter *vzone.Linter) (*loader.Workspace, error) {
	client, namespace, err := o.cluster.newClient()
	if err != nil {
		return nil, err
	}
	stopProgress := o.startProgress(func() string { return "Reading the cluster" })
	defer stopProgress()
	return client.LoadWorkspace(ctx, linter.Loader, o.cluster.getSelection(namespace), o.getListMode)
}

func (o *inputOptions) startLoadProgress() (stop func()) {
	o.progress.resetCounts() // lint --fix loads once per round
	return o.startProgress(o.progress.formatLine)
}
