package source_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestLint_IgnoresEncodingAndLineEndings(t *testing.T) {
	t.Parallel()
	files := testenv.Files{
		".vzone.yaml":    "version: 1\ninventory: inventory.yaml\nrules:\n  flat-shape: warning\nexclude: [drafts/]\n",
		"inventory.yaml": testenv.ReadProjectFile(t, "examples/inventory.yaml"),
		".gitignore":     "out/\n",
		"out/a.yaml":     testenv.NewInvalidCluster(),
		"drafts/a.yaml":  testenv.NewInvalidCluster(),
	}
	for _, name := range []string{
		"edge/cluster.yaml", "edge/install-config.yaml", "edge/secrets.yaml",
		"prod/cluster.yaml", "prod/pools.yaml", "prod/infra-machineset.yaml",
	} {
		files[name] = strings.ReplaceAll(testenv.ReadProjectFile(t, "examples/fleet/"+name), "vlan-20", "vlan-21")
	}
	expected := testenv.New(t, files).ReadReport("lint")
	assert.NotEmpty(t, expected.FilterByRule("inventory-object-missing"))
	convertToCRLF := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, encodeText := range map[string]func(string) string{
		"Notepad":          func(text string) string { return "\ufeff" + convertToCRLF(text) },
		"PowerShell":       func(text string) string { return testenv.EncodeUTF16(convertToCRLF(text)) },
		"no last newline":  func(text string) string { return strings.TrimSuffix(text, "\n") },
		"trailing blanks":  func(text string) string { return strings.ReplaceAll(text, "\n", "  \n") + "\n\n" },
		"Windows-1252 end": func(text string) string { return text + "# g\xe9r\xe9\n" },
	} {
		encodedFiles := testenv.Files{}
		for file, text := range files {
			encodedFiles[file] = encodeText(text)
		}
		assert.Equal(t, expected, testenv.New(t, encodedFiles).ReadReport("lint"), name)
	}
}
