package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// KindSummary identifies a kind that can be explained.
type KindSummary struct {
	// Name is the query that selects the kind.
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Group string `json:"group"`
	// Versions lists the preferred version first.
	Versions   []string `json:"versions"`
	ShortNames []string `json:"shortNames"`
}

// ListKinds returns the kinds of registry that can be explained, sorted by name. No slice in the result is nil.
func ListKinds(registry *model.Registry) []KindSummary {
	names := ListKindNames(registry)
	summaries := make([]KindSummary, len(names))
	for i, kind := range listDocumentedKinds(registry) {
		definition := registry.GetDefinition(kind)
		summaries[i] = KindSummary{
			Name:       names[i],
			Kind:       kind.Kind,
			Group:      kind.Group,
			Versions:   definition.ListVersionNames(),
			ShortNames: append([]string{}, definition.ShortNames...),
		}
	}
	slices.SortStableFunc(summaries, func(a, b KindSummary) int { return strings.Compare(a.Name, b.Name) })
	return summaries
}

// listAliases returns the lower-case name, the plural and the short names of definition.
func listAliases(definition *schema.Definition) []string {
	return append([]string{strings.ToLower(definition.Kind), definition.Plural}, definition.ShortNames...)
}

// listDocumentedKinds returns the kinds of registry that have a schema, those of supplied CRDs first.
func listDocumentedKinds(registry *model.Registry) []*model.Kind {
	var suppliedKinds, builtinKinds []*model.Kind
	for _, kind := range registry.Kinds {
		if registry.GetDefinition(kind).IsSupplied {
			suppliedKinds = append(suppliedKinds, kind)
		} else if kind.Plural != "" {
			builtinKinds = append(builtinKinds, kind)
		}
	}
	return append(suppliedKinds, builtinKinds...)
}

// ListKindNames returns one name for each kind. It includes the group if the name alone resolves to another kind.
func ListKindNames(registry *model.Registry) []string {
	var names []string
	for _, kind := range listDocumentedKinds(registry) {
		name := strings.ToLower(kind.Kind)
		if slices.Contains(names, name) {
			name = strings.TrimSuffix(name+"."+kind.Group, ".")
		}
		names = append(names, name)
	}
	return names
}

// findKind splits query into a kind and a field path. Without a group, it selects the first kind that has the name.
func findKind(registry *model.Registry, catalog *rule.Catalog, query string) (*model.Kind, string, error) {
	name, remainder, _ := strings.Cut(query, ".")
	var firstMatch *model.Kind
	for _, kind := range listDocumentedKinds(registry) {
		if !slices.Contains(listAliases(registry.GetDefinition(kind)), strings.ToLower(name)) {
			continue
		}
		if path, hasGroup := strings.CutPrefix(remainder+".", kind.Group+"."); hasGroup && kind.Group != "" {
			return kind, path, nil
		}
		if firstMatch == nil {
			firstMatch = kind
		}
	}
	if firstMatch == nil {
		candidates := slices.Concat(ListKindNames(registry), catalog.ListRuleNames())
		return nil, "", fmt.Errorf("%q is neither a kind nor a rule%s", name, suggest.FormatChoices(name, candidates))
	}
	return firstMatch, remainder, nil
}
