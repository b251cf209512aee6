package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

type renderOptions struct {
	*inputOptions
	shouldList, shouldShowSecrets bool
}

func newRenderCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render [PATH...]",
		Short: "Print the objects that Helm, kustomize, Argo CD and Flux will apply",
		Long: `Prints the objects of each unit as the other commands see them, with secrets masked. A unit is a file,
a kustomization or a release of a chart. Nothing is fetched.`,
		Example: `  kubectl vzone render --list
  kubectl vzone render charts/cluster --values sites/prod.yaml`,
	}
	o := &renderOptions{inputOptions: addInputFlags(cmd, env)}
	cmd.Flags().BoolVar(&o.shouldList, "list", false, "Print each unit with its tool, destination and inputs instead")
	cmd.Flags().BoolVar(&o.shouldShowSecrets, "show-secrets", false, "Do not mask secrets")
	setRunFunc(cmd, o.runRender)
	return cmd
}

func (o *renderOptions) runRender(ctx context.Context, args []string) error {
	linter, err := o.newLinter(ctx)
	if err != nil {
		return err
	}
	stopProgress := o.startLoadProgress()
	units, err := linter.RenderUnits(ctx, o.newDiskInput(o.selectPaths(args)))
	stopProgress()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(o.Out)
	var notes []model.Note
	for _, unit := range units {
		docs, unitNotes := listObjects(unit)
		if o.shouldList {
			writeUnitEntry(out, unit, len(docs), unitNotes)
			unitNotes = slices.DeleteFunc(unitNotes, func(note model.Note) bool { return !note.IsError })
		} else {
			o.writeObjects(out, unit, docs)
		}
		notes = append(notes, unitNotes...)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return o.reportNotes(notes)
}

// listObjects returns the objects of unit, and a note for each part of it that was not rendered.
func listObjects(unit vzone.RenderedUnit) (docs []*manifest.Document, notes []model.Note) {
	addNote := func(n manifest.Node, problem *manifest.Problem) {
		notes = append(notes, model.Note{Node: n, Message: problem.Message, IsError: problem.IsError()})
	}
	if failure := unit.Output.Failure; failure != nil {
		addNote(failure.GetRoot(), failure.Problem)
		return nil, notes
	}
	for _, omission := range unit.Output.Omissions {
		addNote(omission.GetRoot(), omission.Problem)
	}
	if engine := unit.Output.DetectTemplate(); engine != nil {
		addNote(unit.Output.File.ToStringNode(), engine.NewProblem(unit.Name))
		return nil, notes
	}
	for _, doc := range unit.Output.GetDocuments() {
		if doc.Problem != nil {
			addNote(doc.GetRoot(), doc.Problem)
		} else if doc.GetRoot().Get("apiVersion").IsPresent() {
			docs = append(docs, doc)
		}
	}
	return docs, notes
}

// describeUnit returns the name of unit on one line, with its delivery.
func describeUnit(unit vzone.RenderedUnit) string {
	name := unit.Name
	if unit.IsRendered() && unit.RealName != "" && path.Ext(name) != ".tgz" {
		name = path.Dir(name)
	}
	if unit.Variant != "" {
		name += " (" + unit.Variant + ")"
	}
	if unit.Delivery != nil {
		name += " for " + unit.Delivery.Description
	}
	return escapeLine(name)
}

func escapeLine(text string) string {
	return strings.ReplaceAll(report.EscapeTerminalText(text), "\n", `\n`)
}

func writeUnitEntry(out io.Writer, unit vzone.RenderedUnit, objectCount int, notes []model.Note) {
	writeField := func(label, text string) { _, _ = fmt.Fprintf(out, "  %-13s %s\n", label+":", escapeLine(text)) }
	_, _ = fmt.Fprintln(out, describeUnit(unit))
	writeField("tool", describeTool(unit))
	if d := unit.Delivery; d != nil {
		destination := strings.TrimPrefix(d.GetScopeRoot(), render.DestinationPrefix)
		if d.Namespace != "" {
			destination += ", namespace " + d.Namespace
		}
		writeField("destination", destination)
	}
	if inputs := listInputNames(unit); len(inputs) > 0 {
		writeField("inputs", strings.Join(inputs, ", "))
	}
	if unit.Output.Failure == nil {
		writeField("objects", fmt.Sprint(objectCount))
	}
	for _, note := range notes {
		position := note.Node.GetPosition()
		writeField("not rendered", fmt.Sprintf("%s:%d: %s", position.File, position.Line, note.Message))
	}
}

func describeTool(unit vzone.RenderedUnit) string {
	tool := cmp.Or(unit.Tool, "plain file")
	switch {
	case unit.UsesDefaults:
		return tool + ", with default values"
	case unit.Delivery != nil && unit.Delivery.Tool != tool:
		return unit.Delivery.Tool + ", " + tool
	}
	return tool
}

// listInputNames represents the files of a chart's templates directory by that directory.
func listInputNames(unit vzone.RenderedUnit) (names []string) {
	for _, file := range unit.ListInputFiles() {
		name := file.Name
		chart, isTemplate := placeholder.FindChartDirectory(name)
		if isTemplate && unit.HasTemplates && vfs.IsInDirectory(unit.Name, chart) {
			name = path.Join(chart, "templates") + "/"
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (o *renderOptions) writeObjects(out io.Writer, unit vzone.RenderedUnit, docs []*manifest.Document) {
	for i, doc := range docs {
		_, _ = fmt.Fprintln(out, "---")
		if i == 0 {
			_, _ = fmt.Fprintf(out, "# %s\n", describeUnit(unit))
		}
		text := doc.GetRoot().ToValue().ClearSources().FormatYAML()
		if !o.shouldShowSecrets {
			text = (&manifest.File{Text: text, SecretTexts: doc.File.SecretTexts}).MaskFields(findTemplateValues)
		}
		_, _ = io.WriteString(out, text)
	}
}

// valuesKeys are the fields of Argo CD, Flux and OpenShift Templates whose content a template may print into a Secret.
var valuesKeys = []string{
	"values", "valuesObject", "parameters", "substitute", "elements", "elementsYaml", "patch", "templatePatch",
}

// findTemplateValues returns the fields of root that pass values to templates.
func findTemplateValues(root manifest.Node) (nodes []manifest.Node) {
	var searchNode func(manifest.Node)
	searchNode = func(n manifest.Node) {
		isSelector := n.GetParent().Get("operator").IsPresent()
		if slices.Contains(valuesKeys, n.GetKey()) && !isSelector && n.GetParent().Get("provisioner").IsEmpty() {
			nodes = append(nodes, n)
			return
		}
		for child := range n.IterateChildren() {
			searchNode(child)
		}
	}
	searchNode(root)
	return nodes
}
