package installconfig

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

func newTopLevelExample(lines string) rule.Example {
	const baseDomainLine = "baseDomain: example.com"
	return rule.Example{Manifests: Sample, ValidText: baseDomainLine, InvalidText: baseDomainLine + "\n" + lines}
}

var previewSample = Sample + "featureSet: " + target.TechPreview + "\n"

const flatFieldLines = `    vCenter: vc1.example.com
    username: installer@vsphere.local
    password: example-password
    datacenter: dc1
    defaultDatastore: ds-a
`

var clusterRules = []*rule.Rule{
	{
		Name: "cluster-name-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "The cluster's name or base domain cannot form a DNS name.",
		Detail: "The name must be lower case, contain no dot and be at most 54 characters long. A ClusterPool's " +
			"template is exempt, because Hive sets both.",
		Fields:       []string{"metadata.name", "baseDomain"},
		Dependencies: []string{"installConfigSecretTemplateRef.name", "metadata.name", "metadata.namespace"},
		Example:      rule.ReplaceText(Sample, "name: prod", "name: prod.east"),
		Check:        rule.CheckEach(checkNames),
	},
	{
		Name: "install-config-deprecated", Severity: finding.Warning, Enforcer: rule.Installer,
		Summary: "The file uses fields that the installer converts with a warning.",
		Detail: "`kubectl vzone upconvert` rewrites them. The deprecated single-vCenter placement fields are " +
			"ignored if `failureDomains` is set.",
		Fields:  slices.Concat(deprecatedPlatformKeys, deprecatedNetworkKeys, []string{"imageContentSources"}),
		Example: rule.ReplaceText(Sample, "apiVIPs: [192.0.2.10]", "apiVIP: 192.0.2.10"),
		Check:   rule.CheckEach(checkDeprecated),
	},
	{
		Name: "setting-unsupported", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "The file has a setting that the installer does not support on vSphere, or has no apiVersion.",
		Detail: "That includes a second platform, also in a pool, `arbiter`, `fencing`, `credentialsMode`, " +
			"`operatorPublishingStrategy` and `clusterNetworkMTU`.",
		Fields: []string{
			"apiVersion", "platform", "arbiter", "credentialsMode", "operatorPublishingStrategy", "clusterNetworkMTU",
			"management", "fencing",
		},
		Example: newTopLevelExample("credentialsMode: Manual"),
		Check:   rule.CheckEach(checkUnsupported),
	},
	{
		Name: "pull-secret-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "The pull secret is not JSON with credentials for each registry.",
		Detail: "A missing pull secret is a warning, since Hive or a script may add it. Inside a Secret it is not " +
			"checked: Hive overwrites it.",
		Fields:  []string{"pullSecret"},
		Example: rule.ReplaceText(Sample, `{"auth": "ZXhhbXBsZQ=="}`, "{}"),
		Check:   rule.CheckEach(checkPullSecret),
	},
	{
		Name: "key-material-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary:      "An SSH key or the trust bundle does not parse, or FIPS does not allow the type of the first key.",
		Detail:       "Without FIPS, every line must be a key. Nothing may follow the last certificate, not even an empty line.",
		Dependencies: []string{"fips"},
		Fields:       []string{"sshKey", "additionalTrustBundle"},
		Example:      newTopLevelExample("sshKey: ssh-ed25519 AAAA..."),
		Check:        rule.CheckEach(checkKeyMaterial),
	},
	{
		Name: "pki-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary:      "`pki` has no algorithm, is missing the block of its algorithm or has the other one, or has an invalid RSA size.",
		Fields:       []string{"key.algorithm", "key.rsa", "key.ecdsa", "rsa.keySize", "ecdsa.curve"},
		Dependencies: []string{"key.algorithm"},
		Example: rule.ReplaceText(previewSample+"pki:\n  signerCertificates:\n    key: {algorithm: RSA, rsa: {keySize: 4096}}\n",
			"4096", "1024"),
		Check: rule.CheckEach(checkPKI),
	},
	{
		Name: "flat-field-required", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "An install-config for OpenShift 4.12 is missing a single-vCenter field, which that release requires.",
		Detail:  "That release also requires `failureDomains` beside `vcenters`, and absolute paths in `folder` and `resourcePool`.",
		Fields:  []string{"vCenter", "username", "password", "datacenter", "defaultDatastore"},
		Example: rule.Example{
			Manifests: strings.Replace(previewSample, "    vcenters:\n", flatFieldLines+"    vcenters:\n", 1),
			ValidText: "defaultDatastore: ds-a", Flags: []string{"--openshift-version", "4.12"},
		},
		Check: rule.CheckEach(checkFlatFields),
	},
	{
		Name: "proxy-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary:      "The proxy has no URL or has an address inside the cluster, or a URL or `noProxy` is malformed.",
		Dependencies: []string{"clusterNetwork", "serviceNetwork"},
		Fields:       []string{"proxy", "httpProxy", "httpsProxy", "noProxy"},
		Example:      newTopLevelExample("proxy: {httpProxy: proxy.example.com}"),
		Check:        rule.CheckEach(checkProxy),
	},
	{
		Name: "mirrors-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "Both lists of mirrors are set, or an entry is incomplete or does not name a repository.",
		Fields:  []string{"imageContentSources", "source", "mirrors", "sourcePolicy"},
		Example: newTopLevelExample("imageDigestSources: [{source: registry.example.com/ocp, sourcePolicy: " +
			"NeverContactSource}]"),
		Check: rule.CheckEach(checkMirrors),
	},
	{
		Name: "capability-unknown", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "`capabilities` has no baseline set, or names a set or a capability that does not exist.",
		Detail:  "Names are case-sensitive. The last numbered set is `v4.18`.",
		Fields:  []string{"baselineCapabilitySet", "additionalEnabledCapabilities"},
		Example: newTopLevelExample("capabilities: {baselineCapabilitySet: v4.20}"),
		Check:   rule.CheckEach(checkCapabilityNames),
	},
	{
		Name: "capability-required", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A capability that vSphere clusters require is disabled.",
		Detail: "CloudCredential, CloudControllerManager and Ingress are missing from the older baseline sets and " +
			"from `None`. `marketplace` requires OperatorLifecycleManager.",
		Fields:  []string{"capabilities", "additionalEnabledCapabilities"},
		Example: newTopLevelExample("capabilities: {baselineCapabilitySet: None}"),
		Check:   rule.CheckEach(checkRequiredCapabilities),
	},
	{
		Name: "feature-gate-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary:      "A feature gate is malformed, is set without `CustomNoUpgrade`, or is required but disabled.",
		Detail:       "`CustomNoUpgrade` disables every gate that `featureGates` does not list, including the default ones.",
		Fields:       []string{"featureGates", "dnsRecordsType", "diskSetup", "pki"},
		Dependencies: []string{"featureSet", "featureGates"},
		Example:      newTopLevelExample("featureGates: [OnPremDNSRecords=true]"),
		Check:        rule.CheckEach(checkFeatureGates),
	},
}

const (
	maxNameLength    = 54
	maxDNSNameLength = 253
)

func checkNames(p *rule.Pass, c *Config) {
	name, domain := c.GetNameNode(), c.Root.Get("baseDomain")
	isValidName := model.IsDNSLabel(name.GetText()) && len(name.GetText()) <= maxNameLength
	isValidDomain := model.IsDNSName(strings.TrimSuffix(domain.GetText(), "."))
	isValidLength := len(name.GetText())+1+len(domain.GetText()) <= maxDNSNameLength
	if isValidName && isValidDomain && isValidLength || c.isTemplate(p.Scope) {
		return
	}
	switch {
	case name.IsEmpty():
		p.ReportFinding(name, "the cluster has no name"+RejectionSuffix)
	case !isValidName:
		p.ReportFinding(name, "cluster name %q must be at most %d lower-case letters, digits and inner hyphens"+
			RejectionSuffix, name, maxNameLength)
	}
	switch {
	case domain.IsEmpty():
		p.ReportFinding(domain, "baseDomain is missing"+RejectionSuffix)
	case !isValidDomain:
		p.ReportFinding(domain, "baseDomain %q is not a lower-case DNS name"+RejectionSuffix, domain)
	case !isValidLength:
		p.ReportFinding(domain, "the name and baseDomain together exceed %d characters"+RejectionSuffix,
			maxDNSNameLength)
	}
}

var (
	deprecatedVCenterKeys   = []string{"vCenter", "username", "password"}
	deprecatedPlacementKeys = []string{"datacenter", "defaultDatastore", "cluster", "folder", "resourcePool", "network"}
	deprecatedPlatformKeys  = slices.Concat(deprecatedVCenterKeys, deprecatedPlacementKeys,
		[]string{"apiVIP", "ingressVIP"})

	deprecatedNetworkKeys = []string{"machineCIDR", "serviceCIDR", "clusterNetworks", "type"}
)

func checkDeprecated(p *rule.Pass, c *Config) {
	reportFields := func(fields []manifest.Node, hint string) {
		if len(fields) == 0 {
			return
		}
		keys := make([]string, len(fields))
		for i, field := range fields {
			keys[i] = field.GetKey()
		}
		p.ReportFinding(fields[0], "deprecated: %s; %s", strings.Join(keys, ", "), hint).HighlightKey()
	}
	const upconvertHint = "`kubectl vzone upconvert` converts them to the current format"
	hint := upconvertHint
	if c.isDeprecatedVCenterRequired() {
		hint = "keep vCenter until the failure domain has a compute cluster and a network, as it marks the machines " +
			"as user-provisioned"
	} else if !c.GetPlatform().Domains[0].IsGenerated &&
		len(vsphere.ListDeprecatedFields(c.GetPlatform().Node, deprecatedPlacementKeys[1:])) > 0 {
		hint = "no failure domain inherits from the deprecated single-vCenter fields, and " + upconvertHint
	}
	platformKeys := deprecatedPlatformKeys
	if p.HasBehavior(target.RequiredFlatFields) {
		platformKeys = DeprecatedVIPKeys
		hint = upconvertHint
	}
	reportFields(vsphere.ListDeprecatedFields(c.GetPlatform().Node, platformKeys), hint)
	reportFields(vsphere.ListDeprecatedFields(c.Root.Get("networking"), deprecatedNetworkKeys), upconvertHint)
	if hasField(p, target.ImageDigestSources) {
		reportFields(vsphere.ListDeprecatedFields(c.Root, []string{"imageContentSources"}), "rename it to imageDigestSources")
	}
}

func checkUnsupported(p *rule.Pass, c *Config) {
	if version := c.Root.Get("apiVersion"); version.IsEmpty() {
		p.ReportFinding(version, "apiVersion is missing"+RejectionSuffix+"; set it to v1")
	}
	checkOtherPlatforms(p, c.Root.Get("platform"))
	checkSetting := func(setting manifest.Node, behavior *target.Behavior) {
		if setting.GetKind() == manifest.Map || !setting.IsEmpty() && setting.GetText() != "0" {
			p.ReportRejection(NewRejection(behavior, "; remove it"), setting, "%s is not supported on vSphere", setting.GetKey())
		}
	}
	if mode := c.Root.Get("credentialsMode"); !mode.IsEmpty() {
		p.ReportFinding(mode, "credentialsMode is not supported on vSphere"+RejectionSuffix+"; remove it")
	}
	checkSetting(c.Root.Get("arbiter"), target.RejectedTwoNodeTopologies)
	checkSetting(c.Root.Get("operatorPublishingStrategy"), target.RejectedCloudSettings)
	checkSetting(c.Root.Get("networking", "clusterNetworkMTU"), target.RejectedCloudSettings)
	for _, pool := range c.listPools() {
		checkOtherPlatforms(p, pool.Get("platform"))
		checkSetting(pool.Get("fencing"), target.RejectedTwoNodeTopologies)
		if management := pool.Get("management"); management.GetText() == "ClusterAPI" {
			p.ReportRejection(NewRejection(target.RejectedClusterAPIPools, ""), management,
				"Cluster API cannot manage installer pools on vSphere")
		}
	}
}

func checkOtherPlatforms(p *rule.Pass, platforms manifest.Node) {
	for platform := range platforms.IterateFields() {
		if platform.IsPresent() && !platform.IsSameNode(platforms.Get("vsphere")) {
			p.ReportFinding(platform, "%s is set in a cluster on vSphere"+RejectionSuffix+"; keep one platform",
				platform.GetDisplayKey())
		}
	}
}
