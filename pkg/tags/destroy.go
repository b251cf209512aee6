package tags

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// teardownSimulation simulates the teardown of a cluster on one vCenter.
type teardownSimulation struct {
	*simulation
	teardown
	vCenter *vCenterState
	infraID string
}

func (sim *simulation) simulateTeardown(t teardown) {
	if t.InfraID.IsEmpty() {
		sim.reportFinding(notCheckedRule, t.resource, t.InfraID,
			"the files do not contain the cluster's infrastructure ID, "+
				"so the objects that its destroy deletes are unknown")
		return
	}
	if sim.isSynthetic && !sim.isHypothetical {
		sim.reportFinding(notCheckedRule, t.resource, t.InfraID,
			"without --inventory it is unknown which other objects "+
				"tag %q is attached to, and the destroy deletes them all", t.InfraID)
	}
	var visitedVCenters []*vCenterState
	for _, server := range t.Servers {
		if s := sim.getVCenter(t.resource, server); s != nil && !slices.Contains(visitedVCenters, s) {
			visitedVCenters = append(visitedVCenters, s)
			teardownSimulation{sim, t, s, t.InfraID.GetText()}.destroyCluster()
		}
	}
}

func (d teardownSimulation) reportProblem(findingRule *rule.Rule, format string, args ...any) {
	prefix := "destroying the cluster "
	if d.isHypothetical {
		prefix = "when it is deleted, destroying the cluster "
	}
	d.reportFinding(findingRule, d.resource, d.InfraID, prefix+format, args...)
}

func (d teardownSimulation) destroyCluster() {
	s := d.vCenter
	category := s.FindCategory(inventory.GetClusterCategoryName(d.infraID))
	if tag := d.findClusterTag(category); tag != nil {
		taggedObjects := s.filterRemaining(s.getSimulator().ListAttachedObjects(tag))
		d.deleteVMs(tag, taggedObjects)
		d.deleteFolders(taggedObjects)
		d.traceOperation(s, d.resource, "delete %s", tag)
		s.getSimulator().DeleteTag(tag)
		s.deletionNodes[tag] = d.InfraID
	}
	if category != nil && !s.deletedCategories[category] {
		d.deleteCategory(category)
	}
}

// findClusterTag returns the tag that the destroy should select, or nil. The installer looks up the tag by name only,
// so each tag with that name outside category is reported.
func (d teardownSimulation) findClusterTag(category *inventory.Category) (clusterTag *inventory.Tag) {
	s := d.vCenter
	candidates := slices.DeleteFunc(slices.Clone(s.ListTagsByName(d.infraID)), func(tag *inventory.Tag) bool {
		return !s.getSimulator().HasTag(tag)
	})
	for _, tag := range candidates {
		if tag.Category == category {
			clusterTag = tag
			continue
		}
		taggedObjects := s.filterRemaining(s.getSimulator().ListAttachedObjects(tag))
		isClusterObject := func(o *inventory.Object) bool { return d.owners.isClusterVM(o, d.infraID) }
		if len(candidates) == 1 && slices.ContainsFunc(taggedObjects, isClusterObject) {
			return tag // the cluster was tagged manually
		}
		vmDescription := ""
		if len(taggedObjects) > 0 {
			vmDescription = " with the VMs among " + suggest.FormatList(inventory.ListPaths(taggedObjects))
		}
		d.reportProblem(ambiguousTagRule, "finds its tag by name only, and could select tag %q of category %q on %s "+
			"and delete it%s; rename that tag first", tag.Name, tag.Category.Name, s, vmDescription)
	}
	return clusterTag
}

func (d teardownSimulation) deleteVMs(tag *inventory.Tag, taggedObjects []*inventory.Object) {
	var foreignVMs []*inventory.Object
	for _, vm := range taggedObjects {
		if vm.Type != inventory.VM {
			continue
		}
		d.traceOperation(d.vCenter, d.resource, "destroy %s", vm.Path)
		d.vCenter.destroyedObjects[vm] = true
		if !d.owners.isClusterVM(vm, d.infraID) {
			foreignVMs = append(foreignVMs, vm)
		}
	}
	if len(foreignVMs) > 0 {
		d.reportProblem(foreignVMRule,
			"DELETES every VM with tag %q on %s, and these do not belong to the cluster: %s; "+
				"detach the tag from them first",
			tag.Name, d.vCenter, suggest.FormatList(inventory.ListPaths(foreignVMs)))
	}
}

func (d teardownSimulation) deleteFolders(taggedObjects []*inventory.Object) {
	// Reverse path order visits subfolders before their parents, which matches the result of the installer's retries.
	for _, folder := range slices.Backward(taggedObjects) {
		if folder.Type != inventory.Folder {
			continue
		}
		if remainingObjects := d.vCenter.filterRemaining(folder.Children); len(remainingObjects) > 0 {
			d.reportProblem(destroyStallsRule, "stops at folder %q on %s, which has tag %q and still contains %s, "+
				"and retries indefinitely; move those objects first",
				folder.Path, d.vCenter, d.infraID, suggest.FormatList(inventory.ListPaths(remainingObjects)))
		} else {
			d.traceOperation(d.vCenter, d.resource, "destroy %s", folder.Path)
		}
		d.vCenter.destroyedObjects[folder] = true // avoids a second finding for each parent folder
	}
}

func (d teardownSimulation) deleteCategory(category *inventory.Category) {
	s := d.vCenter
	for _, tag := range category.Tags {
		if s.getSimulator().HasTag(tag) {
			taggedObjects := s.getSimulator().ListAttachedObjects(tag)
			s.deletionNodes[tag] = d.InfraID
			d.deferredChecks = append(d.deferredChecks, func() {
				d.reportProblem(destroyDeletesTagRule,
					"deletes category %q on %s, including tag %q%s; create that tag in another category",
					category.Name, s, tag.Name, describeTagLoss(tag, s.filterRemaining(taggedObjects)))
			})
		}
	}
	d.traceOperation(s, d.resource, "delete category %s", category.Name)
	s.getSimulator().DeleteCategory(category)
	s.deletedCategories[category] = true
}
