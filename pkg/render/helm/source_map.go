package helm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// sourceMap traces a node of a release's output to its template line and its values key. It renders the release again:
// once with markers for the lines, and once for each value that may have set the node.
type sourceMap struct {
	*job
	ctx       context.Context
	file      *manifest.File
	documents []Document
	// startLines has the line of file on which each document starts.
	startLines []int

	// getLines returns the lines of each document. getLeaves returns the values that take effect.
	getLines  func() [][]Line
	getLeaves func() []leaf
	// probes caches the results of probeValue, and traces those of traceNode.
	probes, traces sync.Map
}

func newSourceMap(ctx context.Context, j *job, documents []Document) *sourceMap {
	m := &sourceMap{job: j, ctx: ctx, documents: documents}
	var text strings.Builder
	line := 1
	for _, document := range documents {
		text.WriteString("---\n")
		text.WriteString(document.Text)
		m.startLines = append(m.startLines, line+1)
		line += 1 + strings.Count(document.Text, "\n")
	}
	m.file = &manifest.File{Name: j.chart.entry.Name, Text: text.String(), TraceNode: m.traceNode}
	m.getLines = sync.OnceValue(m.renderLines)
	m.getLeaves = sync.OnceValue(m.listLeaves)
	return m
}

// renderLines leaves the lines of a document unknown if the markers change its layout.
func (m *sourceMap) renderLines() [][]Line {
	request := m.newRequest()
	request.TracesLines = true
	request.MaxOutputBytes *= 2
	response, _ := m.callWorker(m.ctx, request) // a failure has no documents
	lines := make([][]Line, len(m.documents))
	for i, document := range m.documents {
		lineCount := strings.Count(document.Text, "\n")
		if len(response.Documents) == len(m.documents) && len(response.Documents[i].Lines) == lineCount {
			lines[i] = response.Documents[i].Lines
		} else {
			lines[i] = slices.Repeat([]Line{{TemplateLine: 1, HasAction: true}}, lineCount)
		}
	}
	return lines
}

// listLeaves returns each value once, from the last source that has it, in descending order of precedence.
func (m *sourceMap) listLeaves() (leaves []leaf) {
	isListed := map[string]bool{}
	addLeaves := func(candidates []leaf) {
		for _, l := range slices.Backward(candidates) {
			if path := formatPath(l.path); !isListed[path] {
				isListed[path] = true
				leaves = append(leaves, l)
			}
		}
	}
	for _, values := range slices.Backward(m.Values) {
		addLeaves(values.listLeaves())
	}
	addLeaves(m.chart.getDefaults())
	return leaves
}

// findValueNode returns the value at path or, if that is absent, the nearest one above it.
func (m *sourceMap) findValueNode(path []string) manifest.Node {
	for ; len(path) > 0; path = path[:len(path)-1] {
		for _, l := range m.getLeaves() {
			if len(l.path) < len(path) || !slices.Equal(l.path[:len(path)], path) {
				continue
			}
			for range len(l.path) - len(path) {
				if l.isWritten && l.node.GetParent().IsPresent() {
					l.node = l.node.GetParent()
				}
			}
			return l.node
		}
	}
	return manifest.Node{}
}

// origin is the part of a trace that does not depend on the files of one release.
type origin struct {
	line Line
	// valuePath is "" if no value sets the node. isOnlyUse is set if that value changes no other line.
	valuePath string
	isOnlyUse bool
}

// originKey is equal for the nodes of several releases that have the same origin.
type originKey struct {
	templateID                   int
	kind, path, text, candidates string
}

func (m *sourceMap) traceNode(n manifest.Node) manifest.Trace {
	n = n.MatchKeyCase()
	trace, isCached := m.traces.Load(n)
	if !isCached {
		trace, _ = m.traces.LoadOrStore(n, m.computeTrace(n))
	}
	return trace.(manifest.Trace)
}

func (m *sourceMap) computeTrace(n manifest.Node) manifest.Trace {
	if len(m.documents) == 0 {
		return manifest.Trace{Source: m.chart.node, IsApproximate: true}
	}
	index := max(0, sort.SearchInts(m.startLines, n.FindLineInHost()+1)-1)
	o := m.findOrigin(n, index)
	template := m.chart.getLineNode(m.documents[index].TemplateID, o.line.TemplateLine)
	trace := manifest.Trace{Source: template, IsApproximate: true, NeedsValues: m.hasUnknownValues() && m.needsValues(n, index, o)}
	source := m.findCollectionSource(n)
	isKeyInTemplate := false
	if i := slices.IndexFunc(m.getLeaves(), func(l leaf) bool { return formatPath(l.path) == o.valuePath }); i >= 0 {
		l := m.getLeaves()[i]
		source = l.node
		isKeyInTemplate = !l.isWritten || l.node.GetKey() != n.GetKey() || m.isKeyInTemplates(n)
		trace.IsApproximate = !o.isOnlyUse || !l.isWritten || !l.node.HasSameData(n)
	} else if o.line.HasAction && n.GetText() == m.Name && m.NameNode.IsPresent() {
		source = m.NameNode
		isKeyInTemplate = true
	}
	if source.GetDocument() != nil {
		trace.Source = source
		trace.Template = template
		trace.IsKeyInTemplate = isKeyInTemplate
	}
	return trace
}

// isKeyInTemplates reports whether a template may print the key of n as literal text.
func (m *sourceMap) isKeyInTemplates(n manifest.Node) bool {
	return n.GetKey() != "" && strings.Contains(m.chart.templateText, n.GetKey()+":")
}

// findCollectionSource returns the values from which the collection n, or the one from which n is missing, was copied.
func (m *sourceMap) findCollectionSource(n manifest.Node) manifest.Node {
	const maxAttempts = 4
	collection := n
	if n.GetKind() == manifest.Absent {
		collection = n.GetParent()
	}
	attemptCount := 0
	for child := range collection.IterateChildren() {
		if collection.IsRoot() || attemptCount == maxAttempts {
			break
		}
		if m.isKeyInTemplates(child) || child.Len() > 0 && attemptCount > 0 {
			continue
		}
		attemptCount++
		trace := m.traceNode(child)
		parent := trace.Source.GetParent()
		if trace.Template.IsPresent() && !trace.IsKeyInTemplate && parent.GetKind() == collection.GetKind() {
			return n.FindRelativeCounterpart(collection, parent)
		}
	}
	return manifest.Node{}
}

// findOrigin returns the origin of n, which is in the document at index.
func (m *sourceMap) findOrigin(n manifest.Node, index int) origin {
	candidates := m.listCandidates(n)
	outermost := n.GetOutermostNode()
	key := originKey{
		templateID: m.documents[index].TemplateID, kind: outermost.GetDocument().GetRoot().Get("kind").GetText(),
		text: n.GetKind().String() + strings.ReplaceAll(n.GetText(), m.Name, "\x00"),
	}
	for _, ancestor := range slices.Concat(outermost.ListAncestors(), n.ListAncestors()) {
		key.path += fmt.Sprint(ancestor.GetKey(), ancestor.GetIndex(), "/")
	}
	for _, l := range candidates {
		key.candidates += formatPath(l.path) + "\n"
	}
	computeOrigin := func() origin { return m.computeOrigin(n, index, candidates) }
	if n.GetDocument().Problem != nil || m.hasUnknownValues() {
		return computeOrigin()
	}
	getOrigin, _ := m.chart.origins.LoadOrStore(key, sync.OnceValue(computeOrigin))
	return getOrigin.(func() origin)()
}

const maxCandidateCount = 8

// listCandidates returns the values that resemble the scalar n, the most similar one first.
func (m *sourceMap) listCandidates(n manifest.Node) []leaf {
	if n.GetKind() == manifest.Absent || n.GetKind() >= manifest.List || n.GetDocument().Problem != nil {
		return nil
	}
	rateLeaf := func(l leaf) (score int) {
		if l.text == n.GetText() {
			score += 4
		} else if len(l.text) > 1 && strings.Contains(n.GetText(), l.text) {
			score += 2
		}
		if strings.EqualFold(l.getKey(), n.GetKey()) && (score > 0 || n.GetKind() != manifest.String) {
			score++
		}
		return score
	}
	candidates := slices.DeleteFunc(slices.Clone(m.getLeaves()), func(l leaf) bool { return rateLeaf(l) == 0 })
	slices.SortStableFunc(candidates, func(a, b leaf) int { return cmp.Or(rateLeaf(b)-rateLeaf(a), len(b.text)-len(a.text)) })
	return candidates[:min(len(candidates), 3*maxCandidateCount)]
}

func (m *sourceMap) computeOrigin(n manifest.Node, index int, candidates []leaf) origin {
	lines := m.getLines()[index]
	o := origin{line: lines[min(max(0, n.FindLineInHost()-m.startLines[index]), len(lines)-1)]}
	if !o.line.HasAction || n.GetKind() == manifest.Absent || n.GetKind() >= manifest.List || n.GetDocument().Problem != nil {
		return o
	}
	// A value that the line names is tried even if a function changes its text.
	text := m.chart.files[m.documents[index].TemplateID].content.GetLines()[o.line.TemplateLine-1]
	isNamed := func(l leaf) bool { return strings.Contains(text, "."+l.getKey()) }
	isUnnamed := func(l leaf) bool { return !isNamed(l) }
	candidates = slices.Concat(
		slices.DeleteFunc(slices.Clone(candidates), isUnnamed),
		slices.DeleteFunc(slices.Clone(candidates), isNamed),
		slices.DeleteFunc(slices.Clone(m.getLeaves()), isUnnamed),
	)
	for _, l := range candidates[:min(len(candidates), 4*maxCandidateCount)] {
		if isSet, isOnlyUse := m.probeValue(l, n, index); isSet {
			o.valuePath = formatPath(l.path)
			o.isOnlyUse = isOnlyUse
			break
		}
	}
	return o
}

// probeValue reports whether another value for l changes n, and whether it changes nothing else.
func (m *sourceMap) probeValue(l leaf, n manifest.Node, index int) (isSet, isOnlyUse bool) {
	getDocuments, _ := m.probes.LoadOrStore(formatPath(l.path), sync.OnceValue(func() []Document {
		request := m.newRequest()
		request.ProbedPath = l.path
		response, _ := m.callWorker(m.ctx, request) // a failure has no documents
		return response.Documents
	}))
	documents := getDocuments.(func() []Document)()
	if len(documents) != len(m.documents) || documents[index].Text == m.documents[index].Text {
		return false, false
	}
	docs := (&manifest.File{Text: documents[index].Text}).ParseDocuments(m.chart.repository.Limits)
	if len(docs) == 0 {
		return false, false
	}
	probed := n.FindInVariant(docs[0].GetRoot())
	isEmbedded := n.GetDocument().File != m.file
	return probed.IsScalar() && !probed.Equal(n), !isEmbedded && countChangedLines(m.documents, documents) == 1
}

func countChangedLines(before, after []Document) (count int) {
	for i := range before {
		oldLines, newLines := strings.Split(before[i].Text, "\n"), strings.Split(after[i].Text, "\n")
		count += max(len(oldLines), len(newLines)) - min(len(oldLines), len(newLines))
		for j := range min(len(oldLines), len(newLines)) {
			if oldLines[j] != newLines[j] {
				count++
			}
		}
	}
	return count
}

// needsValues reports whether an empty or absent default may be why n, in the document at index, is as it is.
func (m *sourceMap) needsValues(n manifest.Node, index int, o origin) bool {
	isEmbedded := n.GetDocument().File != m.file
	switch {
	case n.IsScalar() && !n.IsEmpty():
		return o.line.HasEmptyAction || o.line.HasAction && hasEmptySegment(n.GetText())
	case o.line.HasAction && (n.IsEmpty() && n.GetKind() != manifest.Absent || isEmbedded && n.IsEmpty()):
		return true
	}
	first, last := n.GetOutermostNode().GetLineRange()
	lines := m.getLines()[index]
	start := min(max(0, first-m.startLines[index]), len(lines))
	end := min(max(start, last-m.startLines[index]+2), len(lines)) // a block that prints nothing may start on the next line
	isEmptyParent := n.GetKind() == manifest.Absent && n.GetParent().IsEmpty()
	return slices.ContainsFunc(lines[start:end], func(line Line) bool {
		return line.HasSkippedBlock || line.HasEmptyAction || isEmptyParent && line.HasAction
	})
}

// hasEmptySegment reports whether text, which an action has composed, has separators with nothing between them.
func hasEmptySegment(text string) bool {
	const separators = "/-."
	withoutScheme := strings.ReplaceAll(text, "://", "")
	return strings.Contains(text, "%!") || strings.Contains(text, "<nil>") || strings.Contains(withoutScheme, "//") ||
		strings.ContainsAny(text[len(text)-1:], separators) || text[0] == '.' ||
		text[0] == '-' && strings.Trim(text, "-0123456789") != ""
}
