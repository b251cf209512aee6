package tags

import (
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// simulateRemoval performs the controller's tag operations on the VMs of removal, then destroys the VMs.
func (sim *simulation) simulateRemoval(removal machineRemoval) {
	isLegacy := sim.isLegacy(removal.machineGroup)
	if !isLegacy && sim.Inventory.FindVCenter(removal.Server.Text) == nil {
		return // a current controller only detaches tags
	}
	s := sim.getVCenter(removal.resource, removal.Server)
	if s == nil {
		return
	}
	if isLegacy && sim.isSynthetic && !sim.isHypothetical {
		sim.reportFinding(notCheckedRule, removal.reportTarget.Owner, removal.reportTarget.List,
			"without --inventory it is unknown which other tags are attached to the deleted VMs, "+
				"and a legacy machine-controller deletes them all")
	}
	vms := s.filterRemaining(sim.owners.listGroupVMs(s.VCenter, removal.machineGroup))
	for _, vm := range vms {
		if removal.Controller == vsphere.MachineController && (isLegacy || !removal.isPartial) {
			sim.removeTags(s, removal, vm, vms)
		}
		if !removal.isPartial {
			sim.traceOperation(s, removal.resource, "destroy %s", vm.Path)
			s.destroyedObjects[vm] = true
		}
	}
}

// removeTags detaches each tag from vm or, for a legacy controller, deletes it. groupVMs are all VMs of removal.
func (sim *simulation) removeTags(
	s *vCenterState, removal machineRemoval, vm *inventory.Object, groupVMs []*inventory.Object,
) {
	for _, tag := range s.getSimulator().ListAttachedTags(vm) {
		if !sim.isLegacy(removal.machineGroup) {
			sim.traceOperation(s, removal.resource, "detach %s from %s", tag, vm.Path)
			s.getSimulator().DetachTag(tag, vm)
			continue
		}
		taggedObjects := s.getSimulator().ListAttachedObjects(tag)
		sim.traceOperation(s, removal.resource, "delete %s", tag)
		s.getSimulator().DeleteTag(tag)
		s.deletionNodes[tag] = removal.reportTarget.List
		// A partial removal is assumed to delete only vm, so the other VMs of the group lose the tag.
		taggedObjects = slices.DeleteFunc(taggedObjects, func(o *inventory.Object) bool {
			return o == vm || !removal.isPartial && slices.Contains(groupVMs, o)
		})
		sim.deferredChecks = append(sim.deferredChecks, func() {
			sim.checkTagDeletion(s, removal, tag, vm, s.filterRemaining(taggedObjects))
		})
	}
}

// checkTagDeletion reports the deletion of tag with vm if it affects other objects or removal does not list the tag.
func (sim *simulation) checkTagDeletion(
	s *vCenterState, removal machineRemoval, tag *inventory.Tag, vm *inventory.Object,
	affectedObjects []*inventory.Object,
) {
	refersToTag := func(entry vsphere.TagEntry) bool {
		return findInventoryTag(s.VCenter, removal.machineGroup, entry) == tag
	}
	consequence := describeTagLoss(tag, affectedObjects)
	if !slices.ContainsFunc(removal.Entries, refersToTag) {
		consequence = ", which the manifest does not list" + consequence
	}
	if consequence == "" {
		return
	}
	node := removal.reportTarget.List
	if i := slices.IndexFunc(removal.reportTarget.Entries, refersToTag); i >= 0 {
		node = removal.reportTarget.Entries[i].Node
	}
	cause := removal.cause + " removes"
	if sim.isHypothetical {
		cause = "a future change will remove"
	} else if removal.isPartial {
		cause = removal.cause + " may remove"
	}
	sim.reportFinding(legacyDeleteRule, removal.reportTarget.Owner, node,
		"%s %q, and a legacy machine-controller then "+
			"DELETES tag %q of category %q from %s%s; detach the tag from that VM first",
		cause, vm.Path, tag.Name, tag.Category.Name, s, consequence)
}

// describeTagLoss returns a message suffix that lists the objects that lose the deleted tag, or "" if there are none.
func describeTagLoss(tag *inventory.Tag, affectedObjects []*inventory.Object) string {
	switch names := suggest.FormatList(inventory.ListPaths(affectedObjects)); {
	case len(affectedObjects) > 0 && tag.PathlessObjectCount > 0:
		return fmt.Sprintf(", so it is detached from %s, and from objects with no inventory path (%d)",
			names, tag.PathlessObjectCount)
	case len(affectedObjects) > 0:
		return ", so it is detached from " + names
	case tag.PathlessObjectCount > 0:
		return fmt.Sprintf(", so it is detached from objects with no inventory path (%d)", tag.PathlessObjectCount)
	}
	return ""
}
