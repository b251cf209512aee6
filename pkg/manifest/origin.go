package manifest

import (
	"errors"
	"fmt"
)

var errNoSingleSource = errors.New("the renderer merges this value from several sources; edit them manually")

// MapEditsToSources converts edits of generated text to edits of its source files. Other edits are unchanged.
func MapEditsToSources(edits []Edit) ([]Edit, error) {
	mapped := make([]Edit, len(edits))
	roots := map[*File]Node{}
	for i, edit := range edits {
		mapped[i] = edit
		if !edit.GetFile().IsGenerated() && !edit.Target.doc.File.isAltered {
			continue
		}
		if err := edit.ValidateTrace(); err != nil {
			return nil, err
		}
		resolveSource := func(n Node) Node {
			if file := n.doc.File; file.host.doc != nil && file.GetOutermostFile().TraceNode == nil {
				if roots[file].doc == nil {
					roots[file] = file.findSourceRoot()
				}
				return n.FindCounterpart(roots[file])
			}
			return n.GetSourceNode()
		}
		// A field added to a map is computed from that map, so the whole map must have a single source.
		existing := edit.Target
		if existing.isAbsent {
			existing = existing.GetParent()
		}
		source := resolveSource(existing)
		if source.doc == nil || source.doc.File.GetOutermostFile().IsGenerated() || !source.HasSameData(existing) {
			return nil, errNoSingleSource
		}
		source.ignoresCase = existing.ignoresCase
		mapped[i].Target = source.Get(edit.Target.listMissingKeys()...)
		mapped[i].previousSibling = Node{}
		if edit.previousSibling.GetParent().IsSameNode(existing) {
			mapped[i].previousSibling = source.Get(edit.previousSibling.GetKey())
		}
		mapped[i].value = edit.value.remapSources(resolveSource)
	}
	return mapped, nil
}

// ValidateTrace returns an error that names the line to edit, unless e has an exact equivalent in the sources.
func (e Edit) ValidateTrace() error {
	trace := e.Target.TraceOrigin()
	if trace.Source.IsSameNode(e.Target) {
		trace = e.Target.GetOutermostNode().TraceOrigin()
	}
	changesKey := e.isRemoval || e.key != ""
	if !trace.IsApproximate && !e.Target.doc.File.isAltered && (!changesKey || !trace.IsKeyInTemplate) {
		return nil
	}
	position := trace.Source.GetPosition()
	if trace.Template.IsPresent() && (changesKey || !e.Target.IsScalar()) {
		position = trace.Template.GetPosition()
	}
	return fmt.Errorf("this is rendered from a template, so edit %s:%d manually", position.File, position.Line)
}

// HasSameData reports whether the source node n has the same data as rendered. It allows for the renderer, which may
// read `no` as a string.
func (n Node) HasSameData(rendered Node) bool {
	if n.IsScalar() && rendered.IsScalar() {
		return n.GetText() == rendered.GetText() || n.GetRawText() == rendered.GetText()
	}
	if n.GetKind() != rendered.GetKind() || n.Len() != rendered.Len() {
		return false
	}
	i := 0
	for child := range n.IterateChildren() {
		other := rendered.GetItem(i)
		i++
		if n.GetKind() == Map {
			other = rendered.MatchKeyCase().Get(child.GetKey())
		}
		if !child.HasSameData(other) {
			return false
		}
	}
	return true
}

// findSourceRoot returns the root of the embedded file f as it appears in the user's files, or the zero Node.
func (f *File) findSourceRoot() Node {
	host := f.host.GetSourceNode()
	sourceFile := host.doc.File
	if !host.doc.isWholeFile {
		sourceFile, _ = host.DecodeEmbeddedFile(host.GetParent().GetKey() == "data") // nil if it is not base64
	}
	if sourceFile == nil || host.doc.File.IsGenerated() || sourceFile.Text != f.Text {
		return Node{}
	}
	return sourceFile.getSharedRoot()
}

// remapSources returns a deep copy of v in which resolveSource has replaced each Source.
func (v *Value) remapSources(resolveSource func(Node) Node) *Value {
	if v == nil {
		return nil
	}
	mapped := &Value{Kind: v.Kind, Key: v.Key, Text: v.Text}
	if v.Source.doc != nil {
		mapped.Source = resolveSource(v.Source)
	}
	for _, child := range v.Children {
		mapped.Children = append(mapped.Children, child.remapSources(resolveSource))
	}
	return mapped
}

// getSharedRoot parses f once, so that the edits of all builds that use f refer to the same document.
func (f *File) getSharedRoot() Node {
	if f.sharedDocument.Load() == nil {
		f.sharedDocument.CompareAndSwap(nil, f.ParseDocuments(LocalLimits)[0])
	}
	return f.sharedDocument.Load().GetRoot()
}

// IncompleteAnnotation marks an object that a renderer generated without some of its data.
const IncompleteAnnotation = "vzone/incomplete"
