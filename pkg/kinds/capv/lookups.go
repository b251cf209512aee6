package capv

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const clusterLabel = "cluster.x-k8s.io/cluster-name"

// ListLookups returns the vCenter objects that d references, on the server of its zone.
func (d *FailureDomain) ListLookups(scope *model.Scope) []vsphere.Lookup {
	topology := d.GetSpec("topology")
	lookup := vsphere.Lookup{
		Datacenter: vsphere.NewField(topology.Get("datacenter")),
		HostGroup:  topology.Get("hosts", "hostGroupName"),
		Cluster:    vsphere.Reference{Node: topology.Get("computeCluster"), Kind: inventory.Clusters},
	}
	if zone := zoneCatalogIndex.GetValue(scope).zoneByDomain[d]; zone != nil {
		lookup.Server = vsphere.NewField(zone.GetSpec("server"))
	}
	lookup.AddFinderReferences(inventory.Datastores, topology.Get("datastore"))
	for _, network := range d.listNetworks() {
		lookup.AddFinderReferences(inventory.Networks, network.Node)
	}
	for _, tag := range []manifest.Node{d.GetSpec("region"), d.GetSpec("zone")} {
		lookup.ZoneTags = append(lookup.ZoneTags, vsphere.ZoneTag{
			Node:       tag,
			Name:       vsphere.NewField(tag.Get("name")),
			Category:   vsphere.NewField(tag.Get("tagCategory")),
			TargetType: tag.Get("type").GetText(),
		})
	}
	return []vsphere.Lookup{lookup}
}

// ListLookups returns the vCenter objects that the placementConstraint of z references.
func (z *DeploymentZone) ListLookups(scope *model.Scope) []vsphere.Lookup {
	lookup := vsphere.Lookup{Server: vsphere.NewField(z.GetSpec("server"))}
	if d := z.findDomain(scope); d != nil {
		lookup.Datacenter = vsphere.NewField(d.GetSpec("topology", "datacenter"))
	}
	lookup.AddFinderReferences(inventory.Folders, z.GetSpec("placementConstraint", "folder"))
	lookup.AddFinderReferences(inventory.ResourcePools, z.GetSpec("placementConstraint", "resourcePool"))
	return []vsphere.Lookup{lookup}
}

var zonesBySpecIndex = model.Index[map[*vmBase][]*DeploymentZone]{BuildValue: indexZonesBySpec}

func indexZonesBySpec(scope *model.Scope) map[*vmBase][]*DeploymentZone {
	zonesBySpec := map[*vmBase][]*DeploymentZone{}
	for _, c := range model.ListResources[*Consumer](scope) {
		if spec := c.findVMSpec(scope); spec != nil && c.IsVSphere() {
			for _, zone := range c.listZones(scope) {
				if !slices.Contains(zonesBySpec[spec], zone) {
					zonesBySpec[spec] = append(zonesBySpec[spec], zone)
				}
			}
		}
	}
	return zonesBySpec
}

// listPlacements returns the placement of v in each zone that its machines use, or one placement without overrides.
func (v *vmBase) listPlacements(scope *model.Scope) (placements []placement) {
	for _, zone := range zonesBySpecIndex.GetValue(scope)[v] {
		placements = append(placements, v.resolvePlacement(scope, zone))
	}
	if placements == nil {
		return []placement{v.resolvePlacement(scope, nil)}
	}
	return placements
}

// ListLookups returns the vCenter objects that the spec references, after zone overrides are applied.
func (v *vmBase) ListLookups(scope *model.Scope) (lookups []vsphere.Lookup) {
	for _, p := range v.listPlacements(scope) {
		lookup := vsphere.Lookup{Server: vsphere.NewField(p.server), Datacenter: vsphere.NewField(p.datacenter)}
		lookup.AddFinderReferences(inventory.Templates, v.spec.Get("template"))
		lookup.AddFinderReferences(inventory.Datastores, p.datastore)
		lookup.AddFinderReferences(inventory.Folders, p.folder)
		lookup.AddFinderReferences(inventory.ResourcePools, p.pool)
		lookup.AddFinderReferences(inventory.Networks, p.networks...)
		lookups = append(lookups, lookup)
	}
	return lookups
}

// ListTagAssignments returns the spec's tags on each vCenter that its machines are placed on.
func (v *vmBase) ListTagAssignments(scope *model.Scope) (assignments []vsphere.TagAssignment) {
	for _, p := range v.listPlacements(scope) {
		assignment := vsphere.NewTagAssignment(vsphere.ClusterAPI, vsphere.NewField(p.server), v, v.spec.Get("tagIDs"))
		templateLabel := v.GetSpec("template", "metadata", "labels", clusterLabel)
		assignment.Cluster = v.GetLabels().Get(clusterLabel).ApplyFallback(templateLabel).GetText()
		if v.Type.Kind == "VSphereMachine" {
			assignment.Name = v.Name
			assignment.Datacenter = p.datacenter.GetText()
			assignment.Folder = p.folder.GetText()
		}
		assignments = append(assignments, assignment)
	}
	return assignments
}
