package kustomize

import (
	"context"
	"path"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// prefetchReferences fetches the files that the kustomizations of directories reference, with one request for each
// level of bases. Loading would fetch them one by one.
func (r *repository) prefetchReferences(ctx context.Context, directories []string) error {
	_, firstFile, _ := r.findEntryFile(directories[0])
	if _, isInCommit := r.Root.FS.GetBlobID(firstFile); !isInCommit {
		return nil
	}
	visited := map[string]bool{}
	for len(directories) > 0 {
		var next referencedPaths
		for _, directory := range directories {
			if !visited[directory] {
				visited[directory] = true
				r.collectReferences(directory, &next)
			}
		}
		if err := r.Root.FS.PrefetchFiles(ctx, next.files); err != nil {
			return err
		}
		directories = next.directories
	}
	return nil
}

type referencedPaths struct{ files, directories []string }

// collectReferences adds each value of the kustomization in directory that is an existing path, in whatever field.
func (r *repository) collectReferences(directory string, paths *referencedPaths) {
	_, realName, found := r.findEntryFile(directory)
	if !found {
		return
	}
	file, problem := r.ReadFile(realName)
	if problem != nil {
		return
	}
	for _, doc := range file.GetDocuments() {
		for n := range iterateScalars(doc.GetRoot()) {
			target, isDirectory, err := r.ResolvePath(path.Join(directory, trimGeneratorKey(n)))
			if err != nil {
				continue
			}
			if isDirectory {
				paths.directories = append(paths.directories, target)
				_, target, _ = r.findEntryFile(target)
			}
			paths.files = append(paths.files, target)
		}
	}
}

// trimGeneratorKey returns the FILE of a value that has the form FILE or KEY=FILE.
func trimGeneratorKey(n manifest.Node) string {
	text := n.GetText()
	return text[strings.IndexByte(text, '=')+1:]
}
