package variables

import (
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// substituter is a [render.Substituter].
type substituter struct {
	Set
	engine *render.Engine
	digest string
	// isExempt is set for Flux, which substitutes each object after it is parsed and formatted again.
	isExempt func(object manifest.Node) bool
}

func newSubstituter(engine *render.Engine, set Set) *substituter {
	return &substituter{Set: set, engine: engine, digest: set.computeDigest()}
}

// NewPostBuild returns the substitution of a Flux Kustomization, which skips each object for which isExempt is true.
func NewPostBuild(engine *render.Engine, set Set, isExempt func(object manifest.Node) bool) render.Substituter {
	s := newSubstituter(engine, set)
	s.digest += "postBuild"
	s.isExempt = isExempt
	return s
}

// GetDigest implements [render.Substituter].
func (s *substituter) GetDigest() string { return s.digest }

// SubstituteOutput implements [render.Substituter]. A document without a variable keeps its nodes.
func (s *substituter) SubstituteOutput(output render.Output) render.Output {
	text := output.File.Text
	hasVariables := s.isExempt != nil || len(s.ByName) > 0
	if !strings.Contains(text, "${") || !hasVariables && !s.engine.IsRelevant(text) {
		return output
	}
	var docs []*manifest.Document
	remainingBytes := s.engine.Limits.MaxDocumentBytes + len(text)
	output.Variables = slices.Clone(output.Variables)
	for _, doc := range output.GetDocuments() {
		e := &expansion{Set: s.Set, maxBytes: remainingBytes}
		substituted := s.substituteDocument(doc, e)
		if remainingBytes -= len(substituted[0].GetText()); remainingBytes < 0 {
			problem := manifest.NewSizeProblem("file, with its variables,", s.engine.Limits.MaxDocumentBytes)
			return render.Output{Failure: doc.GetRoot().NewProblemDocument(problem)}
		}
		docs = append(docs, substituted...)
		if s.isExempt == nil || s.HasUnknownSource {
			output.Variables = append(output.Variables, e.missingNames...)
		}
	}
	output.GetDocuments = func() []*manifest.Document { return docs }
	output.IsSubstituted = len(s.ByName) > 0
	return output
}

// substituteDocument returns the documents that doc becomes, which are never none.
func (s *substituter) substituteDocument(doc *manifest.Document, e *expansion) []*manifest.Document {
	unchanged := []*manifest.Document{doc}
	root, text := doc.GetRoot(), doc.GetText()
	switch {
	case !strings.Contains(text, "${"):
		return unchanged
	case s.isExempt != nil && (doc.Problem != nil || s.isExempt(root)):
		return unchanged
	case s.isExempt == nil && isOpenShiftTemplate(root):
		template := e.processTemplate(root)
		return s.parseText(doc, template.FormatYAML(), e)
	case s.isExempt != nil || doc.File.ResolveOrigin != nil:
		data, _ := yaml.Marshal(root.ToValue().ToUnstructured()) // if that fails, the document stays unchanged
		text = string(data)
	}
	if s.isExempt == nil && s.engine.MayContainDelivery(text) { // its defaults are for its own substitution
		e.HasUnknownSource = true
	}
	for _, e.usesAngleBrackets = range []bool{false, true} {
		expanded := e.expandText(text)
		if expanded == text && doc.Problem == nil {
			break
		}
		docs := s.parseText(doc, expanded, e)
		if docs[0].Problem == nil || !e.hasUnknown {
			return docs
		}
	}
	return unchanged
}

// parseText returns the documents of text, which e has made of source.
func (s *substituter) parseText(source *manifest.Document, text string, e *expansion) []*manifest.Document {
	file := &manifest.File{Name: source.File.Name, Text: text, SecretTexts: slices.Concat(e.secretTexts, source.File.SecretTexts)}
	file.TraceNode = func(n manifest.Node) manifest.Trace { return traceNode(n, source, e.Set) }
	if docs := file.ParseDocuments(s.engine.Limits); len(docs) > 0 {
		return docs
	}
	return []*manifest.Document{source}
}

// traceNode returns the origin of n, which is part of source with the variables of set.
func traceNode(n manifest.Node, source *manifest.Document, set Set) manifest.Trace {
	trace := manifest.Trace{Source: source.GetRoot(), IsApproximate: true}
	var text string
	switch {
	case source.Problem == nil && n.GetDocument().Problem == nil:
		var isCounterpart bool
		trace.Source, isCounterpart = findCounterpart(n, source.GetRoot())
		text = trace.Source.GetText()
		isSame := trace.Source.HasSameData(n) && (n.GetKind() != manifest.Absent || trace.Source.GetParent().HasSameData(n.GetParent()))
		trace.IsApproximate = !isCounterpart || !isSame
		trace.IsKeyInTemplate = isCounterpart && strings.Contains(text, "${")
	case !source.File.IsGenerated():
		lines := source.File.GetLines()
		line := min(source.GetLine()+n.FindLineInHost()-1, len(lines))
		trace.Source = source.File.NewLineNode(line)
		if source.Problem == nil || n.GetDocument().Problem == nil { // otherwise no variable causes the error
			text = lines[line-1]
		}
	}
	if variable := set.findSource(text); variable.IsPresent() {
		trace.Template = trace.Source
		trace.Source = variable
		return trace
	}
	trace.IsKeyInTemplate = false
	return trace
}

// findCounterpart returns the node at the path of n below root or, if a variable has supplied n, the nearest one above.
func findCounterpart(n, root manifest.Node) (counterpart manifest.Node, isExact bool) {
	counterpart = n.FindInVariant(root)
	isAbsentInBoth := n.GetKind() == manifest.Absent && counterpart.GetParent().GetKind() == manifest.Map
	if counterpart.GetKind() != manifest.Absent || isAbsentInBoth {
		return counterpart, true
	}
	parent := n.GetParent()
	if parent.GetDocument() == nil {
		parent = n.GetDocument().File.GetHostNode()
	}
	counterpart, _ = findCounterpart(parent, root)
	return counterpart, false
}
