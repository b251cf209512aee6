package hosted

import (
	"cmp"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// LabelPods adds the labels of a control plane to the pod template of resource, if resource is a workload in its
// namespace. It never replaces an existing label.
func LabelPods(e *model.EditSet, resource model.Resource) {
	w, ok := resource.(*Workload)
	if !ok {
		return
	}
	controlPlane := w.findControlPlane(e.Scope)
	if controlPlane == nil {
		return
	}
	for label := range controlPlane.GetSpec("labels").IterateFields() {
		podLabel := w.getPodLabels().Get(label.GetKey())
		switch {
		case !model.IsLabelKey(label.GetKey()) || !model.IsLabelValue(label.GetText()) || !label.IsScalar():
			e.AddError(label, "%q is not a valid label, so the API server would reject every workload",
				label.GetDisplayKey())
		case podLabel.GetKind() != manifest.Absent && podLabel.GetText() != label.GetText():
			e.AddNote(podLabel, "skipped %s=%s for %s %s, which has the value %q",
				label.GetDisplayKey(), label, w.Type.Kind, w.GetNameNode(), podLabel)
		case podLabel.GetKind() != manifest.Absent:
		case hasConflictingExpression(w.GetSpec("selector"), label):
			e.AddNote(w.GetSpec("selector"), "skipped %s=%s for %s %s, whose selector would no longer match",
				label.GetDisplayKey(), label, w.Type.Kind, w.GetNameNode())
		case label.GetKind() == manifest.String:
			e.AddEdits(manifest.SetValue(podLabel, manifest.NewString(label.GetText())))
		default:
			e.AddEdits(manifest.SetValue(podLabel, manifest.NewString(label.GetRawText())))
		}
	}
}

func hasConflictingExpression(selector, label manifest.Node) bool {
	for expression := range selector.Get("matchExpressions").IterateItems() {
		if isConflictingExpression(expression, label) {
			return true
		}
	}
	return false
}

// isConflictingExpression reports whether expression tests the key of label and does not match it.
func isConflictingExpression(expression, label manifest.Node) bool {
	return expression.Get("key").GetText() == label.GetKey() && !model.MatchesExpression(expression, label)
}

// NodeLabeler sets a role label on the workers of a hosted cluster, so that KubeVirt's pods can be scheduled.
type NodeLabeler struct {
	// Key is the role label. It defaults to KubeVirtRole or, with RemoveRole, to KubeVirtRole and ControlPlaneRole.
	Key string
	// RemoveRole removes the label instead of setting it.
	RemoveRole bool
}

// LabelNode adds to e the label edits for resource, if it is a worker Node of a hosted cluster.
func (l NodeLabeler) LabelNode(e *model.EditSet, resource model.Resource) {
	n, ok := resource.(*Node)
	if !ok {
		return
	}
	topology := findTopology(e.Scope, n)
	role := cmp.Or(l.Key, KubeVirtRole)
	isControlPlane := n.hasRole(ControlPlaneRole) && !n.hasOperatorRole(ControlPlaneRole)
	switch {
	case topology.IsPresent() && topology.GetText() != externalTopology:
		e.AddNote(topology, "the cluster is not hosted, so its nodes are unchanged")
	case l.RemoveRole:
		n.removeOperatorRole(e, role)
		if l.Key == "" {
			n.removeOperatorRole(e, ControlPlaneRole)
		}
	case !topology.IsPresent():
		e.AddNote(n.GetNameNode(), "no Infrastructure shows that the cluster is hosted, so its nodes are unchanged; "+
			"add the output of `kubectl get infrastructure cluster -o yaml`")
	case n.hasRole(workerRole) && !isControlPlane:
		if !n.hasRole(role) {
			e.AddEdits(manifest.SetValue(n.GetLabels().Get(role), manifest.NewString(kubeVirtRoleValue)))
		}
		if role == KubeVirtRole {
			n.removeOperatorRole(e, ControlPlaneRole)
		}
	}
}

// removeOperatorRole removes the label role from n only if its value is kubeVirtRoleValue.
func (n *Node) removeOperatorRole(e *model.EditSet, role string) {
	if n.hasOperatorRole(role) {
		e.AddEdits(manifest.RemoveNode(n.GetLabels().Get(role)))
	}
}
