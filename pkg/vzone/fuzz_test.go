package vzone_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hosted"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/rewrite"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

func readFixtures(t testing.TB, pattern string) (texts []string) {
	names, err := filepath.Glob("../../" + pattern)
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		texts = append(texts, string(text))
	}
	return texts
}

func readLinter(t *testing.T, fsys vfs.FS, repositoryConfig config.Config) (*vzone.Linter, error) {
	options := vzone.Options{Limits: manifest.RemoteLimits}
	options, err := options.ReadSettings(t.Context(), vzone.Settings{Config: repositoryConfig, FS: fsys},
		vzone.Settings{})
	if err != nil {
		return nil, err
	}
	return vzone.NewLinter(options)
}

// runAllCommands runs the code of each command on newText, and on the change from oldText in both directions.
func runAllCommands(t *testing.T, oldText, newText, inventoryText string) {
	fsys := vfs.NewMemoryFS(map[string]string{
		"old/in.yaml": oldText,
		"new/in.yaml": newText,
		"inventory":   inventoryText,
	})
	linter, err := readLinter(t, fsys, config.Config{Inventory: "inventory", MachineControllerVersion: "v1.55.0"})
	require.NoError(t, err)
	options := report.Options{Catalog: linter.Catalog, ComputeTextEdits: rewrite.ComputeTextEdits}
	for _, sides := range [][]string{{"old", "new"}, {"new", "old"}} {
		before := source.Input{FS: fsys, Paths: sides[:1]}
		after := source.Input{FS: fsys, Paths: sides[1:]}
		comparison, err := linter.LoadComparison(t.Context(), before, after)
		require.NoError(t, err)
		result, err := linter.ReviewChange(t.Context(), comparison)
		require.NoError(t, err)
		comment := report.Comment{
			Result:             result,
			Catalog:            linter.Catalog,
			ChangedZoneLayouts: zones.FindChangedLayouts(comparison),
		}
		require.NotContains(t, comment.FormatMarkdown(), "PANIC=")
		require.NoError(t, report.DiffFormats["json"](io.Discard, result, options))
		if sides[1] == "new" {
			runWorkspaceCommands(t, linter, comparison.After)
		}
	}
}

func runWorkspaceCommands(t *testing.T, linter *vzone.Linter, workspace *loader.Workspace) {
	ctx := t.Context()
	options := report.Options{ComputeTextEdits: rewrite.ComputeTextEdits}
	result, err := linter.LintWorkspace(ctx, workspace)
	require.NoError(t, err)
	for _, f := range result.Findings {
		require.Positive(t, f.Location.Line, f.Message)
	}
	require.NoError(t, report.WriteJSONFindings(io.Discard, result, options))
	require.NoError(t, report.WriteText(io.Discard, result, options))
	for _, format := range report.ZoneFormats {
		require.NoError(t, format(io.Discard, zones.ComputeLayout(workspace), options))
	}
	redactFiles := func(result rewrite.Result, err error) {
		require.NoError(t, err)
		for _, file := range result.Files {
			rewrite.RedactFile(manifest.NewFile(file.Original.Name, file.GetContent()), linter.Loader.Registry)
		}
	}
	rewriter := linter.Rewriter
	redactFiles(rewriter.ApplyFixes(ctx, workspace, result.Findings))
	redactFiles(
		rewriter.UpconvertWorkspace(ctx, workspace, model.ConvertOptions{ConvertCredentials: true, AllowRollout: true}),
	)
	redactFiles(
		rewriter.UpconvertWorkspace(ctx, workspace, model.ConvertOptions{RemoveDeprecatedFields: true, Name: "fd"}),
	)
	redactFiles(rewriter.EditWorkspace(ctx, workspace, hosted.LabelPods))
	redactFiles(rewriter.EditWorkspace(ctx, workspace, hosted.NodeLabeler{}.LabelNode))
}

func FuzzManifests(f *testing.F) {
	samples := readFixtures(f, "pkg/kinds/*/sample*.yaml")
	inventoryText := readFixtures(f, "pkg/tags/sample_inventory.yaml")[0]
	for i, sample := range samples {
		f.Add(uint8(i), sample)
	}
	f.Fuzz(func(t *testing.T, sampleIndex uint8, text string) {
		runAllCommands(t, samples[int(sampleIndex)%len(samples)], text, inventoryText)
	})
}

func listDescendants(v *manifest.Value) (descendants []*manifest.Value) {
	for _, child := range v.Children {
		descendants = slices.Concat(descendants, []*manifest.Value{child}, listDescendants(child))
	}
	return descendants
}

var unexpectedValues = []string{
	"null", "''", "[]", "{}", "[null]", "[{}]", "[[a]]", "{a: null}", "0", "-1", "9223372036854775807", "true", "/",
	"a/../..", "'::/0'",
}

// FuzzNodeTypes replaces one node of valid YAML with a value of an unexpected type, which byte mutations rarely do.
func FuzzNodeTypes(f *testing.F) {
	samples := listRuleExamples()
	inventoryText := readFixtures(f, "pkg/rules/sample_inventory.yaml")[0]
	for i := range samples {
		f.Add(uint16(i), uint16(i*37), uint8(i))
	}
	f.Fuzz(func(t *testing.T, sampleIndex, nodeIndex uint16, valueIndex uint8) {
		sample := samples[int(sampleIndex)%len(samples)]
		runAllCommands(t, sample, mutateNodeType(sample, int(nodeIndex), int(valueIndex)), inventoryText)
	})
}

func listRuleExamples() (texts []string) {
	for _, r := range builtin.NewCatalog().Rules {
		if r.Example.File == "" && r.Example.Files["crd.yaml"] == "" {
			texts = append(texts, r.Example.Manifests, r.Example.BuildInvalidManifests())
		}
	}
	return texts
}

func mutateNodeType(sample string, nodeIndex, valueIndex int) (text string) {
	parseText := func(text string) []*manifest.Document {
		return (&manifest.File{Text: text}).ParseDocuments(manifest.LocalLimits)
	}
	documents := manifest.ConvertList(parseText(sample),
		func(doc *manifest.Document) *manifest.Value { return doc.GetRoot().ToValue().ClearSources() })
	values := listDescendants(documents)
	target := values[nodeIndex%len(values)]
	replacement := parseText("a: " + unexpectedValues[valueIndex%len(unexpectedValues)])[0].GetRoot().Get("a").ToValue()
	target.Kind = replacement.Kind
	target.Text = replacement.Text
	target.Children = replacement.ClearSources().Children
	for _, document := range documents.Children {
		text += "---\n" + document.FormatYAML()
	}
	return text
}

func FuzzInventory(f *testing.F) {
	for _, text := range slices.Concat(readFixtures(f, "pkg/*/sample_inventory.yaml"),
		readFixtures(f, "examples/inventory.yaml")) {
		f.Add(text)
	}
	manifests := readFixtures(f, "pkg/kinds/kubermatic/sample.yaml")[0] + "---\n" +
		readFixtures(f, "examples/change/old/lab.yaml")[0]
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := inventory.ParseInventory(&manifest.File{Name: "in", Text: text})
		if err != nil {
			return
		}
		reparsed, err := inventory.ParseInventory(&manifest.File{Name: "in", Text: parsed.FormatYAML()})
		require.NoError(t, err)
		require.Equal(t, parsed.FormatYAML(), reparsed.FormatYAML())
		runAllCommands(t, "", manifests, text)
	})
}

func FuzzConfiguration(f *testing.F) {
	f.Add(
		"version: 1\npaths: [a]\nexclude: ['**/b*', '![c']\nrules: {flat-shape: off}\nbaseline: known\n"+
			"machineControllerVersion: v1.55.0\ncrds: []\n",
		"version: 1\nfindings: [{id: a}]\n",
	)
	deprecatedCluster := readFixtures(f, "examples/change/old/lab.yaml")[0]
	f.Fuzz(func(t *testing.T, text, baseline string) {
		fsys := vfs.NewMemoryFS(map[string]string{
			config.FileName: text,
			"known":         baseline,
			"a/b/c.yaml":    deprecatedCluster,
		})
		repositoryConfig, err := config.ReadConfig(fsys, config.FindFile(fsys), builtin.NewCatalog().ListRuleNames())
		if err != nil {
			require.ErrorContains(t, err, config.FileName)
			return
		}
		linter, err := readLinter(t, fsys, repositoryConfig)
		if err != nil {
			return
		}
		workspace, err := linter.LoadWorkspace(t.Context(), source.Input{
			FS:    fsys,
			Paths: repositoryConfig.SelectPaths(nil),
		})
		if err == nil { // a path may be missing
			runWorkspaceCommands(t, linter, workspace)
		}
	})
}
