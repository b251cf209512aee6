package rewrite

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// computeSplices returns no splice if fix cannot be applied safely, or if its text would show a secret.
func computeSplices(fix *finding.Fix) (*manifest.File, []manifest.Splice) {
	sourceEdits, err := manifest.MapEditsToSources(fix.Edits)
	if err != nil {
		return nil, nil
	}
	file := sourceEdits[0].GetFile()
	return file, file.ComputeSplices(sourceEdits)
}

// ComputeTextEdits returns fix for tools that apply it themselves, or nothing if that is not safe.
func ComputeTextEdits(fix *finding.Fix) (edits []finding.TextEdit) {
	file, splices := computeSplices(fix)
	for _, splice := range splices {
		start, end := file.GetPosition(splice.Start), file.GetPosition(splice.End)
		edits = append(edits, finding.TextEdit{
			File: file.Name, Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
			Text: splice.Text,
		})
	}
	return edits
}

// LineReplacement replaces the lines of File from StartLine through EndLine. Each line of Text ends with LF.
type LineReplacement struct {
	File               string
	StartLine, EndLine int
	Text               string
}

// ComputeLineReplacement returns fix as whole lines. It returns false if those lines may contain a secret.
func ComputeLineReplacement(fix *finding.Fix, registry *model.Registry) (LineReplacement, bool) {
	file, splices := computeSplices(fix)
	if len(splices) == 0 {
		return LineReplacement{}, false
	}
	slices.SortStableFunc(splices, func(a, b manifest.Splice) int { return a.Start - b.Start })
	text := file.Text
	start, end := findLineRange(text, splices[0].Start, splices[len(splices)-1].End)
	var builder strings.Builder
	offset := start
	for _, splice := range splices {
		builder.WriteString(text[offset:splice.Start])
		builder.WriteString(splice.Text)
		offset = splice.End
	}
	builder.WriteString(text[offset:end])
	newLines := builder.String()
	// Unknown fields are evaluated after the edit, which may rename one to a public field.
	edited := &manifest.File{Name: file.Name, Text: text[:start] + newLines + text[end:]}
	if !containsLines(file.GetRedactedText(), text[start:end]) || !containsLines(RedactFile(edited, registry), newLines) {
		return LineReplacement{}, false
	}
	newLines = strings.ReplaceAll(newLines, "\r\n", "\n")
	if newLines != "" && !strings.HasSuffix(newLines, "\n") {
		newLines += "\n"
	}
	return LineReplacement{
		File: file.Name, StartLine: file.GetPosition(start).Line, EndLine: file.GetPosition(max(end-1, start)).Line,
		Text: newLines,
	}, true
}

// findLineRange extends the offsets of an edit to whole lines. An edit at the start of a line belongs to the previous
// line, which is the one that a diff shows.
func findLineRange(text string, editStart, editEnd int) (start, end int) {
	lastByte := max(editEnd-1, 0)
	start = strings.LastIndexByte(text[:min(editStart, lastByte)], '\n') + 1
	lineBreak := strings.IndexByte(text[lastByte:], '\n')
	if lineBreak < 0 {
		return start, len(text)
	}
	return start, lastByte + lineBreak + 1
}

// containsLines reports whether each line of lines is a whole line of text.
func containsLines(text, lines string) bool {
	text = "\n" + text + "\n"
	for line := range strings.Lines(lines) {
		if !strings.Contains(text, "\n"+strings.TrimSuffix(line, "\n")+"\n") {
			return false
		}
	}
	return true
}
