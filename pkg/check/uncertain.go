package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rules"
)

// unknownValues is the values with a placeholder in the objects of one namespace of a scope.
type unknownValues struct {
	// paths and texts have no duplicates.
	paths, texts map[string]bool
	// isUnknown has the values, and containsUnknown the nodes above them.
	isUnknown, containsUnknown map[manifest.Node]bool
	hasStructure               bool
}

var unknownValueIndex = model.Index[map[string]*unknownValues]{BuildValue: indexUnknownValues}

func indexUnknownValues(scope *model.Scope) map[string]*unknownValues {
	byNamespace := map[string]*unknownValues{}
	for _, resource := range scope.Resources {
		object := resource.GetObject()
		for _, n := range object.GetExtras().UnknownValues {
			namespace := object.Namespace
			if n.IsSameNode(object.Root.Get("metadata", "namespace")) {
				namespace = "" // it may be any
			}
			if byNamespace[namespace] == nil {
				byNamespace[namespace] = &unknownValues{
					paths: map[string]bool{}, texts: map[string]bool{},
					isUnknown: map[manifest.Node]bool{}, containsUnknown: map[manifest.Node]bool{},
				}
			}
			byNamespace[namespace].addValue(object, n)
		}
	}
	return byNamespace
}

func (u *unknownValues) addValue(object *model.Object, n manifest.Node) {
	path, _ := object.GetSchema().FormatPaths(n.GetPathSteps(object.Root))
	u.paths[path] = true
	u.hasStructure = u.hasStructure || object.GetExtras().HasUnknownStructure
	// A message may name its object by a placeholder, and still be certain.
	if n.IsScalar() && !n.IsInSubtree(object.Root.Get("metadata")) {
		u.texts[n.GetText()] = true
	}
	u.isUnknown[n.MatchKeyCase()] = true
	for ; n.GetDocument() != nil; n = n.GetParent() {
		u.containsUnknown[n.MatchKeyCase()] = true
	}
}

// isUnknownNode reports whether n is, contains or is inside an unknown value.
func (u *unknownValues) isUnknownNode(n manifest.Node) bool {
	return u.containsUnknown[n.MatchKeyCase()] || u.isInUnknownValue(n)
}

func (u *unknownValues) isInUnknownValue(n manifest.Node) bool {
	for ; n.GetDocument() != nil; n = n.GetParent() {
		if u.isUnknown[n.MatchKeyCase()] {
			return true
		}
	}
	return false
}

// dependsOnUnknownValue reports whether f, a finding in scope, could be absent for some value of a placeholder.
func (c *Checker) dependsOnUnknownValue(f *finding.Finding, scope *model.Scope) bool {
	byNamespace := unknownValueIndex.GetValue(scope)
	if len(byNamespace) == 0 || f.Subject.Kind == "" {
		return false
	}
	r := c.Catalog.FindRule(f.Rule)
	relatedValues := []*unknownValues{byNamespace[f.Subject.Namespace], byNamespace[""]}
	if f.Subject.Namespace == "" { // it can be related to any other object
		relatedValues = slices.Collect(maps.Values(byNamespace))
	}
	for _, values := range relatedValues {
		if values == nil {
			continue
		}
		if f.Rule == rules.UnknownFieldName && !values.isInUnknownValue(f.Node.GetParent()) {
			continue
		}
		if values.isUnknownNode(f.Node) || values.hasStructure && len(r.Dependencies) > 0 {
			return true
		}
		for text := range values.texts {
			if strings.Contains(f.Message, text) {
				return true
			}
		}
		for path := range values.paths {
			if r.HasDependency(path) {
				return true
			}
		}
	}
	return false
}

// dropUnrelatedFindings removes the reports of what was not checked if entry has no vSphere content.
func dropUnrelatedFindings(findings []*finding.Finding, entry loader.Entry) []*finding.Finding {
	input, isUnreadable := entry.Resource.(*model.UnreadableObject)
	_, hasPlatform := entry.Resource.(model.PlatformReporter)
	if isUnreadable && input.Relevance == model.Unrelated || hasPlatform && !model.IsVSphereResource(entry.Resource) {
		return slices.DeleteFunc(findings, func(f *finding.Finding) bool { return f.IsUnchecked })
	}
	return findings
}

// downgradeUncertainFindings reports the findings of entry as not checked if a missing value or an omitted part of
// its unit could alter it.
func downgradeUncertainFindings(findings []*finding.Finding, entry loader.Entry) {
	reportMissingValues(findings, entry)
	if !entry.Unit.IsUncertain {
		return
	}
	for _, f := range findings {
		if !f.IsUnchecked && f.Severity > finding.Info {
			f.Severity = finding.Info
			f.IsUnchecked = true
			f.Fix = nil
			f.Message = "unless a part that was not rendered changes it, " + f.Message
		}
	}
}
