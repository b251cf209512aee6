package source

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Patterns are lines in the syntax of .gitignore, each bound to a directory.
type Patterns []gitignore.Pattern

// ParsePatterns returns the patterns of lines, which apply below realDirectory.
func ParsePatterns(realDirectory string, lines []string) (patterns Patterns) {
	for _, line := range lines {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, splitPath(realDirectory)))
		}
	}
	return patterns
}

func splitPath(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
}

// IsMatch reports whether realName, or a directory above it, matches p.
func (p Patterns) IsMatch(realName string, isDirectory bool) bool {
	return len(p) > 0 && gitignore.NewMatcher(p).Match(splitPath(realName), isDirectory)
}

// appendIgnoreFile returns patterns with those of the file name in realDirectory, if it can be read.
func (in *Input) appendIgnoreFile(patterns Patterns, realDirectory, name string) Patterns {
	name = vfs.JoinPath(realDirectory, name)
	_, isInCommit := in.FS.GetBlobID(name) // every file of a commit is tracked
	if isInCommit || in.IncludeIgnored {
		return nil
	}
	file, problem := ReadFile(in.FS, name, manifest.RemoteLimits)
	if problem != nil {
		return patterns
	}
	return slices.Concat(patterns, ParsePatterns(realDirectory, strings.Split(file.Text, "\n")))
}

// readInheritedPatterns returns the patterns of the directories above root. It returns none if they match root
// itself, because the user named it.
func (in *Input) readInheritedPatterns(root *Root) Patterns {
	var ancestors []string
	for dir := root.RealName; dir != root.RepositoryRoot && vfs.IsInDirectory(dir, root.RepositoryRoot); {
		dir = vfs.GetParent(dir)
		ancestors = append(ancestors, dir)
	}
	patterns := in.appendIgnoreFile(nil, root.RepositoryRoot, ".git/info/exclude")
	for _, dir := range slices.Backward(ancestors) {
		patterns = in.appendIgnoreFile(patterns, dir, ".gitignore")
	}
	if patterns.IsMatch(root.RealName, true) {
		return nil
	}
	return patterns
}
