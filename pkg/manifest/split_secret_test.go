package manifest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// parseRendered returns the root of the JSON text rendered, whose nodes resolve to those of the YAML text source.
func parseRenderedRoot(rendered, source string) manifest.Node {
	sourceRoot := parseDocuments(source)[0].GetRoot()
	file := manifest.NewFile("", []byte(rendered))
	file.ResolveOrigin = func(n manifest.Node) manifest.Node { return n.FindCounterpart(sourceRoot) }
	return file.ParseDocuments(manifest.LocalLimits)[0].GetRoot()
}

func TestGetDisplayKey_RedactsRenderedSecretTail(t *testing.T) {
	for _, value := range []string{`"c"`, `["c"]`, `{"c": "d"}`} {
		rendered := `{"v": {"b": ` + value + `, "password": "a"}}`
		split := parseRenderedRoot(rendered, "v: {password: a,b: "+value+"}\n")
		require.Equal(t, manifest.RedactedText, split.Get("v", "b").GetDisplayKey(), value)
		quoted := parseRenderedRoot(rendered, "v: {password: 'a',b: "+value+"}\n")
		require.Equal(t, "b", quoted.Get("v", "b").GetDisplayKey(), value)
	}
}

func TestIsSecret_TerminatesOnNestedSecretSiblings(t *testing.T) {
	const depth = 100
	text := strings.Repeat(`{"password": "a", "b": `, depth) + "1" + strings.Repeat("}", depth)
	require.True(t, parseRenderedRoot(text, text).Get("password").IsSecret())
}
