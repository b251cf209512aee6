package render

import (
	"context"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// The objects that deliver a named path may be anywhere in its repository.

// side is the units of one input.
type side struct {
	// units are those of the whole repository if isNamed is set. namedSeeds then has the top-level units of the input.
	units, namedSeeds []*Unit
	// isNamed is keyed by real name.
	isNamed      map[string]bool
	isComparison bool
}

func indexRealNames(files []source.File) map[string]bool {
	isListed := make(map[string]bool, len(files))
	for _, file := range files {
		isListed[file.RealName] = file.RealName != ""
	}
	return isListed
}

// listRepositoryFiles returns all files of the git repository of seeds, if an object outside namedFiles may deliver one
// of them. Otherwise it returns nil.
func (e *Environment) listRepositoryFiles(ctx context.Context, namedFiles []source.File, seeds []*Unit) []source.File {
	root := e.findPartialRoot(namedFiles)
	if root == nil || !e.Input.HasSharedPaths && !slices.ContainsFunc(seeds, e.needsDelivery) {
		return nil
	}
	// Discovery returns the error of ctx, and a file that was not prefetched is fetched when it is read.
	files, _ := e.Input.ListDirectory(ctx, root, root.RepositoryRoot)
	isNamed := indexRealNames(namedFiles)
	otherFiles := slices.DeleteFunc(slices.Clone(files), func(file source.File) bool { return isNamed[file.RealName] })
	_ = root.FS.PrefetchFiles(ctx, source.ListNames(otherFiles))
	mayDeliver := parallel.MapItems(otherFiles, func(file source.File) bool {
		content, problem := file.ReadContent(e.Limits)
		return problem == nil && e.MayContainDelivery(content.Text)
	})
	if !slices.Contains(mayDeliver, true) {
		return nil
	}
	return files
}

// findPartialRoot returns a root of namedFiles, if they are a part, but not the whole, of one git repository.
func (e *Environment) findPartialRoot(namedFiles []source.File) (root *source.Root) {
	if e.Input.IsCopy || e.Input.Checkout != "" {
		return nil
	}
	for _, file := range namedFiles {
		isWhole := file.Root != nil && !file.IsNamed && file.Root.RealName == file.Root.RepositoryRoot
		if isWhole || file.IsStream || root != nil && file.Root != nil && file.Root.RepositoryRoot != root.RepositoryRoot {
			return nil
		}
		if root == nil {
			root = file.Root
		}
	}
	if root == nil && e.Input.HasSharedPaths { // only the other side has the named files
		root, _ = e.Input.NewRoot(".") // without it, nothing is searched
	}
	if root == nil || !isVersioned(root) {
		return nil
	}
	return root
}

// isVersioned reports whether root is in a commit or in a git work tree, as opposed to any directory.
func isVersioned(root *source.Root) bool {
	_, err := root.FS.Stat(vfs.JoinPath(root.RepositoryRoot, ".git"))
	return err == nil || root.RepositoryRoot == "/"
}

// needsDelivery reports whether seed is a chart, a file of values or a template that the user has given no values.
func (e *Environment) needsDelivery(seed *Unit) bool {
	if flags := e.Config.Flags; flags.HasRelease() || len(flags.Variables)+len(flags.VarFiles) > 0 {
		return false
	}
	isIncomplete := func(text string) bool { return strings.Contains(text, "${") || strings.Contains(text, "{{") }
	if seed.IsRendered() {
		return seed.UsesDefaults || slices.ContainsFunc(seed.Inputs, func(input Input) bool { return isIncomplete(input.File.Text) })
	}
	text := seed.GetText()
	return seed.MayDeliver || isIncomplete(text) || !strings.Contains(text, "apiVersion") && !e.IsRelevant(text)
}

// addAffectedUnits adds the delivered units that the named files affect to isAffected, and returns that.
func (s *side) addAffectedUnits(isAffected map[UnitID]bool) map[UnitID]bool {
	for _, unit := range s.units {
		if unit.Delivery != nil && (s.isNamed == nil || readsNamedFile(unit, s.isNamed)) {
			isAffected[unit.GetID()] = true
		}
	}
	return isAffected
}

// selectUnits returns the affected units, and the named seeds that none of them replaces. For a comparison it adds an
// empty unit for each other delivery and root, because their policies apply.
func (s *side) selectUnits(isAffected map[UnitID]bool) (units []*Unit) {
	if s.isNamed == nil {
		return s.units
	}
	isRepresented := map[*Delivery]bool{}
	isOwned := map[string]bool{}
	for _, unit := range s.units {
		switch {
		case isAffected[unit.GetID()]:
			units = append(units, unit)
			unit.addOwnedPaths(isOwned)
		case !s.isComparison || isRepresented[unit.Delivery] || unit.Delivery == nil && s.isNamed[unit.RealName]:
		case unit.Delivery != nil || unit.MayDeliver && unit.IsRendered():
			isRepresented[unit.Delivery] = unit.Delivery != nil
			units = append(units, &Unit{
				Name: unit.Name, Variant: "outside", ScopeRoot: unit.ScopeRoot, Delivery: unit.Delivery,
				Job: Output{File: &manifest.File{Name: unit.Name}}, Digest: "outside", MayDeliver: true,
			})
		}
	}
	isReplaced := newOwnershipTest(s.namedSeeds, func(realName string) bool { return isOwned[realName] })
	return sortUnits(append(units, slices.DeleteFunc(slices.Clone(s.namedSeeds), isReplaced)...))
}

// readsNamedFile reports whether unit reads a named file, or is delivered through one.
func readsNamedFile(unit *Unit, isNamed map[string]bool) bool {
	isNamedInput := func(input Input) bool { return isNamed[input.RealName] }
	if isNamed[unit.RealName] || slices.ContainsFunc(unit.Inputs, isNamedInput) {
		return true
	}
	return unit.Delivery != nil && readsNamedFile(unit.Delivery.Source, isNamed)
}
