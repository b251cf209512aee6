package hosted

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
)

var rules = []*rule.Rule{
	{
		Name: "hosted-label-invalid", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "A control plane label is malformed. It is admitted, and then every workload with it is rejected.",
		Fields:  []string{"spec.labels"},
		Example: rule.ReplaceText(Sample, "team: storage", "team: platform ops"),
		Check: rule.CheckEach(func(p *rule.Pass, c *ControlPlane) {
			ruleutil.CheckLabels(p, c.GetSpec("labels"), "every workload of the control plane is rejected")
		}),
	},
	{
		Name: "hosted-label-collides", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A control plane label conflicts with a workload's selector.",
		Detail: "The CSI operators then skip the label; HyperShift's components overwrite the existing value, and " +
			"the workload is rejected.",
		Fields:       []string{"spec.labels"},
		Dependencies: []string{"matchLabels"},
		Example:      rule.ReplaceText(Sample, "team: storage", "app: billing"),
		Check:        rule.CheckEach(checkLabelConflicts),
	},
	{
		Name: "workload-selector-invalid", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary:      "A workload's selector is empty, is malformed or does not match its pod template.",
		Detail:       "A document with neither a selector nor pod labels is treated as a patch.",
		Fields:       []string{"selector", "metadata.labels"},
		Dependencies: []string{"matchLabels"},
		Example:      rule.ReplaceText(Sample, "{app: csi, tier: control}", "{tier: control}"),
		Check:        rule.CheckEach(checkWorkloadSelector),
	},
	{
		Name: "workload-selector-immutable", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A workload's selector cannot change, even to one that still matches.",
		Fields:  []string{"selector", "matchLabels"},
		Example: rule.ReplaceText(Sample, "{app: csi}", "{app: csi, tier: control}"),
		Check: rule.CheckUpdate(func(p *rule.Pass, before, after *Workload) {
			oldValue, newValue := before.GetStoredValue(), after.GetStoredValue()
			p.ReportImmutableChanges(oldValue, newValue, "the API server", "", "spec", "selector")
		}),
	},
	{
		Name: "control-plane-node-needed", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A workload requires a control plane node, and a hosted cluster has none, so its pods stay Pending.",
		Detail: "A cluster is hosted if its Infrastructure has `status.controlPlaneTopology: External`. " +
			"A preferred affinity or a toleration does not trigger the rule.",
		Fields:  []string{"nodeSelector", "nodeSelectorTerms"},
		Example: rule.ReplaceText(Sample, "kubernetes.io/os: linux", ControlPlaneRole+`: ""`),
		Check:   rule.CheckEach(checkNodeRequirements),
	},
	{
		Name: "worker-poses-as-control-plane", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A worker has the control plane label that earlier versions of KubeVirt's operator set.",
		Detail: "Anything that selects or counts nodes by that role includes the worker. " +
			"`kubectl vzone labels nodes` replaces the label with the current one.",
		Fields:  []string{"metadata.labels"},
		Example: rule.InsertLines(Sample, workerRole+`: ""`, ControlPlaneRole+": "+kubeVirtRoleValue),
		Check:   rule.CheckEach(checkObsoleteRoleLabel),
	},
}

func checkWorkloadSelector(p *rule.Pass, w *Workload) {
	selector := w.GetSpec("selector")
	if selector.IsPresent() && w.GetSpec("template").IsPresent() || w.getPodLabels().IsPresent() {
		ruleutil.CheckSelector(p, selector, w.getPodLabels(), "the API server rejects the object")
	}
}

func checkObsoleteRoleLabel(p *rule.Pass, n *Node) {
	if n.hasOperatorRole(ControlPlaneRole) && n.hasRole(workerRole) {
		p.ReportFinding(n.GetLabels().Get(ControlPlaneRole),
			"this label identifies the worker as a control plane node, and KubeVirt's operator no longer sets it; "+
				"`kubectl vzone labels nodes` replaces it with %s", KubeVirtRole).HighlightKey()
	}
}

func checkLabelConflicts(p *rule.Pass, w *Workload) {
	controlPlane := w.findControlPlane(p.Scope)
	if controlPlane == nil {
		return
	}
	selector := w.GetSpec("selector")
	for label := range controlPlane.GetSpec("labels").IterateFields() {
		requirement := selector.Get("matchLabels", label.GetKey())
		hasConflict := requirement.IsPresent() && requirement.GetText() != label.GetText()
		for expression := range selector.Get("matchExpressions").IterateItems() {
			if isConflictingExpression(expression, label) {
				requirement = expression
				hasConflict = true
			}
		}
		if hasConflict {
			p.ReportResourceFinding(controlPlane, label, "this label conflicts with the selector of %s %q, "+
				"so either its pods do not get the label or the workload is rejected", w.Type.Kind, w.GetNameNode()).
				AddRelated(requirement, "the selector")
		}
	}
}

func isControlPlaneRole(key string) bool { return key == ControlPlaneRole || key == masterRole }

func isControlPlaneRequirement(expression manifest.Node) bool {
	operator := expression.Get("operator").GetText()
	return isControlPlaneRole(expression.Get("key").GetText()) && (operator == "Exists" || operator == "In")
}

func checkNodeRequirements(p *rule.Pass, w *Workload) {
	topology := findTopology(p.Scope, w)
	if topology.GetText() != externalTopology || w.findControlPlane(p.Scope) != nil {
		return
	}
	reportRequirement := func(requirement manifest.Node) {
		p.ReportFinding(requirement,
			"the pods require a control plane node and a hosted cluster has none, so they are never scheduled").
			HighlightKey().AddRelated(topology, "the cluster is hosted")
	}
	podSpec := w.GetSpec("template", "spec")
	for label := range podSpec.Get("nodeSelector").IterateFields() {
		if isControlPlaneRole(label.GetKey()) {
			reportRequirement(label)
		}
	}
	// A node needs to match only one term, so the pods are unschedulable only if every term requires the role.
	terms := podSpec.Get(
		"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
	for term := range terms.IterateItems() {
		expressions := slices.Collect(term.Get("matchExpressions").IterateItems())
		if !slices.ContainsFunc(expressions, isControlPlaneRequirement) {
			return
		}
	}
	if terms.Len() > 0 {
		reportRequirement(terms)
	}
}
