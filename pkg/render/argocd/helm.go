package argocd

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/render/helm"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// listHelmUnits returns the unit of the chart of s, if that has a local copy.
func (s *sourcePlan) listHelmUnits(ctx context.Context) []*render.Unit {
	options := s.node.Get("helm")
	name := options.Get("releaseName").ApplyFallback(s.getName())
	release := &helm.Release{
		Name: name.GetText(), NameNode: name, Namespace: cmp.Or(options.Get("namespace").GetText(), s.Delivery.Namespace),
		KubeVersion: options.Get("kubeVersion").GetText(), APIVersions: options.Get("apiVersions").GetStrings(),
		SkipsCRDs: options.Get("skipCrds").IsTrue(), SkipsSchema: options.Get("skipSchemaValidation").IsTrue(),
	}
	for item := range options.Get("valueFiles").IterateItems() {
		s.addValuesFiles(ctx, release, item)
	}
	if object := options.Get("valuesObject"); object.GetKind() == manifest.Map {
		release.Values = append(release.Values, helm.NewMapValues(object))
	} else if text := options.Get("values"); text.GetKind() == manifest.String {
		file, _ := text.DecodeEmbeddedFile(false) // only base64 can fail
		release.Values = append(release.Values, helm.NewFileValues(s.NewSourceFile(file, "")))
	}
	s.addParameters(release, helm.SyntaxSet)
	s.addParameters(release, helm.SyntaxSetString)
	var parameterFiles []render.Input
	for item := range options.Get("fileParameters").IterateItems() {
		if file := s.addFileParameter(release, item); file != nil {
			parameterFiles = append(parameterFiles, s.Repository.NewInput(file))
		}
	}
	if s.location.RealName == "" {
		return nil
	}
	unit := helm.NewUnit(ctx, s.Repository, s.location, *release)
	unit.Inputs = append(unit.Inputs, parameterFiles...)
	return []*render.Unit{unit}
}

// expandEnvironment replaces the variables that Argo CD defines for a build. Any other one is empty.
func (s *sourcePlan) expandEnvironment(text string) string {
	return os.Expand(text, func(name string) string {
		switch name {
		case "$":
			return "$"
		case "ARGOCD_APP_NAME":
			return s.getName().GetText()
		case "ARGOCD_APP_NAMESPACE":
			return s.Delivery.Namespace
		case "ARGOCD_APP_PROJECT_NAME":
			return s.root.Get("spec", "project").GetText()
		case "ARGOCD_APP_SOURCE_PATH":
			return s.node.Get("path").GetText()
		case "ARGOCD_APP_SOURCE_REPO_URL":
			return s.node.Get("repoURL").GetText()
		case "ARGOCD_APP_SOURCE_TARGET_REVISION":
			return s.node.Get("targetRevision").GetText()
		}
		if strings.HasPrefix(name, "ARGOCD_APP_REVISION") {
			return "0000000"
		}
		return ""
	})
}

// resolveFileName returns the absolute name of the file that n names, or "" if it has no local copy.
func (s *sourcePlan) resolveFileName(n manifest.Node) string {
	name := n.GetText()
	start, rest, _ := strings.Cut(name, "/")
	i := slices.IndexFunc(s.sources, func(other manifest.Node) bool { return "$"+other.Get("ref").GetText() == start })
	switch {
	case strings.Contains(name, "://"):
		s.setUnavailable(n, "this file of values is not in the repository")
	case i >= 0:
		rest = s.expandEnvironment(rest)
		s.unavailable.OtherSettings = append(s.unavailable.OtherSettings, s.sources[i])
		location := s.locateSource(s.sources[i], trimPattern(rest))
		if location.Root == "" || location.IsPinned {
			s.setUnavailable(n, location.Reason)
			return ""
		}
		return path.Join(location.Root, rest)
	case s.location.RealName == "" || s.location.IsPinned:
	case path.IsAbs(name):
		return path.Join(s.location.Root, s.expandEnvironment(name))
	default:
		return path.Join(s.location.RealName, s.expandEnvironment(name))
	}
	return ""
}

const wildcards = "*?["

// trimPattern returns the directories of pattern before its first wildcard, or pattern if it has none.
func trimPattern(pattern string) string {
	if i := strings.IndexAny(pattern, wildcards); i >= 0 {
		return path.Dir(pattern[:i] + "x")
	}
	return pattern
}

func (s *sourcePlan) addValuesFiles(ctx context.Context, release *helm.Release, item manifest.Node) {
	pattern := s.resolveFileName(item)
	if pattern == "" {
		return
	}
	names := []string{pattern}
	if strings.ContainsAny(item.GetText(), wildcards) {
		if matches := s.listMatchingFiles(ctx, pattern, '/'); len(matches) > 0 {
			names = matches
		}
	}
	for _, name := range names {
		file, problem := s.Repository.ReadPath(name)
		if problem == nil {
			s.unavailable.ValuesFiles = append(s.unavailable.ValuesFiles, file)
		}
		isIgnored := problem != nil && problem.Cause == manifest.Unreadable && s.node.Get("helm", "ignoreMissingValueFiles").IsTrue()
		if !isIgnored {
			release.AddValuesFile(item, item.GetText(), file, problem)
		}
	}
}

// listMatchingFiles returns the sorted absolute names of the manifests that match the absolute pattern.
func (a *application) listMatchingFiles(ctx context.Context, pattern string, separators ...rune) (names []string) {
	prefix := trimPattern(pattern)
	directory, isDirectory, err := a.Repository.ResolvePath(prefix)
	if err != nil {
		return nil
	}
	if !isDirectory {
		return []string{directory}
	}
	pattern = cmp.Or(strings.TrimPrefix(strings.TrimPrefix(pattern, prefix), "/"), "**")
	isMatch := compileGlob(pattern, separators...)
	isShallowMatch := compileGlob(strings.ReplaceAll(pattern, "**/", ""), separators...) // **/ matches no directory too
	for _, file := range a.Repository.ListFiles(ctx, directory, true) {
		name := strings.TrimPrefix(file.RealName, vfs.JoinPath(directory, ""))
		if isMatch(name) || len(separators) > 0 && isShallowMatch(name) {
			names = append(names, file.RealName)
		}
	}
	return names
}

// addParameters adds the parameters that Argo CD passes in syntax.
func (s *sourcePlan) addParameters(release *helm.Release, syntax helm.Syntax) {
	for item := range s.node.Get("helm", "parameters").IterateItems() {
		if item.Get("forceString").IsTrue() != (syntax == helm.SyntaxSetString) {
			continue
		}
		value := s.expandEnvironment(item.Get("value").GetText())
		if isList := strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}"); !isList {
			value = strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
		}
		text := item.Get("name").GetText() + "=" + value
		release.Values = append(release.Values, helm.NewAssignedValues(syntax, text, item.Get("value").ApplyFallback(item)))
	}
}

// addFileParameter returns the file whose content item assigns, or nil.
func (s *sourcePlan) addFileParameter(release *helm.Release, item manifest.Node) *render.SourceFile {
	name := s.resolveFileName(item.Get("path"))
	if name == "" {
		return nil
	}
	file, problem := s.Repository.ReadPath(name)
	if problem != nil {
		release.AddValuesFile(item, item.Get("path").GetText(), nil, problem)
		return nil
	}
	s.unavailable.OtherFiles = append(s.unavailable.OtherFiles, file.File)
	text := item.Get("name").GetText() + "=" + file.Text
	release.Values = append(release.Values, helm.NewAssignedValues(helm.SyntaxSetLiteral, text, file.ToStringNode()))
	return file
}
