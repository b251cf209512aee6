package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/explain"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// WriteExplanation writes page in the layout of `openshift-install explain`. If recursive is true, the fields are
// listed as a tree of names and types.
func WriteExplanation(out io.Writer, page explain.Page, recursive bool) error {
	t := newTerminal(out, Options{})
	t.writeLine("KIND:     ", EscapeTerminalText(page.Kind), "\nVERSION:  ", EscapeTerminalText(page.Version))
	t.writeLine("\nRESOURCE: <", EscapeTerminalText(page.Type), ">")
	t.writeFieldDetails("  ", page.Field)
	if page.Example != "" {
		t.writeLine("\nEXAMPLE:")
		t.writeIndentedText("  ", page.Example)
	}
	if len(page.Fields) > 0 {
		t.writeLine("\nFIELDS:")
	}
	for i, field := range page.Fields {
		if recursive {
			t.writeFieldTree("    ", field)
			continue
		}
		if i > 0 {
			t.writeLine()
		}
		t.writeLine("    ", formatFieldTitle(field))
		t.writeFieldDetails("      ", field)
		t.writeIndentedText("      ", field.ItemDescription)
	}
	return t.Flush()
}

func formatFieldTitle(field explain.Field) string {
	title := field.Name + " <" + field.Type + ">"
	if field.Required {
		title += " -required-"
	}
	return EscapeTerminalText(title)
}

func (t terminal) writeFieldTree(indent string, field explain.Field) {
	t.writeLine(indent, formatFieldTitle(field))
	for _, child := range field.Fields {
		t.writeFieldTree(indent+"  ", child)
	}
}

func (t terminal) writeFieldDetails(indent string, field explain.Field) {
	writeDetail := func(label, text string) {
		if text != "" {
			t.writeIndentedText(indent, label+text)
		}
	}
	values := make([]string, len(field.ValidValues))
	for i, value := range field.ValidValues {
		values[i] = string(value)
	}
	writeDetail("Default: ", string(field.Default))
	writeDetail("Format: ", field.Format)
	writeDetail("Valid Values: ", strings.Join(values, ","))
	writeDetail("", cmp.Or(field.Description, "<empty>"))
	writeDetail("Deprecated: use ", field.Replacement)
	writeDetail("Limits: ", strings.Join(field.Limits, "; "))
	writeDetail("Since: ", strings.Join(field.Releases, "; "))
	writeDetail("Can change later: ", field.Mutability)
	writeDetail("Rules: ", strings.Join(field.Rules, ", "))
}

func (t terminal) writeIndentedText(indent, text string) {
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", " ")
		t.writeLine(strings.TrimRight(indent+EscapeTerminalText(line), " "))
	}
}

// WriteRuleExplanation writes one rule's documentation.
func WriteRuleExplanation(out io.Writer, r *rule.Rule) error {
	t := newTerminal(out, Options{})
	t.writeLine("RULE:     ", r.Name, "\n")
	t.writeIndentedText("  ", strings.TrimSpace(r.Summary+"\n"+r.Detail)+"\n"+FormatRuleMetadata(r))
	t.writeLine("\nEXAMPLE (- triggers the rule, + does not):")
	t.writeIndentedText("  ", r.Example.FormatDiff())
	return t.Flush()
}
