package openshift

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
)

var machineRules = []*rule.Rule{
	{
		Name: "machineset-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary:      "A set's selector is empty, malformed or not matched by its template, or `replicas` is negative.",
		Fields:       []string{"selector", "metadata.labels", "replicas"},
		Dependencies: []string{"matchLabels"},
		Example:      rule.ReplaceText(Sample, "{set: infra}", "{set: storage}"),
		Check: rule.CheckEach(func(p *rule.Pass, resource machineResource) {
			m := resource.getBase()
			if _, isMachine := resource.(*Machine); isMachine || !m.GetSpec().IsPresent() {
				return
			}
			ruleutil.CheckSelector(p, m.GetSpec("selector"), m.getMachineLabels(),
				"the set is rejected or creates no Machines")
			if replicas := m.GetSpec("replicas"); replicas.GetInt() < 0 {
				p.ReportFinding(replicas, "replicas is negative, so the API server rejects the object")
			}
		}),
	},
	{
		Name: "cluster-label-empty", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "A Machine's cluster label is present but empty. The webhook sets it only when it is absent.",
		Fields:  []string{"metadata.labels"},
		Example: rule.ReplaceText(Sample, clusterLabel+": prod-x7k2p", clusterLabel+`: ""`),
		Check: rule.CheckEach(func(p *rule.Pass, m machineResource) {
			label := m.getBase().getMachineLabels().Get(clusterLabel)
			if label.GetKind() != manifest.Absent && label.IsEmpty() {
				p.ReportFinding(label,
					"the cluster label is empty, so the controller creates no VM; set it to the infrastructure ID")
			}
		}),
	},
	{
		Name: "windows-name-too-long", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A Windows MachineSet's name exceeds 9 characters, so its Machines' names exceed the 15 of a host name.",
		Fields:  []string{"metadata.name"},
		Example: rule.InsertLines(Sample, clusterLabel+": prod-x7k2p", osLabel+": Windows"),
		Check: newVSphereCheck(func(p *rule.Pass, s *MachineSet) {
			const maxNameLength = 9
			if len(s.Name) > maxNameLength && s.getMachineLabels().Get(osLabel).GetText() == "Windows" {
				p.ReportFinding(s.GetNameNode(), "name %q is longer than %d characters, so Windows truncates the host "+
					"names, and the Machines do not become nodes", s.GetNameNode(), maxNameLength)
			}
		}),
	},
	{
		Name: "machineset-selector-immutable", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A MachineSet's selector cannot change, even if the template's labels change with it.",
		Fields:  []string{"selector", "matchLabels"},
		Example: rule.ReplaceText(Sample, "{set: infra}", "{set: infra, "+clusterLabel+": prod-x7k2p}"),
		Check: rule.CheckUpdate(func(p *rule.Pass, before, after *MachineSet) {
			p.ReportImmutableChanges(before.GetStoredValue(), after.GetStoredValue(), webhookName,
				"; add a new MachineSet", "spec", "selector")
		}),
	},
	{
		Name: "lifecycle-hook-too-late", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A lifecycle hook is added to, or changed on, a Machine that is being deleted.",
		Fields:  []string{"preDrain", "preTerminate"},
		Example: rule.ReplaceText(strings.Replace(Sample, "-master-0\n",
			"-master-0\n  deletionTimestamp: \"2026-03-01T10:00:00Z\"\n", 1),
			"lifecycleHooks: {}", "lifecycleHooks: {preDrain: [{name: backup, owner: storage-team}]}"),
		Check: rule.CheckUpdate(checkLateHooks),
	},
}

func checkLateHooks(p *rule.Pass, before, after *Machine) {
	if !before.Root.Get("metadata", "deletionTimestamp").IsPresent() {
		return
	}
	for stage := range after.GetSpec("lifecycleHooks").IterateFields() {
		ownerByHook := map[string]string{}
		for hook := range before.GetSpec("lifecycleHooks", stage.GetKey()).IterateItems() {
			ownerByHook[hook.Get("name").GetText()] = hook.Get("owner").GetText()
		}
		for hook := range stage.IterateItems() {
			if ownerByHook[hook.Get("name").GetText()] != hook.Get("owner").GetText() {
				p.ReportFinding(hook, "the Machine is being deleted and its hooks can only be removed%s",
					p.FormatRejection(webhookName))
			}
		}
	}
}
