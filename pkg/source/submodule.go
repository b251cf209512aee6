package source

import (
	"fmt"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// SubmoduleFinder finds the submodules of one repository that are not checked out. It is safe for concurrent use.
type SubmoduleFinder struct {
	fsys     vfs.FS
	getIndex indexLoader
	// getURLs returns the URL of each submodule by its real name.
	getURLs func() map[string]string
}

// NewSubmoduleFinder returns a finder that reads nothing until it is used.
func NewSubmoduleFinder(fsys vfs.FS, repositoryRoot string) *SubmoduleFinder {
	readURLs := func() map[string]string { return readSubmoduleURLs(fsys, repositoryRoot) }
	return &SubmoduleFinder{fsys, newIndexLoader(fsys, repositoryRoot), sync.OnceValue(readURLs)}
}

func readSubmoduleURLs(fsys vfs.FS, repositoryRoot string) map[string]string {
	modules := readGitConfig(fsys, vfs.JoinPath(repositoryRoot, ".gitmodules"))
	urls := map[string]string{}
	for _, module := range modules.Section("submodule").Subsections {
		urls[vfs.JoinPath(repositoryRoot, module.Option("path"))] = module.Option("url")
	}
	return urls
}

// FindProblem returns the problem of the submodule that is or contains realName, or nil if there is none or it is
// checked out. The message changes with the submodule's commit.
func (f *SubmoduleFinder) FindProblem(realName string) *manifest.Problem {
	for directory, url := range f.getURLs() {
		if !vfs.IsInDirectory(realName, directory) {
			continue
		}
		if entries, err := f.fsys.ReadDir(directory); err != nil || len(entries) > 0 {
			continue
		}
		commit, isKnown := f.fsys.GetBlobID(directory)
		if !isKnown {
			index, _ := f.getIndex() // without it, the message has no commit
			commit = index.submoduleCommits[directory]
		}
		return &manifest.Problem{Cause: manifest.Inaccessible, Message: fmt.Sprintf(
			"the submodule %s at commit %.12s is not checked out; run `git submodule update --init` and check it locally",
			manifest.RedactText(url), commit)}
	}
	return nil
}
