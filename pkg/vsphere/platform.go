// Package vsphere models the vSphere concepts that several families share: platforms, failure domains,
// machine sets, and references to inventory objects and tags.
package vsphere

import (
	"slices"
	"sync"
	"weak"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// Field is a value after defaulting and conversion, with the node that specifies it, which may be absent.
type Field struct {
	manifest.Node
	Text string
}

// NewField returns a field with the unmodified text of n.
func NewField(n manifest.Node) Field { return Field{n, n.GetText()} }

// NewFields returns the items of a list.
func NewFields(list manifest.Node) []Field {
	var fields []Field
	for item := range list.IterateItems() {
		fields = append(fields, NewField(item))
	}
	return fields
}

// ListTexts returns the text of each field.
func ListTexts(fields []Field) []string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = field.Text
	}
	return texts
}

// GetRedactedText returns the field's text, unless it is secret.
func (f Field) GetRedactedText() string {
	if f.IsScalar() && f.IsSecret() {
		return manifest.RedactedText
	}
	return manifest.RedactText(f.Text)
}

// ToValue returns f as a value for an edit, or nil if f is empty.
func (f Field) ToValue() *manifest.Value {
	if f.Text == "" {
		return nil
	}
	return manifest.NewDerivedString(f.Node, f.Text)
}

// PlatformConsumer is the program that acts on a Platform.
type PlatformConsumer uint8

// The programs that read a Platform.
const (
	// Installer converts deprecated formats and rejects every invalid value.
	Installer PlatformConsumer = iota
	// Hive uses the values unmodified and validates few of them.
	Hive
	// Cluster is OpenShift's operators, which read the Infrastructure.
	Cluster
)

// Platform is a cluster's vCenters and failure domains.
type Platform struct {
	Node     manifest.Node
	Consumer PlatformConsumer
	VCenters []VCenter
	Domains  []FailureDomain

	serverFieldByHost map[string]*Field // the cache of GetServerField
	serverFieldsOnce  sync.Once
}

// LazyPlatform caches a Platform until the garbage collector reclaims it, because a Platform is larger than its
// document and cheap to rebuild. Compare its parts by Node, not by address.
type LazyPlatform struct {
	mutex    sync.Mutex
	platform weak.Pointer[Platform]
}

// GetPlatform returns the cached Platform, and calls readPlatform if there is none.
func (l *LazyPlatform) GetPlatform(readPlatform func() *Platform) *Platform {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	platform := l.platform.Value()
	if platform == nil {
		platform = readPlatform()
		l.platform = weak.Make(platform)
	}
	return platform
}

// PlatformProvider is a resource that defines failure domains.
type PlatformProvider interface {
	model.Resource
	// GetPlatform is nil if the resource is for another platform.
	GetPlatform() *Platform
}

// VCenter is one vCenter of a Platform.
type VCenter struct {
	Server, User, Password manifest.Node
	// DatacentersNode is the field that specifies Datacenters.
	DatacentersNode manifest.Node
	Datacenters     []Field
	// IsGenerated is true if it was generated from the deprecated single-vCenter fields.
	IsGenerated bool
}

// FailureDomain is one location in which machines can be placed.
type FailureDomain struct {
	Node               manifest.Node
	Name, Region, Zone Field
	Server, Datacenter Field
	// ComputeCluster, Datastore and Folder are full paths if the consumer expands bare names.
	ComputeCluster, Datastore, Folder Field
	ResourcePool                      manifest.Node
	// Networks is a list, or a single name if IsGenerated is true.
	Networks             manifest.Node
	RegionType, ZoneType manifest.Node
	HostGroup            manifest.Node
	// IsGenerated is true if it was generated from the deprecated single-vCenter fields.
	IsGenerated bool
}

// The names that the installer and Hive generate when they convert the deprecated single-vCenter fields.
const (
	GeneratedDomain = "generated-failure-domain"
	GeneratedRegion = "generated-region"
	GeneratedZone   = "generated-zone"
)

// The values of regionType and zoneType.
const (
	TypeDatacenter     = "Datacenter"
	TypeComputeCluster = "ComputeCluster"
	TypeHostGroup      = "HostGroup"
)

// GetTopology returns the field key of the topology of d. It is absent for a generated domain; use the struct fields
// instead.
func (d *FailureDomain) GetTopology(key string) manifest.Node { return d.Node.Get("topology", key) }

// ListNetworks returns the domain's networks.
func (d *FailureDomain) ListNetworks() []Field {
	if d.IsGenerated {
		return []Field{NewField(d.Networks)}
	}
	return NewFields(d.Networks)
}

// GetResourcePool returns the cleaned path of the resource pool in which machines are placed.
func (d *FailureDomain) GetResourcePool() string {
	if d.ResourcePool.IsEmpty() {
		return CleanPath(d.ComputeCluster.Text + "/Resources")
	}
	return CleanPath(d.ResourcePool.GetText())
}

// FindDomain returns the failure domain named name, or nil. Like Hive, it uses the last of duplicates.
func (p *Platform) FindDomain(name string) *FailureDomain {
	for i := len(p.Domains) - 1; i >= 0; i-- {
		if p.Domains[i].Name.Text == name {
			return &p.Domains[i]
		}
	}
	return nil
}

// ListDomainNames returns the redacted names of the failure domains.
func (p *Platform) ListDomainNames() []string {
	names := make([]string, len(p.Domains))
	for i := range p.Domains {
		names[i] = p.Domains[i].Name.GetRedactedText()
	}
	return names
}

// FindVCenter returns the vCenter with exactly that server, or nil.
func (p *Platform) FindVCenter(server string) *VCenter {
	if i := slices.IndexFunc(p.VCenters, func(v VCenter) bool { return v.Server.GetText() == server }); i >= 0 {
		return &p.VCenters[i]
	}
	return nil
}

// ListServers returns the server of each vCenter, for display.
func (p *Platform) ListServers() []string {
	servers := make([]string, len(p.VCenters))
	for i := range p.VCenters {
		servers[i] = p.VCenters[i].Server.GetDisplayText()
	}
	return servers
}

// ReadPlatform reads the vcenters and failureDomains of block, without defaulting or conversion.
func ReadPlatform(block manifest.Node, consumer PlatformConsumer) *Platform {
	domains := block.Get("failureDomains")
	p := &Platform{Node: block, Consumer: consumer, Domains: make([]FailureDomain, 0, domains.Len())}
	for n := range block.Get("vcenters").IterateItems() {
		datacenters := n.Get("datacenters")
		p.VCenters = append(p.VCenters, VCenter{
			Server: n.Get("server"), User: n.Get("user"), Password: n.Get("password"),
			DatacentersNode: datacenters, Datacenters: NewFields(datacenters),
		})
	}
	for n := range domains.IterateItems() {
		topology := n.Get("topology")
		p.Domains = append(p.Domains, FailureDomain{
			Node: n, Name: NewField(n.Get("name")), Region: NewField(n.Get("region")), Zone: NewField(n.Get("zone")),
			Server: NewField(n.Get("server")), Datacenter: NewField(topology.Get("datacenter")),
			ComputeCluster: NewField(topology.Get("computeCluster")), Datastore: NewField(topology.Get("datastore")),
			Folder: NewField(topology.Get("folder")), ResourcePool: topology.Get("resourcePool"),
			Networks: topology.Get("networks"), HostGroup: topology.Get("hostGroup"),
			RegionType: n.Get("regionType"), ZoneType: n.Get("zoneType"),
		})
	}
	return p
}

// DropDefaults removes from block the failure domain fields that equal the installer's defaults.
func (p *Platform) DropDefaults(block *manifest.Value) {
	domains := block.Get("failureDomains")
	if domains == nil || len(domains.Children) != len(p.Domains) {
		return
	}
	for i, domainValue := range domains.Children {
		d := &p.Domains[i]
		if d.GetResourcePool() == CleanPath(d.ComputeCluster.Text+"/Resources") {
			domainValue.Get("topology").DeleteFields("resourcePool")
		}
		if d.RegionType.GetText() == TypeDatacenter && d.ZoneType.GetText() == TypeComputeCluster {
			domainValue.DeleteFields("regionType", "zoneType")
		}
	}
}
