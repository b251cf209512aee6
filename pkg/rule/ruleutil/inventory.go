package ruleutil

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// ReportUnknownVCenter reports that p.Inventory has no vCenter for server. If server is a field of another resource,
// the finding is reported at the root of p.Resource.
func ReportUnknownVCenter(p *rule.Pass, server vsphere.Field) {
	const consequence = ", so nothing on it was checked"
	root := p.Resource.GetObject().Root
	kindNode := root.Get("kind").ApplyFallback(root)
	knownServers := p.Inventory.ListServers()
	host := inventory.NormalizeHostName(server.GetRedactedText())
	switch {
	case server.Text == "":
		p.ReportFinding(kindNode, "the manifests do not specify which of the Inventory's %d vCenters this object uses"+
			consequence, len(knownServers)).CapSeverity(finding.Info)
	case server.IsInSubtree(root):
		p.ReportFinding(server.Node, "the Inventory has no vCenter %q"+consequence+"%s",
			host, suggest.FormatChoices(host, knownServers))
	default:
		p.ReportFinding(kindNode, "the Inventory has no vCenter %q"+consequence, host)
	}
}
