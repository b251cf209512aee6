package hive

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// syncPlan contains the operations with which Hive reconciles the MachineSets of a pool.
type syncPlan struct {
	createdSets, deletedSets []vsphere.MachineSet
	matches                  []machineSetMatch
	// blockedSet cannot be created, because a MachineSet of another zone has its name. If it is not nil, the other
	// fields are empty.
	blockedSet *vsphere.MachineSet
}

// machineSetMatch pairs an existing MachineSet with the generated one that updates it. The existing name is kept.
type machineSetMatch struct{ existing, generated *vsphere.MachineSet }

// matchMachineSets matches generatedSets with existingSets as Hive does: by the element of domainKeys that equals
// their placement, never by name. All MachineSets that are in no failure domain match each other.
func matchMachineSets(existingSets, generatedSets []vsphere.MachineSet, domainKeys []vsphere.Placement) syncPlan {
	var plan syncPlan
	getDomainIndex := func(set vsphere.MachineSet) int { return slices.Index(domainKeys, set.GetDomainKey()) }
	matchingSets := make([]*vsphere.MachineSet, len(existingSets))
	for generatedIndex, set := range generatedSets {
		hasSameDomain := func(other vsphere.MachineSet) bool { return getDomainIndex(other) == getDomainIndex(set) }
		hasSameName := func(other vsphere.MachineSet) bool { return other.Name == set.Name }
		switch existingIndex := slices.IndexFunc(existingSets, hasSameDomain); {
		case existingIndex >= 0:
			matchingSets[existingIndex] = &generatedSets[generatedIndex]
		case slices.ContainsFunc(existingSets, hasSameName):
			return syncPlan{blockedSet: &generatedSets[generatedIndex]}
		default:
			plan.createdSets = append(plan.createdSets, set)
		}
	}
	for i, set := range existingSets {
		if matchingSets[i] == nil {
			plan.deletedSets = append(plan.deletedSets, set)
		} else {
			plan.matches = append(plan.matches, machineSetMatch{&existingSets[i], matchingSets[i]})
		}
	}
	return plan
}

// planSync returns the plan for an accepted change to a pool or to its ClusterDeployment, and whether the inputs
// determine one. It assumes that the running cluster matches before and oldDeployment.
func planSync(before, after *MachinePool, oldDeployment, newDeployment *Deployment) (plan syncPlan, ok bool) {
	if oldDeployment == nil || newDeployment == nil || oldDeployment.GetPlatform() == nil {
		return planSyncByZoneNames(before, after)
	}
	// The existing MachineSets use the new infraID too, because oldDeployment may not have one yet.
	infraID := newDeployment.getInfraID()
	oldPlatform := oldDeployment.GetPlatform()
	domainKeys := make([]vsphere.Placement, len(oldPlatform.Domains))
	for i := range domainKeys {
		domainKeys[i] = oldPlatform.Domains[i].NewMachineSet(infraID).GetDomainKey()
	}
	oldDomains := before.listDomains(oldDeployment)
	existingSets := make([]vsphere.MachineSet, len(oldDomains))
	for i, domain := range oldDomains {
		existingSets[i] = before.applyPoolSettings(domain.NewMachineSet(infraID), infraID, i, len(oldDomains))
	}
	generatedSets := after.generateMachineSets(newDeployment)
	if len(generatedSets) == 0 && (newDeployment.GetPlatform() == nil || len(newDeployment.GetPlatform().Domains) > 0) {
		return syncPlan{}, false // Hive's generator fails, which a lint rule reports.
	}
	return matchMachineSets(existingSets, generatedSets, domainKeys), true
}

// planSyncByZoneNames is the fallback for a pool whose ClusterDeployment is not among the files. ok is false unless
// both before and after list their zones.
func planSyncByZoneNames(before, after *MachinePool) (plan syncPlan, ok bool) {
	var domainKeys []vsphere.Placement
	buildSets := func(m *MachinePool) (sets []vsphere.MachineSet) {
		for i, zone := range vsphere.ListRedactedTexts(vsphere.NewFields(m.getZones())) {
			set := vsphere.MachineSet{Zone: zone, Datastore: zone}
			domainKeys = append(domainKeys, set.GetDomainKey())
			sets = append(sets, m.applyPoolSettings(set, vsphere.UnknownInfraID, i, m.getZones().Len()))
		}
		return sets
	}
	existingSets := buildSets(before)
	generatedSets := buildSets(after)
	return matchMachineSets(existingSets, generatedSets, domainKeys), len(existingSets) > 0 && len(generatedSets) > 0
}

// newSyncCheck returns a rule.Check that calls check for each MachinePool that has a sync plan. field is the
// location for findings: resourcePool if it changed, and otherwise zones.
func newSyncCheck(check func(p *rule.Pass, field manifest.Node, plan syncPlan)) rule.Check {
	return rule.CheckBothSides(func(p *rule.Pass, before, after *MachinePool) {
		plan := getSyncPlan(p, before, after)
		if plan == nil {
			return
		}
		field := after.getZones()
		resourcePool := after.vsphereSpec.Get("resourcePool")
		if resourcePool.GetText() != before.vsphereSpec.Get("resourcePool").GetText() {
			field = resourcePool
		}
		check(p, field, *plan)
	})
}

// getSyncPlan returns the memoized plan, or nil if the change causes no sync or the files do not determine the plan.
func getSyncPlan(p *rule.Pass, before, after *MachinePool) *syncPlan {
	return rule.MemoizeResult(p, func() *syncPlan {
		oldDeployment, newDeployment := before.findDeployment(p.Before), after.findDeployment(p.Scope)
		isUnchanged := before == after && oldDeployment == newDeployment
		if isUnchanged || !after.vsphereSpec.IsPresent() || isPlatformUpdateRejected(p, before, after) {
			return nil
		}
		if oldDeployment != nil && newDeployment != nil && oldDeployment != newDeployment &&
			!isInfrastructureAdded(oldDeployment, newDeployment) {
			// The webhook rejects any other platform change, so combine the new infraID with the old platform.
			newDeployment = &Deployment{cluster{Object: newDeployment.Object, vsphereSpec: oldDeployment.vsphereSpec}}
		}
		if plan, ok := planSync(before, after, oldDeployment, newDeployment); ok {
			return &plan
		}
		return nil
	})
}

func isPlatformUpdateRejected(p *rule.Pass, before, after *MachinePool) bool {
	return !before.HasSameSpec(after.Object, "platform") && !after.hasPlatformOverride() &&
		len(p.ListDifferences(before.GetStoredValue(), after.GetStoredValue(), "spec", "platform")) > 0
}
