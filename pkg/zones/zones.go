// Package zones computes how the machines of each cluster are distributed over zones, and what remains if a zone fails.
package zones

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// Cluster is the zone layout of one cluster. All its text is redacted.
type Cluster struct {
	finding.Subject
	// DisplayName is unique in the workspace. Title adds the kind to it.
	DisplayName string  `json:"displayName"`
	Title       string  `json:"-"`
	File        string  `json:"file"`
	Zones       []*Zone `json:"zones"`
	Total       Total   `json:"total"`
	// Release is nil if the cluster's release is unknown.
	Release *Release `json:"release,omitempty"`
	// Omissions has the reason for each group of machines that the layout omits.
	Omissions []string `json:"notChecked,omitempty"`
	// Sets are in the order in which they are generated.
	Sets []vsphere.MachineSet `json:"-"`
}

// Release is the release of OpenShift or, for Cluster API, of its provider.
type Release struct {
	Component string `json:"component"`
	Version   string `json:"version"`
	Source    string `json:"source"`
	Certainty string `json:"certainty"`
	// Description has the other fields, for a reader.
	Description string `json:"-"`
}

// findRelease returns the release of the cluster that owner represents, or nil.
func findRelease(scope *model.Scope, owner model.Resource) *Release {
	object := owner.GetObject()
	var release target.Release
	if _, isOpenShift := owner.(model.ReleaseProvider); isOpenShift {
		release = model.ResolveRelease(scope, owner, target.OpenShift)
	} else if len(target.GetKindFields(object.Type.Group, object.Type.Kind)[target.CAPV]) > 0 {
		release = model.ResolveRelease(scope, owner, target.CAPV)
	}
	if hubCluster, ok := owner.(model.ClusterReleaseProvider); ok {
		if running := hubCluster.GetRunningRelease(scope); release.Version.IsOlder(running.Version) {
			release = running
		}
	}
	if !release.IsKnown() {
		return nil
	}
	return &Release{
		Component: release.Component.String(), Version: release.Version.String(),
		Source: release.Source, Certainty: release.Certainty.String(), Description: release.String(),
	}
}

// Zone is a failure domain or, if Name is empty, a placement outside all failure domains.
type Zone struct {
	Name           string   `json:"name"`
	Server         string   `json:"server"`
	Region         string   `json:"region"`
	Zone           string   `json:"zone"`
	ComputeCluster string   `json:"computeCluster"`
	HostGroup      string   `json:"hostGroup,omitempty"`
	Datastore      string   `json:"datastore"`
	Networks       []string `json:"networks"`
	Total          Total    `json:"total"`
	// RemainingTotal is the total of the cluster without this zone.
	RemainingTotal Total                `json:"ifLost"`
	Sets           []vsphere.MachineSet `json:"-"`
}

// Total is the number and combined size of a group of machines.
type Total struct {
	WorkerCount       int64 `json:"workers"`
	ControlPlaneCount int64 `json:"controlPlane"`
	vsphere.Size
	// IsIncomplete is set if the cluster has machines whose number or size is unknown, which are not counted.
	IsIncomplete bool `json:"incomplete,omitempty"`
	// DefaultCounts has the number of machines that Size omits because they use a default.
	DefaultCounts DefaultCounts `json:"-"`
}

// DefaultCounts is the number of machines for which each part of the size is not set.
type DefaultCounts struct{ CPU, Memory, Disk int64 }

// addMachines adds the machines of set to t if sign is 1, and subtracts them if sign is -1.
func (t *Total) addMachines(set vsphere.MachineSet, sign int64) {
	count := sign * set.Replicas
	if set.IsControlPlane {
		t.ControlPlaneCount += count
	} else {
		t.WorkerCount += count
	}
	t.CPUs += count * set.CPUs
	t.MemoryMiB += count * set.MemoryMiB
	t.DiskGiB += count * set.DiskGiB
	if set.CPUs == 0 {
		t.DefaultCounts.CPU += count
	}
	if set.MemoryMiB == 0 {
		t.DefaultCounts.Memory += count
	}
	if set.HasDefaultOSDisk || set.DiskGiB == 0 {
		t.DefaultCounts.Disk += count
	}
}

// IsQuorumLost reports whether the control plane loses quorum if zone fails.
func (c *Cluster) IsQuorumLost(zone *Zone) bool {
	return c.Total.ControlPlaneCount > 0 && zone.RemainingTotal.ControlPlaneCount <= c.Total.ControlPlaneCount/2
}

// ComputeLayout returns the clusters that w defines, in the order of their files.
func ComputeLayout(w *loader.Workspace) []*Cluster { return computeLayout(w.Entries, NewNamer(w)) }

func computeLayout(entries []loader.Entry, namer *Namer) []*Cluster {
	type ownedMachines struct {
		firstMember loader.Entry
		groups      []vsphere.Machines
	}
	var clusters []*ownedMachines
	byOwner := map[model.Resource]*ownedMachines{}
	for i, machines := range parallel.MapItems(entries, getMachines) {
		if machines.Cluster == nil {
			continue
		}
		hasUnknownValues := entries[i].GetObject().HasUnknownValues() || machines.Cluster.GetObject().HasUnknownValues()
		if machines.UnknownReason != "" && hasUnknownValues {
			machines.UnknownReason = "the machines of " + entries[i].GetObject().GetSubject().String() +
				" are unknown, because their placement may depend on a placeholder"
		}
		if byOwner[machines.Cluster] == nil {
			byOwner[machines.Cluster] = &ownedMachines{firstMember: entries[i]}
			clusters = append(clusters, byOwner[machines.Cluster])
		}
		byOwner[machines.Cluster].groups = append(byOwner[machines.Cluster].groups, machines)
	}
	return parallel.MapItems(clusters, func(machines *ownedMachines) *Cluster {
		owner := machines.groups[0].Cluster
		cluster := newCluster(owner.GetObject(), machines.groups)
		cluster.DisplayName = namer.formatName(owner, machines.firstMember)
		cluster.Release = findRelease(machines.firstMember.Scope, owner)
		cluster.Title = cluster.Kind + " " + cluster.DisplayName
		if _, hasOwnID := owner.(model.ClusterIDProvider); hasOwnID {
			cluster.Title = "Cluster " + cluster.DisplayName
		}
		return cluster
	})
}

func getMachines(entry loader.Entry) vsphere.Machines {
	if provider, ok := entry.Resource.(vsphere.MachineProvider); ok && !entry.GetObject().IsPartial {
		return provider.GetMachines(entry.Scope)
	}
	return vsphere.Machines{}
}

func newCluster(owner *model.Object, machineGroups []vsphere.Machines) *Cluster {
	c := &Cluster{Subject: owner.GetSubject(), File: owner.Root.GetPosition().File, Zones: []*Zone{}}
	for _, group := range machineGroups {
		if group.Platform != nil && len(c.Zones) == 0 {
			for i := range group.Platform.Domains {
				c.Zones = append(c.Zones, newZone(&group.Platform.Domains[i]))
			}
		}
		if group.UnknownReason != "" {
			c.Omissions = append(c.Omissions, group.UnknownReason)
		}
		for _, set := range group.Sets {
			if set.HasInvalidNumber() {
				c.Omissions = append(c.Omissions, describeInvalidNumber(set.InvalidNumber))
			} else {
				c.Sets = append(c.Sets, set)
			}
		}
	}
	c.Omissions = slices.Compact(c.Omissions)
	c.Total.IsIncomplete = len(c.Omissions) > 0
	for _, set := range c.Sets {
		zone := c.ensureZone(set)
		zone.Sets = append(zone.Sets, set)
		zone.Total.addMachines(set, 1)
		c.Total.addMachines(set, 1)
	}
	for _, zone := range c.Zones {
		zone.RemainingTotal = c.Total
		zone.Total.IsIncomplete = c.Total.IsIncomplete
		for _, set := range zone.Sets {
			zone.RemainingTotal.addMachines(set, -1)
		}
	}
	slices.SortStableFunc(c.Zones, func(a, b *Zone) int {
		return cmp.Or(cmp.Compare(a.Server, b.Server), cmp.Compare(a.Region, b.Region))
	})
	return c
}

func describeInvalidNumber(n manifest.Node) string {
	problem := "not a valid number"
	if !n.IsPresent() {
		problem = "missing or not a valid number"
	}
	position := n.GetPosition()
	return fmt.Sprintf("%s at %s:%d is %s, so the count or size of its machines is unknown",
		n.GetDisplayKey(), position.File, position.Line, problem)
}

func newZone(d *vsphere.FailureDomain) *Zone {
	return &Zone{
		Name:           d.Name.GetRedactedText(),
		Server:         d.Server.GetRedactedText(),
		Region:         d.Region.GetRedactedText(),
		Zone:           d.Zone.GetRedactedText(),
		ComputeCluster: d.ComputeCluster.GetRedactedText(),
		HostGroup:      d.HostGroup.GetRedactedText(),
		Datastore:      d.Datastore.GetRedactedText(),
		Networks:       vsphere.ListRedactedTexts(d.ListNetworks()),
	}
}

// ensureZone returns the zone of set, and adds it to c if necessary. Sets without a zone are grouped by placement.
func (c *Cluster) ensureZone(set vsphere.MachineSet) *Zone {
	for _, zone := range slices.Backward(c.Zones) {
		if zone.Name == set.Zone && (set.Zone != "" || zone.hasPlacement(set.Placement)) {
			return zone
		}
	}
	zone := &Zone{
		Name: set.Zone, Server: set.Server, Zone: set.Zone,
		ComputeCluster: set.ResourcePool, Datastore: set.Datastore, Networks: set.Networks,
	}
	c.Zones = append(c.Zones, zone)
	return zone
}

func (z *Zone) hasPlacement(p vsphere.Placement) bool {
	return z.Server == p.Server && z.Datastore == p.Datastore && z.ComputeCluster == p.ResourcePool
}
