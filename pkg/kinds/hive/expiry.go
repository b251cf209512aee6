package hive

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

const deleteAfterAnnotation = Group + "/delete-after"

// claim is a ClusterClaim, which owns one cluster of a ClusterPool.
type claim struct{ *model.Object }

var expiryRules = []*rule.Rule{{
	Name: "cluster-expires", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
	Summary: "A change sets or alters the time after which Hive destroys a cluster that exists.",
	Detail: "The time counts from the creation of a ClusterDeployment, so an older cluster is destroyed at once. " +
		"The same applies to `lifetime` of a ClusterClaim and `claimLifetime` of a ClusterPool.",
	Fields:  []string{"annotations", "lifetime", "claimLifetime.default", "claimLifetime.maximum"},
	Example: rule.InsertLines(deploymentSample, "name: prod", "annotations: {"+deleteAfterAnnotation+": 8h}"),
	Check: rule.CombineChecks(
		rule.CheckUpdate(func(p *rule.Pass, before, after *Deployment) {
			if after.isDestroyedOnDeletion() {
				checkExpiry(p, before, "the cluster", "metadata", "annotations", deleteAfterAnnotation)
			}
		}),
		rule.CheckUpdate(func(p *rule.Pass, before, _ *claim) {
			checkExpiry(p, before, "the claimed cluster", "spec", "lifetime")
		}),
		rule.CheckUpdate(func(p *rule.Pass, before, _ *ClusterPool) {
			checkExpiry(p, before, "a claimed cluster", "spec", "claimLifetime", "default")
			checkExpiry(p, before, "a claimed cluster", "spec", "claimLifetime", "maximum")
		}),
	),
}}

// checkExpiry reports the duration at keys if the change sets or alters it.
func checkExpiry(p *rule.Pass, before model.Resource, subject string, keys ...string) {
	getDuration := func(resource model.Resource) manifest.Node { return resource.GetObject().Root.Get(keys...) }
	if duration := getDuration(p.Resource); !duration.IsEmpty() && duration.GetText() != getDuration(before).GetText() {
		p.ReportFinding(duration, "Hive will DESTROY %s when it is %s old, or at once if it is older", subject, duration)
	}
}

var expiryImpactChecks = []rule.Check{
	rule.CheckDeletion(func(p *rule.Pass, c *claim) {
		p.ReportImpact(finding.EffectDestroy, "the cluster that it claimed from the pool %q is destroyed",
			c.GetSpec("clusterPoolName"))
	}),
}
