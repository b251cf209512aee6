package helm

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// Values is one source of values of a release.
type Values struct {
	text ValuesText
	// file is set unless the values are a map or an assignment, which node then is. A flag has no node.
	file *render.SourceFile
	node manifest.Node
	// IsSecret is set for the content of a Secret.
	IsSecret bool
}

// NewFileValues returns the values of a YAML file, which may be embedded in another.
func NewFileValues(file *render.SourceFile) Values {
	return Values{text: ValuesText{SyntaxYAML, file.Text}, file: file, node: file.ToStringNode()}
}

// NewMapValues returns the values of the map n.
func NewMapValues(n manifest.Node) Values {
	return Values{text: ValuesText{SyntaxJSON, string(n.ToValue().AppendJSON(nil))}, node: n}
}

// NewAssignedValues returns the values of text, which is KEY=VALUE in syntax and comes from n.
func NewAssignedValues(syntax Syntax, text string, n manifest.Node) Values {
	return Values{text: ValuesText{syntax, text}, node: n}
}

// leaf is a scalar or a null among the values.
type leaf struct {
	path []string
	text string
	node manifest.Node
	// isWritten is set if node has exactly this key and this value.
	isWritten bool
}

func formatPath(path []string) string { return strings.Join(path, "\x00") }

func (l leaf) getKey() string { return l.path[len(l.path)-1] }

// appendLeaves appends the leaves at or below n, which is at path. An empty collection is a leaf too.
func appendLeaves(leaves []leaf, n manifest.Node, path []string) []leaf {
	if n.Len() == 0 && len(path) > 0 {
		return append(leaves, leaf{path, n.GetText(), n, true})
	}
	for child := range n.IterateChildren() {
		key := child.GetKey()
		if n.GetKind() == manifest.List {
			key = strconv.Itoa(child.GetIndex())
		}
		leaves = appendLeaves(leaves, child, append(slices.Clip(path), key))
	}
	return leaves
}

func (v Values) listLeaves() (leaves []leaf) {
	switch v.text.Syntax {
	case SyntaxJSON:
		return appendLeaves(nil, v.node, nil)
	case SyntaxYAML:
		for _, doc := range v.file.GetDocuments() {
			leaves = appendLeaves(leaves, doc.GetRoot(), nil)
		}
		return leaves
	}
	assigned, _ := applyValues(map[string]any{}, v.text) // rendering reports the error
	data, _ := json.Marshal(assigned)
	for _, doc := range manifest.NewFile("", data).ParseDocuments(manifest.RemoteLimits) {
		leaves = appendLeaves(leaves, doc.GetRoot(), nil)
	}
	// An assignment to a list item pads the list with nulls.
	leaves = slices.DeleteFunc(leaves, func(l leaf) bool { return !l.node.IsPresent() })
	for i := range leaves {
		leaves[i].node = v.node
		leaves[i].isWritten = false
	}
	return leaves
}
