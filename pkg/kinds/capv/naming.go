package capv

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/template"
)

var (
	errTemplateTooExpensive = errors.New("the template contains a loop or exceeds the size limit")
	loopActionPattern       = regexp.MustCompile(`\{\{-?\s*(range|template|block|define)\b`)
)

const (
	// maxTextBytes limits the length of a name template and the output of each function that it calls.
	maxTextBytes = 4096
	// maxFormatVerbs limits the verbs in a printf format, because each can pad its output to a megabyte.
	maxFormatVerbs  = 8
	maxVMNameLength = 63
)

// renderName executes the VM name template text as the webhook does. Because text is untrusted input, it returns
// errTemplateTooExpensive for a template that could take long to execute.
func renderName(text string) (string, error) {
	if len(text) > maxTextBytes || loopActionPattern.MatchString(text) {
		return "", errTemplateTooExpensive
	}
	limitOutput := func(output string) (string, error) {
		if len(output) > maxTextBytes {
			return "", errTemplateTooExpensive
		}
		return output, nil
	}
	functions := template.FuncMap{
		"trimSuffix": func(suffix, s string) string { return strings.TrimSuffix(s, suffix) },
		"trunc": func(length int, s string) string {
			if length < 0 {
				return s[max(0, len(s)+length):]
			}
			return s[:min(length, len(s))]
		},
		"printf": func(format string, args ...any) (string, error) {
			if strings.Count(format, "%") > maxFormatVerbs {
				return "", errTemplateTooExpensive
			}
			return limitOutput(fmt.Sprintf(format, args...))
		},
	}
	for name, formatArgs := range map[string]func(...any) string{
		"print": fmt.Sprint, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	} {
		functions[name] = func(args ...any) (string, error) { return limitOutput(formatArgs(args...)) }
	}
	nameTemplate, err := template.New("").Funcs(functions).Option("missingkey=error").Parse(text)
	if err != nil {
		return "", err
	}
	var name strings.Builder
	err = nameTemplate.Execute(&name, map[string]map[string]string{"machine": {"name": "machine"}})
	return name.String()[:min(name.Len(), maxVMNameLength)], err
}
