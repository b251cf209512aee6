package kustomize

import (
	"context"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// repository contains the kustomizations of one repository. It is modified only during discovery.
type repository struct {
	*render.Repository
	// kustomizations is keyed by real directory.
	kustomizations map[string]*kustomization
}

func newRepository(r *render.Repository) *repository {
	return &repository{r, map[string]*kustomization{}}
}

func getRepository(r *render.Repository) *repository { return render.EnsureState(r, newRepository) }

// findEntryFile returns the name of the kustomization file in the real directory, and its real name.
func (r *repository) findEntryFile(directory string) (name, realName string, found bool) {
	for _, baseName := range entryFileNames {
		name := vfs.JoinPath(directory, baseName)
		if realName, isDirectory, err := r.ResolvePath(name); err == nil && !isDirectory {
			return name, realName, true
		}
	}
	return "", "", false
}

// loadKustomization returns the kustomization of the real directory, or nil if it has none.
func (r *repository) loadKustomization(ctx context.Context, directory string) *kustomization {
	if k := r.kustomizations[directory]; k != nil {
		return k
	}
	name, realName, found := r.findEntryFile(directory)
	if !found {
		return nil
	}
	k := &kustomization{directory: directory, entryName: name}
	r.kustomizations[directory] = k
	if file, problem := r.ReadFile(realName); problem == nil {
		r.scanKustomization(ctx, k, file)
	} else {
		k.file = r.NewSourceFile(&manifest.File{Name: r.Root.GetDisplayName(realName)}, realName)
		k.buildProblem = manifest.NewFailedDocument(k.file.Name, problem)
	}
	r.computeTotals(k)
	return k
}
