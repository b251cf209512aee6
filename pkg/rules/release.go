package rules

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

var releaseRules = []*rule.Rule{
	{
		Name: "release-unsupported", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "The cluster's release does not have a field or value, or has it behind a feature gate that is off.",
		Detail: "It is an error if the release rejects the field, or drops one that decides placement or addressing, " +
			"and otherwise a warning. A version from a name gives at most a warning, and the install version of " +
			"a cluster that may have been upgraded gives an info.",
		Dependencies: []string{"featureSet", "featureGates", "customNoUpgrade.enabled"},
		Example:      rule.InsertLines(hive.ReleaseSample, "ingressVIPs: [192.0.2.11]", "nodeNetworking: {}"),
		Check:        rule.CheckEach(checkReleaseFields),
	},
	{
		Name: "release-unknown", Severity: finding.Info, Enforcer: rule.NoEnforcer,
		Summary: "A release is newer or older than those that vzone knows, so the nearest known one is used.",
		Detail:  "It is reported once for each version and source.",
		Example: rule.ReplaceText(hive.ReleaseSample, "4.17.9", "5.9.0"),
		Check:   rule.CheckEach(checkKnownReleases),
	},
}

func checkReleaseFields(p *rule.Pass, resource model.Resource) {
	_, isInstallConfig := resource.(*installconfig.Config)
	for _, field := range p.ListUnsupportedFields() {
		if !isInstallConfig || field.Support != target.GateDisabled { // reported by feature-gate-invalid
			p.ReportUnsupportedField(field)
		}
	}
}

// visitComponents calls visit for each component whose release validates resource.
func visitComponents(resource model.Resource, visit func(target.Component)) {
	object := resource.GetObject()
	if object.ServedVersion == nil {
		return
	}
	_, hasOpenShiftRelease := resource.(model.ReleaseProvider)
	fields := target.GetKindFields(object.Type.Group, object.Type.Kind)
	for _, component := range target.Components {
		if len(fields[component]) > 0 || component == target.OpenShift && hasOpenShiftRelease {
			visit(component)
		}
	}
}

// releaseKey identifies one statement of a version.
type releaseKey struct {
	component target.Component
	version   target.Version
	source    string
}

func isOutsideTable(release target.Release) bool {
	return release.IsKnown() && release.Certainty > target.Hint && release.ClampVersion() != release.Version
}

// firstUserIndex has the first vSphere resource of each release that is outside the table.
var firstUserIndex = model.Index[map[releaseKey]model.Resource]{BuildValue: indexFirstUsers}

func indexFirstUsers(scope *model.Scope) map[releaseKey]model.Resource {
	firstUsers := map[releaseKey]model.Resource{}
	for _, resource := range scope.Resources {
		visitComponents(resource, func(component target.Component) {
			release := model.ResolveRelease(scope, resource, component)
			key := releaseKey{component, release.Version, release.Source}
			if firstUsers[key] == nil && isOutsideTable(release) && model.IsVSphereResource(resource) {
				firstUsers[key] = resource
			}
		})
	}
	return firstUsers
}

func checkKnownReleases(p *rule.Pass, resource model.Resource) {
	visitComponents(resource, func(component target.Component) {
		release := p.GetRelease(component)
		if !isOutsideTable(release) {
			return
		}
		scope := p.Scope
		if release.IsPinned { // a pin does not depend on the scope
			scope = scope.Fleet
		}
		if firstUserIndex.GetValue(scope)[releaseKey{component, release.Version, release.Source}] == resource {
			oldest, newest := component.GetKnownRange()
			p.ReportFinding(resource.GetObject().Root.Get("apiVersion"),
				"vzone knows the releases %s to %s, so %s is checked as %s", oldest, newest, release, release.ClampVersion())
		}
	})
}
