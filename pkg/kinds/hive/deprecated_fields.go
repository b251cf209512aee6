package hive

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// deprecatedFormatResource is a resource that may use the deprecated single-vCenter fields.
type deprecatedFormatResource interface {
	model.Resource
	// getDeprecatedVCenter returns the vCenter field, or an absent Node if the resource does not use that format.
	getDeprecatedVCenter() manifest.Node
}

func (c *cluster) getDeprecatedVCenter() manifest.Node {
	if !c.isDeprecatedFormat() {
		return manifest.Node{}
	}
	return c.vsphereSpec.Get("vCenter")
}

func (d *Deprovision) getDeprecatedVCenter() manifest.Node { return d.vsphereSpec.Get("vCenter") }

func checkDeprecatedFormat(p *rule.Pass, resource deprecatedFormatResource) {
	vCenter := resource.getDeprecatedVCenter()
	if vCenter.IsPresent() && target.HiveFailureDomains.GetSupport(p.GetRelease(target.MCE)) == target.Supported {
		p.ReportFinding(vCenter, "the single-vCenter fields are deprecated; "+
			"`kubectl vzone upconvert` converts them safely to the current format").HighlightKey()
	}
}

func checkDeprecatedFieldConversion(p *rule.Pass, resource clusterResource) {
	c := resource.getCluster()
	if !c.isDeprecatedFormat() {
		return
	}
	support, release := getZonalSupport(p.Scope, resource)
	reportFailure := func(field manifest.Node, advice, format string, args ...any) {
		const consequence = ", so the API server rejects Hive's conversion and the cluster is never reconciled"
		isRequiredByOldCRD := field.GetKind() == manifest.Absent && slices.Contains(requiredFlatKeys, field.GetKey())
		switch {
		case support == target.Supported || support == target.PossiblyMissing && isRequiredByOldCRD:
			p.ReportFinding(field, format+consequence+advice, args...)
		case support == target.PossiblyMissing:
			p.ReportFinding(field, format+consequence+" if the hub has failure domains"+advice, args...).DowngradeToWarning()
		case isRequiredByOldCRD:
			p.ReportFinding(field, format+", so the CRD of %s rejects the object", append(args, release)...)
		}
	}
	maxLengths := map[string]int{"vCenter": 255, "datacenter": 80, "cluster": 2048, "defaultDatastore": 2048}
	for key, maxLength := range maxLengths {
		switch field := c.vsphereSpec.Get(key); {
		case field.IsEmpty():
			reportFailure(field, "", "%s is missing", key)
		case len(field.GetText()) > maxLength:
			reportFailure(field, "", "%s is longer than %d characters", key, maxLength)
		}
	}
	if folder := c.vsphereSpec.Get("folder"); !folder.IsEmpty() && !isFolderPath(folder.GetText()) {
		reportFailure(folder, "; `kubectl vzone upconvert` writes a valid infrastructure",
			"folder %q is not a path like /DATACENTER/vm/NAME", folder)
	}
	if network := c.vsphereSpec.Get("network"); network.IsEmpty() {
		p.ReportFinding(network,
			"network is missing, so the MachineSets that Hive generates have an adapter with no network").
			DowngradeToWarning()
	}
}

// requiredFlatKeys are required, with vCenter, by the CRDs that predate failure domains.
var requiredFlatKeys = []string{"datacenter", "defaultDatastore"}

func isFolderPath(text string) bool {
	_, _, ok := vsphere.SplitPath(text, vsphere.VMFolder)
	return ok
}

func checkIgnoredDeprecatedFields(p *rule.Pass, resource clusterResource) {
	c := resource.getCluster()
	platform := c.GetPlatform()
	if platform == nil || c.isDeprecatedFormat() || len(platform.Domains) == 0 {
		return
	}
	if support, _ := getZonalSupport(p.Scope, resource); support == target.Missing {
		return // that hub reads only the deprecated fields
	}
	for _, field := range vsphere.ListDeprecatedFields(c.vsphereSpec, deprecatedKeys) {
		isMatch := func(domain vsphere.FailureDomain) bool { return hasEquivalentValue(&domain, field) }
		if !slices.ContainsFunc(platform.Domains, isMatch) {
			p.ReportFinding(field, "no failure domain uses %s %q, "+
				"and Hive ignores the deprecated single-vCenter fields when infrastructure is set",
				field.GetKey(), field).AddRelated(platform.Node.Get("failureDomains"), "Hive reads these")
		}
	}
}

// hasEquivalentValue reports whether domain references the same vSphere object as deprecatedField.
func hasEquivalentValue(domain *vsphere.FailureDomain, deprecatedField manifest.Node) bool {
	value := deprecatedField.GetText()
	hasValueSuffix := func(path vsphere.Field) bool {
		return strings.HasSuffix(vsphere.CleanPath(path.Text), vsphere.CleanPath("/"+value))
	}
	switch deprecatedField.GetKey() {
	case "vCenter":
		return domain.Server.Text == value
	case "datacenter":
		return domain.Datacenter.Text == value
	case "defaultDatastore":
		return domain.Datastore.Text == value || hasValueSuffix(domain.Datastore)
	case "cluster":
		return domain.ComputeCluster.Text == value || hasValueSuffix(domain.ComputeCluster)
	case "folder":
		return hasValueSuffix(domain.Folder)
	}
	return domain.Networks.HasItem(value)
}
