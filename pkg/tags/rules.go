package tags

import (
	_ "embed"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

//go:embed sample_inventory.yaml
var sampleInventory string

const (
	sampleTag = "- {name: prod, categoryID: env}"
	// sampleDeprovision destroys a cluster whose tag is attached only to that cluster's objects.
	sampleDeprovision = `apiVersion: hive.openshift.io/v1
kind: ClusterDeprovision
metadata: {name: old}
spec:
  infraID: tidy-a1b2c
  platform: {vsphere: {vCenters: [vc1.example.com]}}
`
)

func newInventoryExample(manifests, validText, invalidText string) rule.Example {
	return rule.ReplaceText(manifests, validText, invalidText).
		AddFlagFile("--inventory", "inventory.yaml", sampleInventory)
}

func newAddedTagExample(entry string) rule.Example {
	return newInventoryExample(kubermatic.Sample, sampleTag, sampleTag+"\n- "+entry)
}

func newLegacyExample(name, validText, invalidText string) rule.Example {
	replacer := strings.NewReplacer("name: workers", "name: "+name, "name: prod", "name: canary")
	e := newInventoryExample(replacer.Replace(kubermatic.Sample), validText, invalidText)
	e.Flags = append(e.Flags, "--machine-controller-version", "v1.55.0")
	return e
}

func newDestroyExample(infraID string) rule.Example {
	return newInventoryExample(sampleDeprovision, "tidy-a1b2c", infraID)
}

var (
	tagFields     = []string{"tags", "tagIDs"}
	infraIDFields = []string{"infraID"}

	missingTagRule = &rule.Rule{
		Name: "tag-missing", Severity: finding.Error,
		Enforcer: rule.VCenter, Requires: rule.RequirementTagSimulation, Fields: tagFields,
		Summary: "A tag or its category does not exist on a vCenter of the machines, or this change deletes it.",
		Detail: "No current controller creates a tag. A recreated tag has a new ID, " +
			"and a tag with the same name on another vCenter has a different ID.",
		Example: newInventoryExample(kubermatic.Sample, "name: prod", "name: prd"),
	}
	notAssociableRule = &rule.Rule{
		Name: "tag-not-associable", Severity: finding.Error,
		Enforcer: rule.VCenter, Requires: rule.RequirementTagSimulation, Fields: tagFields,
		Summary: "A tag's category is not associable with virtual machines.",
		Example: newAddedTagExample("{name: gold, categoryID: storage-tier}"),
	}
	cardinalityRule = &rule.Rule{
		Name: "tag-cardinality", Severity: finding.Error,
		Enforcer: rule.VCenter, Requires: rule.RequirementTagSimulation, Fields: tagFields,
		Summary: "A VM would get two tags of a category that allows one.",
		Detail: "The Machine API and Cluster API never detach tags, " +
			"so a tag that was removed from a Machine remains attached to its VM.",
		Example: newAddedTagExample("{name: staging, categoryID: env}"),
	}
	otherClusterRule = &rule.Rule{
		Name: "tag-of-other-cluster", Severity: finding.Error,
		Enforcer: rule.NoEnforcer, Requires: rule.RequirementTagSimulation, Fields: tagFields,
		Summary:      "Machines get another cluster's infrastructure tag, so that cluster's destroy will delete them.",
		Dependencies: []string{"infraID"},
		Example:      newAddedTagExample("{name: tidy-a1b2c, categoryID: openshift-tidy-a1b2c}"),
	}
	legacyCreateRule = &rule.Rule{
		Name: "legacy-tag-not-created", Severity: finding.Error,
		Enforcer: rule.Controller, Requires: rule.RequirementTagSimulation, Fields: tagFields,
		Summary: "A legacy machine-controller creates each tag for each machine, and fails if the tag exists.",
		Detail: "This applies to v1.46.0 to v1.55.0. It also fails for a second replica, " +
			"and in a rollout that creates a new machine before it removes the old one.",
		Example: newLegacyExample("batch", "replicas: 1", "replicas: 2"),
	}
	legacyDeleteRule = &rule.Rule{
		Name: "legacy-tag-deleted", Severity: finding.Error,
		Enforcer: rule.NoEnforcer, Requires: rule.RequirementTagSimulation, Fields: tagFields,
		Summary: "A legacy machine-controller deletes every tag on a VM that it removes, " +
			"and one of them is shared or not listed in the manifest.",
		Detail: "It is a warning if the change removes no machine. " +
			"Detach the tag from the VMs first, or upgrade to v1.56.0 or later.",
		Example: newLegacyExample("workers", "replicas: 1", "replicas: 0"),
	}
	foreignVMRule = &rule.Rule{
		Name: "destroy-deletes-foreign-vm", Severity: finding.Error,
		Enforcer: rule.NoEnforcer, Requires: rule.RequirementTagSimulation, Fields: infraIDFields,
		Summary: "A cluster's destroy deletes every VM and template with its tag, " +
			"and one of them does not belong to the cluster.",
		Detail: "A cluster owns the VMs whose name starts with its infrastructure ID, " +
			"and those of its Machines and MachineSets. Like the next three rules, " +
			"this is a warning if the change does not delete the ClusterDeployment.",
		Dependencies: []string{"infraID"},
		Example:      newDestroyExample("shared-d3e4f"),
	}
	destroyStallsRule = &rule.Rule{
		Name: "destroy-stalls", Severity: finding.Error,
		Enforcer: rule.Installer, Requires: rule.RequirementTagSimulation, Fields: infraIDFields,
		Summary:      "A folder with the cluster's tag will not be empty, so the destroy retries indefinitely.",
		Dependencies: []string{"infraID"},
		Example:      newDestroyExample("stuck-g5h6i"),
	}
	destroyDeletesTagRule = &rule.Rule{
		Name: "destroy-deletes-tag", Severity: finding.Error,
		Enforcer: rule.NoEnforcer, Requires: rule.RequirementTagSimulation, Fields: infraIDFields,
		Summary:      "A cluster's category contains another tag, which its destroy also deletes.",
		Dependencies: []string{"infraID"},
		Example:      newDestroyExample("extra-j7k8l"),
	}
	ambiguousTagRule = &rule.Rule{
		Name: "destroy-tag-ambiguous", Severity: finding.Error,
		Enforcer: rule.NoEnforcer, Requires: rule.RequirementTagSimulation, Fields: infraIDFields,
		Summary: "A destroy finds its tag by name in any category, and could select the wrong one.",
		Example: newDestroyExample("twin-m9n0p"),
	}
	notCheckedRule = &rule.Rule{
		Name: "tags-not-checked", Severity: finding.Info, IsUnchecked: true,
		Enforcer: rule.NoEnforcer, Requires: rule.RequirementTagSimulation,
		Summary: "Tags were simulated without an Inventory, or a destroy could not be simulated " +
			"because the files do not contain the cluster's infrastructure ID.",
		Example: rule.ReplaceText(strings.Replace(kubermatic.Sample, "\n            "+sampleTag, " []", 1),
			"tags: []", "tags: [{name: prod, categoryID: env}]"),
	}
)

// Family contains the rules that the simulation reports.
var Family = rule.Family{
	Title: "Tag safety",
	Rules: []*rule.Rule{
		missingTagRule, notAssociableRule, cardinalityRule, otherClusterRule, legacyCreateRule, legacyDeleteRule,
		foreignVMRule, destroyStallsRule, destroyDeletesTagRule, ambiguousTagRule, notCheckedRule,
	},
}
