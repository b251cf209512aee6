package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

const (
	machineTableHeader = "| Pool | Before | After | Effect |\n| --- | --- | --- | --- |\n"
	maxUnfoldedRows    = 10
	maxLinesPerCell    = 6
)

// buildMachineBlocks returns a table with a row for each object that has impacts on machines, the worst first.
func (c Comment) buildMachineBlocks() []*block {
	var keys []zones.PoolKey
	impactsByKey := map[zones.PoolKey][]finding.Impact{}
	for _, impact := range c.Impacts {
		if impact.Effect == finding.EffectDestroy {
			continue // the first section has it
		}
		key := zones.PoolKey{Subject: impact.Subject, Cluster: impact.Cluster}
		if impactsByKey[key] == nil {
			keys = append(keys, key)
		}
		impactsByKey[key] = append(impactsByKey[key], impact)
	}
	var rows []string
	for _, key := range keys {
		rows = append(rows, c.formatPoolRow(key, impactsByKey[key]))
	}
	unfoldedCount := min(len(rows), maxUnfoldedRows)
	unfolded, folded := newBlock(rankMachines, rows[:unfoldedCount]...), newBlock(rankFolded, rows[unfoldedCount:]...)
	unfolded.prefix = machineTableHeader
	unfolded.suffix = "\n"
	folded.prefix = machineTableHeader
	return []*block{unfolded, folded.foldLines(fmt.Sprint(len(folded.lines), " more"), "")}
}

func (c Comment) formatPoolRow(key zones.PoolKey, impacts []finding.Impact) string {
	cells := []string{FormatCodeSpan(formatSubject(key.Subject, key.Cluster)) + c.formatPoolDelivery(key), "", "", ""}
	var summaries map[finding.Effect]string
	if change, isComputed := c.poolChanges[key]; isComputed {
		cells[1] = formatPoolCell(change.Before)
		cells[2] = formatPoolCell(change.After)
		summaries = summarizeEffects(change)
	}
	cells[3] = formatEffectCell(impacts, summaries)
	for i, cell := range cells {
		cells[i] = escapeTableCell(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// formatPoolDelivery names the Application or release of the object key, if it has one.
func (c Comment) formatPoolDelivery(key zones.PoolKey) string {
	if delivery := c.poolChanges[key].Delivery; delivery != "" {
		return " from " + FormatCodeSpan(delivery)
	}
	return ""
}

// summarizeEffects returns a short text for each effect whose messages would only repeat the cells of change.
func summarizeEffects(change zones.PoolChange) map[finding.Effect]string {
	isControlPlane := func(set vsphere.MachineSet) bool { return set.IsControlPlane }
	if !hasKnownMachines(change.Before) || !hasKnownMachines(change.After) ||
		slices.ContainsFunc(change.After.Sets, isControlPlane) || formatPoolCell(change.Before) == formatPoolCell(change.After) {
		return nil
	}
	summaries := map[finding.Effect]string{finding.EffectDelete: "", finding.EffectResize: "", finding.EffectCreate: ""}
	if change.Before.IsPresent && change.After.IsPresent && change.Before.Sets[0].Size != change.After.Sets[0].Size {
		summaries[finding.EffectNewMachinesOnly] = ": only new machines change"
	}
	return summaries
}

func hasKnownMachines(pool zones.Pool) bool {
	return !pool.IsPresent || !pool.IsUnknown && len(pool.Sets) > 0
}

// formatPoolCell returns, for each size of machine in pool, a line with the count and the size and one with the zones.
func formatPoolCell(pool zones.Pool) string {
	switch {
	case !pool.IsPresent:
		return "none"
	case pool.IsUnknown:
		return "unknown"
	}
	var sizes, lines []string
	setsBySize := map[string][]vsphere.MachineSet{}
	for _, set := range pool.Sets {
		size := formatMachineSize(set)
		if set.IsControlPlane {
			size = " control plane nodes" + size
		}
		if setsBySize[size] == nil {
			sizes = append(sizes, size)
		}
		setsBySize[size] = append(setsBySize[size], set)
	}
	for _, size := range sizes {
		lines = append(lines, "**"+formatTotalReplicas(setsBySize[size])+"**"+size)
		if zoneCounts := formatZoneCounts(setsBySize[size]); zoneCounts != "" {
			lines = append(lines, zoneCounts)
		}
	}
	return joinCellLines(lines)
}

func formatTotalReplicas(sets []vsphere.MachineSet) string {
	var total vsphere.MachineSet
	var maxReplicas int64
	for _, set := range sets {
		total.Replicas += set.Replicas
		maxReplicas += *cmp.Or(set.MaxReplicas, &set.Replicas)
	}
	if maxReplicas != total.Replicas {
		total.MaxReplicas = &maxReplicas
	}
	return formatReplicas(total)
}

func formatZoneCounts(sets []vsphere.MachineSet) string {
	var zoneNames, counts []string
	setsByZone := map[string][]vsphere.MachineSet{}
	for _, set := range sets {
		if set.Zone != "" && setsByZone[set.Zone] == nil {
			zoneNames = append(zoneNames, set.Zone)
		}
		setsByZone[set.Zone] = append(setsByZone[set.Zone], set)
	}
	for _, zone := range zoneNames {
		counts = append(counts, formatTotalReplicas(setsByZone[zone])+"&nbsp;in&nbsp;"+FormatCodeSpan(zone))
	}
	return strings.Join(counts, ", ")
}

// formatEffectCell returns a line for each of impacts, or one for all whose effect is in summaries.
func formatEffectCell(impacts []finding.Impact, summaries map[finding.Effect]string) string {
	var lines []string
	for _, impact := range impacts {
		text, isSummarized := summaries[impact.Effect]
		if !isSummarized {
			text = ": " + FormatMarkdownText(impact.Message)
		}
		lines = append(lines, "**"+impact.Effect.String()+"**"+text)
	}
	return joinCellLines(slices.Compact(lines))
}

func joinCellLines(lines []string) string {
	if omittedCount := len(lines) - maxLinesPerCell; omittedCount > 0 {
		lines = append(lines[:maxLinesPerCell], fmt.Sprintf("and %d more", omittedCount))
	}
	return strings.Join(lines, "<br>")
}
