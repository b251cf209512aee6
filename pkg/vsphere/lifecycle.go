package vsphere

import (
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// RolloutDetector is a resource whose machines are replaced when its template changes.
type RolloutDetector interface {
	model.Resource
	// DetectRollout reports whether the change from before replaces the machines, and whether each new machine is
	// created before an old one is deleted.
	DetectRollout(before model.Resource) (isTriggered, isSurge bool)
}

// RolloutTemplateProvider is a resource whose machines are all replaced by any edit below a node.
type RolloutTemplateProvider interface {
	model.Resource
	// GetRolloutTemplate returns that node, or the zero Node if no edit causes a rollout.
	GetRolloutTemplate() manifest.Node
}

// TeardownProvider is a resource for which a cluster may be destroyed.
type TeardownProvider interface {
	model.Resource
	// GetTeardown returns nil if the resource never causes a cluster to be destroyed.
	GetTeardown() *Teardown
}

// Teardown is the destruction of one cluster.
type Teardown struct {
	// InfraID is empty if the manifests do not specify it.
	InfraID manifest.Node
	Servers []Field
	// IsTriggeredByCreation is true if the teardown runs when the resource is created, not when it is deleted.
	IsTriggeredByCreation bool
}
