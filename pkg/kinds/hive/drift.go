package hive

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// installConfigLabel labels a related location in the install-config.
const installConfigLabel = "in the install-config"

// checkDrift reports the differences between c and its install-config.
func checkDrift(p *rule.Pass, c installableCluster) {
	config := findInstallConfig(p.Scope, c)
	hivePlatform := c.getCluster().GetPlatform()
	if config == nil || hivePlatform == nil || len(hivePlatform.Domains) == 0 {
		return
	}
	if d, ok := c.(*Deployment); ok {
		name, baseDomain := d.GetClusterName(p.Scope)
		configName, configBaseDomain := config.GetClusterName(p.Scope)
		compareDNSNames(p, name, configName)
		compareDNSNames(p, baseDomain, configBaseDomain)
	} else if _, usage := c.GetInstallConfig(); usage == installconfig.UsagePatched {
		return
	}
	configPlatform := config.GetPlatform()
	switch {
	case len(hivePlatform.Domains) == 1 && len(configPlatform.Domains) == 1:
		// Hive matches MachineSets by placement, so the failure domain names may differ.
		comparePlacement(p, &hivePlatform.Domains[0], &configPlatform.Domains[0])
	case c.getCluster().isDeprecatedFormat():
		p.ReportFinding(c.getCluster().getDeprecatedVCenter(),
			"the object uses the deprecated single-vCenter fields and its install-config has %d failure domains, "+
				"so Hive will delete all but one MachineSet of each pool; "+
				"list the failure domains under infrastructure before the first apply", len(configPlatform.Domains)).
			HighlightKey().AddRelated(configPlatform.Node.Get("failureDomains"), installConfigLabel)
	default:
		compareDomains(p, hivePlatform, configPlatform)
	}
}

func compareDNSNames(p *rule.Pass, hiveName, configName manifest.Node) {
	if configName.IsEmpty() {
		return
	}
	if strings.TrimSuffix(hiveName.GetText(), ".") != strings.TrimSuffix(configName.GetText(), ".") {
		p.ReportFinding(hiveName, "%s is %q here and %q in the install-config, whose value the cluster uses",
			hiveName.GetKey(), hiveName, configName).AddRelated(configName, installConfigLabel)
	}
}

func compareDomains(p *rule.Pass, hivePlatform, configPlatform *vsphere.Platform) {
	for i := range hivePlatform.Domains {
		hiveDomain := &hivePlatform.Domains[i]
		if configDomain := configPlatform.FindDomain(hiveDomain.Name.Text); configDomain != nil {
			comparePlacement(p, hiveDomain, configDomain)
			continue
		}
		p.ReportFinding(hiveDomain.Name.Node,
			"failure domain %q is not in the install-config, so it will not be defined in the cluster",
			hiveDomain.Name).AddRelated(configPlatform.Node.Get("failureDomains"), installConfigLabel)
	}
	for i := range configPlatform.Domains {
		configDomain := &configPlatform.Domains[i]
		if hivePlatform.FindDomain(configDomain.Name.Text) == nil && !configDomain.IsGenerated {
			p.ReportFinding(hivePlatform.Node.Get("failureDomains"),
				"the install-config's failure domain %q is missing here, so Hive will delete its MachineSets",
				configDomain.Name).AddRelated(configDomain.Name.Node, installConfigLabel)
		}
	}
}

// comparePlacement reports only the first placement field that differs, because it usually causes the others.
func comparePlacement(p *rule.Pass, hiveDomain, configDomain *vsphere.FailureDomain) {
	var resourcePools [2]vsphere.Field
	if !hiveDomain.ResourcePool.IsEmpty() || !configDomain.ResourcePool.IsEmpty() {
		resourcePools = [2]vsphere.Field{
			{Node: hiveDomain.ResourcePool, Text: hiveDomain.GetResourcePool()},
			{Node: configDomain.ResourcePool, Text: configDomain.GetResourcePool()},
		}
	}
	fieldPairs := [...][2]vsphere.Field{
		{hiveDomain.Server, configDomain.Server},
		{hiveDomain.Datacenter, configDomain.Datacenter},
		{hiveDomain.ComputeCluster, configDomain.ComputeCluster},
		{hiveDomain.Datastore, configDomain.Datastore},
		{hiveDomain.Folder, configDomain.Folder},
		{joinNetworks(hiveDomain), joinNetworks(configDomain)},
		{vsphere.NewField(hiveDomain.ZoneType), vsphere.NewField(configDomain.ZoneType)},
		resourcePools,
	}
	for _, pair := range &fieldPairs {
		hiveText, configText := pair[0].Text, pair[1].Text
		if hiveText == configText || hiveText == "" || configText == "" ||
			vsphere.CleanPath(hiveText) == vsphere.CleanPath(configText) {
			continue
		}
		p.ReportFinding(pair[0].Node,
			"%s is %q here and %q in the install-config, so Hive's MachineSets will not match the installed ones",
			pair[0].GetKey(), manifest.RedactText(hiveText), manifest.RedactText(configText)).
			AddRelated(pair[1].Node, installConfigLabel)
		return
	}
}

func joinNetworks(domain *vsphere.FailureDomain) vsphere.Field {
	return vsphere.Field{Node: domain.Networks, Text: strings.Join(vsphere.ListTexts(domain.ListNetworks()), ", ")}
}
