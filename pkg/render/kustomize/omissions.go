package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// leniency is how far a build departs from the kustomizations, because they refer to objects that were omitted.
type leniency uint8

const (
	exact leniency = iota
	// skipUnmatchedPatches does not alter the remaining objects.
	skipUnmatchedPatches
	// skipReplacements keeps only the identities of the remaining objects certain.
	skipReplacements
)

func (b *build) hasOmissions() bool {
	addsObjects := func(omission render.Omission) bool { return omission.Effect == render.AddsObjects }
	return slices.ContainsFunc(b.closure, func(k *kustomization) bool { return len(k.omissions) > 0 }) ||
		slices.ContainsFunc(b.generatedOmissions, addsObjects)
}

// buildSpec returns the spec of k for a build with level.
//
//nolint:staticcheck // users still write deprecated fields
func (b *build) buildSpec(k *kustomization, level leniency) types.Kustomization {
	spec := k.spec
	spec.BuildMetadata = append(slices.Clip(spec.BuildMetadata), types.OriginAnnotations)
	for i := range k.generated {
		spec.Resources = append(slices.Clip(spec.Resources), formatGeneratedName(i))
	}
	if level == exact {
		return spec
	}
	isUntargeted := func(patch types.Patch) bool { return patch.Target == nil }
	spec.PatchesStrategicMerge = nil
	spec.Patches = append(k.addPatchTargets(), slices.DeleteFunc(slices.Clone(spec.Patches), isUntargeted)...)
	readsConfigMaps := func(k *kustomization) bool { return len(k.spec.Replacements)+len(k.spec.Vars) > 0 }
	if level == skipReplacements || !slices.ContainsFunc(b.closure, readsConfigMaps) {
		spec.ConfigMapGenerator = nil
	}
	hasCustomFields := func(k *kustomization) bool { return len(k.spec.Configurations) > 0 }
	if level == skipReplacements || !slices.ContainsFunc(b.closure, hasCustomFields) {
		spec.Replicas = nil // by default it applies only to workloads
	}
	if level == skipReplacements {
		spec.Replacements = nil
		spec.Vars = nil
		spec.SecretGenerator = nil
	}
	return spec
}

// addPatchTargets returns k.untargetedPatches with explicit targets, which need not match an object.
func (k *kustomization) addPatchTargets() (patches []types.Patch) {
	for _, file := range k.untargetedPatches {
		for _, doc := range file.GetDocuments() {
			root := doc.GetRoot()
			if !root.IsPresent() {
				continue
			}
			getPattern := func(keys ...string) string { return regexp.QuoteMeta(root.Get(keys...).GetText()) }
			id := resid.ResId{
				Kind: getPattern("kind"), Name: getPattern("metadata", "name"), Namespace: getPattern("metadata", "namespace"),
			}
			patches = append(patches, types.Patch{Patch: doc.GetText(), Target: &types.Selector{ResId: id}})
		}
	}
	return patches
}

// listOmissions returns the omissions of the closure. outputText is what was built without them, with level.
func (b *build) listOmissions(outputText string, level leniency) (omissions []render.Omission) {
	if !b.hasOmissions() {
		return nil
	}
	unmatchedPatches, settings := b.describeUnmatchedPatches(outputText), b.describeSettings()
	for _, k := range b.closure {
		for _, omission := range k.omissions {
			if level == skipReplacements {
				omission.Effect = render.AltersObjects
			}
			switch omission.Effect {
			case render.AltersObjects:
				omission.Digest = string(b.top.digest[:])
			case render.AddsObjects:
				omission.Description += unmatchedPatches
				omission.Digest = vfs.ComputeBlobID([]byte(omission.Description + settings))
			case render.AddsExternalData:
				omission.Digest = vfs.ComputeBlobID([]byte(omission.Description))
			}
			omissions = append(omissions, omission)
		}
	}
	return omissions
}

// describeUnmatchedPatches returns the patches for objects that are not in outputText, and so must be omitted ones.
func (b *build) describeUnmatchedPatches(outputText string) string {
	var description strings.Builder
	addUnmatchedPatch := func(kind, name manifest.Node, text string) {
		hasKind := strings.Contains(outputText, `"kind":"`+kind.GetText())
		isPattern := strings.ContainsAny(name.GetText(), "*|[(")
		if !hasKind || !isPattern && !strings.Contains(outputText, name.GetText()) {
			description.WriteString("\n" + kind.GetText() + " " + name.GetText() + "\n" + text)
		}
	}
	for _, k := range b.closure {
		for _, ref := range k.references {
			if ref.role == rolePatch && ref.target.IsPresent() {
				addUnmatchedPatch(ref.target.Get("kind"), ref.target.Get("name"), ref.Text)
			}
		}
		for _, file := range k.untargetedPatches {
			for _, doc := range file.GetDocuments() {
				addUnmatchedPatch(doc.GetRoot().Get("kind"), doc.GetRoot().Get("metadata", "name"), doc.GetText())
			}
		}
	}
	return description.String()
}

// describeSettings returns everything in the closure that could transform an omitted object.
//
//nolint:staticcheck // users still write deprecated fields
func (b *build) describeSettings() string {
	var description strings.Builder
	for _, k := range b.closure {
		spec := k.spec
		spec.TypeMeta = types.TypeMeta{}
		spec.Resources, spec.Bases, spec.SecretGenerator = nil, nil, nil
		if text := formatItem(spec); text != "{}" {
			description.WriteString(text)
		}
		for _, ref := range k.references {
			if ref.role == rolePatch || ref.role == roleConfiguration {
				description.WriteString(ref.Text)
			}
		}
	}
	return description.String()
}
