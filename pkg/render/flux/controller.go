// Package flux plans what Flux renders for a Kustomization or a HelmRelease, and what it deletes.
package flux

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/render/helm"
)

const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io/"
	helmGroup      = "helm.toolkit.fluxcd.io/"
)

// Controller is Flux.
type Controller struct{}

var (
	_ render.Controller   = Controller{}
	_ render.OptOutFinder = Controller{}
)

// GetGroupMarker implements [render.Controller].
func (Controller) GetGroupMarker() string { return ".toolkit.fluxcd.io/v" }

// IsDelivery implements [render.Controller].
func (Controller) IsDelivery(root manifest.Node) bool {
	apiVersion, kind := root.Get("apiVersion").GetText(), root.Get("kind").GetText()
	return kind == "Kustomization" && strings.HasPrefix(apiVersion, kustomizeGroup) ||
		kind == "HelmRelease" && strings.HasPrefix(apiVersion, helmGroup)
}

// PlanUnits implements [render.Controller].
func (Controller) PlanUnits(ctx context.Context, plan *render.Plan) []*render.Unit {
	plan.SetIdentity("Flux", plan.Namespace)
	d := plan.Delivery
	kubeConfig := plan.GetSpec("kubeConfig", "secretRef", "name").ApplyFallback(plan.GetSpec("kubeConfig", "configMapRef", "name"))
	if !kubeConfig.IsEmpty() {
		d.Destination = "kubeconfig " + kubeConfig.GetRedactedText()
	}
	if d.Object.Get("kind").GetText() == "HelmRelease" {
		d.Policy = releasePolicy{plan.GetSpec()}
		return planRelease(ctx, plan)
	}
	d.Policy = kustomizationPolicy{plan.GetSpec()}
	return planKustomization(ctx, plan)
}

// FindOptOut implements [render.OptOutFinder].
func (Controller) FindOptOut(_ *render.Unit, object manifest.Node) string { return findOptOut(object) }

// hasSetting reports whether a label or an annotation of object gives the controller's key that value.
func hasSetting(object manifest.Node, key, value string) bool {
	metadata := object.Get("metadata")
	return strings.EqualFold(metadata.Get("annotations", kustomizeGroup+key).GetText(), value) ||
		strings.EqualFold(metadata.Get("labels", kustomizeGroup+key).GetText(), value)
}

func findOptOut(object manifest.Node) string {
	for _, setting := range [][2]string{{"prune", "disabled"}, {"reconcile", "disabled"}, {"ssa", "Ignore"}} {
		if hasSetting(object, setting[0], setting[1]) {
			return "it has " + kustomizeGroup + setting[0] + ": " + setting[1]
		}
	}
	return ""
}

// kustomizationPolicy is the [render.DeletionPolicy] of the Kustomization with spec.
type kustomizationPolicy struct{ spec manifest.Node }

// FindPruneExemption does not depend on suspend, because the Kustomization prunes as soon as it is resumed.
func (p kustomizationPolicy) FindPruneExemption(object manifest.Node) string {
	if !p.spec.Get("prune").IsTrue() {
		return "its Kustomization does not have prune: true"
	}
	return findOptOut(object)
}

func (p kustomizationPolicy) FindCascadeExemption(object manifest.Node) string {
	if p.spec.Get("suspend").IsTrue() {
		return "its Kustomization is suspended"
	}
	switch p.spec.Get("deletionPolicy").GetText() {
	case "Orphan":
		return "the deletionPolicy of its Kustomization is Orphan"
	case "Delete", "WaitForTermination":
		return findOptOut(object)
	}
	return p.FindPruneExemption(object)
}

// FindRecreationCause does not depend on force, which applies only after an update is rejected.
func (kustomizationPolicy) FindRecreationCause(manifest.Node) string { return "" }

// releasePolicy is the [render.DeletionPolicy] of the HelmRelease with spec.
type releasePolicy struct{ spec manifest.Node }

func (releasePolicy) FindPruneExemption(object manifest.Node) string {
	return cmp.Or(helm.FindHook(object), helm.FindKeepPolicy(object))
}

func (releasePolicy) FindRecreationCause(object manifest.Node) string { return helm.FindHook(object) }

func (p releasePolicy) FindCascadeExemption(object manifest.Node) string {
	if p.spec.Get("suspend").IsTrue() {
		return "its HelmRelease is suspended"
	}
	return p.FindPruneExemption(object)
}

// findSource returns the object that sourceRef names, or the zero Node.
func findSource(ctx context.Context, plan *render.Plan, sourceRef manifest.Node) manifest.Node {
	getField := func(key string) string { return sourceRef.Get(key).GetText() }
	return plan.FindObject(ctx, getField("kind"), getField("namespace"), getField("name"))
}

// getRevision returns the field of the ref of source that takes precedence.
func getRevision(source manifest.Node) string {
	ref := source.Get("spec", "ref")
	return cmp.Or(ref.Get("digest").GetText(), ref.Get("commit").GetText(), ref.Get("name").GetText(),
		ref.Get("semver").GetText(), ref.Get("tag").GetText(), ref.Get("branch").GetText())
}

// locatePath finds the path name of source, which sourceRef names and which may be unknown.
func locatePath(plan *render.Plan, sourceRef, source manifest.Node, name string) render.Location {
	// Every repository has a root, so that is no evidence. The source of a bootstrap is often not committed.
	if !source.IsPresent() && path.Clean("/"+name) == "/" && sourceRef.Get("name").GetText() != "flux-system" {
		return render.Location{Reason: "its source is not among the files"}
	}
	return plan.LocateSource(render.GitSource{
		URL: source.Get("spec", "url").GetText(), Revision: getRevision(source), Path: name,
		IsArtifact: sourceRef.Get("kind").GetText() != "GitRepository",
	})
}

// describeSource returns the report of a delivery that is not rendered. keys are the fields of its spec that decide
// the output.
func describeSource(plan *render.Plan, source manifest.Node, keys ...string) render.Unavailable {
	settings := []manifest.Node{source.Get("spec", "url"), source.Get("spec", "ref")}
	for _, key := range keys {
		settings = append(settings, plan.GetSpec(key))
	}
	return render.Unavailable{Settings: settings}
}

// buildEdits returns the non-empty fields keys of n, as fields of a kustomization.
func buildEdits(n manifest.Node, keys ...string) *manifest.Value {
	edits := &manifest.Value{Kind: manifest.Map, Source: n}
	for _, key := range keys {
		if !n.Get(key).IsEmpty() {
			edits.AddChildren(n.Get(key).ToValue())
		}
	}
	return edits
}

// addCommonMetadata adds the commonMetadata of spec to edits.
func addCommonMetadata(edits *manifest.Value, spec manifest.Node) {
	if labels := spec.Get("commonMetadata", "labels"); !labels.IsEmpty() {
		edits.AddChildren(manifest.NewList(manifest.NewMap(labels.ToValue().SetKey("pairs"))).SetKey("labels"))
	}
	if annotations := spec.Get("commonMetadata", "annotations"); !annotations.IsEmpty() {
		edits.AddChildren(annotations.ToValue().SetKey("commonAnnotations"))
	}
}
