package render

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// DerivedFile is a YAML stream of objects that a renderer built from the nodes of other files.
type DerivedFile struct {
	*manifest.File
	// indexByLine has the index in objects of the document that starts on each line.
	indexByLine map[int]int
	objects     []*manifest.Value
}

// NewDerivedFile formats objects. The origin of a node is the Source of its value, or of the nearest one above it.
func NewDerivedFile(name string, objects []*manifest.Value) *DerivedFile {
	f := &DerivedFile{indexByLine: map[int]int{}, objects: objects}
	var text strings.Builder
	line := 1
	for i, object := range objects {
		document := object.FormatYAML()
		text.WriteString("---\n")
		text.WriteString(document)
		f.indexByLine[line+1] = i
		line += 1 + strings.Count(document, "\n")
	}
	f.File = &manifest.File{Name: name, Text: text.String(), ResolveOrigin: f.FindSource}
	return f
}

// GetIndex returns the index of the object that contains n.
func (f *DerivedFile) GetIndex(n manifest.Node) int {
	return f.indexByLine[n.GetOutermostNode().GetDocument().GetLine()]
}

// FindSource returns the node from which n, which is not in an embedded file, was derived.
func (f *DerivedFile) FindSource(n manifest.Node) manifest.Node {
	value := f.objects[f.GetIndex(n)]
	source := value.Source
	for _, ancestor := range n.ListAncestors() {
		if ancestor.GetKind() == manifest.Absent {
			return n.FindRelativeCounterpart(n.GetParent(), source)
		}
		value = value.Children[ancestor.GetIndex()]
		if value.Source.GetDocument() != nil {
			source = value.Source
		}
	}
	return source
}
