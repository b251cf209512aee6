package installconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// baselineSets are the values of baselineCapabilitySet. Each has the capabilities of those before it.
var baselineSets = []string{"None", "v4.11", "v4.12", "v4.13", "v4.14", "v4.15", "v4.16", "v4.17", "v4.18", "vCurrent"}

// firstBaselineSets has every capability, with the first of baselineSets that enables it.
var firstBaselineSets = map[string]string{
	"baremetal": "v4.11", "marketplace": "v4.11", "openshift-samples": "v4.11", "MachineAPI": "v4.11",
	"Console": "v4.12", "Insights": "v4.12", "Storage": "v4.12", "CSISnapshot": "v4.12",
	"NodeTuning": "v4.13",
	"Build":      "v4.14", "DeploymentConfig": "v4.14", "ImageRegistry": "v4.14",
	"OperatorLifecycleManager": "v4.15", "CloudCredential": "v4.15",
	"Ingress": "v4.16", "CloudControllerManager": "v4.16",
	"OperatorLifecycleManagerV1": "v4.18",
	"CompatibilityRequirements":  "vCurrent", "ClusterAPI": "vCurrent",
}

// capabilityRequirements lists the capabilities that must be enabled: always, or if dependent is.
var capabilityRequirements = []struct {
	capabilities []string
	dependent    string
	behavior     *target.Behavior
}{
	{[]string{"CloudCredential"}, "", target.RequiredCloudCredential},
	{[]string{"CloudControllerManager", "Ingress"}, "", target.RequiredIngressAndCCM},
	{[]string{"OperatorLifecycleManager"}, "marketplace", target.MarketplaceNeedsOLM},
	{[]string{"MachineAPI"}, "baremetal", target.BaremetalNeedsMachineAPI},
}

func checkCapabilityNames(p *rule.Pass, c *Config) {
	capabilities := c.Root.Get("capabilities")
	if !capabilities.IsPresent() {
		return
	}
	switch baseline := capabilities.Get("baselineCapabilitySet"); {
	case baseline.IsEmpty():
		p.ReportFinding(baseline, "capabilities has no baselineCapabilitySet"+RejectionSuffix+"; set it to vCurrent or None")
	case !slices.Contains(baselineSets, baseline.GetText()):
		p.ReportFinding(baseline, "%q is not a baseline capability set"+RejectionSuffix+"; use one of %s",
			baseline, strings.Join(baselineSets, ", "))
	}
	for name := range capabilities.Get("additionalEnabledCapabilities").IterateItems() {
		if firstBaselineSets[name.GetText()] == "" {
			hint := suggest.FormatChoices(name.GetDisplayText(), slices.Sorted(maps.Keys(firstBaselineSets)))
			p.ReportFinding(name, "%q is not a capability"+RejectionSuffix+"%s", name, hint)
		}
	}
}

func checkRequiredCapabilities(p *rule.Pass, c *Config) {
	capabilities := c.Root.Get("capabilities")
	if !capabilities.IsPresent() {
		return
	}
	baseline, additional := capabilities.Get("baselineCapabilitySet"), capabilities.Get("additionalEnabledCapabilities")
	baselineIndex := slices.Index(baselineSets, baseline.GetText())
	if baselineIndex < 0 {
		return
	}
	isEnabled := func(name string) bool {
		return additional.HasItem(name) || slices.Index(baselineSets, firstBaselineSets[name]) <= baselineIndex
	}
	var missing []string
	var consequence string
	var severity finding.Severity
	for _, requirement := range capabilityRequirements {
		if requirement.dependent != "" && !isEnabled(requirement.dependent) {
			continue
		}
		disabled := slices.DeleteFunc(slices.Clone(requirement.capabilities), isEnabled)
		ownConsequence, ownSeverity := p.DescribeRejection(requirement.behavior, RejectionSuffix)
		if len(disabled) == 0 || ownSeverity == 0 {
			continue
		}
		if requirement.dependent != "" {
			disabled[0] += " (required by " + requirement.dependent + ")"
		}
		missing = append(missing, disabled...)
		if ownSeverity > severity {
			consequence, severity = ownConsequence, ownSeverity
		}
	}
	if len(missing) > 0 {
		p.ReportFinding(additional, "baseline %q omits %s%s; add the missing capabilities to additionalEnabledCapabilities",
			baseline, strings.Join(missing, ", "), consequence).CapSeverity(severity)
	}
}
