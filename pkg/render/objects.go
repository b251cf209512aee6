package render

import (
	"context"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

type objectKey struct{ cluster, kind, namespace, name string }

type unitObject struct {
	unit *Unit
	root manifest.Node
}

// objectIndex finds the objects of units by name. It renders a unit only if that may contain a requested kind.
type objectIndex struct {
	expansion *expansion
	units     []*Unit
	// indexedCounts has, by kind, the number of units that were searched.
	indexedCounts map[string]int
	objects       map[objectKey][]unitObject
}

func newObjectIndex(x *expansion, units []*Unit) *objectIndex {
	return &objectIndex{x, slices.Clip(units), map[string]int{}, map[objectKey][]unitObject{}}
}

// findObject returns the object with key or, failing that, one without a namespace. Of several it returns the one
// whose file is nearest to that of referrer, and none if two are equally near.
func (index *objectIndex) findObject(ctx context.Context, key objectKey, referrer *Unit) (nearest manifest.Node) {
	index.indexKind(ctx, key.kind)
	candidates := index.objects[key]
	if len(candidates) == 0 {
		key.namespace = ""
		candidates = index.objects[key]
	}
	for directory := referrer.Name; len(candidates) > 0; directory = vfs.GetParent(directory) {
		isTop := directory == vfs.GetParent(directory)
		for _, candidate := range candidates {
			switch {
			case !isTop && !vfs.IsInDirectory(candidate.unit.Name, directory):
			case nearest.IsPresent() && !nearest.Equal(candidate.root):
				return manifest.Node{}
			default:
				nearest = candidate.root
			}
		}
		if nearest.IsPresent() {
			break
		}
	}
	return nearest
}

func (index *objectIndex) indexKind(ctx context.Context, kind string) {
	units := slices.Clone(index.units[index.indexedCounts[kind]:])
	index.indexedCounts[kind] = len(index.units)
	units = slices.DeleteFunc(units, func(unit *Unit) bool { return !mayContainKind(unit, kind) })
	for i, roots := range index.expansion.listObjects(ctx, units) {
		for _, root := range roots {
			if root.Get("kind").GetText() == kind {
				key := objectKey{units[i].Delivery.GetDestination(), kind, getNamespace(units[i], root), getName(root)}
				index.objects[key] = append(index.objects[key], unitObject{units[i], root})
			}
		}
	}
}

// mayContainKind does not search a template that has not been rendered.
func mayContainKind(unit *Unit, kind string) bool {
	if unit.output != nil || !unit.IsRendered() {
		return unit.GetText() == "" || strings.Contains(unit.GetText(), kind)
	}
	return !unit.HasTemplates && slices.ContainsFunc(unit.Inputs, func(input Input) bool {
		return strings.Contains(input.File.Text, kind[1:]) // the field of a generator starts in lower case
	})
}

func getName(root manifest.Node) string { return root.Get("metadata", "name").GetText() }

func getNamespace(unit *Unit, root manifest.Node) string {
	if namespace := root.Get("metadata", "namespace").GetText(); namespace != "" {
		return namespace
	}
	return unit.GetNamespace()
}

// outputKey is equal for the units of either side of a change that render to the same text.
type outputKey struct{ key, deliveryID, digest string }

func getOutputKey(unit *Unit) outputKey {
	key := outputKey{key: unit.Key, digest: unit.Digest}
	if unit.HasTemplates { // its source map refers to the object of the delivery
		key.deliveryID = unit.ScopeRoot + unit.Delivery.GetID()
	}
	return key
}

// listObjects renders units in parallel, and returns the objects of each. A unit keeps its output for the loader.
func (x *expansion) listObjects(ctx context.Context, units []*Unit) [][]manifest.Node {
	for _, unit := range units {
		if unit.output == nil && unit.IsRendered() {
			unit.output = x.outputs[getOutputKey(unit)]
		}
	}
	objects := parallel.MapItems(units, func(unit *Unit) []manifest.Node { return x.listUnitObjects(ctx, unit) })
	for _, unit := range units {
		x.recordOutput(unit)
	}
	return objects
}

func (x *expansion) recordOutput(unit *Unit) {
	if unit.IsRendered() && unit.output != nil {
		x.outputs[getOutputKey(unit)] = unit.output
	}
}

func (x *expansion) listUnitObjects(ctx context.Context, unit *Unit) (roots []manifest.Node) {
	output := unit.renderSource(ctx, x.Limits, DemandOptional)
	if output.Failure != nil {
		if output.Failure.Problem.Cause == manifest.LimitExceeded { // another attempt would take as long
			unit.Job = output
		}
		return nil
	}
	unit.output = &output
	for _, doc := range unit.RenderOutput(ctx, x.Limits, DemandOptional).GetDocuments() {
		root := doc.GetRoot()
		if root.Get("kind").GetText() == "List" {
			roots = slices.AppendSeq(roots, root.Get("items").IterateItems())
		} else {
			roots = append(roots, root)
		}
	}
	return roots
}
