package rules

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// platformPass is a rule.Pass with the vsphere.Platform that it validates.
type platformPass struct {
	*rule.Pass
	*vsphere.Platform
}

const installerOnlyDetail = "The installer rejects this. Hive and the cluster do not validate it, " +
	"so in their objects it is a warning."

func newPlatformCheck(check func(platformPass)) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, provider vsphere.PlatformProvider) {
		if platform := provider.GetPlatform(); platform != nil {
			check(platformPass{p, platform})
		}
	})
}

// getConsequence returns the message suffix and the severity for a value that the installer rejects. The severity is
// a warning if another program consumes the platform.
func (p platformPass) getConsequence() (consequence string, severity finding.Severity) {
	if p.Consumer == vsphere.Installer {
		return installconfig.RejectionSuffix, finding.Error
	}
	return ", which is accepted here although the installer would reject it", finding.Warning
}

// reportInvalid reports a value at n that the installer rejects. The message is the formatted text, the consequence,
// and advice, which may be empty.
func (p platformPass) reportInvalid(n manifest.Node, advice, format string, args ...any) rule.FindingBuilder {
	consequence, severity := p.getConsequence()
	return p.ReportFinding(n, format+"%s%s", append(args, consequence, advice)...).CapSeverity(severity)
}

// reportInvalidInReleases is reportInvalid for a value that only the installers with behavior reject.
func (p platformPass) reportInvalidInReleases(
	behavior *target.Behavior, n manifest.Node, format string, args ...any,
) rule.FindingBuilder {
	if p.Consumer != vsphere.Installer {
		return p.reportInvalid(n, "", format, args...)
	}
	return p.ReportRejection(installconfig.NewRejection(behavior, ""), n, format, args...)
}

var vCenterRules = []*rule.Rule{
	{
		Name: "vcenter-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A vCenter is not a lower-case host name or an address, or lists no datacenter.",
		Detail:  installerOnlyDetail,
		Fields:  []string{"vcenters", "vcenters.server", "vCenter", "datacenters"},
		Example: newConfigExample("- server: vc1.example.com", "- server: https://vc1.example.com"),
		Check:   newPlatformCheck(checkVCenters),
	},
	{
		Name: "vcenter-login-missing", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "An install-config has no user or password for a vCenter.",
		Detail: "Hive does not copy its credentials Secret into the file, and the installer does not copy the " +
			"deprecated single-vCenter fields `username` and `password` into a `vcenters` list.",
		Fields:  []string{"user", "username", "password"},
		Example: newConfigExample("password: example-password", ""),
		Check:   rule.CheckEach(checkVCenterCredentials),
	},
	{
		Name: "vcenter-doubtful", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A vCenter is listed twice, its port is out of range, or there are more than three.",
		Detail:  "The installer does not validate these, but the Infrastructure that it generates does not allow them.",
		Fields:  []string{"vcenters", "vcenters.server", "port"},
		Example: newConfigInsertionExample("datacenters: [dc1]", "port: 44300"),
		Check:   newPlatformCheck(checkVCenterList),
	},
	{
		Name: "domain-server-unlisted", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A failure domain's server is not one of `vcenters`.",
		Detail: "The installer rejects it, and Hive generates no MachineSets for a pool that uses the failure domain. " +
			"It is a warning in an Infrastructure, and in a ClusterDeployment that has no such pool.",
		Fields:       []string{"failureDomains.server"},
		Dependencies: []string{"vcenters.server", "vCenters.server"},
		Example:      newConfigExample("zone: east-b\nserver: vc1.example.com", "zone: east-b\nserver: vcl.example.com"),
		Check:        newPlatformCheck(checkDomainServers),
	},
	{
		Name: "domain-datacenter-unlisted", Severity: finding.Error, Enforcer: rule.Installer,
		Summary:      "A failure domain's datacenter is not one of its vCenter's `datacenters`.",
		Detail:       installerOnlyDetail,
		Fields:       []string{"topology.datacenter"},
		Dependencies: []string{"datacenters", "server"},
		Example:      newConfigExample("datacenters: [dc1]", "datacenters: [dc2]"),
		Check:        newPlatformCheck(checkDomainDatacenters),
	},
}

// hasVCenters reports whether platform has a vcenters list or a deprecated vCenter, username or password field.
func hasVCenters(platform *vsphere.Platform) bool {
	if len(platform.VCenters) == 0 {
		return false
	}
	return !platform.VCenters[0].IsGenerated ||
		len(vsphere.ListDeprecatedFields(platform.Node, []string{"vCenter", "username", "password"})) > 0
}

func checkVCenters(p platformPass) {
	if !hasVCenters(p.Platform) {
		if p.Consumer == vsphere.Installer {
			p.reportInvalid(p.Node.Get("vcenters"), "", "no vCenter is listed")
		}
		return
	}
	for _, vCenter := range p.VCenters {
		switch server := vCenter.Server; {
		case server.IsEmpty():
			p.reportInvalid(server, "", "%s is missing", server.GetKey())
		case !model.IsDNSName(server.GetText()) && !model.ParseIP(server.GetText()).IsValid():
			advice := ""
			if host := inventory.NormalizeHostName(server.GetText()); model.IsDNSName(host) && !server.IsSecret() {
				advice = suggest.Match{Name: host}.FormatHint()
			}
			p.reportInvalid(server, advice,
				"vCenter %q is not a lower-case host name or an IP address, without scheme or port", server)
		case strings.Contains(server.GetText(), ":") && !installconfig.IsURL("https://"+server.GetText(), "https"):
			p.reportInvalid(server, "; use a host name", "the IPv6 address %q is not valid as the host of a URL", server)
		}
		if len(vCenter.Datacenters) == 0 && !vCenter.IsGenerated {
			p.reportInvalid(vCenter.DatacentersNode, "", "the vCenter lists no datacenter")
		}
	}
}

func checkVCenterCredentials(p *rule.Pass, config *installconfig.Config) {
	platform := config.GetPlatform()
	if !hasVCenters(platform) {
		return
	}
	for _, vCenter := range platform.VCenters {
		advice := ""
		switch {
		case !vCenter.IsGenerated && !platform.Node.Get("password").IsEmpty():
			advice = "; the deprecated username and password are not copied into vcenters"
		case config.IsManagedByHive():
			advice = "; Hive does not copy it from the credentials Secret"
		}
		for _, credential := range []manifest.Node{vCenter.User, vCenter.Password} {
			if credential.IsEmpty() {
				p.ReportFinding(credential, "the vCenter has no %s"+installconfig.RejectionSuffix+"%s",
					credential.GetKey(), advice)
			}
		}
	}
}

func checkVCenterList(p platformPass) {
	const (
		maxVCenters = 3
		maxPort     = 32767
	)
	list := p.Node.Get("vcenters")
	if list.Len() > maxVCenters {
		p.ReportFinding(list, "there are %d vCenters, and a cluster can use at most %d", list.Len(), maxVCenters)
	}
	for vCenter := range list.IterateItems() {
		switch port := vCenter.Get("port"); {
		case port.GetInt() < 0 || port.GetInt() > maxPort:
			p.ReportFinding(port, "a cluster can connect to a vCenter only on ports 1 to %d", maxPort)
		case port.GetIntOrDefault(1) == 0:
			p.ReportFinding(port, "0 is not a port, and is read as an absent one; remove it, or set 1 to %d", maxPort)
		}
	}
	if p.Consumer == vsphere.Cluster {
		return // the Infrastructure CRD rejects duplicates
	}
	getServer := func(n manifest.Node) string { return n.Get("server").GetText() }
	ruleutil.VisitDuplicates(list, getServer, func(duplicate, first manifest.Node) {
		server := duplicate.Get("server")
		p.ReportFinding(server, "vCenter %q is listed twice; list all its datacenters in one entry", server).
			AddRelated(first, "the first entry")
	})
}

func checkDomainServers(p platformPass) {
	if !hasVCenters(p.Platform) && p.Consumer != vsphere.Cluster {
		return
	}
	consequence, severity := p.getConsequence()
	switch p.Consumer {
	case vsphere.Hive:
		consequence = ", so Hive will generate no MachineSets for a pool that uses this failure domain"
	case vsphere.Cluster:
		consequence = ", so the cluster has no credentials for it"
	case vsphere.Installer:
	}
	for i := range p.Domains {
		if server := p.Domains[i].Server; server.Text != "" && p.FindVCenter(server.Text) == nil {
			hint := suggest.FormatChoices(server.GetDisplayText(), p.ListServers())
			builder := p.ReportFinding(server.Node, "server %q is not one of vcenters%s%s", server, consequence, hint)
			if !hive.IsDomainUsed(p.Scope, p.Resource, p.Domains[i].Name.Text) {
				builder.CapSeverity(severity)
			}
		}
	}
}

func checkDomainDatacenters(p platformPass) {
	for i := range p.Domains {
		datacenter := p.Domains[i].Datacenter
		vCenter := p.FindVCenter(p.Domains[i].Server.Text)
		if vCenter == nil || datacenter.Text == "" || len(vCenter.Datacenters) == 0 {
			continue
		}
		isDomainDatacenter := func(field vsphere.Field) bool { return field.Text == datacenter.Text }
		if !slices.ContainsFunc(vCenter.Datacenters, isDomainDatacenter) {
			p.reportInvalidInReleases(target.ListedDatacenters, datacenter.Node,
				"datacenter %q is not one of its vCenter's datacenters", datacenter).
				AddRelated(vCenter.DatacentersNode, "the vCenter's datacenters")
		}
	}
}
