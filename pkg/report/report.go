// Package report formats results as text, JSON, SARIF, JUnit, GitHub annotations, GitLab Code Quality and Markdown.
package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// Options are the inputs of a format other than the result.
type Options struct {
	Catalog *rule.Catalog
	// ComputeTextEdits returns the edits of a fix, or nil if they must not be shown.
	ComputeTextEdits func(*finding.Fix) []finding.TextEdit
	UseColor         bool
	// FailureThreshold is the minimum severity that fails the run.
	FailureThreshold finding.Severity
	Version          string
	// Comparison is what a diff result was computed from. Without it, Markdown has no machine counts.
	Comparison *diff.Comparison
}

// Format writes the result of a check.
type Format func(io.Writer, finding.Result, Options) error

// Formats has the output formats of findings by name.
var Formats = map[string]Format{
	"text":   WriteText,
	"json":   WriteJSONFindings,
	"sarif":  WriteSARIF,
	"junit":  WriteJUnit,
	"github": WriteGitHubAnnotations,
	"gitlab": WriteCodeQuality,
}

// Summary has the counts of a result.
type Summary struct {
	ObjectCount     int `json:"objects"`
	FileCount       int `json:"files"`
	OtherFileCount  int `json:"otherFiles"`
	ErrorCount      int `json:"errors"`
	WarningCount    int `json:"warnings"`
	InfoCount       int `json:"notes"`
	UncheckedCount  int `json:"notChecked"`
	SuppressedCount int `json:"suppressed"`
	BaselineCount   int `json:"inBaseline"`
}

// SummarizeResult counts the findings of result. An unchecked finding is not included in InfoCount.
func SummarizeResult(result finding.Result) Summary {
	s := Summary{
		ObjectCount: result.ObjectCount, FileCount: result.FileCount, OtherFileCount: result.OtherFileCount,
		SuppressedCount: result.SuppressedCount, BaselineCount: result.BaselineCount,
	}
	for _, f := range result.Findings {
		if f.IsUnchecked {
			s.UncheckedCount++
		}
		switch {
		case f.Severity == finding.Error:
			s.ErrorCount++
		case f.Severity == finding.Warning:
			s.WarningCount++
		case !f.IsUnchecked:
			s.InfoCount++
		}
	}
	return s
}

// FormatCounts returns the finding counts as a comma-separated list.
func (s Summary) FormatCounts() string {
	text := fmt.Sprintf("%s, %s, %d info, %d not checked",
		FormatCount(s.ErrorCount, "error"), FormatCount(s.WarningCount, "warning"), s.InfoCount, s.UncheckedCount)
	if s.SuppressedCount > 0 {
		text += fmt.Sprintf(", %d suppressed", s.SuppressedCount)
	}
	if s.BaselineCount > 0 {
		text += fmt.Sprintf(", %d in the baseline", s.BaselineCount)
	}
	return text
}

func (s Summary) String() string {
	text := fmt.Sprintf("Checked %s in %s: %s.",
		FormatCount(s.ObjectCount, "object"), FormatCount(s.FileCount, "file"), s.FormatCounts())
	if s.OtherFileCount > 0 {
		text += fmt.Sprintf(" Skipped %s with no supported kind.", FormatCount(s.OtherFileCount, "file"))
	}
	return text
}

// FormatCount returns n followed by noun, which is pluralized unless n is 1.
func FormatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// PrintDiagnostic writes text, which is not part of a result, to out with each line escaped.
func PrintDiagnostic(out io.Writer, text string) {
	for line := range strings.Lines(text) {
		_, _ = fmt.Fprintln(out, EscapeTerminalText(strings.TrimSuffix(line, "\n")))
	}
}

// EscapeTerminalText escapes untrusted text for one line of a terminal or CI log, so that it cannot move the cursor,
// reorder text or issue a workflow command.
func EscapeTerminalText(text string) string {
	if strings.ContainsFunc(text, isControlRune) {
		var escaped strings.Builder
		for _, r := range text {
			if isControlRune(r) {
				escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			} else {
				escaped.WriteRune(r)
			}
		}
		text = escaped.String()
	}
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", ": :", 1)
	}
	return strings.ReplaceAll(text, "##[", "## [")
}

// isControlRune reports whether r is a control or format character, or a line or paragraph separator.
func isControlRune(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}
