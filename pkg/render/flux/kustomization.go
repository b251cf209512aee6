package flux

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/render/kustomize"
	"github.com/kubectl-vzone/vzone/pkg/render/variables"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

func planKustomization(ctx context.Context, plan *render.Plan) (units []*render.Unit) {
	sourceRef := plan.GetSpec("sourceRef")
	gitRepository := findSource(ctx, plan, sourceRef)
	location := locatePath(plan, sourceRef, gitRepository, plan.GetSpec("path").GetText())
	if location.RealName != "" && !location.IsDirectory {
		location = render.Location{Reason: "its path is not a directory"}
	}
	if location.RealName != "" && !plan.Repository.IsExcluded(location.RealName, true) {
		units = listKustomizationUnits(ctx, plan, location, gitRepository)
	}
	if location.Reason != "" {
		unavailable := describeSource(plan, gitRepository,
			"path", "patches", "postBuild", "components", "targetNamespace", "namePrefix", "nameSuffix")
		unavailable.Node = sourceRef.Get("name")
		unavailable.Reason = location.Reason
		unavailable.AddUnits(plan.Environment, units, false)
		return []*render.Unit{plan.NewUnavailableUnit(unavailable)}
	}
	if set, isEnabled := readVariables(ctx, plan); isEnabled {
		isExempt := func(object manifest.Node) bool { return hasSetting(object, "substitute", "disabled") }
		substituter := variables.NewPostBuild(plan.Engine, set, isExempt)
		for _, unit := range units {
			unit.Substituter = substituter
		}
	}
	return units
}

func listKustomizationUnits(
	ctx context.Context, plan *render.Plan, location render.Location, gitRepository manifest.Node,
) (units []*render.Unit) {
	r, directory := plan.Repository, location.RealName
	edits := buildEdits(plan.GetSpec(), "patches", "images", "namePrefix", "nameSuffix")
	if namespace := plan.GetSpec("targetNamespace"); !namespace.IsEmpty() {
		edits.AddChildren(namespace.ToValue().SetKey("namespace"))
	}
	edits.AddChildren(kustomize.ListComponents(r, directory, plan.GetSpec()))
	addCommonMetadata(edits, plan.GetSpec())
	if kustomize.HasKustomization(r, directory) {
		return kustomize.ListUnits(ctx, r, directory, edits)
	}
	files, subdirectories := listResources(ctx, r, location, gitRepository)
	if len(edits.Children) > 0 {
		resources := manifest.NewList()
		for _, file := range files {
			subdirectories = append(subdirectories, file.RealName)
		}
		for _, realName := range slices.Sorted(slices.Values(subdirectories)) {
			resources.AddChildren(manifest.NewString(strings.TrimPrefix(realName, vfs.JoinPath(directory, ""))))
		}
		edits.AddChildren(resources.SetKey("resources"))
		return kustomize.ListUnits(ctx, r, directory, edits)
	}
	// Without edits, the kustomization that Flux generates only joins these, and kustomize would take quadratic time.
	for _, file := range files {
		units = append(units, r.NewPlainUnit(file))
	}
	for _, subdirectory := range subdirectories {
		units = append(units, kustomize.ListUnits(ctx, r, subdirectory, edits)...)
	}
	return units
}

// listResources returns what Flux lists in the kustomization that it generates for the directory at location.
func listResources(
	ctx context.Context, r *render.Repository, location render.Location, gitRepository manifest.Node,
) (files []source.File, subdirectories []string) {
	files = r.ListFiles(ctx, location.RealName, true)
	isIgnored := newIgnoreTest(r, location.Root, gitRepository)
	files = slices.DeleteFunc(files, func(file source.File) bool { return file.RealName != "" && isIgnored(file.RealName) })
	hasKustomization := map[string]bool{}
	for _, file := range files {
		if (kustomize.Renderer{}).IsEntryFile(path.Base(file.Name)) {
			hasKustomization[vfs.GetParent(file.RealName)] = true
		}
	}
	files = slices.DeleteFunc(files, func(file source.File) bool {
		var outermost string
		for directory := vfs.GetParent(file.RealName); len(directory) > len(location.RealName); directory = vfs.GetParent(directory) {
			if hasKustomization[directory] {
				outermost = directory
			}
		}
		if outermost != "" {
			subdirectories = append(subdirectories, outermost)
		}
		isYAML := path.Ext(file.Name) == ".yaml" || path.Ext(file.Name) == ".yml"
		return outermost != "" || file.Problem == nil && (!isYAML || r.IsEntryFile(path.Base(file.Name)))
	})
	slices.Sort(subdirectories)
	return files, slices.Compact(subdirectories)
}

// newIgnoreTest returns a function that reports whether the source, whose files are in root, omits a file.
func newIgnoreTest(r *render.Repository, root string, gitRepository manifest.Node) func(realName string) bool {
	sourcePatterns := source.ParsePatterns(root, strings.Split(gitRepository.Get("spec", "ignore").GetText(), "\n"))
	patternsByDirectory := map[string]source.Patterns{}
	var readPatterns func(directory string) source.Patterns
	readPatterns = func(directory string) source.Patterns {
		patterns, isRead := patternsByDirectory[directory]
		if isRead || !vfs.IsInDirectory(directory, root) {
			return patterns
		}
		if directory != root {
			patterns = readPatterns(vfs.GetParent(directory))
		}
		if file, problem := r.ReadPath(vfs.JoinPath(directory, ".sourceignore")); problem == nil {
			patterns = slices.Concat(patterns, source.ParsePatterns(directory, file.GetLines()))
		}
		patternsByDirectory[directory] = patterns
		return patterns
	}
	return func(realName string) bool {
		return slices.Concat(readPatterns(vfs.GetParent(realName)), sourcePatterns).IsMatch(realName, false)
	}
}

// readVariables returns the variables of postBuild, and whether Flux substitutes at all.
func readVariables(ctx context.Context, plan *render.Plan) (set variables.Set, isEnabled bool) {
	postBuild := plan.GetSpec("postBuild")
	set.ByName = map[string]variables.Variable{}
	for item := range postBuild.Get("substituteFrom").IterateItems() {
		data := findDataSource(ctx, plan, item)
		if data.isIncomplete() && (data.root.IsPresent() || !item.Get("optional").IsTrue()) {
			set.HasUnknownSource = true
		}
		for name, entry := range data.listEntries() {
			set.ByName[name] = variables.Variable{
				Value: strings.ReplaceAll(entry.text, "\n", ""), Node: entry.node, IsSecret: data.isSecret, IsUnknown: !entry.isKnown,
			}
		}
	}
	for field := range postBuild.Get("substitute").IterateFields() {
		set.ByName[field.GetKey()] = variables.Variable{
			Value: strings.ReplaceAll(field.GetText(), "\n", ""), Node: field, IsSecret: field.IsSecret(),
		}
	}
	return set, len(set.ByName) > 0 || set.HasUnknownSource || postBuild.Get("substituteStrategy").GetText() == "Always"
}
