package bot

import (
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/rewrite"
)

const (
	maxAnnotations     = 500
	maxSuggestions     = 25
	maxSuggestionBytes = 10_000
)

var annotationLevels = map[finding.Severity]string{
	finding.Error: "failure", finding.Warning: "warning", finding.Info: "notice",
}

// listHeadFindings returns the findings that are located in a file of the head commit, by descending severity.
func (a *analysis) listHeadFindings() []*finding.Finding {
	return slices.DeleteFunc(finding.SortBySeverity(a.comment.Findings), func(f *finding.Finding) bool {
		return a.commitsByFinding[f] != a.head.id
	})
}

func (a *analysis) buildAnnotations() (annotations []codehost.Annotation) {
	findings := a.listHeadFindings()
	for _, f := range findings[:min(len(findings), maxAnnotations)] {
		annotations = append(annotations, codehost.Annotation{
			File:    f.Location.File,
			Line:    max(f.Location.Line, 1),
			Level:   annotationLevels[f.Severity],
			Title:   f.Rule,
			Message: report.FormatFullMessage(f),
		})
	}
	return annotations
}

// buildSuggestions returns the fixes in the files that only the head changes. A fix has the lines of the merge.
func (a *analysis) buildSuggestions() (suggestions []codehost.Suggestion) {
	for _, f := range a.listHeadFindings() {
		if len(suggestions) == maxSuggestions {
			break
		}
		if f.Fix == nil {
			continue
		}
		replacement, ok := rewrite.ComputeLineReplacement(f.Fix, a.linter.Loader.Registry)
		headBlobID := a.head.files[replacement.File].ID
		if !ok || headBlobID != a.After[replacement.File].ID || headBlobID == a.mergeBase.files[replacement.File].ID {
			continue
		}
		suggestion := codehost.Suggestion{
			Marker:      fmt.Sprintf("<!-- %s:fix:%s -->", a.policy.CheckName, f.GetID()),
			Message:     report.FormatFindingMarkdown(f),
			Replacement: replacement.Text,
			File:        replacement.File,
			StartLine:   replacement.StartLine,
			EndLine:     replacement.EndLine,
		}
		if len(suggestion.Message)+len(suggestion.Replacement) < maxSuggestionBytes {
			suggestions = append(suggestions, suggestion)
		}
	}
	return suggestions
}
