package render

import (
	"cmp"
	"context"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Controller is a tool that delivers files to a cluster as its objects direct: Argo CD or Flux.
type Controller interface {
	// GetGroupMarker returns a text that every apiVersion of the controller contains.
	GetGroupMarker() string
	// IsDelivery reports whether the controller delivers something for the object root.
	IsDelivery(root manifest.Node) bool
	// PlanUnits completes plan.Delivery, and returns the units that it delivers.
	PlanUnits(ctx context.Context, plan *Plan) []*Unit
}

// OptOutFinder is a renderer or a controller that honors an object's request not to be deleted.
type OptOutFinder interface {
	// FindOptOut returns why object stays in the cluster once it is removed from unit, which nothing delivers, or "".
	FindOptOut(unit *Unit, object manifest.Node) string
}

const (
	// InCluster is the destination in which the top-level Argo CD or Flux runs.
	InCluster = "in-cluster"
	// DestinationPrefix starts the [Unit.ScopeRoot] of a delivered unit.
	DestinationPrefix = "destination "
)

// Delivery is an Application, an ApplicationSet, a Flux Kustomization or a HelmRelease.
type Delivery struct {
	// Object is the root of the object, and Source the unit that has it.
	Object manifest.Node
	Source *Unit
	// Parent delivers Object. It is nil if no known tool does.
	Parent *Delivery
	// Installation tells apart the installations of Argo CD or Flux that one repository has. It may be empty.
	Installation string

	// The controller sets the remaining fields.

	// Tool names the controller, and Description the object.
	Tool, Description string
	// ID is equal on both sides of a change for one object of an installation.
	ID string
	// Instance has the settings whose change makes the controller delete all objects before it delivers them again.
	// Only the items that both sides have are compared.
	Instance []string
	// Destination is the cluster that receives the objects, and Namespace that of the objects which have none.
	Destination, Namespace string
	Policy                 DeletionPolicy
}

// DeletionPolicy decides which objects a delivery deletes. Each method returns why object stays, or "".
type DeletionPolicy interface {
	// FindPruneExemption applies if the delivery no longer renders object.
	FindPruneExemption(object manifest.Node) string
	// FindCascadeExemption applies if the delivery itself is deleted.
	FindCascadeExemption(object manifest.Node) string
	// FindRecreationCause instead returns why the delivery deletes an object that it renders before it applies it.
	FindRecreationCause(object manifest.Node) string
}

// GetID returns the ID of d, which may be nil.
func (d *Delivery) GetID() string {
	if d == nil {
		return ""
	}
	return d.ID
}

// GetNameNode returns the name of the object of d.
func (d *Delivery) GetNameNode() manifest.Node {
	return d.Object.Get("metadata", "name").ApplyFallback(d.Object)
}

// GetDestination returns the cluster that receives the objects of d, which may be nil.
func (d *Delivery) GetDestination() string {
	if d == nil {
		return InCluster
	}
	return d.Destination
}

// MayShareDestination reports whether d and other may deliver to one cluster, which has both a name and a URL.
func (d *Delivery) MayShareDestination(other *Delivery) bool {
	return d.Destination == other.Destination || strings.Contains(d.Destination, "://") != strings.Contains(other.Destination, "://")
}

// GetScopeRoot returns the [Unit.ScopeRoot] of the units of d.
func (d *Delivery) GetScopeRoot() string {
	if d.Installation == "" {
		return DestinationPrefix + d.Destination
	}
	return DestinationPrefix + d.Destination + " of " + d.Installation
}

// Plan is the input of [Controller.PlanUnits].
type Plan struct {
	*Environment
	Delivery *Delivery
	// Repository contains the object. It is nil for a stream.
	Repository *Repository
	// Namespace is that of the object.
	Namespace string

	tree *deliveryTree
	// isLastAttempt is set once no other delivery can supply what FindObject did not find.
	isLastAttempt, hasMissedObject bool
}

// GetSpec returns the node at the path keys under the spec of the object.
func (p *Plan) GetSpec(keys ...string) manifest.Node {
	return p.Delivery.Object.Get("spec").Get(keys...)
}

// SetIdentity sets the tool, the ID and the description of the delivery. namespace is "" if it does not identify it.
func (p *Plan) SetIdentity(tool, namespace string) {
	d := p.Delivery
	name := d.Object.Get("metadata", "name").GetRedactedText()
	if namespace != "" {
		name = manifest.RedactText(namespace) + "/" + name
	}
	d.Tool = tool
	d.Description = d.Object.Get("kind").GetRedactedText() + " " + name
	d.ID = d.Description + " in " + d.Parent.GetDestination()
}

// FindObject returns the object that is delivered to the same cluster as that of p, or the zero Node.
func (p *Plan) FindObject(ctx context.Context, kind, namespace, name string) manifest.Node {
	key := objectKey{p.Delivery.Parent.GetDestination(), kind, cmp.Or(namespace, p.Namespace), name}
	object := p.tree.objects.findObject(ctx, key, p.Delivery.Source)
	if !object.IsPresent() && p.isLastAttempt && p.tree.looseObjects != nil {
		return p.tree.looseObjects.findObject(ctx, key, p.Delivery.Source)
	}
	p.hasMissedObject = p.hasMissedObject || !object.IsPresent()
	return object
}

// NewUnit returns a unit without files of its own, whose output is known.
func (p *Plan) NewUnit(output Output, digest string) *Unit {
	unit := &Unit{File: p.Delivery.Source.File, Tool: p.Delivery.Tool, Job: output, Digest: digest}
	unit.RealName = "" // it does not own the file of the object
	unit.Key = p.Delivery.Description
	unit.IsNamed, unit.IsStream, unit.IsChartValues = false, false, false
	return unit
}
