package variables

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

func isOpenShiftTemplate(root manifest.Node) bool {
	apiVersion := root.Get("apiVersion").GetText()
	return root.Get("kind").GetText() == "Template" && (apiVersion == "template.openshift.io/v1" || apiVersion == "v1")
}

// parameterPattern captures the name in ${NAME} or in ${{NAME}}.
var parameterPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)\}|\$\{\{(\w+)\}\}`) })

// processTemplate returns the OpenShift Template root with its parameters replaced in its objects, and sets the
// variables of e to those parameters.
func (e *expansion) processTemplate(root manifest.Node) *manifest.Value {
	parameters := map[string]Variable{}
	for parameter := range root.Get("parameters").IterateItems() {
		name, value := parameter.Get("name").GetText(), parameter.Get("value")
		variable, isSupplied := e.ByName[name]
		if !isSupplied {
			needsValue := !value.IsPresent() || parameter.Get("generate").IsPresent() || parameter.Get("required").IsTrue()
			variable = Variable{Value: value.GetText(), Node: value, IsUnknown: needsValue && value.IsEmpty()}
			e.missingNames = append(e.missingNames, name)
		}
		parameters[name] = variable
	}
	e.Set = Set{ByName: parameters}
	template := root.ToValue()
	if objects := template.Get("objects"); objects != nil {
		for _, object := range objects.Children {
			addLabels(object, root.Get("labels"))
		}
		e.replaceParameters(objects)
	}
	return template.ClearSources()
}

func addLabels(object *manifest.Value, labels manifest.Node) {
	metadata := object.Get("metadata")
	if metadata == nil || metadata.Kind != manifest.Map || labels.Len() == 0 {
		return
	}
	merged := manifest.MergeValues(metadata.Get("labels"), labels.ToValue())
	metadata.DeleteFields("labels")
	metadata.AddChildren(merged.SetKey("labels"))
}

func (e *expansion) replaceParameters(v *manifest.Value) {
	v.Key = e.replaceInText(v.Key)
	for _, child := range v.Children {
		e.replaceParameters(child)
	}
	if v.Kind != manifest.String {
		return
	}
	text := e.replaceInText(v.Text)
	isUntyped := strings.HasPrefix(v.Text, "${{") && parameterPattern().FindString(v.Text) == v.Text && text != v.Text
	v.Text = text
	if !isUntyped || !json.Valid([]byte(text)) {
		return
	}
	for _, doc := range manifest.NewFile("", []byte(`{"value":`+text+"}")).ParseDocuments(manifest.RemoteLimits) {
		if value := doc.GetRoot().Get("value").ToValue(); value != nil {
			*v = *value.SetKey(v.Key)
		}
	}
}

func (e *expansion) replaceInText(text string) string {
	return parameterPattern().ReplaceAllStringFunc(text, func(expression string) string {
		parameter, isDeclared := e.ByName[strings.Trim(expression, "${}")]
		if !isDeclared || parameter.IsUnknown || e.maxBytes < 0 {
			return expression
		}
		e.maxBytes -= len(parameter.Value)
		return parameter.Value
	})
}
