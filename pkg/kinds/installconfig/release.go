package installconfig

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// NewRejection returns the consequence of a value that only the installers with behavior reject.
func NewRejection(behavior *target.Behavior, advice string) rule.Rejection {
	return rule.Rejection{Behavior: behavior, Suffix: RejectionSuffix, Advice: advice}
}

// hasField reports whether the release of p.Resource supports field.
func hasField(p *rule.Pass, field *target.Field) bool {
	return field.GetSupport(p.GetRelease(target.OpenShift)) == target.Supported
}

// InferRelease returns the release that installs c, from the resources that reference it. If they differ, it returns
// the oldest. Clusters that are installed count only if there are no others.
func (c *Config) InferRelease(scope *model.Scope) (oldest target.Release) {
	var newest target.Release
	featureSet := c.GetFeatureSet()
	isInstalled := c.GetUsage(scope) == UsageInstalled
	for _, consumer := range consumerIndex.GetValue(scope)[c.Wrapper] {
		release := model.ResolveRelease(scope, consumer, target.OpenShift)
		release.FeatureSet = featureSet
		if _, usage := consumer.GetInstallConfig(); !release.IsKnown() || usage == UsageInstalled && !isInstalled {
			continue
		}
		if !oldest.IsKnown() || release.Version.IsOlder(oldest.Version) {
			oldest = release
		}
		if !newest.IsKnown() || newest.Version.IsOlder(release.Version) {
			newest = release
		}
	}
	if newest.Version != oldest.Version {
		oldest.Newest = new(newest)
	}
	oldest.FeatureSet = featureSet
	return oldest
}

// GetFeatureSet returns the feature set of the cluster that c installs.
func (c *Config) GetFeatureSet() target.FeatureSet {
	set := target.FeatureSet{Name: c.Root.Get("featureSet").GetText()}
	for gate := range c.Root.Get("featureGates").IterateItems() {
		if name, isEnabled, err := parseFeatureGate(gate.GetText()); err == nil && isEnabled {
			set.EnabledGates = append(set.EnabledGates, name)
		}
	}
	return set
}

// parseFeatureGate parses NAME=BOOLEAN.
func parseFeatureGate(text string) (name string, isEnabled bool, err error) {
	name, value, _ := strings.Cut(text, "=")
	isEnabled, err = strconv.ParseBool(value)
	return name, isEnabled, err
}

func checkFeatureGates(p *rule.Pass, c *Config) {
	gates := c.Root.Get("featureGates")
	if !gates.IsEmpty() && c.Root.Get("featureSet").GetText() != target.CustomFeatures {
		p.ReportFinding(gates, "featureGates requires featureSet: "+target.CustomFeatures+RejectionSuffix)
	}
	for gate := range gates.IterateItems() {
		if _, _, err := parseFeatureGate(gate.GetText()); err != nil {
			p.ReportFinding(gate, "feature gate %q is not Name=true or Name=false"+RejectionSuffix, gate)
		}
	}
	for _, field := range p.ListUnsupportedFields() {
		if field.Support == target.GateDisabled {
			p.ReportUnsupportedField(field)
		}
	}
}

// ReportViolation reports v, unless the installer of the release accepts what the schema does not.
func (c *Config) ReportViolation(p *rule.Pass, v schema.Violation) {
	release := p.GetRelease(target.OpenShift)
	mayBeOKD := release.IsOKD || release.IsKnown() && (release.IsPinned || !release.IsExact())
	var setting string
	if v.Class == schema.InvalidValue && v.Node.GetParent().IsSameNode(c.Root) {
		setting = v.Node.GetKey() + ": " + v.Node.GetText()
	}
	switch {
	case v.Class == schema.UnknownField && !v.IsTolerated:
		p.ReportReleaseViolation(v, target.StrictInstallConfigKeys)
	case setting == "featureSet: LatencySensitive":
		p.ReportReleaseViolation(v, target.RemovedLatencySensitive)
	case mayBeOKD && (setting == "featureSet: OKD" || setting == "osImageStream: centos-10"):
	default:
		p.ReportViolation(v)
	}
}

// checkFlatFields reports the single-vCenter fields that an installer without their conversion rejects.
func checkFlatFields(p *rule.Pass, c *Config) {
	if !p.HasBehavior(target.RequiredFlatFields) {
		return
	}
	for _, key := range slices.Concat(deprecatedVCenterKeys, []string{"datacenter", "defaultDatastore"}) {
		if field := c.GetPlatform().Node.Get(key); field.IsEmpty() {
			p.ReportRejection(NewRejection(target.RequiredFlatFields, "; it is required beside vcenters too"), field,
				"%s is missing", key)
		}
	}
	platform := c.GetPlatform().Node
	if domains := platform.Get("failureDomains"); domains.IsEmpty() && !platform.Get("vcenters").IsEmpty() {
		p.ReportRejection(NewRejection(target.RequiredFlatFields, ""), domains, "vcenters is set without failureDomains")
	}
	for _, path := range []struct{ key, segment string }{{"folder", "vm"}, {"resourcePool", "host"}} {
		prefix := "/" + platform.Get("datacenter").GetText() + "/" + path.segment + "/"
		if field := platform.Get(path.key); !field.IsEmpty() && !strings.HasPrefix(field.GetText(), prefix) {
			p.ReportRejection(NewRejection(target.RequiredFlatFields, ""), field,
				"%s is not an absolute path in the datacenter's %s folder", path.key, path.segment)
		}
	}
}
