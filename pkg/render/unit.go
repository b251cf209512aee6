// Package render groups discovered files into units, each of which renders to one stream of manifests.
package render

import (
	"context"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Unit is a plain file, or an entry file with everything that its renderer reads. It is immutable after discovery.
type Unit struct {
	// File is the plain file or the entry file.
	source.File
	// Variant tells apart the units of one entry file and one delivery, such as the configured releases of a chart.
	Variant string
	// Tool names the renderer. It is empty for a plain file.
	Tool string
	// ScopeRoot is the destination of Delivery or else the key of the top-level unit. It is empty for a loose file.
	ScopeRoot string
	// Delivery is nil unless an Argo CD or Flux object delivers the output.
	Delivery *Delivery
	// Inputs are the files that belong to Job, the entry file included.
	Inputs []Input
	// Digest, if set, is equal for two units only if Job, or the plain file, has the same output.
	Digest string
	// IsRelevant is set if the output may contain a supported kind, and MayDeliver if it may contain a delivery.
	IsRelevant, MayDeliver bool
	// HasTemplates is set if Job runs templates, and UsesDefaults if nothing supplies values to them.
	HasTemplates, UsesDefaults bool
	// IsLive is set if the unit reports what could not be read from a cluster.
	IsLive bool
	// Pins, if set, has the versions that the user set for this unit.
	Pins *target.Pins
	// Job is nil for a plain file.
	Job Job
	// Substituter, if set, replaces the variables of the output.
	Substituter Substituter

	// content is set if the plain file was read during discovery, and output if the unit was rendered then.
	content *manifest.File
	output  *Output
}

// Input is a file that a unit reads.
type Input struct {
	// Key is the key that the file has when it is a unit, or the entry file of one.
	Key      string
	RealName string
	// File is shared by the units of one discovery, so their findings and edits refer to the same nodes.
	File *manifest.File
}

// Job renders one unit. It reads no file and opens no connection.
type Job interface {
	// Run may be called more than once.
	Run(ctx context.Context, demand Demand) Output
}

// Substituter replaces variables in the output of a unit.
type Substituter interface {
	SubstituteOutput(Output) Output
	// GetDigest is equal to that of another Substituter only if both have the same effect.
	GetDigest() string
}

// Demand is how much the caller of [Job.Run] needs the output.
type Demand uint8

// The demands, in ascending order.
const (
	// DemandNone allows an empty output, and reports a failure as not checked.
	DemandNone Demand = iota
	// DemandOptional renders the unit, and reports a failure as not checked.
	DemandOptional
	// DemandRequired renders the unit, and reports a failure as an error.
	DemandRequired
)

// UnitID identifies a unit on both sides of a change.
type UnitID struct{ ScopeRoot, DeliveryID, Key, Variant string }

// GetID returns the identity of u.
func (u *Unit) GetID() UnitID {
	return UnitID{u.ScopeRoot, u.Delivery.GetID(), u.Key, u.Variant}
}

// IsRendered reports whether a renderer produces the output from the user's files.
func (u *Unit) IsRendered() bool { return u.Job != nil }

// GetNamespace returns the namespace of the objects of u that have none, or "".
func (u *Unit) GetNamespace() string {
	if u.Delivery == nil {
		return ""
	}
	return u.Delivery.Namespace
}

// raiseDemand returns the demand with which u is rendered if the caller has demand.
func (u *Unit) raiseDemand(demand Demand) Demand {
	switch {
	case u.IsRelevant:
		return DemandRequired
	case u.MayDeliver:
		return max(demand, DemandOptional)
	}
	return demand
}

// RenderOutput returns the output of u.
func (u *Unit) RenderOutput(ctx context.Context, limits manifest.Limits, demand Demand) Output {
	output := u.renderSource(ctx, limits, demand)
	if output.Failure == nil && u.Substituter != nil {
		return u.Substituter.SubstituteOutput(output)
	}
	return output
}

// renderSource returns the output of u before substitution.
func (u *Unit) renderSource(ctx context.Context, limits manifest.Limits, demand Demand) (output Output) {
	switch {
	case u.output != nil:
		return *u.output
	case u.Job != nil:
		output = u.Job.Run(ctx, u.raiseDemand(demand))
	case u.content != nil:
		output.File = u.content
	default:
		file, problem := u.ReadContent(limits)
		if problem != nil {
			return Output{Failure: manifest.NewFailedDocument(u.Name, problem)}
		}
		output.File = file
	}
	return output.EnsureDocuments(limits)
}

// HasSameSettings reports whether u and other turn equal text into the same objects.
func (u *Unit) HasSameSettings(other *Unit) bool {
	getDigest := func(s Substituter) string {
		if s == nil {
			return ""
		}
		return s.GetDigest()
	}
	return u.GetNamespace() == other.GetNamespace() && getDigest(u.Substituter) == getDigest(other.Substituter)
}

// HasSameOutput reports whether u is known, without being rendered, to have otherOutput, which is that of other.
func (u *Unit) HasSameOutput(other *Unit, otherOutput Output) bool {
	if u.Digest == "" || !u.HasSameSettings(other) {
		return false
	}
	if other.Digest != "" {
		return u.Digest == other.Digest
	}
	return otherOutput.File != nil && u.Digest == vfs.ComputeBlobID(otherOutput.File.GetBytes())
}

// ListInputFiles returns the file of each input.
func (u *Unit) ListInputFiles() []*manifest.File {
	files := make([]*manifest.File, len(u.Inputs))
	for i, input := range u.Inputs {
		files[i] = input.File
	}
	return files
}

// addOwnedPaths adds the real names of the files of u to isOwned.
func (u *Unit) addOwnedPaths(isOwned map[string]bool) {
	if u.RealName != "" {
		isOwned[u.RealName] = true
	}
	for _, input := range u.Inputs {
		isOwned[input.RealName] = true
	}
}
