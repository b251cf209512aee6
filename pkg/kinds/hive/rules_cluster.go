package hive

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

const maxNameLength = 63

// clusterRules apply to both ClusterDeployments and ClusterPools.
var clusterRules = []*rule.Rule{
	{
		Name: "platform-count", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A ClusterDeployment, ClusterPool or MachinePool sets no platform, or more than one.",
		Fields:  []string{"spec.platform"},
		Example: newExample("platform:", "platform:\n  none: {}"),
		Check:   rule.CheckEach(checkPlatformCount),
	},
	{
		Name: "hive-name-too-long", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "The object's name or `clusterName` is longer than 63 characters.",
		Fields:  []string{"metadata.name", "clusterName"},
		Example: newExample("clusterName: prod", "clusterName: prod-"+strings.Repeat("x", 59)),
		Check:   newClusterCheck(checkNameLengths),
	},
	{
		Name: "vcenter-missing", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "The object specifies no vCenter in the fields that Hive reads.",
		Detail: "Hive admits the deprecated `vCenter` field together with an `infrastructure` that has no " +
			"`vcenters`, but never converts or reconciles the object.",
		Fields:  []string{"vcenters"},
		Example: rule.ReplaceText(deprecatedFormatSample, "vCenter: vc1.example.com", ""),
		Check:   newClusterCheck(checkVCenterPresence),
	},
	{
		Name: "password-in-resource", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "The object contains a password, which belongs in the credentials Secret.",
		Detail:  "The schema requires the key, so write `password: \"\"`. Change the password if it was committed.",
		Fields:  []string{"password"},
		Example: newExample(`password: ""`, "password: example-password"),
		Check:   newClusterCheck(checkInlinePasswords),
	},
	{
		Name: "secret-name-empty", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A reference to a Secret has no name.",
		Fields:  []string{"credentialsSecretRef.name", "certificatesSecretRef.name", "sshPrivateKeySecretRef.name"},
		Example: newExample("{name: prod-certs}", `{name: ""}`),
		Check:   newClusterCheck(checkSecretNames),
	},
	{
		Name: "flat-conversion-fails", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "Hive admits the deprecated single-vCenter fields, but its CRD rejects the result of converting them.",
		Detail: "Hive then retries indefinitely and does not otherwise reconcile or delete the object. " +
			"If the object already exists, apply a valid `infrastructure`; `kubectl vzone upconvert` writes it. " +
			"A missing `network` does not prevent the conversion, and is a warning.",
		Fields:  deprecatedKeys,
		Example: rule.ReplaceText(deprecatedFormatSample, "folder: /dc1/vm/lab", "folder: lab"),
		Check:   newClusterCheck(checkDeprecatedFieldConversion),
	},
	{
		Name: "flat-shape", Severity: finding.Info, Enforcer: rule.NoEnforcer,
		Summary: "The object uses the deprecated single-vCenter fields, which predate failure domains.",
		Detail: "Hive converts a stored ClusterDeployment automatically, after which its platform is immutable, " +
			"so do not remove the deprecated fields manually. " +
			"`kubectl vzone upconvert` writes the format that Hive stores.",
		Fields: deprecatedKeys,
		Example: rule.Example{
			Manifests:   strings.SplitAfterN(deprecatedFormatSample, "---\n", 4)[3],
			ValidText:   "vCenters: [vc1.example.com]",
			InvalidText: "vCenter: vc1.example.com",
		},
		Check: rule.CheckEach(checkDeprecatedFormat),
	},
	{
		Name: "flat-field-ignored", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary:      "A deprecated single-vCenter field differs from `infrastructure`, and Hive reads only the latter.",
		Fields:       deprecatedKeys,
		Dependencies: []string{"server", "datacenter", "computeCluster", "datastore", "resourcePool", "folder", "networks"},
		Example:      rule.InsertLines(Sample, "certificatesSecretRef: {name: prod-certs}", "defaultDatastore: ds-new"),
		Check:        newClusterCheck(checkIgnoredDeprecatedFields),
	},
	{
		Name: "failure-domains-missing", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "`infrastructure` has no failure domains, so Hive generates no MachineSets and deletes those that " +
			"its pools own.",
		Fields:  []string{"failureDomains"},
		Example: rule.Example{Manifests: Sample, ValidText: getSampleFailureDomains()},
		Check:   newClusterCheck(checkFailureDomainPresence),
	},
}

// getSampleFailureDomains returns the failureDomains block of the ClusterDeployment in Sample.
func getSampleFailureDomains() string {
	return Sample[strings.Index(Sample, "        failureDomains:"):strings.Index(Sample, "\n  provisioning:")]
}

// singlePlatformResource is a resource that must set exactly one field of spec.platform.
type singlePlatformResource interface {
	model.Resource
	// requireSinglePlatform is a marker method.
	requireSinglePlatform()
}

func (*cluster) requireSinglePlatform()     {}
func (*MachinePool) requireSinglePlatform() {}

func checkPlatformCount(p *rule.Pass, resource singlePlatformResource) {
	o := resource.GetObject()
	platform := o.GetSpec("platform")
	var names []string
	for field := range platform.IterateFields() {
		if field.IsPresent() {
			names = append(names, field.GetDisplayKey())
		}
	}
	hasUnknownField := slices.ContainsFunc(names, func(name string) bool {
		return o.GetSchema().GetChild("spec").GetChild("platform").GetChild(name) == nil
	})
	switch {
	case len(names) == 0 && !o.IsPartial:
		p.ReportFinding(platform, "no platform is set"+rejectionSuffix)
	case len(names) > 1 && !hasUnknownField:
		p.ReportFinding(platform, "more than one platform is set (%s)"+rejectionSuffix, strings.Join(names, ", "))
	}
}

func checkNameLengths(p *rule.Pass, resource clusterResource) {
	o := resource.GetObject()
	for _, name := range []manifest.Node{o.GetNameNode(), o.GetSpec("clusterName")} {
		if len(name.GetText()) > maxNameLength {
			p.ReportFinding(name, "%s is longer than %d characters"+rejectionSuffix, name.GetKey(), maxNameLength)
		}
	}
}

func checkVCenterPresence(p *rule.Pass, resource clusterResource) {
	c := resource.getCluster()
	if platform := c.GetPlatform(); platform != nil && len(platform.VCenters) > 0 {
		return
	}
	vCenters := c.getInfrastructure().Get("vcenters")
	if c.vsphereSpec.Get("vCenter").IsEmpty() {
		p.ReportFinding(vCenters, "there is neither a vCenter nor an entry in infrastructure.vcenters"+rejectionSuffix)
		return
	}
	p.ReportFinding(vCenters, "infrastructure has no vcenters and Hive ignores the deprecated vCenter field, "+
		"so the cluster is never reconciled; list the vCenter here")
}

func checkInlinePasswords(p *rule.Pass, resource clusterResource) {
	infrastructure := resource.getCluster().getInfrastructure()
	if !infrastructure.IsPresent() {
		return
	}
	checkPassword := func(parent manifest.Node) {
		if password := parent.Get("password"); !password.IsEmpty() {
			p.ReportFinding(password, "the object contains a password"+rejectionSuffix+
				`; write "" and store the password in the credentials Secret`)
		}
	}
	checkPassword(infrastructure)
	for vCenter := range infrastructure.Get("vcenters").IterateItems() {
		checkPassword(vCenter)
	}
}

func checkSecretNames(p *rule.Pass, resource clusterResource) {
	c := resource.getCluster()
	references := []manifest.Node{
		c.vsphereSpec.Get("credentialsSecretRef"),
		c.vsphereSpec.Get("certificatesSecretRef"),
		c.GetSpec("provisioning", "sshPrivateKeySecretRef"),
	}
	for _, reference := range references {
		if reference.IsPresent() && reference.Get("name").IsEmpty() {
			p.ReportFinding(reference.Get("name"), "%s has no name"+rejectionSuffix, reference.GetKey())
		}
	}
}

func checkFailureDomainPresence(p *rule.Pass, resource clusterResource) {
	if platform := resource.getCluster().GetPlatform(); platform != nil && len(platform.Domains) == 0 {
		p.ReportFinding(platform.Node.Get("failureDomains"),
			"there are no failure domains, so Hive generates no MachineSets and deletes those of the cluster's pools; "+
				"list the failure domains of the install-config")
	}
}
