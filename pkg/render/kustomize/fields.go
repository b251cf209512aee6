package kustomize

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// scanItems calls scanItem for each of items, which is a list of k.spec. It removes an item for which scanItem sets a
// problem with the cause Inaccessible, and records it as an omission with effect.
func scanItems[T any](k *kustomization, items *[]T, effect render.OmissionEffect, scanItem func(int, T)) {
	var keptItems []T
	for i, item := range *items {
		earlierProblem, referenceCount := k.buildProblem, len(k.references)
		k.buildProblem = nil
		scanItem(i, item)
		problem := k.buildProblem
		if problem == nil || problem.Problem.Cause != manifest.Inaccessible {
			k.buildProblem = cmp.Or(earlierProblem, problem)
			keptItems = append(keptItems, item)
			continue
		}
		k.buildProblem = earlierProblem
		texts := []string{problem.Problem.Message, formatItem(item)}
		for j := referenceCount; j < len(k.references); j++ {
			texts = append(texts, k.references[j].Text)
			k.references[j].role = roleData // kustomize does not parse it
		}
		omission := render.Omission{Document: problem, Description: strings.Join(texts, "\n"), Effect: effect}
		k.omissions = append(k.omissions, omission)
	}
	*items = keptItems
}

func (r *repository) scanResources(
	ctx context.Context, k *kustomization, field string, names *[]string, effect render.OmissionEffect,
) {
	scanItems(k, names, effect, func(i int, name string) { r.scanResource(ctx, k, k.getListItem(field, i), name) })
}

func (r *repository) scanResource(ctx context.Context, k *kustomization, node manifest.Node, name string) {
	realName, isDirectory, ok := r.resolveReference(k, node, name, manifest.Unreadable)
	if !ok {
		return
	}
	if !isDirectory {
		r.addFileReference(k, node, name, roleResource)
		return
	}
	included := r.loadKustomization(ctx, realName)
	switch {
	case included == nil:
		k.setProblem(node, manifest.Unreadable, "the directory %q has no kustomization", manifest.RedactText(name))
	case !included.isLoaded:
		k.setProblem(node, manifest.Unreadable, "the kustomization includes itself")
	default:
		included.isIncluded = true
		k.includes = append(k.includes, included)
	}
}

//nolint:staticcheck // users still write deprecated fields
func (r *repository) scanPatches(k *kustomization) {
	scanItems(k, &k.spec.PatchesStrategicMerge, render.AltersObjects, func(i int, patch types.PatchStrategicMerge) {
		node := k.getListItem("patchesStrategicMerge", i)
		k.addUntargetedPatch(r.addInlineOrFileReference(k, node, string(patch), rolePatch))
	})
	r.scanPatchList(k, "patches", &k.spec.Patches)
	r.scanPatchList(k, "patchesJson6902", &k.spec.PatchesJson6902)
}

func (k *kustomization) addUntargetedPatch(file *render.SourceFile) {
	if file != nil {
		k.untargetedPatches = append(k.untargetedPatches, file)
	}
}

func (r *repository) scanPatchList(k *kustomization, field string, patches *[]types.Patch) {
	scanItems(k, patches, render.AltersObjects, func(i int, patch types.Patch) {
		node := k.getListItem(field, i)
		var file *render.SourceFile
		if patch.Path != "" {
			file = r.addFileReference(k, node, patch.Path, rolePatch)
		}
		if patch.Patch != "" {
			patchNode := node.Get("patch").ApplyFallback(node)
			file = r.addInlineReference(k, patchNode, patch.Patch, rolePatch, node.Get("target"))
		}
		if patch.Target == nil {
			k.addUntargetedPatch(file)
		}
	})
}

func (r *repository) scanConfigurationFiles(k *kustomization) {
	scanFile := func(_ int, name string) {
		if name != "" {
			r.addFileReference(k, k.node, name, roleConfiguration)
		}
	}
	scanItems(k, &k.spec.Crds, render.AltersObjects, scanFile)
	scanItems(k, &k.spec.Configurations, render.AltersObjects, scanFile)
	scanItems(k, &k.spec.Replacements, render.AltersObjects, func(i int, replacement types.ReplacementField) {
		scanFile(i, replacement.Path)
	})
	schemaPaths := []string{k.spec.OpenAPI["path"]}
	scanItems(k, &schemaPaths, render.AltersObjects, scanFile)
	if len(schemaPaths) == 0 {
		k.spec.OpenAPI = nil
	}
}

func (r *repository) scanGenerators(k *kustomization) {
	for i := range k.spec.SecretGenerator {
		r.scanGenerator(k, k.getListItem("secretGenerator", i), &k.spec.SecretGenerator[i].GeneratorArgs)
	}
	for i := range k.spec.ConfigMapGenerator {
		r.scanGenerator(k, k.getListItem("configMapGenerator", i), &k.spec.ConfigMapGenerator[i].GeneratorArgs)
	}
}

// scanGenerator removes the sources of generator that cannot be read, and then marks its object as incomplete.
func (r *repository) scanGenerator(k *kustomization, node manifest.Node, generator *types.GeneratorArgs) {
	if generator.EnvSource != "" {
		generator.EnvSources = append(generator.EnvSources, generator.EnvSource)
		generator.EnvSource = ""
	}
	omissionCount := len(k.omissions)
	scanSource := func(_ int, name string) { r.scanGeneratorSource(k, node, name) }
	scanItems(k, &generator.FileSources, render.AddsExternalData, scanSource)
	scanItems(k, &generator.EnvSources, render.AddsExternalData, scanSource)
	if len(k.omissions) == omissionCount {
		return
	}
	generator.Options = cmp.Or(generator.Options, &types.GeneratorOptions{})
	annotations := map[string]string{manifest.IncompleteAnnotation: "true"}
	maps.Copy(annotations, generator.Options.Annotations)
	generator.Options.Annotations = annotations
}

func (r *repository) scanGeneratorSource(k *kustomization, node manifest.Node, name string) {
	_, fileName, hasKey := strings.Cut(name, "=")
	if hasKey && !remotePattern.MatchString(name) {
		name = fileName
	}
	if hasKey && r.isMissingFile(k, name) { // it may be a literal, so the message must not quote it
		k.setProblem(node, manifest.Inaccessible, omittedPrefix+"the file of a KEY=FILE entry of this generator "+
			"cannot be found; KEY=VALUE belongs under literals")
	}
	if name != "" {
		r.addFileReference(k, node, name, roleData)
	}
}

func (r *repository) scanPlugins(ctx context.Context, k *kustomization) {
	scanItems(k, &k.spec.HelmCharts, render.AddsObjects, func(i int, chart types.HelmChart) {
		r.scanChart(ctx, k, k.getListItem("helmCharts", i), chart)
	})
	k.spec.HelmCharts = nil
	scanItems(k, &k.spec.HelmChartInflationGenerator, render.AddsObjects, func(i int, _ types.HelmChartArgs) {
		k.setProblem(k.getListItem("helmChartInflationGenerator", i), manifest.Inaccessible,
			omittedPrefix+"the field is deprecated; use helmCharts")
	})
	var renderedGenerators []string
	scanItems(k, &k.spec.Generators, render.AddsObjects, func(i int, value string) {
		node := k.getListItem("generators", i)
		file := r.addInlineOrFileReference(k, node, value, roleConfiguration)
		if file == nil || len(file.GetDocuments()) == 0 || slices.ContainsFunc(file.GetDocuments(), isOtherPlugin) {
			r.scanPlugin(k, node, file)
			return
		}
		renderedGenerators = append(renderedGenerators, value)
		for _, doc := range file.GetDocuments() {
			r.scanPolicyGenerator(ctx, k, doc.GetRoot())
		}
	})
	isRendered := func(value string) bool { return slices.Contains(renderedGenerators, value) }
	k.spec.Generators = slices.DeleteFunc(k.spec.Generators, isRendered)
	r.scanPluginList(k, "transformers", &k.spec.Transformers, render.AltersObjects)
	r.scanPluginList(k, "validators", &k.spec.Validators, render.AddsObjects)
	for i, omission := range k.omissions {
		if slices.ContainsFunc(secretGeneratorKinds, func(kind string) bool { return strings.Contains(omission.Description, kind) }) {
			k.omissions[i].Effect = render.AddsExternalData
		}
	}
}

// secretGeneratorKinds identify the plugins that only decrypt Secrets.
var secretGeneratorKinds = []string{"kind: ksops", "kind: SopsSecretGenerator"}

func (r *repository) scanPluginList(k *kustomization, field string, values *[]string, effect render.OmissionEffect) {
	scanItems(k, values, effect, func(i int, value string) {
		node := k.getListItem(field, i)
		r.scanPlugin(k, node, r.addInlineOrFileReference(k, node, value, roleConfiguration))
	})
}

// scanPlugin scans the configuration in file, which node names. file is nil if it could not be read.
func (r *repository) scanPlugin(k *kustomization, node manifest.Node, file *render.SourceFile) {
	if file == nil {
		return
	}
	// An escape sequence or a !!binary tag could encode a URL.
	mayContainURL := strings.Contains(file.Text, "://") || strings.ContainsAny(file.Text, `\!`)
	for _, doc := range file.GetDocuments() {
		root := doc.GetRoot()
		isBuiltin := root.Get("apiVersion").GetText() == "builtin"
		if mayContainURL || !isBuiltin || strings.HasPrefix(root.Get("kind").GetText(), "Helm") {
			k.setProblem(node, manifest.Inaccessible,
				omittedPrefix+"it needs a plugin or the network"+pipeHint, " --enable-alpha-plugins")
		}
		r.scanPluginConfiguration(k, root)
	}
}

// scanPluginConfiguration adds the patches and files that the configuration of a built-in plugin names.
func (r *repository) scanPluginConfiguration(k *kustomization, root manifest.Node) {
	for n := range iterateScalars(root) {
		key := strings.ToLower(cmp.Or(n.GetKey(), n.GetParent().GetKey()))
		isMultiline := strings.Contains(n.GetText(), "\n")
		switch {
		case n.GetKind() != manifest.String:
		case key == "patch" || key == "jsonop" || key == "patches" || key == "paths" && isMultiline:
			r.addInlineReference(k, n, n.GetText(), rolePatch, n.GetParent().Get("target"))
		case key == "path" || key == "paths":
			r.addPluginFile(k, n, rolePatch)
		case key == "files" || key == "envs" || key == "env" || key == "targetfilepath":
			r.addPluginFile(k, n, roleData)
		}
	}
}

// addPluginFile skips a value that is no existing file, because path is also the key of field paths.
func (r *repository) addPluginFile(k *kustomization, n manifest.Node, role role) {
	name := trimGeneratorKey(n)
	if _, _, err := r.ResolvePath(path.Join(k.directory, name)); err == nil {
		r.addFileReference(k, n.GetParent(), name, role)
	}
}

func formatItem(item any) string {
	data, _ := json.Marshal(item) // it was decoded from JSON
	return string(data)
}
