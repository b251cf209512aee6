package bot

import (
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// pathRename is an entry of `paths` that only the old side has, with one that only the new side has.
type pathRename struct{ oldPath, newPath string }

func (s *settings) listPossibleRenames() (renames []pathRename) {
	for _, oldPath := range listMissingPaths(s.after, s.oldConfig.Paths) {
		for _, newPath := range listMissingPaths(s.before, s.newConfig.Paths) {
			renames = append(renames, pathRename{oldPath, newPath})
		}
	}
	return renames
}

// listMovedExclusions returns the new patterns of `exclude` that are old ones, moved with a directory of `paths`.
func (s *settings) listMovedExclusions() (patterns []string) {
	for _, rename := range s.listPossibleRenames() {
		oldPrefix := strings.TrimPrefix(rename.oldPath, s.oldConfig.Directory+"/") + "/"
		newPrefix := strings.TrimPrefix(rename.newPath, s.newConfig.Directory+"/") + "/"
		for _, pattern := range s.oldConfig.Exclude {
			movedPattern := strings.Replace(pattern, oldPrefix, newPrefix, 1)
			if movedPattern != pattern && slices.Contains(s.newConfig.Exclude, movedPattern) {
				patterns = append(patterns, movedPattern)
			}
		}
	}
	return patterns
}

// listMovedFiles returns the old and the new path of each file that keeps its content in a renamed entry of `paths`.
// It ignores a move to another parent directory, which changes what a relative reference means.
func (s *settings) listMovedFiles() (isMoved map[string]bool) {
	isMoved = map[string]bool{}
	for _, rename := range s.listPossibleRenames() {
		oldPath, newPath := s.getRepositoryPath(rename.oldPath), s.getRepositoryPath(rename.newPath)
		if vfs.GetParent(oldPath) != vfs.GetParent(newPath) {
			continue
		}
		for _, oldName := range s.changedPaths {
			newName := newPath + strings.TrimPrefix(oldName, oldPath)
			if vfs.IsInDirectory(oldName, oldPath) && s.Before[oldName].ID == s.After[newName].ID {
				isMoved[oldName] = true
				isMoved[newName] = true
			}
		}
	}
	return isMoved
}

// dropFindingsOfRename removes the findings about inputs that cannot be evaluated, if the change does nothing but move
// them together with `paths`. Objects are matched across a move by their identity, but such an input has none.
func (s *settings) dropFindingsOfRename(comment *report.Comment) {
	isMoved := s.listMovedFiles()
	configFiles := s.listChangedFiles()
	isOtherChange := func(name string) bool { return !isMoved[name] && !slices.Contains(configFiles, name) }
	if len(isMoved) == 0 || slices.ContainsFunc(s.changedPaths, isOtherChange) {
		return
	}
	comment.Findings = slices.DeleteFunc(comment.Findings, func(f *finding.Finding) bool {
		return f.IsUnchecked && isMoved[s.getRepositoryPath(f.Location.File)]
	})
	comment.HasFailed = len(comment.Blockers) > 0 || s.linter.IsFailure(comment.Result.Result, comment.FailureThreshold)
}
