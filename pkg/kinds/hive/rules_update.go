package hive

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const (
	webhookName        = "Hive's webhook"
	overrideAnnotation = Group + "/override-machinepool-platform"
)

var (
	deploymentSample = strings.SplitAfter(Sample, "---\n")[0]
	overrideSample   = strings.Replace(Sample, "  name: prod-worker\n",
		"  name: prod-worker\n  annotations: {"+overrideAnnotation+": \"true\"}\n", 1)
	deprecatedDeploymentSample = strings.Split(Sample, "      infrastructure:")[0] +
		"      vCenter: vc1.example.com\n      datacenter: dc1\n      defaultDatastore: ds-a\n" +
		"      cluster: cluster-a\n      network: net-a\n  installed: true\n" +
		"  clusterMetadata: {infraID: prod-x7k2p, clusterID: c0ffee, adminKubeconfigSecretRef: {name: prod-admin}}\n"
	allZonesPoolSample = strings.Replace(strings.Split(Sample, "---\n")[1], "      "+sampleZones+"\n", "", 1)
)

var updateRules = []*rule.Rule{
	{
		Name: rule.ClusterDestroyedName, Severity: finding.Error, Enforcer: rule.NoEnforcer,
		Summary: "A change destroys a cluster: it removes a ClusterDeployment, a ClusterClaim, a HostedCluster or a " +
			"Cluster API Cluster, or the Namespace of one.",
		Detail: "A renamed object counts as removed, and so does one that its root no longer lists. " +
			"To keep a Hive cluster, merge `preserveOnDelete: true` first. " +
			"To destroy it intentionally, first merge the annotation `vzone/ignore: cluster-destroyed`, " +
			"or give the pull request the label `vzone-destroy:NAME`. " +
			"Adding a ClusterDeprovision or removing a ClusterPool has no other purpose, so it is a warning.",
		Fields:  []string{"metadata.name", "infraID"},
		Example: rule.ReplaceText(deploymentSample, "name: prod", "name: production"),
		Check: rule.CombineChecks(
			rule.CheckDeletion(checkDeploymentDeletion), rule.CheckCreation(checkDeprovisionCreation),
			rule.CheckDeletion(checkClusterPoolDeletion)),
	},
	{
		Name: "deployment-immutable", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A change modifies a field of a ClusterDeployment's spec that is immutable, even before installation.",
		Detail: "Only `certificateBundles`, `clusterMetadata`, `controlPlaneConfig`, `ingress`, `installed`, " +
			"`preserveOnDelete`, `clusterPoolRef`, `powerState`, `hibernateAfter` and `installAttemptsLimit` may " +
			"change, some of them irreversibly. Reordering a list counts as a change.",
		Fields: slices.Concat(deprecatedKeys, []string{
			"baseDomain", "clusterName", "platform", "vsphere", "infrastructure", "failureDomains", "datastore",
			"provisioning", "installed", "clusterMetadata", "clusterPoolRef", "ingress",
		}),
		Example: rule.ReplaceText(deploymentSample,
			"datastore: /dc1/datastore/ds-b", "datastore: /dc1/datastore/ds-new"),
		Check: rule.CheckUpdate(checkDeploymentUpdate),
	},
	{
		Name: "conversion-not-as-stored", Severity: finding.Warning, Enforcer: rule.Webhook,
		Summary: "A ClusterDeployment with the deprecated single-vCenter fields gets an `infrastructure` that " +
			"differs from the one that Hive stores.",
		Detail: "The webhook accepts any vSphere change in the update that first adds `infrastructure`, but Hive " +
			"makes that update itself when it first reconciles the object. After that, only the stored format is " +
			"safe; `kubectl vzone upconvert` writes it.",
		Fields: []string{"infrastructure"},
		Example: rule.Example{
			Manifests: deprecatedDeploymentSample,
			ValidText: "network: net-a",
			InvalidText: "network: net-a\ninfrastructure:\n" +
				`  vcenters: [{server: vc1.example.com, user: "", password: "", datacenters: [dc1, dc2]}]`,
		},
		Check: rule.CheckUpdate(checkManualConversion),
	},
	{
		Name: "load-balancer-immutable", Severity: finding.Error, Enforcer: rule.CRD,
		Summary: "A ClusterPool's load balancer type cannot change once it is set.",
		Fields:  []string{"loadBalancer.type"},
		Example: rule.Example{
			Manifests: strings.Replace(deprecatedFormatSample, "      folder: /dc1/vm/lab\n",
				"      infrastructure:\n        loadBalancer: {type: UserManaged}\n"+
					"        vcenters: [{server: vc1.example.com, user: '', password: '', datacenters: [dc1]}]\n", 1),
			ValidText:   "UserManaged",
			InvalidText: "OpenShiftManagedDefault",
		},
		Check: rule.CheckUpdate(checkLoadBalancerUpdate),
	},
	{
		Name: "pool-immutable", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A change modifies a MachinePool's cluster, name or platform.",
		Detail: "The platform may change if the new object has the annotation `" + overrideAnnotation +
			": \"true\"`. Running machines are unchanged.",
		Fields: []string{
			"clusterDeploymentRef", "spec.name", "platform", "cpus", "coresPerSocket", "memoryMB", "diskSizeGB",
			"zones", "tagIDs", "resourcePool", "dataDisks",
		},
		Example: newExample("cpus: 8", "cpus: 16"),
		Check:   rule.CheckUpdate(checkMachinePoolUpdate),
	},
	{
		Name: "pool-jams", Severity: finding.Warning, Enforcer: rule.Controller,
		Summary: "After this change a new MachineSet has the name of an existing one, so the pool stops syncing.",
		Detail: "A MachineSet name ends in the zone's index, and existing MachineSets keep their names. Append new " +
			"zones to the list, and do not move a pool by changing `resourcePool`.",
		Fields: []string{"zones", "resourcePool"},
		Example: rule.Example{
			Manifests:   strings.Replace(overrideSample, sampleZones, "zones: [fd-b]", 1),
			ValidText:   "zones: [fd-b]",
			InvalidText: sampleZones,
		},
		Check: newSyncCheck(reportBlockedSync),
	},
	{
		Name: "machineset-deleted", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "After this change Hive deletes one of a pool's MachineSets, with its machines.",
		Fields:  []string{"zones", "resourcePool"},
		Example: rule.ReplaceText(overrideSample, sampleZones, "zones: [fd-a]"),
		Check:   newSyncCheck(reportDeletedMachineSets),
	},
	{
		Name: "pool-template-renamed", Severity: finding.Warning, Enforcer: rule.Controller,
		Summary: "A new pool will clone a template that installers before OpenShift 4.19 did not create.",
		Detail: "Earlier Hive versions used the template of a control plane machine. Hive now uses " +
			"INFRAID-rhcos-DOMAIN, and no other template can be set later. Clone the cluster's " +
			"template to that name. The override annotation applies the new name to an existing pool too. " +
			"If the install version is unknown, only clusters with the single-vCenter fields are reported.",
		Fields: []string{"clusterDeploymentRef.name"},
		Example: rule.Example{
			Manifests:   deprecatedDeploymentSample + "---\n",
			ValidText:   "---",
			InvalidText: "---\n" + strings.TrimSpace(allZonesPoolSample),
		},
		Check: rule.CombineChecks(rule.CheckCreation(checkTemplateName), rule.CheckUpdate(checkOverrideTemplateName)),
	},
}

func checkDeprovisionCreation(p *rule.Pass, d *Deprovision) {
	infraID := d.GetSpec("infraID")
	p.ReportFinding(infraID, "Hive will DESTROY every object with the tag %q as soon as this is applied", infraID).
		DowngradeToWarning()
}

func checkClusterPoolDeletion(p *rule.Pass, c *ClusterPool) {
	p.ReportFinding(c.GetNameNode(), "ClusterPool %q is removed, so Hive will DESTROY its unclaimed clusters",
		c.GetNameNode()).DowngradeToWarning()
}

func checkLoadBalancerUpdate(p *rule.Pass, before, after *ClusterPool) {
	if before.getInfrastructure().Get("loadBalancer").IsPresent() &&
		after.getInfrastructure().Get("loadBalancer").IsPresent() {
		p.ReportImmutableChanges(before.GetStoredValue(), after.GetStoredValue(), "the API server", "",
			"spec", "platform", "vsphere", "infrastructure", "loadBalancer", "type")
	}
}

func checkMachinePoolUpdate(p *rule.Pass, before, after *MachinePool) {
	if before.HasSameSpec(after.Object, "clusterDeploymentRef", "name", "platform") {
		return
	}
	oldValue, newValue := before.GetStoredValue(), after.GetStoredValue()
	p.ReportImmutableChanges(oldValue, newValue, webhookName, "", "spec", "clusterDeploymentRef")
	p.ReportImmutableChanges(oldValue, newValue, webhookName, "", "spec", "name")
	if !after.hasPlatformOverride() {
		const remedy = "; add a new pool, or the annotation " + overrideAnnotation + `: "true"`
		p.ReportImmutableChanges(oldValue, newValue, webhookName, remedy, "spec", "platform")
	}
}

// hasPlatformOverride reports whether overrideAnnotation is true. Like Hive, it treats an invalid boolean as false.
func (m *MachinePool) hasPlatformOverride() bool {
	isEnabled, _ := strconv.ParseBool(m.Root.Get("metadata", "annotations", overrideAnnotation).GetText())
	return isEnabled
}

func reportBlockedSync(p *rule.Pass, field manifest.Node, plan syncPlan) {
	if set := plan.blockedSet; set != nil {
		p.ReportFinding(field, "zone %q matches no existing MachineSet, and the name %s is in use, so the pool will "+
			"stop syncing; append new zones to the list, or add a new pool", set.Zone, set.Name)
	}
}

func reportDeletedMachineSets(p *rule.Pass, field manifest.Node, plan syncPlan) {
	for _, set := range plan.deletedSets {
		p.ReportFinding(field, "Hive will delete MachineSet %s in zone %q, with %s",
			set.Name, set.Zone, rule.FormatMachineCount(set.Replicas))
	}
}

func checkOverrideTemplateName(p *rule.Pass, before, after *MachinePool) {
	if after.hasPlatformOverride() && !before.hasPlatformOverride() {
		checkTemplateName(p, after)
	}
}

func checkTemplateName(p *rule.Pass, m *MachinePool) {
	d := m.findDeployment(p.Before)
	domains := m.listDomains(d)
	if support, _ := getZonalSupport(p.Scope, m); len(domains) == 0 || !m.vsphereSpec.IsPresent() || support == target.Missing {
		return
	}
	release := d.InferRelease(p.Before)
	for _, domain := range domains {
		template := domain.NewMachineSet(d.getInfraID()).Template
		importedTemplate := domain.GetDefaultTemplate(d.getInfraID(), release)
		switch {
		case !domain.GetTopology("template").IsEmpty():
		case release.IsExact() && template != importedTemplate:
			p.ReportFinding(m.getDeploymentName(), "the pool will clone the template %s, but %s named it %s; "+
				"verify that it exists", template, release, importedTemplate)
			return
		case !release.IsExact() && len(domains) == 1 && domain.Name.Text == vsphere.GeneratedDomain:
			p.ReportFinding(m.getDeploymentName(), "the pool will clone the template %s, which a cluster from an older "+
				"installer does not have; verify that it exists", template)
		}
	}
}
