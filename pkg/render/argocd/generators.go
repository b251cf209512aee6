package argocd

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// An element is the parameters of one Application, as a map. Without goTemplate, it has only strings, under dotted keys.

const (
	maxElementCount   = 50_000
	maxGeneratorDepth = 2
)

// listElements returns the elements of generator, which is nested in depth others.
func (s *applicationSet) listElements(
	ctx context.Context, generator *manifest.Value, depth int,
) (elements []*manifest.Value, err error) {
	i := slices.IndexFunc(generator.Children, func(field *manifest.Value) bool { return field.Key != "selector" })
	if i < 0 || depth > maxGeneratorDepth {
		return nil, newInvalidError(generator.Source, "a generator is empty, or is nested too deeply")
	}
	switch settings := generator.Children[i]; settings.Key {
	case "list":
		elements, err = s.listLiteralElements(settings)
	case "git":
		elements, err = s.listGitElements(ctx, settings)
	case "matrix":
		elements, err = s.listMatrixElements(ctx, settings, depth)
	case "merge":
		elements, err = s.listMergedElements(ctx, settings, depth)
	default:
		reason := fmt.Sprintf("its %s generator needs a cluster or another service", manifest.RedactText(settings.Key))
		return nil, &generatorError{generator.Source, reason, manifest.Inaccessible}
	}
	if err != nil {
		return nil, err
	}
	return selectElements(elements, generator.Get("selector"))
}

func (s *applicationSet) listLiteralElements(list *manifest.Value) ([]*manifest.Value, error) {
	elements := slices.Clone(list.Get("elements").ListChildren())
	if text := list.Get("elementsYaml"); text != nil {
		parsed, isValid := s.parseText(text.Text, text.Source)
		if !isValid {
			return nil, newInvalidError(text.Source, "its elementsYaml is not valid YAML")
		}
		elements = append(elements, parsed.ListChildren()...)
	}
	for i, element := range elements {
		if element.Kind != manifest.Map {
			return nil, newInvalidError(element.Source, "an element is not a map")
		}
		elements[i] = s.normalizeElement(element)
		for _, field := range element.Children {
			if !s.isGoTemplate && field.Kind != manifest.String && field.Key != "values" {
				return nil, newInvalidError(field.Source, "without goTemplate, each value of an element must be a string")
			}
		}
	}
	return elements, nil
}

// normalizeElement flattens element, unless the set uses Go templates.
func (s *applicationSet) normalizeElement(element *manifest.Value) *manifest.Value {
	if s.isGoTemplate {
		return element
	}
	return flattenElement(element)
}

func flattenElement(element *manifest.Value) *manifest.Value {
	flat := manifest.NewMap()
	var addChildren func(v *manifest.Value, prefix string)
	addChildren = func(v *manifest.Value, prefix string) {
		for i, child := range v.Children {
			key := prefix + child.Key
			if v.Kind == manifest.List {
				key = prefix + strconv.Itoa(i)
			}
			if child.Kind < manifest.List {
				flat.AddChildren(manifest.NewDerivedString(child.Source, child.Text).SetKey(key))
			}
			addChildren(child, key+".")
		}
	}
	addChildren(element, "")
	return flat
}

func (s *applicationSet) listMatrixElements(
	ctx context.Context, matrix *manifest.Value, depth int,
) (elements []*manifest.Value, err error) {
	generators := matrix.Get("generators").ListChildren()
	if len(generators) != 2 {
		return nil, newInvalidError(matrix.Source, "a matrix must have exactly two generators")
	}
	firstElements, err := s.listElements(ctx, generators[0], depth+1)
	if err != nil {
		return nil, err
	}
	secondGenerators, err := s.renderTemplate(ctx, generators[1], firstElements)
	if err != nil {
		return nil, err
	}
	var secondElements []*manifest.Value
	for i, first := range firstElements {
		if i == 0 || !secondGenerators[i].Equal(secondGenerators[i-1]) {
			secondElements, err = s.listElements(ctx, secondGenerators[i], depth+1)
			if err != nil {
				return nil, err
			}
		}
		if len(elements)+len(secondElements) > maxElementCount {
			reason := fmt.Sprintf("its matrix exceeds the limit of %d elements", maxElementCount)
			return nil, &generatorError{matrix.Source, reason, manifest.LimitExceeded}
		}
		for _, second := range secondElements {
			isConflict := func(field *manifest.Value) bool {
				return first.Get(field.Key) != nil && !first.Get(field.Key).Equal(field)
			}
			if j := slices.IndexFunc(second.Children, isConflict); j >= 0 && !s.isGoTemplate {
				return nil, newInvalidError(second.Children[j].Source,
					"without goTemplate, both generators of a matrix must agree on each key")
			}
			elements = append(elements, manifest.MergeValues(second, first))
		}
	}
	return elements, nil
}

func (s *applicationSet) listMergedElements(
	ctx context.Context, merge *manifest.Value, depth int,
) (elements []*manifest.Value, err error) {
	indexByKey := map[string]int{}
	for i, generator := range merge.Get("generators").ListChildren() {
		overrides, err := s.listElements(ctx, generator, depth+1)
		if err != nil {
			return nil, err
		}
		isSeen := map[string]bool{}
		for _, element := range overrides {
			key := formatMergeKey(element, merge.Get("mergeKeys"))
			if isSeen[key] {
				return nil, newInvalidError(merge.Source, "two elements of a generator have the same mergeKeys")
			}
			isSeen[key] = true
			if index, found := indexByKey[key]; found {
				elements[index] = manifest.MergeValues(elements[index], element)
			} else if i == 0 {
				indexByKey[key] = len(elements)
				elements = append(elements, element)
			}
		}
	}
	return elements, nil
}

func formatMergeKey(element, mergeKeys *manifest.Value) string {
	flat := flattenElement(element)
	var texts []string
	for _, key := range mergeKeys.ListChildren() {
		texts = append(texts, flat.Get(key.Text).GetText())
	}
	return fmt.Sprintf("%q", texts)
}

// selectElements returns those of elements that selector, which may be nil, matches.
func selectElements(elements []*manifest.Value, selector *manifest.Value) ([]*manifest.Value, error) {
	if selector == nil {
		return elements, nil
	}
	var decoded metav1.LabelSelector
	if json.Unmarshal(selector.AppendJSON(nil), &decoded) != nil {
		return nil, newInvalidError(selector.Source, "its selector is not a label selector")
	}
	requirements := decoded.MatchExpressions
	for key, value := range decoded.MatchLabels {
		requirements = append(requirements, metav1.LabelSelectorRequirement{
			Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{value},
		})
	}
	return slices.DeleteFunc(elements, func(element *manifest.Value) bool {
		flat := flattenElement(element)
		isUnmet := func(r metav1.LabelSelectorRequirement) bool { return !isRequirementMet(r, flat.Get(r.Key)) }
		return slices.ContainsFunc(requirements, isUnmet)
	}), nil
}

// isRequirementMet accepts any key and value, unlike a selector of labels. parameter is nil if it is not set.
func isRequirementMet(requirement metav1.LabelSelectorRequirement, parameter *manifest.Value) bool {
	isListed := parameter != nil && slices.Contains(requirement.Values, parameter.Text)
	switch requirement.Operator {
	case metav1.LabelSelectorOpIn:
		return isListed
	case metav1.LabelSelectorOpNotIn:
		return !isListed
	case metav1.LabelSelectorOpExists:
		return parameter != nil
	}
	return parameter == nil
}
