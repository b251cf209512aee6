package render

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

const mappingHint = "; map it to a local path under `repositories` in .vzone.yaml"

// GitSource is a path in a git repository. An empty URL is an unknown one.
type GitSource struct {
	URL, Revision, Path string
	// IsArtifact is set if URL is not git, but a copy of files that was uploaded from somewhere.
	IsArtifact bool
}

// Location is a [GitSource] in the repository that is checked.
type Location struct {
	// Root is the real directory that represents the root of the source's repository.
	Root string
	// RealName is empty if the path has no local copy.
	RealName    string
	IsDirectory bool
	// Reason, if set, is why the source cannot be rendered.
	Reason string
	// IsPinned is set if the source does not follow a change to the local files, which only suggest its content.
	IsPinned bool
	// ChartVersion, if set, is the version or range that the local copy of a remote chart must have.
	ChartVersion string
	// IsMissing is set if the source is known to be this repository, which does not have the path.
	IsMissing bool
}

// LocateSource finds the local files of gitSource.
func (p *Plan) LocateSource(gitSource GitSource) Location {
	r := p.Repository
	if r == nil {
		return Location{Reason: "its repository is not part of the input"}
	}
	location, isCached := r.locations[gitSource]
	if !isCached {
		location = r.locateSource(gitSource)
		r.locations[gitSource] = location
	}
	return location
}

func (r *Repository) locateSource(gitSource GitSource) Location {
	if root := r.findMappedPath(gitSource.URL, "", gitSource.Revision); root != "" {
		return r.locatePath([]string{root}, gitSource.Path)
	}
	if gitSource.IsArtifact {
		location := r.locatePath(r.listSourceRoots(), gitSource.Path)
		location.IsPinned, location.IsMissing = true, false
		location.Reason = "its source is not a git repository" + mappingHint
		return location
	}
	origin := EnsureState(r, readOrigin)
	isKnown := len(origin.URLs) > 0 && gitSource.URL != ""
	isSameURL := func(url string) bool { return normalizeURL(url) == normalizeURL(gitSource.URL) }
	otherRepository := fmt.Sprintf("its source %s is another repository%s", manifest.RedactText(gitSource.URL), mappingHint)
	location := r.locatePath(r.listSourceRoots(), gitSource.Path)
	if isKnown && !slices.ContainsFunc(origin.URLs, isSameURL) {
		if location.RealName == "" || location.RealName == location.Root { // every repository has a root
			return Location{Reason: otherRepository}
		}
		location.IsPinned = true // it may be a fork or a mirror
		location.Reason = otherRepository
		return location
	}
	location.IsMissing = location.IsMissing && isKnown
	branch := strings.TrimPrefix(gitSource.Revision, "refs/heads/")
	if !slices.Contains([]string{"", "HEAD", "main", "master"}, branch) && !slices.Contains(origin.Branches, branch) {
		location.IsPinned, location.IsMissing = true, false
		location.Reason = fmt.Sprintf("its revision %q does not follow this branch%s", manifest.RedactText(branch), mappingHint)
	}
	return location
}

func readOrigin(r *Repository) *source.Origin {
	if len(r.Input.Origin.URLs) > 0 {
		return &r.Input.Origin
	}
	if r.Input.IsCopy && r.Root.RealName != r.Root.RepositoryRoot { // the remotes are those of the outer repository
		return &r.Input.Origin
	}
	origin := source.ReadOrigin(r.Root.FS, r.Root.RepositoryRoot)
	origin.Branches = append(origin.Branches, r.Input.Origin.Branches...)
	return &origin
}

// listSourceRoots returns the directories that may represent the root of the repository, the most likely one first.
func (r *Repository) listSourceRoots() (roots []string) {
	if r.Input.Checkout != "" {
		checkout, _ := r.Root.FS.EvalSymlinks(r.Input.Checkout) // discovery has read it
		return []string{checkout}
	}
	for directory := r.Root.RealName; directory != r.Root.RepositoryRoot; directory = vfs.GetParent(directory) {
		roots = append(roots, directory)
	}
	if r.Input.IsCopy {
		return append(roots, r.Root.RepositoryRoot)
	}
	if !isVersioned(r.Root) {
		return append(roots, r.Root.RepositoryRoot) // without git, the root is only the working directory
	}
	return append([]string{r.Root.RepositoryRoot}, roots...)
}

// locatePath resolves name in the first of roots that has it.
func (r *Repository) locatePath(roots []string, name string) Location {
	for _, root := range roots {
		realName, isDirectory, err := r.ResolvePath(path.Join(root, name))
		if submodule := r.FindMissingSubmodule(path.Join(root, name)); submodule != nil {
			return Location{Root: root, Reason: submodule.Message}
		}
		if err == nil {
			return Location{Root: root, RealName: realName, IsDirectory: isDirectory}
		}
		if errors.Is(err, ErrOutsideRepository) {
			return Location{Root: root, Reason: fmt.Sprintf("its path %q is outside the repository", manifest.RedactText(name))}
		}
	}
	return Location{Root: roots[0], IsMissing: true, Reason: fmt.Sprintf("its path %q cannot be found", manifest.RedactText(name))}
}

// LocateChart finds the local copy of the chart name of the Helm repository url. r may be nil.
func (r *Repository) LocateChart(url, name, version string) Location {
	if r != nil {
		if mappedPath := r.findMappedPath(url, name, version); mappedPath != "" {
			location := r.locatePath([]string{vfs.GetParent(mappedPath)}, path.Base(mappedPath))
			location.ChartVersion = version
			return location
		}
	}
	return Location{Reason: "its chart is remote" + mappingHint}
}

// findMappedPath returns the absolute path to which the configuration maps a repository or a chart, or "".
func (r *Repository) findMappedPath(url, chart, revision string) string {
	for _, mapping := range r.Config.Repositories {
		isSameSource := normalizeURL(path.Join(normalizeURL(mapping.URL), mapping.Chart)) ==
			normalizeURL(path.Join(normalizeURL(url), chart))
		if isSameSource && r.configDirectory != "" && (mapping.Revision == "" || mapping.Revision == revision) {
			return r.getConfiguredPath(mapping.Path)
		}
	}
	return ""
}

// urlPattern captures the host and the path of a URL, or of its scp form.
var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^/]*@)?([^/:]*)(?::\d+/|[:/]|$)/*(.*)$`)
})

// normalizeURL returns the host and path of url, so that the SSH and HTTPS forms of one repository are equal.
func normalizeURL(url string) string {
	url = urlPattern().ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/$2")
	return strings.TrimSuffix(strings.TrimRight(url, "/"), ".git")
}
