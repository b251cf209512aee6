package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// LoadComparison compares the cluster with the result of applying files to it, which never removes an object.
// Objects without a namespace are in defaultNamespace.
func (c *Client) LoadComparison(
	ctx context.Context, files *loader.Workspace, defaultNamespace string, options ApplyOptions,
) (*diff.Comparison, error) {
	targets := map[*model.Kind][]Target{}
	namespaces := map[string]bool{}
	groups := map[string]bool{}
	for _, file := range files.Units {
		for _, resource := range file.Resources {
			object := resource.GetObject()
			if !isAPIKind(object.Type) {
				continue
			}
			target := newTarget(files.Loader.Registry, object, defaultNamespace)
			targets[object.Type] = append(targets[object.Type], target)
			namespaces[cmp.Or(target.Namespace, defaultNamespace)] = true
			groups[object.Type.Group] = true
		}
	}
	if len(namespaces) == 0 {
		namespaces[defaultNamespace] = true
	}
	getListMode := func(kind *model.Kind) ListMode {
		// The kinds of the core group are unrelated: a Secret is no reason to list Nodes.
		if kind.AlwaysList || len(targets[kind]) > 0 || kind.Group != "" && groups[kind.Group] {
			return ListAll
		}
		return ListNone
	}
	selection := Selection{Namespaces: slices.Sorted(maps.Keys(namespaces))}
	results, err := c.readKinds(ctx, files.Loader.Registry, selection, getListMode, targets)
	if err != nil {
		return nil, err
	}
	live, err := loadResults(ctx, files.Loader, results)
	if err != nil {
		return nil, err
	}
	return buildComparison(live, results, files, defaultNamespace, options), nil
}

func newTarget(registry *model.Registry, object *model.Object, defaultNamespace string) Target {
	target := Target{Name: object.Name, SecretType: object.Root.Get("type").GetText()}
	if !registry.GetDefinition(object.Type).IsClusterScoped {
		target.Namespace = cmp.Or(object.Namespace, defaultNamespace)
	}
	_, target.Version = model.SplitAPIVersion(object.Root.Get("apiVersion").GetText())
	if object.ServedVersion != nil { // an item of a typed List may have no apiVersion
		target.Version = object.ServedVersion.Name
	}
	return target
}

// buildComparison pairs the objects of liveWorkspace, which was loaded from results, with the same objects after
// files are applied.
func buildComparison(
	liveWorkspace *loader.Workspace, results map[*model.Kind]KindResult, files *loader.Workspace,
	defaultNamespace string, options ApplyOptions,
) *diff.Comparison {
	liveLoader := liveWorkspace.Loader
	before := slices.Clone(liveWorkspace.Units)
	after := slices.Clone(before)
	indexByKey := make(map[string]int, len(before))
	for i, file := range after {
		indexByKey[file.Key] = i
		if len(file.Resources) > 0 && file.Resources[0].GetObject().Type == nil {
			before[i].Resources = nil // a diff reports an unreadable input only if it is new
		}
	}
	for _, file := range files.Units {
		unit := new(*file.Unit)
		unit.ScopeRoot = "" // rendered objects share one scope with the live objects
		unit.Delivery = nil
		for _, resource := range file.Resources {
			object := resource.GetObject()
			if !isAPIKind(object.Type) {
				after = append(after, loader.LoadedUnit{Unit: file.Unit, Resources: []model.Resource{resource}})
				continue
			}
			target := newTarget(files.Loader.Registry, object, defaultNamespace)
			result := results[object.Type]
			if result.IsClusterScoped {
				target.Namespace = ""
			}
			live := result.Objects[target.ObjectName]
			switch {
			case result.ForbiddenTargets[target.ObjectName]:
				after = append(after, newUncomparedUnit(unit, object, target, "you may not read it"))
			case live == nil:
				after = append(after, loadResult(liveLoader, unit, buildDesiredValue(object, target).FormatYAML(), object))
			default:
				text, err := SimulateApply(live, buildDesiredValue(object, target), options)
				if err != nil { // err is not printed, because it may contain a Secret's data
					reason := "no patch can be computed from the file and the last applied configuration"
					after = append(after, newUncomparedUnit(unit, object, target, reason))
					continue
				}
				liveUnit := newLiveUnit(live)
				after[indexByKey[liveUnit.Key]] = loadResult(liveLoader, liveUnit, text, object)
			}
		}
	}
	comparison := diff.NewComparison(liveLoader.NewWorkspace(before), liveLoader.NewWorkspace(after))
	comparison.IsLive = true
	return comparison
}

// buildDesiredValue returns object as kubectl sends it, with an explicit apiVersion, kind and namespace.
func buildDesiredValue(object *model.Object, target Target) *manifest.Value {
	root := object.Root
	desired := root.ApplyEdits([]manifest.Edit{
		manifest.SetValue(root.Get("apiVersion"), manifest.NewString(path.Join(object.Type.Group, target.Version))),
		manifest.SetValue(root.Get("kind"), manifest.NewString(object.Type.Kind)),
		manifest.SetValue(root.Get("metadata", "namespace"), manifest.NewString(target.Namespace)),
	})
	if target.Namespace == "" {
		desired.Get("metadata").DeleteFields("namespace")
	}
	return desired.ClearSources()
}

// loadResult parses text, the result of applying object. Its findings are located in the file of object.
func loadResult(l *loader.Loader, unit *render.Unit, text string, object *model.Object) loader.LoadedUnit {
	file := &manifest.File{Name: unit.Name, Text: text}
	file.ResolveOrigin = func(node manifest.Node) manifest.Node { return findSourceNode(node, object.Root).GetSourceNode() }
	return l.DecodeOutput(unit, render.Output{File: file}, loader.SkipUnknownKinds)
}

// findSourceNode returns the node below sourceRoot that corresponds to node. A named list item is found by its name,
// because the items of other field managers shift the indexes.
func findSourceNode(node, sourceRoot manifest.Node) manifest.Node {
	current := sourceRoot
	for _, step := range node.GetPathSteps(node.GetDocument().GetRoot()) {
		if step.Index < 0 {
			current = current.Get(step.Key)
			continue
		}
		index := step.Index
		name := step.Node.GetItemName()
		if name != "" && (index >= current.Len() || current.GetItem(index).GetItemName() != name) {
			items := slices.Collect(current.IterateItems())
			index = slices.IndexFunc(items, func(item manifest.Node) bool { return item.GetItemName() == name })
		}
		if index < 0 || index >= current.Len() {
			return current
		}
		current = current.GetItem(index)
	}
	return current
}

// newUncomparedUnit returns a placeholder that reports object as not checked, at its position in its file.
func newUncomparedUnit(unit *render.Unit, object *model.Object, target Target, reason string) loader.LoadedUnit {
	subject := object.GetSubject()
	subject.Namespace = manifest.RedactText(target.Namespace)
	message := fmt.Sprintf("%s was not compared with the cluster: %s", subject, reason)
	placeholder := &model.UnreadableObject{
		Object:  &model.Object{Root: object.Root},
		Problem: &manifest.Problem{Cause: manifest.Inaccessible, Message: message},
	}
	return loader.LoadedUnit{Unit: &render.Unit{Name: unit.Name, Key: unit.Key}, Resources: []model.Resource{placeholder}}
}
