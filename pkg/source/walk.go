package source

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// directory is a directory that has yet to be listed.
type directory struct {
	name, realName string
	ignorePatterns Patterns
	// isIgnored is set if git ignores the directory, so only its tracked files count.
	isIgnored bool
	// submodules belongs to the repository that contains the directory.
	submodules *SubmoduleFinder
}

type directoryListing struct {
	files          []File
	subdirectories []directory
}

// walkDirectory searches breadth first, and lists the directories of one level in parallel.
func (in *Input) walkDirectory(ctx context.Context, root *Root) (files []File, err error) {
	level := []directory{{
		name: root.Name, realName: root.RealName, ignorePatterns: in.readInheritedPatterns(root),
		submodules: NewSubmoduleFinder(in.FS, root.RepositoryRoot),
	}}
	for len(level) > 0 {
		listings, err := parallel.MapUntilCanceled(ctx, level, func(dir directory) directoryListing {
			return in.listDirectory(root, dir)
		})
		if err != nil {
			return nil, err
		}
		fileCount := 0
		for _, listing := range listings {
			fileCount += len(listing.files)
		}
		files = slices.Grow(files, fileCount)
		level = nil
		for _, listing := range listings {
			files = append(files, listing.files...)
			level = append(level, listing.subdirectories...)
		}
	}
	return files, nil
}

func (in *Input) listDirectory(root *Root, dir directory) (listing directoryListing) {
	addProblem := func(name string, problem *manifest.Problem) {
		listing.files = append(listing.files, File{Name: name, Key: root.GetKey(name), Problem: problem})
	}
	entries, err := in.FS.ReadDir(dir.name)
	if err != nil {
		addProblem(dir.name, NewReadProblem(err))
	}
	if err == nil && len(entries) == 0 {
		if problem := dir.submodules.FindProblem(dir.realName); problem != nil {
			addProblem(dir.name, problem)
		}
	}
	if dir.realName != root.RealName && hasEntry(entries, ".git") { // a submodule or a nested clone
		dir = directory{name: dir.name, realName: dir.realName, submodules: NewSubmoduleFinder(in.FS, dir.realName)}
	}
	if hasEntry(entries, ".gitignore") {
		dir.ignorePatterns = in.appendIgnoreFile(dir.ignorePatterns, dir.realName, ".gitignore")
	}
	listing.files = slices.Grow(listing.files, len(entries))
	for _, entry := range entries {
		name, realName := vfs.JoinPath(dir.name, entry.Name()), vfs.JoinPath(dir.realName, entry.Name())
		if entry.Name() == ".git" || in.Exclude.IsMatch(realName, entry.IsDir()) {
			continue
		}
		isIgnored := dir.isIgnored || dir.ignorePatterns.IsMatch(realName, entry.IsDir())
		if isIgnored {
			index, err := dir.submodules.getIndex()
			if err != nil && (entry.IsDir() || IsManifestName(name)) {
				addProblem(name, newIndexProblem(err))
			}
			if !index.isTracked[realName] {
				continue
			}
		}
		isFile := entry.Type().IsRegular()
		if entry.Type()&fs.ModeSymlink != 0 {
			var problem *manifest.Problem
			isFile, problem = inspectLink(root, name)
			if problem != nil {
				addProblem(name, problem)
			}
		}
		switch {
		case entry.IsDir() && in.SkipsSubdirectories:
		case entry.IsDir():
			subdirectory := directory{name, realName, dir.ignorePatterns, isIgnored, dir.submodules}
			listing.subdirectories = append(listing.subdirectories, subdirectory)
		case isFile && (IsManifestName(name) || in.ShouldInclude != nil && in.ShouldInclude(entry.Name())):
			file := newFile(root, name, realName)
			file.IsLink = !entry.Type().IsRegular()
			listing.files = append(listing.files, file)
		}
	}
	return listing
}

func hasEntry(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// inspectLink reports whether a symbolic link counts as a file; a dangling one does, so that reading it fails.
// A link to a directory is not followed, as with kubectl. It is a problem if its target is not searched anyway.
func inspectLink(root *Root, name string) (isFile bool, problem *manifest.Problem) {
	target, err := root.FS.Stat(name)
	if err != nil || target.Mode().IsRegular() {
		return true, nil //nolint:nilerr // reading the dangling link reports the error
	}
	realName, _ := root.FS.EvalSymlinks(name) // Stat has resolved it
	isRelated := vfs.IsInDirectory(realName, root.RealName) || vfs.IsInDirectory(root.RealName, realName)
	if !target.IsDir() || isRelated {
		return false, nil
	}
	return false, &manifest.Problem{
		Cause: manifest.Inaccessible, Message: "this link to a directory is not followed; name it as a path to check it",
	}
}

// IsManifestName reports whether name has the extension of a manifest or a template.
func IsManifestName(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".yaml" || extension == ".yml" || extension == ".json" || placeholder.IsTemplateName(name)
}
