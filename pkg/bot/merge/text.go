package merge

import (
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// diffTimeout bounds the search for a minimal diff. A larger diff is still correct, but more likely to conflict.
const diffTimeout = 10 * time.Second

// hunk replaces the lines from startIndex up to, but excluding, endIndex with text.
type hunk struct {
	startIndex, endIndex int
	text                 string
}

func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

// listHunks returns the hunks that turn before into after, in order. At least one line separates two hunks.
func listHunks(before, after string) (hunks []hunk) {
	lineIndex := 0
	for _, part := range diff.DoWithTimeout(before, after, diffTimeout) {
		lineCount := len(splitLines(part.Text))
		if part.Type == diffmatchpatch.DiffEqual {
			lineIndex += lineCount
			continue
		}
		if len(hunks) == 0 || hunks[len(hunks)-1].endIndex < lineIndex {
			hunks = append(hunks, hunk{startIndex: lineIndex, endIndex: lineIndex})
		}
		current := &hunks[len(hunks)-1]
		if part.Type == diffmatchpatch.DiffInsert {
			current.text += part.Text
		} else {
			lineIndex += lineCount
			current.endIndex = lineIndex
		}
	}
	return hunks
}

// mergeTexts applies the changes from ancestor to base and to head. As in git, different changes to the same or to
// adjacent lines conflict.
func mergeTexts(ancestor, base, head string) (merged string, ok bool) {
	hunks := slices.Concat(listHunks(ancestor, base), listHunks(ancestor, head))
	slices.SortStableFunc(hunks, func(a, b hunk) int { return a.startIndex - b.startIndex })
	lines := splitLines(ancestor)
	var out strings.Builder
	lineIndex := 0
	for i, h := range slices.Compact(hunks) {
		if i > 0 && h.startIndex <= lineIndex {
			return "", false
		}
		out.WriteString(strings.Join(lines[lineIndex:h.startIndex], ""))
		out.WriteString(h.text)
		lineIndex = h.endIndex
	}
	out.WriteString(strings.Join(lines[lineIndex:], ""))
	return out.String(), true
}

// LineMap translates the line numbers of one text into those of another.
type LineMap []hunk

// NewLineMap returns the map from the lines of source to those of target.
func NewLineMap(source, target []byte) LineMap { return listHunks(string(source), string(target)) }

// TranslateLine returns the number that line has in the target. ok is false if the target does not have that line.
func (m LineMap) TranslateLine(line int) (targetLine int, ok bool) {
	targetLine = line
	for _, h := range m {
		if line <= h.startIndex {
			break
		}
		if line <= h.endIndex {
			return 0, false
		}
		targetLine += len(splitLines(h.text)) - (h.endIndex - h.startIndex)
	}
	return targetLine, true
}
