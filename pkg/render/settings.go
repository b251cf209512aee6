package render

import (
	"path"
	"path/filepath"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/source"
)

// ValuesHint ends the message about a chart that needs values.
const ValuesHint = "; pass them with --values or --set, or under `overrides` in .vzone.yaml"

// applyOwnSettings returns e with the overrides and repositories that input has, if it is one side of a change. A side
// without any has those of e, so that adding the first ones changes nothing.
func (e *Engine) applyOwnSettings(input source.Input) *Engine {
	if !input.HasSharedPaths || input.Checkout != "" || e.Config.FileName == "" {
		return e
	}
	own, _ := config.ReadConfig(input.FS, e.Config.FileName, nil) // the rules are not needed, and a bad file has no settings
	if len(own.Overrides)+len(own.Repositories) == 0 {
		return e
	}
	engine := new(*e)
	engine.Config.Overrides = own.Overrides
	engine.Config.Repositories = own.Repositories
	return engine
}

// ListOverrides returns the settings of each override whose paths match realName.
func (e *Environment) ListOverrides(realName string, isDirectory bool) (matches []config.Templates) {
	if e.configDirectory == "" {
		return nil
	}
	for _, override := range e.Config.Overrides {
		isConfigDirectory := realName == e.configDirectory && len(override.Paths) > 0 && path.Clean(override.Paths[0]) == "."
		if isConfigDirectory || source.ParsePatterns(e.configDirectory, override.Paths).IsMatch(realName, isDirectory) {
			matches = append(matches, override.Templates)
		}
	}
	return matches
}

// getConfiguredPath returns the absolute name on this side of a path of the configuration.
func (e *Environment) getConfiguredPath(name string) string {
	relativeName, err := filepath.Rel(e.Config.Directory, name)
	if err != nil {
		return name
	}
	return path.Join(e.configDirectory, filepath.ToSlash(relativeName))
}

// ReadConfiguredFile reads a file that the configuration names.
func (r *Repository) ReadConfiguredFile(name string) (*SourceFile, *manifest.Problem) {
	return r.ReadPath(r.getConfiguredPath(name))
}

// ReadFlagFile reads a file that a flag names. The old side of a change has its own version, if it has the file.
func (e *Environment) ReadFlagFile(name string) (*SourceFile, *manifest.Problem) {
	fsys := e.Input.FS
	realName, err := fsys.EvalSymlinks(name)
	if err != nil || filepath.IsAbs(name) {
		fsys = e.FlagFS
		realName, _ = fsys.EvalSymlinks(name) // reading reports the error
	}
	file, problem := source.ReadFile(fsys, name, e.Limits)
	if problem != nil {
		return nil, problem
	}
	return e.NewSourceFile(file, realName), nil
}
