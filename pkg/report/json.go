package report

import (
	"io"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

type jsonFindings struct {
	Findings jsonArray `json:"findings"`
	Summary  Summary   `json:"summary"`
}

type jsonPosition struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

type jsonFinding struct {
	Rule     string           `json:"rule"`
	Severity finding.Severity `json:"severity"`
	Message  string           `json:"message"`
	jsonPosition
	finding.Subject
	Path             string                `json:"path"`
	ID               string                `json:"id"`
	IsUnchecked      bool                  `json:"notChecked,omitempty"`
	RelatedLocations []jsonRelatedLocation `json:"related,omitempty"`
	Fix              *jsonFix              `json:"fix,omitempty"`
}

type jsonRelatedLocation struct {
	Message string `json:"message"`
	jsonPosition
}

type jsonFix struct {
	Title string             `json:"title"`
	Edits []finding.TextEdit `json:"edits,omitempty"`
}

func newJSONPosition(position manifest.Position) jsonPosition {
	return jsonPosition{position.File, position.Line, position.Column}
}

func (o Options) newJSONFinding(f *finding.Finding) jsonFinding {
	out := jsonFinding{
		Rule: f.Rule, Severity: f.Severity, Message: f.Message, jsonPosition: newJSONPosition(f.Location.Position),
		Subject: f.Subject, Path: f.Path, ID: f.GetID(), IsUnchecked: f.IsUnchecked,
	}
	for _, related := range f.RelatedLocations {
		out.RelatedLocations = append(out.RelatedLocations,
			jsonRelatedLocation{related.Message, newJSONPosition(related.Location.Position)})
	}
	if f.Fix != nil {
		out.Fix = &jsonFix{f.Fix.Title, o.ComputeTextEdits(f.Fix)}
	}
	return out
}

// WriteJSONFindings writes the findings and their counts as one object.
func WriteJSONFindings(out io.Writer, result finding.Result, options Options) error {
	return WriteJSON(out, options.newJSONFindings(result))
}

func (o Options) newJSONFindings(result finding.Result) jsonFindings {
	return jsonFindings{newJSONArray(result.Findings, o.newJSONFinding), SummarizeResult(result)}
}
