package openshift

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const sampleDomains = "[{name: fd-a}, {name: fd-b}, {name: fd-c}]"

var controlPlaneRules = []*rule.Rule{
	{
		Name: "control-plane-name", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A ControlPlaneMachineSet is not named `cluster`.",
		Fields:  []string{"metadata.name"},
		Example: rule.ReplaceText(Sample, "name: cluster\nnamespace:", "name: masters\nnamespace:"),
		Check: rule.CheckEach(func(p *rule.Pass, c *ControlPlaneMachineSet) {
			if c.Name != "cluster" {
				p.ReportFinding(c.GetNameNode(), "the ControlPlaneMachineSet is not named cluster"+rejectionSuffix)
			}
		}),
	},
	{
		Name: "control-plane-template-invalid", Severity: finding.Error, Enforcer: rule.CRD,
		Summary: "The template is missing, has no control plane labels, or its failure domains do not match their " +
			"`platform`.",
		Fields:       []string{templateKey, "metadata.labels", "failureDomains.vsphere", "machineNamePrefix"},
		Dependencies: []string{"failureDomains.platform"},
		Example:      rule.ReplaceText(Sample, typeLabel+": master", ""),
		Check:        rule.CheckEach(checkControlPlaneTemplate),
	},
	{
		Name: "control-plane-domain-undefined", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "The set lists a failure domain that the Infrastructure does not define, or its first failure " +
			"domain produces an invalid Machine.",
		Fields:       []string{"vsphere.name"},
		Dependencies: []string{"failureDomains.name", "datacenter", "folder"},
		Example:      rule.ReplaceText(Sample, "{name: fd-b}", "{name: east-b}"),
		Check:        rule.CheckEach(checkControlPlaneDomains),
	},
	{
		Name: "control-plane-placement-conflict", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "The provider spec sets fields that the failure domains supply, or its template is a malformed path.",
		Detail: "A server, datacenter, datastore or network is rejected. A folder, resource pool or template is " +
			"overridden, which is a warning.",
		Fields: []string{
			"workspace.server", "workspace.datacenter", "workspace.datastore", "workspace.folder",
			"workspace.resourcePool", "networkName", "value.template",
		},
		Example: rule.ReplaceText(Sample, "workspace: {}", "workspace: {datastore: /dc1/datastore/ds-a}"),
		Check:   newVSphereCheck(checkControlPlaneConflicts),
	},
	{
		Name: "control-plane-machines-mismatch", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "The control plane Machines in the input do not match the set, so it cannot be created.",
		Detail: "An active set requires as many Machines as replicas. It must list each failure domain that they " +
			"use, and leave none unused while another is used twice.",
		Fields:       []string{"replicas", "failureDomains.vsphere"},
		Dependencies: []string{"replicas"},
		Example:      rule.ReplaceText(Sample, sampleDomains, "[{name: fd-a}, {name: fd-b}]"),
		Check:        newVSphereCheck(checkControlPlaneMachines),
	},
	{
		Name: "control-plane-set-quorum", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "The set lists so few of the Infrastructure's failure domains that the failure of one causes a loss " +
			"of quorum.",
		Fields:       []string{"failureDomains.vsphere"},
		Dependencies: []string{"replicas", "failureDomains.name"},
		Example:      rule.ReplaceText(Sample, sampleDomains, "[{name: fd-b}, {name: fd-c}]"),
		Check: rule.CheckEach(func(p *rule.Pass, c *ControlPlaneMachineSet) {
			if platform := findPlatform(p.Scope, c); platform != nil {
				ruleutil.CheckQuorum(p, c.getDomains(), c.getDomains().Len(), c.getReplicas(), platform)
			}
		}),
	},
	{
		Name: "control-plane-immutable", Severity: finding.Error, Enforcer: rule.CRD,
		Summary: "A ControlPlaneMachineSet's replicas and selector cannot change, and an active one cannot become " +
			"inactive.",
		Fields:  []string{"replicas", "selector", "state"},
		Example: rule.ReplaceText(Sample, "state: Active", "state: Inactive"),
		Check: rule.CheckUpdate(func(p *rule.Pass, before, after *ControlPlaneMachineSet) {
			oldValue, newValue := before.GetStoredValue(), after.GetStoredValue()
			p.ReportImmutableChanges(oldValue, newValue, "the API server", "", "spec", "replicas")
			p.ReportImmutableChanges(oldValue, newValue, "the API server", "", "spec", "selector")
			if before.isActive() && !after.isActive() {
				p.ReportFinding(after.GetSpec("state"), "an active set cannot become inactive%s; delete it instead",
					p.FormatRejection("the API server"))
			}
		}),
	},
	{
		Name: "control-plane-replaced", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "The change makes an active set replace control plane Machines.",
		Detail: "Any change to the provider spec, including tags, causes a replacement. So does a change in the " +
			"Infrastructure to a failure domain that the set uses.",
		Fields:  []string{"state"},
		Example: rule.ReplaceText(Sample, "datastore: /dc1/datastore/ds-b", "datastore: /dc1/datastore/ds-new"),
		Check: newRolloutCheck(func(p *rule.Pass, c *ControlPlaneMachineSet, r rollout) {
			if c.isActive() && !c.hasOnDeleteStrategy() {
				p.ReportFinding(c.GetSpec("state"),
					"%d of %d control plane Machines will be replaced, one at a time, because %s", r.machineCount,
					c.getReplicas(), r.reason).AddRelated(r.changedNode, "the change")
			}
		}),
	},
}

func checkControlPlaneTemplate(p *rule.Pass, c *ControlPlaneMachineSet) {
	if prefix := c.GetSpec("machineNamePrefix"); !prefix.IsEmpty() && !model.IsDNSName(prefix.GetText()) {
		p.ReportFinding(prefix, "machineNamePrefix %q is not a lower-case DNS name", prefix)
	}
	if !c.template.IsPresent() {
		if c.GetSpec().IsPresent() {
			p.ReportFinding(c.template, "the template that machineType specifies is missing")
		}
		return
	}
	for _, key := range []string{clusterLabel, roleLabel, typeLabel} {
		if label := c.getMachineLabels().Get(key); key == clusterLabel && !label.IsPresent() {
			p.ReportFinding(label, "the template requires the label %s", key)
		} else if key != clusterLabel && label.GetText() != "master" {
			p.ReportFinding(label, "the template requires the label %s: master", key)
		}
	}
	domains := c.template.Get("failureDomains")
	for _, platform := range []string{"VSphere", "AWS", "Azure", "GCP", "Nutanix", "OpenStack"} {
		list := domains.Get(strings.ToLower(platform))
		platformType := domains.Get("platform")
		if platformType.IsPresent() && list.IsPresent() != (platformType.GetText() == platform) {
			p.ReportFinding(list, "%s must be set if and only if platform is %s", list.GetKey(), platform)
		}
	}
}

func checkControlPlaneDomains(p *rule.Pass, c *ControlPlaneMachineSet) {
	platform := findPlatform(p.Scope, c)
	for domain := range c.getDomains().IterateItems() {
		if name := domain.Get("name"); platform != nil && platform.FindDomain(name.GetText()) == nil {
			p.ReportFinding(name, "%q is not a failure domain of the Infrastructure, so the set is rejected or "+
				"cannot create its Machines%s", name, ruleutil.FormatDomainHint(platform, name)).
				AddRelated(platform.Node.Get("failureDomains"), "the failure domains")
		}
	}
	if name := c.getDomains().GetItem(0).Get("name"); platform != nil && platform.FindDomain(name.GetText()) != nil {
		checkFirstDomain(p, name, platform.FindDomain(name.GetText()))
	}
}

// checkFirstDomain validates the values that d supplies against the rules for a Machine, as the webhook does.
func checkFirstDomain(p *rule.Pass, name manifest.Node, d *vsphere.FailureDomain) {
	if !isInDatacenter(d.Folder.Text, d.Datacenter.Text) {
		p.ReportFinding(name, "the folder of failure domain %q is not in its datacenter"+rejectionSuffix, name).
			AddRelated(d.Folder.Node, "the folder")
	}
	if d.Networks.HasItem("") {
		p.ReportFinding(name, "failure domain %q has a network without a name"+rejectionSuffix, name).
			AddRelated(d.Networks, "its networks")
	}
}

func checkControlPlaneConflicts(p *rule.Pass, c *ControlPlaneMachineSet) {
	platform := findPlatform(p.Scope, c)
	hasDomains := platform != nil && len(platform.Domains) > 0
	template := c.provider.Get("template")
	_, _, isPath := vsphere.SplitPath(template.GetText(), vsphere.VMFolder)
	if strings.Contains(template.GetText(), "/") && !isPath {
		p.ReportFinding(template, "template %q is not a path of the form /DATACENTER/vm/NAME"+rejectionSuffix, template)
	} else if hasDomains && !template.IsEmpty() {
		p.ReportFinding(template, "the Infrastructure has failure domains, whose template overrides this template").
			DowngradeToWarning()
	}
	if c.getDomains().IsEmpty() || platform != nil && !hasDomains {
		return
	}
	conflicts := vsphere.ListDeprecatedFields(c.getWorkspace(), []string{"server", "datacenter", "datastore"})
	for device := range c.getDevices().IterateItems() {
		conflicts = append(conflicts, vsphere.ListDeprecatedFields(device, []string{"networkName"})...)
	}
	for _, field := range conflicts {
		rejection := rule.Rejection{Behavior: target.ExclusiveDomainPlacement, Suffix: rejectionSuffix, Advice: "; remove it"}
		builder := p.ReportRejection(rejection, field, "the failure domains set %s", field.GetKey())
		if !hasDomains {
			builder.DowngradeToWarning() // the rejection depends on an Infrastructure that is not in the input
		}
	}
	for _, field := range vsphere.ListDeprecatedFields(c.getWorkspace(), []string{"folder", "resourcePool"}) {
		p.ReportFinding(field, "the failure domains override %s", field.GetKey()).DowngradeToWarning()
	}
}

// controlPlaneMachineIndex assigns each control plane Machine to the nearest matching set only, because the
// directories of different clusters may use the same placeholder for the infrastructure ID.
var controlPlaneMachineIndex = model.Index[map[*ControlPlaneMachineSet][]*Machine]{BuildValue: indexControlPlaneMachines}

func indexControlPlaneMachines(scope *model.Scope) map[*ControlPlaneMachineSet][]*Machine {
	setsByID := map[string][]*ControlPlaneMachineSet{}
	for _, c := range model.ListResources[*ControlPlaneMachineSet](scope) {
		if id := c.getInfraID().GetText(); id != "" {
			setsByID[id] = append(setsByID[id], c)
		}
		setsByID[""] = append(setsByID[""], c) // matches a Machine whose cluster label the webhook will set
	}
	machinesBySet := map[*ControlPlaneMachineSet][]*Machine{}
	for _, m := range model.ListResources[*Machine](scope) {
		c, found := model.FindNearestResource(setsByID[m.getInfraID().GetText()], m)
		if found && m.getMachineLabels().Get(roleLabel).GetText() == "master" {
			machinesBySet[c] = append(machinesBySet[c], m)
		}
	}
	return machinesBySet
}

func checkControlPlaneMachines(p *rule.Pass, c *ControlPlaneMachineSet) {
	machines := controlPlaneMachineIndex.GetValue(p.Scope)[c]
	platform := findPlatform(p.Scope, c)
	if len(machines) == 0 || c.Root.Get("metadata", "uid").IsPresent() { // a set with a uid already exists
		return
	}
	const consequence = ", so the set cannot be created"
	machineCount := int64(len(machines))
	if c.isActive() && machineCount > c.getReplicas() {
		p.ReportFinding(c.GetSpec("replicas"), "there are %d control plane Machines for %d replicas"+consequence,
			machineCount, c.getReplicas())
	} else if c.isActive() && machineCount < c.getReplicas() && machineCount > 1 {
		p.ReportFinding(c.GetSpec("replicas"),
			"only %d control plane Machines are in the input; unless the cluster has %d, the set cannot be created",
			machineCount, c.getReplicas()).DowngradeToWarning()
	}
	if c.getDomains().IsEmpty() {
		return
	}
	listedDomains, usedDomains := map[string]bool{}, map[string]bool{}
	for domain := range c.getDomains().IterateItems() {
		listedDomains[domain.Get("name").GetText()] = true
	}
	for _, machine := range machines {
		domain := findPlacementDomain(platform, machine.getPlacement())
		if domain == nil {
			return
		}
		usedDomains[domain.Name.Text] = true
		if !listedDomains[domain.Name.Text] {
			p.ReportFinding(c.getDomains(),
				"failure domain %q has a control plane Machine and is not listed"+consequence, domain.Name).
				AddRelated(machine.GetNameNode(), "the Machine")
			return
		}
	}
	if machineCount == c.getReplicas() && len(usedDomains) < len(listedDomains) && len(usedDomains) < len(machines) {
		p.ReportFinding(c.getDomains(), "a listed failure domain has no Machine while another has two"+consequence)
	}
}
