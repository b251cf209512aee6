package source

import (
	"path/filepath"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Origin is how Argo CD and Flux objects can refer to a repository.
type Origin struct {
	URLs []string
	// Branches are those that a change is merged into, in addition to main and master.
	Branches []string
}

// ReadOrigin returns the remotes of the repository at repositoryRoot, its current branch and its default branch.
func ReadOrigin(fsys vfs.FS, repositoryRoot string) (origin Origin) {
	gitDirectory := findGitDirectory(fsys, repositoryRoot)
	commonDirectory := gitDirectory
	if name := readText(fsys, vfs.JoinPath(gitDirectory, "commondir")); filepath.IsAbs(name) {
		commonDirectory = name
	} else if name != "" { // a linked work tree
		commonDirectory = vfs.JoinPath(gitDirectory, name)
	}
	for _, remote := range readGitConfig(fsys, vfs.JoinPath(commonDirectory, "config")).Section("remote").Subsections {
		origin.URLs = append(origin.URLs, remote.OptionAll("url")...)
	}
	for name, prefix := range map[string]string{
		vfs.JoinPath(gitDirectory, "HEAD"):                        "ref: refs/heads/",
		vfs.JoinPath(commonDirectory, "refs/remotes/origin/HEAD"): "ref: refs/remotes/origin/",
	} {
		if branch, found := strings.CutPrefix(readText(fsys, name), prefix); found {
			origin.Branches = append(origin.Branches, branch)
		}
	}
	return origin
}

// readText returns the trimmed content of an optional file.
func readText(fsys vfs.FS, name string) string {
	file, problem := ReadFile(fsys, name, manifest.RemoteLimits)
	if problem != nil {
		return ""
	}
	return strings.TrimSpace(file.Text)
}

// readGitConfig returns an empty configuration if the file name is missing or invalid.
func readGitConfig(fsys vfs.FS, name string) *gitconfig.Config {
	config := gitconfig.New()
	if gitconfig.NewDecoder(strings.NewReader(readText(fsys, name))).Decode(config) != nil {
		return gitconfig.New()
	}
	return config
}
