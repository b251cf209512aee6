// Package explain builds the documentation of a kind or one of its fields.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// Topic is a kind or one of its fields.
type Topic struct {
	Kind    *model.Kind
	Version string
	Schema  *schema.Schema
	// Path is the field path without list indexes. It is empty for a kind.
	Path     string
	Required bool

	catalog   *rule.Catalog
	isBuiltin bool
	// mutability is that of the field or, if it has none, of its nearest ancestor.
	mutability string
}

// FindTopic resolves query, which is KIND[.GROUP][.FIELD...]. An empty apiVersion selects the preferred version.
func FindTopic(registry *model.Registry, catalog *rule.Catalog, query, apiVersion string) (Topic, error) {
	kind, path, err := findKind(registry, catalog, query)
	if err != nil {
		return Topic{}, err
	}
	definition := registry.GetDefinition(kind)
	version := &definition.Versions[0]
	if apiVersion != "" {
		version = definition.FindVersion(apiVersion[strings.LastIndex(apiVersion, "/")+1:])
	}
	if version == nil {
		choices := suggest.FormatChoices("", definition.ListVersionNames())
		return Topic{}, fmt.Errorf("%s has no version %q%s", kind.Kind, apiVersion, choices)
	}
	topic := Topic{
		Kind: kind, Version: version.Name, Schema: version.GetSchema(),
		catalog: catalog, isBuiltin: !definition.IsSupplied,
	}
	topic.mutability = topic.Schema.Mutability
	for _, key := range schema.SplitPath(path) {
		topic, err = topic.findChild(key)
		if err != nil {
			return Topic{}, err
		}
	}
	return topic, nil
}

// getObjectSchema returns the schema whose properties are the fields of t. For a list it is the item schema.
func (t Topic) getObjectSchema() *schema.Schema {
	s := t.Schema.GetContentSchema()
	for s.Items != nil {
		s = s.Items
	}
	return s
}

// findChild returns the topic of the field key. It returns t for a list index, or a key of a map of non-objects.
func (t Topic) findChild(key string) (Topic, error) {
	if _, err := strconv.Atoi(key); err == nil && t.Schema.Items != nil {
		return t, nil
	}
	parent := t.getObjectSchema()
	name, field := parent.FindProperty(key)
	switch {
	case field == nil && parent.AdditionalProperties != nil && len(parent.AdditionalProperties.Properties) == 0:
		return t, nil
	case field == nil && parent.AdditionalProperties != nil:
		field = parent.AdditionalProperties
	case field == nil && parent.RemovedFields[key] != "":
		return t, fmt.Errorf("%s has no field %q: %s", t.GetName(), key, parent.RemovedFields[key])
	case field == nil:
		choices := suggest.FormatChoices(key, parent.ListPropertyNames())
		return t, fmt.Errorf("%s has no field %q%s", t.GetName(), key, choices)
	}
	child := t
	child.Schema = field
	child.Path = strings.TrimPrefix(t.Path+"."+name, ".")
	child.Required = slices.Contains(parent.Required, name)
	child.mutability = cmp.Or(field.Mutability, t.mutability)
	return child, nil
}

// GetName returns the topic in query syntax, without the group.
func (t Topic) GetName() string {
	return strings.TrimSuffix(strings.ToLower(t.Kind.Kind)+"."+t.Path, ".")
}

// CompleteQuery returns the kind names and field queries that start with prefix.
func CompleteQuery(registry *model.Registry, catalog *rule.Catalog, prefix string) []string {
	candidates := ListKindNames(registry)
	if parentQuery, _, hasParent := strings.CutLast(prefix, "."); hasParent {
		if parent, err := FindTopic(registry, catalog, parentQuery, ""); err == nil {
			for _, name := range parent.getObjectSchema().ListPropertyNames() {
				candidates = append(candidates, parentQuery+"."+name)
			}
		}
	}
	return slices.DeleteFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, prefix) })
}
