package kustomize

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// HasKustomization reports whether the real directory has a kustomization file.
func HasKustomization(r *render.Repository, directory string) bool {
	return slices.ContainsFunc(entryFileNames, func(name string) bool { return r.HasEntry(directory, name) })
}

// ListUnits returns the units of the kustomization in the real directory. edits has fields of a kustomization that a
// controller sets in it, and may be empty. Without a kustomization file, edits is the whole kustomization.
func ListUnits(ctx context.Context, repository *render.Repository, directory string, edits *manifest.Value) []*render.Unit {
	r := getRepository(repository)
	_ = r.prefetchReferences(ctx, []string{directory}) // reading reports the error
	k := r.loadKustomization(ctx, directory)
	if k == nil || len(edits.Children) > 0 {
		k = r.applyEdits(k, r.scanEdits(ctx, directory, edits))
	}
	return r.appendUnits(nil, k, r.Root, "")
}

// TransformUnit returns a unit that builds edits, which has the fields of a kustomization, over the output of unit.
func TransformUnit(ctx context.Context, repository *render.Repository, unit *render.Unit, edits *manifest.Value) *render.Unit {
	r := getRepository(repository)
	k := r.scanEdits(ctx, vfs.GetParent(unit.RealName), edits)
	k.generated = append(k.generated, unit)
	r.computeTotals(k)
	job := &build{repository: r, top: k, closure: k.listClosure()}
	transformed := new(*unit)
	transformed.Job = job
	transformed.Inputs = job.listInputs(r.Root)
	transformed.Digest = string(k.digest[:])
	transformed.IsRelevant = k.isRelevant
	return transformed
}

// scanEdits returns edits as a kustomization of the real directory, without its totals.
func (r *repository) scanEdits(ctx context.Context, directory string, edits *manifest.Value) *kustomization {
	k := &kustomization{directory: directory, entryName: vfs.JoinPath(directory, konfig.DefaultKustomizationFileName())}
	fields := manifest.NewMap(append(slices.Clip(edits.Children), manifest.NewString("Kustomization").SetKey("kind"))...)
	fields.Source = edits.Source
	file := render.NewDerivedFile(r.Root.GetDisplayName(directory), []*manifest.Value{fields})
	r.scanKustomization(ctx, k, r.NewSourceFile(file.File, ""))
	return k
}

// applyEdits returns base, which may be nil, as `kustomize edit` would leave it after setting the fields of edits.
//
//nolint:staticcheck // Argo CD sets the deprecated commonLabels
func (r *repository) applyEdits(base, edits *kustomization) *kustomization {
	if base == nil {
		r.computeTotals(edits)
		return edits
	}
	k := new(*base)
	k.references = slices.Concat(base.references, edits.references, []reference{{SourceFile: edits.file, role: roleData}})
	k.includes = slices.Concat(base.includes, edits.includes)
	k.omissions = slices.Concat(base.omissions, edits.omissions)
	k.untargetedPatches = slices.Concat(base.untargetedPatches, edits.untargetedPatches)
	k.buildProblem = cmp.Or(base.buildProblem, edits.buildProblem)
	spec := &k.spec
	spec.Namespace = cmp.Or(edits.spec.Namespace, spec.Namespace)
	spec.NamePrefix = cmp.Or(edits.spec.NamePrefix, spec.NamePrefix)
	spec.NameSuffix = cmp.Or(edits.spec.NameSuffix, spec.NameSuffix)
	spec.Patches = slices.Concat(spec.Patches, edits.spec.Patches)
	spec.Components = slices.Concat(spec.Components, edits.spec.Components)
	spec.Images = slices.Concat(spec.Images, edits.spec.Images)
	spec.Replicas = slices.Concat(spec.Replicas, edits.spec.Replicas)
	spec.Labels = slices.Concat(spec.Labels, edits.spec.Labels)
	spec.CommonLabels = mergeMaps(spec.CommonLabels, edits.spec.CommonLabels)
	spec.CommonAnnotations = mergeMaps(spec.CommonAnnotations, edits.spec.CommonAnnotations)
	r.computeTotals(k)
	return k
}

func mergeMaps(base, overrides map[string]string) map[string]string {
	if len(overrides) == 0 {
		return base
	}
	merged := map[string]string{}
	maps.Copy(merged, base)
	maps.Copy(merged, overrides)
	return merged
}

// ListComponents returns the components of options as a field of the kustomization in directory, or nil.
// Argo CD and Flux both skip the missing ones if options has ignoreMissingComponents.
func ListComponents(r *render.Repository, directory string, options manifest.Node) *manifest.Value {
	components := manifest.NewList()
	for item := range options.Get("components").IterateItems() {
		_, _, err := r.ResolvePath(path.Join(directory, item.GetText()))
		if err == nil || !options.Get("ignoreMissingComponents").IsTrue() {
			components.AddChildren(item.ToValue())
		}
	}
	if len(components.Children) == 0 {
		return nil
	}
	return components.SetKey("components")
}
