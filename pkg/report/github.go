package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
)

var (
	workflowLevels = map[finding.Severity]string{
		finding.Error: "error", finding.Warning: "warning", finding.Info: "notice",
	}
	workflowMessageEscaper  = strings.NewReplacer("%", "%25", "\n", "%0A")
	workflowPropertyEscaper = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// WriteGitHubAnnotations writes the findings as workflow commands, which Actions shows as annotations.
func WriteGitHubAnnotations(out io.Writer, result finding.Result, _ Options) error {
	t := newTerminal(out, Options{})
	for _, f := range result.Findings {
		location := f.Location
		t.writeLine(fmt.Sprintf("::%s file=%s,line=%d,col=%d,endColumn=%d,title=%s::%s",
			workflowLevels[f.Severity], workflowPropertyEscaper.Replace(EscapeTerminalText(location.File)),
			location.Line, location.Column, location.GetEndColumn(), f.Rule,
			workflowMessageEscaper.Replace(FormatFullMessage(f))))
	}
	t.writeLine(SummarizeResult(result).String())
	return t.Flush()
}

// FormatFullMessage returns the message of f, followed by a line for each related location.
func FormatFullMessage(f *finding.Finding) string {
	lines := []string{EscapeTerminalText(f.Message)}
	for _, related := range f.RelatedLocations {
		lines = append(lines, formatPosition(related.Location.Position)+" "+EscapeTerminalText(related.Message))
	}
	return strings.Join(lines, "\n")
}
