package argocd

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

var actionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\{\{.*?\}\})+`) })

// newFailedUnit returns the unit of a generator whose elements are unknown. Its content is that of every source that
// the template can name.
func (s *applicationSet) newFailedUnit(
	ctx context.Context, generator manifest.Node, template *manifest.Value, failure *generatorError,
) *render.Unit {
	if failure.cause == manifest.LimitExceeded {
		problem := render.NewFailure(failure.node, failure.cause, "%s is not rendered, because %s",
			s.Delivery.Description, failure.reason)
		return s.NewUnit(render.Output{Failure: problem}, render.ComputeDigest(s.root.GetDocument().GetText()))
	}
	unavailable := render.Unavailable{
		Node: failure.node, Reason: failure.reason, IsInvalid: failure.cause == manifest.Unreadable,
		Settings: []manifest.Node{generator, s.GetSpec("template"), s.GetSpec("templatePatch")}, ValuesFiles: s.files,
	}
	if template != nil && s.Repository != nil {
		s.addTemplateSources(ctx, &unavailable, template, findGitPattern(generator.ToValue()))
	}
	return s.NewUnavailableUnit(unavailable)
}

// addTemplateSources adds to unavailable the local files that template can name with any parameters.
func (s *applicationSet) addTemplateSources(
	ctx context.Context, unavailable *render.Unavailable, template *manifest.Value, gitPattern string,
) {
	for v := range iterateValues(template) {
		isAddress := v.Key == "repoURL" || v.Key == "targetRevision"
		if isAddress && strings.Contains(v.Text, "{{") {
			v.Text = ""
		}
		v.Text = actionPattern().ReplaceAllString(v.Text, "*")
	}
	a := newApplication(s.Plan, s.deriveNode(template))
	for _, node := range a.sources {
		pattern := node.Get("path").GetText()
		if pattern == "" && node.Get("ref").IsPresent() {
			continue
		}
		if rest, isVariable := strings.CutPrefix(pattern, "*"); isVariable && gitPattern != "" {
			pattern = gitPattern + rest // the parameter is most likely a directory that git finds
		}
		base := a.locateSource(node, trimPattern(pattern))
		locations := []render.Location{base}
		if base.RealName != "" && strings.ContainsAny(pattern, wildcards) {
			locations = nil
			for _, name := range a.listMatchingDirectories(base.Root, pattern) {
				locations = append(locations, a.locateSource(node, name))
			}
		}
		for _, location := range locations {
			plan := a.newSourcePlan(node, location)
			units := plan.listUnits(ctx)
			// Files that are delivered as they are need no parameter, so they are checked on their own.
			hasParameters := node.Get("kustomize").IsPresent() || plan.unavailable.Reason != "" ||
				slices.ContainsFunc(units, func(unit *render.Unit) bool { return unit.HasTemplates })
			unavailable.AddUnits(s.Environment, units, hasParameters && !location.IsPinned)
			unavailable.OtherFiles = append(unavailable.OtherFiles, plan.unavailable.OtherFiles...)
			unavailable.ValuesFiles = append(unavailable.ValuesFiles, plan.unavailable.ValuesFiles...)
		}
	}
}

// findGitPattern returns the pattern of the directories that the first git generator in generator finds, or "".
func findGitPattern(generator *manifest.Value) string {
	for v := range iterateValues(generator) {
		if (v.Key == "directories" || v.Key == "files") && len(v.Children) > 0 {
			pattern := actionPattern().ReplaceAllString(v.Children[0].Get("path").GetText(), "*")
			if v.Key == "files" {
				return path.Dir(pattern)
			}
			return pattern
		}
	}
	return ""
}
