package vsphere

import (
	"cmp"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// LookupProvider is a resource that refers to objects in a vCenter.
type LookupProvider interface {
	model.Resource
	// ListLookups may return fields of other resources; findings for those are reported on those resources.
	ListLookups(*model.Scope) []Lookup
}

// Lookup has the names that a controller resolves in one datacenter. Empty names are skipped.
type Lookup struct {
	// Server and Datacenter have no text if they are set elsewhere.
	Server, Datacenter Field
	Cluster            Reference
	HostGroup          manifest.Node
	References         []Reference
	// Defaults are fields that, if empty, select the only object of their kind in the datacenter.
	Defaults []Reference
	ZoneTags []ZoneTag
}

// Reference is the name or path of an object in a vCenter.
type Reference struct {
	manifest.Node
	Kind *inventory.Kind
	Mode ResolutionMode
}

// ResolutionMode is how a name is resolved.
type ResolutionMode uint8

// The resolution modes.
const (
	ResolutionFinder ResolutionMode = iota
	// ResolutionInstaller tries the path relative to the datacenter, and then its last segment.
	ResolutionInstaller
	// ResolutionName accepts any object with the name, because OpenShift selects among the networks of a compute
	// cluster.
	ResolutionName
)

// AddFinderReferences adds references that govmomi's Finder resolves.
func (l *Lookup) AddFinderReferences(kind *inventory.Kind, nodes ...manifest.Node) {
	l.AddReferences(ResolutionFinder, kind, nodes...)
}

// AddReferences adds each of nodes as a reference to an object of kind, resolved with mode.
func (l *Lookup) AddReferences(mode ResolutionMode, kind *inventory.Kind, nodes ...manifest.Node) {
	for _, n := range nodes {
		l.References = append(l.References, Reference{n, kind, mode})
	}
}

// ZoneTag is a region or zone, whose tag must be attached to the object of type TargetType.
type ZoneTag struct {
	Node           manifest.Node
	Name, Category Field
	// TargetType is TypeDatacenter, TypeComputeCluster or TypeHostGroup.
	TargetType string
}

// GetServerField returns the first failure domain's server field with the same host as server, or else server. Findings
// about one vCenter thus share a position and are reported once.
func (p *Platform) GetServerField(server Field) Field {
	p.serverFieldsOnce.Do(func() {
		p.serverFieldByHost = map[string]*Field{}
		for i := len(p.Domains) - 1; i >= 0; i-- {
			p.serverFieldByHost[inventory.NormalizeHostName(p.Domains[i].Server.Text)] = &p.Domains[i].Server
		}
	})
	return *cmp.Or(p.serverFieldByHost[inventory.NormalizeHostName(server.Text)], &server)
}

// ListLookups returns the references of each failure domain and vCenter. It omits folders, which the installer creates.
func (p *Platform) ListLookups() (lookups []Lookup) {
	if p == nil {
		return nil
	}
	for i := range p.Domains {
		d := &p.Domains[i]
		mode := ResolutionFinder
		if p.Consumer == Installer || d.IsGenerated {
			mode = ResolutionInstaller
		}
		l := Lookup{
			Server: p.GetServerField(d.Server), Datacenter: d.Datacenter,
			Cluster: Reference{d.ComputeCluster.Node, inventory.Clusters, mode}, HostGroup: d.HostGroup,
		}
		l.AddReferences(mode, inventory.Datastores, d.Datastore.Node)
		l.AddFinderReferences(inventory.ResourcePools, d.ResourcePool)
		l.AddFinderReferences(inventory.Templates, d.GetTopology("template"))
		for _, network := range d.ListNetworks() {
			l.AddReferences(ResolutionName, inventory.Networks, network.Node)
		}
		if len(p.Domains) > 1 {
			l.ZoneTags = d.listZoneTags()
		}
		lookups = append(lookups, l)
	}
	for _, v := range p.VCenters {
		for _, datacenter := range v.Datacenters {
			if !v.IsGenerated && !v.Server.IsEmpty() {
				lookups = append(lookups, Lookup{Server: p.GetServerField(NewField(v.Server)), Datacenter: datacenter})
			}
		}
	}
	return lookups
}

func (d *FailureDomain) listZoneTags() []ZoneTag {
	regionTargetType, zoneTargetType := TypeDatacenter, TypeComputeCluster
	if d.ZoneType.GetText() == TypeHostGroup {
		zoneTargetType = TypeHostGroup
	}
	if zoneTargetType == TypeHostGroup || d.RegionType.GetText() == TypeComputeCluster {
		regionTargetType = TypeComputeCluster
	}
	return slices.DeleteFunc([]ZoneTag{
		{d.Region.Node, d.Region, Field{Text: "openshift-region"}, regionTargetType},
		{d.Zone.Node, d.Zone, Field{Text: "openshift-zone"}, zoneTargetType},
	}, func(tag ZoneTag) bool { return tag.Name.Text == "" })
}
