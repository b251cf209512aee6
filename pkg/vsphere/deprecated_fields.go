package vsphere

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// ConvertDeprecatedFields completes p from the deprecated single-vCenter fields of p.Node, and returns p. It matches
// the installer's conversion, which Hive also uses.
func (p *Platform) ConvertDeprecatedFields() *Platform {
	if len(p.VCenters) == 0 {
		p.generateVCenter()
	}
	for i := range p.Domains {
		p.Domains[i].expandNames()
	}
	if len(p.Domains) == 0 {
		p.generateDomain()
	}
	return p
}

func (p *Platform) generateVCenter() {
	server, datacenter := p.Node.Get("vCenter"), p.Node.Get("datacenter")
	vCenter := VCenter{
		Server: server, User: p.Node.Get("username"), Password: p.Node.Get("password"),
		DatacentersNode: datacenter, IsGenerated: true,
	}
	addDatacenter := func(field Field) {
		hasSameText := func(other Field) bool { return other.Text == field.Text }
		if field.Text != "" && !slices.ContainsFunc(vCenter.Datacenters, hasSameText) {
			vCenter.Datacenters = append(vCenter.Datacenters, field)
		}
	}
	addDatacenter(NewField(datacenter))
	for i := range p.Domains {
		domain := &p.Domains[i]
		addDatacenter(domain.Datacenter)
		if domain.Server.Text == "" {
			domain.Server.Text = server.GetText()
		}
		if domain.Datacenter.Text == "" {
			domain.Datacenter.Text = datacenter.GetText()
		}
	}
	p.VCenters = []VCenter{vCenter}
}

func (d *FailureDomain) expandNames() {
	d.ComputeCluster.Text = ExpandPath(d.Datacenter.Text, HostFolder, d.ComputeCluster.Text)
	d.Datastore.Text = ExpandPath(d.Datacenter.Text, DatastoreFolder, d.Datastore.Text)
	d.Folder.Text = ExpandPath(d.Datacenter.Text, VMFolder, d.Folder.Text)
}

func (p *Platform) generateDomain() {
	block := p.Node
	domain := FailureDomain{
		Node: block, IsGenerated: true,
		Name: Field{block, GeneratedDomain}, Region: Field{block, GeneratedRegion}, Zone: Field{block, GeneratedZone},
		Server: NewField(p.VCenters[0].Server), Datacenter: NewField(block.Get("datacenter")),
		ComputeCluster: NewField(block.Get("cluster")), Datastore: NewField(block.Get("defaultDatastore")),
		Folder: NewField(block.Get("folder")), ResourcePool: block.Get("resourcePool"), Networks: block.Get("network"),
	}
	domain.expandNames()
	p.Domains = []FailureDomain{domain}
}

// IsUserProvisioned reports whether the installer treats p as user-provisioned infrastructure.
func (p *Platform) IsUserProvisioned() bool {
	return p.Consumer == Installer && !p.Node.Get("vCenter").IsEmpty() &&
		p.Node.Get("cluster").IsEmpty() && p.Node.Get("network").IsEmpty()
}

// ListDeprecatedFields returns the non-empty fields of block that are named in keys.
func ListDeprecatedFields(block manifest.Node, keys []string) []manifest.Node {
	var fields []manifest.Node
	for _, key := range keys {
		if field := block.Get(key); !field.IsEmpty() {
			fields = append(fields, field)
		}
	}
	return fields
}
