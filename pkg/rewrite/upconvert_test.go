package rewrite_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

// randomizeLayout returns the document text with the same data in a random style.
func randomizeLayout(t *testing.T, random *rand.Rand, text string) string {
	var root yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte(text), &root))
	var restyleNode func(n *yaml.Node, isInFlow bool)
	restyleNode = func(n *yaml.Node, isInFlow bool) {
		n.LineComment = ""
		switch {
		case n.Kind == yaml.ScalarNode && strings.Contains(n.Value, "\n"):
			n.Value = randomizeLayout(t, random, n.Value)
		case n.Kind == yaml.ScalarNode && n.Tag == yaml.NodeTagString:
			n.Style = []yaml.Style{0, 0, 0, yaml.DoubleQuotedStyle, yaml.SingleQuotedStyle}[random.IntN(5)]
		case n.Kind != yaml.ScalarNode:
			n.Style = 0
			if isInFlow || n != root.Content[0] && random.IntN(8) == 0 {
				n.Style = yaml.FlowStyle
				isInFlow = true
			}
		}
		if n.Kind == yaml.MappingNode {
			pairs := slices.Collect(slices.Chunk(n.Content, 2))
			random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
			n.Content = slices.Concat(pairs...)
		}
		for i, child := range n.Content {
			restyleNode(child, isInFlow)
			if !isInFlow && n.Kind == yaml.MappingNode && i%2 == 0 && random.IntN(6) == 0 {
				child.HeadComment = fmt.Sprint("# comment ", random.Int())
			}
		}
	}
	restyleNode(root.Content[0], false)
	var output strings.Builder
	encoder := yaml.NewEncoder(&output)
	encoder.SetIndent(2 + random.IntN(3))
	if random.IntN(2) == 0 {
		encoder.DefaultSeqIndent()
	}
	require.NoError(t, encoder.Encode(&root))
	return output.String()
}

func randomizeEncoding(t *testing.T, random *rand.Rand, text string) string {
	switch random.IntN(8) {
	case 0:
		return strings.ReplaceAll(text, "\n", "\r\n")
	case 1:
		return "\ufeff" + text
	case 2:
		return strings.TrimSuffix(text, "\n")
	case 3:
		return "---\n\n" + text + "\n---\napiVersion: v1\nkind: Namespace\nmetadata:   {name: other}\n"
	case 4:
		converted, err := kubeyaml.YAMLToJSON([]byte(text))
		require.NoError(t, err)
		return string(converted)
	}
	return text
}

func TestUpconvert_PreservesRandomLayouts(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 1))
	env := testenv.New(t, nil)
	originals := testenv.Files{}
	for i := range 150 {
		for _, name := range []string{"cluster.yaml", "install-config.yaml"} {
			replacer := strings.NewReplacer("edge", fmt.Sprint("e", i), "vlan-20", fmt.Sprint("vlan-", i))
			text := replacer.Replace(testenv.ReadProjectFile(t, "examples/fleet/edge/"+name))
			name = fmt.Sprint(i, "/", name)
			originals[name] = randomizeEncoding(t, random, randomizeLayout(t, random, text))
			env.WriteFiles(testenv.Files{"plain/" + name: text, "styled/" + name: originals[name]})
		}
	}
	env.RequireStatus(0, "upconvert", "-w")
	assert.Empty(t, env.RequireStatus(0, "upconvert", "--check").Stdout, "a second run would change something")
	assert.Empty(t, env.ReadReport("lint", "styled").ListErrorsAndWarnings())
	for _, change := range env.ReadReport("diff", "plain", "styled").Changes {
		require.Equal(t, "Namespace", change.Kind, change)
	}

	convertedKeyPattern := regexp.MustCompile(
		`\b(vCenter|username|password|datacenter|cluster|defaultDatastore|network)['"\\]*:`,
	)
	for name, original := range originals {
		result := env.ReadFile("styled/" + name)
		require.NotEqual(t, original, result, name)
		hasOnlyCRLF := strings.Count(result, "\r\n") == strings.Count(result, "\n") && strings.Contains(result, "\n")
		assert.Equal(t, strings.Contains(original, "\r\n"), hasOnlyCRLF, name)
		rest := result
		for line := range strings.Lines(original) {
			line = strings.TrimRight(line, "\r\n")
			if !convertedKeyPattern.MatchString(line) {
				var found bool
				_, rest, found = strings.Cut(rest, line)
				require.True(t, found, "%s lost %q:\n%s\nbecame\n%s", name, line, original, result)
			}
		}
	}
}

func TestUpconvert_RejectsLossyScalars(t *testing.T) {
	t.Parallel()
	for _, replacement := range [][]string{
		{"example-password", "!Xy9"}, {"example-password", "&Xy9"}, {"example-password", "0123456"},
		{"vlan-20", "1.10"}, {"vlan-20", "n"},
	} {
		text := testenv.ReplaceText(t, testenv.ReadProjectFile(t, "examples/fleet/edge/install-config.yaml"),
			replacement...)
		env := testenv.New(t, testenv.Files{"in.yaml": text})
		assert.Contains(t, env.RequireStatus(1, "upconvert", "-w").Stderr, "put it in quotes")
		assert.Equal(t, text, env.ReadFile("in.yaml"))
		assert.Regexp(t, "secret-truncated|doubtful-value", env.ReadReport("lint").ListErrorsAndWarnings(),
			replacement[1])
	}
}

func TestUpconvert_MakesLinkedEditsTogether(t *testing.T) {
	t.Parallel()
	replacer := strings.NewReplacer("prod", "edge", "fd-a, fd-b", "generated-failure-domain")
	pool := replacer.Replace(strings.Split(hive.Sample, "---\n")[1])
	valid := testenv.Files{
		"cd.yaml":     testenv.ReadProjectFile(t, "examples/fleet/edge/cluster.yaml"),
		"pool.yaml":   pool,
		"config.yaml": testenv.ReadProjectFile(t, "examples/fleet/edge/install-config.yaml"),
	}
	args := []string{"upconvert", "-w", "--scrub", "--name", "fd-a"}
	env := testenv.New(t, valid)
	env.RequireStatus(0, args...)
	for name := range valid {
		assert.Contains(t, env.ReadFile(name), "fd-a", name)
	}
	for name, replacement := range map[string][]string{
		"cd.yaml": {"network: vlan-20", "network: 1.10"},
		"pool.yaml": {
			"zones: [generated-failure-domain]", "zones: &zones [generated-failure-domain]\n      other: *zones",
		},
		"config.yaml": {"example-password", "!Xy9"},
	} {
		files := maps.Clone(valid)
		files[name] = testenv.ReplaceText(t, files[name], replacement...)
		env := testenv.New(t, files)
		assert.Contains(t, env.RequireStatus(1, args...).Stderr, "must be made together", name)
		for other, text := range files {
			assert.Equal(t, text, env.ReadFile(other), name)
		}
	}
}

func TestUpconvertDiff_HidesAnchorOfPassword(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"in.yaml": testenv.ReplaceText(t, testenv.ReadProjectFile(t, "examples/fleet/edge/install-config.yaml"),
			"password: example-password", "password: *p", "hive@vsphere.local", "&p "+testenv.SecretMarker),
	})
	patch := env.RequireStatus(0, "upconvert", "--diff").Stdout
	require.Contains(t, patch, "vcenters:")
	require.NotContains(t, patch, testenv.SecretMarker)
}
