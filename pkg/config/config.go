// Package config reads the files that users keep for vzone: the configuration, the baseline and the Inventory.
package config

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// FileName is the base name of a configuration file.
const FileName = ".vzone.yaml"

//go:embed formats.yaml
var formatsText string

var formats = schema.NewLibrary(formatsText)

// Config is the settings of a repository, or those of the flags. Its paths are relative to the working directory.
type Config struct {
	Paths, CRDs         []string
	Inventory, Baseline string
	// Exclude has patterns in the syntax of .gitignore, relative to Directory, which contains the configuration file.
	Exclude   []string
	Directory string
	// FileName is the configuration file, or empty.
	FileName string
	// Severities is keyed by rule name. The zero severity turns a rule off.
	Severities               map[string]finding.Severity
	StrictCoverage           bool
	MachineControllerVersion string
	Overrides                []Override
	Repositories             []Repository
	// Versions apply to every path, unless Overrides differ. FlagVersions take precedence over both.
	Versions, FlagVersions target.Pins
	// Flags take precedence over Overrides.
	Flags Templates
}

// SelectPaths returns namedPaths if there are any, then the configured paths, and otherwise the working directory.
func (c Config) SelectPaths(namedPaths []string) []string {
	switch {
	case len(namedPaths) > 0:
		return namedPaths
	case len(c.Paths) > 0:
		return slices.Clone(c.Paths)
	}
	return []string{"."}
}

// FindFile returns the name of the nearest configuration file from the working directory of fsys up to the root of
// its repository, or "".
func FindFile(fsys vfs.FS) string {
	directory, err := fsys.EvalSymlinks(".")
	if err != nil {
		return ""
	}
	root := fsys.FindRepositoryRoot(directory)
	for name := FileName; ; name = path.Join("..", name) {
		if _, err := fsys.Stat(name); !errors.Is(err, fs.ErrNotExist) {
			return name
		}
		if len(directory) <= len(root) {
			return ""
		}
		directory = path.Dir(directory)
	}
}

// ReadConfig reads the configuration file name, which may refer to ruleNames. An empty name returns the defaults.
func ReadConfig(fsys vfs.FS, name string, ruleNames []string) (Config, error) {
	if name == "" {
		return Config{}, nil
	}
	root, err := readSettings(fsys, name, "Config")
	if err != nil {
		return Config{}, err
	}
	directory := filepath.Dir(name)
	var resolvePath pathResolver = func(n manifest.Node) string {
		if n.IsEmpty() || filepath.IsAbs(n.GetText()) {
			return n.GetText()
		}
		return filepath.ToSlash(filepath.Join(directory, n.GetText()))
	}
	config := Config{
		Paths:                    resolvePath.resolveList(root.Get("paths")),
		CRDs:                     resolvePath.resolveList(root.Get("crds")),
		Inventory:                resolvePath(root.Get("inventory")),
		Baseline:                 resolvePath(root.Get("baseline")),
		FileName:                 name,
		Exclude:                  root.Get("exclude").GetStrings(),
		Directory:                filepath.ToSlash(directory),
		StrictCoverage:           root.Get("strictCoverage").IsTrue(),
		MachineControllerVersion: root.Get("machineControllerVersion").GetText(),
	}
	for n := range root.Get("overrides").IterateItems() {
		config.Overrides = append(config.Overrides, parseOverride(n, resolvePath))
	}
	for n := range root.Get("repositories").IterateItems() {
		config.Repositories = append(config.Repositories, parseRepository(n, resolvePath))
	}
	config.Severities, err = parseSeverities(root.Get("rules"), ruleNames)
	return config, errors.Join(err, config.readVersions(root))
}

func parseSeverities(rules manifest.Node, ruleNames []string) (map[string]finding.Severity, error) {
	severities := map[string]finding.Severity{}
	var errs []error
	for n := range rules.IterateFields() {
		name := n.GetKey()
		severity, err := finding.ParseSeverity(n.GetText())
		isOff := n.GetText() == "off" || n.GetText() == "false" // YAML 1.1 reads an unquoted off as false
		switch {
		case !slices.Contains(ruleNames, name):
			hint := suggest.FindNearestMatch(name, ruleNames).FormatHint()
			errs = append(errs, schema.NewNodeError(n, "there is no rule %q%s", name, hint))
		case err != nil && !isOff:
			errs = append(errs, schema.NewNodeError(n, "%s must be error, warning, info or off", name))
		}
		severities[name] = severity
	}
	return severities, errors.Join(errs...)
}

// ReadInventory reads the Inventory file name.
func ReadInventory(fsys vfs.FS, name string) (*inventory.Inventory, error) {
	file, err := readFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return inventory.ParseInventory(file)
}

func readFile(fsys vfs.FS, name string) (*manifest.File, error) {
	file, problem := source.ReadFile(fsys, name, schema.GetSettingsLimits())
	if problem != nil {
		return nil, fmt.Errorf("%s: %w", name, problem)
	}
	return file, nil
}

func readSettings(fsys vfs.FS, name, schemaName string) (manifest.Node, error) {
	file, err := readFile(fsys, name)
	if err != nil {
		return manifest.Node{}, err
	}
	return schema.ParseSettings(file, formats.GetSchema(schemaName))
}
