package openshift

import (
	"cmp"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// Limits that the webhook enforces.
const (
	maxTagCount      = 10
	maxDeviceCount   = 10
	maxVMGroupLength = 80
)

// Minimum sizes of an OpenShift node.
const (
	minCPUCount  = 2
	minMemoryMiB = 2048
	minDiskGiB   = 120
)

var providerRules = []*rule.Rule{
	{
		Name: "provider-spec-incomplete", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A Machine's provider spec is missing, or has no template, vCenter or Secret name.",
		Detail: "A control plane set with failure domains takes the template, workspace and network from them. " +
			"Another `kind` or API group is a warning.",
		Fields: []string{
			"providerSpec.value", "value.template", "value.kind", "value.apiVersion", "workspace.server",
			"userDataSecret.name", "credentialsSecret.name",
		},
		Dependencies: []string{"failureDomains"},
		Example:      rule.ReplaceText(Sample, "template: prod-x7k2p-rhcos", ""),
		Check:        rule.CheckEach(checkProvider),
	},
	{
		Name: "workspace-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "The workspace's folder is not below /DATACENTER/vm/, or its VM group is longer than 80 characters.",
		Detail:  "A missing datacenter, or a port in the server's name, is a warning.",
		Fields:  []string{"workspace.folder", "vmGroup", "workspace.datacenter", "workspace.server"},
		Example: rule.ReplaceText(Sample, "folder: /dc1/vm/prod-x7k2p", "folder: prod-x7k2p"),
		Check:   newVSphereCheck(checkWorkspace),
	},
	{
		Name: "machine-network-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A Machine has no adapter or more than ten, or an adapter has no network or has a malformed address " +
			"or pool.",
		Detail: "Static addresses in a MachineSet are a warning, because every replica gets the same addresses.",
		Fields: []string{
			"devices", "networkName", "ipAddrs", "gateway", "nameservers", "addressesFromPools.group",
			"addressesFromPools.resource", "addressesFromPools.name",
		},
		Dependencies: []string{"failureDomains"},
		Example:      rule.InsertLines(Sample, "- networkName: net-a", "  ipAddrs: [192.0.2.21]"),
		Check:        newVSphereCheck(checkDevices),
	},
	{
		Name: "machine-size-invalid", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "A full clone has no `diskGiB`, a data disk is malformed, or a size is below the OpenShift minimum.",
		Detail: "An absent `diskGiB` defaults to 0, and a disk cannot shrink. Less than 2 CPUs, 2048 MiB or 120 GiB " +
			"is a warning, as is a disk size for a linked clone.",
		Fields:  []string{"diskGiB", "numCPUs", "memoryMiB", "dataDisks", "dataDisks.name", "sizeGiB"},
		Example: rule.ReplaceText(Sample, "diskGiB: 120", ""),
		Check:   newVSphereCheck(checkSizes),
	},
	{
		Name: "machine-tags-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A Machine has more than ten tags, or one that is not a URN.",
		Fields:  []string{"tagIDs"},
		Example: rule.InsertLines(Sample, "diskGiB: 120", "tagIDs: [backup]"),
		Check: newVSphereCheck(func(p *rule.Pass, m machineResource) {
			tags := m.getBase().provider.Get("tagIDs")
			if tags.Len() > maxTagCount {
				p.ReportFinding(tags, "tagIDs has %d tags, more than %d"+rejectionSuffix, tags.Len(), maxTagCount)
			}
			ruleutil.CheckTagIDs(p, tags, rejectionSuffix, finding.Error)
		}),
	},
	{
		Name: "machine-credentials-missing", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "The credentials Secret is missing SERVER.username or SERVER.password for the workspace's server.",
		Fields:  []string{"workspace.server"},
		Example: rule.ReplaceText(Sample, "vc1.example.com.username", "username"),
		Check:   newVSphereCheck(checkCredentials),
	},
	{
		Name: "workspace-outside-domains", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "The workspace is on a vCenter that the Infrastructure does not list, or in none of its failure " +
			"domains.",
		Detail:       "Server, datacenter, datastore, resource pool and VM group must all be equal; the folder need not be.",
		Fields:       []string{"workspace", "workspace.server"},
		Dependencies: []string{"server", "datacenter", "computeCluster", "datastore", "resourcePool", "folder", "networks"},
		Example:      rule.ReplaceText(Sample, "datastore: /dc1/datastore/ds-a", "datastore: /dc1/datastore/ds-b"),
		Check:        newVSphereCheck(checkPlacement),
	},
}

func checkProvider(p *rule.Pass, resource machineResource) {
	m := resource.getBase()
	if !m.provider.IsPresent() && (m.template.IsPresent() || m.Type.Kind != "ControlPlaneMachineSet") {
		p.ReportFinding(m.provider, "the provider spec is missing"+rejectionSuffix)
	}
	if !m.IsVSphere() {
		return
	}
	group, version, _ := strings.Cut(m.provider.Get("apiVersion").GetText(), "/")
	if kind := m.provider.Get("kind"); kind.GetText() != providerKind {
		p.ReportFinding(kind, "the kind is not %s, which the webhook admits with a warning", providerKind).
			DowngradeToWarning()
	} else if group != machineGroup && group != "vsphereprovider.openshift.io" ||
		version != "v1beta1" && version != "v1" {
		p.ReportFinding(m.provider.Get("apiVersion"),
			"apiVersion is not %s/v1beta1, which the webhook admits with a warning", machineGroup).DowngradeToWarning()
	}
	for _, key := range []string{"userDataSecret", "credentialsSecret"} {
		if secret := m.provider.Get(key); secret.IsPresent() && secret.Get("name").IsEmpty() {
			p.ReportFinding(secret.Get("name"), "%s has no name"+rejectionSuffix+"; omit the field to use the default",
				key)
		}
	}
	for _, field := range []manifest.Node{m.provider.Get("template"), m.getWorkspace().Get("server")} {
		if field.IsEmpty() && m.getDomains().IsEmpty() {
			p.ReportFinding(field, "the provider spec has no %s"+rejectionSuffix, field.GetKey())
		}
	}
}

func isInDatacenter(folder, datacenter string) bool {
	return folder == "" || strings.HasPrefix(folder, "/"+datacenter+"/vm/")
}

func checkWorkspace(p *rule.Pass, resource machineResource) {
	m := resource.getBase()
	workspace := m.getWorkspace()
	if !m.getDomains().IsEmpty() || workspace.IsEmpty() {
		return
	}
	datacenter, folder := workspace.Get("datacenter"), workspace.Get("folder")
	if datacenter.IsEmpty() {
		p.ReportFinding(datacenter,
			"datacenter is missing, which works only if the vCenter has exactly one datacenter").DowngradeToWarning()
	}
	if !isInDatacenter(folder.GetText(), datacenter.GetText()) && (datacenter.IsPresent() || !m.IsPartial) {
		builder := p.ReportFinding(folder, "folder %q does not start with /%s/vm/"+rejectionSuffix, folder,
			cmp.Or(datacenter.GetDisplayText(), "DATACENTER"))
		if !datacenter.IsEmpty() && !strings.Contains(folder.GetText(), "/") {
			fullPath := vsphere.ExpandPath(datacenter.GetText(), vsphere.VMFolder, folder.GetText())
			builder.AddFix("Use the full path", manifest.SetValue(folder, manifest.NewDerivedString(folder, fullPath)))
		}
	}
	server := workspace.Get("server")
	if !server.IsEmpty() && !strings.EqualFold(inventory.NormalizeHostName(server.GetText()), server.GetText()) {
		p.ReportFinding(server,
			"server %q is not a plain host name; the controller adds the scheme and the port itself", server).
			DowngradeToWarning()
	}
	if group := workspace.Get("vmGroup"); len(group.GetText()) > maxVMGroupLength {
		p.ReportFinding(group, "vmGroup is longer than %d characters"+rejectionSuffix, maxVMGroupLength)
	}
}

func checkDevices(p *rule.Pass, resource machineResource) {
	m := resource.getBase()
	devices := m.getDevices()
	hasDomains := !m.getDomains().IsEmpty()
	if devices.IsEmpty() && !hasDomains {
		p.ReportFinding(devices, "a Machine requires 1 to %d network devices"+rejectionSuffix, maxDeviceCount)
	} else if devices.Len() > maxDeviceCount {
		p.ReportRejection(rule.Rejection{Behavior: target.LimitedNetworkCount, Suffix: rejectionSuffix}, devices,
			"there are more than %d network devices", maxDeviceCount)
	}
	for device := range devices.IterateItems() {
		if name := device.Get("networkName"); name.IsEmpty() && !hasDomains {
			p.ReportFinding(name, "the device has no networkName"+rejectionSuffix)
		}
		ruleutil.CheckStaticAddresses(p, device, ", so the controller clones no VM", finding.Error)
		if _, isSet := resource.(*MachineSet); isSet && !device.Get("ipAddrs").IsEmpty() {
			p.ReportFinding(device.Get("ipAddrs"),
				"every Machine of the set gets these same addresses; use addressesFromPools").DowngradeToWarning()
		}
		for server := range device.Get("nameservers").IterateItems() {
			if !model.ParseIP(server.GetText()).IsValid() {
				p.ReportFinding(server, "name server %q is not a plain address", server).DowngradeToWarning()
			}
		}
		for pool := range device.Get("addressesFromPools").IterateItems() {
			checkAddressPool(p, pool)
		}
	}
}

func checkAddressPool(p *rule.Pass, pool manifest.Node) {
	for _, key := range []string{"group", "resource", "name"} {
		if pool.Get(key).IsEmpty() {
			p.ReportFinding(pool.Get(key), "the pool has no %s, so the Machine never gets an address", key)
		}
	}
	// Pools in the installer's API group have no controller, and are referenced by kind.
	resource := pool.Get("resource")
	if resource.GetText() != strings.ToLower(resource.GetText()) &&
		pool.Get("group").GetText() != "installer.openshift.io" {
		p.ReportFinding(resource, "resource %q should be the lower-case plural, not the kind", resource).
			DowngradeToWarning()
	}
}

func checkSizes(p *rule.Pass, resource machineResource) {
	spec := resource.getBase().provider
	checkMinimum := func(size manifest.Node, minSize int64) {
		if size.GetInt() < minSize {
			p.ReportFinding(size, "%s is less than %d, so the node may not start or keep running", size.GetKey(),
				minSize).DowngradeToWarning()
		}
	}
	cpus := spec.Get("numCPUs")
	cores := spec.Get("numCoresPerSocket")
	disk := spec.Get("diskGiB")
	checkMinimum(cpus, minCPUCount)
	checkMinimum(spec.Get("memoryMiB"), minMemoryMiB)
	if cpus.GetInt() >= minCPUCount && cores.GetInt() > 0 && cpus.GetInt()%cores.GetInt() != 0 {
		p.ReportFinding(cpus,
			"numCPUs (%s) is not a multiple of numCoresPerSocket (%s), so vCenter cannot create the VM", cpus, cores).
			DowngradeToWarning()
	}
	switch isLinkedClone := spec.Get("cloneMode").GetText() == "linkedClone"; {
	case isLinkedClone && disk.GetInt() > 0:
		p.ReportFinding(disk, "a linked clone keeps its template's disk, so diskGiB has no effect").DowngradeToWarning()
	case isLinkedClone:
	case disk.GetInt() <= 0:
		p.ReportFinding(disk,
			"without diskGiB a full clone requests a disk size of 0, so every Machine fails; set it to at least %d",
			minDiskGiB)
	default:
		checkMinimum(disk, minDiskGiB)
	}
	ruleutil.CheckDataDisks(p, spec.Get("dataDisks"), rejectionSuffix)
}

func checkCredentials(p *rule.Pass, resource machineResource) {
	m := resource.getBase()
	server := m.getWorkspace().Get("server")
	name := cmp.Or(m.provider.Get("credentialsSecret", "name").GetText(), "vsphere-cloud-credentials")
	secret, found := model.Secrets.FindResource(p.Scope, resource, name)
	if !found || secret.IsSealed || secret.IsPartial || server.IsEmpty() {
		return
	}
	isKeyMissing := func(suffix string) bool { return !secret.GetEntry(server.GetText() + suffix).IsPresent() }
	if isKeyMissing(".username") || isKeyMissing(".password") {
		p.ReportFinding(server,
			"Secret %q is missing %s.username or %s.password, so the controller cannot authenticate",
			secret.GetNameNode(), server, server).
			AddRelated(secret.GetNameNode(), "its keys are %s", suggest.FormatList(secret.ListKeys()))
	}
}

func checkPlacement(p *rule.Pass, resource machineResource) {
	m := resource.getBase()
	platform := findPlatform(p.Scope, resource)
	server := m.getWorkspace().Get("server")
	switch {
	case platform == nil || server.IsEmpty() || !m.getDomains().IsEmpty() || m.IsPartial:
	case len(platform.VCenters) > 0 && platform.FindVCenter(server.GetText()) == nil:
		p.ReportFinding(server,
			"server %q is not a vCenter of the Infrastructure, so the cluster has no credentials for it%s", server,
			suggest.FormatChoices(server.GetDisplayText(), platform.ListServers()))
	case len(platform.Domains) > 0 && findPlacementDomain(platform, m.getPlacement()) == nil:
		p.ReportFinding(m.getWorkspace(),
			"the workspace is in none of the Infrastructure's failure domains; server, datacenter, datastore, "+
				"resourcePool and vmGroup must all match one failure domain").
			AddRelated(platform.Node.Get("failureDomains"), "the failure domains")
	}
}
