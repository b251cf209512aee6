package cluster

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// clusterFileName is the file name in findings about the cluster as a whole.
const clusterFileName = "<cluster>"

// ListMode specifies which objects of a kind are read from a cluster.
type ListMode uint8

// The list modes. Only ListSelected applies the label selector.
const (
	ListNone ListMode = iota
	ListSelected
	ListAll
)

// DefaultListMode lists every kind, and applies the label selector to all but the context kinds.
func DefaultListMode(kind *model.Kind) ListMode {
	if kind.AlwaysList {
		return ListAll
	}
	return ListSelected
}

// Selection specifies the namespaces and the label selector of a list.
type Selection struct {
	Namespaces    []string
	LabelSelector string
}

// LoadWorkspace loads the selected objects, and a resource for each reason why objects were not read.
func (c *Client) LoadWorkspace(
	ctx context.Context, l *loader.Loader, selection Selection, getListMode func(*model.Kind) ListMode,
) (*loader.Workspace, error) {
	results, err := c.readKinds(ctx, l.Registry, selection, getListMode, nil)
	if err != nil {
		return nil, err
	}
	return loadResults(ctx, l, results)
}

// loadResults loads the objects of results with a copy of l that has the cluster's CRDs.
func loadResults(ctx context.Context, l *loader.Loader, results map[*model.Kind]KindResult) (*loader.Workspace, error) {
	var crds []*schema.Definition
	for _, result := range results {
		if result.CRD != nil {
			crds = append(crds, result.CRD)
		}
	}
	liveLoader := *l
	liveLoader.IsLive = true
	liveLoader.Registry = l.Registry.AddCRDs(crds)
	return liveLoader.LoadWorkspace(ctx, buildLiveUnits(results))
}

// readKinds reads the kinds of registry that getListMode selects.
func (c *Client) readKinds(
	ctx context.Context, registry *model.Registry, selection Selection, getListMode func(*model.Kind) ListMode,
	targets map[*model.Kind][]Target,
) (map[*model.Kind]KindResult, error) {
	kinds := slices.DeleteFunc(slices.Clone(registry.Kinds), func(kind *model.Kind) bool {
		// A kind without a plural, such as SyncSet, is read only to compare the objects that files define.
		return !isAPIKind(kind) || getListMode(kind) == ListNone || kind.Plural == "" && len(targets[kind]) == 0
	})
	type response struct {
		result KindResult
		err    error
	}
	responses := parallel.MapItems(kinds, func(kind *model.Kind) response {
		query := KindQuery{
			Definition: registry.GetDefinition(kind), Namespaces: selection.Namespaces, Targets: targets[kind],
		}
		if getListMode(kind) == ListSelected {
			query.LabelSelector = selection.LabelSelector
		}
		result, err := c.ReadKind(ctx, query)
		return response{result, err}
	})
	results := make(map[*model.Kind]KindResult, len(kinds))
	for i, response := range responses {
		if response.err != nil {
			return nil, response.err
		}
		results[kinds[i]] = response.result
	}
	return results, nil
}

// isAPIKind reports whether an API server can serve kind, which a file format such as install-config is not.
func isAPIKind(kind *model.Kind) bool { return kind != nil && kind.IsInstance == nil }

// buildLiveUnits returns, sorted by name, a unit for each object and one for each reason why objects were not read.
func buildLiveUnits(results map[*model.Kind]KindResult) []*render.Unit {
	var units []*render.Unit
	kindNamesByReason := map[string][]string{}
	for kind, result := range results {
		for _, object := range result.Objects {
			units = append(units, newLiveUnit(object))
		}
		for _, reason := range listUncheckedReasons(result) {
			kindName := strings.TrimSuffix(kind.Kind+"."+kind.Group, ".")
			kindNamesByReason[reason] = append(kindNamesByReason[reason], kindName)
		}
	}
	for reason, kindNames := range kindNamesByReason {
		slices.Sort(kindNames)
		problem := &manifest.Problem{Cause: manifest.Inaccessible, Message: reason + ": " + strings.Join(kindNames, ", ")}
		units = append(units, &render.Unit{Name: clusterFileName, Key: reason, Problem: problem, IsLive: true})
	}
	slices.SortFunc(units, func(a, b *render.Unit) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Key, b.Key))
	})
	return units
}

func listUncheckedReasons(result KindResult) []string {
	var reasons []string
	switch {
	case result.IsMissing:
		reasons = append(reasons, "these kinds are not installed")
	case slices.Contains(result.ForbiddenNamespaces, AllNamespaces):
		reasons = append(reasons, "you may not list these kinds")
	case len(result.ForbiddenNamespaces) == 1:
		reasons = append(reasons, "you may not list these kinds in namespace "+result.ForbiddenNamespaces[0])
	case len(result.ForbiddenNamespaces) > 1:
		namespaces := strings.Join(result.ForbiddenNamespaces, ", ")
		reasons = append(reasons, "you may not list these kinds in namespaces "+namespaces)
	}
	if result.IsCRDForbidden && len(result.Objects) > 0 {
		reasons = append(reasons, "you may not read these CRDs, so built-in schemas were used")
	}
	return reasons
}

// GetSecret reads one Secret from cluster.
func (c *Client) GetSecret(ctx context.Context, namespace, name string) (*model.Secret, error) {
	root, err := c.GetObject(ctx, &schema.Definition{Plural: "secrets"}, "v1", namespace, name)
	return &model.Secret{Object: &model.Object{Root: root, Namespace: namespace, Name: name}}, err
}
