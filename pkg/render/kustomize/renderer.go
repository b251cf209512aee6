// Package kustomize builds kustomizations in process, and maps their output to the lines that set each value.
//
// Kustomize writes deprecation warnings to os.Stderr and to the standard logger, which a program may redirect.
package kustomize

import (
	"cmp"
	"context"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Renderer makes a unit of each kustomization that no other discovered one includes.
type Renderer struct{}

var _ render.Renderer = Renderer{}

var entryFileNames = konfig.RecognizedKustomizationFileNames()

// IsEntryFile implements [render.Renderer].
func (Renderer) IsEntryFile(baseName string) bool { return slices.Contains(entryFileNames, baseName) }

func isKustomizationFile(name string) bool { return Renderer{}.IsEntryFile(path.Base(name)) }

// DiscoverUnits implements [render.Renderer].
func (Renderer) DiscoverUnits(ctx context.Context, env *render.Environment, files []source.File) (render.Discovery, error) {
	discovery := render.Discovery{OwnedPaths: map[string]bool{}}
	var entryFiles []source.File
	directories := map[*repository][]string{}
	for _, file := range files {
		if file.Root != nil && isKustomizationFile(file.Name) {
			entryFiles = append(entryFiles, file)
			discovery.OwnedPaths[file.RealName] = true
			r := getRepository(env.GetRepository(file.Root))
			directories[r] = append(directories[r], vfs.GetParent(file.RealName))
		}
	}
	for r, directories := range directories {
		if err := r.prefetchReferences(ctx, directories); err != nil {
			return discovery, err
		}
		for _, directory := range directories {
			r.loadKustomization(ctx, directory)
		}
		r.addOwnedPaths(discovery.OwnedPaths)
	}
	for _, file := range entryFiles {
		discovery.Units = append(discovery.Units, getRepository(env.GetRepository(file.Root)).listTopLevelUnits(file)...)
	}
	rejectNamedPatches(ctx, env, files, &discovery)
	return discovery, ctx.Err()
}

// addOwnedPaths adds what the loaded kustomizations reference to ownedPaths.
func (r *repository) addOwnedPaths(ownedPaths map[string]bool) {
	for _, k := range r.kustomizations {
		for _, ref := range k.references {
			if ref.RealName != "" {
				ownedPaths[ref.RealName] = true
			}
		}
		for _, unit := range k.generated {
			for _, input := range unit.Inputs {
				ownedPaths[input.RealName] = true
			}
		}
	}
}

// listTopLevelUnits returns the units of entryFile, or none if another kustomization includes it.
func (r *repository) listTopLevelUnits(entryFile source.File) []*render.Unit {
	root := entryFile.Root
	directory := vfs.GetParent(entryFile.RealName)
	name := root.GetDisplayName(directory)
	k := r.kustomizations[directory]
	switch {
	case k == nil:
		const message = "the kustomization of this directory is a link to no file inside the repository"
		return []*render.Unit{newUncheckedUnit(name, root.GetKey(name), message)}
	case k.isIncluded:
		return nil
	}
	return r.appendUnits(nil, k, root, root.GetKey(name))
}

func (r *repository) appendUnits(
	units []*render.Unit, k *kustomization, root *source.Root, scopeRoot string,
) []*render.Unit {
	key := root.GetKey(root.GetDisplayName(k.directory))
	if k.spec.Kind == types.ComponentKind && k.isRelevant {
		const message = "no kustomization that was read uses this component, and it cannot be validated alone"
		unit := newUncheckedUnit(k.file.Name, key, message)
		unit.ScopeRoot = scopeRoot
		return append(units, unit)
	}
	job := &build{repository: r, top: k, closure: []*kustomization{k}}
	job.isAggregator = k.isAggregator() && k.totalBytes <= r.Limits.MaxDocumentBytes
	if job.isAggregator {
		// Kustomize takes quadratic time in the number of objects, and here the parts have the same output.
		for _, included := range k.includes {
			units = r.appendUnits(units, included, root, scopeRoot)
		}
	} else {
		job.closure = k.listClosure()
	}
	return append(units, &render.Unit{
		Name: k.file.Name, Key: key, RealName: k.entryName, Root: root, ScopeRoot: scopeRoot,
		Inputs: job.listInputs(root), Digest: string(k.digest[:]), IsRelevant: k.isRelevant && !job.isAggregator,
		MayDeliver: k.mayDeliver && !job.isAggregator, Tool: "kustomize", Job: job,
	})
}

func newUncheckedUnit(name, key, message string) *render.Unit {
	problem := &manifest.Problem{Cause: manifest.Inaccessible, Message: message}
	return &render.Unit{Name: name, Key: key, Problem: problem}
}

// rejectNamedPatches reports each named file that is a patch as not checked, because it is no complete object.
func rejectNamedPatches(ctx context.Context, env *render.Environment, files []source.File, discovery *render.Discovery) {
	// These kustomizations were not discovered, so loading them must not mark others as included.
	repositories := map[*render.Repository]*repository{}
	for _, file := range files {
		if !file.IsNamed || file.Root == nil || isKustomizationFile(file.Name) {
			continue
		}
		r := env.GetRepository(file.Root)
		repositories[r] = cmp.Or(repositories[r], newRepository(r))
		if repositories[r].isPatchFile(ctx, file.RealName) {
			const message = "this is a patch, which is validated only as part of its kustomization; name that directory"
			discovery.Units = append(discovery.Units, newUncheckedUnit(file.Name, file.Key, message))
			discovery.OwnedPaths[file.RealName] = true
		}
	}
}

// isPatchFile reports whether a kustomization in a directory above realName uses it as a patch.
func (r *repository) isPatchFile(ctx context.Context, realName string) bool {
	isPatch := func(ref reference) bool { return ref.RealName == realName && ref.role == rolePatch }
	for directory := realName; directory != r.Root.RepositoryRoot && directory != vfs.GetParent(directory); {
		directory = vfs.GetParent(directory)
		if k := r.loadKustomization(ctx, directory); k != nil && slices.ContainsFunc(k.references, isPatch) {
			return true
		}
	}
	return false
}
