package render

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Environment is the state of one discovery, which its renderers and controllers share. It is modified only during
// discovery, by one goroutine.
type Environment struct {
	*Engine
	Input source.Input
	// configDirectory is the real name of the directory of the configuration, or "" if this side has none.
	configDirectory string
	repositories    map[string]*Repository
}

// GetRepository returns the repository that contains root.
func (e *Environment) GetRepository(root *source.Root) *Repository {
	if e.repositories[root.RepositoryRoot] == nil {
		e.repositories[root.RepositoryRoot] = &Repository{
			Environment: e, Root: root, Submodules: source.NewSubmoduleFinder(root.FS, root.RepositoryRoot),
			files: map[string]*SourceFile{}, states: map[any]any{}, locations: map[GitSource]Location{},
			entryNames: map[string]map[string]bool{},
		}
	}
	return e.repositories[root.RepositoryRoot]
}

// Repository reads the files of one repository, each once, and nothing outside it.
type Repository struct {
	*Environment
	// Root provides the file system, the root of the repository, display names and keys.
	Root       *source.Root
	Submodules *source.SubmoduleFinder
	// files is keyed by real name.
	files      map[string]*SourceFile
	states     map[any]any
	locations  map[GitSource]Location
	entryNames map[string]map[string]bool
}

// EnsureState returns the value of type T that a renderer keeps for r. It calls newState at the first use.
func EnsureState[T any](r *Repository, newState func(*Repository) *T) *T {
	key := (*T)(nil)
	if r.states[key] == nil {
		r.states[key] = newState(r)
	}
	return r.states[key].(*T)
}

// SourceFile is a file that a unit reads, or inline text, which has no RealName.
type SourceFile struct {
	*manifest.File
	RealName     string
	GetDocuments func() []*manifest.Document
}

// NewSourceFile returns file, to be parsed at its first use.
func (e *Environment) NewSourceFile(file *manifest.File, realName string) *SourceFile {
	limits := e.Limits
	parseDocuments := func() []*manifest.Document { return file.ParseDocuments(limits) }
	return &SourceFile{file, realName, sync.OnceValue(parseDocuments)}
}

// ErrOutsideRepository is the error for a path, or the target of a link, that leaves the repository.
var ErrOutsideRepository = errors.New("the path is outside the repository")

// ResolvePath returns the real name of the absolute name, which must be a file or directory inside the repository.
func (r *Repository) ResolvePath(name string) (realName string, isDirectory bool, err error) {
	if !vfs.IsInDirectory(name, r.Root.RepositoryRoot) {
		return "", false, ErrOutsideRepository
	}
	realName, err = r.Root.FS.EvalSymlinks(name)
	if err != nil {
		return "", false, err
	}
	if !vfs.IsInDirectory(realName, r.Root.RepositoryRoot) {
		return "", false, ErrOutsideRepository
	}
	info, err := r.Root.FS.Stat(realName)
	if err != nil {
		return "", false, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return "", false, fs.ErrInvalid
	}
	return realName, info.IsDir(), nil
}

// ReadFile returns the file realName, which is a result of ResolvePath.
func (r *Repository) ReadFile(realName string) (*SourceFile, *manifest.Problem) {
	if file := r.files[realName]; file != nil {
		return file, nil
	}
	file, problem := source.ReadFile(r.Root.FS, realName, r.Limits)
	if problem != nil {
		return nil, problem
	}
	file.Name = r.Root.GetDisplayName(realName)
	r.files[realName] = r.NewSourceFile(file, realName)
	return r.files[realName], nil
}

// FindFile returns the file realName if it was read, and otherwise nil.
func (r *Repository) FindFile(realName string) *SourceFile { return r.files[realName] }

// ReadPath resolves the absolute name and reads that file. A missing file is a problem with the cause Unreadable.
func (r *Repository) ReadPath(name string) (*SourceFile, *manifest.Problem) {
	if file := r.files[path.Clean(name)]; file != nil {
		return file, nil
	}
	realName, _, err := r.ResolvePath(path.Clean(name))
	switch {
	case errors.Is(err, ErrOutsideRepository):
		return nil, &manifest.Problem{Cause: manifest.Inaccessible, Message: "it is outside the repository"}
	case err != nil && r.FindMissingSubmodule(name) != nil:
		return nil, r.FindMissingSubmodule(name)
	case err != nil:
		return nil, &manifest.Problem{Cause: manifest.Unreadable, Message: "it cannot be found"}
	}
	return r.ReadFile(realName)
}

// HasEntry reports whether the real directory has baseName. It lists each directory once.
func (r *Repository) HasEntry(directory, baseName string) bool {
	if r.entryNames[directory] == nil {
		r.entryNames[directory] = map[string]bool{}
		entries, _ := r.Root.FS.ReadDir(directory) // what cannot be listed has no entry
		for _, entry := range entries {
			r.entryNames[directory][entry.Name()] = true
		}
	}
	return r.entryNames[directory][baseName]
}

// FindMissingSubmodule returns the problem of the submodule that contains the absolute name and is not checked out.
func (r *Repository) FindMissingSubmodule(name string) *manifest.Problem {
	if !vfs.IsInDirectory(name, r.Root.RepositoryRoot) {
		return nil
	}
	return r.Submodules.FindProblem(name)
}

// GetKey returns the key of the file or directory realName.
func (r *Repository) GetKey(realName string) string {
	return r.Root.GetKey(r.Root.GetDisplayName(realName))
}

// NewInput returns file as the input of a unit.
func (r *Repository) NewInput(file *SourceFile) Input {
	return Input{Key: r.GetKey(file.RealName), RealName: file.RealName, File: file.File}
}

// IsExcluded reports whether the configuration excludes realName.
func (r *Repository) IsExcluded(realName string, isDirectory bool) bool {
	return r.Input.Exclude.IsMatch(realName, isDirectory)
}

// ListFiles returns the manifests in the real directory, as discovery would find them.
func (r *Repository) ListFiles(ctx context.Context, directory string, isRecursive bool) []source.File {
	input := r.Input
	input.SkipsSubdirectories = !isRecursive
	input.ShouldInclude = func(baseName string) bool { return r.IsEntryFile(baseName) || path.Ext(baseName) == ".jsonnet" }
	// Discovery returns the error of ctx, and a file that was not prefetched is fetched when it is read.
	files, _ := input.ListDirectory(ctx, r.Root, directory)
	_ = input.FS.PrefetchFiles(ctx, source.ListNames(files))
	return files
}

// ListPlainUnits returns a unit for each manifest in the real directory for which shouldInclude, if set, is true.
func (r *Repository) ListPlainUnits(
	ctx context.Context, directory string, isRecursive bool, shouldInclude func(source.File) bool,
) (units []*Unit) {
	for _, file := range r.ListFiles(ctx, directory, isRecursive) {
		if file.Problem != nil || shouldInclude == nil || shouldInclude(file) {
			units = append(units, r.NewPlainUnit(file))
		}
	}
	return units
}

// NewPlainUnit returns the unit of a file that is delivered as it is. It shares its nodes with every other such unit.
func (r *Repository) NewPlainUnit(file source.File) *Unit {
	unit := &Unit{File: file}
	if file.Root == nil {
		return unit
	}
	unit.Digest, _ = file.Root.FS.GetBlobID(file.Name)
	content := r.files[file.RealName]
	var problem *manifest.Problem
	if content == nil {
		content, problem = r.ReadPath(file.RealName)
	}
	if problem != nil {
		unit.Problem = problem
		return unit
	}
	unit.output = &Output{File: content.File, GetDocuments: content.GetDocuments}
	unit.MayDeliver = r.MayContainDelivery(content.Text)
	return unit
}

// GetText returns the output of u before substitution, if discovery has read or rendered it.
func (u *Unit) GetText() string {
	switch {
	case u.content != nil:
		return u.content.Text
	case u.output != nil:
		return u.output.File.Text
	}
	return ""
}
