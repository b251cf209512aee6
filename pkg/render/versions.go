package render

import (
	"cmp"
	"path"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// pinVersions sets the Pins of each unit that matches an override with a version. Later overrides take precedence over
// earlier ones, and flags over all. It returns units.
func (e *Environment) pinVersions(units []*Unit) []*Unit {
	overrides := slices.DeleteFunc(slices.Clone(e.Config.Overrides), func(override config.Override) bool {
		return !slices.ContainsFunc(override.Versions[:], target.Release.IsKnown)
	})
	if len(overrides) == 0 || e.configDirectory == "" {
		return units
	}
	for _, override := range overrides {
		patterns := source.ParsePatterns(e.configDirectory, override.Paths)
		isMatch := func(realName string) bool { return realName != "" && patterns.IsMatch(realName, false) }
		for _, unit := range units {
			if slices.ContainsFunc(unit.listPinnedPaths(), isMatch) {
				pins := cmp.Or(unit.Pins, &e.Config.Versions).ApplyOverrides(override.Versions)
				unit.Pins = new(pins.ApplyOverrides(e.Config.FlagVersions))
			}
		}
	}
	return units
}

// listPinnedPaths returns the real names by which an override can set the versions of u: its own file, the values files
// outside its chart, and the file of the object that delivers it or that generates that object.
func (u *Unit) listPinnedPaths() []string {
	realNames := []string{u.RealName}
	if u.HasTemplates {
		for _, input := range u.Inputs {
			if !vfs.IsInDirectory(input.RealName, path.Dir(u.RealName)) {
				realNames = append(realNames, input.RealName)
			}
		}
	}
	for d := u.Delivery; d != nil; d = d.Parent {
		if d.Source.RealName != "" {
			return append(realNames, d.Source.RealName)
		}
	}
	return realNames
}
