// Package builtin lists the families and renderers that vzone ships.
package builtin

import (
	"github.com/kubectl-vzone/vzone/pkg/kinds/capv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/core"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hosted"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/render/argocd"
	"github.com/kubectl-vzone/vzone/pkg/render/flux"
	"github.com/kubectl-vzone/vzone/pkg/render/helm"
	"github.com/kubectl-vzone/vzone/pkg/render/kustomize"
	"github.com/kubectl-vzone/vzone/pkg/render/variables"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rules"
	"github.com/kubectl-vzone/vzone/pkg/tags"
	"github.com/kubectl-vzone/vzone/pkg/worker"
)

// NewCatalog returns the built-in families, in the order of the documentation.
func NewCatalog() *rule.Catalog {
	return rule.NewCatalog(
		rules.InputFamily,
		rules.ChangeFamily,
		core.Family,
		hive.Family,
		installconfig.Family,
		rules.PlatformFamily,
		openshift.Family,
		kubermatic.Family,
		capv.Family,
		hosted.Family,
		rules.ReleaseFamily,
		rules.InventoryFamily,
		tags.Family,
	)
}

// NewTools returns the built-in renderers and controllers. Helm comes first, because a template may be named like a
// kustomization.
func NewTools() render.Tools {
	return render.Tools{
		Renderers:       []render.Renderer{helm.Renderer{}, kustomize.Renderer{}},
		Controllers:     []render.Controller{argocd.Controller{}, flux.Controller{}},
		OptOutFinders:   []render.OptOutFinder{argocd.Controller{}, flux.Controller{}, helm.Renderer{}},
		SetSubstituters: variables.SetSubstituters,
	}
}

// ListWorkerServices returns the argument of [worker.Serve].
func ListWorkerServices() []worker.Service { return []worker.Service{helm.Service, argocd.Service} }
