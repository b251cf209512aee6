package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// RuleFormats are the ways to write the catalogue of rules, by name.
var RuleFormats = map[string]func(io.Writer, *rule.Catalog) error{"text": ruleTable, "json": ruleJSON, "markdown": ruleManual}

func ruleTable(out io.Writer, catalog *rule.Catalog) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "RULE\tSEVERITY\tFINDS")
	for _, r := range catalog.Rules {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", r.Name, r.Severity, r.Summary)
	}
	return table.Flush()
}

// RuleDescription is a rule as JSON shows it.
type RuleDescription struct {
	Name     string           `json:"name"`
	Severity finding.Severity `json:"severity"`
	Enforcer rule.Enforcer    `json:"enforcedBy"`
	Summary  string           `json:"summary"`
	Detail   string           `json:"detail,omitempty"`
	Example  string           `json:"example"`
}

// DescribeRule returns a rule as JSON shows it.
func DescribeRule(r *rule.Rule) RuleDescription {
	return RuleDescription{r.Name, r.Severity, r.Enforcer, r.Summary, r.Detail, r.Example.FormatDiff()}
}

func ruleJSON(out io.Writer, catalog *rule.Catalog) error {
	var rules []RuleDescription
	for _, r := range catalog.Rules {
		rules = append(rules, DescribeRule(r))
	}
	return WriteJSON(out, map[string][]RuleDescription{"rules": rules})
}

const manualHead = `# Rules

<!-- Made by ` + "`make docs`" + ` from the rules themselves. -->

An **error** will stop you, or destroy what you did not mean to. A **warning** is accepted and likely
goes wrong later. **Info** is a note. Each rule names its highest severity and who meets the fault
upstream. In the examples, lines with ` + "`-`" + ` draw the finding and lines with ` + "`+`" + ` do not; the tests run both.`

func ruleManual(out io.Writer, catalog *rule.Catalog) error {
	t := newTerminal(out, Options{})
	t.line(manualHead)
	for _, family := range catalog.Families {
		if len(family.Rules) > 0 {
			t.line("\n## ", family.Title)
		}
		for _, r := range family.Rules {
			t.line("\n### ", r.Name, "\n\n", FormatRuleMetadata(r), "\n\n", strings.TrimSpace(r.Summary+" "+r.Detail), "\n\n```diff\n", r.Example.FormatDiff(), "```")
		}
	}
	return t.Flush()
}

// FormatRuleMetadata says in a line how severe a rule is, who enforces it and which command runs it.
func FormatRuleMetadata(r *rule.Rule) string {
	return fmt.Sprintf("Severity: %s. Enforced by: %s. Command: `%s`.", r.Severity, r.Enforcer, r.GetPhase())
}
