package openshift

import (
	"cmp"
	"fmt"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

const clusterVersionSample = `apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
spec:
  desiredUpdate:
    version: 4.18.5
`

var updateRules = []*rule.Rule{{
	Name: "cluster-update-invalid", Severity: finding.Error, Enforcer: rule.Controller,
	Summary: "A ClusterVersion's new target skips a minor release, or is older than the current one.",
	Detail: "The current release is that of the status, or else the previous target. " +
		"With `force: true` the cluster attempts the update, so it is a warning.",
	Fields:       []string{"desiredUpdate.version", "desiredUpdate.image"},
	Dependencies: []string{"desiredUpdate.force"},
	Example:      rule.ReplaceText(clusterVersionSample, "4.18.5", "4.20.4"),
	Check:        rule.CheckUpdate(checkClusterUpdate),
}}

// findUpdate returns the versions between which the change from before to after updates a cluster, and the field of
// the desired one. Both versions are zero if it starts no update, and current is zero if it is unknown.
func findUpdate(before, after *ClusterVersion) (current, desired target.Version, field manifest.Node) {
	previousRelease, _ := before.getDesiredRelease()
	desiredRelease, field := after.getDesiredRelease()
	current = cmp.Or(before.getReportedRelease().Version, previousRelease.Version)
	desired = desiredRelease.Version
	if !desired.IsKnown() || desired == previousRelease.Version || desired == current {
		return target.Version{}, target.Version{}, field
	}
	return current, desired, field
}

// describeInvalidUpdate returns why a cluster does not update from current to desired, or "".
func describeInvalidUpdate(current, desired target.Version) string {
	skipped := target.FindSkippedRelease(current, desired)
	switch {
	case !current.IsKnown():
		return ""
	case desired.IsOlder(current):
		return "is a downgrade, which OpenShift does not support"
	case skipped.IsKnown():
		return fmt.Sprintf("skips %s, but OpenShift updates by one minor release at a time; update to %s first", skipped, skipped)
	}
	return ""
}

func checkClusterUpdate(p *rule.Pass, before, after *ClusterVersion) {
	current, desired, field := findUpdate(before, after)
	if problem := describeInvalidUpdate(current, desired); problem != "" {
		builder := p.ReportFinding(field, "the update from %s to %s %s", current, desired, problem)
		if after.GetSpec("desiredUpdate", "force").IsTrue() {
			builder.DowngradeToWarning()
		}
	}
}

func reportUpdateImpact(p *rule.Pass, before, after *ClusterVersion) {
	const consequence = ", and its nodes reboot in turn"
	switch current, desired, _ := findUpdate(before, after); {
	case !desired.IsKnown() || describeInvalidUpdate(current, desired) != "":
	case current.IsKnown():
		p.ReportImpact(finding.EffectUpgrade, "the cluster updates from OpenShift %s to %s"+consequence, current, desired)
	default:
		p.ReportImpact(finding.EffectUpgrade, "the cluster updates to OpenShift %s"+consequence, desired)
	}
}
