package schema

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apiextensionsapi "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// celRules evaluates a CRD's x-kubernetes-validations with the API server's code.
type celRules struct {
	schema      *structural.Structural
	validator   *cel.Validator // nil if the CRD has no rules
	dropsStatus bool
}

func compileRules(root manifest.Node, hasStatus bool) (*celRules, error) {
	text, err := json.Marshal(root.ToValue().ToUnstructured())
	if err != nil {
		return nil, err
	}
	var external apiextensionsapi.JSONSchemaProps
	if err := json.Unmarshal(text, &external); err != nil {
		return nil, err
	}
	var internal apiextensions.JSONSchemaProps
	err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	if err != nil {
		return nil, err
	}
	s, err := structural.NewStructural(&internal)
	if err != nil {
		return nil, err
	}
	validator := cel.NewValidator(s, true, celconfig.PerCallLimit)
	return &celRules{schema: s, validator: validator, dropsStatus: hasStatus}, nil
}

// CheckCELRules evaluates the CEL rules of a supplied CRD on object, including transition rules if old is present.
func (v *Version) CheckCELRules(object, old manifest.Node) []Violation {
	if v.getRules == nil {
		return nil
	}
	rules, err := v.getRules()
	if err != nil {
		message := "the CEL rules of the CRD cannot be run: " + err.Error()
		return []Violation{{Class: FailedCELRule, Node: object, Message: message}}
	}
	if rules.validator == nil {
		return nil
	}
	failures, _ := rules.validator.Validate(context.Background(), nil, rules.schema,
		rules.convertToStoredObject(object), rules.convertToStoredObject(old), celconfig.RuntimeCELCostBudget)
	var violations []Violation
	for _, failure := range failures {
		n := FindNode(object, failure.Field)
		// A rule's messageExpression can quote anything in the object.
		violations = append(violations, Violation{Class: FailedCELRule, Node: n, Message: fmt.Sprintf(
			"%s violates a rule of its CRD: %s", DescribeNode(n), object.GetDocument().RedactSecrets(failure.Detail))})
	}
	return violations
}

// convertToStoredObject returns n pruned and defaulted, as the API server validates it.
func (r *celRules) convertToStoredObject(n manifest.Node) any {
	if !n.IsPresent() {
		return nil
	}
	value := n.ToValue()
	if r.dropsStatus {
		value.DeleteFields("status")
	}
	object := value.ToUnstructured()
	pruning.Prune(object, r.schema, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(object, r.schema)
	defaulting.Default(object, r.schema)
	return object
}

// SplitPath splits a path such as a.b[0].labels[x.y/z] into its keys and indexes.
func SplitPath(path string) []string {
	var parts []string
	for path != "" {
		var part string
		if rest, bracketed := strings.CutPrefix(path, "["); bracketed {
			part, path, _ = strings.Cut(rest, "]")
		} else {
			end := strings.IndexAny(path+".", ".[")
			part, path = path[:end], path[end:]
		}
		parts = append(parts, part)
		path = strings.TrimPrefix(path, ".")
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "<nil>" })
}

// FindNode returns the descendant of n at path, which may be absent.
func FindNode(n manifest.Node, path string) manifest.Node {
	for _, part := range SplitPath(path) {
		index, err := strconv.Atoi(part)
		if err == nil && index >= 0 && n.GetKind() == manifest.List && index < n.Len() {
			n = n.GetItem(index)
		} else {
			n = n.Get(part)
		}
	}
	return n
}
