package rules

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const (
	maxDomainNetworks = 10
	maxDomainTags     = 10
)

var pathFields = []string{
	"computeCluster", "datastore", "folder", "resourcePool", "template", "cluster", "defaultDatastore",
}

var domainRules = []*rule.Rule{
	{
		Name: "domain-incomplete", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A failure domain is missing a required field, or has more than ten networks.",
		Detail: "An install-config that uses the deprecated single-vCenter fields without `cluster` and `network` " +
			"is for user-provisioned machines, and requires neither.",
		Fields: []string{
			"failureDomains", "failureDomains.name", "region", "zone", "failureDomains.server", "datacenter",
			"computeCluster", "datastore", "networks", "cluster", "defaultDatastore", "network",
		},
		Example: newConfigExample("region: east", ""),
		Check:   newDomainCheck(checkRequiredFields),
	},
	{
		Name: "domain-repeated", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "Two failure domains have the same name, or the same zone in one region.",
		Detail:  installerOnlyDetail + " If two have the same name, Hive uses the last for both.",
		Fields:  []string{"failureDomains.name", "zone"},
		Example: newConfigExample("zone: east-b", "zone: east-a"),
		Check:   newPlatformCheck(checkDuplicateDomains),
	},
	{
		Name: "domain-path-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A path has no `host`, `datastore` or `vm` segment, or is in another datacenter or compute cluster.",
		Detail: installerOnlyDetail + " The installer compares by substring, so `/dc10/...` is accepted for `dc1` " +
			"and fails only at the vCenter; that is also a warning. A bare name is never expanded for `resourcePool`.",
		Fields:       pathFields,
		Dependencies: []string{"computeCluster", "datacenter"},
		Example:      newConfigExample("/dc1/host/cluster-b", "/dc1/cluster-b"),
		Check:        newDomainCheck(checkPaths),
	},
	{
		Name: "domain-name-for-path", Severity: finding.Warning, Enforcer: rule.Installer,
		Summary: "A failure domain has a bare name where a path is expected.",
		Detail: "The installer expands it with a warning. Hive uses it unchanged, so its MachineSets do not match " +
			"the cluster's failure domains.",
		Fields:  pathFields[:3],
		Example: newConfigExample("/dc1/datastore/ds-a", "ds-a"),
		Check:   newDomainCheck(checkBareNames),
	},
	{
		Name: "domain-type-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "`regionType` and `zoneType` are incompatible, or a host group zone names no host group.",
		Detail:  installerOnlyDetail,
		Fields:  []string{"regionType", "zoneType", "hostGroup"},
		Example: newConfigInsertionExample("zone: east-a", "zoneType: ComputeCluster"),
		Check:   newDomainCheck(checkDomainTypes),
	},
	{
		Name: "domain-tags-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A failure domain has more than ten tags, or one that is not a URN.",
		Detail:  installerOnlyDetail,
		Fields:  []string{"topology.tagIDs"},
		Example: newConfigInsertionExample("networks: [net-a]", "tagIDs: [backup]"),
		Check:   newDomainCheck(checkDomainTags),
	},
	{
		Name: "os-image-invalid", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "`clusterOSImage` is not a URL, or is set together with a failure domain's template.",
		Detail:  "The installer rejects only the second, and Hive and the cluster neither. The rest are warnings.",
		Fields:  []string{"clusterOSImage", "topology.template"},
		Example: newConfigInsertionExample("apiVIPs: [192.0.2.10]", "clusterOSImage: rhcos.ova"),
		Check:   newPlatformCheck(checkOSImage),
	},
	{
		Name: "zones-share-cluster", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "Two failure domains with different zones use the same compute cluster or host group, " +
			"so they fail together.",
		Detail:  "Only one zone tag can be attached to a compute cluster. To divide one, use `zoneType: HostGroup`.",
		Fields:  []string{"computeCluster", "hostGroup"},
		Example: newConfigExample("/dc1/host/cluster-b", "/dc1/host/cluster-a"),
		Check:   newPlatformCheck(checkSharedClusters),
	},
}

func newDomainCheck(check func(platformPass, *vsphere.FailureDomain)) rule.Check {
	return newPlatformCheck(func(p platformPass) {
		for i := range p.Domains {
			check(p, &p.Domains[i])
		}
	})
}

func checkRequiredFields(p platformPass, d *vsphere.FailureDomain) {
	if d.IsGenerated && p.Consumer == vsphere.Hive {
		return // reported by flat-conversion-fails
	}
	if d.IsGenerated && d.Datacenter.Text+d.Datastore.Text+d.ComputeCluster.Text == "" && !p.IsUserProvisioned() {
		p.reportInvalid(p.Node.Get("failureDomains"), "",
			"there is no failure domain, and no deprecated datacenter field to generate one from")
		return
	}
	fields := [...]*vsphere.Field{
		&d.Name, &d.Region, &d.Zone, &d.Server, &d.Datacenter, &d.Datastore, &d.ComputeCluster,
	}
	for _, field := range fields {
		isOptional := field == &d.ComputeCluster && p.IsUserProvisioned() ||
			field == &d.Server && (d.IsGenerated || !hasVCenters(p.Platform))
		if field.Text == "" && !isOptional && !p.isInherited(field.GetKey()) {
			p.reportInvalid(field.Node, "", "%s is missing", field.GetKey())
		}
	}
	networks := d.ListNetworks()
	const countFormat = "a failure domain requires 1 to %d networks"
	if len(networks) == 0 && !p.IsUserProvisioned() && !p.isInherited("networks") {
		p.reportInvalid(d.Networks, "", countFormat, maxDomainNetworks)
	} else if len(networks) > maxDomainNetworks {
		p.reportInvalidInReleases(target.LimitedNetworkCount, d.Networks, countFormat, maxDomainNetworks)
	}
	for _, network := range networks {
		if network.Text == "" && !p.IsUserProvisioned() {
			p.ReportFinding(network.Node, "the network has no name, which passes validation and fails at the vCenter").
				DowngradeToWarning()
		}
	}
}

// inheritedKeys has the deprecated field from which the oldest installer fills each field of a failure domain.
var inheritedKeys = map[string]string{
	"server": "vCenter", "datacenter": "datacenter", "datastore": "defaultDatastore", "computeCluster": "cluster",
	"networks": "network",
}

// isInherited reports whether the installer gives the field key of a failure domain a value, if it has none.
func (p platformPass) isInherited(key string) bool {
	return p.Consumer == vsphere.Installer && inheritedKeys[key] != "" && !p.Node.Get(inheritedKeys[key]).IsEmpty() &&
		p.HasBehavior(target.RequiredFlatFields)
}

func checkDomainTags(p platformPass, d *vsphere.FailureDomain) {
	tags := d.GetTopology("tagIDs")
	if tags.Len() > maxDomainTags {
		p.reportInvalid(tags, "", "there are more than %d tags", maxDomainTags)
	}
	consequence, severity := p.getConsequence()
	ruleutil.CheckTagIDs(p.Pass, tags, consequence, severity)
}

func checkDuplicateDomains(p platformPass) {
	if len(p.Domains) < 2 {
		return
	}
	type zoneKey struct{ region, zone string }
	nameNodes := map[string]manifest.Node{}
	zoneNodes := map[zoneKey]manifest.Node{}
	firstRegionByZone := map[string]string{}
	for i := range p.Domains {
		d := &p.Domains[i]
		if first, seen := nameNodes[d.Name.Text]; seen && d.Name.Text != "" && p.Consumer != vsphere.Cluster {
			p.reportInvalidInReleases(target.UniqueDomainNames, d.Name.Node, "two failure domains are named %q", d.Name).
				AddRelated(first, "the first")
		}
		nameNodes[d.Name.Text] = d.Name.Node
		if _, seen := firstRegionByZone[d.Zone.Text]; !seen {
			firstRegionByZone[d.Zone.Text] = d.Region.Text
		}
		key := zoneKey{d.Region.Text, d.Zone.Text}
		first, seen := zoneNodes[key]
		switch {
		case !seen || d.Zone.Text == "":
			zoneNodes[key] = d.Zone.Node
		case firstRegionByZone[d.Zone.Text] == d.Region.Text:
			p.reportInvalidInReleases(target.UniqueZonesInRegion, d.Zone.Node,
				"zone %q is used twice in region %q", d.Zone, d.Region).AddRelated(first, "the first use")
		default:
			p.ReportFinding(d.Zone.Node, "zone %q is used twice in region %q, so the nodes of both failure domains "+
				"have the same topology labels", d.Zone, d.Region).
				DowngradeToWarning().AddRelated(first, "the first use")
		}
	}
}

func checkPaths(p platformPass, d *vsphere.FailureDomain) {
	for _, field := range [...]manifest.Node{d.ComputeCluster.Node, d.Datastore.Node, d.Folder.Node, d.ResourcePool} {
		if strings.Contains(field.GetText(), "\n") {
			p.reportInvalid(field, "; write it on one line, without > or |", "%s contains a newline", field.GetKey())
			return
		}
	}
	checkPath(p, d, d.ComputeCluster, vsphere.HostFolder)
	checkPath(p, d, d.Datastore, vsphere.DatastoreFolder)
	if !d.IsGenerated || p.Consumer != vsphere.Hive {
		checkPath(p, d, d.Folder, vsphere.VMFolder)
	}
	if template := d.GetTopology("template"); !template.IsEmpty() {
		if _, _, ok := vsphere.SplitPath(template.GetText(), vsphere.VMFolder); !ok {
			p.ReportFinding(template, "template %q is not a path like /DATACENTER/vm/NAME, "+
				"which the cluster's Infrastructure requires", template).DowngradeToWarning()
		}
	}
	if !d.ResourcePool.IsEmpty() {
		checkResourcePool(p, d)
	} else if _, name, ok := vsphere.SplitPath(d.ComputeCluster.Text, vsphere.HostFolder); ok && strings.Trim(name, "/") == "" {
		p.reportInvalid(d.ComputeCluster.Node, "", "computeCluster %q names no cluster", d.ComputeCluster)
	}
}

func checkPath(p platformPass, d *vsphere.FailureDomain, field vsphere.Field, folder string) {
	if !strings.HasPrefix(field.Text, "/") || d.Datacenter.Text == "" {
		return // absent, or reported by domain-name-for-path
	}
	if datacenter, _, ok := vsphere.SplitPath(field.Text, folder); !ok {
		p.reportInvalid(field.Node, "", "%s %q is not a path like /DATACENTER/%s/NAME", field.GetKey(), field, folder)
	} else {
		checkDatacenter(p, d, field, datacenter, folder)
	}
}

// checkDatacenter reports a finding and returns false if pathDatacenter, the datacenter in the path of field, is not
// the datacenter of d. The installer compares by substring, so a mismatch that it accepts is a warning.
func checkDatacenter(
	p platformPass, d *vsphere.FailureDomain, field vsphere.Field, pathDatacenter, folder string,
) bool {
	datacenter := strings.Trim(d.Datacenter.Text, "/")
	if pathDatacenter == datacenter || datacenter == "" {
		return true
	}
	isAccepted := strings.Contains(field.Text, d.Datacenter.Text)
	if folder == vsphere.HostFolder {
		isAccepted = strings.Contains(d.Datacenter.Text, pathDatacenter)
	}
	switch {
	case !isAccepted:
		p.reportInvalid(field.Node, "", "%s %q is not in datacenter %q",
			field.GetKey(), field, manifest.RedactText(datacenter))
	case !strings.HasSuffix(pathDatacenter, "/"+datacenter) && !strings.HasSuffix(datacenter, "/"+pathDatacenter):
		p.ReportFinding(field.Node, "%s %q is not in datacenter %q, which passes validation and fails at the vCenter",
			field.GetKey(), field, manifest.RedactText(datacenter)).DowngradeToWarning()
	default:
		return true
	}
	return false
}

func checkResourcePool(p platformPass, d *vsphere.FailureDomain) {
	pool := vsphere.NewField(d.ResourcePool)
	datacenter, rest, _ := vsphere.SplitPath(pool.Text, vsphere.HostFolder)
	cluster, _, ok := strings.Cut(rest, "/")
	_, _, isClusterPath := vsphere.SplitPath(d.ComputeCluster.Text, vsphere.HostFolder)
	switch {
	case !ok:
		builder := p.reportInvalid(pool.Node, "",
			"resourcePool %q is not a path like /DATACENTER/host/CLUSTER/Resources/NAME", pool)
		if p.Consumer == vsphere.Installer {
			builder.Fix = d.SuggestPathFix(pool.Node)
		}
	case !checkDatacenter(p, d, pool, datacenter, vsphere.HostFolder) || !isClusterPath:
	case !strings.Contains(d.ComputeCluster.Text, cluster):
		p.reportInvalid(pool.Node, "", "resourcePool %q is not in the compute cluster", pool).
			AddRelated(d.ComputeCluster.Node, "the compute cluster")
	case !vsphere.IsSubpath(pool.Text, d.ComputeCluster.Text):
		p.ReportFinding(pool.Node, "resourcePool %q is not in the compute cluster, "+
			"which passes validation and places the machines outside their zone", pool).
			DowngradeToWarning().AddRelated(d.ComputeCluster.Node, "the compute cluster")
	}
}

func checkBareNames(p platformPass, d *vsphere.FailureDomain) {
	if d.IsGenerated {
		return
	}
	for _, field := range [...]*vsphere.Field{&d.ComputeCluster, &d.Datastore, &d.Folder} {
		switch {
		case field.IsEmpty() || strings.HasPrefix(field.GetText(), "/"):
		case p.Consumer == vsphere.Installer:
			builder := p.ReportFinding(field.Node, "a bare name for %s is deprecated; use the full path",
				field.GetKey())
			builder.Fix = d.SuggestPathFix(field.Node)
		default:
			p.ReportFinding(field.Node, "%s %q is not a full path and is not expanded, so machines created from it "+
				"match none of the cluster's failure domains", field.GetKey(), field)
		}
	}
}

func checkDomainTypes(p platformPass, d *vsphere.FailureDomain) {
	if p.Consumer == vsphere.Cluster {
		return // the Infrastructure CRD validates the types
	}
	region, zone := d.RegionType.GetText(), d.ZoneType.GetText()
	if region+zone == "" || p.IsInDroppedField(d.RegionType) || p.IsInDroppedField(d.ZoneType) {
		return
	}
	switch {
	case region == "" && zone != "":
		p.reportInvalid(d.RegionType, "", "zoneType is set without regionType")
	case region != "" && zone == "":
		p.reportInvalid(d.ZoneType, "", "regionType is set without zoneType")
	case region == vsphere.TypeHostGroup:
		p.reportInvalid(d.RegionType, "", "a host group cannot be a region")
	case region == vsphere.TypeComputeCluster && zone != vsphere.TypeHostGroup:
		p.reportInvalid(d.ZoneType, "", "the zones of a ComputeCluster region must be of type HostGroup")
	}
	if zone == vsphere.TypeHostGroup && d.HostGroup.IsEmpty() {
		p.reportInvalid(d.HostGroup, "", "the zone is a host group, but topology has no hostGroup")
	}
}

func checkOSImage(p platformPass) {
	image := p.Node.Get("clusterOSImage")
	if image.IsEmpty() {
		return
	}
	if !installconfig.IsURL(image.GetText(), "http", "https", "file") {
		p.ReportFinding(image, "clusterOSImage is not a URL, which passes validation and fails at the download").
			DowngradeToWarning()
	}
	for i := range p.Domains {
		if template := p.Domains[i].GetTopology("template"); !template.IsEmpty() {
			p.reportInvalidInReleases(target.ExclusiveOSImage, template, "both template and clusterOSImage are set").
				AddRelated(image, "remove one of the two")
		}
	}
}

func checkSharedClusters(p platformPass) {
	if len(p.Domains) < 2 {
		return
	}
	type computeKey struct{ server, cluster, hostGroup string }
	firstDomains := map[computeKey]*vsphere.FailureDomain{}
	for i := range p.Domains {
		d := &p.Domains[i]
		key := computeKey{server: d.Server.Text, cluster: vsphere.CleanPath(d.ComputeCluster.Text)}
		node := d.ComputeCluster.Node
		typeName := "compute cluster"
		if d.ZoneType.GetText() == vsphere.TypeHostGroup {
			key.hostGroup = d.HostGroup.GetText()
			node = d.HostGroup
			typeName = "host group"
		}
		if first := firstDomains[key]; first == nil {
			firstDomains[key] = d
		} else if !node.IsEmpty() && first.Zone.Text != d.Zone.Text {
			p.ReportFinding(node, "zones %q and %q are the same %s, so they fail together",
				first.Zone, d.Zone, typeName).AddRelated(first.Name.Node, "the other failure domain")
		}
	}
}
