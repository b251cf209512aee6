package hive

import (
	"strings"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// newSpecExample returns a rule example that adds lines to the spec of the ClusterDeployment in Sample.
func newSpecExample(lines string) rule.Example {
	return rule.InsertLines(Sample, "clusterName: prod", lines)
}

var deploymentRules = []*rule.Rule{
	{
		Name: "manage-dns-unsupported", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "Hive cannot manage DNS on vSphere.",
		Fields:  []string{"manageDNS"},
		Example: newSpecExample("manageDNS: true"),
		Check:   newClusterCheck(checkManageDNS),
	},
	{
		Name: "provisioning-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A ClusterDeployment does not specify exactly one installation method.",
		Detail: "Until it is installed, it requires either `provisioning` with an install-config, or " +
			"`clusterInstallRef`. It cannot be created with a `claimName`.",
		Fields: []string{
			"provisioning", "installConfigSecretRef.name", "clusterInstallRef", "manifestsSecretRef", "claimName",
		},
		Dependencies:     []string{"installed"},
		CreateOnlyFields: []string{"claimName"},
		Example:          newExample("installConfigSecretRef: {name: prod-install-config}", "imageSetRef: {name: ocp-4.20}"),
		Check:            newClusterCheck(checkProvisioning),
	},
	{
		Name: "hive-ingress-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "`ingress` has no entry named `default`, or a domain or certificate does not belong to the cluster.",
		Fields: []string{
			"ingress", "ingress.domain", "servingCertificate", "certificateBundles.name", "certificateSecretRef.name",
		},
		CreateOnlyFields: []string{"certificateBundles.name", "certificateSecretRef.name"},
		Example:          newSpecExample("ingress: [{name: public, domain: apps.prod.example.com}]"),
		Check:            newClusterCheck(checkIngress),
	},
	{
		Name: "hive-duration-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A router's timeout has a form that the CRD admits and the webhook cannot decode, such as `1d`.",
		Fields:  timeoutKeys,
		Example: newSpecExample(
			"ingress:\n- {name: default, domain: apps.prod.example.com, tuningOptions: {tunnelTimeout: 1d}}"),
		Check: rule.CheckEach(checkTimeouts),
	},
	{
		Name: "hive-ingress-tuning", Severity: finding.Error, Enforcer: rule.CRD,
		Summary: "A router's `maxConnections` or `httpKeepAliveTimeout` is out of range.",
		Fields:  []string{"maxConnections", "httpKeepAliveTimeout"},
		Example: newSpecExample(
			"ingress:\n- {name: default, domain: apps.prod.example.com, tuningOptions: {maxConnections: 100}}"),
		Check: rule.CheckEach(checkTuningOptions),
	},
}

func checkManageDNS(p *rule.Pass, d *Deployment) {
	if manageDNS := d.GetSpec("manageDNS"); manageDNS.IsTrue() {
		p.ReportFinding(manageDNS, "Hive cannot manage DNS on vSphere"+rejectionSuffix+
			"; remove manageDNS and create the DNS records yourself")
	}
}

func checkProvisioning(p *rule.Pass, d *Deployment) {
	provisioning := d.GetSpec("provisioning")
	installReference := d.GetSpec("clusterInstallRef")
	secretName, _ := d.GetInstallConfig()
	switch {
	case d.isInstalled():
	case provisioning.IsPresent() && installReference.IsPresent():
		p.ReportFinding(installReference, "both clusterInstallRef and provisioning are set"+rejectionSuffix).
			AddRelated(provisioning, "keep one of the two")
	case !provisioning.IsPresent() && !installReference.IsPresent():
		p.ReportFinding(provisioning, "the cluster is not installed and has no provisioning"+rejectionSuffix)
	case provisioning.IsPresent() && secretName.IsEmpty():
		p.ReportFinding(secretName, "provisioning references no install-config Secret"+rejectionSuffix)
	}
	manifestsSecret := provisioning.Get("manifestsSecretRef")
	if manifestsSecret.IsPresent() && provisioning.Get("manifestsConfigMapRef").IsPresent() {
		p.ReportFinding(manifestsSecret, "both manifestsSecretRef and manifestsConfigMapRef are set"+rejectionSuffix)
	}
	// The webhook rejects claimName only on creation.
	if claimName := d.GetSpec("clusterPoolRef", "claimName"); !claimName.IsEmpty() && !d.isAlreadyCreated() {
		p.ReportFinding(claimName, "claimName cannot be set when the cluster is created"+rejectionSuffix)
	}
}

// isAlreadyCreated reports whether d is installed or has a field that only a stored object has.
func (d *Deployment) isAlreadyCreated() bool {
	return d.isInstalled() || d.isStored()
}

func (d *Deployment) isStored() bool {
	return d.Root.Get("status").IsPresent() || d.Root.Get("metadata", "uid").IsPresent()
}

func checkIngress(p *rule.Pass, d *Deployment) {
	bundleNames := map[string]bool{}
	for bundle := range d.GetSpec("certificateBundles").IterateItems() {
		bundleNames[bundle.Get("name").GetText()] = true
		for _, name := range []manifest.Node{bundle.Get("name"), bundle.Get("certificateSecretRef", "name")} {
			if name.IsEmpty() && !d.isStored() {
				p.ReportFinding(name, "a certificate bundle requires a name and a Secret"+rejectionSuffix)
			}
		}
	}
	routers := d.GetSpec("ingress")
	if routers.IsEmpty() {
		return
	}
	clusterName, baseDomain := d.GetClusterName(p.Scope)
	domainSuffix := strings.ToLower("." + clusterName.GetText() + "." + baseDomain.GetText())
	hasDefault := false
	for router := range routers.IterateItems() {
		hasDefault = hasDefault || router.Get("name").GetText() == "default"
		domain := router.Get("domain")
		if strings.HasPrefix(domain.GetText(), "*") || !strings.HasSuffix(strings.ToLower(domain.GetText()), domainSuffix) {
			p.ReportFinding(domain, "domain %q must end in .%s.%s and not start with *"+rejectionSuffix,
				domain, clusterName, baseDomain)
		}
		certificate := router.Get("servingCertificate")
		if !certificate.IsEmpty() && !bundleNames[certificate.GetText()] {
			p.ReportFinding(certificate, "%q is not one of certificateBundles"+rejectionSuffix, certificate)
		}
	}
	if !hasDefault {
		p.ReportFinding(routers, "ingress has no entry named default"+rejectionSuffix)
	}
}

var timeoutKeys = []string{
	"clientTimeout", "clientFinTimeout", "serverTimeout", "serverFinTimeout", "tunnelTimeout", "tlsInspectDelay",
}

func checkTimeouts(p *rule.Pass, d *Deployment) {
	for router := range d.GetSpec("ingress").IterateItems() {
		for _, key := range timeoutKeys {
			timeout := router.Get("tuningOptions", key)
			if _, err := time.ParseDuration(timeout.GetText()); timeout.IsPresent() && err != nil {
				p.ReportFinding(timeout, "%s %q is not a Go duration"+rejectionSuffix+
					"; use the units ms, s, m and h, without spaces", key, timeout)
			}
		}
	}
}

func checkTuningOptions(p *rule.Pass, d *Deployment) {
	for router := range d.GetSpec("ingress").IterateItems() {
		options := router.Get("tuningOptions")
		if limit := options.Get("maxConnections"); !isValidConnectionLimit(limit.GetInt()) {
			p.ReportFinding(limit, "maxConnections must be 0, -1, or 2000 to 2000000, got %s", limit)
		}
		timeout := options.Get("httpKeepAliveTimeout")
		if timeout.IsPresent() && !isValidKeepAliveTimeout(timeout.GetText()) {
			p.ReportFinding(timeout, "httpKeepAliveTimeout must be 1ms to 15m, in ms, s or m, got %q", timeout)
		}
	}
}

func isValidConnectionLimit(limit int64) bool {
	return limit == -1 || limit == 0 || limit >= 2000 && limit <= 2_000_000
}

func isValidKeepAliveTimeout(text string) bool {
	duration, err := time.ParseDuration(text)
	return err == nil && strings.Trim(text, "0123456789.ms") == "" &&
		duration >= time.Millisecond && duration <= 15*time.Minute
}
