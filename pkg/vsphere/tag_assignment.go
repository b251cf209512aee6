package vsphere

import (
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// TagAssignmentProvider is a resource whose machines get tags.
type TagAssignmentProvider interface {
	model.Resource
	ListTagAssignments(*model.Scope) []TagAssignment
}

// Controller is the component that creates and tags machines.
type Controller uint8

// The controllers that attach tags.
const (
	MachineAPI Controller = iota
	ClusterAPI
	MachineController
)

// TagAssignment is a group of machines on one vCenter, with the tags that they get.
type TagAssignment struct {
	Controller Controller
	// Server has no text if it is set elsewhere.
	Server Field
	// List is the field of Owner that contains Entries.
	List    manifest.Node
	Owner   model.Resource
	Entries []TagEntry
	// Cluster is the infrastructure ID of the machines. If it is unknown, ClusterName may have the name from which it
	// is derived.
	Cluster, ClusterName string

	// The VMs are in Folder of Datacenter. Each is named Name followed by SuffixCount generated suffixes.
	Datacenter, Folder, Name string
	SuffixCount              int
	Replicas                 int64
}

// TagEntry names a tag by ID, or by name in a category.
type TagEntry struct {
	Node               manifest.Node
	ID, Name, Category Field
}

// NewTagAssignment returns an assignment of the tag IDs in list.
func NewTagAssignment(controller Controller, server Field, owner model.Resource, list manifest.Node) TagAssignment {
	assignment := TagAssignment{Controller: controller, Server: server, Owner: owner, List: list}
	for item := range list.IterateItems() {
		assignment.Entries = append(assignment.Entries, TagEntry{Node: item, ID: NewField(item)})
	}
	return assignment
}

// GetTagAssignment returns the tags of machines in one of the platform's failure domains.
func (p *Platform) GetTagAssignment(owner model.Resource, d *FailureDomain) TagAssignment {
	return NewTagAssignment(MachineAPI, p.GetServerField(d.Server), owner, d.GetTopology("tagIDs"))
}
