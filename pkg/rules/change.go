package rules

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// The pipeline reports these rules, from the comparison and from the impacts of all families.
var (
	UncheckedChangeRule = &rule.Rule{
		Name: "change-not-checked", Severity: finding.Error, IsUnchecked: true, Enforcer: rule.NoEnforcer,
		Requires: rule.RequirementComparison,
		Summary:  "A change affects vSphere content that could not be evaluated on both sides.",
		Detail: "That is a template or one of its variables, a remote base, a submodule that is not checked out, or " +
			"an unsupported vSphere kind. Render both sides and compare those with `diff OLD NEW`. To opt out, add " +
			"the path to `exclude` in the configuration, or lower this rule's severity there.",
		Example: newHiveExample("replicas: 4", "replicas: ${WORKER_COUNT}"),
	}
	MachinesDeletedRule = &rule.Rule{
		Name: "machines-deleted", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Requires: rule.RequirementComparison,
		Summary:  "A change removes a MachinePool, MachineSet, MachineDeployment or Machine, which deletes its VMs.",
		Detail:   "It is an error if an enforced `mustnothave` policy deletes the object.",
		Example:  rule.ReplaceText(hive.Sample, "name: prod-worker", "name: prod-compute"),
	}
	MachinesReplacedRule = &rule.Rule{
		Name: "machines-replaced", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Requires: rule.RequirementComparison,
		Summary:  "A change replaces running machines, or the unclaimed clusters of a ClusterPool.",
		Example:  rule.ReplaceText(kubermatic.Sample, "cpus: 4", "cpus: 8"),
	}
	RootChangedRule = &rule.Rule{
		Name: "root-changed", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Requires: rule.RequirementComparison,
		Summary:  "A cluster or its machines move to another root, and the old root may delete them.",
		Detail: "It is reported if the old root is plain files, or no longer exists. An object that leaves a root " +
			"which still exists counts as removed.",
		Example: rule.Example{
			File: "hub/kustomization.yaml", Manifests: "resources: []\n",
			ValidText: "[]", InvalidText: "[moved-from-plain-files.yaml]",
			Files: map[string]string{"old/prod.yaml": hive.Sample, "new/hub/moved-from-plain-files.yaml": hive.Sample},
		},
	}
)

// ChangeFamily has the rules about a change as a whole.
var ChangeFamily = rule.Family{
	Title: "Any change",
	Rules: []*rule.Rule{UncheckedChangeRule, MachinesDeletedRule, MachinesReplacedRule, RootChangedRule},
}
