package hive

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// SuggestFix returns a fix for v, or nil. It adds the empty user or password that the CRD requires, or expands a
// bare name to an inventory path.
func (c *cluster) SuggestFix(v schema.Violation) *finding.Fix {
	platform := c.GetPlatform()
	if platform == nil || c.isDeprecatedFormat() {
		return nil
	}
	for _, vCenter := range platform.VCenters {
		if v.Class == schema.MissingField && (v.Node.IsSameNode(vCenter.User) || v.Node.IsSameNode(vCenter.Password)) {
			previousSibling := vCenter.Server
			if vCenter.User.IsPresent() {
				previousSibling = vCenter.User
			}
			edit := manifest.SetValue(v.Node, manifest.NewString("")).SetPreviousSibling(previousSibling)
			return finding.NewFix("Write "+v.Node.GetKey()+`: ""`, edit)
		}
	}
	index := slices.IndexFunc(platform.Domains, func(d vsphere.FailureDomain) bool {
		return v.Node.IsInSubtree(d.Node)
	})
	if index < 0 || v.Class != schema.InvalidValue {
		return nil
	}
	return platform.Domains[index].SuggestPathFix(v.Node)
}
