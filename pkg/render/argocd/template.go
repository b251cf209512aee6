package argocd

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// iterateValues yields v and all values below it.
func iterateValues(v *manifest.Value) iter.Seq[*manifest.Value] {
	return func(yield func(*manifest.Value) bool) {
		var visitValue func(*manifest.Value) bool
		visitValue = func(v *manifest.Value) bool {
			return yield(v) && !slices.ContainsFunc(v.Children, func(child *manifest.Value) bool { return !visitValue(child) })
		}
		visitValue(v)
	}
}

// renderTemplate returns template rendered with each of elements. Each key and each string is a template of its own.
func (s *applicationSet) renderTemplate(
	ctx context.Context, template *manifest.Value, elements []*manifest.Value,
) (results []*manifest.Value, err error) {
	request := Request{
		IsGoTemplate: s.isGoTemplate, Options: s.GetSpec("goTemplateOptions").GetStrings(), MaxOutputBytes: s.Limits.MaxDocumentBytes,
	}
	indexByText := map[string]int{}
	var nodes []manifest.Node
	templateBytes := 0
	for v := range iterateValues(template) {
		templateBytes += len(v.Key) + len(v.Text) + 1
		for _, text := range []string{v.Key, v.Text} {
			if _, isListed := indexByText[text]; !isListed && strings.Contains(text, "{{") {
				indexByText[text] = len(request.Templates)
				request.Templates = append(request.Templates, text)
				nodes = append(nodes, v.Source)
			}
		}
	}
	if templateBytes*len(elements) > request.MaxOutputBytes {
		return nil, &generatorError{template.Source, formatSizeReason(request.MaxOutputBytes), manifest.LimitExceeded}
	}
	if len(request.Templates) == 0 || len(elements) == 0 {
		return slices.Repeat([]*manifest.Value{template}, len(elements)), nil
	}
	for _, element := range elements {
		request.Elements = append(request.Elements, element.AppendJSON(nil))
	}
	response, problem := Service.Call(ctx, request)
	switch {
	case problem != nil:
		return nil, &generatorError{template.Source, problem.Message, problem.Cause}
	case response.IsLimit:
		return nil, &generatorError{template.Source, formatSizeReason(request.MaxOutputBytes), manifest.LimitExceeded}
	case response.Reason != "":
		return nil, newInvalidError(nodes[response.TemplateIndex], "this template fails: "+response.Reason)
	}
	for _, texts := range response.Texts {
		results = append(results, replaceTexts(template, func(text string) string {
			if i, isTemplate := indexByText[text]; isTemplate {
				return texts[i]
			}
			return text
		}))
	}
	return results, nil
}

func formatSizeReason(maxBytes int) string {
	return fmt.Sprintf("its Applications are larger than the limit of %d MiB", maxBytes>>20)
}

// replaceTexts returns a copy of v in which replaceText has converted each key and each string.
func replaceTexts(v *manifest.Value, replaceText func(string) string) *manifest.Value {
	replaced := &manifest.Value{Kind: v.Kind, Key: replaceText(v.Key), Text: replaceText(v.Text), Source: v.Source}
	for _, child := range v.Children {
		replaced.Children = append(replaced.Children, replaceTexts(child, replaceText))
	}
	return replaced
}

var invalidNamePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^-a-z0-9.]`) })

// normalizeName returns name as a DNS subdomain.
func normalizeName(name string) string {
	const maxNameBytes = 253
	name = invalidNamePattern().ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), maxNameBytes)], "-.")
}
