package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The fuzzer takes two texts, because state that the first leaves in the cache must not affect the second.
func FuzzParseCache_MatchesUncachedParse(f *testing.F) {
	texts := []string{
		"a: 1\nb: [x, {y: z}] #c\n# foot\n", "# head\n\n- a: |+\n    text\n\n- 'b'\n", "a: &x 1\n", "b: *x\n",
		"  a: 1\nb: 2\n", "!\n  a: 1\nb: 2\n",
		"{a: 1}\nb\n", "a: 1\n...\nb: 2\n", "a: 1\r---\rb: 2\n", "a: 1\r\nb:\r\n- c\r\n", "a: \"open\n",
		"a: |\n  no end", "# nothing\n", "? a\n: b\n", "a: 1\n%YAML 1.1\n",
		"? a\r\n#c\r\n\r\n", "- [\n&k a: ] #c\n#c\n- - null\n",
	}
	for _, template := range []string{
		"a: ~\nb: ~\r\nc: 1\n", "a: ~\n  more\n", "a: |\n  b: ~\nc: ~\n", "a: 1 # b: ~\nc: ~\n", "a: 'b: ~\n  '\n",
		"- &x a: ~\n- {a: ~\n  }\n", "? a: ~\n: b\n", "a: b: ~\n",
		"a:\n- ~\n- - '~'\n- b: \"~\"\n- c:\nd:\n", "a: b - ~\n", "a: >\n  - ~\n", "a: !\n  - ~\né: ~\né: ~\n",
		"<<:\n  a: ~\n? - ~\n",
		"a: &x\n  - ~\nb: *x\n", "a: ~\n...\nb: ~\n", "a: b\u2028c: ~\n\ufeffd: ~\n", "[a: ~\n]\n",
	} {
		for _, word := range []string{
			"x", "no", "0100", "a:b", "a:", "10.0.0.1/24", "-", "",
			strings.Repeat("aB+/", 300) + "==", "1111111e" + strings.Repeat("0", 240),
		} {
			texts = append(texts, strings.ReplaceAll(template, "~", word))
		}
	}
	block := strings.Repeat("    key: value # of the embedded file\n     - deeper: |\n", 4)
	for _, template := range []string{
		"a: |\n~b: |-\n~c: 1\n", "- a: |\n~\n~  b: 1\n", "a: |\n~     \n\n", "a: |\n~  less\n", "a: |\n      more\n~",
		"a: |\n     \n~", "a: |\n~    \x01\n~",
		"a: |\n~    \ttab\r\n~", "a: >\n  b: |\n~", "a: |\n  b: |\n~", "a: # b: |\n~", "a: \"b: |\n~  \"\n",
		"a:\n    b: |\n~", "a: {b: |\n~}\n",
		"- |\n~    \n~    \n- b |\n~", "a: |\n    *%...\n~", "a: |+\n~\n\nb: |\n\n~", "a: |\n  ",
	} {
		texts = append(texts, strings.ReplaceAll(template, "~", block), strings.ReplaceAll(template, "~", "    x\n"))
		texts = append(texts, strings.ReplaceAll(strings.ReplaceAll(template, "~", block), "\n", "\r\n"))
	}
	for i, text := range texts {
		f.Add(text, texts[(i+1)%len(texts)])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, text := range []string{first, second, strings.ReplaceAll(first, "1", "10.5")} {
			file := NewFile("", []byte(text))
			expected := file.splitYAML(0, LocalLimits.MaxFileDocuments)
			for i, doc := range file.splitYAML(0, LocalLimits.MaxFileDocuments) {
				doc.parseYAML()
				expected[i].parseUncachedYAML()
				require.Equal(t, expected[i], doc)
			}
		}
	})
}

// A misdetected slot only costs time, so no other test would fail if every slot were misdetected.
func TestParseCache_SharesSkeletonAcrossValues(t *testing.T) {
	const template = "# why? — see: |\nname: ~\nitems:\n- '~'\n- key: \"~\"\n" +
		"  file: |\n    a: ~ * ~\n\n    b: [~]\nfolded: >\n  a: b\nlast: |-\n  ~\n"
	for _, lineEnd := range []string{"\n", "\r\n"} {
		cache := skeletonCache{skeletons: map[string]parsedSkeleton{}}
		for _, word := range []string{"prod", "10.0.0.1/24", "urn:a:b"} {
			file := NewFile("", []byte(strings.NewReplacer("~", word, "\n", lineEnd).Replace(template)))
			doc := file.splitYAML(0, LocalLimits.MaxFileDocuments)[0]
			require.True(t, cache.loadSkeleton(doc).fillSlots(doc, cache.slots))
			require.Len(t, cache.slots, 5)
		}
		require.Len(t, cache.skeletons, 1)
	}
}
