package argocd

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gobwas/glob"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/render/helm"
	"github.com/kubectl-vzone/vzone/pkg/render/kustomize"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// application is an Application, or the template of one.
type application struct {
	*render.Plan
	root    manifest.Node
	sources []manifest.Node
}

func newApplication(plan *render.Plan, root manifest.Node) *application {
	spec := root.Get("spec")
	sources := slices.Collect(spec.Get("sources").IterateItems())
	if single := spec.Get("source").ApplyFallback(spec.Get("sourceHydrator", "drySource")); len(sources) == 0 && single.IsPresent() {
		sources = []manifest.Node{single}
	}
	return &application{plan, root, sources}
}

func (a *application) getName() manifest.Node { return a.root.Get("metadata", "name") }

// sourcePlan is the units of one source.
type sourcePlan struct {
	*application
	node     manifest.Node
	location render.Location
	// unavailable has a Reason if units are only a local copy of the source.
	unavailable render.Unavailable
}

func (a *application) planSources(ctx context.Context) (units []*render.Unit) {
	for i, node := range a.sources {
		if !node.Get("path").IsPresent() && node.Get("chart").IsEmpty() && node.Get("ref").IsPresent() {
			continue
		}
		s := a.newSourcePlan(node, a.locateSource(node, node.Get("path").GetText()))
		sourceUnits := s.listUnits(ctx)
		if s.unavailable.Reason != "" {
			s.unavailable.AddUnits(a.Environment, sourceUnits, !s.location.IsPinned)
			s.unavailable.AddNamedPaths(ctx, a.Plan, node.Get("helm"))
			sourceUnits = []*render.Unit{a.NewUnavailableUnit(s.unavailable)}
		}
		for _, unit := range sourceUnits {
			if unit.IsRendered() && len(a.sources) > 1 {
				unit.Variant = "source " + strconv.Itoa(i+1)
			}
		}
		units = append(units, sourceUnits...)
	}
	return units
}

func (a *application) locateSource(node manifest.Node, name string) render.Location {
	url, revision := node.Get("repoURL").GetText(), node.Get("targetRevision").GetText()
	if chart := node.Get("chart").GetText(); chart != "" {
		return a.Repository.LocateChart(url, chart, revision)
	}
	return a.LocateSource(render.GitSource{URL: url, Revision: revision, Path: name, IsArtifact: strings.HasPrefix(url, "oci://")})
}

func (a *application) newSourcePlan(node manifest.Node, location render.Location) *sourcePlan {
	return &sourcePlan{a, node, location, render.Unavailable{
		Node: node.Get("chart").ApplyFallback(node.Get("repoURL")), Reason: location.Reason,
		Settings: []manifest.Node{node},
	}}
}

func (s *sourcePlan) setUnavailable(node manifest.Node, reason string) {
	if s.unavailable.Reason == "" {
		s.unavailable.Node = node
		s.unavailable.Reason = reason
	}
}

// listUnits selects the tool as Argo CD does.
func (s *sourcePlan) listUnits(ctx context.Context) []*render.Unit {
	directory := s.location.RealName
	if directory == "" || !s.location.IsDirectory {
		return s.listHelmUnits(ctx) // without a chart it only records the values files
	}
	if s.Repository.IsExcluded(directory, true) {
		return nil
	}
	s.applyOverrideFiles()
	isChart := helm.IsChart(s.Repository, directory)
	hasKustomization := kustomize.HasKustomization(s.Repository, directory)
	plugin := s.node.Get("plugin")
	if plugin.IsPresent() && (isChart || !isVaultPlugin(plugin)) {
		s.setUnavailable(plugin, "it uses a plugin")
		return s.Repository.ListPlainUnits(ctx, directory, true, nil)
	}
	switch {
	case !s.node.Get("directory").IsEmpty():
	case isChart && (s.node.Get("helm").IsPresent() || !hasKustomization):
		return s.listHelmUnits(ctx)
	case hasKustomization:
		return kustomize.ListUnits(ctx, s.Repository, directory, s.buildKustomizeEdits())
	}
	return s.listDirectoryUnits(ctx, plugin.IsPresent() || s.node.Get("directory", "recurse").IsTrue())
}

// isVaultPlugin reports whether plugin only replaces the placeholders of secrets, which stay unknown values.
func isVaultPlugin(plugin manifest.Node) bool {
	name := plugin.Get("name").GetText()
	return strings.Contains(name, "vault") || strings.HasPrefix(name, "avp")
}

// applyOverrideFiles merges the files in which Argo CD's tools store parameters over the source.
func (s *sourcePlan) applyOverrideFiles() {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + s.getName().GetText() + ".yaml"} {
		if !s.Repository.HasEntry(s.location.RealName, name) {
			continue
		}
		file, problem := s.Repository.ReadPath(vfs.JoinPath(s.location.RealName, name))
		if problem != nil || len(file.GetDocuments()) == 0 {
			continue
		}
		s.unavailable.OtherFiles = append(s.unavailable.OtherFiles, file.File)
		root := file.GetDocuments()[0].GetRoot()
		if root.GetKind() != manifest.Map {
			s.unavailable.IsInvalid = true
			s.setUnavailable(file.ToStringNode(), "this file is not a YAML map")
			continue
		}
		s.node = s.deriveNode(manifest.MergeValues(s.node.ToValue(), root.ToValue()))
	}
}

// deriveNode returns the map value as a node that is traced to the sources of its fields.
func (a *application) deriveNode(value *manifest.Value) manifest.Node {
	file := render.NewDerivedFile(a.root.GetDocument().File.Name, []*manifest.Value{value})
	for _, doc := range file.ParseDocuments(a.Limits) {
		return doc.GetRoot()
	}
	return manifest.Node{}
}

func (s *sourcePlan) listDirectoryUnits(ctx context.Context, isRecursive bool) []*render.Unit {
	include, exclude := s.node.Get("directory", "include").GetText(), s.node.Get("directory", "exclude").GetText()
	isIncluded, isExcluded := compileGlob(include), compileGlob(exclude)
	units := s.Repository.ListPlainUnits(ctx, s.location.RealName, isRecursive, func(file source.File) bool {
		name := strings.TrimPrefix(file.RealName, vfs.JoinPath(s.location.RealName, ""))
		return slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name)) &&
			!s.IsEntryFile(path.Base(name)) && !isExcluded(name) && (include == "" || isIncluded(name))
	})
	units = slices.DeleteFunc(units, func(unit *render.Unit) bool {
		return strings.Contains(unit.GetText(), "+argocd:skip-file-rendering")
	})
	for i, unit := range units {
		if path.Ext(unit.Name) == ".jsonnet" {
			jsonnet := s.unavailable
			jsonnet.Node = s.Repository.NewSourceFile(&manifest.File{Name: unit.Name}, "").ToStringNode()
			jsonnet.Reason = "this file is Jsonnet"
			jsonnet.AddUnits(s.Environment, units[i:i+1], true)
			units[i] = s.NewUnavailableUnit(jsonnet)
			units[i].Key = unit.Key
		}
	}
	return units
}

// compileGlob returns the matcher of pattern, in which * matches everything but separators. An invalid pattern matches
// nothing, as in Argo CD.
func compileGlob(pattern string, separators ...rune) func(name string) bool {
	const maxPatternBytes = 1024
	compiled, err := glob.Compile(pattern, separators...)
	if err != nil || pattern == "" || len(pattern) > maxPatternBytes {
		return func(string) bool { return false }
	}
	return compiled.Match
}

// buildKustomizeEdits returns the options of the source as fields of a kustomization.
func (s *sourcePlan) buildKustomizeEdits() *manifest.Value {
	options := s.node.Get("kustomize")
	edits := &manifest.Value{Kind: manifest.Map, Source: options.ApplyFallback(s.node)}
	for _, key := range []string{"namePrefix", "nameSuffix", "namespace", "commonAnnotations", "patches"} {
		if !options.Get(key).IsEmpty() {
			edits.AddChildren(options.Get(key).ToValue())
		}
	}
	edits.AddChildren(kustomize.ListComponents(s.Repository, s.location.RealName, options))
	if labels := options.Get("commonLabels"); !labels.IsEmpty() {
		entry := manifest.NewMap(labels.ToValue().SetKey("pairs"),
			manifest.NewBool(!options.Get("labelWithoutSelector").IsTrue()).SetKey("includeSelectors"),
			manifest.NewBool(options.Get("labelIncludeTemplates").IsTrue()).SetKey("includeTemplates"))
		edits.AddChildren(manifest.NewList(entry).SetKey("labels"))
	}
	addList := func(key string, convertItem func(manifest.Node) *manifest.Value) {
		if items := slices.Collect(options.Get(key).IterateItems()); len(items) > 0 {
			edits.AddChildren(manifest.ConvertList(items, convertItem).SetKey(key))
		}
	}
	addList("images", convertImage)
	addList("replicas", func(item manifest.Node) *manifest.Value {
		count, _ := strconv.ParseInt(item.Get("count").GetText(), 10, 64) // it may be written as a string
		return manifest.NewMap(item.Get("name").ToValue(), manifest.NewInt(count).SetKey("count"))
	})
	return edits
}

// convertImage converts [NAME=]IMAGE[:TAG][@DIGEST] to an item of a kustomization's images.
func convertImage(item manifest.Node) *manifest.Value {
	name, image, isRenamed := strings.Cut(item.GetText(), "=")
	if !isRenamed {
		image = name
	}
	image, digest, _ := strings.Cut(image, "@")
	var tag string
	if i := strings.LastIndexByte(image, ':'); i > strings.LastIndexByte(image, '/') {
		image, tag = image[:i], image[i+1:]
	}
	if !isRenamed {
		name = image
	}
	newField := func(key, text string) *manifest.Value { return manifest.NewString(text).SetKey(key) }
	return manifest.NewMap(newField("name", name), newField("newName", image), newField("newTag", tag), newField("digest", digest))
}
