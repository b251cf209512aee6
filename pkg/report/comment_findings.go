package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// maxUnfoldedFindings is the number of findings of one rule up to which all are shown.
const maxUnfoldedFindings = 3

// findingsBySection has each finding of a comment in exactly one field.
type findingsBySection struct {
	destructions, errors, blocked, tags, warnings, unchecked, info []*finding.Finding
}

func (c Comment) isTagFinding(f *finding.Finding) bool {
	return !f.IsUnchecked && c.Catalog.FindRule(f.Rule).GetPhase() == rule.PhaseTags
}

// SeparateSubjects gives each object its own finding about the change, where several share one. Each can then be
// listed and waived by name.
func (c *Comment) SeparateSubjects() {
	var findings []*finding.Finding
	for _, f := range c.Findings {
		findings = append(findings, f)
		if f.IsUnchecked || c.Catalog.FindRule(f.Rule).GetPhase() != rule.PhaseDiff {
			continue
		}
		for _, subject := range f.OtherSubjects {
			other := *f
			other.Subject = subject
			other.OtherSubjects = nil
			other.RelatedLocations = slices.Clone(f.RelatedLocations)
			findings = append(findings, &other)
		}
	}
	c.Findings = findings
}

func (c Comment) classifyFindings() (sections findingsBySection) {
	isDestruction := c.NewDestructionFilter()
	for _, f := range finding.SortBySeverity(c.Findings) {
		target := &sections.info
		switch {
		case isDestruction(f):
			target = &sections.destructions
		case f.IsUnchecked && f.Severity == finding.Error:
			target = &sections.blocked
		case f.IsUnchecked:
			target = &sections.unchecked
		case c.isTagFinding(f):
			target = &sections.tags
		case f.Severity == finding.Error:
			target = &sections.errors
		case f.Severity == finding.Warning:
			target = &sections.warnings
		}
		*target = append(*target, f)
	}
	return sections
}

// buildFindingBlocks groups findings by rule. Of a large group it shows the first, and folds the others under it.
func (c Comment) buildFindingBlocks(findings []*finding.Finding, visibleRank, foldedRank rank) (blocks []*block) {
	var ruleNames []string
	linesByRule := map[string][]string{}
	for _, f := range findings {
		if linesByRule[f.Rule] == nil {
			ruleNames = append(ruleNames, f.Rule)
		}
		linesByRule[f.Rule] = append(linesByRule[f.Rule], "- "+c.formatFinding(f))
	}
	for _, name := range ruleNames {
		lines := linesByRule[name]
		if len(lines) <= maxUnfoldedFindings {
			blocks = append(blocks, newBlock(visibleRank, lines...))
			continue
		}
		summary := fmt.Sprintf("%d more from <code>%s</code>", len(lines)-1, name)
		blocks = append(blocks, newBlock(visibleRank, lines[0]), newBlock(foldedRank, lines[1:]...).foldLines(summary, "  "))
	}
	return blocks
}

// buildWaiverBlocks returns a line for each waiver, with its findings folded under it.
func (c Comment) buildWaiverBlocks() (blocks []*block) {
	for _, waiver := range c.Waivers {
		details := newBlock(rankFoldedError)
		for _, f := range waiver.Findings {
			details.lines = append(details.lines, &line{text: "- " + c.formatFinding(f), rank: rankFoldedError})
		}
		blocks = append(blocks, newBlock(rankNotice, "- **Waived** "+waiver.formatOrigin()+":"),
			details.foldLines(FormatCount(len(waiver.Findings), "finding"), "  "))
	}
	return blocks
}

func (w Waiver) formatOrigin() string {
	text := "by the label " + FormatCodeSpan(w.Label)
	if w.SetBy != "" {
		text += ", which " + FormatCodeSpan(w.SetBy) + " set"
	}
	return text
}

// formatFinding returns the text of a list item, with a nested item for each related location.
func (c Comment) formatFinding(f *finding.Finding) string {
	location := FormatCodeSpan(formatFileLine(f.Location.Position))
	if c.GetLink != nil && c.GetLink(f) != "" {
		location = "[" + location + "](" + c.GetLink(f) + ")"
	}
	if c.isTagFinding(f) {
		location = "**" + f.Severity.String() + "** " + location
	}
	var text strings.Builder
	text.WriteString(location + formatDelivery(f) + " " + FormatFindingMarkdown(f))
	for _, related := range f.RelatedLocations {
		text.WriteString("\n  - " + FormatCodeSpan(formatFileLine(related.Location.Position)) + " " +
			FormatMarkdownText(related.Message))
	}
	return text.String()
}

// formatDelivery names the Application or release that f was found in, unless f already does.
func formatDelivery(f *finding.Finding) string {
	if !f.IsDelivered() {
		return ""
	}
	description := f.Roots[0].Description
	hasDescription := func(related finding.RelatedLocation) bool { return strings.Contains(related.Message, description) }
	if strings.Contains(f.Message, description) || slices.ContainsFunc(f.RelatedLocations, hasDescription) {
		return ""
	}
	return " in " + FormatCodeSpan(description) + ":"
}

// FormatFindingMarkdown returns the message of f with a link to its rule.
func FormatFindingMarkdown(f *finding.Finding) string {
	return fmt.Sprintf("%s ([%s](%s))", FormatMarkdownText(f.Message), f.Rule, GetRuleURL(f.Rule))
}

func formatFileLine(position manifest.Position) string {
	return fmt.Sprintf("%s:%d", position.File, position.Line)
}
