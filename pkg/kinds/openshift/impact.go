package openshift

import (
	"fmt"
	"path"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

var impactChecks = []rule.Check{
	rule.CheckCreation(func(p *rule.Pass, s *MachineSet) {
		set := s.buildMachineSet(findPlatform(p.Scope, s), s.getReplicas())
		ruleutil.ReportMachineSetImpact(p, finding.EffectCreate, "created", []vsphere.MachineSet{set})
	}),
	rule.CheckDeletion(func(p *rule.Pass, s *MachineSet) {
		set := s.buildMachineSet(findPlatform(p.Before, s), s.getReplicas())
		ruleutil.ReportMachineSetImpact(p, finding.EffectDelete, "deleted", []vsphere.MachineSet{set})
	}),
	rule.CheckUpdate(func(p *rule.Pass, before, after *MachineSet) {
		p.ReportReplicaImpact("the set", before.getReplicas(), after.getReplicas())
		p.ReportTagImpact("new machines", before.listTagIDs(), after.listTagIDs())
		if differences := compareProviderSpecs(before, after); len(differences) > 0 {
			p.ReportImpact(finding.EffectNewMachinesOnly, "%s, for new machines only; running machines are unchanged",
				rule.DescribeDifference(differences[0]))
		}
	}),
	rule.CheckCreation(func(p *rule.Pass, _ *Machine) { p.ReportImpact(finding.EffectCreate, "a VM is cloned") }),
	rule.CheckDeletion(func(p *rule.Pass, _ *Machine) {
		p.ReportImpact(finding.EffectDelete, "the node is drained and its VM destroyed")
	}),
	rule.CheckUpdate(func(p *rule.Pass, before, after *Machine) {
		p.ReportTagImpact("its VM will", before.listTagIDs(), slices.Concat(before.listTagIDs(), after.listTagIDs()))
		if len(compareProviderSpecs(before, after)) > 0 {
			p.ReportImpact(finding.EffectNewMachinesOnly,
				"the edit is admitted, but the VM is neither resized nor moved, and keeps its existing tags")
		}
	}),
	newRolloutCheck(func(p *rule.Pass, c *ControlPlaneMachineSet, r rollout) {
		effect, timing := finding.EffectReplace, "one at a time"
		if !c.isActive() {
			effect, timing = finding.EffectNewMachinesOnly, "once the set is activated"
		} else if c.hasOnDeleteStrategy() {
			effect, timing = finding.EffectNewMachinesOnly, "each when it is deleted"
		}
		p.ReportImpact(effect, "%d of %d control plane machines are replaced, %s, because %s", r.machineCount,
			c.getReplicas(), timing, r.reason)
	}),
}

// GetRolloutTemplate returns the provider spec.
func (c *ControlPlaneMachineSet) GetRolloutTemplate() manifest.Node { return c.provider }

func (c *ControlPlaneMachineSet) hasOnDeleteStrategy() bool {
	return c.GetSpec("strategy", "type").GetText() == "OnDelete"
}

// normalizeProviderSpec returns the provider spec without the fields that do not affect machines. For a
// ControlPlaneMachineSet, it also removes the fields that the operator ignores when it compares Machines.
func (m *machineBase) normalizeProviderSpec() *manifest.Value {
	spec := m.provider.ToValue()
	getProviderSchema().NormalizeValue(spec, schema.GoJSON, true)
	spec.DeleteFields("apiVersion", "metadata")
	if m.Type.Kind != "ControlPlaneMachineSet" {
		return spec
	}
	if template := spec.Get("template"); template != nil {
		template.Text = path.Base(template.Text)
	}
	if devices := spec.Get("network", "devices"); devices != nil {
		for _, device := range devices.Children {
			device.DeleteFields("ipAddrs", "gateway")
			if device.Get("addressesFromPools") == nil {
				device.DeleteFields("nameservers")
			}
		}
	}
	if !m.getDomains().IsEmpty() {
		spec.DeleteFields("template", "workspace")
		if !m.getDevices().GetItem(0).Get("addressesFromPools").IsPresent() {
			spec.DeleteFields("network")
		}
	}
	return spec
}

func compareProviderSpecs(before, after machineResource) []schema.Difference {
	oldSpec, newSpec := before.getBase().normalizeProviderSpec(), after.getBase().normalizeProviderSpec()
	return getProviderSchema().CompareValues(oldSpec, newSpec, after.getBase().provider)
}

// rollout describes the control plane Machines that no longer match their set.
type rollout struct {
	machineCount int64
	reason       string
	changedNode  manifest.Node
}

// newRolloutCheck returns a check that calls reportRollout if a change to a ControlPlaneMachineSet or its
// Infrastructure makes Machines outdated.
func newRolloutCheck(reportRollout func(*rule.Pass, *ControlPlaneMachineSet, rollout)) rule.Check {
	return rule.CheckBothSides(func(p *rule.Pass, before, after *ControlPlaneMachineSet) {
		oldPlatform, newPlatform := findPlatform(p.Before, before), findPlatform(p.Scope, after)
		if before == after && oldPlatform == newPlatform {
			return
		}
		differences := compareProviderSpecs(before, after)
		if len(differences) > 0 && before.getDomains().IsEmpty() == after.getDomains().IsEmpty() {
			reportRollout(p, after, rollout{after.getReplicas(), rule.DescribeDifference(differences[0]),
				differences[0].Node})
		} else if r := computeDomainRollout(before, after, oldPlatform, newPlatform); r.machineCount > 0 {
			reportRollout(p, after, r)
		}
	})
}

// computeDomainRollout counts the Machines whose failure domain is modified, is removed or is assigned fewer replicas.
func computeDomainRollout(before, after *ControlPlaneMachineSet, oldPlatform, newPlatform *vsphere.Platform) (r rollout) {
	const listChangedReason = "the list of failure domains changes"
	if oldPlatform == nil || newPlatform == nil {
		oldPlatform, newPlatform = nil, nil // without both platforms, only the domain names can be compared
	}
	oldSets, newSets := before.listMachineSets(oldPlatform), after.listMachineSets(newPlatform)
	for _, oldSet := range oldSets {
		i := slices.IndexFunc(newSets, func(set vsphere.MachineSet) bool { return set.Zone == oldSet.Zone })
		switch {
		case before.getDomains().IsEmpty() && after.getDomains().IsEmpty():
		case i < 0:
			r = rollout{r.machineCount + oldSet.Replicas, listChangedReason, after.getDomains()}
		case newPlatform != nil && newPlatform.FindDomain(oldSet.Zone) == nil:
		// control-plane-domain-undefined reports this case.
		case newPlatform != nil && hasTopologyChanged(&oldSet, &newSets[i]):
			reason := fmt.Sprintf("failure domain %s changes in the Infrastructure", oldSet.Zone)
			r = rollout{r.machineCount + oldSet.Replicas, reason, newPlatform.FindDomain(oldSet.Zone).Node}
		case len(oldSets) != len(newSets) && oldSet.Replicas > newSets[i].Replicas:
			r = rollout{r.machineCount + oldSet.Replicas - newSets[i].Replicas, listChangedReason, after.getDomains()}
		}
	}
	return r
}

func hasTopologyChanged(oldSet, newSet *vsphere.MachineSet) bool {
	return oldSet.Placement != newSet.Placement || path.Base(oldSet.Template) != newSet.Template ||
		!slices.Equal(oldSet.Networks, newSet.Networks)
}
