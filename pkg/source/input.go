package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// StdinPath selects standard input in [Input.Paths]. StdinName is its name in findings.
const (
	StdinPath = "-"
	StdinName = "<stdin>"
)

// Input is the files and directories that a user named.
type Input struct {
	FS    vfs.FS
	Paths []string
	Stdin io.Reader
	// Exclude is skipped in directories. So are untracked files that git ignores, unless IncludeIgnored is set.
	Exclude        Patterns
	IncludeIgnored bool
	// IgnoresExclude keeps the configuration from setting Exclude.
	IgnoresExclude bool
	// ShouldInclude, if set, selects files of a directory by base name, in addition to [IsManifestName].
	ShouldInclude func(baseName string) bool
	// HasSharedPaths is set if the other side of a diff has the same paths. Keys then include the named path.
	HasSharedPaths bool
	// Checkout, if set, is the directory that represents the root of the repository. Keys are relative to it.
	Checkout string
	// SkipsSubdirectories limits the search of a directory to its own files.
	SkipsSubdirectories bool
	// IsCopy is set if a named directory may be a copy of a repository, inside another one.
	IsCopy bool
	// Origin, if it has a URL, is used instead of the configuration of git.
	Origin Origin
}

// ListDirectory returns the files below realDirectory, sorted by name, with the names and keys of root.
func (in Input) ListDirectory(ctx context.Context, root *Root, realDirectory string) ([]File, error) {
	directory := *root
	directory.Name = root.GetDisplayName(realDirectory)
	directory.RealName = realDirectory
	files, err := in.walkDirectory(ctx, &directory)
	for i, file := range files {
		if file.Root != nil {
			files[i].Name = root.GetDisplayName(file.RealName)
			files[i].Key = root.GetKey(files[i].Name)
			files[i].Root = root
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, err
}

// DiscoverFiles returns the files of input, sorted by name. A path that does not exist is an error.
func DiscoverFiles(ctx context.Context, input Input) ([]File, error) {
	var files []File
	for _, name := range input.Paths {
		found, err := input.discoverPath(ctx, name)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Name == b.Name }), nil
}

func (in *Input) discoverPath(ctx context.Context, name string) ([]File, error) {
	if name == StdinPath {
		return []File{{Name: StdinName, IsNamed: true, IsStream: true, stdin: in.Stdin}}, nil
	}
	name = filepath.ToSlash(filepath.Clean(name))
	info, err := in.FS.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		root, err := in.NewRoot(name)
		if err != nil {
			return nil, err
		}
		return in.walkDirectory(ctx, root)
	}
	root, err := in.NewRoot(vfs.GetParent(name))
	if err != nil {
		return nil, err
	}
	file := newFile(root, name, vfs.JoinPath(root.RealName, path.Base(name)))
	file.IsNamed = true
	realName, _ := in.FS.EvalSymlinks(name) // a pipe has none
	file.IsLink = realName != file.RealName
	file.IsStream = info.Mode()&fs.ModeNamedPipe != 0
	if !in.HasSharedPaths {
		file.Key = "" // the two named files of a diff correspond, whatever their names
	}
	return []File{file}, nil
}

// NewRoot returns the root of the files that are found in directory.
func (in *Input) NewRoot(directory string) (*Root, error) {
	realName, err := in.FS.EvalSymlinks(directory)
	if err != nil {
		return nil, err
	}
	root := &Root{
		FS: in.FS, Name: directory, RealName: realName, RepositoryRoot: in.FS.FindRepositoryRoot(realName),
		keyBase: directory,
	}
	if in.HasSharedPaths {
		root.keyBase = in.Checkout
	}
	return root, nil
}

func newFile(root *Root, name, realName string) File {
	return File{
		Name: name, Key: root.GetKey(name), RealName: realName, Root: root,
		IsChartValues: isChartValues(root.FS, realName),
	}
}

// isChartValues matches names such as values.yaml, ci/small-values.yaml and values/prod.yaml beside a Chart.yaml.
func isChartValues(fsys vfs.FS, realName string) bool {
	if !strings.Contains(realName, "values") {
		return false
	}
	directory := vfs.GetParent(realName)
	for _, chart := range []string{directory, vfs.GetParent(directory)} {
		relativeName := strings.TrimPrefix(realName, vfs.JoinPath(chart, ""))
		if !strings.Contains(relativeName, "values") || strings.HasPrefix(relativeName, "templates/") {
			continue
		}
		if _, err := fsys.Stat(vfs.JoinPath(chart, "Chart.yaml")); err == nil {
			return true
		}
	}
	return false
}

// SharePaths returns before and after, each with those of paths that it has. A path that neither has stays in after,
// where it is an error.
func SharePaths(before, after Input, paths []string) (Input, Input) {
	before.HasSharedPaths, after.HasSharedPaths = true, true
	before.Paths, after.Paths = nil, nil
	for _, name := range paths {
		oldName, newName := filepath.Join(before.Checkout, name), filepath.Join(after.Checkout, name)
		_, oldErr := before.FS.Stat(filepath.ToSlash(oldName))
		_, newErr := after.FS.Stat(filepath.ToSlash(newName))
		if oldErr == nil {
			before.Paths = append(before.Paths, oldName)
		}
		if oldErr != nil || !errors.Is(newErr, fs.ErrNotExist) {
			after.Paths = append(after.Paths, newName)
		}
	}
	return before, after
}
