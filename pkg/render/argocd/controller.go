// Package argocd plans what Argo CD renders for an Application or an ApplicationSet, and what it deletes.
package argocd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/render/helm"
)

const (
	apiVersion = "argoproj.io/v1alpha1"
	finalizer  = "resources-finalizer.argocd.argoproj.io"
)

// Controller is Argo CD.
type Controller struct{}

var (
	_ render.Controller   = Controller{}
	_ render.OptOutFinder = Controller{}
)

// GetGroupMarker implements [render.Controller].
func (Controller) GetGroupMarker() string { return apiVersion }

// IsDelivery implements [render.Controller].
func (Controller) IsDelivery(root manifest.Node) bool {
	kind := root.Get("kind").GetText()
	return (kind == "Application" || kind == "ApplicationSet") && root.Get("apiVersion").GetText() == apiVersion
}

// PlanUnits implements [render.Controller].
func (Controller) PlanUnits(ctx context.Context, plan *render.Plan) []*render.Unit {
	namespace := plan.Namespace
	if namespace == "argocd" || namespace == "openshift-gitops" { // where an object without a namespace is applied
		namespace = ""
	}
	plan.SetIdentity("Argo CD", namespace)
	d := plan.Delivery
	if d.Object.Get("kind").GetText() == "ApplicationSet" {
		d.Policy = setPolicy{d.Object}
		return planApplicationSet(ctx, plan)
	}
	d.Policy = applicationPolicy{d.Object}
	d.Namespace = plan.GetSpec("destination", "namespace").GetText()
	cluster := cmp.Or(plan.GetSpec("destination", "name").GetRedactedText(), plan.GetSpec("destination", "server").GetRedactedText())
	if cluster != "" && cluster != render.InCluster && !strings.HasPrefix(cluster, "https://kubernetes.default") {
		d.Destination = strings.TrimSuffix(cluster, "/")
	}
	return newApplication(plan, d.Object).planSources(ctx)
}

// FindOptOut implements [render.OptOutFinder].
func (Controller) FindOptOut(_ *render.Unit, object manifest.Node) string {
	return applicationPolicy{}.FindPruneExemption(object)
}

// applicationPolicy is the [render.DeletionPolicy] of the Application root.
type applicationPolicy struct{ root manifest.Node }

// findSyncOption returns where the sync option name is set to value for object, or "".
func (p applicationPolicy) findSyncOption(object manifest.Node, name, value string) string {
	option := name + "=" + value
	annotation := object.Get("metadata", "annotations", "argocd.argoproj.io/sync-options").GetText()
	options := strings.Split(strings.ReplaceAll(annotation, " ", ""), ",")
	hasName := func(other string) bool { return strings.HasPrefix(other, name+"=") }
	switch {
	case slices.Contains(options, option):
		return "it has the sync option " + option
	case !slices.ContainsFunc(options, hasName) && p.root.Get("spec", "syncPolicy", "syncOptions").HasItem(option):
		return "its Application has the sync option " + option
	}
	return ""
}

// FindPruneExemption does not depend on automated sync, because the next manual sync with prune deletes object too.
func (p applicationPolicy) FindPruneExemption(object manifest.Node) string {
	return p.findSyncOption(object, "Prune", "false")
}

func (p applicationPolicy) FindCascadeExemption(object manifest.Node) string {
	isFinalizer := func(name string) bool { return name == finalizer || strings.HasPrefix(name, finalizer+"/") }
	if !slices.ContainsFunc(p.root.Get("metadata", "finalizers").GetStrings(), isFinalizer) {
		return "its Application does not have the finalizer " + finalizer
	}
	return cmp.Or(p.findSyncOption(object, "Delete", "false"), helm.FindKeepPolicy(object))
}

func (p applicationPolicy) FindRecreationCause(object manifest.Node) string {
	if hook := object.Get("metadata", "annotations", "argocd.argoproj.io/hook"); !hook.IsEmpty() && hook.GetText() != "Skip" {
		return "it is an Argo CD hook"
	}
	if p.findSyncOption(object, "Force", "true") != "" && p.findSyncOption(object, "Replace", "true") != "" {
		return "it is synced with Force=true and Replace=true"
	}
	return helm.FindHook(object)
}

// setPolicy is the [render.DeletionPolicy] of the ApplicationSet root, whose objects are Applications.
type setPolicy struct{ root manifest.Node }

func (p setPolicy) FindPruneExemption(manifest.Node) string {
	if mode := p.root.Get("spec", "syncPolicy", "applicationsSync").GetText(); mode == "create-only" || mode == "create-update" {
		return "the applicationsSync of its ApplicationSet is " + mode
	}
	return ""
}

func (setPolicy) FindCascadeExemption(manifest.Node) string { return "" }

func (setPolicy) FindRecreationCause(manifest.Node) string { return "" }
