package bot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/bot/merge"
	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// locator translates positions in the merge, which no commit has, into positions in the head or the base.
type locator struct {
	*change
	// lineMaps is keyed by the IDs of two blobs.
	lineMaps map[[2]string]merge.LineMap
	err      error
}

// locateFindings sets a.commitsByFinding, and changes the locations of the findings to those in their commits.
func (a *analysis) locateFindings() error {
	isRemoved := map[finding.Subject]bool{}
	for _, change := range a.comment.Changes {
		if change.Type == diff.TypeRemoved && change.Path == "" {
			isRemoved[change.Subject] = true
		}
	}
	findings := slices.Clone(a.comment.Findings)
	for _, waiver := range a.comment.Waivers {
		findings = append(findings, waiver.Findings...)
	}
	l := &locator{change: a.change, lineMaps: map[[2]string]merge.LineMap{}}
	a.commitsByFinding = map[*finding.Finding]string{}
	for _, f := range findings {
		if name := a.getRepositoryPath(f.Location.File); isRemoved[f.Subject] || !a.After.HasFile(name) {
			a.commitsByFinding[f] = l.findOldCommit(name)
			continue
		}
		a.commitsByFinding[f] = l.translatePosition(&f.Location.Position)
		for i := range f.RelatedLocations {
			l.translatePosition(&f.RelatedLocations[i].Location.Position)
		}
	}
	return l.err
}

// findOldCommit returns the commit that has the file name of the old side, or "".
func (l *locator) findOldCommit(name string) string {
	for _, c := range []commit{l.baseTip, l.mergeBase} {
		if c.files.HasFile(name) && c.files[name].ID == l.Before[name].ID {
			return c.id
		}
	}
	return ""
}

// translatePosition moves position to the head or, if only that has its line, to the base. It returns that commit.
func (l *locator) translatePosition(position *manifest.Position) (commitID string) {
	name := l.getRepositoryPath(position.File)
	headName := cmp.Or(l.HeadPaths[name], name)
	if line, ok := l.translateLine(l.After[name], l.head.files[headName], position.Line); ok {
		position.Line = line
		if headName != name {
			position.File = strings.TrimPrefix(headName, l.workingDirectory)
		}
		return l.head.id
	}
	if line, ok := l.translateLine(l.After[name], l.baseTip.files[name], position.Line); ok {
		position.Line = line
		return l.baseTip.id
	}
	return ""
}

func (l *locator) translateLine(source, target vfs.Blob, line int) (targetLine int, ok bool) {
	if source.ID == "" || target.ID == "" || source.IsSubmodule || target.IsSubmodule {
		return 0, false
	}
	if source.ID == target.ID {
		return line, true
	}
	if _, isMerged := l.Contents[source.ID]; !isMerged {
		return 0, false // one commit has exactly this file, which saves the download of the other version
	}
	key := [2]string{source.ID, target.ID}
	if _, isCached := l.lineMaps[key]; !isCached {
		targetContent, err := l.ReadBlob(target)
		l.err = cmp.Or(l.err, err)
		l.lineMaps[key] = merge.NewLineMap(l.Contents[source.ID], targetContent)
	}
	return l.lineMaps[key].TranslateLine(line)
}
