package rule

import (
	"fmt"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// releaseCache has the releases of one resource, each resolved on first use.
type releaseCache struct {
	resource   model.Resource
	releases   target.Pins
	isResolved [len(target.Components)]bool

	unsupportedFields []UnsupportedField
	hasListedFields   bool
}

func (p *Pass) getReleaseCache() *releaseCache {
	if p.releaseCache.resource != p.Resource {
		p.releaseCache = releaseCache{resource: p.Resource}
	}
	return &p.releaseCache
}

// GetRelease returns the release of component that validates p.Resource.
func (p *Pass) GetRelease(component target.Component) target.Release {
	cache := p.getReleaseCache()
	if !cache.isResolved[component] {
		cache.releases[component] = model.ResolveRelease(p.Scope, p.Resource, component)
		cache.isResolved[component] = true
	}
	return cache.releases[component]
}

// findRelease returns the release of p.Resource that has behavior, or its oldest release and false.
func (p *Pass) findRelease(behavior *target.Behavior) (release target.Release, hasBehavior bool) {
	release = p.GetRelease(behavior.Component)
	if newest := release.Newest; newest != nil && !release.HasBehavior(behavior) && newest.HasBehavior(behavior) {
		return *newest, true
	}
	return release, release.HasBehavior(behavior)
}

// HasBehavior reports whether a release of p.Resource has behavior.
func (p *Pass) HasBehavior(behavior *target.Behavior) bool {
	_, hasBehavior := p.findRelease(behavior)
	return hasBehavior
}

// DescribeRejection returns the message suffix and the severity for input that only releases with behavior reject.
// rejection is the suffix for those. The severity is 0 if there is nothing to report.
func (p *Pass) DescribeRejection(behavior *target.Behavior, rejection string) (string, finding.Severity) {
	release, isRejected := p.findRelease(behavior)
	isRejectedByNewest := target.Release{Component: behavior.Component}.HasBehavior(behavior)
	switch {
	case isRejected && release.IsExact():
		return fmt.Sprintf("%s in %s", rejection, release), finding.Error
	case isRejected && isRejectedByNewest:
		return rejection, finding.Error
	case isRejected:
		return fmt.Sprintf("%s in %s", rejection, release), finding.Warning
	case behavior.IsHarmlessElsewhere && (release.IsExact() || !isRejectedByNewest):
		return "", 0
	case !release.IsKnown():
		return fmt.Sprintf(", which %s reject", behavior.DescribeReleases()), finding.Warning
	}
	return fmt.Sprintf(", which %s accepts, but %s reject", release, behavior.DescribeReleases()), finding.Warning
}

// Rejection is a consequence that only the releases with Behavior have.
type Rejection struct {
	Behavior *target.Behavior
	// Suffix follows the description of the fault, and Advice ends the message.
	Suffix, Advice string
}

// ReportRejection is ReportFinding for a fault whose severity depends on the release.
func (p *Pass) ReportRejection(rejection Rejection, n manifest.Node, format string, args ...any) FindingBuilder {
	consequence, severity := p.DescribeRejection(rejection.Behavior, rejection.Suffix)
	if severity == 0 {
		return FindingBuilder{&finding.Finding{}}
	}
	return p.ReportFinding(n, format+"%s%s", append(args, consequence, rejection.Advice)...).CapSeverity(severity)
}

// ViolationReporter is a resource for which the release decides whether some schema violations are errors.
type ViolationReporter interface {
	model.Resource
	// ReportViolation replaces Pass.ReportViolation.
	ReportViolation(*Pass, schema.Violation)
}

// ReportReleaseViolation is ReportViolation for a violation that only the releases with behavior reject.
func (p *Pass) ReportReleaseViolation(v schema.Violation, behavior *target.Behavior) {
	consequence, severity := p.DescribeRejection(behavior, "")
	if severity == finding.Warning {
		v.Tolerate(consequence)
	} else {
		v.AddClause(consequence)
	}
	if severity != 0 {
		p.ReportViolation(v)
	}
}
