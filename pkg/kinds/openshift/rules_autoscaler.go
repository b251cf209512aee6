package openshift

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// autoscaler is a MachineAutoscaler.
type autoscaler struct{ *model.Object }

// IsDependent reports whether scope has a MachineSet on vSphere that a may resize.
func (a *autoscaler) IsDependent(scope *model.Scope) bool {
	return len(machineSetNameIndex.GetValue(scope)[a.Namespace]) > 0
}

var autoscalerSample = strings.SplitAfter(Sample, "---\n")[0] + `apiVersion: autoscaling.openshift.io/v1beta1
kind: MachineAutoscaler
metadata:
  name: infra
  namespace: openshift-machine-api
spec:
  minReplicas: 2
  maxReplicas: 4
  scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: prod-x7k2p-infra}
`

var autoscalerRules = []*rule.Rule{
	{
		Name: "autoscaler-limits-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary:      "A MachineAutoscaler's `minReplicas` exceeds its `maxReplicas`.",
		Fields:       []string{"minReplicas"},
		Dependencies: []string{"maxReplicas"},
		Example:      rule.ReplaceText(autoscalerSample, "minReplicas: 2", "minReplicas: 6"),
		Check: rule.CheckEach(func(p *rule.Pass, a *autoscaler) {
			minReplicas, maxReplicas := a.GetSpec("minReplicas"), a.GetSpec("maxReplicas")
			if maxReplicas.GetKind() == manifest.Int && minReplicas.GetInt() > maxReplicas.GetInt() {
				p.ReportFinding(minReplicas, "minReplicas (%s) exceeds maxReplicas (%s), "+
					"so the autoscaler's webhook rejects the object", minReplicas, maxReplicas)
			}
		}),
	},
	{
		Name: "autoscaler-target-missing", Severity: finding.Warning, Enforcer: rule.Controller,
		Summary: "A MachineAutoscaler's target is not among the MachineSets of its namespace.",
		Detail: "It is not reported if the input has no MachineSet there, or for a name of the form " +
			"INFRAID-worker-N, which the installer creates.",
		Fields:       []string{"scaleTargetRef.name"},
		Dependencies: []string{"metadata.name", "metadata.namespace"},
		Example:      rule.ReplaceText(autoscalerSample, "MachineSet, name: prod-x7k2p-infra", "MachineSet, name: prod-x7k2p-infra-a"),
		Check:        rule.CheckEach(checkAutoscalerTarget),
	},
}

// machineSetNameIndex has the sorted names of the MachineSets on vSphere in each namespace.
var machineSetNameIndex = model.Index[map[string][]string]{BuildValue: indexMachineSetNames}

func indexMachineSetNames(scope *model.Scope) map[string][]string {
	namesByNamespace := map[string][]string{}
	for _, set := range model.ListResources[*MachineSet](scope) {
		if set.IsVSphere() {
			namesByNamespace[set.Namespace] = append(namesByNamespace[set.Namespace], set.GetNameNode().GetRedactedText())
		}
	}
	for namespace, names := range namesByNamespace {
		namesByNamespace[namespace] = slices.Compact(slices.Sorted(slices.Values(names)))
	}
	return namesByNamespace
}

var machineSetIndex = model.NewNameIndex[*MachineSet]()

func checkAutoscalerTarget(p *rule.Pass, a *autoscaler) {
	name := a.GetSpec("scaleTargetRef", "name")
	isInstallerName := strings.HasSuffix(strings.TrimRight(name.GetText(), "-0123456789"), "-worker")
	if a.GetSpec("scaleTargetRef", "kind").GetText() != "MachineSet" || name.IsEmpty() || isInstallerName {
		return
	}
	if a.IsDependent(p.Scope) && !machineSetIndex.HasResource(p.Scope, a.Namespace, name.GetText()) {
		hint := suggest.FindNearestMatch(name.GetDisplayText(), machineSetNameIndex.GetValue(p.Scope)[a.Namespace]).FormatHint()
		p.ReportFinding(name, "MachineSet %q is not among the files; unless the cluster has it, nothing is scaled%s", name, hint)
	}
}
