package config

import (
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// Override is the settings of some paths.
type Override struct {
	// Paths has patterns in the syntax of .gitignore, relative to [Config.Directory].
	Paths []string
	Templates
	Versions target.Pins
}

// Templates is the input of the charts and templates that no Argo CD or Flux object references.
type Templates struct {
	ReleaseName           string
	ValuesFiles, VarFiles []string
	// Values are in the syntax of Helm's --set, and Variables in the form NAME=VALUE.
	Values, Variables []Assignment
}

// Assignment is one KEY=VALUE.
type Assignment struct {
	Text string
	// Node is the zero Node for a flag.
	Node manifest.Node
}

// HasRelease reports whether t has a setting for Helm.
func (t Templates) HasRelease() bool {
	return t.ReleaseName != "" || len(t.ValuesFiles)+len(t.Values) > 0
}

// Repository maps a remote repository or chart to a local path.
type Repository struct {
	URL string
	// Chart is set for a Helm repository. Revision, if set, is the only revision or chart version that Path has.
	Chart, Revision string
	Path            string
}

// pathResolver returns the path in a node of the configuration file, relative to the working directory.
type pathResolver func(manifest.Node) string

func (resolvePath pathResolver) resolveList(list manifest.Node) (paths []string) {
	for n := range list.IterateItems() {
		paths = append(paths, resolvePath(n))
	}
	return paths
}

func parseOverride(n manifest.Node, resolvePath pathResolver) Override {
	override := Override{
		Paths:       n.Get("paths").GetStrings(),
		ReleaseName: n.Get("releaseName").GetText(),
		ValuesFiles: resolvePath.resolveList(n.Get("values")),
		VarFiles:    resolvePath.resolveList(n.Get("varFiles")),
	}
	for item := range n.Get("set").IterateItems() {
		override.Values = append(override.Values, Assignment{item.GetText(), item})
	}
	for field := range n.Get("vars").IterateFields() {
		override.Variables = append(override.Variables, Assignment{field.GetKey() + "=" + field.GetText(), field})
	}
	return override
}

func parseRepository(n manifest.Node, resolvePath pathResolver) Repository {
	return Repository{
		URL: n.Get("url").GetText(), Chart: n.Get("chart").GetText(), Revision: n.Get("revision").GetText(),
		Path: resolvePath(n.Get("path")),
	}
}
