package hive

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

const certificatesKey = ".cacert"

var clusterPoolRules = []*rule.Rule{
	{
		Name: "clusterpool-running-count", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "`runningCount` differs from `size`. vSphere clusters cannot hibernate, so Hive stops reconciling " +
			"the pool.",
		Fields:       []string{"runningCount"},
		Dependencies: []string{"size"},
		Example:      rule.ReplaceText(deprecatedFormatSample, "runningCount: 1", "runningCount: 0"),
		Check:        newClusterCheck(checkRunningCount),
	},
	{
		Name: "clusterpool-template-missing", Severity: finding.Warning, Enforcer: rule.Controller,
		Summary: "The pool has no install-config template, so its install-configs have no vCenter password.",
		Detail:  "Such a pool works only if a customization adds the password.",
		Fields:  []string{"installConfigSecretTemplateRef"},
		Example: rule.ReplaceText(deprecatedFormatSample, "installConfigSecretTemplateRef: {name: lab-template}", ""),
		Check:   newClusterCheck(checkTemplatePresence),
	},
	{
		Name: "clusterpool-certificates-key", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "The pool's certificates Secret has no key `.cacert`. A ClusterDeployment accepts any key.",
		Fields:  []string{"certificatesSecretRef.name"},
		Example: rule.ReplaceText(deprecatedFormatSample, ".cacert:", "ca.crt:"),
		Check:   newClusterCheck(checkCertificatesKey),
	},
	{
		Name: "clusterpool-shared-addresses", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "All clusters of a pool use the template's VIPs, because no `inventory` assigns separate ones.",
		Fields:  []string{"size"},
		Example: rule.ReplaceText(deprecatedFormatSample, "size: 1\nrunningCount: 1", "size: 2\nrunningCount: 2"),
		Check:   newClusterCheck(checkSharedAddresses),
	},
}

func checkRunningCount(p *rule.Pass, c *ClusterPool) {
	size, runningCount := c.GetSpec("size"), c.GetSpec("runningCount")
	if size.IsPresent() && size.GetInt() != runningCount.GetInt() {
		p.ReportFinding(runningCount, "runningCount is %d and size is %d; vSphere clusters cannot hibernate, "+
			"so Hive creates none until the two are equal", runningCount.GetInt(), size.GetInt())
	}
}

func checkTemplatePresence(p *rule.Pass, c *ClusterPool) {
	if name, _ := c.GetInstallConfig(); name.IsEmpty() {
		p.ReportFinding(c.GetSpec("installConfigSecretTemplateRef"),
			"without a template Hive builds each install-config from this object, which has no password, "+
				"so every installation fails unless a customization adds one")
	}
}

func checkCertificatesKey(p *rule.Pass, c *ClusterPool) {
	name := c.vsphereSpec.Get("certificatesSecretRef", "name")
	if secret := findReadableSecret(p.Scope, c, name); secret != nil && !secret.GetEntry(certificatesKey).IsPresent() {
		p.ReportFinding(name, "Secret %q has no key %s, so the pool creates no clusters", name, certificatesKey).
			AddRelated(secret.GetNameNode(), "its keys are %s", suggest.FormatList(secret.ListKeys()))
	}
}

func checkSharedAddresses(p *rule.Pass, c *ClusterPool) {
	config := findInstallConfig(p.Scope, c)
	if config == nil || c.GetSpec("size").GetInt() < 2 || !c.GetSpec("inventory").IsEmpty() {
		return
	}
	platformNode := config.GetPlatform().Node
	if installconfig.HasUserManagedLoadBalancer(platformNode) {
		return
	}
	if apiVIPs := installconfig.ListVIPs(platformNode, installconfig.DeprecatedVIPKeys[0]); len(apiVIPs) > 0 {
		p.ReportFinding(c.GetSpec("size"),
			"all clusters of the pool will use the API address %s; assign separate addresses through inventory",
			apiVIPs[0]).AddRelated(apiVIPs[0], "the template's address")
	}
}
