package kubermatic

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
)

const (
	webhookRejection = "machine-controller's webhook rejects the object"
	rejectionSuffix  = ", so " + webhookRejection

	samplePasswordReference = "secretKeyRef: {namespace: kube-system, name: vsphere, key: password}"
)

var rules = []*rule.Rule{
	{
		Name: "kubermatic-rollout-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "The selector is empty or does not match the template, `replicas` is negative, or `maxSurge` or " +
			"`maxUnavailable` is invalid.",
		Fields:       []string{"selector", "metadata.labels", "replicas", "maxSurge", "maxUnavailable"},
		Dependencies: []string{"matchLabels"},
		Example:      rule.InsertLines(Sample, "replicas: 1", "strategy: {rollingUpdate: {maxSurge: 0}}"),
		Check:        rule.CheckEach(checkRollout),
	},
	{
		Name: "kubermatic-machine-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A machine has no provider spec, operating system or kubelet version, has a malformed SSH key, or " +
			"sets `configSource`.",
		Fields: []string{
			"providerSpec.value", "cloudProvider", "operatingSystem", "kubelet", "sshPublicKeys", "configSource",
		},
		Example: rule.ReplaceText(Sample, "kubelet: 1.33.4", "kubelet: latest"),
		Check:   rule.CheckEach(checkMachine),
	},
	{
		Name: "kubermatic-placement-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A required vSphere setting is missing, or two mutually exclusive settings are set.",
		Detail: "`datacenter`, `templateVMName`, `folder` and exactly one of `datastore` and `datastoreCluster` are " +
			"required. DRS rules and groups require `cluster`.",
		Fields: []string{
			"datacenter", "templateVMName", "folder", "datastore", "datastoreCluster", "vmNetName",
			"cloudProviderSpec.cluster",
		},
		Example: rule.ReplaceText(Sample, "folder: /dc1/vm/k8s", ""),
		Check:   newVSphereCheck(checkPlacement),
	},
	{
		Name: "kubermatic-setting-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A setting has the wrong type, or references a key that is missing from its Secret.",
		Detail:  "A reference without its namespace, name or key is silently ignored, which is a warning.",
		Fields:  append([]string{"networks", secretReferenceKey, configMapReferenceKey}, settingKeys...),
		Example: rule.InsertLines(Sample, "cpus: 4", `allowInsecure: "false"`),
		Check:   newVSphereCheck(checkSettings),
	},
	{
		Name: "kubermatic-tag-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A tag entry has neither `id` nor `name`, or has no `categoryID`.",
		Fields:  []string{"tags", "categoryID", "tags.id"},
		Example: rule.ReplaceText(Sample, "{name: prod, categoryID: env}", "{name: prod}"),
		Check:   newVSphereCheck(checkTags),
	},
	{
		Name: "kubermatic-password-inline", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "The manifest contains the vCenter password, so anyone who can read machines can read it.",
		Fields:  []string{"password"},
		Example: rule.ReplaceText(Sample, samplePasswordReference, "value: example-password"),
		Check:   newVSphereCheck(checkInlinePassword),
	},
	{
		Name: "kubermatic-network-deprecated", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "`vmNetName` is deprecated. Changing it to `networks` replaces every machine.",
		Fields:  []string{"vmNetName"},
		Example: rule.ReplaceText(Sample, "networks: [net-a]", "vmNetName: net-a"),
		Check:   newVSphereCheck(checkDeprecatedNetwork),
	},
}

// newVSphereCheck returns a rule.Check that calls check for each resource whose cloudProvider is vsphere.
func newVSphereCheck(check func(*rule.Pass, *MachineResource)) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, m *MachineResource) {
		if m.IsVSphere() {
			check(p, m)
		}
	})
}

func checkRollout(p *rule.Pass, m *MachineResource) {
	if m.isSingleMachine() {
		return
	}
	ruleutil.CheckSelector(p, m.GetSpec("selector"), m.template.Get("metadata", "labels"), webhookRejection)
	if m.getReplicas() < 0 {
		p.ReportFinding(m.GetSpec("replicas"), "replicas is negative"+rejectionSuffix)
	}
	rollingUpdate := m.GetSpec("strategy", "rollingUpdate")
	maxUnavailableNode := rollingUpdate.Get("maxUnavailable")
	maxSurge, _ := parseIntOrPercent(p, rollingUpdate.Get("maxSurge"), 1)
	maxUnavailable, isPercent := parseIntOrPercent(p, maxUnavailableNode, 0)
	switch {
	case maxSurge == 0 && maxUnavailable == 0:
		p.ReportFinding(maxUnavailableNode, "maxSurge and maxUnavailable are both 0"+rejectionSuffix)
	case isPercent && maxUnavailable > 100:
		p.ReportFinding(maxUnavailableNode, "maxUnavailable exceeds 100%%"+rejectionSuffix)
	}
}

// parseIntOrPercent returns the value of field, or defaultValue if it is absent. If field is invalid, it reports a
// finding and returns 1, which triggers no further finding.
func parseIntOrPercent(p *rule.Pass, field manifest.Node, defaultValue int) (value int, isPercent bool) {
	if !field.IsPresent() {
		return defaultValue, false
	}
	digits, isPercent := strings.CutSuffix(field.GetText(), "%")
	value, err := strconv.Atoi(digits)
	if err != nil || value < 0 || isPercent != (field.GetKind() == manifest.String) {
		p.ReportFinding(field, "%s is not a non-negative integer or percentage"+rejectionSuffix, field.GetKey())
		return 1, false
	}
	return value, isPercent
}

// isSemanticVersion reports whether text is a semantic version. The v prefix, minor and patch number are optional.
func isSemanticVersion(text string) bool {
	versionCore := strings.TrimPrefix(text[:strings.IndexAny(text+"-", "-+")], "v")
	parts := strings.Split(versionCore, ".")
	isNonNumeric := func(part string) bool { return part == "" || strings.Trim(part, "0123456789") != "" }
	return len(parts) <= 3 && !slices.ContainsFunc(parts, isNonNumeric)
}

func checkMachine(p *rule.Pass, m *MachineResource) {
	switch cloudProvider := m.providerSpec.Get("cloudProvider"); {
	case !m.providerSpec.IsPresent():
		p.ReportFinding(m.providerSpec, "there is no provider spec"+rejectionSuffix)
	case cloudProvider.IsEmpty() && m.getVSphereSpec().IsPresent():
		p.ReportFinding(cloudProvider, "cloudProvider is missing"+rejectionSuffix)
	}
	if !m.IsVSphere() {
		return
	}
	spec := m.template.Get("spec")
	if kubeletVersion := spec.Get("versions", "kubelet"); !isSemanticVersion(kubeletVersion.GetText()) {
		p.ReportFinding(kubeletVersion, "versions.kubelet is not a version such as 1.33.4"+rejectionSuffix)
	}
	if configSource := spec.Get("configSource"); configSource.IsPresent() {
		p.ReportFinding(configSource, "configSource is no longer supported"+rejectionSuffix)
	}
	if operatingSystem := m.providerSpec.Get("operatingSystem"); operatingSystem.IsEmpty() {
		p.ReportFinding(operatingSystem, "operatingSystem is missing"+rejectionSuffix)
	}
	for publicKey := range m.providerSpec.Get("sshPublicKeys").IterateItems() {
		if !model.IsPublicKey(publicKey.GetText()) {
			p.ReportFinding(publicKey, "this is not an SSH public key"+rejectionSuffix)
		}
	}
}

func checkPlacement(p *rule.Pass, m *MachineResource) {
	for _, key := range []string{"datacenter", "templateVMName", "folder"} {
		if requiredSetting := m.getSetting(key); !requiredSetting.isSet() {
			p.ReportFinding(requiredSetting.Node, "%s is not set"+rejectionSuffix, key)
		}
	}
	datastore, datastoreCluster := m.getSetting("datastore"), m.getSetting("datastoreCluster")
	switch {
	case datastore.isSet() && datastoreCluster.isSet():
		p.ReportFinding(datastoreCluster.Node, "both datastoreCluster and datastore are set"+rejectionSuffix)
	case !datastore.isSet() && !datastoreCluster.isSet():
		p.ReportFinding(datastore.Node, "neither datastore nor datastoreCluster is set"+rejectionSuffix)
	}
	if vmNetName := m.getSetting("vmNetName"); vmNetName.isSet() && !m.getVSphereSpec().Get("networks").IsEmpty() {
		p.ReportFinding(vmNetName.Node, "both vmNetName and networks are set"+rejectionSuffix)
	}
	cluster := m.getSetting("cluster")
	if !cluster.isSet() && (m.getSetting("vmAntiAffinity").getLiteral().IsTrue() || m.getSetting("vmGroup").isSet()) {
		p.ReportFinding(cluster.Node, "vmAntiAffinity and vmGroup require cluster"+rejectionSuffix)
	}
}

func checkTags(p *rule.Pass, m *MachineResource) {
	for tag := range m.getVSphereSpec().Get("tags").IterateItems() {
		switch id := tag.Get("id"); {
		case id.IsEmpty() && tag.Get("name").IsEmpty():
			p.ReportFinding(tag, "the entry has neither id nor name"+rejectionSuffix)
		case !id.IsEmpty() && !strings.HasPrefix(id.GetText(), "urn:"):
			p.ReportFinding(id, "id %q is not a URN such as %s; a tag's name belongs under name",
				id, model.TagIDFormat).DowngradeToWarning()
		}
		if categoryID := tag.Get("categoryID"); categoryID.IsEmpty() {
			p.ReportFinding(categoryID, "the entry has no categoryID"+rejectionSuffix)
		}
	}
}

func checkInlinePassword(p *rule.Pass, m *MachineResource) {
	if password := m.getSetting("password"); !password.Get("value").IsEmpty() || !password.getLiteral().IsEmpty() {
		p.ReportFinding(password.Node,
			"the manifest contains the password; use a secretKeyRef, and change the password if it was committed")
	}
}

func checkDeprecatedNetwork(p *rule.Pass, m *MachineResource) {
	if vmNetName := m.getSetting("vmNetName"); vmNetName.isSet() && m.getVSphereSpec().Get("networks").IsEmpty() {
		p.ReportFinding(vmNetName.Node, "vmNetName is deprecated; "+
			"`kubectl vzone upconvert --allow-rollout` writes networks, which replaces every machine").HighlightKey()
	}
}
