package manifest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// decodeWithKubectl decodes text with the code that kubectl runs.
func decodeWithKubectl(text string) (values []any, err error) {
	decoded := transform.NewReader(strings.NewReader(text), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	for decoder := utilyaml.NewYAMLOrJSONDecoder(decoded, 4096); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		var value any
		if err := utiljson.Unmarshal(raw, &value); err != nil && len(raw) > 0 {
			return nil, err
		}
		if value != nil {
			values = append(values, value)
		}
	}
}

func parseDocuments(text string) []*manifest.Document {
	return manifest.NewFile("in.yaml", []byte(text)).ParseDocuments(manifest.LocalLimits)
}

func decodeWithVzone(text string) (values []any, err error) {
	for _, doc := range parseDocuments(text) {
		if doc.Problem != nil {
			return nil, doc.Problem
		}
		if doc.GetRoot().IsPresent() {
			values = append(values, doc.GetRoot().ToValue().ToUnstructured())
		}
	}
	return values, nil
}

func requireKubectlParity(t *testing.T, text string) {
	t.Helper()
	expected, expectedErr := decodeWithKubectl(text)
	actual, actualErr := decodeWithVzone(text)
	require.Equal(t, expectedErr != nil, actualErr != nil, "kubectl: %v; vzone: %v; in\n%s", expectedErr, actualErr,
		text)
	require.Equal(t, expected, actual, text)
}

var sampleScalars = []string{
	"no", "on", "y", "N", "Off", "yes", "yEs", "true", "FALSE", "~", "null", "", "1234", "010", "08", "0x1F", "0o10",
	"0b11", "-0b11", "0b-1", "544071673716e7", "-0.0", "-9223372036854775808.0",
	"1e3", "1_000", "4.20", "4.0", "+4", "-0", ".5", "1.", "1:30", "10.0.0.0", "12e4567", "1e21",
	"18446744073709551615", "4294967296",
	"0x1p3", "-", "+", ".", "_1", "1__0", "infinity", "!!str 1234", `!!int "12"`, "!!float 3", "!!bool yes", "!!null ~",
	"! 12", "!custom text", "!!binary aGk=", "2026-03-01", "2026-03-01 10:00:00", `"no"`, "'it''s'", `"\u00e9\n"`,
	"é 東京", "16Gi", "a # note", "a#b",
	"[]", "{}", "[a, 1, no]", "{a: 1, b}", "*missing", "|\n%s  line\n%s  more", ">-\n%s  folded\n%s  text",
	"plain\n%s  wrapped",
}

var sampleKeys = []string{"a", "b", "c", "d", "e", "name", "on", "010", `"a"`, "x y", "é"}

// yamlGenerator produces random, realistic YAML.
type yamlGenerator struct {
	*rand.Rand
	anchors []string
}

func pickItem[T any](g *yamlGenerator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *yamlGenerator) generateValue(indent string, depth int) string {
	switch kind := g.IntN(10); {
	case kind < 2 && depth > 0:
		name := fmt.Sprint("m", g.Int())
		defer func() { g.anchors = append(g.anchors, name) }()
		return " &" + name + "\n" + g.generateMapping(indent+"  ", depth-1)
	case kind < 4 && depth > 0:
		text := "\n"
		for range 1 + g.IntN(3) {
			text += indent + "-" + g.generateValue(indent, depth-1)
		}
		return text
	case kind == 4 && len(g.anchors) > 0:
		return " *" + pickItem(g, g.anchors) + "\n"
	}
	return " " + strings.ReplaceAll(pickItem(g, sampleScalars), "%s", indent) + "\n"
}

func (g *yamlGenerator) generateMapping(indent string, depth int) (text string) {
	for range 1 + g.IntN(3) {
		switch merge := g.IntN(8); {
		case merge == 0 && len(g.anchors) > 0:
			text += indent + "<<: *" + pickItem(g, g.anchors) + "\n"
		case merge == 1 && len(g.anchors) > 0:
			text += indent + "<<: [*" + pickItem(g, g.anchors) + ", *" + pickItem(g, g.anchors) + "]\n"
		default:
			text += indent + pickItem(g, sampleKeys) + ":" + g.generateValue(indent, depth)
		}
	}
	return text
}

func (g *yamlGenerator) generateStream() string {
	text := pickItem(g, []string{"", "", "\ufeff", "# head\n---\n", `{"a": 1}` + "\n---\n"})
	for range 1 + g.IntN(2) {
		g.anchors = nil
		text += g.generateMapping("", 3)
		text += pickItem(g, []string{"---\n", "--- # next\n", "---\n---\n", "...\n---\n", "---\nnull\n---\n"})
	}
	if g.IntN(4) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func TestParseDocuments_ValuesMatchKubectl(t *testing.T) {
	g := &yamlGenerator{Rand: rand.New(rand.NewPCG(1, 2))}
	acceptedCount := 0
	for range 3000 {
		text := g.generateStream()
		if _, err := decodeWithKubectl(text); err == nil {
			acceptedCount++
		}
		requireKubectlParity(t, text)
	}
	require.Greater(t, acceptedCount, 1500, "too few streams were valid for a meaningful comparison")
}

func TestParseDocuments_FileFormatsMatchKubectl(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("a: é\n---\nb: 2\n")
	require.NoError(t, err)
	for _, text := range []string{
		"", "# only a comment", utf16, "a: caf\xe9 # \xe9\n", "a: 1\n---\n\ufeffb: 2\n", "a: 1\n\ufeff---\nb: 2\n",
		"a: 1\n--- text\n", "a: 1\n----\n", "%YAML 1.1\n---\na: 1\n", "a: 1\n...\nb: 2\n", "a: 1\r---\rb: 2\r",
		"a:\n\tb: 1\n", "a:\t1\n",
		`{"a": "\/\ud83d\ude80"}`, `{"a": 1} {"b": [true, null, 1.5]}` + "\n" + `{"c": {}}`, `{"a": 1,}`,
		"{\n\t\"a\": 1\n}\n---\nb: 2\n",
		`{"a": 1, "a": 2}`, `{"a": 1} {"b": 2} {"c"`, "{a: 1}\n", "a: &x [*x]\n", "a: &x 1\n---\nb: *x\n", "<<: 1\n",
		"~: 1\n", "a: \x1b[0m\n",
		"---#c\na: 1\n", "a: 1\n---#c\nb: 2\n", "a: 1\n---\n---#c\nb: 2\n", "---\n---#c\nb: 2\n", "a: .inf\n",
		"a: .NaN\n", "a: !!int abc\n", "a: {{ x }}\n", "# \u2028# b\na: 1\n",
	} {
		requireKubectlParity(t, text)
	}
}

func TestParseDocuments_ReportsSyntaxErrorLine(t *testing.T) {
	const prefix = "first: document\n---\na:\n  b: 1\n"
	for name, c := range map[string]struct {
		text string
		line int
	}{
		"tab":            {"\tc: 2\n", 5},
		"under-indented": {"  c:\n    d: 1\n   e: 2\n", 7},
		"over-indented":  {"    c: 2\n", 5},
		"no colon":       {"  c\n  d: 1\n", 5},
		"open quote":     {"  c: \"open\n  d: 1\n  e: 1\n", 5},
		"unknown alias":  {"  c: 1\n  d: *nowhere\n", 6},
		"control":        {"  c: \x1b[31m\n", 5},
		"brace":          {"  c: 1\n  d: {{ x }}\n", 6},
		"text after ---": {"--- text\n", 5},
		"non-breaking":   {"\u00a0\u00a0c:\u00a02\n  d: 1\n", 5},
		"windows path":   {"  c: \"C:\\Users\"\n", 5},
		"first line":     {"---\nc: d: e\n", 6},
	} {
		docs := parseDocuments(prefix + c.text)
		invalid := docs[len(docs)-1]
		require.NotNil(t, invalid.Problem, name)
		require.Equal(t, c.line, invalid.GetRoot().GetPosition().Line, "%s: %v", name, invalid.Problem)
	}
}

func TestGetPosition_CountsCharacters(t *testing.T) {
	root := parseDocuments("\ufeff# \u2028# é\r\né: {東京: &a x, b: *a}\r\n")[0].GetRoot()
	require.Equal(t, manifest.Position{File: "in.yaml", Line: 2, Column: 9}, root.Get("é", "東京").GetPosition())
	require.Equal(t, manifest.Position{File: "in.yaml", Line: 2, Column: 18}, root.Get("é", "b").GetPosition())
}

func TestParseDocuments_AliasLimitIsNotStricterThanKubectl(t *testing.T) {
	rejectedCount := 0
	for _, itemCount := range []int{1, 50, 150, 400} {
		for _, aliasCount := range []int{1, 90, 250, 1200} {
			text := "a: &a [" + strings.Repeat("x, ", itemCount) + "]\n" +
				"b: [" + strings.Repeat("*a, ", aliasCount) + "]\n"
			if _, err := decodeWithVzone(text); err != nil {
				rejectedCount++
				_, err = decodeWithKubectl(text)
				require.Error(t, err, "%d uses of %d values", aliasCount, itemCount)
			}
		}
	}
	require.Positive(t, rejectedCount)
}
