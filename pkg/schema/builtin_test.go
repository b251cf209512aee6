package schema_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

func TestBuiltinSchemas_DescribeEveryField(t *testing.T) {
	var checkSchema func(t *testing.T, path string, s *schema.Schema)
	checkSchema = func(t *testing.T, path string, s *schema.Schema) {
		s = s.GetContentSchema()
		if s.Items != nil {
			checkSchema(t, path, s.Items)
		}
		for name, field := range s.Properties {
			assert.Regexp(t, `\.$`, field.Description, "%s.%s", path, name)
			checkSchema(t, path+"."+name, field)
		}
	}
	runBuiltinSubtests(t, func(t *testing.T, kind *model.Kind, version schema.Version) {
		assert.NotEmpty(t, version.GetSchema().Description)
		checkSchema(t, kind.Kind, version.GetSchema())
	})
}

func TestBuiltinSchemas_MatchUpstreamCRDs(t *testing.T) {
	comparedCount := 0
	runBuiltinSubtests(t, func(t *testing.T, kind *model.Kind, version schema.Version) {
		text, err := os.ReadFile(filepath.Join("../../../shared/crds", kind.Group+"_"+kind.Plural+".yaml"))
		if err != nil {
			return
		}
		upstream, err := schema.ParseCRD(parseRoot(string(text)))
		require.NoError(t, err)
		assert.ElementsMatch(t, upstream.ListVersionNames(), kind.ListVersionNames())
		assert.Equal(t, upstream.IsClusterScoped, kind.IsClusterScoped)
		assert.Subset(t, kind.ShortNames, upstream.ShortNames)
		compareSchemas(t, "", upstream.FindVersion(version.Name).GetSchema(), version.GetSchema(), false)
		comparedCount++
	})
	if comparedCount == 0 {
		t.Skip("needs ../shared/crds")
	}
}

// compareSchemas asserts that builtin equals upstream, except where builtin is deliberately opaque.
func compareSchemas(t *testing.T, path string, upstream, builtin *schema.Schema, keysOnly bool) {
	if !assert.Equal(t, upstream == nil, builtin == nil, "%s is on one side only", path) || builtin == nil {
		return
	}
	keysOnly = keysOnly || builtin.KeysOnly
	if !keysOnly && (!builtin.AllowUnknownFields || len(builtin.Properties) == 0 && upstream.AllowUnknownFields) {
		assert.Equal(t, extractKeywords(upstream), extractKeywords(builtin), path)
	}
	if !builtin.AllowUnknownFields || builtin.Items != nil {
		compareSchemas(t, path+"[]", upstream.Items, builtin.Items, keysOnly)
		compareSchemas(t, path+"{}", upstream.AdditionalProperties, builtin.AdditionalProperties, keysOnly)
	}
	names := builtin.ListPropertyNames()
	if !builtin.AllowUnknownFields {
		names = slices.Compact(slices.Sorted(slices.Values(append(names, upstream.ListPropertyNames()...))))
	}
	for _, name := range names {
		compareSchemas(t, path+"."+name, upstream.Properties[name], builtin.Properties[name], keysOnly)
	}
}

// extractKeywords returns the keywords of s that constrain the value itself, not its children.
func extractKeywords(s *schema.Schema) any {
	stripped := *s
	stripped.Description, stripped.Properties, stripped.Items, stripped.AdditionalProperties = "", nil, nil, nil
	stripped.Required = slices.Sorted(slices.Values(s.Required))
	if len(s.AllOf) > 0 { // Hive narrows an enum by a second one
		stripped.Enum, stripped.AllOf = s.AllOf[len(s.AllOf)-1].Enum, nil
	}
	if s.IntOrString {
		stripped.AnyOf = nil
	}
	return stripped.ToOpenAPI().ToUnstructured()
}
