package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// addRetentionReasons marks the removals that leave the object in the cluster.
func (c *Comparison) addRetentionReasons() {
	prunesAfterChange := map[model.Resource]bool{}
	for _, pair := range c.Pairs {
		if container, ok := pair.After.Resource.(model.RetainingContainer); ok && container.GetRetentionReason() == "" {
			prunesAfterChange[pair.Before.Resource] = true
		}
	}
	isRemoved := map[model.Resource]bool{}
	for _, pair := range c.Pairs {
		if pair.After.Resource == nil {
			isRemoved[pair.Before.Resource] = true
		}
	}
	for i, pair := range c.Pairs {
		if pair.After.Resource != nil || pair.Removal != nil && pair.Removal.IsEnforced {
			continue
		}
		if reason := findRetentionReason(pair.Before.Resource, prunesAfterChange); reason != "" {
			c.Pairs[i].Removal = &Removal{Reason: reason, IsRetained: true}
		} else if isRemoved[getOutermostResource(pair.Before.Resource)] {
			c.Pairs[i].Removal = cmp.Or(c.deliveries.describeRemoval(pair.Before), pair.Removal)
		}
	}
}

func getOutermostResource(resource model.Resource) model.Resource {
	for resource.GetObject().Wrapper != nil {
		resource = resource.GetObject().Wrapper
	}
	return resource
}

// findRetentionReason skips the containers that prune after the change.
func findRetentionReason(resource model.Resource, prunesAfterChange map[model.Resource]bool) string {
	for wrapper := resource.GetObject().Wrapper; wrapper != nil; wrapper = wrapper.GetObject().Wrapper {
		container, ok := wrapper.(model.RetainingContainer)
		if ok && container.GetRetentionReason() != "" && !prunesAfterChange[wrapper] {
			return container.GetRetentionReason()
		}
	}
	return ""
}

func isNamespace(resource model.Resource) bool {
	kind := resource.GetObject().Type
	return kind != nil &&
		(kind.Group == "" && kind.Kind == "Namespace" || kind.Group == "project.openshift.io" && kind.Kind == "Project")
}

// addIndirectRemovals turns into removals the pairs of objects that a policy, or the removal of their Namespace, deletes.
func (c *Comparison) addIndirectRemovals() {
	c.addForbiddenObjects()
	removalsByName := map[string][]Pair{}
	for _, pair := range c.Pairs {
		if pair.After.Resource == nil && !pair.IsRetained() && isNamespace(pair.Before.Resource) {
			name := pair.Before.GetObject().Name
			removalsByName[name] = append(removalsByName[name], pair)
		}
	}
	if len(removalsByName) == 0 {
		return
	}
	definingScopes := map[string][]*model.Scope{}
	for _, entry := range c.After.Entries {
		if isNamespace(entry.Resource) {
			definingScopes[entry.GetObject().Name] = append(definingScopes[entry.GetObject().Name], entry.Scope)
		}
	}
	c.addTemplatesInNamespaces(removalsByName, definingScopes)
	for i, pair := range c.Pairs {
		isDeleted := pair.After.Resource == nil && !pair.IsRetained()
		if pair.Before.Resource == nil || isDeleted || !model.IsSupported(pair.Before.Resource) {
			continue
		}
		name := pair.Before.GetObject().Namespace
		for _, namespace := range removalsByName[name] {
			if c.isDeletedWithNamespace(pair, namespace, definingScopes[name]) {
				c.Pairs[i] = Pair{Before: pair.Before, Removal: describeNamespaceRemoval(namespace)}
			}
		}
	}
}

// addTemplatesInNamespaces reports each template with vSphere content that names a namespace which is removed.
func (c *Comparison) addTemplatesInNamespaces(removalsByName map[string][]Pair, definingScopes map[string][]*model.Scope) {
	for _, entry := range c.After.Entries {
		input, ok := entry.Resource.(*model.UnreadableObject)
		if !ok || input.Relevance != model.Relevant || input.Problem.Cause != manifest.UnrenderedTemplate {
			continue
		}
		for _, match := range namespacePattern.FindAllStringSubmatch(input.Root.GetDocument().GetText(), -1) {
			if removals := removalsByName[match[1]]; len(removals) > 0 && len(definingScopes[match[1]]) == 0 {
				cause := removals[0].Before.GetObject().GetNameNode()
				c.UncheckedChanges = append(c.UncheckedChanges, UncheckedChange{Entry: entry, Input: input, IsRelevant: true, Cause: cause})
				break
			}
		}
	}
}

var namespacePattern = regexp.MustCompile(`\bnamespace: *["']?([\w-]+)`)

// isDeletedWithNamespace reports whether namespace, a removal, is in the same cluster as pair. Another root may deliver
// to that cluster too, unless one of definingScopes, which still define the Namespace, suggests otherwise.
func (c *Comparison) isDeletedWithNamespace(pair, namespace Pair, definingScopes []*model.Scope) bool {
	scope, namespaceScope := pair.Before.Scope, namespace.Before.Scope
	switch {
	case namespace.Removal != nil && namespace.Removal.IsEnforced:
		return true
	case pair.Before.Unit.Delivery != nil && namespace.Before.Unit.Delivery != nil && scope != namespaceScope:
		return false
	case scope == namespaceScope:
		return !slices.Contains(definingScopes, cmp.Or(pair.After.Scope, c.GetNewScope(scope)))
	}
	return len(definingScopes) == 0 && scope.ID.Containers == "" && namespaceScope.ID.Containers == ""
}

func describeNamespaceRemoval(namespace Pair) *Removal {
	name := namespace.Before.GetObject().GetNameNode()
	return &Removal{
		Reason: fmt.Sprintf("its Namespace %q is removed", name), Node: name,
		IsEnforced: namespace.Removal != nil && namespace.Removal.IsEnforced,
	}
}

// addForbiddenObjects adds the removal of each object that only the new side forbids.
func (c *Comparison) addForbiddenObjects() {
	forbidden := indexForbiddenObjects(c.After)
	if len(forbidden) == 0 {
		return
	}
	for _, entry := range indexForbiddenObjects(c.Before) {
		delete(forbidden, getSubject(entry))
	}
	newRemoval := func(entry loader.Entry) *Removal {
		return &Removal{
			Reason: "an enforced mustnothave policy deletes it", Node: entry.GetObject().Root.Get("kind"), IsEnforced: true,
		}
	}
	isKnown := map[finding.Subject]bool{}
	for i, pair := range c.Pairs {
		if pair.Before.Resource == nil {
			continue
		}
		if entry, isForbidden := forbidden[getSubject(pair.Before)]; isForbidden {
			isKnown[getSubject(entry)] = true
			c.Pairs[i] = Pair{Before: pair.Before, Removal: newRemoval(entry)}
		}
	}
	for _, entry := range listForbiddenObjects(c.After) {
		if _, isNew := forbidden[getSubject(entry)]; isNew && !isKnown[getSubject(entry)] {
			c.Pairs = append(c.Pairs, Pair{Before: entry, Removal: newRemoval(entry)})
		}
	}
}

func indexForbiddenObjects(w *loader.Workspace) map[finding.Subject]loader.Entry {
	entries := map[finding.Subject]loader.Entry{}
	for _, entry := range listForbiddenObjects(w) {
		entries[getSubject(entry)] = entry
	}
	return entries
}

func listForbiddenObjects(w *loader.Workspace) (entries []loader.Entry) {
	for _, entry := range w.Entries {
		for _, resource := range entry.GetObject().GetExtras().ForbiddenObjects {
			entry.Resource = resource
			entries = append(entries, entry)
		}
	}
	return entries
}
