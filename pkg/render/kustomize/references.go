package kustomize

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Kustomize has no option that stops it from fetching a URL or running git. So each kustomization is scanned first,
// with kustomize's own types, and an item that would do either is removed before the build.

const (
	omittedPrefix = "this part of the kustomization is not checked, because "
	pipeHint      = "; pipe `kustomize build%s` into `kubectl vzone lint -`"
)

// remotePattern matches a superset of what kustomize takes for a URL or a git repository.
var remotePattern = regexp.MustCompile(`(?i)^(github\.com[/:]|[^/]*[:@])`)

// setProblem records, at node, the first reason why k must not be built.
func (k *kustomization) setProblem(node manifest.Node, cause manifest.Cause, format string, args ...any) {
	if k.buildProblem == nil {
		k.buildProblem = node.NewProblemDocument(&manifest.Problem{Cause: cause, Message: fmt.Sprintf(format, args...)})
	}
}

// getListItem returns the item at index of one of k's lists, or k's root if the item is not written there.
func (k *kustomization) getListItem(field string, index int) manifest.Node {
	if item := k.node.Get(field).GetItem(index); item.IsPresent() {
		return item
	}
	return k.node
}

// scanKustomization reads file into k, and everything that it references.
func (r *repository) scanKustomization(ctx context.Context, k *kustomization, file *render.SourceFile) {
	k.file = file
	k.node = file.ToStringNode()
	if docs := file.GetDocuments(); len(docs) > 0 {
		k.node = docs[0].GetRoot().IgnoreKeyCase()
		if docs[0].Problem != nil {
			k.buildProblem = docs[0]
			return
		}
	}
	if maxNodes := r.Limits.MaxBuildNodes; manifest.EstimateNodes(file.Text, maxNodes) > maxNodes {
		k.buildProblem = k.node.NewProblemDocument(manifest.NewNodeLimitProblem("kustomization", maxNodes))
		return
	}
	if k.spec.Unmarshal(file.GetBytes()) != nil {
		k.setProblem(k.node, manifest.Unreadable,
			"kustomize rejects this file: it is empty or not UTF-8, or has an unknown field or a value of the wrong type")
	}
	r.scanResources(ctx, k, "resources", &k.spec.Resources, render.AddsObjects)
	r.scanResources(ctx, k, "bases", &k.spec.Bases, render.AddsObjects) //nolint:staticcheck // users still write it
	r.scanResources(ctx, k, "components", &k.spec.Components, render.AltersObjects)
	r.scanPatches(k)
	r.scanConfigurationFiles(k)
	r.scanGenerators(k)
	r.scanPlugins(ctx, k)
}

// resolveReference returns the real name of the path that node contains, or sets k's problem.
// missingCause is the cause of that problem if the path does not exist.
func (r *repository) resolveReference(
	k *kustomization, node manifest.Node, name string, missingCause manifest.Cause,
) (realName string, isDirectory, ok bool) {
	if remotePattern.MatchString(name) {
		k.setProblem(node, manifest.Inaccessible, omittedPrefix+"it needs the network"+pipeHint, "")
		return "", false, false
	}
	realName, isDirectory, err := r.ResolvePath(path.Join(k.directory, name))
	submodule := r.FindMissingSubmodule(path.Join(k.directory, name))
	switch {
	case submodule != nil:
		k.setProblem(node, manifest.Inaccessible, "%s", submodule)
	case path.IsAbs(name) || errors.Is(err, render.ErrOutsideRepository):
		k.setProblem(node, manifest.Inaccessible, omittedPrefix+"it is outside the repository"+pipeHint, "")
	case err != nil && missingCause == manifest.Inaccessible:
		k.setProblem(node, missingCause, omittedPrefix+"%q cannot be found", manifest.RedactText(name))
	case err != nil:
		k.setProblem(node, missingCause, "the kustomization is not built, because %q cannot be found",
			manifest.RedactText(name))
	default:
		return realName, isDirectory, true
	}
	return "", false, false
}

// addFileReference reads the file name, which node contains, for k. It returns nil after setting k's problem.
func (r *repository) addFileReference(k *kustomization, node manifest.Node, name string, role role) *render.SourceFile {
	missingCause := manifest.Unreadable
	if role == roleData {
		missingCause = manifest.Inaccessible // secrets are often not committed
	}
	realName, isDirectory, ok := r.resolveReference(k, node, name, missingCause)
	if !ok {
		return nil
	}
	if isDirectory {
		r.addDirectoryReferences(k, realName)
		k.setProblem(node, manifest.Inaccessible, omittedPrefix+"it is a directory, and only a file is supported here")
		return nil
	}
	file, problem := r.ReadFile(realName)
	if problem != nil {
		k.setProblem(node, problem.Cause, "%s: %s", manifest.RedactText(name), problem)
		return nil
	}
	k.references = append(k.references, reference{file, role, node.Get("target")})
	return file
}

// addDirectoryReferences adds the manifests below the real directory, which only a plugin can interpret, as data.
func (r *repository) addDirectoryReferences(k *kustomization, directory string) {
	entries, _ := r.Root.FS.ReadDir(directory) // the reference is reported as not checked either way
	for _, entry := range entries {
		realName := vfs.JoinPath(directory, entry.Name())
		switch {
		case entry.IsDir() && entry.Name() != ".git":
			r.addDirectoryReferences(k, realName)
		case entry.Type().IsRegular() && source.IsManifestName(realName):
			if file, problem := r.ReadFile(realName); problem == nil {
				k.references = append(k.references, reference{SourceFile: file, role: roleData})
			}
		}
	}
}

// addInlineReference adds text, which is written at node, as if it were a file.
func (r *repository) addInlineReference(
	k *kustomization, node manifest.Node, text string, role role, target manifest.Node,
) *render.SourceFile {
	file, _ := node.DecodeEmbeddedFile(false) // only base64 can fail
	if node.GetText() != text {
		file = &manifest.File{Name: k.file.Name, Text: text}
	}
	inlineFile := r.NewSourceFile(file, "")
	k.references = append(k.references, reference{inlineFile, role, target})
	return inlineFile
}

// addInlineOrFileReference adds value, for a field that accepts both a file name and the content itself.
func (r *repository) addInlineOrFileReference(k *kustomization, node manifest.Node, value string, role role) *render.SourceFile {
	if strings.ContainsAny(value, "\n{") && !strings.HasPrefix(value, "http") {
		return r.addInlineReference(k, node, value, role, manifest.Node{})
	}
	return r.addFileReference(k, node, value, role)
}

// isMissingFile reports whether name is a path inside the repository that does not exist.
func (r *repository) isMissingFile(k *kustomization, name string) bool {
	if remotePattern.MatchString(name) || path.IsAbs(name) {
		return false
	}
	_, _, err := r.ResolvePath(path.Join(k.directory, name))
	return err != nil && !errors.Is(err, render.ErrOutsideRepository)
}
