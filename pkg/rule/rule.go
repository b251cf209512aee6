// Package rule defines rules, their inputs and the API with which they report findings.
package rule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// Family is a group of kinds with the rules about them.
type Family struct {
	Title string
	Kinds []*model.Kind
	Rules []*Rule
	// Impacts report, through Pass.ReportImpact, the effects of an accepted change on machines.
	Impacts []Check
	// UpconvertResource, if set, converts resources of other families whose content this family interprets.
	UpconvertResource func(*model.EditSet, model.Resource, model.ConvertOptions)
}

// Rule is one check with its documentation. It does no I/O.
type Rule struct {
	// Name is permanent: configuration, baselines and suppressions refer to it.
	Name string
	// Severity is the highest that the rule reports.
	Severity finding.Severity
	// IsUnchecked rules report what could not be checked.
	IsUnchecked bool
	Enforcer    Enforcer
	Requires    Requirement
	// Summary is one sentence on what is wrong; Detail says why it matters and what to do.
	Summary, Detail string
	// Fields are the suffixes of the paths that the rule reports on, without list indexes.
	Fields []string
	// Dependencies are the ends of the paths of other fields that decide a finding, in the object or one beside it.
	// If such a field has a placeholder, the finding is dropped.
	Dependencies []string
	// CreateOnlyFields are those of Fields that the enforcer does not validate in an update.
	CreateOnlyFields []string
	Example          Example
	Check            Check
}

// Requirement is an input that a rule needs in addition to manifests.
type Requirement uint8

// The requirements.
const (
	RequirementInventory Requirement = iota + 1
	// RequirementTagSimulation rules have no Check: the tag simulation reports their findings.
	RequirementTagSimulation
	// RequirementComparison rules have no Check: the pipeline reports them in a diff.
	RequirementComparison
)

// Phase is the stage of a check in which a rule runs. Its value is the command that runs that stage.
type Phase string

// The phases.
const (
	PhaseLint Phase = "lint"
	PhaseDiff Phase = "diff"
	PhaseTags Phase = "tags check"
)

// GetPhase returns the phase in which r runs.
func (r *Rule) GetPhase() Phase {
	switch {
	case r.Requires == RequirementTagSimulation:
		return PhaseTags
	case r.Check.CheckChange != nil || r.Requires == RequirementComparison:
		return PhaseDiff
	}
	return PhaseLint
}

// Enforcer is the upstream component that detects a violation of a rule.
type Enforcer string

// The enforcers.
const (
	Kubectl    Enforcer = "kubectl"
	APIServer  Enforcer = "API server"
	CRD        Enforcer = "CRD" // a supplied CRD replaces these rules
	Webhook    Enforcer = "webhook"
	Controller Enforcer = "controller"
	Installer  Enforcer = "installer"
	VCenter    Enforcer = "vCenter"
	NoEnforcer Enforcer = "nobody"
)

// Check is a function of the resources of one type.
type Check struct {
	CanCheck func(model.Resource) bool
	// CheckObject validates a resource independently of any change.
	CheckObject func(*Pass, model.Resource)
	// CheckChange validates the change to a resource. before is nil if it is added, and after is nil if it is deleted.
	CheckChange func(p *Pass, before, after model.Resource)
}

func hasType[T model.Resource](resource model.Resource) bool {
	_, ok := resource.(T)
	return ok
}

// CheckEach checks every resource of type T, which may be an interface.
func CheckEach[T model.Resource](check func(*Pass, T)) Check {
	return Check{CanCheck: hasType[T], CheckObject: func(p *Pass, resource model.Resource) { check(p, resource.(T)) }}
}

// CheckUpdate checks every resource of type T whose file a change edits.
func CheckUpdate[T model.Resource](check func(p *Pass, before, after T)) Check {
	return CheckBothSides(func(p *Pass, before, after T) {
		if before.GetObject() != after.GetObject() {
			check(p, before, after)
		}
	})
}

// CheckBothSides checks every resource of type T that is on both sides of a change, edited or not.
func CheckBothSides[T model.Resource](check func(p *Pass, before, after T)) Check {
	return Check{CanCheck: hasType[T], CheckChange: func(p *Pass, before, after model.Resource) {
		if hasType[T](before) && after != nil {
			check(p, before.(T), after.(T))
		}
	}}
}

// CheckCreation checks every resource of type T that a change adds.
func CheckCreation[T model.Resource](check func(*Pass, T)) Check {
	return Check{CanCheck: hasType[T], CheckChange: func(p *Pass, before, after model.Resource) {
		if before == nil {
			check(p, after.(T))
		}
	}}
}

// CheckDeletion checks every resource of type T that a change removes.
func CheckDeletion[T model.Resource](check func(*Pass, T)) Check {
	return Check{CanCheck: hasType[T], CheckChange: func(p *Pass, before, after model.Resource) {
		if after == nil {
			check(p, before.(T))
		}
	}}
}

// CombineChecks returns a Check that runs CheckChange of each of checks that applies to the resource.
func CombineChecks(checks ...Check) Check {
	return Check{
		CanCheck: func(resource model.Resource) bool {
			return slices.ContainsFunc(checks, func(c Check) bool { return c.CanCheck(resource) })
		},
		CheckChange: func(p *Pass, before, after model.Resource) {
			for _, c := range checks {
				if c.CanCheck(p.Resource) {
					c.CheckChange(p, before, after)
				}
			}
		},
	}
}

// HasField reports whether path, without its bracketed indexes and keys, ends in one of r.Fields.
func (r *Rule) HasField(path string) bool { return hasPathSuffix(path, r.Fields) }

// HasDependency is HasField for r.Dependencies.
func (r *Rule) HasDependency(path string) bool { return hasPathSuffix(path, r.Dependencies) }

// HasCreateOnlyField is HasField for r.CreateOnlyFields.
func (r *Rule) HasCreateOnlyField(path string) bool {
	return len(r.CreateOnlyFields) > 0 && hasPathSuffix(path, r.CreateOnlyFields)
}

func hasPathSuffix(path string, suffixes []string) bool {
	path = "." + subscriptPattern.ReplaceAllString(path, "")
	return slices.ContainsFunc(suffixes, func(field string) bool { return strings.HasSuffix(path, "."+field) })
}

var subscriptPattern = regexp.MustCompile(`\[[^\]]*\]`)
