package hive

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

var secretRules = []*rule.Rule{
	{
		Name: "credentials-list-invalid", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "The key `vCenters` of a Secret is not a list of `vCenter`, `username` and `password`.",
		Detail:  "Hive silently ignores other keys, such as the `server` and `user` of an install-config.",
		Fields:  []string{"stringData", "data"},
		Example: newExample("username: hive", "user: hive"),
		Check:   rule.CheckEach(checkCredentialsList),
	},
	{
		Name: "credentials-missing", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "The credentials Secret has no credentials for one of the object's vCenters.",
		Detail: "A list under `vCenters` must contain the exact name of each vCenter; without a list, `username` " +
			"and `password` apply to all vCenters. Other keys are ignored. For an installed cluster the finding is " +
			"a warning, because only deprovisioning needs the credentials. A trailing newline in `username` or " +
			"`password`, which `echo | base64` adds, is also a warning.",
		Fields:       []string{"credentialsSecretRef.name"},
		Dependencies: []string{"server", "vCenter"},
		Example:      newExample("{vCenter: vc1.example.com,", "{vCenter: vc2.example.com,"),
		Check:        rule.CheckEach(checkCredentials),
	},
	{
		Name: "install-config-missing", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "The install-config Secret has no key `install-config.yaml`, or its value is not for vSphere.",
		Fields:  []string{"installConfigSecretRef.name", "installConfigSecretTemplateRef.name"},
		Example: newExample("install-config.yaml:", "install-config.yml:"),
		Check:   newClusterCheck(checkInstallConfigSecret),
	},
	{
		Name: "install-config-drift", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "The object and its install-config differ in the failure domains, the name or the base domain.",
		Detail: "The installation uses only the install-config, and later MachineSets use only the object. If the " +
			"placement differs, Hive cannot match its MachineSets with those on the cluster. If the object uses the " +
			"deprecated single-vCenter fields and the cluster has several failure domains, Hive deletes all but one " +
			"MachineSet of each pool.",
		Fields: []string{
			"failureDomains", "datastore", "computeCluster", "networks", "resourcePool", "clusterName", "baseDomain",
		},
		Dependencies: []string{"failureDomains.name", "metadata.name"},
		Example:      newExample("datastore: /dc1/datastore/ds-b", "datastore: /dc1/datastore/ds-new"),
		Check:        newClusterCheck(checkDrift),
	},
	{
		Name: "reference-left-behind", Severity: finding.Warning, Enforcer: rule.Controller,
		Summary: "Kustomize adds a hash, prefix or suffix to an object's name, and does not update Hive's reference " +
			"to it.",
		Detail: "Set `disableNameSuffixHash: true`, or declare the field in a `nameReference` configuration.",
		Fields: []string{
			"credentialsSecretRef.name", "certificatesSecretRef.name", "installConfigSecretRef.name",
			"pullSecretRef.name", "clusterDeploymentRef.name",
		},
		Dependencies: []string{"metadata.name"},
		Example: rule.Example{
			File:  "kustomization.yaml",
			Files: map[string]string{"new/cluster.yaml": deploymentSample},
			Manifests: "resources: [cluster.yaml]\nsecretGenerator:\n- name: prod-certs\n" +
				"  literals: [.cacert=text]\n  options: {disableNameSuffixHash: true}\n",
			ValidText: "options: {disableNameSuffixHash: true}",
		},
		Check: rule.CheckEach(checkStaleReferences),
	},
	{
		Name: "reference-not-checked", Severity: finding.Info, IsUnchecked: true, Enforcer: rule.NoEnforcer,
		Summary: "A referenced Secret or ClusterDeployment is not among the files, or its content cannot be read.",
		Fields: []string{
			"credentialsSecretRef.name", "installConfigSecretRef.name", "installConfigSecretTemplateRef.name",
			"clusterDeploymentRef.name",
		},
		Example: newExample("{name: prod-creds}", "{name: kept-in-a-vault}"),
		Check:   rule.CheckEach(reportUncheckedReferences),
	},
}

// installableCluster is a ClusterDeployment or ClusterPool with its install-config reference.
type installableCluster interface {
	clusterResource
	installconfig.Consumer
}

func checkCredentialsList(p *rule.Pass, secret *model.Secret) {
	list, found := credentialsLists.GetValue(p.Scope)[secret]
	if !found {
		return
	}
	const messageSuffix = ", so Hive cannot authenticate; write a list of vCenter, username and password"
	switch problem := list.root.GetDocument().Problem; {
	case problem != nil:
		p.ReportFinding(list.root, "%s cannot be parsed: %s", credentialsListKey, problem)
	case list.root.GetKind() != manifest.List || list.root.IsEmpty():
		p.ReportFinding(secret.GetEntry(credentialsListKey).Node,
			"%s is empty or not a list"+messageSuffix, credentialsListKey)
	}
	entryNumber := 0
	for entry := range list.root.IterateItems() {
		entryNumber++
		var missingKeys []string
		for _, key := range []string{"vCenter", "username", "password"} {
			if value := entry.Get(key); value.IsEmpty() || !value.IsScalar() {
				missingKeys = append(missingKeys, key)
			}
		}
		if len(missingKeys) > 0 {
			p.ReportFinding(entry, "entry %d of %s has no %s"+messageSuffix,
				entryNumber, credentialsListKey, strings.Join(missingKeys, " or "))
		}
	}
}

func checkCredentials(p *rule.Pass, consumer credentialsConsumer) {
	name, servers := consumer.getCredentialsReference()
	secret := findReadableSecret(p.Scope, consumer, name)
	if secret == nil {
		return
	}
	consequence := "so Hive cannot proceed"
	severity := finding.Error
	if d, ok := consumer.(*Deployment); ok && d.isInstalled() {
		consequence = "so Hive will not be able to destroy the cluster"
		severity = finding.Warning
	}
	if list, found := credentialsLists.GetValue(p.Scope)[secret]; found {
		for _, server := range servers {
			if !list.servers[server.GetText()] && list.root.Len() > 0 {
				p.ReportFinding(name, "Secret %q has no entry for vCenter %q, %s; the names must match exactly",
					name, server, consequence).
					CapSeverity(severity).AddRelated(secret.GetEntry(credentialsListKey).Node, "the credentials list")
			}
		}
		return
	}
	for _, key := range []string{"username", "password"} {
		entry := secret.GetEntry(key)
		switch content, isDecoded := entry.DecodeContent(); {
		case entry.IsEmpty():
			p.ReportFinding(name, "Secret %q has neither %s nor a list under %s, %s",
				name, key, credentialsListKey, consequence).
				CapSeverity(severity).
				AddRelated(secret.GetNameNode(), "Hive ignores other keys; the Secret has: %s",
					suggest.FormatList(secret.ListKeys()))
			return
		case isDecoded && strings.HasSuffix(content, "\n"):
			p.ReportFinding(name, "the %s in Secret %q ends in a newline, which Hive includes when it validates the "+
				"credentials; encode the value with `printf %%s`", key, name).
				DowngradeToWarning().AddRelated(entry.Node, "the value")
		}
	}
}

func checkInstallConfigSecret(p *rule.Pass, c installableCluster) {
	name, usage := c.GetInstallConfig()
	secret := findReadableSecret(p.Scope, c, name)
	if secret == nil || usage == installconfig.UsageInstalled || len(secret.GetExtras().Contents) > 0 {
		return
	}
	const consequence = ", so the installation never starts"
	entry := secret.GetEntry(manifest.InstallConfigKey)
	switch _, isDecoded := entry.DecodeContent(); {
	case entry.IsEmpty():
		p.ReportFinding(name, "Secret %q has no value for the key %s"+consequence, name, manifest.InstallConfigKey).
			AddRelated(secret.GetNameNode(), "its keys are %s", suggest.FormatList(secret.ListKeys()))
	case isDecoded:
		p.ReportFinding(name, "the install-config in Secret %q has no platform.vsphere"+consequence, name).
			AddRelated(entry.Node, "the install-config")
	}
}

func reportUncheckedReferences(p *rule.Pass, resource model.Resource) {
	if consumer, ok := resource.(credentialsConsumer); ok {
		name, _ := consumer.getCredentialsReference()
		reportUncheckedSecret(p, resource, name, "the vCenter credentials are not checked")
	}
	if c, ok := resource.(installableCluster); ok && c.getCluster().vsphereSpec.IsPresent() {
		if name, usage := c.GetInstallConfig(); usage != installconfig.UsageInstalled {
			reportUncheckedSecret(p, resource, name, "the install-config is not checked")
		}
	}
	if m, ok := resource.(*MachinePool); ok && m.vsphereSpec.IsPresent() {
		name := m.getDeploymentName()
		isUnresolved := !name.IsEmpty() && m.findDeployment(p.Scope) == nil
		if isUnresolved && findRenamedObject(p.Scope, "ClusterDeployment", name) == nil {
			p.ReportFinding(name,
				"ClusterDeployment %q is not among the files, so the pool's zones are not checked", name)
		}
	}
}

// reportUncheckedSecret reports name if the Secret is missing or sealed. checkStaleReferences reports a renamed one.
func reportUncheckedSecret(p *rule.Pass, referrer model.Resource, name manifest.Node, consequence string) {
	switch secret, found := model.Secrets.FindResource(p.Scope, referrer, name.GetText()); {
	case name.IsEmpty() || !found && findRenamedObject(p.Scope, "Secret", name) != nil:
	case !found:
		p.ReportFinding(name, "Secret %q is not among the files, so %s", name, consequence)
	case secret.IsSealed:
		p.ReportFinding(name, "the content of Secret %q cannot be read, so %s", name, consequence)
	}
}
