package render

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// expansion follows the deliveries of one side. A seed is a top-level unit, as found without regard to deliveries.
// It stays a unit unless a delivery reads it.
type expansion struct {
	*Environment
	// outputs has the units that were rendered, those of the other side included.
	outputs      map[outputKey]*Output
	looseObjects *objectIndex
	// ownerCounts has, by real name, the number of current trees that read a file.
	ownerCounts map[string]int
	// treesBySeed is keyed by the real name of the seed.
	treesBySeed                   map[string]*deliveryTree
	deliveryCount, recursionCount int
}

// followDeliveries returns seeds with the units that their deliveries render, and without those that these read.
func (e *Environment) followDeliveries(ctx context.Context, seeds, otherUnits []*Unit) []*Unit {
	if !slices.ContainsFunc(seeds, func(unit *Unit) bool { return unit.MayDeliver }) {
		return seeds
	}
	x := &expansion{
		Environment: e, outputs: map[outputKey]*Output{}, ownerCounts: map[string]int{},
		treesBySeed: map[string]*deliveryTree{},
	}
	for _, unit := range otherUnits {
		x.recordOutput(unit)
	}
	trees := x.listTrees(ctx, seeds)
	for hasChanged := true; hasChanged; {
		hasChanged = false
		for _, tree := range trees {
			if !tree.isCurrent && x.ownerCounts[tree.seedName] == 0 && ctx.Err() == nil {
				x.activateTree(ctx, tree)
				hasChanged = true
			}
		}
	}
	isReplaced := newOwnershipTest(seeds, func(realName string) bool { return x.ownerCounts[realName] > 0 })
	units := slices.DeleteFunc(slices.Clone(seeds), isReplaced)
	for _, tree := range trees {
		if tree.isCurrent {
			units = append(units, tree.units...)
		}
	}
	return sortUnits(units)
}

// newOwnershipTest returns a function that reports whether a delivery reads a seed, or the top-level unit it is part of.
func newOwnershipTest(seeds []*Unit, isOwned func(realName string) bool) func(*Unit) bool {
	isOwnedRoot := map[string]bool{}
	for _, seed := range seeds {
		if seed.ScopeRoot != "" && seed.ScopeRoot == seed.Key && isOwned(seed.RealName) {
			isOwnedRoot[seed.ScopeRoot] = true
		}
	}
	return func(seed *Unit) bool {
		if seed.ScopeRoot == "" {
			return isOwned(seed.RealName)
		}
		return isOwnedRoot[seed.ScopeRoot]
	}
}

// listTrees returns a tree for each top-level unit that may contain a delivery. One that is likely to deliver another
// comes first, which saves the expansion of that one.
func (x *expansion) listTrees(ctx context.Context, seeds []*Unit) (trees []*deliveryTree) {
	var looseFiles []*Unit
	unitsByRoot := map[string][]*Unit{}
	for _, seed := range seeds {
		if seed.ScopeRoot != "" {
			unitsByRoot[seed.ScopeRoot] = append(unitsByRoot[seed.ScopeRoot], seed)
			continue
		}
		looseFiles = append(looseFiles, seed)
		x.shareContent(seed)
		if seed.MayDeliver {
			trees = append(trees, &deliveryTree{seedName: seed.RealName, seeds: []*Unit{seed}})
		}
	}
	x.looseObjects = newObjectIndex(x, looseFiles)
	x.nameInstallations(ctx, trees)
	for root, units := range unitsByRoot {
		if slices.ContainsFunc(units, func(unit *Unit) bool { return unit.MayDeliver }) {
			top := units[max(0, slices.IndexFunc(units, func(unit *Unit) bool { return unit.Key == root }))]
			trees = append(trees, &deliveryTree{seedName: top.RealName, seeds: units, installation: root})
		}
	}
	for _, tree := range trees {
		tree.rank = tree.computeRank()
	}
	slices.SortFunc(trees, func(a, b *deliveryTree) int {
		return cmp.Or(a.rank-b.rank, strings.Compare(a.seedName, b.seedName), strings.Compare(a.installation, b.installation))
	})
	return trees
}

// shareContent lets the deliveries that read the plain file of seed use its text and its nodes.
func (x *expansion) shareContent(seed *Unit) {
	if seed.content == nil || seed.Root == nil || seed.IsStream {
		return
	}
	repository := x.GetRepository(seed.Root)
	if repository.files[seed.RealName] != nil || seed.IsLink {
		return
	}
	file := x.NewSourceFile(seed.content, seed.RealName)
	repository.files[seed.RealName] = file
	if seed.MayDeliver {
		seed.output = &Output{File: file.File, GetDocuments: file.GetDocuments}
	}
}

// nameInstallations names the trees of loose files after their directories, if several define the same delivery.
func (x *expansion) nameInstallations(ctx context.Context, trees []*deliveryTree) {
	seeds := make([]*Unit, len(trees))
	for i, tree := range trees {
		seeds[i] = tree.seeds[0]
	}
	directoriesByObject := map[objectKey][]string{}
	for i, roots := range x.listObjects(ctx, seeds) {
		for _, root := range roots {
			if x.findController(root) != nil {
				key := objectKey{kind: root.Get("kind").GetText(), namespace: getNamespace(seeds[i], root), name: getName(root)}
				directoriesByObject[key] = append(directoriesByObject[key], path.Dir(seeds[i].Key))
			}
		}
	}
	isInstallation := map[string]bool{}
	for _, directories := range directoriesByObject {
		if directories = slices.Compact(directories); len(directories) > 1 {
			for _, directory := range directories {
				isInstallation[directory] = true
			}
		}
	}
	for i, tree := range trees {
		tree.looseObjects = x.looseObjects
		if directory := path.Dir(seeds[i].Key); isInstallation[directory] {
			tree.installation = directory
		}
	}
}

func (x *expansion) findController(root manifest.Node) Controller {
	for _, controller := range x.Controllers {
		if controller.IsDelivery(root) {
			return controller
		}
	}
	return nil
}

// activateTree makes tree the owner of the files that it reads. At the first call it replaces each other tree whose
// seed is among those, because that seed may be delivered with other values.
func (x *expansion) activateTree(ctx context.Context, tree *deliveryTree) {
	isFirstCall := tree.objects == nil
	if isFirstCall {
		x.expandTree(ctx, tree)
		x.treesBySeed[tree.seedName] = tree
	}
	x.setCurrent(tree, true)
	for realName := range tree.isOwned {
		if other := x.treesBySeed[realName]; isFirstCall && other != nil && other != tree && other.isCurrent {
			x.setCurrent(other, false)
		}
	}
}

func (x *expansion) setCurrent(tree *deliveryTree, isCurrent bool) {
	tree.isCurrent = isCurrent
	for realName := range tree.isOwned {
		if isCurrent {
			x.ownerCounts[realName]++
		} else {
			x.ownerCounts[realName]--
		}
	}
}
