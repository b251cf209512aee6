package loader

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// reference is a name that a vSphere resource refers to.
type reference struct {
	scope           *model.Scope
	namespace, name string
}

// CountContents returns a result with the numbers of vSphere objects, with those that they refer to, and of files.
func (w *Workspace) CountContents() (result finding.Result) {
	const batchSize = 512
	references := parallel.CollectBatches(w.Entries, batchSize, func(entries []Entry) (references []reference) {
		for _, entry := range entries {
			if model.IsVSphereResource(entry.Resource) {
				references = appendReferences(references, entry, entry.GetObject().GetSpec(), false)
			}
		}
		return references
	})
	isReferenced := make(map[reference]bool, len(references))
	for _, ref := range references {
		isReferenced[ref] = true
	}
	isCountedUnit := map[*LoadedUnit]bool{}
	for _, entry := range w.Entries {
		object := entry.GetObject()
		isCounted := isReferenced[reference{entry.Scope, object.Namespace, object.Name}] && isSecret(entry) || isRelevant(entry)
		if isCounted && object.ServedVersion != nil {
			result.ObjectCount++
		}
		if isCounted {
			isCountedUnit[entry.Unit] = true
		}
	}
	for i := range w.Units {
		if unit := &w.Units[i]; !isCountedUnit[unit] && !unit.MayDeliver && (unit.Delivery == nil || unit.RealName != "") {
			result.OtherFileCount++
		}
	}
	result.FileCount = len(isCountedUnit)
	return result
}

func isSecret(entry Entry) bool {
	_, ok := entry.Resource.(*model.Secret)
	return ok
}

func isRelevant(entry Entry) bool {
	switch resource := entry.Resource.(type) {
	case *model.UnreadableObject:
		return !resource.IsUnchecked() || resource.Relevance > model.Unrelated
	case *model.InvalidObject:
		return true
	case model.Dependent:
		return resource.IsDependent(entry.Scope)
	}
	return HasVSphereContent([]model.Resource{entry.Resource})
}

// appendReferences appends the names below n that are in a field such as credentialsSecretRef or secretName.
func appendReferences(references []reference, entry Entry, n manifest.Node, isInReference bool) []reference {
	key := n.GetKey()
	if n.IsScalar() && (key == "name" && isInReference || key == "secretName") {
		return append(references, reference{entry.Scope, entry.GetObject().Namespace, n.GetText()})
	}
	isReference := strings.HasSuffix(key, "Ref") || strings.HasSuffix(key, "Secret")
	for field := range n.IterateFields() {
		references = appendReferences(references, entry, field, isReference)
	}
	return references
}
