package ruleutil

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// ReportMachineSetImpact records effect for each of sets. verb is a past participle, such as "created".
func ReportMachineSetImpact(p *rule.Pass, effect finding.Effect, verb string, sets []vsphere.MachineSet) {
	for _, set := range sets {
		zoneSuffix := ""
		if set.Zone != "" {
			zoneSuffix = " in " + set.Zone
		}
		hasMachines := set.Replicas > 0 || set.MaxReplicas != nil
		p.ReportMachineImpact(effect, hasMachines, "MachineSet %s%s is %s, with %s",
			set.Name, zoneSuffix, verb, rule.FormatMachineCount(set.Replicas))
	}
}
