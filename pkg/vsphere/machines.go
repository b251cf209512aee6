package vsphere

import (
	"fmt"
	"math"
	"path"
	"strconv"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// MachineSet is a group of identical machines with one placement. Its text is redacted.
type MachineSet struct {
	Name     string `json:"name"`
	Pool     string `json:"pool"`
	Zone     string `json:"zone"`
	Replicas int64  `json:"replicas"`
	// MaxReplicas is set if the set is autoscaled; Replicas is then its minimum.
	MaxReplicas *int64 `json:"maxReplicas,omitempty"`
	Placement
	Template string   `json:"template"`
	Networks []string `json:"networks"`
	TagIDs   []string `json:"tagIDs"`
	Size

	IsControlPlane bool `json:"-"`
	// HasDefaultOSDisk is true if the size of the OS disk is not set, so that DiskGiB counts only data disks.
	HasDefaultOSDisk bool `json:"-"`
	// InvalidNumber is a count or size that is invalid, or required and missing. See HasInvalidNumber.
	InvalidNumber manifest.Node `json:"-"`
	// BuildManifest, if set, returns the object that a controller will generate.
	BuildManifest func() *manifest.Value `json:"-"`
}

// Placement is the location of a machine in the vSphere inventory.
type Placement struct {
	Server       string `json:"server"`
	Datacenter   string `json:"datacenter"`
	Datastore    string `json:"datastore"`
	Folder       string `json:"folder"`
	ResourcePool string `json:"resourcePool"`
	VMGroup      string `json:"vmGroup,omitempty"`
}

// GetDomainKey returns the fields of p that determine its failure domain, which exclude the folder.
func (p Placement) GetDomainKey() Placement {
	p.Folder = ""
	p.ResourcePool = CleanPath(p.ResourcePool)
	return p
}

// Size is the resource allocation of one machine, or the sum for several.
type Size struct {
	CPUs      int64 `json:"cpus"`
	MemoryMiB int64 `json:"memoryMiB"`
	// DiskGiB includes data disks.
	DiskGiB int64 `json:"diskGiB"`
}

func (s Size) String() string {
	return fmt.Sprintf("%d CPUs, %s GiB memory, %d GiB disk", s.CPUs, s.FormatMemoryGiB(), s.DiskGiB)
}

// FormatMemoryGiB returns the memory in GiB, rounded to one decimal, without the unit.
func (s Size) FormatMemoryGiB() string {
	return strconv.FormatFloat(math.Round(float64(s.MemoryMiB)/102.4)/10, 'f', -1, 64)
}

// ReadSize sets the size of each machine.
func (s *MachineSet) ReadSize(cpus, memory, disk, dataDisks manifest.Node) {
	s.ValidateNumbers(cpus, memory, disk)
	s.Size = Size{cpus.GetInt(), memory.GetInt(), disk.GetInt()}
	s.HasDefaultOSDisk = s.DiskGiB == 0
	for dataDisk := range dataDisks.IterateItems() {
		s.ValidateNumbers(dataDisk.Get("sizeGiB"))
		s.DiskGiB += dataDisk.Get("sizeGiB").GetInt()
	}
}

// ValidateNumbers sets InvalidNumber if one of numbers is neither unset nor an integer of at least 0.
func (s *MachineSet) ValidateNumbers(numbers ...manifest.Node) {
	for _, n := range numbers {
		if n.GetKind() == manifest.Absent && n.GetParent().GetKind() != manifest.Map && n.GetParent().IsPresent() {
			s.InvalidNumber = n.GetParent() // for example osDisk: 120
		} else if n.IsPresent() && n.GetIntOrDefault(-1) < 0 {
			s.InvalidNumber = n
		}
	}
}

// RequireNumbers is like ValidateNumbers, but an absent or null node is invalid too.
func (s *MachineSet) RequireNumbers(numbers ...manifest.Node) {
	s.ValidateNumbers(numbers...)
	for _, n := range numbers {
		if !n.IsPresent() && !s.HasInvalidNumber() {
			s.InvalidNumber = n
		}
	}
}

// HasInvalidNumber reports whether Replicas or Size is unknown because of InvalidNumber, which may be an absent node.
func (s *MachineSet) HasInvalidNumber() bool { return s.InvalidNumber.GetDocument() != nil }

// Machines is the contribution of one resource to a cluster.
type Machines struct {
	// Cluster is the resource that represents the cluster. Platform has its failure domains, if known.
	Cluster  model.Resource
	Platform *Platform
	Sets     []MachineSet
	// UnknownReason explains why Sets cannot be computed.
	UnknownReason string
}

// MachineProvider is a resource that defines a cluster or some of its machines.
type MachineProvider interface {
	model.Resource
	// GetMachines returns the zero value if there is nothing to show.
	GetMachines(*model.Scope) Machines
}

// UnknownInfraID is the placeholder for the infrastructure ID of a cluster that is not installed yet.
const UnknownInfraID = "INFRAID"

// DistributeReplicas returns how many of total machines are placed in the zone at zoneIndex. The first zones get the
// remainder.
func DistributeReplicas(total int64, zoneIndex, zoneCount int) int64 {
	replicas := total / int64(zoneCount)
	if int64(zoneIndex) < total%int64(zoneCount) {
		replicas++
	}
	return replicas
}

// ListRedactedTexts returns the fields' text for printing. It is never nil.
func ListRedactedTexts(fields []Field) []string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = field.GetRedactedText()
	}
	return texts
}

// NewMachineSet returns the installer's defaults for machines in the domain.
func (d *FailureDomain) NewMachineSet(infraID string) MachineSet {
	resourcePool := Field{d.ResourcePool.ApplyFallback(d.ComputeCluster.Node), d.GetResourcePool()}
	set := MachineSet{
		Zone: d.Name.GetRedactedText(), Template: d.GetTopology("template").GetRedactedText(),
		Server: d.Server.GetRedactedText(), Datacenter: d.Datacenter.GetRedactedText(),
		Datastore: d.Datastore.GetRedactedText(),
		Folder:    d.Folder.GetRedactedText(), ResourcePool: resourcePool.GetRedactedText(),
		Networks: ListRedactedTexts(d.ListNetworks()), TagIDs: ListRedactedTexts(NewFields(d.GetTopology("tagIDs"))),
	}
	if set.Folder == "" {
		set.Folder = path.Join("/", set.Datacenter, VMFolder, infraID)
	}
	if set.Template == "" {
		set.Template = d.GetDefaultTemplate(infraID, target.Release{})
	}
	if d.ZoneType.GetText() == TypeHostGroup {
		set.VMGroup = infraID + "-" + set.Zone
	}
	return set
}

// GetDefaultTemplate returns the name of the template that the installer of release imports for d.
func (d *FailureDomain) GetDefaultTemplate(infraID string, release target.Release) string {
	switch {
	case release.HasBehavior(target.TemplateNamedByDomain):
		return infraID + "-rhcos-" + d.Name.GetRedactedText()
	case d.IsGenerated && !release.HasBehavior(target.IndexedMachineSetNames):
		return infraID + "-rhcos"
	}
	return infraID + "-rhcos-" + d.Region.GetRedactedText() + "-" + d.Zone.GetRedactedText()
}

// SelectDomains returns the failure domain of each name in zones, or all if there are none. It returns
// nil if one is unknown.
func (p *Platform) SelectDomains(zones manifest.Node) []*FailureDomain {
	names := zones.GetStrings()
	for i := 0; zones.IsEmpty() && i < len(p.Domains); i++ {
		names = append(names, p.Domains[i].Name.Text)
	}
	domains := make([]*FailureDomain, len(names))
	for i, name := range names {
		domains[i] = p.FindDomain(name)
		if domains[i] == nil {
			return nil
		}
	}
	return domains
}
