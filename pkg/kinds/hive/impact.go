package hive

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
)

var impactChecks = []rule.Check{
	rule.CheckCreation(func(p *rule.Pass, d *Deployment) {
		if d.isInstalled() {
			p.ReportImpact(finding.EffectCreate, "an existing cluster is adopted")
		} else {
			p.ReportImpact(finding.EffectCreate, "a cluster is installed")
		}
	}),
	rule.CheckDeletion(func(p *rule.Pass, d *Deployment) {
		if d.isDestroyedOnDeletion() {
			p.ReportImpact(finding.EffectDestroy, "the cluster is destroyed, with all its VMs and volumes%s",
				d.formatInstallCondition())
		} else {
			p.ReportImpact(finding.EffectNewMachinesOnly, "Hive stops managing the cluster, and its VMs keep running")
		}
	}),
	rule.CheckCreation(func(p *rule.Pass, d *Deprovision) {
		p.ReportImpact(finding.EffectDestroy, "every object with the tag %q is destroyed", d.GetSpec("infraID"))
	}),
	rule.CheckCreation(func(p *rule.Pass, c *ClusterPool) {
		p.ReportImpact(finding.EffectCreate, "the pool installs clusters: %d", c.GetSpec("size").GetInt())
	}),
	rule.CheckDeletion(func(p *rule.Pass, _ *ClusterPool) {
		p.ReportImpact(finding.EffectDestroy, "the pool's unclaimed clusters are destroyed")
	}),
	rule.CheckUpdate(reportClusterPoolImpact),
	rule.CheckCreation(func(p *rule.Pass, m *MachinePool) {
		m.reportPoolImpact(p, p.Scope, finding.EffectCreate, "created")
	}),
	rule.CheckDeletion(func(p *rule.Pass, m *MachinePool) {
		m.reportPoolImpact(p, p.Before, finding.EffectDelete, "deleted")
	}),
	newSyncCheck(reportSyncImpact),
	rule.CheckUpdate(func(p *rule.Pass, before, after *MachinePool) {
		if getSyncPlan(p, before, after) == nil && !isPlatformUpdateRejected(p, before, after) {
			p.ReportReplicaImpact("the pool", before.getReplicas(), after.getReplicas())
		}
	}),
}

// hashedSpecKeys are the spec fields from which Hive computes the version hash of a ClusterPool.
var hashedSpecKeys = []string{"platform", "baseDomain", "imageSetRef", "installConfigSecretTemplateRef"}

func (m *MachinePool) getReplicas() int64 {
	return m.GetSpec("replicas").GetIntOrDefault(m.GetSpec("autoscaling", "minReplicas").GetInt())
}

// reportPoolImpact reports effect for every MachineSet of m. verb is the past participle that describes effect.
func (m *MachinePool) reportPoolImpact(p *rule.Pass, scope *model.Scope, effect finding.Effect, verb string) {
	sets := m.GetMachines(scope).Sets
	ruleutil.ReportMachineSetImpact(p, effect, verb, sets)
	if len(sets) == 0 {
		hasMachines := m.getReplicas() > 0 || m.GetSpec("autoscaling").IsPresent()
		p.ReportMachineImpact(effect, hasMachines, "the pool's MachineSets are %s, with %s",
			verb, rule.FormatMachineCount(m.getReplicas()))
	}
}

func reportClusterPoolImpact(p *rule.Pass, before, after *ClusterPool) {
	// Hive hashes the platform after converting it, so rewriting it in the stored format does not change the hash.
	oldValue, newValue := before.buildConvertedValue(), after.buildConvertedValue()
	isChanged := func(key string) bool { return !oldValue.Get("spec", key).Equal(newValue.Get("spec", key)) }
	if slices.ContainsFunc(hashedSpecKeys, isChanged) {
		p.ReportImpact(finding.EffectReplace, "the pool's unclaimed clusters are replaced, one at a time")
	}
	if oldSize, newSize := before.GetSpec("size").GetInt(), after.GetSpec("size").GetInt(); oldSize != newSize {
		p.ReportImpact(finding.EffectResize, "the pool goes from %d to %d unclaimed clusters", oldSize, newSize)
	}
}

func reportSyncImpact(p *rule.Pass, _ manifest.Node, plan syncPlan) {
	if set := plan.blockedSet; set != nil {
		p.ReportImpact(finding.EffectBlock, "MachineSet %s cannot be created for zone %s, so the pool stops syncing",
			set.Name, set.Zone)
	}
	ruleutil.ReportMachineSetImpact(p, finding.EffectDelete, "deleted", plan.deletedSets)
	ruleutil.ReportMachineSetImpact(p, finding.EffectCreate, "created", plan.createdSets)
	for _, match := range plan.matches {
		before, after := match.existing, match.generated
		subject := "MachineSet " + before.Name + " in " + before.Zone
		switch {
		case after.MaxReplicas == nil:
			p.ReportReplicaImpact(subject, before.Replicas, after.Replicas)
		case before.MaxReplicas == nil || *before.MaxReplicas != *after.MaxReplicas ||
			before.Replicas != after.Replicas:
			p.ReportImpact(finding.EffectResize, "%s scales between %d and %s",
				subject, after.Replicas, rule.FormatMachineCount(*after.MaxReplicas))
		}
		p.ReportTagImpact("new machines of "+subject, before.TagIDs, after.TagIDs)
		if before.Size != after.Size {
			p.ReportImpact(finding.EffectNewMachinesOnly, "new machines of %s get %s; running ones keep %s",
				subject, after.Size, before.Size)
		}
	}
}

// NormalizeValue removes from v the infrastructure fields that equal the installer's defaults.
func (c *cluster) NormalizeValue(v *manifest.Value) {
	if platform := c.GetPlatform(); platform != nil {
		platform.DropDefaults(v.Get("spec", "platform", "vsphere", "infrastructure"))
	}
}
