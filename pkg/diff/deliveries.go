package diff

import (
	"cmp"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// deliveryMapping relates the Argo CD and Flux objects of the two sides of a change.
type deliveryMapping struct {
	before, after deliverySide
	// counterparts has the new version of each old delivery that remains, and isRemaining those new versions.
	counterparts map[*render.Delivery]*render.Delivery
	isRemaining  map[*render.Delivery]bool
	// isAbandoned has the new deliveries that are found only because their file is still there.
	isAbandoned map[*render.Delivery]bool
	roots       *rootMapping
}

// deliverySide is the deliveries of one side.
type deliverySide struct {
	// byID has, for each installation with that ID, the delivery that is nearest to the top.
	byID           map[string][]*render.Delivery
	all            []*render.Delivery
	isInstallation map[string]bool
	// readers has the deliveries that read each key.
	readers map[string][]*render.Delivery
}

func newDeliverySide(w *loader.Workspace) deliverySide {
	side := deliverySide{map[string][]*render.Delivery{}, nil, map[string]bool{}, map[string][]*render.Delivery{}}
	isListed := map[*render.Delivery]bool{}
	for _, unit := range w.Units {
		d := unit.Delivery
		if d == nil {
			continue
		}
		side.readers[unit.Key] = append(side.readers[unit.Key], d)
		for _, input := range unit.Inputs {
			side.readers[input.Key] = append(side.readers[input.Key], d)
		}
		if !isListed[d] {
			isListed[d] = true
			side.all = append(side.all, d)
			side.isInstallation[d.Installation] = true
		}
	}
	slices.SortStableFunc(side.all, func(a, b *render.Delivery) int { return countAncestors(a) - countAncestors(b) })
	for _, d := range side.all {
		if side.findDelivery(d) == nil {
			side.byID[d.ID] = append(side.byID[d.ID], d)
		}
	}
	return side
}

func countAncestors(d *render.Delivery) (count int) {
	for ; d.Parent != nil; d = d.Parent {
		count++
	}
	return count
}

// findDelivery returns the delivery of s with the ID and the installation of d, or nil.
func (s deliverySide) findDelivery(d *render.Delivery) *render.Delivery {
	for _, other := range s.byID[d.ID] {
		if other.Installation == d.Installation {
			return other
		}
	}
	return nil
}

func newDeliveryMapping(roots *rootMapping) *deliveryMapping {
	m := &deliveryMapping{
		before: newDeliverySide(roots.before.Workspace), after: newDeliverySide(roots.after.Workspace), roots: roots,
		counterparts: map[*render.Delivery]*render.Delivery{}, isRemaining: map[*render.Delivery]bool{},
		isAbandoned: map[*render.Delivery]bool{},
	}
	for _, d := range m.before.all { // a parent precedes its children
		current := cmp.Or(m.after.findDelivery(d), m.findMovedDelivery(d))
		switch {
		case current == nil:
		case m.hasAbandonedRoot(current) || m.isDeletedByOwner(d, current):
			isExistingRoot := roots.before.isRoot[current.Installation]
			m.isAbandoned[current] = current.Parent == nil && !isExistingRoot
		default:
			m.counterparts[d] = current
			m.isRemaining[current] = true
		}
	}
	return m
}

// findMovedDelivery returns a new delivery with the ID of d that has no old version in its own installation.
func (m *deliveryMapping) findMovedDelivery(d *render.Delivery) *render.Delivery {
	for _, other := range m.after.byID[d.ID] {
		if m.before.findDelivery(other) == nil {
			return other
		}
	}
	return nil
}

// isDeletedByOwner reports whether what delivered the object of old deletes it, although the new side has current.
func (m *deliveryMapping) isDeletedByOwner(old, current *render.Delivery) bool {
	if old.Parent == nil {
		leavesRoot := old.Installation != current.Installation && m.roots.after.isRoot[old.Installation]
		return leavesRoot && m.findDeliveryExemption(old) == ""
	}
	parent := m.counterparts[old.Parent]
	hasSameParent := parent != nil && current.Parent != nil && m.after.findDelivery(current.Parent) == parent
	return (!hasSameParent || isReinstalled(old.Parent, parent)) && m.findDeliveryExemption(old) == ""
}

// hasAbandonedRoot reports whether d, which may be nil, is or descends from an abandoned delivery.
func (m *deliveryMapping) hasAbandonedRoot(d *render.Delivery) bool {
	return d != nil && (m.isAbandoned[d] || m.hasAbandonedRoot(d.Parent))
}

// dropUndeliveredEntries returns the entries of each side, except those that are checked on their own only because no
// delivery reads them on that side, although one does on the other.
func (m *deliveryMapping) dropUndeliveredEntries(oldEntries, newEntries []loader.Entry) (_, _ []loader.Entry) {
	oldEntries = m.dropDefaultReleases(oldEntries)
	if len(m.before.all)+len(m.after.all) == 0 {
		return oldEntries, newEntries
	}
	// A top-level unit that both sides have may be applied by another tool.
	listUndeliveredKeys := func(entries []loader.Entry) map[string]bool {
		isUndelivered := map[string]bool{}
		for _, entry := range entries {
			isUndelivered[entry.Unit.Key] = isUndelivered[entry.Unit.Key] || entry.Unit.Delivery == nil
		}
		return isUndelivered
	}
	wasUndelivered, isUndelivered := listUndeliveredKeys(oldEntries), listUndeliveredKeys(newEntries)
	oldEntries = slices.DeleteFunc(slices.Clone(oldEntries), func(entry loader.Entry) bool {
		readers := m.after.readers[entry.Unit.Key]
		if entry.Unit.Delivery != nil || len(readers) == 0 || isUndelivered[entry.Unit.Key] {
			return false
		}
		// A new delivery may adopt objects that exist, but not a template without its values.
		isTemplate := entry.Unit.UsesDefaults || isUnreadable(entry) || entry.GetObject().HasUnknownValues()
		return isTemplate || slices.ContainsFunc(readers, func(d *render.Delivery) bool { return m.isRemaining[d] })
	})
	newEntries = slices.DeleteFunc(slices.Clone(newEntries), func(entry loader.Entry) bool {
		if entry.Unit.Delivery != nil {
			return m.hasAbandonedRoot(entry.Unit.Delivery)
		}
		return len(m.before.readers[entry.Unit.Key]) > 0 && !wasUndelivered[entry.Unit.Key]
	})
	return oldEntries, newEntries
}

// dropDefaultReleases returns oldEntries without the default rendering of each chart whose releases are now configured.
func (m *deliveryMapping) dropDefaultReleases(oldEntries []loader.Entry) []loader.Entry {
	isConfigured := map[string]bool{}
	for _, unit := range m.roots.after.Units {
		if unit.HasTemplates && !unit.UsesDefaults && unit.Delivery == nil {
			isConfigured[unit.Key] = true
		}
	}
	if len(isConfigured) == 0 {
		return oldEntries
	}
	return slices.DeleteFunc(slices.Clone(oldEntries), func(entry loader.Entry) bool {
		return entry.Unit.UsesDefaults && isConfigured[entry.Unit.Key]
	})
}

// splitMoves turns into a removal and an addition each of pairs whose old delivery deletes or abandons the object.
func (m *deliveryMapping) splitMoves(pairs []Pair) []Pair {
	for i, pair := range pairs {
		if pair.Before.Resource == nil || pair.After.Resource == nil || pair.Before.Unit.Delivery == nil || isUnreadable(pair.Before) {
			continue
		}
		old, current := pair.Before.Unit.Delivery, pair.After.Unit.Delivery
		isSameObject := current != nil && old.MayShareDestination(current) && getSubject(pair.Before) == getSubject(pair.After)
		isSameDelivery := isSameObject && m.after.findDelivery(current) == m.counterparts[old] && !isReinstalled(old, current)
		var removal *Removal
		if isSameDelivery || isSameObject && m.describeRemoval(pair.Before).IsRetained { // a new delivery adopts an orphan
			if removal = findRecreation(pair); removal == nil {
				continue
			}
		}
		pairs[i].Before = loader.Entry{}
		pairs = append(pairs, Pair{Before: pair.Before, Removal: removal})
	}
	return pairs
}

// findRecreation returns the removal of the object of pair if its delivery starts to recreate it, and otherwise nil.
func findRecreation(pair Pair) *Removal {
	findCause := func(entry loader.Entry) string {
		return entry.Unit.Delivery.Policy.FindRecreationCause(getOutermostResource(entry.Resource).GetObject().Root)
	}
	cause := findCause(pair.After)
	if cause == "" || findCause(pair.Before) != "" {
		return nil
	}
	return &Removal{Reason: "it is deleted and created again, because " + cause, IsEnforced: true}
}

// addOverriddenObjects gives an added object the old version of another one that its delivery has too, because Argo CD
// applies only one of them.
func addOverriddenObjects(pairs []Pair) {
	type objectKey struct {
		delivery *render.Delivery
		subject  finding.Subject
	}
	additions := map[objectKey]int{}
	getKey := func(entry loader.Entry) objectKey { return objectKey{entry.Unit.Delivery, getSubject(entry)} }
	for i, pair := range pairs {
		isDeliveredAddition := pair.Before.Resource == nil && pair.After.Unit.Delivery != nil
		if isDeliveredAddition && pair.After.GetObject().Wrapper == nil && hasName(pair.After) {
			additions[getKey(pair.After)] = i
		}
	}
	for _, pair := range pairs {
		if len(additions) == 0 || pair.Before.Resource == nil || pair.After.Resource == nil || pair.After.GetObject().Wrapper != nil {
			continue
		}
		if i, isOverridden := additions[getKey(pair.After)]; isOverridden {
			pairs[i].Before = pair.Before
		}
	}
}

func isReinstalled(old, current *render.Delivery) bool {
	count := min(len(old.Instance), len(current.Instance))
	return !slices.Equal(old.Instance[:count], current.Instance[:count])
}

// describeRemoval returns what happens to the top-level object of entry, which the new side does not deliver.
// It returns nil if nothing is known about that.
func (m *deliveryMapping) describeRemoval(entry loader.Entry) *Removal {
	object := getOutermostResource(entry.Resource).GetObject()
	d := entry.Unit.Delivery
	if d != nil {
		return m.describeDeliveredRemoval(d, object.Root)
	}
	if reason := m.roots.after.Loader.Tools.FindOptOut(entry.Unit.Unit, object.Root); reason != "" {
		return &Removal{Reason: reason, IsRetained: true}
	}
	return nil
}

func (m *deliveryMapping) describeDeliveredRemoval(d *render.Delivery, object manifest.Node) *Removal {
	var exemption string
	current := m.counterparts[d]
	removal := &Removal{}
	switch {
	case current == nil:
		removal = &Removal{Reason: d.Description + " is removed", Node: d.GetNameNode()}
		exemption = cmp.Or(m.findDeliveryExemption(d), d.Policy.FindCascadeExemption(object))
	case isReinstalled(d, current):
		removal.Reason = d.Description + " is uninstalled first, because its release name, namespace or chart name changes"
		removal.Node = current.GetNameNode()
		exemption = d.Policy.FindCascadeExemption(object)
	case !d.MayShareDestination(current):
		exemption = "the destination of " + d.Description + " changes"
	default:
		removal = &Removal{Reason: d.Description + " no longer delivers it", Node: current.GetNameNode()}
		exemption = current.Policy.FindPruneExemption(object)
	}
	if exemption != "" {
		return &Removal{Reason: exemption, IsRetained: true}
	}
	return removal
}

// findDeliveryExemption returns why the object of d, which the new side does not have, stays in the cluster, or "".
func (m *deliveryMapping) findDeliveryExemption(d *render.Delivery) string {
	reason := m.roots.after.Loader.Tools.FindOptOut(&render.Unit{}, d.Object)
	if d.Parent != nil {
		reason = ""
		if removal := m.describeDeliveredRemoval(d.Parent, d.Object); removal.IsRetained {
			reason = removal.Reason
		}
	}
	if reason == "" {
		return ""
	}
	return d.Description + " is not deleted: " + reason
}
