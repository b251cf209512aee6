package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// ReportImpact records an effect of the change to p.Resource on machines.
func (p *Pass) ReportImpact(effect finding.Effect, format string, args ...any) {
	p.Impacts = append(p.Impacts, finding.Impact{
		Subject: p.Resource.GetObject().GetSubject(), Effect: effect, Message: fmt.Sprintf(format, args...),
	})
}

// FormatRejection returns the message suffix for an update that enforcer rejects. Unless p.IsLive is true, the suffix
// is conditional, because files do not show whether the object was applied.
func (p *Pass) FormatRejection(enforcer string) string {
	if p.IsLive {
		return ", so " + enforcer + " rejects the update"
	}
	return ", so " + enforcer + " rejects the update if the object already exists"
}

// ListDifferences compares before and after, two values of p.Resource, at the path keys.
func (p *Pass) ListDifferences(before, after *manifest.Value, keys ...string) []schema.Difference {
	object := p.Resource.GetObject()
	fieldSchema := object.Type.Versions[0].GetSchema()
	for _, key := range keys {
		fieldSchema = fieldSchema.GetChild(key)
	}
	differences := fieldSchema.CompareValues(before.Get(keys...), after.Get(keys...), object.Root.Get(keys...))
	for i, d := range differences {
		differences[i].Field = strings.TrimSuffix(strings.Replace(keys[len(keys)-1]+"."+d.Field, ".[", "[", 1), ".")
	}
	return differences
}

// ReportImmutableChanges reports each difference at the path keys as an update that enforcer rejects.
func (p *Pass) ReportImmutableChanges(before, after *manifest.Value, enforcer, advice string, keys ...string) {
	const maxFindingCount = 10
	differences := p.ListDifferences(before, after, keys...)
	for _, d := range differences[:min(len(differences), maxFindingCount)] {
		p.ReportFinding(d.Node, "%s, but %s cannot change%s%s",
			DescribeDifference(d), strings.Join(keys, "."), p.FormatRejection(enforcer), advice)
	}
}

// DescribeDifference returns a clause that describes d, such as "cpus changes from 4 to 8".
func DescribeDifference(d schema.Difference) string {
	keyPath := d.Field
	if strings.HasSuffix(d.Field, "]") {
		keyPath, _, _ = strings.Cut(d.Field, "[") // an item name may contain dots
	}
	name := d.Field[strings.LastIndexByte(keyPath, '.')+1:]
	switch {
	case d.IsReordered:
		return name + " is reordered"
	case d.Before == nil:
		return name + " is added"
	case d.After == nil:
		return name + " is removed"
	case d.Before.Kind >= manifest.List || d.After.Kind >= manifest.List || d.Before.Equal(d.After):
		return name + " changes"
	}
	return fmt.Sprintf("%s changes from %s to %s", name, d.Before.FormatFlowYAML(), d.After.FormatFlowYAML())
}

// ReportReplicaImpact records a resize of subject if the replica counts before and after differ.
func (p *Pass) ReportReplicaImpact(subject string, before, after int64) {
	if before != after {
		p.ReportImpact(finding.EffectResize, "%s goes from %d to %s", subject, before, FormatMachineCount(after))
	}
}

// ReportTagImpact records which tags the machines named by subject gain and lose.
func (p *Pass) ReportTagImpact(subject string, before, after []string) {
	reportDifference := func(verb string, tags, excludedTags []string) {
		tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
			return slices.Contains(excludedTags, tag)
		})
		if len(tags) > 0 {
			p.ReportImpact(finding.EffectRetag, "%s %s %s", subject, verb, strings.Join(tags, ", "))
		}
	}
	reportDifference("gain", after, before)
	reportDifference("lose", before, after)
}

// FormatMachineCount returns count followed by "machine" or "machines".
func FormatMachineCount(count int64) string {
	if count == 1 {
		return "1 machine"
	}
	return fmt.Sprintf("%d machines", count)
}

// ReportMachineImpact is ReportImpact for a group of machines, which hasMachines unless it is scaled to 0.
func (p *Pass) ReportMachineImpact(effect finding.Effect, hasMachines bool, format string, args ...any) {
	object := p.Resource.GetObject()
	if slices.ContainsFunc(object.GetExtras().UnknownValues, object.GetSpec("replicas").IsInSubtree) {
		if !slices.ContainsFunc(p.Impacts, func(impact finding.Impact) bool { return impact.Effect == effect }) {
			p.ReportImpact(effect, "its machines, whose number is unknown, are %sd", effect)
		}
		return
	}
	p.ReportImpact(effect, format, args...)
	p.Impacts[len(p.Impacts)-1].HasNoMachines = !hasMachines
}

// ClusterDestroyedName is the rule that reports an impact with [finding.EffectDestroy] that no other rule reports.
const ClusterDestroyedName = "cluster-destroyed"
