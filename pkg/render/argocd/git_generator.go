package argocd

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// gitMatch is a directory or a file that a git generator finds.
type gitMatch struct {
	// name is relative to root, which is a real directory.
	root, name string
	pattern    manifest.Node
}

func (s *applicationSet) listGitElements(ctx context.Context, git *manifest.Value) (elements []*manifest.Value, err error) {
	hasFiles := len(git.Get("directories").ListChildren()) == 0
	matches, err := s.listGitMatches(ctx, git, hasFiles)
	if err != nil {
		return nil, err
	}
	prefix := git.Get("pathParamPrefix").GetText()
	for _, match := range matches {
		if !hasFiles {
			elements = append(elements, s.buildPathParameters(prefix, match.name, "", match.pattern))
			continue
		}
		file, contents, err := s.readParameterFile(match)
		if err != nil {
			return nil, err
		}
		parameters := s.buildPathParameters(prefix, path.Dir(match.name), path.Base(match.name), file.ToStringNode())
		for _, content := range contents {
			elements = append(elements, manifest.MergeValues(s.normalizeElement(content), parameters))
		}
	}
	if git.Get("values") == nil {
		return elements, nil
	}
	values, err := s.renderTemplate(ctx, manifest.NewMap(git.Get("values")), elements)
	for i, value := range values {
		elements[i] = manifest.MergeValues(elements[i], s.normalizeElement(value))
	}
	return elements, err
}

// listGitMatches returns the files or the directories that git includes and does not exclude, sorted by name.
func (s *applicationSet) listGitMatches(ctx context.Context, git *manifest.Value, hasFiles bool) (matches []gitMatch, err error) {
	isExcluded := map[string]bool{}
	items := git.Get("directories")
	if hasFiles {
		items = git.Get("files")
	}
	for _, item := range items.ListChildren() {
		pattern := path.Clean(item.Get("path").GetText())
		isExclusion := item.Get("exclude").GetText() == "true"
		location := s.LocateSource(render.GitSource{
			URL: git.Get("repoURL").GetText(), Revision: git.Get("revision").GetText(), Path: trimPattern(pattern),
		})
		isOptional := isExclusion || len(matches) > 0 && location.Root != "" && !location.IsPinned
		if location.Reason != "" && (location.IsMissing || isOptional) {
			continue
		}
		if location.Reason != "" {
			return nil, &generatorError{git.Source, location.Reason, manifest.Inaccessible}
		}
		var names []string
		if hasFiles {
			names = s.listMatchingFiles(ctx, path.Join(location.Root, pattern))
		} else {
			names = s.listMatchingDirectories(location.Root, pattern)
		}
		for _, name := range names {
			name = strings.TrimPrefix(name, vfs.JoinPath(location.Root, ""))
			isExcluded[name] = isExcluded[name] || isExclusion
			matches = append(matches, gitMatch{location.Root, name, item.Source})
		}
	}
	matches = slices.DeleteFunc(matches, func(match gitMatch) bool { return isExcluded[match.name] })
	slices.SortStableFunc(matches, func(a, b gitMatch) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(matches, func(a, b gitMatch) bool { return a.name == b.name }), nil
}

// listMatchingDirectories returns the directories below root that match pattern, relative to root. It skips hidden
// directories, as Argo CD does, and empty ones, which git does not have.
func (a *application) listMatchingDirectories(root, pattern string) []string {
	fsys := a.Repository.Root.FS
	names := []string{"."}
	for segment := range strings.SplitSeq(path.Clean(pattern), "/") {
		var matches []string
		for _, name := range names {
			entries, _ := fsys.ReadDir(path.Join(root, name)) // what cannot be read has no match
			for _, entry := range entries {
				if isMatch, _ := path.Match(segment, entry.Name()); isMatch && entry.IsDir() && entry.Name()[0] != '.' {
					matches = append(matches, vfs.JoinPath(name, entry.Name()))
				}
			}
		}
		names = matches
	}
	return slices.DeleteFunc(names, func(name string) bool {
		entries, _ := fsys.ReadDir(path.Join(root, name))
		return len(entries) == 0 && a.Repository.FindMissingSubmodule(path.Join(root, name)) == nil
	})
}

// readParameterFile returns the file of match, with its one map or its list of maps.
func (s *applicationSet) readParameterFile(match gitMatch) (*render.SourceFile, []*manifest.Value, error) {
	file, problem := s.Repository.ReadPath(path.Join(match.root, match.name))
	if problem != nil {
		reason := manifest.RedactText(match.name) + " is not read: " + problem.Message
		return nil, nil, &generatorError{match.pattern, reason, problem.Cause}
	}
	s.files = append(s.files, file)
	if len(file.GetDocuments()) == 0 {
		return file, []*manifest.Value{manifest.NewMap()}, nil
	}
	root := file.GetDocuments()[0].GetRoot()
	contents := []*manifest.Value{root.ToValue()}
	if root.GetKind() == manifest.List {
		contents = contents[0].Children
	}
	if slices.ContainsFunc(contents, func(content *manifest.Value) bool { return content.Kind != manifest.Map }) {
		return nil, nil, newInvalidError(file.ToStringNode(), "this file of its generator is not a YAML map or a list of maps")
	}
	return file, contents, nil
}

// buildPathParameters returns the parameters that describe directory and fileName, which may be empty.
func (s *applicationSet) buildPathParameters(prefix, directory, fileName string, origin manifest.Node) *manifest.Value {
	fields := manifest.NewMap()
	addField := func(key, text string) { fields.AddChildren(manifest.NewDerivedString(origin, text).SetKey(key)) }
	addField("basename", path.Base(directory))
	addField("basenameNormalized", normalizeName(path.Base(directory)))
	if fileName != "" {
		addField("filename", fileName)
		addField("filenameNormalized", normalizeName(fileName))
	}
	segments := manifest.ConvertList(strings.Split(directory, "/"), func(text string) *manifest.Value {
		return manifest.NewDerivedString(origin, text)
	})
	parameters := manifest.NewMap(fields.SetKey("path"))
	if s.isGoTemplate {
		addField("path", directory)
		fields.AddChildren(segments.SetKey("segments"))
	} else {
		parameters.AddChildren(manifest.NewDerivedString(origin, directory).SetKey("path"))
		for i, segment := range segments.Children {
			parameters.AddChildren(segment.SetKey("path[" + strconv.Itoa(i) + "]"))
		}
	}
	if prefix != "" {
		parameters = manifest.NewMap(parameters.SetKey(prefix))
	}
	return s.normalizeElement(parameters)
}
