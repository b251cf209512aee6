package finding

import "github.com/kubectl-vzone/vzone/pkg/manifest"

// Result is the outcome of checking a workspace.
type Result struct {
	Findings []*Finding
	// ObjectCount objects from FileCount files were checked. OtherFileCount files have no supported kind.
	ObjectCount, FileCount, OtherFileCount int
	// SuppressedCount findings are hidden by comments and annotations, and BaselineCount by the baseline.
	SuppressedCount, BaselineCount int
}

// Baseline is the known findings, which do not fail a run.
type Baseline []BaselineEntry

// BaselineEntry is one known finding.
type BaselineEntry struct {
	ID string
	// RootPath is the [Root.Path] of the finding. It is empty in a baseline of version 1.
	RootPath string
	// IsRootMissing is set if RootPath does not exist.
	IsRootMissing bool
	Node          manifest.Node
}

// TextEdit replaces the characters of File from Line and Column up to, but excluding, EndLine and EndColumn.
type TextEdit struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Text      string `json:"text"`
}
