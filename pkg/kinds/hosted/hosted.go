// Package hosted checks and edits the labels of hosted control planes, their workloads and their nodes.
package hosted

import (
	_ "embed"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// Group is HyperShift's API group.
const Group = "hypershift.openshift.io"

// Label keys for node roles.
const (
	// KubeVirtRole is the label that KubeVirt's operator sets on the workers of a hosted cluster.
	KubeVirtRole = "node-role.kubevirt.io/control-plane"
	// ControlPlaneRole is the standard control plane label. Earlier versions of that operator set it instead.
	ControlPlaneRole = "node-role.kubernetes.io/control-plane"
	masterRole       = "node-role.kubernetes.io/master"
	workerRole       = "node-role.kubernetes.io/worker"
)

const (
	// kubeVirtRoleValue is the value of the role labels that KubeVirt's operator sets.
	kubeVirtRoleValue = "set-to-allow-kubevirt-deployment"
	// externalTopology is the controlPlaneTopology of a hosted cluster.
	externalTopology = "External"
)

var (
	//go:embed schema.yaml
	schemaText string
	// Sample is a valid hosted cluster. Rule examples are derived from it.
	//go:embed sample.yaml
	Sample string

	schemaLibrary = schema.NewLibrary(schemaText)
)

func newControlPlaneKind(name string, shortNames ...string) *model.Kind {
	return &model.Kind{
		Definition:  schemaLibrary.DefineKind(Group, name, "v1beta1").SetShortNames(shortNames...),
		NewResource: func(o *model.Object) model.Resource { return &ControlPlane{o} },
	}
}

func newWorkloadKind(name string) *model.Kind {
	return &model.Kind{
		Definition:  schemaLibrary.DefineKind("apps", name, "v1"),
		IsAuxiliary: true,
		NewResource: func(o *model.Object) model.Resource { return &Workload{o} },
	}
}

// Family contains the kinds whose labels affect a hosted cluster, and their rules.
var Family = rule.Family{
	Title: "Hosted control planes",
	Kinds: []*model.Kind{
		newControlPlaneKind("HostedCluster", "hc", "hcs"),
		newControlPlaneKind("HostedControlPlane", "hcp", "hcps"),
		newWorkloadKind("Deployment"),
		newWorkloadKind("StatefulSet"),
		newWorkloadKind("DaemonSet"),
		{
			Definition:  schemaLibrary.DefineKind("", "Node", "v1").SetClusterScope(),
			IsAuxiliary: true,
			NewResource: func(o *model.Object) model.Resource { return &Node{o} },
		},
	},
	Rules:   rules,
	Impacts: []rule.Check{rule.CheckUpdate(reportLabelImpact), rule.CheckDeletion(reportDeletionImpact)},
}

func reportDeletionImpact(p *rule.Pass, c *ControlPlane) {
	p.ReportImpact(finding.EffectDestroy, "the hosted cluster is destroyed, with the control plane in namespace %s",
		manifest.RedactText(c.GetPodNamespace()))
}

func reportLabelImpact(p *rule.Pass, before, after *ControlPlane) {
	if len(p.ListDifferences(before.GetStoredValue(), after.GetStoredValue(), "spec", "labels")) > 0 {
		p.ReportMachineImpact(finding.EffectReplace, false, "the labels change, so every control plane pod is replaced")
	}
}

// ControlPlane is a HostedCluster or a HostedControlPlane.
type ControlPlane struct{ *model.Object }

// GetPodNamespace returns the namespace of the control plane's pods.
func (c *ControlPlane) GetPodNamespace() string {
	if c.Type.Kind == "HostedCluster" {
		return c.Namespace + "-" + strings.ReplaceAll(c.Name, ".", "-")
	}
	return c.Namespace
}

var controlPlaneIndex = model.Index[map[string]*ControlPlane]{BuildValue: indexControlPlanes}

// indexControlPlanes maps pod namespaces to control planes. A HostedControlPlane takes precedence over a
// HostedCluster, because the operators read the former.
func indexControlPlanes(scope *model.Scope) map[string]*ControlPlane {
	byNamespace := map[string]*ControlPlane{}
	for _, c := range model.ListResources[*ControlPlane](scope) {
		namespace := c.GetPodNamespace()
		if byNamespace[namespace] == nil || c.Type.Kind == "HostedControlPlane" {
			byNamespace[namespace] = c
		}
	}
	return byNamespace
}

// Workload is a Deployment, a StatefulSet or a DaemonSet.
type Workload struct{ *model.Object }

func (w *Workload) getPodLabels() manifest.Node { return w.GetSpec("template", "metadata", "labels") }

// findControlPlane returns the control plane that runs in the namespace of w, or nil.
func (w *Workload) findControlPlane(scope *model.Scope) *ControlPlane {
	return controlPlaneIndex.GetValue(scope)[w.Namespace]
}

var _ model.Dependent = (*Workload)(nil)

// IsDependent reports whether w is a part of a hosted control plane.
func (w *Workload) IsDependent(scope *model.Scope) bool { return w.findControlPlane(scope) != nil }

// Node is a Kubernetes Node.
type Node struct{ *model.Object }

func (n *Node) hasRole(role string) bool { return n.GetLabels().Get(role).GetKind() != manifest.Absent }

// hasOperatorRole reports whether n has the label role with the value that KubeVirt's operator sets.
func (n *Node) hasOperatorRole(role string) bool {
	return n.GetLabels().Get(role).GetText() == kubeVirtRoleValue
}

// findTopology returns the controlPlaneTopology of the cluster of resource, or an absent Node if it is unknown.
func findTopology(scope *model.Scope, resource model.Resource) manifest.Node {
	if infrastructure := openshift.FindInfrastructure(scope, resource); infrastructure != nil {
		return infrastructure.GetTopology()
	}
	return manifest.Node{}
}
