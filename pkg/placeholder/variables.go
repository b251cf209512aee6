package placeholder

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

var (
	// variablePattern captures the first segment of the variable in an expression.
	variablePattern = compileLazily(
		`(?:\$\{*\(?\s*|\.Values\.|` +
			`\{[{%]-?\s*(?:if |for \w+ in |range |with )?\.?(?:Values\.)?|data\.values\.)([A-Za-z_]\w*)`)
	valuesKeyPattern  = compileLazily(`\.Values\.([A-Za-z_]\w*)`)
	assignmentPattern = compileLazily(`(?m)^[ \t]*(?:export )?([A-Za-z_]\w*)=.*$`)
)

// ListVariables returns the sorted names of the variables that the template text reads. Of a path such as
// .Values.vsphere.server it returns the first segment.
func ListVariables(text string) []string { return listMatches(variablePattern(), text) }

// ListValuesKeys is ListVariables for the templates of a chart.
func ListValuesKeys(text string) []string { return listMatches(valuesKeyPattern(), text) }

func listMatches(pattern *regexp.Regexp, text string) (names []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// FormatChartVariable returns the name under which [FindDefinitions] lists the releases of the chart in directory.
func FormatChartVariable(directory string) string { return "chart " + path.Base(directory) }

// FindDefinitions returns the text of the definitions in file of each name in isVariable. A definition is a YAML key,
// a list item with that name, or NAME=VALUE. The texts may contain secrets. hasOtherKeys is about top-level keys.
func FindDefinitions(
	file *manifest.File, isVariable map[string]bool, limits manifest.Limits,
) (texts map[string]string, hasOtherKeys bool) {
	finder := definitionFinder{isVariable, limits, map[string]string{}}
	for _, root := range finder.searchFile(file) {
		for field := range root.IterateFields() {
			hasOtherKeys = hasOtherKeys || !isVariable[field.GetKey()]
		}
	}
	return finder.texts, hasOtherKeys
}

type definitionFinder struct {
	isVariable map[string]bool
	limits     manifest.Limits
	texts      map[string]string
}

func (f definitionFinder) searchFile(file *manifest.File) (roots []manifest.Node) {
	f.searchAssignments(file.Text)
	for _, doc := range file.ParseDocuments(f.limits) {
		if root := doc.GetRoot(); !root.IsScalar() {
			f.searchNode(root)
			roots = append(roots, root)
		}
	}
	return roots
}

func (f definitionFinder) searchAssignments(text string) {
	for _, match := range assignmentPattern().FindAllStringSubmatch(text, -1) {
		if f.isVariable[match[1]] {
			f.texts[match[1]] += strings.TrimSpace(match[0]) + "\n"
		}
	}
}

func (f definitionFinder) searchNode(n manifest.Node) {
	names := []string{n.GetKey(), FormatChartVariable(n.Get("chart").GetText())}
	switch parent := n.GetParent(); {
	case n.GetKey() == "metadata":
		return
	case parent.GetKey() == "helmCharts":
		names = []string{FormatChartVariable(n.Get("name").GetText())}
	case parent.GetKind() == manifest.List:
		names[0], _, _ = strings.Cut(n.Get("name").GetText(), ".")
	}
	for _, name := range names {
		if f.isVariable[name] {
			f.texts[name] += n.ToValue().FormatYAML()
			return
		}
	}
	if strings.Contains(n.GetText(), "\n") { // inline values
		f.searchFile(&manifest.File{Text: n.GetText()})
	} else {
		f.searchAssignments(n.GetText())
	}
	for child := range n.IterateChildren() {
		f.searchNode(child)
	}
}
