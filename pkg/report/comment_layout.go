package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// rank orders the lines of a comment for truncation. The highest rank is dropped first.
type rank int

const (
	rankDestruction rank = iota
	rankNotice
	rankError
	rankTag
	rankMachines
	rankWarning
	rankUnchecked
	rankFoldedError
	rankDiagram
	rankFolded
	rankChange
	rankInfo
)

// section is a heading with its content.
type section struct {
	title       string
	isCollapsed bool
	blocks      []*block
}

// block is consecutive lines. Its prefix and suffix are written only if one of them is visible.
type block struct {
	prefix, suffix string
	lines          []*line
}

type line struct {
	text string
	rank rank
	// itemCount is the number of the section's items that the line represents.
	itemCount int
	isVisible bool
}

// newBlock returns a block with one item for each of texts.
func newBlock(r rank, texts ...string) *block {
	b := &block{}
	for _, text := range texts {
		b.lines = append(b.lines, &line{text: text, rank: r, itemCount: 1})
	}
	return b
}

// foldLines collapses b under summary, which is HTML. indent makes it a part of the preceding list item.
func (b *block) foldLines(summary, indent string) *block {
	b.prefix = indent + "<details><summary>" + summary + "</summary>\n\n" + b.prefix
	b.suffix += "\n" + indent + "</details>\n\n"
	for _, l := range b.lines {
		l.text = indent + strings.ReplaceAll(l.text, "\n", "\n"+indent)
	}
	return b
}

func (s *section) countItems() (itemCount int) {
	for _, b := range s.blocks {
		for _, l := range b.lines {
			itemCount += l.itemCount
		}
	}
	return itemCount
}

// sectionOverheadBytes exceeds the size of a section's heading and of its count of omitted items.
const sectionOverheadBytes = 160

// selectVisibleLines marks the lines of sections as visible, in order of rank, until one exceeds maxBytes.
func selectVisibleLines(sections []*section, maxBytes int) {
	type blockLine struct {
		*line
		block *block
	}
	var lines []blockLine
	for _, s := range sections {
		for _, b := range s.blocks {
			for _, l := range b.lines {
				lines = append(lines, blockLine{l, b})
			}
		}
	}
	slices.SortStableFunc(lines, func(a, b blockLine) int { return cmp.Compare(a.rank, b.rank) })
	remainingBytes := maxBytes - sectionOverheadBytes*len(sections)
	isBlockVisible := map[*block]bool{}
	for _, l := range lines {
		remainingBytes -= len(l.text) + len("\n")
		if !isBlockVisible[l.block] {
			isBlockVisible[l.block] = true
			remainingBytes -= len(l.block.prefix) + len(l.block.suffix)
		}
		if remainingBytes < 0 {
			return
		}
		l.isVisible = true
	}
}

func (s *section) formatMarkdown() string {
	var body strings.Builder
	omittedCount := 0
	for _, b := range s.blocks {
		var visibleText strings.Builder
		for _, l := range b.lines {
			if l.isVisible {
				visibleText.WriteString(l.text + "\n")
			} else {
				omittedCount += l.itemCount
			}
		}
		if visibleText.Len() > 0 {
			body.WriteString(b.prefix + visibleText.String() + b.suffix)
		}
	}
	itemCount := s.countItems()
	text := strings.TrimSpace(body.String())
	if omittedCount > 0 {
		text = strings.TrimSpace(fmt.Sprintf("%s\n\n%d of %d omitted because of the size limit.", text, omittedCount, itemCount))
	}
	if s.isCollapsed {
		return fmt.Sprintf("\n<details><summary>%s (%d)</summary>\n\n%s\n\n</details>\n", s.title, itemCount, text)
	}
	return fmt.Sprintf("\n#### %s (%d)\n\n%s\n", s.title, itemCount, text)
}
