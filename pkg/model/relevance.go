package model

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Relevance is whether an input that cannot be evaluated has vSphere content.
type Relevance int8

// The levels of relevance, in ascending order.
const (
	// Unrelated input is reported only by a diff that changes it.
	Unrelated Relevance = iota - 1
	// PossiblyRelevant input is reported as not checked.
	PossiblyRelevant
	// Relevant input is reported as not checked, and a change to it is an error.
	Relevant
)

// PlatformReporter is a resource of a kind that is also used on other platforms.
type PlatformReporter interface {
	Resource
	IsVSphere() bool
}

// Dependent is an auxiliary resource that a supported resource may affect without naming it.
type Dependent interface {
	Resource
	IsDependent(*Scope) bool
}

// IsVSphereResource reports whether resource describes something on vSphere.
func IsVSphereResource(resource Resource) bool {
	object := resource.GetObject()
	if reporter, ok := resource.(PlatformReporter); ok {
		return reporter.IsVSphere() || object.GetExtras().Template != nil
	}
	return object.Definition != nil && !object.Type.IsAuxiliary
}

// unsupportedGroups are the API groups of other tools that create clusters on vSphere.
var unsupportedGroups = []string{
	"anywhere.eks.amazonaws.com", "kubeone.k8c.io", "kubeone.io", "kubermatic.k8c.io", "k0rdent.mirantis.com",
	"rke-machine-config.cattle.io", "provisioning.cattle.io", "management.cattle.io",
	"vmware.infrastructure.cluster.x-k8s.io", "vmoperator.vmware.com", "run.tanzu.vmware.com",
}

func mayContainUnsupportedKind(text string) bool {
	return strings.Contains(text, "apiVersion") &&
		slices.ContainsFunc(unsupportedGroups, func(group string) bool { return strings.Contains(text, group) })
}

// ClassifyUnknownKind returns the relevance of an object of a kind that is not in r. getText returns its content.
func (r *Registry) ClassifyUnknownKind(group, kind string, getText func() string) Relevance {
	switch {
	case r.IsPrimaryGroup(group) && HasVSphereWord(kind): // it only supplies defaults or credentials to supported kinds
		return PossiblyRelevant
	case !slices.Contains(unsupportedGroups, group):
		return Unrelated
	case strings.Contains(group, "vmware") || HasVSphereWord(getText()):
		return Relevant
	}
	return Unrelated
}

var otherPlatformPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(aws|azure|gcp|gce|openstack|nutanix|ibmcloud|ovirt|hetzner|(agent)?baremetal)`)
})

// HasVSphereWord reports whether text names vSphere or a vCenter, in any case.
func HasVSphereWord(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "vsphere") || strings.Contains(text, "vcenter")
}

// ClassifyText returns Relevant if text names vSphere, a vCenter, or a supported kind without another platform.
func (r *Registry) ClassifyText(text string) Relevance {
	lowerText := strings.ToLower(text)
	namesKind := func(kind *Kind) bool {
		switch {
		case kind.IsAuxiliary:
			return false
		case kind.IsInstance != nil:
			return kind.CanContainInstance(text)
		case strings.Contains(text, kind.Group) && strings.Contains(text, kind.Kind):
			return true
		}
		// A name of one word, such as Infrastructure, is common in unrelated paths.
		isCompoundName := strings.ToLower(kind.Kind[1:]) != kind.Kind[1:]
		return isCompoundName && strings.Contains(lowerText, strings.ToLower(kind.Kind))
	}
	if HasVSphereWord(lowerText) ||
		slices.ContainsFunc(r.Kinds, namesKind) && !otherPlatformPattern().MatchString(lowerText) {
		return Relevant
	}
	return Unrelated
}

// HasVSphereContent reports whether ClassifyText returns Relevant.
func (r *Registry) HasVSphereContent(text string) bool { return r.ClassifyText(text) == Relevant }
