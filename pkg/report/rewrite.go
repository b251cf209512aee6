package report

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kubectl-vzone/vzone/pkg/model"
)

// StreamPart is text that can follow --- in a YAML stream.
type StreamPart struct{ SourceName, Text string }

// WriteManifests writes parts as one YAML stream, each with a comment that names its source.
func WriteManifests(out io.Writer, parts []StreamPart) error {
	t := newTerminal(out, Options{})
	for _, part := range parts {
		t.writeLine("---\n# Source: ", EscapeTerminalText(part.SourceName))
		t.writeLine(strings.TrimSuffix(strings.TrimPrefix(part.Text, "---\n"), "\n"))
	}
	return t.Flush()
}

// FileChange is the old and the new text of a file, both without secrets.
type FileChange struct{ Name, Before, After string }

// WritePatch writes changes as a unified diff.
func WritePatch(out io.Writer, changes []FileChange, options Options) error {
	t := newTerminal(out, options)
	colors := map[byte]color{'+': green, '-': red, '@': cyan}
	for _, change := range changes {
		name := EscapeTerminalText(change.Name)
		patch := udiff.Unified(path.Join("a", name), path.Join("b", name), change.Before, change.After)
		for line := range strings.Lines(patch) {
			text := EscapeTerminalText(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
			if lineColor, ok := colors[line[0]]; ok {
				text = t.applyColor(lineColor, text)
			}
			t.writeLine(text)
		}
	}
	return t.Flush()
}

// WriteNotes writes every error in notes. Any other message is written once, with the number of repetitions.
func WriteNotes(out io.Writer, notes []model.Note) error {
	counts := map[string]int{}
	for _, note := range notes {
		counts[note.Message]++
	}
	t := newTerminal(out, Options{})
	for _, note := range notes {
		count := counts[note.Message]
		switch {
		case note.IsError:
			t.writeLine(formatPosition(note.Node.GetPosition()), " error: ", EscapeTerminalText(note.Message))
		case count == 1:
			t.writeLine(formatPosition(note.Node.GetPosition()), " info: ", EscapeTerminalText(note.Message))
		case count > 1:
			t.writeLine(formatPosition(note.Node.GetPosition()), " info: ", EscapeTerminalText(note.Message),
				fmt.Sprintf(" (and in %s)", FormatCount(count-1, "more location")))
			counts[note.Message] = 0
		}
	}
	return t.Flush()
}
