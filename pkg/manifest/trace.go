package manifest

import (
	"cmp"
	"slices"
)

// Trace is the origin of a generated node.
type Trace struct {
	// Source set the value.
	Source Node
	// Template, if set, is the position in a template that printed the value of Source.
	Template Node
	// IsKeyInTemplate is set if the key of the node is written at Template, and not at Source.
	IsKeyInTemplate bool
	// IsApproximate is set unless an edit to Source is known to be the same edit to the node.
	IsApproximate bool
	// NeedsValues is set if the node is as it is because a default value is empty or absent.
	NeedsValues bool
}

// TraceOrigin follows n through every renderer to the user's files. If n was not generated, it is the Source.
func (n Node) TraceOrigin() Trace {
	trace := Trace{Source: n}
	for {
		step := trace.Source.traceStep()
		if step.Source.doc == nil {
			return trace
		}
		trace = Trace{
			Source:          step.Source,
			Template:        cmp.Or(trace.Template, step.Template),
			IsKeyInTemplate: trace.IsKeyInTemplate || step.IsKeyInTemplate,
			IsApproximate:   trace.IsApproximate || step.IsApproximate,
			NeedsValues:     trace.NeedsValues || step.NeedsValues,
		}
	}
}

func (n Node) traceStep() Trace {
	if n.doc == nil {
		return Trace{}
	}
	if traceNode := n.doc.File.GetOutermostFile().TraceNode; traceNode != nil {
		return traceNode(n)
	}
	if resolveOrigin := n.doc.File.ResolveOrigin; resolveOrigin != nil {
		return Trace{Source: resolveOrigin(n)}
	}
	return Trace{}
}

// GetSourceNode returns the node in the user's files from which n was generated, or n if there is none.
func (n Node) GetSourceNode() Node { return n.TraceOrigin().Source }

// IsGenerated reports whether f is the output of a renderer.
func (f *File) IsGenerated() bool { return f.ResolveOrigin != nil || f.TraceNode != nil }

// NewLineNode returns a node that is only a position: the first character other than a space on the 1-based line.
func (f *File) NewLineNode(line int) Node {
	n := f.ToStringNode()
	lineIndex := min(max(line, 1), len(f.getLineOffsets())) - 1
	n.getCell().valueOffset = uint32(skipBytes(f.Text, f.getLineOffset(lineIndex), spaces))
	return n
}

// GetOutermostNode returns the scalar that contains the embedded file of n, or n if that file is not embedded.
func (n Node) GetOutermostNode() Node {
	for n.doc.File.host.doc != nil {
		n = n.doc.File.host
	}
	return n
}

// GetLineRange returns the first and last 1-based line of n in its own file, whether or not that was generated.
// An absent node has the lines of its nearest ancestor.
func (n Node) GetLineRange() (first, last int) {
	if n.isAbsent {
		n = n.GetParent()
	}
	start := int(n.getCell().valueOffset)
	if n.doc.Problem != nil {
		first = n.doc.File.findLineIndex(start) + 1
		return first, first
	}
	if !n.IsScalar() && n.GetParent().GetKind() == Map {
		start = int(n.getCell().keyOffset)
	}
	return n.doc.File.findLineIndex(start) + 1, n.doc.File.findLineIndex(max(start, n.findValueEnd()-1)) + 1
}

// FindLineInHost returns the 1-based line of the outermost file on which n is visible. For a node of an encoded file
// it returns the first line of the scalar that contains that file.
func (n Node) FindLineInHost() int {
	line, _ := n.GetLineRange()
	file := n.doc.File
	if file.host.doc == nil {
		return line
	}
	if offset, isExact := file.translateOffset(file.host, file.getLineOffset(line-1)); isExact {
		return file.host.doc.File.findLineIndex(offset) + 1
	}
	return file.host.FindLineInHost()
}

// FindInVariant returns the node, possibly absent, at the path of n below root, which is a variant of the outermost
// document of n. Unlike FindCounterpart, it enters secrets and embedded files.
func (n Node) FindInVariant(root Node) Node {
	parent := n.GetParent()
	switch {
	case n.isAbsent:
		return parent.FindInVariant(root).Get(n.listMissingKeys()...)
	case parent.GetKind() == List:
		return parent.FindInVariant(root).GetItem(int(n.index - parent.getCell().body.start))
	case parent.doc != nil:
		return parent.FindInVariant(root).Get(n.GetKey())
	case n.doc.File.host.doc == nil:
		return root
	}
	return n.doc.File.host.FindInVariant(root).ParseEmbeddedRoot(n.doc.File.isBase64)
}

// ParseEmbeddedRoot returns the root of the first document in the string n, or the zero Node.
func (n Node) ParseEmbeddedRoot(isBase64 bool) Node {
	if n.GetKind() != String {
		return Node{}
	}
	file, err := n.DecodeEmbeddedFile(isBase64)
	if err != nil {
		return Node{}
	}
	docs := file.ParseDocuments(LocalLimits)
	if len(docs) == 0 {
		return Node{}
	}
	return docs[0].GetRoot()
}

// ListAncestors returns the nodes from the root of the document of n down to n, without the root.
func (n Node) ListAncestors() (nodes []Node) {
	for ; n.GetParent().doc != nil; n = n.GetParent() {
		nodes = append(nodes, n)
	}
	slices.Reverse(nodes)
	return nodes
}

// GetIndex returns the index of n in its list or map.
func (n Node) GetIndex() int { return int(n.index - n.GetParent().getCell().body.start) }
