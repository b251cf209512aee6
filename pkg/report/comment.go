package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

// Comment formats the result of a diff as a Markdown comment for a pull request.
type Comment struct {
	diff.Result
	Catalog          *rule.Catalog
	FailureThreshold finding.Severity
	// HasFailed is true if the check fails regardless of the findings.
	HasFailed bool
	// ChangedZoneLayouts are the clusters whose zones change.
	ChangedZoneLayouts []*zones.Cluster
	// Blockers are the reasons, other than findings, why the check fails.
	Blockers []Blocker
	// Waivers have the findings that were removed from Findings.
	Waivers []Waiver
	// Notices are Markdown sentences about settings.
	Notices []string
	// GetLink, if set, returns the URL of a finding's location, or "".
	GetLink func(*finding.Finding) string
	// MaxBytes limits the size of the comment. 0 means no limit.
	MaxBytes int

	poolChanges         map[zones.PoolKey]zones.PoolChange
	checkedClusterCount int
}

// Blocker is a reason why a check fails. Outcome is a headline in plain text, and Detail is Markdown.
type Blocker struct{ Outcome, Detail string }

// OutcomeUnchecked is the headline of a change that cannot be evaluated.
const OutcomeUnchecked = "This change could not be checked"

// Waiver is a label that accepts findings. SetBy is the user who added it, or "" in a preview.
type Waiver struct {
	Label, SetBy string
	Findings     []*finding.Finding
}

// AddMachineCounts adds the pools and the number of clusters of comparison, from which c.Result was computed.
func (c *Comment) AddMachineCounts(comparison *diff.Comparison) {
	c.poolChanges = zones.FindPoolChanges(comparison, c.Impacts)
	c.checkedClusterCount = zones.CountClusters(comparison)
}

// AddBlocker fails the check.
func (c *Comment) AddBlocker(outcome, detail string) {
	c.HasFailed = true
	c.Blockers = append(c.Blockers, Blocker{outcome, detail})
}

// FormatStatus returns one line of plain text with the outcome and the numbers of findings.
func (c Comment) FormatStatus() string {
	s := SummarizeResult(c.Result.Result)
	return fmt.Sprintf("%s: %s, %s, %d not checked",
		c.formatOutcome(), FormatCount(s.ErrorCount, "error"), FormatCount(s.WarningCount, "warning"), s.UncheckedCount)
}

func (c Comment) formatOutcome() string {
	if c.countImpacts(finding.EffectDestroy) > 0 {
		return c.formatDestructionOutcome()
	}
	return cmp.Or(c.formatFailure(), c.formatSuccess())
}

// formatDestructionOutcome adds the reason for a failure if the destruction itself is accepted.
func (c Comment) formatDestructionOutcome() string {
	outcome := "This change destroys a cluster"
	if destroyedCount := c.countImpacts(finding.EffectDestroy); destroyedCount > 1 {
		outcome = "This change destroys " + FormatCount(destroyedCount, "cluster")
	}
	switch {
	case slices.ContainsFunc(c.Findings, c.NewDestructionFilter()):
		return outcome
	case c.formatFailure() != "":
		return outcome + " as intended, but does not pass"
	}
	return outcome + ", as intended"
}

// formatFailure returns why the change fails, or "" if it passes.
func (c Comment) formatFailure() string {
	isUncheckedError := func(f *finding.Finding) bool { return f.IsUnchecked && f.Severity == finding.Error }
	switch {
	case len(c.Blockers) > 0:
		return c.Blockers[0].Outcome
	case slices.ContainsFunc(c.Findings, isUncheckedError):
		return OutcomeUnchecked
	case finding.HasSeverityAtLeast(c.Findings, finding.Error):
		return "This change will be rejected or cause damage"
	case finding.HasSeverityAtLeast(c.Findings, cmp.Or(c.FailureThreshold, finding.Error)):
		return "This change does not pass"
	case c.HasFailed:
		return "This change could not be checked in full, which strictCoverage requires"
	}
	return ""
}

func (c Comment) formatSuccess() string {
	switch {
	case slices.ContainsFunc(c.Findings, c.NewDestructionFilter()):
		return "This change schedules the destruction of a cluster"
	case c.countImpacts(finding.EffectDelete) > 0:
		return "This change deletes machines"
	case c.countImpacts(finding.EffectReplace) > 0:
		return "This change replaces machines"
	case SummarizeResult(c.Result.Result).UncheckedCount > 0:
		return "Nothing that could be checked will be rejected"
	case !c.HasRelevantChange():
		return "No vSphere object changes"
	}
	return "Nothing will be rejected"
}

// countImpacts ignores the groups of machines that are scaled to 0.
func (c Comment) countImpacts(effect finding.Effect) (impactCount int) {
	for _, impact := range c.Impacts {
		if impact.Effect == effect && !impact.HasNoMachines {
			impactCount++
		}
	}
	return impactCount
}

func (c Comment) formatHeader() string {
	icon := "✅"
	switch {
	case c.formatFailure() != "":
		icon = "❌"
	case finding.HasSeverityAtLeast(c.Findings, finding.Warning) || slices.ContainsFunc(c.Impacts, finding.Impact.IsDestructive):
		icon = "⚠️"
	}
	return "### " + icon + " vzone: " + c.formatOutcome() + "\n"
}

func (c Comment) formatFooter(changeCount int) string {
	text := "Checked " + FormatCount(c.ObjectCount, "object")
	if c.poolChanges != nil {
		text = "Checked " + FormatCount(c.checkedClusterCount, "cluster") + " and " + FormatCount(c.ObjectCount, "object")
	}
	text += ". " + formatChangeSummary(c.Result, changeCount)
	return "\n---\n\n" + text + formatExistingCount(c.Result) + "\n"
}

// buildSections returns the sections that are not empty, in display order.
func (c Comment) buildSections(changeLines []string) []*section {
	findings := c.classifyFindings()
	var blockerLines, noticeLines []string
	for _, blocker := range c.Blockers {
		blockerLines = append(blockerLines, "- "+blocker.Detail)
	}
	for _, notice := range c.Notices {
		noticeLines = append(noticeLines, "- "+notice)
	}
	sections := []*section{
		{title: "Destruction", blocks: c.buildDestructionBlocks(findings.destructions)},
		{title: "Fix before merging", blocks: []*block{newBlock(rankNotice, blockerLines...)}},
		{title: "Errors", blocks: c.buildFindingBlocks(findings.errors, rankError, rankFoldedError)},
		{title: "Changes that could not be checked", blocks: c.buildFindingBlocks(findings.blocked, rankError, rankFoldedError)},
		{title: "Machines", blocks: c.buildMachineBlocks()},
		{title: "Tag safety", blocks: c.buildFindingBlocks(findings.tags, rankTag, rankFoldedError)},
		{title: "Warnings", blocks: c.buildFindingBlocks(findings.warnings, rankWarning, rankFolded)},
		{title: "Waivers, suppressions and settings", blocks: append(c.buildWaiverBlocks(), newBlock(rankNotice, noticeLines...))},
		{title: "Not checked", blocks: c.buildFindingBlocks(findings.unchecked, rankUnchecked, rankFolded)},
		{title: "Zones after this change", isCollapsed: true, blocks: []*block{newBlock(rankDiagram, c.formatDiagrams()...)}},
		{title: "Info", isCollapsed: true, blocks: c.buildFindingBlocks(findings.info, rankInfo, rankInfo)},
		{title: "Semantic changes", isCollapsed: true, blocks: []*block{newBlock(rankChange, changeLines...)}},
	}
	return slices.DeleteFunc(sections, func(s *section) bool { return s.countItems() == 0 })
}

// formatChanges omits the changes of kinds that do not concern vSphere.
func (c Comment) formatChanges() (lines []string) {
	for _, change := range c.Changes {
		if change.IsUnrelatedKind {
			continue
		}
		line := "- " + FormatCodeSpan(formatSubject(change.Subject, change.Cluster)) + " " + string(change.Type)
		if change.Path != "" {
			line += " " + FormatCodeSpan(change.Field) + ": " + FormatCodeSpan(describeValues(change))
		}
		lines = append(lines, line)
	}
	return lines
}

func (c Comment) formatDiagrams() (diagrams []string) {
	const maxDiagramCount, maxEdgeCount = 10, 400
	for _, cluster := range c.ChangedZoneLayouts[:min(len(c.ChangedZoneLayouts), maxDiagramCount)] {
		if chart := FormatMermaid([]*zones.Cluster{cluster}); strings.Count(chart, "\n") < maxEdgeCount {
			diagrams = append(diagrams, "```mermaid\n"+chart+"```")
		}
	}
	return diagrams
}

// FormatMarkdown returns the comment. If it would exceed MaxBytes, the least important lines are replaced by a count.
func (c Comment) FormatMarkdown() string {
	changeLines := c.formatChanges()
	sections := c.buildSections(changeLines)
	header, footer := c.formatHeader(), c.formatFooter(len(changeLines))
	selectVisibleLines(sections, cmp.Or(c.MaxBytes, math.MaxInt)-len(header)-len(footer))
	var out strings.Builder
	out.WriteString(header)
	for _, s := range sections {
		out.WriteString(s.formatMarkdown())
	}
	return out.String() + footer
}
