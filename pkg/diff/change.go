package diff

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// Type classifies the change of an object or a field.
type Type string

// The types of change.
const (
	TypeAdded     Type = "added"
	TypeRemoved   Type = "removed"
	TypeChanged   Type = "changed"
	TypeReordered Type = "reordered"
)

// Change is one semantic difference. Its Path is "" if a whole object is added or removed.
type Change struct {
	Subject finding.Subject
	Type    Type
	schema.Difference
	Position manifest.Position
	// IsUnrelatedKind is true if the kind is unsupported or auxiliary.
	IsUnrelatedKind bool
	// Cluster is the display name of the object's cluster, or "".
	Cluster string
}

// ListChanges returns the semantic differences between the two sides of p.
func (p Pair) ListChanges() []Change {
	current := p.GetCurrentSide()
	object := current.GetObject()
	if p.Before.Resource == p.After.Resource || object.Type == nil {
		return nil
	}
	objectChange := Change{
		Subject:         object.GetSubject(),
		Position:        object.Root.GetPosition(),
		IsUnrelatedKind: object.Definition == nil || object.Type.IsAuxiliary && !model.IsVSphereResource(current.Resource),
	}
	switch {
	case p.Before.Resource == nil:
		objectChange.Type = TypeAdded
		return []Change{objectChange}
	case p.After.Resource == nil:
		objectChange.Type = TypeRemoved
		return []Change{objectChange}
	case object.Root.Equal(p.Before.GetObject().Root):
		return nil // only another object in its file changed
	}
	before, _ := model.NormalizeResource(p.Before.Resource)
	after, objectSchema := model.NormalizeResource(p.After.Resource)
	var changes []Change
	for _, difference := range objectSchema.CompareValues(before, after, object.Root) {
		change := objectChange
		change.Type = classifyDifference(difference)
		change.Difference = difference
		change.Position = difference.Node.GetPosition()
		changes = append(changes, change)
	}
	return changes
}

func classifyDifference(d schema.Difference) Type {
	switch {
	case d.IsReordered:
		return TypeReordered
	case d.Before == nil:
		return TypeAdded
	case d.After == nil:
		return TypeRemoved
	}
	return TypeChanged
}
