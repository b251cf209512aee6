package schema_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// loadBuiltinSchemas returns every definition of every built-in library, with references resolved.
func loadBuiltinSchemas(t *testing.T) []*schema.Schema {
	paths, err := filepath.Glob("../kinds/*/*.yaml")
	require.NoError(t, err)
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "sample") })
	var texts []string
	for _, path := range append(paths, "common.yaml") {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		texts = append(texts, string(data))
	}
	// The files do not declare their imports, so each pass imports all libraries of the previous pass.
	var libraries []*schema.Library
	for range texts {
		imports := libraries
		libraries = nil
		for _, text := range texts {
			libraries = append(libraries, schema.NewLibrary(text, imports...))
		}
	}
	var schemas []*schema.Schema
	for i, library := range libraries {
		for definition := range parseRoot(texts[i]).IterateFields() {
			schemas = append(schemas, library.GetSchema(definition.GetKey()))
		}
	}
	return schemas
}

// collectSecretSiblings adds to names the fields of each map in s that has a secret field.
func collectSecretSiblings(s *schema.Schema, names map[string]bool) {
	if s == nil {
		return
	}
	isSecretKey := func(key string) bool { return parseRoot(key + ": a").Get(key).IsSecret() }
	hasSecret := slices.ContainsFunc(s.ListPropertyNames(), isSecretKey)
	for name, field := range s.Properties {
		if hasSecret {
			names[strings.ToLower(name)] = true
		}
		collectSecretSiblings(field, names)
	}
	collectSecretSiblings(s.Items, names)
	collectSecretSiblings(s.AdditionalProperties, names)
}

func TestBuiltinSchemas_SecretSiblingsAreNotRedacted(t *testing.T) {
	names := map[string]bool{}
	for _, s := range loadBuiltinSchemas(t) {
		collectSecretSiblings(s, names)
	}
	require.Contains(t, names, "datacenters")
	isRedacted := func(key string) bool {
		return parseRoot(fmt.Sprintf("{password: a,%s: b}", key)).Get(key).GetDisplayKey() == manifest.RedactedText
	}
	require.True(t, isRedacted("unlisted"))
	maps.DeleteFunc(names, func(name string, _ bool) bool { return !isRedacted(name) })
	require.Empty(t, slices.Sorted(maps.Keys(names)), "add these names to siblingFields in package manifest")
}
