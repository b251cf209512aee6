package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

// destructionRuleNames are the rules that report nothing but the destruction of a cluster.
var destructionRuleNames = []string{rule.ClusterDestroyedName, "cluster-expires"}

// NewDestructionFilter returns a predicate for the findings that report the destruction of a cluster. Any rule about a
// change can be the only one to report that.
func (c Comment) NewDestructionFilter() func(*finding.Finding) bool {
	isDestroyed := map[finding.Subject]bool{}
	for _, impact := range c.Impacts {
		if impact.Effect == finding.EffectDestroy {
			isDestroyed[impact.Subject] = true
		}
	}
	return func(f *finding.Finding) bool {
		return slices.Contains(destructionRuleNames, f.Rule) ||
			isDestroyed[f.Subject] && !f.IsUnchecked && c.Catalog.FindRule(f.Rule).GetPhase() == rule.PhaseDiff
	}
}

// destruction is one item of the first section. name is short plain text, and text is a Markdown list item.
type destruction struct{ name, text string }

func (c Comment) newDestruction(subject finding.Subject, cluster, markdown string) destruction {
	name := cmp.Or(cluster, strings.TrimPrefix(subject.Namespace+"/"+subject.Name, "/"))
	delivery := c.formatPoolDelivery(zones.PoolKey{Subject: subject, Cluster: cluster})
	return destruction{name, "- **" + FormatCodeSpan(formatSubject(subject, cluster)) + "**" + delivery + "<br>" + markdown}
}

// listDestructions returns an item for each destroyed cluster, those that are accepted last, and for each of findings
// that does not belong to exactly one of them.
func (c Comment) listDestructions(findings []*finding.Finding) []destruction {
	findingsBySubject := map[finding.Subject][]*finding.Finding{}
	for _, f := range findings {
		findingsBySubject[f.Subject] = append(findingsBySubject[f.Subject], f)
	}
	var reported, accepted []destruction
	isListed := map[*finding.Finding]bool{}
	for _, impact := range c.Impacts {
		if impact.Effect != finding.EffectDestroy {
			continue
		}
		markdown := FormatMarkdownText(impact.Message)
		switch subjectFindings := findingsBySubject[impact.Subject]; len(subjectFindings) {
		case 0:
			accepted = append(accepted, c.newDestruction(impact.Subject, impact.Cluster, markdown+c.formatAcceptance(impact.Subject)))
			continue
		case 1:
			isListed[subjectFindings[0]] = true
			markdown = c.formatFinding(subjectFindings[0])
		}
		reported = append(reported, c.newDestruction(impact.Subject, impact.Cluster, markdown))
	}
	for _, f := range findings {
		if !isListed[f] {
			reported = append(reported, c.newDestruction(f.Subject, "", c.formatFinding(f)))
		}
	}
	return append(reported, accepted...)
}

// formatAcceptance says why the destruction of subject has no finding.
func (c Comment) formatAcceptance(subject finding.Subject) string {
	for _, waiver := range c.Waivers {
		if slices.ContainsFunc(waiver.Findings, func(f *finding.Finding) bool { return f.Subject == subject }) {
			return ". Accepted " + waiver.formatOrigin() + "."
		}
	}
	return ". Its finding is suppressed."
}

// buildDestructionBlocks lists a few destructions in full. Of more it lists the names, which fit for thousands of
// clusters, and folds the details.
func (c Comment) buildDestructionBlocks(findings []*finding.Finding) []*block {
	const maxDetailedCount, namesPerLine = 5, 20
	var names, texts []string
	for _, d := range c.listDestructions(findings) {
		names = append(names, FormatCodeSpan(d.name))
		texts = append(texts, d.text)
	}
	if len(texts) <= maxDetailedCount {
		return []*block{newBlock(rankDestruction, texts...)}
	}
	nameBlock, details := &block{suffix: "\n"}, &block{}
	for chunk := range slices.Chunk(names[1:], namesPerLine) {
		nameBlock.lines = append(nameBlock.lines, &line{text: "- " + strings.Join(chunk, ", "), itemCount: len(chunk)})
	}
	for _, text := range texts[1:] {
		details.lines = append(details.lines, &line{text: text, rank: rankFoldedError})
	}
	return []*block{newBlock(rankDestruction, texts[0]), nameBlock, details.foldLines("Details", "")}
}
