// Package variables substitutes ${NAME} as clusterctl, Flux and OpenShift Templates do. An expression whose variable
// is unknown stays as it is written, which makes only its own value unknown.
package variables

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/envsubst"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// Variable is one value.
type Variable struct {
	Value string
	// Node, if set, is where Value is written.
	Node manifest.Node
	// IsUnknown is set if the variable has a value that cannot be read.
	IsSecret, IsUnknown bool
}

// Set is the variables of one unit.
type Set struct {
	ByName map[string]Variable
	// HasUnknownSource is set if any other variable may be set too, so that no default is known to apply.
	HasUnknownSource bool
}

func (s Set) computeDigest() string {
	texts := []string{fmt.Sprint(s.HasUnknownSource)}
	for _, name := range slices.Sorted(maps.Keys(s.ByName)) {
		texts = append(texts, name, s.ByName[name].Value, fmt.Sprint(s.ByName[name].IsUnknown))
	}
	return render.ComputeDigest(texts...)
}

// referencePattern captures the name in an expression.
var referencePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{+[ #]?(\w+)`) })

// findSource returns the node of the variable that contributes most to text, which has expressions, or the zero Node.
func (s Set) findSource(text string) manifest.Node {
	var longest Variable
	for _, match := range referencePattern().FindAllStringSubmatch(text, -1) {
		variable := s.ByName[match[1]]
		if variable.Node.IsPresent() && !variable.IsUnknown && len(variable.Value) >= len(longest.Value) {
			longest = variable
		}
	}
	return longest.Node
}

// expansion is the result of substituting one text.
type expansion struct {
	Set
	// maxBytes bounds the output. Once it is exceeded, the output is incomplete.
	maxBytes int
	// usesAngleBrackets writes an unknown expression as <NAME>, which YAML accepts inside brackets too.
	usesAngleBrackets bool
	// missingNames are the variables that are not set.
	missingNames []string
	hasUnknown   bool
	// secretTexts are the results of the expressions that read a secret.
	secretTexts []string
}

// expandText substitutes each expression of text in one pass.
func (e *expansion) expandText(text string) string {
	var output strings.Builder
	for output.Len() <= e.maxBytes {
		before, after, found := strings.Cut(text, "$")
		output.WriteString(before)
		if !found {
			break
		}
		length := measureExpression(after)
		switch {
		case strings.HasPrefix(after, "$"):
			length = 1
			output.WriteByte('$')
		case length == 0:
			output.WriteByte('$')
		default:
			output.WriteString(e.evaluateExpression("$" + after[:length]))
		}
		text = after[length:]
	}
	return output.String()
}

// measureExpression returns the length of the braces at the start of text, with what they enclose on one line, or 0.
func measureExpression(text string) int {
	const maxExpressionBytes = 4096
	depth := 0
	for i := range min(len(text), maxExpressionBytes) {
		switch {
		case text[i] == '{' && (i == 0 || text[i-1] == '$'):
			depth++
		case i == 0:
			return 0
		case text[i] == '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

func (e *expansion) evaluateExpression(expression string) string {
	isKnown, isSecret := true, false
	lookupVariable := func(name string) (value string, isSet bool) {
		variable, isSet := e.ByName[name]
		if !isSet {
			e.missingNames = append(e.missingNames, name)
		}
		isKnown = isKnown && !variable.IsUnknown && (isSet || !e.HasUnknownSource)
		isSecret = isSecret || variable.IsSecret
		return variable.Value, isSet
	}
	normalized := expression
	if name := strings.TrimSpace(expression[2 : len(expression)-1]); !strings.ContainsAny(name, ":= ") {
		normalized = "${" + name + "}" // clusterctl accepts spaces around a name
	}
	value, err := envsubst.Eval(normalized, lookupVariable)
	if err == nil && isKnown {
		if isSecret {
			e.secretTexts = render.AppendSecretText(e.secretTexts, value)
		}
		return value
	}
	e.hasUnknown = true
	if match := referencePattern().FindStringSubmatch(expression); match != nil && e.usesAngleBrackets {
		return "<" + match[1] + ">"
	}
	return expression
}
