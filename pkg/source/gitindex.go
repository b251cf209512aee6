package source

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// gitIndex is the content of a repository's index, keyed by real name.
type gitIndex struct {
	// isTracked has the files and the directories above them.
	isTracked        map[string]bool
	submoduleCommits map[string]string
}

type indexLoader func() (gitIndex, error)

// newIndexLoader reads the index on first use, because only an ignored path or a submodule needs it.
func newIndexLoader(fsys vfs.FS, repositoryRoot string) indexLoader {
	return sync.OnceValues(func() (gitIndex, error) {
		file, err := fsys.Open(vfs.JoinPath(findGitDirectory(fsys, repositoryRoot), "index"))
		if errors.Is(err, fs.ErrNotExist) {
			return gitIndex{}, nil
		}
		if err != nil {
			return gitIndex{}, err
		}
		defer func() { _ = file.Close() }()
		var decoded index.Index
		if err := index.NewDecoder(file).Decode(&decoded); err != nil {
			return gitIndex{}, err
		}
		result := gitIndex{isTracked: map[string]bool{}, submoduleCommits: map[string]string{}}
		for _, entry := range decoded.Entries {
			realName := vfs.JoinPath(repositoryRoot, entry.Name)
			if entry.Mode == filemode.Submodule {
				result.submoduleCommits[realName] = entry.Hash.String()
			}
			for name := realName; !result.isTracked[name]; name = vfs.GetParent(name) {
				result.isTracked[name] = true
			}
		}
		return result, nil
	})
}

// findGitDirectory follows the .git file of a linked work tree or a submodule.
func findGitDirectory(fsys vfs.FS, repositoryRoot string) string {
	name := vfs.JoinPath(repositoryRoot, ".git")
	file, problem := ReadFile(fsys, name, manifest.RemoteLimits)
	if problem != nil {
		return name
	}
	target := strings.TrimSpace(strings.TrimPrefix(file.Text, "gitdir:"))
	if filepath.IsAbs(target) {
		return target
	}
	return vfs.JoinPath(repositoryRoot, target)
}

func newIndexProblem(err error) *manifest.Problem {
	return &manifest.Problem{
		Cause:   manifest.Inaccessible,
		Message: "this matches .gitignore and is skipped, but git may track it; cannot read the index: " + err.Error(),
	}
}
