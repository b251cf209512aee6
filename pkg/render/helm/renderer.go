// Package helm renders charts with Helm's SDK, and maps their output to the values and lines that set each field.
package helm

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Renderer makes a unit of each release that the flags or the configuration define, and renders any other chart that
// is not a dependency with its default values.
type Renderer struct{}

var _ render.Renderer = Renderer{}

// IsEntryFile implements [render.Renderer].
func (Renderer) IsEntryFile(baseName string) bool { return baseName == metadataName }

// IsChart reports whether the real directory contains a chart.
func IsChart(r *render.Repository, directory string) bool { return r.HasEntry(directory, metadataName) }

// FindKeepPolicy returns why Helm does not delete object with its release, or "".
func FindKeepPolicy(object manifest.Node) string {
	if strings.EqualFold(strings.TrimSpace(object.Get("metadata", "annotations", "helm.sh/resource-policy").GetText()), "keep") {
		return "it has the annotation helm.sh/resource-policy: keep"
	}
	return ""
}

// FindHook returns why object is not part of its release, but is deleted and created again, or "".
func FindHook(object manifest.Node) string {
	if object.Get("metadata", "annotations", "helm.sh/hook").IsPresent() {
		return "it is a Helm hook"
	}
	return ""
}

// FindOptOut implements [render.OptOutFinder].
func (Renderer) FindOptOut(unit *render.Unit, object manifest.Node) string {
	if unit.Tool != "helm" {
		return ""
	}
	return FindKeepPolicy(object)
}

// DiscoverUnits implements [render.Renderer].
func (Renderer) DiscoverUnits(ctx context.Context, env *render.Environment, files []source.File) (render.Discovery, error) {
	discovery := render.Discovery{OwnedPaths: map[string]bool{}}
	isDependency := map[string]bool{}
	var entryFiles []source.File
	var ignoredPaths []string
	for _, file := range files {
		isArchive := file.IsNamed && path.Ext(file.Name) == ".tgz"
		if file.Root == nil || !isArchive && path.Base(file.Name) != metadataName {
			continue
		}
		location := locateEntryFile(file)
		c := loadChart(ctx, env.GetRepository(file.Root), location.RealName, location.IsDirectory)
		entryFiles = append(entryFiles, file)
		discovery.OwnedPaths[file.RealName] = true
		ignoredPaths = append(ignoredPaths, c.ignoredPaths...)
		for _, input := range c.inputs {
			discovery.OwnedPaths[input.RealName] = true
			isDependency[input.RealName] = isDependency[input.RealName] || input.RealName != c.entry.RealName
		}
	}
	addIgnoredTemplates(discovery.OwnedPaths, ignoredPaths, files)
	for _, file := range entryFiles {
		units, err := listReleases(ctx, env.GetRepository(file.Root), file, isDependency[file.RealName])
		if err != nil {
			return discovery, err
		}
		for _, unit := range units {
			for _, input := range unit.Inputs {
				discovery.OwnedPaths[input.RealName] = true
			}
		}
		discovery.Units = append(discovery.Units, units...)
	}
	return discovery, ctx.Err()
}

func locateEntryFile(file source.File) render.Location {
	if path.Base(file.Name) == metadataName {
		return render.Location{RealName: vfs.GetParent(file.RealName), IsDirectory: true}
	}
	return render.Location{RealName: file.RealName}
}

// addIgnoredTemplates adds to ownedPaths those of files that are templates which Helm ignores.
func addIgnoredTemplates(ownedPaths map[string]bool, ignoredPaths []string, files []source.File) {
	ignoredPaths = slices.DeleteFunc(ignoredPaths, func(name string) bool { return !strings.Contains(name, "/templates/") })
	for _, file := range files {
		if slices.ContainsFunc(ignoredPaths, func(name string) bool { return vfs.IsInDirectory(file.RealName, name) }) {
			ownedPaths[file.RealName] = true
		}
	}
}

// listReleases returns the units of the chart of entryFile.
func listReleases(ctx context.Context, r *render.Repository, entryFile source.File, isDependency bool) ([]*render.Unit, error) {
	location := locateEntryFile(entryFile)
	c := loadChart(ctx, r, location.RealName, location.IsDirectory)
	overrides := slices.DeleteFunc(r.ListOverrides(location.RealName, location.IsDirectory), func(t config.Templates) bool {
		return !t.HasRelease()
	})
	isSubchart := path.Base(vfs.GetParent(location.RealName)) == "charts" && isDependency
	switch {
	case c.top.metadata.Get("type").GetText() == "library", isSubchart, isDependency && len(overrides) == 0:
		return nil, nil
	case len(overrides) == 0:
		overrides = []config.Templates{{}}
	}
	var units []*render.Unit
	for _, settings := range overrides {
		release, err := newRelease(r, c, settings)
		if err != nil {
			return nil, err
		}
		unit := NewUnit(ctx, r, location, release)
		unit.Key = entryFile.Root.GetKey(entryFile.Root.GetDisplayName(location.RealName))
		unit.Root = entryFile.Root
		unit.ScopeRoot = unit.Key
		if len(overrides) > 1 {
			unit.Variant = cmp.Or(settings.ReleaseName, strings.Join(settings.ValuesFiles, ", "), fmt.Sprint(len(units)+1))
			unit.ScopeRoot += " (" + unit.Variant + ")"
		}
		units = append(units, unit)
	}
	return units, nil
}

// newRelease returns the release of c with settings, which the flags override.
func newRelease(r *render.Repository, c *chart, settings config.Templates) (Release, error) {
	flags := r.Config.Flags
	release := Release{Name: cmp.Or(flags.ReleaseName, settings.ReleaseName, "release-name")}
	for _, name := range settings.ValuesFiles {
		file, problem := r.ReadConfiguredFile(name)
		release.AddValuesFile(c.node, name, file, problem)
	}
	addAssignments := func(assignments []config.Assignment) {
		for _, assignment := range assignments {
			release.Values = append(release.Values, NewAssignedValues(SyntaxSet, assignment.Text, assignment.Node))
		}
	}
	addAssignments(settings.Values)
	for _, name := range flags.ValuesFiles {
		file, problem := r.ReadFlagFile(name)
		if problem != nil {
			return release, fmt.Errorf("--values %s: %w", name, problem)
		}
		release.Values = append(release.Values, NewFileValues(file))
	}
	addAssignments(flags.Values)
	release.usesDefaults = len(release.Values) == 0 && release.Failure == nil
	return release, nil
}
