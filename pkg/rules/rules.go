// Package rules contains the rules that apply to more than one API family.
package rules

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// The groups of rules, as the documentation lists them.
var (
	InputFamily    = rule.Family{Title: "Files and schemas", Rules: slices.Concat(inputRules, schemaRules)}
	PlatformFamily = rule.Family{
		Title: "vCenters, failure domains and addresses",
		Rules: slices.Concat(vCenterRules, domainRules, addressRules, fleetRules),
	}
	ReleaseFamily   = rule.Family{Title: "Releases", Rules: releaseRules}
	InventoryFamily = rule.Family{Title: "Against an Inventory", Rules: inventoryRules}
)

func newHiveExample(validText, invalidText string) rule.Example {
	return rule.ReplaceText(hive.Sample, validText, invalidText)
}

func newConfigExample(validText, invalidText string) rule.Example {
	return rule.ReplaceText(installconfig.Sample, validText, invalidText)
}

// newConfigInsertionExample returns an example that inserts invalidText after line in the sample install-config.
func newConfigInsertionExample(line, invalidText string) rule.Example {
	return newConfigExample(line, line+"\n"+invalidText)
}
