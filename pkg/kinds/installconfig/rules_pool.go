package installconfig

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

var poolRules = []*rule.Rule{
	{
		Name: "installer-pool-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A pool's name, replicas or architecture is not accepted by the installer.",
		Detail: "There must be one compute pool, named `worker`, and at least one control plane machine. " +
			"Two control plane machines require fencing, which vSphere does not support.",
		Fields:       []string{"compute.name", "replicas", "architecture"},
		Dependencies: []string{"architecture"},
		Example:      rule.ReplaceText(Sample, "name: worker", "name: infra"),
		Check:        rule.CheckEach(checkPools),
	},
	{
		Name: "installer-pool-size", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A pool's sizes are negative, its `cpus` is not a multiple of `coresPerSocket`, or a data disk is " +
			"malformed.",
		Detail: "An absent `cpus` or `coresPerSocket` defaults to 4, so `cpus: 2` or `cpus: 6` alone is rejected.",
		Fields: []string{
			"cpus", "coresPerSocket", "memoryMB", "diskSizeGB", "dataDisks", "dataDisks.name", "dataDisks.sizeGiB",
		},
		Example: rule.ReplaceText(Sample, "cpus: 8", "cpus: 6"),
		Check:   rule.CheckEach(checkSizes),
	},
	{
		Name: "installer-pool-zones", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A pool lists a zone that is not a failure domain, is duplicated, or is not a DNS name.",
		Detail: "A failure domain may have any name until a pool lists it. The installer does not validate " +
			"`defaultMachinePlatform`, so this is a warning there.",
		Fields:       []string{"zones"},
		Dependencies: []string{"failureDomains.name"},
		Example:      rule.ReplaceText(Sample, "zones: [fd-a, fd-b]", "zones: [fd-a, east-b]"),
		Check:        rule.CheckEach(checkZones),
	},
	{
		Name: "disk-setup-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "An entry of `diskSetup` is missing the block of its type, repeats `etcd` or `swap`, puts etcd on workers, " +
			"or has a disk ID of more than 12 characters.",
		Fields:  []string{"diskSetup.type", "diskSetup.etcd", "diskSetup.swap", "diskSetup.userDefined", "platformDiskID"},
		Example: rule.InsertLines(previewSample, "name: master", "diskSetup: [{type: etcd}]"),
		Check:   rule.CheckEach(checkDiskSetup),
	},
	{
		Name: "template-name-too-long", Severity: finding.Error, Enforcer: rule.VCenter,
		Summary: "The name of the template that the installer imports for a failure domain exceeds 80 characters.",
		Detail: "The name is INFRAID-rhcos-DOMAIN, and INFRAID-rhcos-REGION-ZONE before OpenShift 4.19. " +
			"The infrastructure ID is up to 21 characters of the cluster name, and 6 more.",
		Fields:       []string{"failureDomains.name"},
		Dependencies: []string{"metadata.name"},
		Example:      rule.ReplaceText(Sample, "name: fd-c", "name: fd-c"+strings.Repeat("-west", 12)),
		Check:        rule.CheckEach(checkTemplateNames),
	},
	{
		Name: "static-hosts-count", Severity: finding.Error, Enforcer: rule.Installer,
		Summary:      "The static hosts do not match the machines: one bootstrap, and one for each replica.",
		Fields:       []string{"hosts"},
		Dependencies: []string{"replicas"},
		Example: rule.ReplaceText(Sample, "apiVIPs: [192.0.2.10]",
			"apiVIPs: [192.0.2.10]\nhosts:\n- {role: bootstrap, networkDevice: {ipAddrs: [192.0.2.20/24]}}"),
		Check: rule.CheckEach(checkHostCount),
	},
	{
		Name: "control-plane-quorum", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary:      "The control plane loses quorum if one zone fails, although three zones are available.",
		Fields:       []string{"zones"},
		Dependencies: []string{"replicas"},
		Example:      rule.ReplaceText(Sample, "name: master", "name: master\nplatform: {vsphere: {zones: [fd-a, fd-b]}}"),
		Check: rule.CheckEach(func(p *rule.Pass, c *Config) {
			zones := c.GetZones(c.Root.Get("controlPlane"))
			ruleutil.CheckQuorum(p, zones, zones.Len(), c.GetControlPlaneReplicas(), c.GetPlatform())
		}),
	},
}

func checkPools(p *rule.Pass, c *Config) {
	switch replicas := c.Root.Get("controlPlane", "replicas"); {
	case c.GetControlPlaneReplicas() < 1:
		p.ReportFinding(replicas, "the control plane requires at least one replica"+RejectionSuffix)
	case c.GetControlPlaneReplicas() == 2:
		p.ReportRejection(NewRejection(target.RejectedTwoNodeTopologies, "; use 3"), replicas,
			"a control plane of two replicas requires fencing, and vSphere has none")
	}
	hasWorkerPool := false
	for pool := range c.Root.Get("compute").IterateItems() {
		switch name := pool.Get("name"); {
		case name.GetText() != "worker":
			p.ReportFinding(name, "the compute pool must be named worker"+RejectionSuffix+
				"; create other pools after the installation")
		case hasWorkerPool:
			p.ReportFinding(name, "there is a second compute pool named worker"+RejectionSuffix)
		default:
			hasWorkerPool = true
		}
		if replicas := pool.Get("replicas"); replicas.GetInt() < 0 {
			p.ReportFinding(replicas, "replicas is negative"+RejectionSuffix)
		}
	}
	checkArchitectures(p, c)
}

// checkArchitectures reports a compute pool whose architecture is not that of the control plane.
func checkArchitectures(p *rule.Pass, c *Config) {
	const defaultArchitecture = "amd64" // that of the release, which is the only one for vSphere
	architecture := c.Root.Get("controlPlane", "architecture")
	controlPlaneName := cmp.Or(architecture.GetText(), defaultArchitecture)
	for i := range max(1, c.Root.Get("compute").Len()) { // an absent pool has the defaults
		poolArchitecture := c.Root.Get("compute").GetItem(i).Get("architecture")
		if cmp.Or(poolArchitecture.GetText(), defaultArchitecture) != controlPlaneName {
			node := poolArchitecture.ApplyFallback(architecture)
			p.ReportFinding(node, "architecture %q is not that of all pools, whose default is %s"+RejectionSuffix,
				node, defaultArchitecture)
		}
	}
}

func checkDiskSetup(p *rule.Pass, c *Config) {
	const maxDiskIDLength = 12
	for i, pool := range c.listPools() {
		isControlPlane := i == 0
		var usedTypes []string
		for disk := range pool.Get("diskSetup").IterateItems() {
			diskType := disk.Get("type")
			blockKey, isKnownType := diskBlockKeys[diskType.GetText()]
			id := disk.Get(blockKey, "platformDiskID")
			switch {
			case !isKnownType:
			case !disk.Get(blockKey).IsPresent():
				p.ReportFinding(disk.Get(blockKey), "the type %s requires the block %s"+RejectionSuffix, diskType, blockKey)
			case blockKey == "userDefined" && len(id.GetText()) > maxDiskIDLength:
				p.ReportFinding(id, "platformDiskID is longer than %d characters"+RejectionSuffix, maxDiskIDLength)
			case blockKey == "etcd" && !isControlPlane:
				p.ReportFinding(diskType, "only the control plane can have an etcd disk"+RejectionSuffix)
			case blockKey != "userDefined" && slices.Contains(usedTypes, blockKey):
				p.ReportFinding(diskType, "the pool has a second %s disk"+RejectionSuffix, diskType)
			}
			usedTypes = append(usedTypes, blockKey)
		}
	}
}

// diskBlockKeys has the key of the block that each type of diskSetup requires.
var diskBlockKeys = map[string]string{"etcd": "etcd", "swap": "swap", "user-defined": "userDefined"}

func checkTemplateNames(p *rule.Pass, c *Config) {
	const maxTemplateNameLength, maxInfraIDPrefixLength = 80, 21
	platform := c.GetPlatform()
	name := c.GetNameNode()
	prefix := name.GetText()[:min(len(name.GetText()), maxInfraIDPrefixLength)]
	infraID := strings.TrimRight(prefix, "-") + "-XXXXX"
	for i := range platform.Domains {
		d := &platform.Domains[i]
		if len(infraID)+len("-rhcos--")+len(d.Name.Text)+len(d.Region.Text)+len(d.Zone.Text) <= maxTemplateNameLength {
			continue // no release builds a longer name
		}
		length := len(d.GetDefaultTemplate(infraID, p.GetRelease(target.OpenShift)))
		if length <= maxTemplateNameLength || !d.GetTopology("template").IsEmpty() || platform.IsUserProvisioned() {
			continue
		}
		builder := p.ReportFinding(d.Name.Node, "the template of this failure domain gets a name of %d characters, "+
			"so its import fails after validation; shorten the names in it to %d", length, maxTemplateNameLength)
		if release := p.GetRelease(target.OpenShift); release.IsKnown() && !release.IsExact() || c.isTemplate(p.Scope) {
			builder.DowngradeToWarning()
		}
	}
}

func checkSizes(p *rule.Pass, c *Config) {
	for _, pool := range c.listPools() {
		poolPlatform := pool.Get("platform", "vsphere")
		if !poolPlatform.IsPresent() {
			continue
		}
		cpus, cores := poolPlatform.Get("cpus"), poolPlatform.Get("coresPerSocket")
		for _, size := range []manifest.Node{cpus, cores, poolPlatform.Get("memoryMB"),
			poolPlatform.Get("osDisk", "diskSizeGB")} {
			if size.GetInt() < 0 {
				p.ReportFinding(size, "%s is negative"+RejectionSuffix, size.GetKey())
			}
		}
		const defaultCount = 4
		cpuCount := cmp.Or(cpus.GetInt(), defaultCount)
		coresPerSocket := cmp.Or(cores.GetInt(), defaultCount)
		if cpuCount > 0 && coresPerSocket > 0 && cpuCount%coresPerSocket != 0 {
			hint := "; an absent field defaults to 4, so set both"
			if cpus.GetInt() != 0 && cores.GetInt() != 0 {
				hint = ""
			}
			p.ReportFinding(cpus.ApplyFallback(cores),
				"cpus (%d) is not a multiple of coresPerSocket (%d)"+RejectionSuffix+"%s", cpuCount, coresPerSocket,
				hint)
		}
		ruleutil.CheckDataDisks(p, poolPlatform.Get("dataDisks"), RejectionSuffix)
	}
}

func checkZones(p *rule.Pass, c *Config) {
	checkZoneList := func(zones manifest.Node, consequence string, severity finding.Severity) {
		for zone := range zones.IterateItems() {
			switch name := zone.GetText(); {
			case c.GetPlatform().FindDomain(name) == nil:
				p.ReportFinding(zone, "zone %q is not a failure domain%s%s", zone, consequence,
					ruleutil.FormatDomainHint(c.GetPlatform(), zone)).CapSeverity(severity)
			case !model.IsDNSName(name) || name[0] < 'a' || len(name) > maxNameLength:
				p.ReportFinding(zone, "zone %q is not a DNS name of at most %d characters that starts with a "+
					"lower-case letter%s; rename the failure domain",
					zone, maxNameLength, consequence).CapSeverity(severity)
			}
		}
		ruleutil.VisitDuplicates(zones, manifest.Node.GetText, func(zone, _ manifest.Node) {
			if severity == finding.Error {
				p.ReportRejection(NewRejection(target.UniqueDomainNames, ""), zone, "zone %q is listed twice", zone)
			} else {
				p.ReportFinding(zone, "zone %q is listed twice%s", zone, consequence).CapSeverity(severity)
			}
		})
	}
	for _, pool := range c.listPools() {
		checkZoneList(pool.Get("platform", "vsphere", "zones"), RejectionSuffix, finding.Error)
	}
	checkZoneList(c.GetPlatform().Node.Get("defaultMachinePlatform", "zones"),
		", which the installer detects only when it creates the machines", finding.Warning)
}

func checkHostCount(p *rule.Pass, c *Config) {
	hosts := c.GetPlatform().Node.Get("hosts")
	if !hosts.IsPresent() || hosts.IsEmpty() && !hasField(p, target.StaticHosts) {
		return
	}
	hostCounts := map[string]int64{}
	for host := range hosts.IterateItems() {
		hostCounts[host.Get("role").GetText()]++
	}
	requiredCounts := map[string]int64{
		"bootstrap":     1,
		"control-plane": c.GetControlPlaneReplicas(),
		"compute":       c.getComputeReplicas(),
	}
	for role, requiredCount := range requiredCounts {
		if hostCounts[role] != requiredCount {
			p.ReportFinding(hosts, "the role %s requires %d hosts but has %d"+RejectionSuffix, role, requiredCount,
				hostCounts[role])
		}
	}
}
