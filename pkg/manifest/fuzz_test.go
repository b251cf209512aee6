package manifest_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

func generateSeedStreams() (streams []string) {
	g := &yamlGenerator{Rand: rand.New(rand.NewPCG(3, 4))}
	for range 30 {
		streams = append(streams, g.generateStream())
	}
	return append(streams, `{"a": [1, {"b": null}]} {"c": "d"}`,
		"data:\n  password: x # y\n  install-config.yaml: |\n    a: b\n")
}

func listNodes(n manifest.Node) []manifest.Node {
	nodes := []manifest.Node{n}
	for child := range n.IterateChildren() {
		nodes = append(nodes, listNodes(child)...)
	}
	return nodes
}

// The parsers differ on a few unrealistic forms, so only input that both accept is compared.
func FuzzDocuments(f *testing.F) {
	for _, text := range generateSeedStreams() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, doc := range parseDocuments(text) {
			for _, n := range listNodes(doc.GetRoot()) {
				require.Positive(t, n.GetLocation(false).Line)
				require.Positive(t, n.GetLocation(true).Column)
			}
		}
		file := manifest.NewFile("", []byte(text))
		file.GetRedactedText()
		if lastLine := file.Text[strings.LastIndexByte(file.Text, '\n')+1:]; lastLine != "" && len(lastLine)%4096 == 0 {
			t.Skip("kubectl drops an unterminated last line that exactly fills its buffer")
		}
		if strings.Contains(file.Text, "\uFEFF\uFEFF") {
			t.Skip("vzone skips one more consecutive byte order mark than kubectl")
		}
		expected, expectedErr := decodeWithKubectl(text)
		if actual, err := decodeWithVzone(text); err == nil && expectedErr == nil {
			require.Len(t, actual, len(expected))
		}
	})
}

func FuzzScalars(f *testing.F) {
	for _, text := range sampleScalars {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789+-_.:~ ") == "" {
			requireKubectlParity(t, "key: "+text+"\n")
		}
		text = strings.ToValidUTF8(text, "")
		if text != "" {
			actual, err := decodeWithKubectl(manifest.NewMap(manifest.NewString(text).SetKey("key")).FormatYAML())
			require.NoError(t, err)
			require.Equal(t, []any{map[string]any{"key": text}}, actual)
		}
	})
}

func FuzzPaths(f *testing.F) {
	f.Add("a.b[0]", "example.com/key")
	f.Add("a[-1]..[", "0")
	f.Fuzz(func(t *testing.T, path, key string) {
		key = strings.ToValidUTF8(key, "")
		list := manifest.NewList(manifest.NewMap(manifest.NewInt(1).SetKey(key)))
		text := manifest.NewMap(manifest.NewMap(list.SetKey("b")).SetKey("a")).FormatYAML()
		root := parseDocuments(text)[0].GetRoot()
		require.Positive(t, schema.FindNode(root, path).GetPosition().Line)
		leaf := root.Get("a", "b").GetItem(0).Get(key)
		leafPath, _ := (&schema.Schema{}).FormatPaths(leaf.GetPathSteps(root))
		if key != "" && key != "<nil>" && !strings.Contains(key, "]") && leaf.GetDisplayKey() == key {
			require.True(t, schema.FindNode(root, leafPath).IsSameNode(leaf), leafPath)
		}
	})
}

func FuzzEdits(f *testing.F) {
	for i, text := range generateSeedStreams() {
		f.Add(text, uint8(i), uint8(i), "new")
	}
	f.Fuzz(func(t *testing.T, text string, nodeIndex, editIndex uint8, word string) {
		docs := parseDocuments(text)
		word = strings.ToValidUTF8(word, "")
		if len(docs) == 0 || docs[0].GetRoot().Len() == 0 || word == "" {
			return
		}
		nodes := listNodes(docs[0].GetRoot())[1:]
		target := nodes[int(nodeIndex)%len(nodes)]
		value := manifest.NewMap(manifest.NewList(manifest.NewString(word)).SetKey("list"))
		edits := []manifest.Edit{
			manifest.RemoveNode(target),
			manifest.SetValue(target, manifest.NewString(word)),
			manifest.SetValue(target, value),
			manifest.SetValue(target.GetParent().Get(word), value).SetPreviousSibling(target),
			manifest.RenameKey(target, word),
		}[editIndex%5:][:1]
		data, err := docs[0].File.ApplyEdits(edits)
		if err != nil {
			return // rejecting an edit is allowed; an incorrect result is not
		}
		edited := parseDocuments(string(data))
		require.Len(t, edited, len(docs))
		require.True(t, edited[0].GetRoot().ToValue().Equal(docs[0].GetRoot().ApplyEdits(edits)), "%s", data)
		for i := 1; i < len(docs); i++ {
			require.Equal(t, docs[i].GetText(), edited[i].GetText())
		}
	})
}
