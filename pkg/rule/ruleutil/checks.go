// Package ruleutil contains the checks that rules of several families call.
package ruleutil

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// CheckLabels reports the keys and values of a map that are not valid labels.
func CheckLabels(p *rule.Pass, labels manifest.Node, consequence string) {
	const labelFormat = "at most 63 letters, digits, -, _ or ., with a letter or digit at both ends"
	for label := range labels.IterateFields() {
		if !model.IsLabelKey(label.GetKey()) {
			p.ReportFinding(label, "%q is not a label key, so %s; write an optional DNS name and /, then %s",
				label.GetDisplayKey(), consequence, labelFormat).HighlightKey()
		}
		if label.GetKind() == manifest.String && !model.IsLabelValue(label.GetText()) {
			p.ReportFinding(label, "%q is not a label value, so %s; write %s", label, consequence, labelFormat)
		}
	}
}

// VisitDuplicates calls report for each item of list whose key equals that of an earlier item. Empty keys are ignored.
func VisitDuplicates(list manifest.Node, getKey func(manifest.Node) string, report func(item, first manifest.Node)) {
	if list.Len() < 2 {
		return
	}
	firstItemByKey := map[string]manifest.Node{}
	for item := range list.IterateItems() {
		key := getKey(item)
		if first, isDuplicate := firstItemByKey[key]; isDuplicate {
			report(item, first)
		} else if key != "" {
			firstItemByKey[key] = item
		}
	}
}

// FormatDomainHint returns the message suffix for a name that is not a failure domain of platform.
func FormatDomainHint(platform *vsphere.Platform, name manifest.Node) string {
	for i, domainName := range platform.ListDomainNames() {
		if platform.Domains[i].Zone.Text == name.GetText() {
			return "; that is a zone tag, but this field requires a failure domain name" +
				suggest.Match{Name: domainName}.FormatHint()
		}
	}
	return suggest.FormatChoices(name.GetDisplayText(), platform.ListDomainNames())
}

// CheckQuorum reports n if a control plane of replicas machines in zoneCount zones loses quorum when one zone fails,
// although platform has enough failure domains to prevent that.
func CheckQuorum(p *rule.Pass, n manifest.Node, zoneCount int, replicas int64, platform *vsphere.Platform) {
	const minMemberCount = 3
	if zoneCount == 0 || replicas < minMemberCount || len(platform.Domains) < minMemberCount {
		return
	}
	maxZoneReplicas := (replicas + int64(zoneCount) - 1) / int64(zoneCount)
	if replicas-maxZoneReplicas <= replicas/2 {
		p.ReportFinding(n, "%d of %d control plane machines share a zone, so its loss stops etcd and the API; "+
			"spread them over three of the %d failure domains", maxZoneReplicas, replicas, len(platform.Domains))
	}
}

// CheckDataDisks reports the entries of disks that OpenShift rejects or cannot use.
func CheckDataDisks(p *rule.Pass, disks manifest.Node, consequence string) {
	const maxDiskCount, maxSizeGiB = 29, 16384
	if disks.Len() > maxDiskCount {
		p.ReportFinding(disks, "there are more than %d data disks%s", maxDiskCount, consequence)
	}
	for disk := range disks.IterateItems() {
		if name := disk.Get("name"); !model.IsDiskName(name.GetText()) {
			p.ReportFinding(name, "a data disk's name must be 1 to 80 letters, digits, - and _, "+
				"with a letter or digit at both ends%s", consequence)
		}
		size := disk.Get("sizeGiB")
		switch {
		case size.GetInt() == 0 || size.GetInt() > maxSizeGiB:
			p.ReportFinding(size, "sizeGiB must be 1 to %d%s", maxSizeGiB, consequence)
		case size.GetInt() < 0:
			p.ReportFinding(size, "sizeGiB is negative, which passes validation and fails in vCenter").
				DowngradeToWarning()
		}
	}
	getName := func(disk manifest.Node) string { return disk.Get("name").GetText() }
	VisitDuplicates(disks, getName, func(disk, _ manifest.Node) {
		p.ReportFinding(disk.Get("name"), "two data disks are named %q, so they cannot be distinguished",
			disk.Get("name")).DowngradeToWarning()
	})
}

// CheckTagIDs reports the items of a list that are not the URN of a tag.
func CheckTagIDs(p *rule.Pass, tags manifest.Node, consequence string, severity finding.Severity) {
	for tag := range tags.IterateItems() {
		if !model.IsTagID(tag.GetText()) {
			p.ReportFinding(tag, "tag %q is not of the form %s%s; `govc tags.info NAME` prints a tag's ID",
				tag, model.TagIDFormat, consequence).CapSeverity(severity)
		}
	}
}

// CheckStaticAddresses reports the malformed ipAddrs and gateway of a network device.
func CheckStaticAddresses(p *rule.Pass, device manifest.Node, consequence string, severity finding.Severity) {
	for address := range device.Get("ipAddrs").IterateItems() {
		if !model.ParseCIDR(address.GetText()).IsValid() {
			p.ReportFinding(address, "%q is not an address with a prefix length, such as 192.0.2.21/24%s",
				address, consequence).CapSeverity(severity)
		}
	}
	if gateway := device.Get("gateway"); !gateway.IsEmpty() && !model.ParseIP(gateway.GetText()).IsValid() {
		p.ReportFinding(gateway, "gateway %q is not a plain address%s",
			gateway, consequence).CapSeverity(severity)
	}
}
