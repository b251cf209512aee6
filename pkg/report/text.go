package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// color is the SGR parameter of an ANSI escape sequence.
type color string

const (
	bold   color = "1"
	faint  color = "2"
	red    color = "1;31"
	green  color = "1;32"
	yellow color = "1;33"
	cyan   color = "1;36"
)

var severityColors = map[finding.Severity]color{finding.Error: red, finding.Warning: yellow, finding.Info: cyan}

// terminal writes lines of text, optionally in color. Flush returns the first write error.
type terminal struct {
	*bufio.Writer
	isColored bool
}

func newTerminal(out io.Writer, options Options) terminal {
	return terminal{bufio.NewWriterSize(out, outputBufferBytes), options.UseColor}
}

func (t terminal) writeLine(parts ...string) {
	for _, part := range parts {
		_, _ = t.WriteString(part)
	}
	_ = t.WriteByte('\n')
}

func (t terminal) applyColor(c color, text string) string {
	if !t.isColored {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// WriteText writes each finding as file:line:column with an excerpt, and then the counts.
func WriteText(out io.Writer, result finding.Result, options Options) error {
	t := newTerminal(out, options)
	t.writeFindings(result.Findings)
	t.writeLine(t.applyColor(bold, SummarizeResult(result).String()))
	return t.Flush()
}

func (t terminal) writeFindings(findings []*finding.Finding) {
	for _, f := range findings {
		label := f.Severity.String()
		if f.IsUnchecked && f.Severity == finding.Info {
			label = "not checked"
		}
		t.writeLine(t.applyColor(bold, formatPosition(f.Location.Position)), " ",
			t.applyColor(severityColors[f.Severity], label+":"), " ",
			EscapeTerminalText(f.Message), " ", t.applyColor(faint, "["+f.Rule+"]"))
		if f.Severity > finding.Info {
			t.writeExcerpt(f)
		}
		for _, related := range f.RelatedLocations {
			t.writeLine("    ", formatPosition(related.Location.Position), " ", EscapeTerminalText(related.Message))
		}
		if f.Fix != nil {
			t.writeLine("    ", t.applyColor(green, "--fix:"), " ", EscapeTerminalText(f.Fix.Title))
		}
	}
	if len(findings) > 0 {
		t.writeLine()
	}
}

func formatPosition(position manifest.Position) string {
	return EscapeTerminalText(position.File) + ":" + strconv.Itoa(position.Line) + ":" +
		strconv.Itoa(position.Column) + ":"
}

func (t terminal) writeExcerpt(f *finding.Finding) {
	location := f.Location
	if location.MarkedText == "" {
		if f.Path != "" {
			t.writeLine("    in ", EscapeTerminalText(strings.TrimSpace(f.Subject.String()+" at "+f.Path)))
		}
		return
	}
	lineNumber := fmt.Sprintf("%5d", location.Line)
	prefix := EscapeTerminalText(location.Prefix)
	markedText := EscapeTerminalText(location.MarkedText)
	t.writeLine(t.applyColor(faint, lineNumber+" | "), prefix, markedText, location.Suffix)
	t.writeLine(t.applyColor(faint, strings.Repeat(" ", len(lineNumber))+" | "),
		strings.Repeat(" ", countColumns(prefix)),
		t.applyColor(severityColors[f.Severity], strings.Repeat("^", countColumns(markedText))))
}

// countColumns returns the display width of text in a terminal.
func countColumns(text string) int {
	const minWideRune = 0x1100
	count := 0
	for _, r := range text {
		count++
		if r < minWideRune {
			continue
		}
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count++
		}
	}
	return count
}
