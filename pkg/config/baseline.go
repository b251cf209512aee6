package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// ReadBaseline reads the baseline file name.
func ReadBaseline(fsys vfs.FS, name string) (finding.Baseline, error) {
	root, err := readSettings(fsys, name, "Baseline")
	if err != nil {
		return nil, err
	}
	workingDirectory, err := fsys.EvalSymlinks(".")
	if err != nil {
		return nil, err
	}
	repositoryRoot := fsys.FindRepositoryRoot(workingDirectory)
	var baseline finding.Baseline
	for n := range root.Get("findings").IterateItems() {
		entry := finding.BaselineEntry{ID: n.Get("id").GetText(), RootPath: n.Get("root").GetText(), Node: n}
		if entry.RootPath != "" {
			filePath, _, _ := strings.Cut(entry.RootPath, finding.ContainerSeparator)
			_, err := fsys.Stat(path.Join(repositoryRoot, filePath))
			entry.IsRootMissing = err != nil
		}
		baseline = append(baseline, entry)
	}
	return baseline, nil
}

// ValidateBaselineTarget returns an error if writing a baseline to name would overwrite a file of another format.
func ValidateBaselineTarget(fsys vfs.FS, name string) error {
	if !vfs.HasContent(fsys, name) {
		return nil
	}
	root, err := readSettings(fsys, name, "Baseline")
	if err != nil || root.Get("findings").GetKind() == manifest.Absent {
		return fmt.Errorf("%s exists and is not a baseline, so it is not overwritten; name another file", name)
	}
	return nil
}

// FormatBaseline returns a baseline of those findings that can fail a run, and its number of entries.
func FormatBaseline(findings []*finding.Finding) (text string, entryCount int) {
	const version = 2
	entries := manifest.NewList()
	findings = slices.Clone(findings)
	for _, f := range findings {
		findings = append(findings, f.Duplicates...)
	}
	for _, f := range findings {
		if f.Severity == finding.Info && !f.IsUnchecked {
			continue
		}
		for _, root := range f.ListRoots() {
			entry := manifest.NewMap(manifest.NewString(f.GetID()).SetKey("id"))
			if root.Path != "" {
				entry.AddChildren(manifest.NewString(root.Path).SetKey("root"))
			}
			note := f.Rule + " " + f.DescribeTarget() // only for readers of the file
			entry.AddChildren(manifest.NewString(note).SetKey("note"))
			entries.AddChildren(entry)
		}
	}
	slices.SortStableFunc(entries.Children, func(a, b *manifest.Value) int {
		return strings.Compare(a.Get("note").Text, b.Get("note").Text)
	})
	baseline := manifest.NewMap(manifest.NewInt(version).SetKey("version"), entries.SetKey("findings"))
	return baseline.FormatYAML(), len(entries.Children)
}
