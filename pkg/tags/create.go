package tags

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

const machineFailureSuffix = ", so the machines fail"

// simulatedVM is a VM with the tags that are attached to it at the current step of the simulation.
type simulatedVM struct {
	*inventory.Object
	attachedTags  []*inventory.Tag
	isInInventory bool
}

// simulateCreation attaches the tags of creation to one of its VMs. The result is the same for the other VMs.
func (sim *simulation) simulateCreation(creation machineCreation) {
	if len(creation.Entries) == 0 || sim.isLegacy(creation.machineGroup) && !creation.addsMachines {
		return
	}
	s := sim.getVCenter(creation.resource, creation.Server)
	if s == nil {
		return
	}
	if sim.isSynthetic {
		sim.reportFinding(notCheckedRule, creation.Owner, creation.List,
			"without --inventory it is unknown whether these tags exist, can be attached to a VM and are compatible")
	}
	vm := &simulatedVM{Object: &inventory.Object{Path: "a new VM", Type: inventory.VM}}
	groupVMs := s.filterRemaining(sim.owners.listGroupVMs(s.VCenter, creation.machineGroup))
	if creation.SuffixCount == 0 && len(groupVMs) == 1 && !sim.isLegacy(creation.machineGroup) {
		vm = &simulatedVM{
			Object:        groupVMs[0],
			attachedTags:  s.getSimulator().ListAttachedTags(groupVMs[0]),
			isInInventory: true,
		}
	}
	clusterTag := s.FindTag(s.FindCategory(inventory.GetClusterCategoryName(creation.Cluster)), creation.Cluster)
	if clusterTag != nil && creation.Controller == vsphere.MachineAPI && s.getSimulator().HasTag(clusterTag) {
		sim.attachTag(s, creation.machineGroup, clusterTag, vm)
	}
	for _, entry := range creation.Entries {
		var tag *inventory.Tag
		if sim.isLegacy(creation.machineGroup) {
			tag = sim.createTag(s, creation, entry)
		} else {
			tag = sim.resolveTag(s, creation.machineGroup, entry)
		}
		if tag != nil && sim.checkAttachment(s, creation.machineGroup, entry, tag, vm) {
			sim.attachTag(s, creation.machineGroup, tag, vm)
		}
	}
}

func (sim *simulation) attachTag(s *vCenterState, g machineGroup, tag *inventory.Tag, vm *simulatedVM) {
	sim.traceOperation(s, g.resource, "attach %s to %s", tag, vm.Path)
	s.getSimulator().AttachTag(tag, vm.Object)
	vm.attachedTags = append(vm.attachedTags, tag)
}

// checkAttachment reports the problems of attaching tag to vm, and returns false if vCenter would reject the
// attachment. vcsim enforces neither associable types nor cardinality.
func (sim *simulation) checkAttachment(
	s *vCenterState, g machineGroup, entry vsphere.TagEntry, tag *inventory.Tag, vm *simulatedVM,
) bool {
	if tag.IsClusterTag() && !isGroupClusterTag(tag, g.TagAssignment) {
		sim.reportFinding(otherClusterRule, g.Owner, entry.Node,
			"tag %q on %s identifies the resources of the cluster "+
				"with that ID, so destroying that cluster will also delete these VMs; remove the tag", tag.Name, s)
	}
	conflictIndex := slices.IndexFunc(vm.attachedTags, func(other *inventory.Tag) bool {
		return other.Category == tag.Category && other != tag
	})
	switch {
	case !tag.Category.CanTagType(inventory.VM):
		sim.reportFinding(notAssociableRule, g.Owner, entry.Node,
			"tag %q is in category %q, which on %s is only for %s"+machineFailureSuffix,
			tag.Name, tag.Category.Name, s, suggest.FormatList(tag.Category.AssociableTypes))
	case conflictIndex < 0 || !tag.Category.IsSingleCardinality || slices.Contains(vm.attachedTags, tag):
		return true
	case vm.isInInventory && slices.Contains(vm.Tags, vm.attachedTags[conflictIndex]):
		sim.reportFinding(cardinalityRule, g.Owner, entry.Node, "category %q on %s allows one tag, and %q has %q, "+
			"which no controller detaches, so attaching %q fails at every reconcile; detach it first",
			tag.Category.Name, s, vm.Path, vm.attachedTags[conflictIndex].Name, tag.Name)
	default:
		sim.reportFinding(cardinalityRule, g.Owner, entry.Node,
			"category %q on %s allows one tag, and %q is attached after %q"+machineFailureSuffix,
			tag.Category.Name, s, tag.Name, vm.attachedTags[conflictIndex].Name)
	}
	return false
}

// findInventoryTag returns the tag in v that entry refers to, or nil.
func findInventoryTag(v *inventory.VCenter, g machineGroup, entry vsphere.TagEntry) *inventory.Tag {
	if entry.ID.Text == "" {
		return v.FindTag(v.FindCategory(entry.Category.Text), entry.Name.Text)
	}
	// govmomi interprets an ID that is not a URN as a name. Only machine-controller accepts such an ID.
	tagsWithName := v.ListTagsByName(entry.ID.Text)
	if v.GetTag(entry.ID.Text) == nil && len(tagsWithName) > 0 && g.Controller == vsphere.MachineController {
		return tagsWithName[0]
	}
	return v.GetTag(entry.ID.Text)
}

// checkCategory reports a finding and returns false if entry names a category that is not on the vCenter.
func (sim *simulation) checkCategory(s *vCenterState, g machineGroup, entry vsphere.TagEntry) bool {
	if entry.Category.Text == "" || s.FindCategory(entry.Category.Text) != nil {
		return true
	}
	names := make([]string, min(len(s.Categories), suggest.MaxCandidates))
	for i := range names {
		names[i] = s.Categories[i].Name
	}
	name := entry.Category.GetRedactedText()
	sim.reportFinding(missingTagRule, g.Owner, entry.Node,
		"there is no category %q on %s, so the webhook rejects the object%s",
		name, s, suggest.FindNearestMatch(name, names).FormatHint())
	return false
}

// resolveTag returns the existing tag that entry refers to. Otherwise it reports the cause and returns nil.
func (sim *simulation) resolveTag(s *vCenterState, g machineGroup, entry vsphere.TagEntry) *inventory.Tag {
	tag := findInventoryTag(s.VCenter, g, entry)
	category := s.FindCategory(entry.Category.Text)
	switch {
	case !sim.checkCategory(s, g, entry):
	case tag != nil && s.getSimulator().HasTag(tag):
		return tag
	case tag != nil:
		sim.reportDeletedTag(s, g, entry, tag)
	case entry.ID.Text != "":
		sim.reportFinding(missingTagRule, g.Owner, entry.Node, "there is no tag %q on %s"+machineFailureSuffix+"%s",
			entry.ID.GetRedactedText(), s, sim.formatOtherVCenterHint(s, entry.ID.Text))
	case category != nil && entry.Name.Text != "":
		name := entry.Name.GetRedactedText()
		sim.reportFinding(missingTagRule, g.Owner, entry.Node,
			"there is no tag %q in category %q on %s, and no controller creates it"+machineFailureSuffix+"%s",
			name, category.Name, s, suggest.FormatChoices(name, inventory.ListTagNames(category.Tags)))
	}
	return nil
}

// formatOtherVCenterHint returns a message suffix that names the tag with the given id on another vCenter, or "".
func (sim *simulation) formatOtherVCenterHint(s *vCenterState, id string) string {
	for _, v := range sim.Inventory.VCenters {
		if tag := v.GetTag(id); tag != nil {
			hint := "; that is the ID of " + suggest.FormatList([]string{tag.Name}) + " on " + v.Server
			localTag := s.FindTag(s.FindCategory(tag.Category.Name), tag.Name)
			if localTag != nil && localTag.ID != "" {
				hint += ", and here its ID is " + localTag.ID
			}
			return hint
		}
	}
	return ""
}

func (sim *simulation) reportDeletedTag(s *vCenterState, g machineGroup, entry vsphere.TagEntry, tag *inventory.Tag) {
	sim.reportFinding(missingTagRule, g.Owner, entry.Node,
		"this change deletes tag %q of category %q on %s, so the machines then fail", tag.Name, tag.Category.Name, s).
		AddRelated(s.deletionNodes[tag], "the deletion")
}

// checkDeletedTags reports the entries of the unchanged group g whose tags the change deletes.
func (sim *simulation) checkDeletedTags(g machineGroup) {
	s := sim.vCenters[sim.Inventory.FindVCenter(g.Server.Text)]
	if s == nil || sim.isLegacy(g) {
		return
	}
	for _, entry := range g.Entries {
		if tag := findInventoryTag(s.VCenter, g, entry); s.deletionNodes[tag].GetDocument() != nil {
			sim.reportDeletedTag(s, g, entry, tag)
		}
	}
}

// createTag creates the tag of entry as a legacy machine-controller does. If that fails, it returns nil.
func (sim *simulation) createTag(s *vCenterState, creation machineCreation, entry vsphere.TagEntry) *inventory.Tag {
	const advice = "; machine-controller v1.56.0 and later attach an existing tag"
	category := s.FindCategory(entry.Category.Text)
	if entry.ID.Text != "" {
		sim.reportFinding(legacyCreateRule, creation.Owner, entry.Node,
			"a legacy machine-controller does not support id, and rejects the object; set name and categoryID")
		return nil
	}
	if !sim.checkCategory(s, creation.machineGroup, entry) || category == nil || entry.Name.Text == "" {
		return nil
	}
	sim.traceOperation(s, creation.resource, "create %s/%s", category.Name, entry.Name.GetRedactedText())
	tag := s.getSimulator().CreateTag(s.VCenter, category, entry.Name.Text)
	if tag == nil {
		sim.reportFinding(legacyCreateRule, creation.Owner, entry.Node,
			"a legacy machine-controller creates tag %q in category %q, "+
				"which already exists on %s"+machineFailureSuffix+advice,
			entry.Name.GetRedactedText(), category.Name, s)
	} else if creation.Replicas > 1 && s.getSimulator().CreateTag(s.VCenter, category, entry.Name.Text) == nil {
		sim.reportFinding(legacyCreateRule, creation.Owner, entry.Node,
			"a legacy machine-controller creates tag %q in category %q "+
				"for each of %d machines, so all but the first fail"+advice,
			entry.Name.GetRedactedText(), category.Name, creation.Replicas)
	}
	return tag
}
