package kustomize

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/render/helm"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Kustomize would run a program for a chart or a PolicyGenerator. They are rendered first instead, and kustomize reads
// the output as a resource file.

// formatGeneratedName returns the name of the file that has the output of a kustomization's generator at index.
func formatGeneratedName(index int) string { return fmt.Sprintf(".vzone-generated-%d.yaml", index) }

// renderGenerators returns a copy of b with the output of each generator, or the reason why one has none.
func (b *build) renderGenerators(ctx context.Context, demand render.Demand) (*build, *manifest.Document) {
	run := new(*b)
	run.generatedFiles = map[string]*render.SourceFile{}
	for _, k := range b.closure {
		for i, unit := range k.generated {
			output := unit.RenderOutput(ctx, b.repository.Limits, demand)
			if output.Failure != nil {
				return nil, output.Failure
			}
			file := &render.SourceFile{
				File: output.File, RealName: vfs.JoinPath(k.directory, formatGeneratedName(i)), GetDocuments: output.GetDocuments,
			}
			if failure := (reference{SourceFile: file}).findInvalidDocument(); failure != nil {
				return nil, failure
			}
			run.generatedFiles[file.RealName] = file
			run.generatedOmissions = append(run.generatedOmissions, output.Omissions...)
		}
	}
	return run, nil
}

// scanChart adds the release of a chart that has a local copy to k. It sets k's problem for any other.
func (r *repository) scanChart(ctx context.Context, k *kustomization, node manifest.Node, chart types.HelmChart) {
	location := r.locateChart(k, chart)
	if location.RealName == "" {
		k.setProblem(node, manifest.Inaccessible, omittedPrefix+"%s", location.Reason)
		for _, name := range append([]string{chart.ValuesFile}, chart.AdditionalValuesFiles...) {
			if name != "" && !r.isMissingFile(k, name) {
				r.addFileReference(k, node, name, roleData)
			}
		}
		return
	}
	release := helm.Release{
		Name: cmp.Or(chart.ReleaseName, "release-name"), NameNode: node.Get("releaseName"), Namespace: chart.Namespace,
		KubeVersion: chart.KubeVersion, APIVersions: chart.ApiVersions, SkipsCRDs: !chart.IncludeCRDs,
	}
	addValuesFile := func(name string) {
		if remotePattern.MatchString(name) {
			k.setProblem(node, manifest.Inaccessible, omittedPrefix+"its values need the network")
		}
		file, problem := r.ReadPath(path.Join(k.directory, name))
		release.AddValuesFile(node, name, file, problem)
	}
	inlineValues := node.Get("valuesInline").MatchKeyCase()
	isReplaced := chart.ValuesMerge == "replace" && !inlineValues.IsEmpty()
	if chart.ValuesFile != "" && !isReplaced {
		addValuesFile(chart.ValuesFile)
	}
	if inlineValues.GetKind() == manifest.Map {
		release.Values = append(release.Values, helm.NewMapValues(inlineValues))
	}
	if chart.ValuesMerge == "merge" { // valuesFile, which defaults to the chart's own, overrides the inline values
		if file, problem := r.ReadPath(vfs.JoinPath(location.RealName, "values.yaml")); problem == nil && chart.ValuesFile == "" {
			release.Values = slices.Insert(release.Values, 0, helm.NewFileValues(file))
		}
		slices.Reverse(release.Values)
	}
	for _, name := range chart.AdditionalValuesFiles {
		addValuesFile(name)
	}
	if k.buildProblem == nil {
		k.generated = append(k.generated, helm.NewUnit(ctx, r.Repository, location, release))
	}
}

func (r *repository) locateChart(k *kustomization, chart types.HelmChart) render.Location {
	directory := types.HelmDefaultHome
	if k.spec.HelmGlobals != nil {
		directory = cmp.Or(k.spec.HelmGlobals.ChartHome, directory)
	}
	if chart.Repo != "" && chart.Version != "" {
		directory = path.Join(directory, chart.Name+"-"+chart.Version)
	}
	realName, isDirectory, err := r.ResolvePath(path.Join(k.directory, directory, chart.Name))
	if err == nil && isDirectory && helm.IsChart(r.Repository, realName) {
		return render.Location{RealName: realName, IsDirectory: true}
	}
	return r.LocateChart(chart.Repo, chart.Name, chart.Version)
}
