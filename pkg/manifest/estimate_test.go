package manifest

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func countNodes(n *yaml.Node) int {
	nodeCount := 1
	for _, child := range n.Content {
		nodeCount += countNodes(child)
	}
	return nodeCount
}

func TestEstimateNodes_IsUpperBound(t *testing.T) {
	tokens := []string{
		"a", "a", "a: ", ":", ", ", ",", "[", "]", "{", "}", "- ", "-\n", "-\u0085", "? ", "\n", "\n  ", `"b"`, "&c ",
		"*c",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		var builder strings.Builder
		for range 1 + random.IntN(10) {
			builder.WriteString(tokens[random.IntN(len(tokens))])
		}
		text := builder.String()
		var document yaml.Node
		err := yaml.Unmarshal([]byte(text), &document)
		if err != nil || len(document.Content) == 0 {
			continue
		}
		estimate := EstimateNodes(text, math.MaxInt)
		require.GreaterOrEqual(t, estimate, countNodes(document.Content[0]), "%q", text)
		require.True(t, canExceedNodes(text, estimate-1), "%q", text)
	}
}

func TestParse_FileLimits(t *testing.T) {
	limits := LocalLimits
	limits.MaxFileDocuments = 3
	limits.MaxFileNodes = 200
	aliases := "a: &a [" + strings.Repeat("x, ", 10) + "]\nb: [" + strings.Repeat("*a, ", 10) + "]\n---\n"
	for text, expectedMessage := range map[string]string{
		strings.Repeat("a: 1\n---\n", 4):                       "limit of 3 documents",
		strings.Repeat(`{"a": 1}`, 4):                          "limit of 3 documents",
		strings.Repeat(strings.Repeat("- a\n", 80)+"---\n", 3): "file exceeds the limit of 200 nodes",
		strings.Repeat(aliases, 3):                             "aliases expanded",
	} {
		docs := (&File{Text: text}).ParseDocuments(limits)
		require.Len(t, docs, 1, text)
		assert.ErrorContains(t, docs[0].Problem, expectedMessage)
	}
	assert.Len(t, (&File{Text: strings.Repeat("a: 1\n---\n", 3)}).ParseDocuments(limits), 3)
}

func TestParse_OversizedDocumentKeepsOthers(t *testing.T) {
	limits := LocalLimits
	limits.MaxDocumentNodes = 20_000
	limits.MaxFileNodes = 30_000
	docs := (&File{Text: strings.Repeat("- a\n", 40_000) + "---\na: 1\n"}).ParseDocuments(limits)
	require.Len(t, docs, 2)
	assert.ErrorContains(t, docs[0].Problem, "document exceeds the limit of 20000 nodes")
	assert.Nil(t, docs[1].Problem)
}
