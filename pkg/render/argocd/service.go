package argocd

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-vzone/vzone/pkg/render/gotemplate"
	"github.com/kubectl-vzone/vzone/pkg/worker"
)

// Service renders the templates of an ApplicationSet. It is the part of this package that runs in the worker.
var Service = worker.Method[Request, Response]{Name: "ApplicationSet", Run: serveRequest}

// Request asks for each of Templates, rendered with each of Elements, which are JSON.
type Request struct {
	IsGoTemplate       bool
	Options, Templates []string
	Elements           [][]byte
	MaxOutputBytes     int
}

// Response has Texts, by element and then by template, or the Reason why the template at TemplateIndex fails.
type Response struct {
	Texts         [][]string
	Reason        string
	TemplateIndex int
	IsLimit       bool
}

type textRenderer func(parameters map[string]any) (string, error)

func serveRequest(request Request) (response Response) {
	renderers := make([]textRenderer, len(request.Templates))
	for i, text := range request.Templates {
		renderers[i] = newTagRenderer(text)
		if request.IsGoTemplate {
			renderers[i] = newGoRenderer(text, request.Options)
		}
	}
	outputBytes := 0
	for _, element := range request.Elements {
		var parameters map[string]any
		_ = json.Unmarshal(element, &parameters) // the caller encoded it
		texts := make([]string, len(renderers))
		for i, renderText := range renderers {
			var err error
			texts[i], err = renderText(parameters)
			if err != nil {
				return Response{Reason: gotemplate.DescribeError(err.Error(), request.Templates[i]), TemplateIndex: i}
			}
			outputBytes += len(texts[i])
		}
		if outputBytes > request.MaxOutputBytes {
			return Response{IsLimit: true}
		}
		response.Texts = append(response.Texts, texts)
	}
	return response
}

var tagPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\{\{.*?\}\}`) })

// newTagRenderer replaces each {{KEY}} of text. An unknown key stays as it is written.
func newTagRenderer(text string) textRenderer {
	return func(parameters map[string]any) (string, error) {
		return tagPattern().ReplaceAllStringFunc(text, func(tag string) string {
			if value, isSet := parameters[strings.TrimSpace(tag[2:len(tag)-2])].(string); isSet {
				return value
			}
			return tag
		}), nil
	}
}

func newGoRenderer(text string, options []string) textRenderer {
	knownOptions := []string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}
	options = slices.DeleteFunc(slices.Clone(options), func(option string) bool { return !slices.Contains(knownOptions, option) })
	parsed, parseErr := template.New("").Funcs(getFunctions()).Option(options...).Parse(text)
	return func(parameters map[string]any) (string, error) {
		if parseErr != nil {
			return "", parseErr
		}
		var output strings.Builder
		err := parsed.Execute(&output, parameters)
		return output.String(), err
	}
}

var getFunctions = sync.OnceValue(func() template.FuncMap {
	functions := sprig.TxtFuncMap()
	maps.Copy(functions, gotemplate.NewStubs())
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	functions["normalize"] = normalizeName
	functions["slugify"] = slugifyName
	functions["toYaml"] = func(value any) (string, error) {
		data, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(data), "\n"), err
	}
	functions["fromYaml"] = parseYAML[map[string]any]
	functions["fromYamlArray"] = parseYAML[[]any]
	return functions
})

func parseYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

var slugSeparatorPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9]+`) })

// slugifyName takes an optional maximum length, then whether to cut only between words, and the name last.
func slugifyName(args ...any) string {
	name, maxLength, keepsWords := "", 50, true
	for _, arg := range args {
		switch value := arg.(type) {
		case string:
			name = value
		case int:
			maxLength = max(0, value)
		case bool:
			keepsWords = value
		}
	}
	slug := strings.Trim(slugSeparatorPattern().ReplaceAllString(strings.ToLower(name), "-"), "-")
	if len(slug) <= maxLength {
		return slug
	}
	if end := strings.LastIndexByte(slug[:maxLength+1], '-'); keepsWords && end > 0 {
		return slug[:end]
	}
	return slug[:maxLength]
}
