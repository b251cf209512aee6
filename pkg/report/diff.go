package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/finding"
)

// DiffFormat writes the result of a diff.
type DiffFormat func(io.Writer, diff.Result, Options) error

// DiffFormats has the output formats of a diff by name. Those of [Formats], except text and json, write only the findings.
var DiffFormats = map[string]DiffFormat{
	"text":     writeDiffText,
	"json":     writeDiffJSON,
	"sarif":    adaptFormat(WriteSARIF),
	"junit":    adaptFormat(WriteJUnit),
	"github":   adaptFormat(WriteGitHubAnnotations),
	"gitlab":   adaptFormat(WriteCodeQuality),
	"markdown": writeDiffMarkdown,
}

func writeDiffMarkdown(out io.Writer, result diff.Result, options Options) error {
	comment := Comment{Result: result, Catalog: options.Catalog, FailureThreshold: options.FailureThreshold}
	comment.SeparateSubjects()
	if options.Comparison != nil {
		comment.AddMachineCounts(options.Comparison)
	}
	_, err := io.WriteString(out, comment.FormatMarkdown())
	return err
}

func adaptFormat(format Format) DiffFormat {
	return func(out io.Writer, result diff.Result, options Options) error {
		return format(out, result.Result, options)
	}
}

var changeStyles = map[diff.Type]struct {
	sign  string
	color color
}{
	diff.TypeAdded:     {"+", green},
	diff.TypeRemoved:   {"-", red},
	diff.TypeChanged:   {"~", yellow},
	diff.TypeReordered: {"~", yellow},
}

// describeValues returns a change's old and new value.
func describeValues(c diff.Change) string {
	switch {
	case c.Before == nil:
		return c.After.FormatFlowYAML()
	case c.After == nil:
		return c.Before.FormatFlowYAML()
	case c.Before.Equal(c.After):
		return "changed " + c.After.Text
	case c.IsReordered:
		return "reordered " + c.Before.FormatFlowYAML() + " → " + c.After.FormatFlowYAML()
	}
	return c.Before.FormatFlowYAML() + " → " + c.After.FormatFlowYAML()
}

func writeDiffText(out io.Writer, result diff.Result, options Options) error {
	t := newTerminal(out, options)
	t.writeChanges(result.Changes)
	t.writeImpacts(result.Impacts)
	t.writeFindings(result.Findings)
	t.writeLine(t.applyColor(bold, formatDiffSummary(result)))
	return t.Flush()
}

func (t terminal) writeChanges(changes []diff.Change) {
	var previous diff.Change
	for _, change := range changes {
		isSameObject := previous.Path != "" && previous.Subject == change.Subject && previous.Cluster == change.Cluster
		previous = change
		if change.Path == "" {
			t.writeChangeHeader(change, change.Type)
			continue
		}
		if !isSameObject {
			t.writeChangeHeader(change, diff.TypeChanged)
		}
		style := changeStyles[change.Type]
		t.writeLine("    ", t.applyColor(style.color, style.sign), " ",
			EscapeTerminalText(change.Field), ": ", EscapeTerminalText(describeValues(change)))
	}
	if len(changes) > 0 {
		t.writeLine()
	}
}

// writeChangeHeader writes the object and file of change, in the style of changeType.
func (t terminal) writeChangeHeader(change diff.Change, changeType diff.Type) {
	style := changeStyles[changeType]
	t.writeLine(t.applyColor(style.color, style.sign+" "+EscapeTerminalText(formatSubject(change.Subject, change.Cluster))), " ",
		t.applyColor(faint, EscapeTerminalText(change.Position.File)))
}

func (t terminal) writeImpacts(impacts []finding.Impact) {
	for _, impact := range impacts {
		effectColor := cyan
		if impact.Effect <= finding.EffectReplace {
			effectColor = red
		}
		t.writeLine(t.applyColor(effectColor, fmt.Sprintf("%-8s", impact.Effect.String()+":")), " ",
			EscapeTerminalText(formatSubject(impact.Subject, impact.Cluster)), ": ", EscapeTerminalText(impact.Message))
	}
	if len(impacts) > 0 {
		t.writeLine()
	}
}

// formatSubject returns subject with its cluster, unless its namespace already identifies that.
func formatSubject(subject finding.Subject, cluster string) string {
	isImplied := strings.HasPrefix(cluster, subject.Namespace+"/") && !strings.HasSuffix(cluster, ")")
	ownQualifier, isOwner := strings.CutPrefix(cluster, strings.TrimPrefix(subject.Namespace+"/"+subject.Name, "/"))
	switch {
	case cluster == "" || isImplied:
		return subject.String()
	case isOwner && (ownQualifier == "" || ownQualifier[0] == ' '):
		return subject.String() + ownQualifier
	}
	return subject.String() + " in " + cluster
}

func formatDiffSummary(result diff.Result) string {
	coverage := " No vSphere object changes."
	if result.HasRelevantChange() {
		coverage = " Checked " + FormatCount(result.ObjectCount, "object") + "."
	}
	return formatChangeSummary(result, len(result.Changes)) + coverage + formatExistingCount(result)
}

func formatChangeSummary(result diff.Result, changeCount int) string {
	text := FormatCount(changeCount, "semantic change")
	if result.ClusterCount > 0 {
		text += " in " + FormatCount(result.ClusterCount, "cluster")
	}
	return text + ": " + SummarizeResult(result.Result).FormatCounts() + "."
}

func formatExistingCount(result diff.Result) string {
	if result.ExistingCount == 0 {
		return ""
	}
	return fmt.Sprintf(" Not shown: %s.", FormatCount(result.ExistingCount, "existing finding"))
}

type jsonChange struct {
	finding.Subject
	Cluster string    `json:"cluster,omitempty"`
	Type    diff.Type `json:"type"`
	Path    string    `json:"path"`
	Before  any       `json:"before,omitempty"`
	After   any       `json:"after,omitempty"`
	jsonPosition
}

func newJSONChange(c diff.Change) jsonChange {
	change := jsonChange{
		Subject: c.Subject, Cluster: c.Cluster, Type: c.Type, Path: c.Path, jsonPosition: newJSONPosition(c.Position),
	}
	if c.Before != nil {
		change.Before = c.Before.ToUnstructured()
	}
	if c.After != nil {
		change.After = c.After.ToUnstructured()
	}
	return change
}

func writeDiffJSON(out io.Writer, result diff.Result, options Options) error {
	return WriteJSON(out, struct {
		Changes jsonArray `json:"changes"`
		Impacts jsonArray `json:"impact"`
		jsonFindings
		ExistingCount int `json:"existingFindings"`
		ClusterCount  int `json:"affectedClusters"`
	}{
		Changes:       newJSONArray(result.Changes, newJSONChange),
		Impacts:       newJSONArray(result.Impacts, func(impact finding.Impact) finding.Impact { return impact }),
		jsonFindings:  options.newJSONFindings(result.Result),
		ExistingCount: result.ExistingCount,
		ClusterCount:  result.ClusterCount,
	})
}
