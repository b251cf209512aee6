package schema_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// newAPIServerValidator returns a function that validates an object with the API server's code. That function returns
// the first error, or "".
func newAPIServerValidator(t *testing.T, spec *schema.Schema) func(text []byte) string {
	properties := map[string]any{"spec": spec.ToOpenAPI().ToUnstructured()}
	text, err := json.Marshal(map[string]any{"type": "object", "properties": properties})
	require.NoError(t, err)
	var external v1.JSONSchemaProps
	require.NoError(t, json.Unmarshal(text, &external))
	var internal apiextensions.JSONSchemaProps
	err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	require.NoError(t, err)
	structuralSchema, err := structural.NewStructural(&internal)
	require.NoError(t, err)
	validator, _, err := validation.NewSchemaValidator(&internal)
	require.NoError(t, err)
	return func(text []byte) string {
		var object map[string]any
		require.NoError(t, utiljson.Unmarshal(text, &object))
		options := structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
		if unknown := pruning.PruneWithOptions(object, structuralSchema, true, options); len(unknown) > 0 {
			return "unknown " + unknown[0]
		}
		defaulting.PruneNonNullableNullsWithoutDefaults(object, structuralSchema)
		defaulting.Default(object, structuralSchema)
		failures := validation.ValidateCustomResource(nil, object, validator)
		failures = append(failures, listtype.ValidateListSetsAndMaps(nil, structuralSchema, object)...)
		if len(failures) > 0 {
			return failures[0].Error()
		}
		return ""
	}
}

var (
	sampleStrings = []string{
		"a", "disk-1", "/dc/vm/x", "/dc/host/c/Resources", "/dc/datastore/d", "1h", "2001:db8::1", "192.0.2.0/24",
		"2026-03-01T10:00:00Z", "8", "ipam.example.com",
	}
	arbitraryValues = []any{
		nil, "", "text", true, 0, -1, 70000, 1.5, []any{}, []any{nil}, []any{"a", "a"}, map[string]any{},
		map[string]any{"unknown": nil}, string(make([]rune, 300)),
	}
)

// generateValue returns a random value that satisfies s, with occasional violations.
func generateValue(random *rand.Rand, s *schema.Schema) any {
	// The library accepts a list for a string with a format, but no controller could decode that.
	if s == nil || random.IntN(25) == 0 && (s.Type != "string" || s.Format == "") {
		return arbitraryValues[random.IntN(len(arbitraryValues))]
	}
	if len(s.Enum) > 0 {
		return s.Enum[random.IntN(len(s.Enum))].ToValue().ToUnstructured()
	}
	switch s.Type {
	case "object":
		fields := map[string]any{}
		for _, name := range s.ListPropertyNames() {
			if slices.Contains(s.Required, name) && random.IntN(40) > 0 || name == "vsphere" ||
				random.IntN(len(s.Properties)+1) < 2 {
				fields[name] = generateValue(random, s.Properties[name])
			}
		}
		if s.AdditionalProperties != nil {
			fields["key"] = generateValue(random, s.AdditionalProperties)
		}
		return fields
	case "array":
		items := make([]any, 1+random.IntN(5)/4)
		for i := range items {
			items[i] = generateValue(random, s.Items)
		}
		return items
	case "integer":
		return []int{2, 5, 64, 16384}[random.IntN(4)]
	case "boolean":
		return random.IntN(2) == 0
	}
	for _, i := range random.Perm(len(sampleStrings)) {
		if len(s.ValidateNode(parseRoot(`"`+sampleStrings[i]+`"`), schema.APIServer)) == 0 || random.IntN(30) == 0 {
			return sampleStrings[i]
		}
	}
	return "x"
}

func parseRoot(text string) manifest.Node {
	return manifest.NewFile("", []byte(text)).ParseDocuments(manifest.LocalLimits)[0].GetRoot()
}

func requireAPIServerParity(t *testing.T, spec *schema.Schema) {
	random := rand.New(rand.NewPCG(5, 6))
	validateObject := newAPIServerValidator(t, spec)
	countByValidity := map[bool]int{}
	for range 600 {
		value := generateValue(random, spec)
		if value == nil {
			continue
		}
		text, err := json.Marshal(map[string]any{"spec": value})
		require.NoError(t, err)
		violations := spec.ValidateNode(parseRoot(string(text)).Get("spec"), schema.APIServer)
		violations = slices.DeleteFunc(violations, func(v schema.Violation) bool {
			return v.Class == schema.Suspicious
		})
		serverError := validateObject(text)
		require.Equal(t, serverError == "", len(violations) == 0, "API server: %s\nvzone: %v\n%s", serverError,
			violations, text)
		countByValidity[serverError == ""]++
	}
	require.Greater(t, slices.Min(slices.Collect(maps.Values(countByValidity))), 15,
		"too few valid or invalid values: %v", countByValidity)
	require.Len(t, countByValidity, 2)
}

func runBuiltinSubtests(t *testing.T, test func(*testing.T, *model.Kind, schema.Version)) {
	for _, kind := range builtin.NewCatalog().Kinds {
		for _, version := range kind.Versions {
			t.Run(kind.Group+"/"+version.Name+"/"+kind.Kind, func(t *testing.T) { test(t, kind, version) })
		}
	}
}

func TestValidateNode_MatchesAPIServer(t *testing.T) {
	runBuiltinSubtests(t, func(t *testing.T, kind *model.Kind, version schema.Version) {
		spec := version.GetSchema().Properties["spec"]
		if spec != nil && len(spec.Properties) > 0 && kind.Decoder == schema.APIServer {
			requireAPIServerParity(t, spec)
		}
	})
}

func TestValidateNode_MatchesAPIServerOnSuppliedCRD(t *testing.T) {
	crd, err := schema.ParseCRD(parseRoot(`
apiVersion: apiextensions.k8s.io/v1
spec:
  group: example.com
  names: {kind: Rack}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        properties:
          spec:
            type: object
            minProperties: 1
            maxProperties: 3
            not: {required: [even, port]}
            properties:
              even: {type: integer, multipleOf: 2, minimum: 2, exclusiveMinimum: true}
              ratio: {type: number, maximum: 64, exclusiveMaximum: true}
              port: {x-kubernetes-int-or-string: true}
              maybe: {type: string, nullable: true, allOf: [{maxLength: 12}]}
              either:
                type: object
                oneOf: [{required: [a]}, {required: [b]}]
                properties: {a: {type: string}, b: {type: string, default: x}}
              free: {x-kubernetes-preserve-unknown-fields: true}
              set: {type: array, x-kubernetes-list-type: set, items: {type: integer}}
              counts: {type: object, additionalProperties: {type: integer, default: 1}}`))
	require.NoError(t, err)
	requireAPIServerParity(t, crd.Versions[0].GetSchema().Properties["spec"])
}
