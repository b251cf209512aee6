//go:build e2e

package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

const rendererSeedCount = 12

// inputGenerator writes random values and templates from a seed.
type inputGenerator struct{ *rand.Rand }

func (g inputGenerator) pickText(choices ...string) string { return choices[g.IntN(len(choices))] }

// formatValues returns values for a chart and its subchart, in which each key may be absent or null.
func (g inputGenerator) formatValues() (text string) {
	pickScalar := func() string {
		return g.pickText("no", "'no'", "1000000", "1.5", "null", "''", "010", "a b", "0x1F", "true", "[a, b]", "{p: q}")
	}
	formatMap := func() string {
		var fields []string
		for _, key := range []string{"a", "b", "c"} {
			if g.IntN(3) > 0 {
				fields = append(fields, key+": "+pickScalar())
			}
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	for _, key := range []string{"vm", "global", "sub", "aliased"} {
		if g.IntN(4) > 0 {
			text += key + ": " + formatMap() + "\n"
		}
	}
	return text + g.pickText("", "isEnabled: true\n", "isEnabled: false\n") + g.pickText("", "tags: {extra: false}\n") + "x: 1\n"
}

func (g inputGenerator) newChart(directory string) testenv.Files {
	formatTemplate := func(name string) string {
		return g.pickText("", "---", "---\n", "# comment\n---\n\n") + "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name +
			"-{{ .Chart.Name }}-{{ .Release.Name }}\ndata:\n  values: {{ toJson .Values | quote }}\n" +
			"  printed: {{ print .Values.global | quote }}\n  text: |\n    {{- toYaml .Values | nindent 4 }}\n" +
			g.pickText("", "\n\n", "  sum: {{ include \"sum\" . }}\n")
	}
	return testenv.MergeFiles(
		testenv.NewChart(directory, formatTemplate("top"), g.formatValues()),
		testenv.NewChart(directory+"/charts/sub", formatTemplate("sub"), "a: 1\nb: {p: r, s: t}\nglobal: {c: sub}\n"),
		testenv.Files{
			directory + "/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\ndependencies:\n" +
				"- {name: sub, version: 1.0.0, condition: isEnabled}\n- {name: sub, version: 1.0.0, alias: aliased, tags: [extra]}\n",
			directory + "/templates/_helpers.tpl": `{{ define "sum" }}s{{ .Files.Get "files/a.txt" | sha256sum }}{{ end }}`,
			directory + "/templates/NOTES.txt":    "not: an object",
			directory + "/templates/draft.yaml":   formatTemplate("draft"),
			directory + "/.helmignore":            g.pickText("", "draft.yaml\n", "files/\n"),
			directory + "/files/a.txt":            "a",
		})
}

// parseObjects returns the objects of a YAML stream as sorted JSON, without deliveries and the labels that Flux adds.
func parseObjects(t *testing.T, stream string) (objects []string) {
	for text := range strings.SplitSeq("\n"+stream, "\n---\n") {
		var object map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(text+"\n"), &object), text)
		if object["kind"] != "ConfigMap" && object["kind"] != "VSphereMachineTemplate" {
			continue
		}
		labels, _ := object["metadata"].(map[string]any)["labels"].(map[string]any)
		delete(labels, "kustomize.toolkit.fluxcd.io/name")
		delete(labels, "kustomize.toolkit.fluxcd.io/namespace")
		if len(labels) == 0 {
			delete(object["metadata"].(map[string]any), "labels")
		}
		data, err := yaml.Marshal(object)
		require.NoError(t, err)
		objects = append(objects, string(data))
	}
	slices.Sort(objects)
	return objects
}

// compareWithProgram requires that `render` with renderArgs prints the objects that command prints, for each seed.
func compareWithProgram(t *testing.T, generateCase func(inputGenerator) (files testenv.Files, renderArgs, command []string)) {
	for seed := range uint64(rendererSeedCount) {
		files, renderArgs, command := generateCase(inputGenerator{rand.New(rand.NewPCG(seed, 0))})
		env := newProcessEnv(t, files)
		expected := env.RunCommand(command[0], command[1:]...)
		require.Zero(t, expected.Status, "seed %d: %s", seed, expected.Stderr)
		actual := env.RequireStatus(0, append([]string{"render", "--show-secrets"}, renderArgs...)...)
		expectedObjects := parseObjects(t, expected.Stdout)
		require.NotEmpty(t, expectedObjects)
		assert.Equal(t, expectedObjects, parseObjects(t, actual.Stdout), "seed %d", seed)
	}
}

func TestE2E_RenderEqualsHelm(t *testing.T) {
	compareWithProgram(t, func(g inputGenerator) (testenv.Files, []string, []string) {
		files := testenv.MergeFiles(g.newChart("chart"), testenv.Files{"a.yaml": g.formatValues(), "b.yaml": g.formatValues()})
		args := []string{
			"chart", "--set", g.pickText("vm.a=1000000", "sub.b=null", "list[1].a=b,y=true", `vm.c=a\,b`),
			"--values", "a.yaml", "--values", "b.yaml",
		}
		return files, append(args, "--release-name", "lab"), append([]string{"helm", "template", "lab"}, args...)
	})
}

func (g inputGenerator) formatPatches() string {
	return "patches: [{target: {kind: " + g.pickText("ConfigMap", "VSphereMachineTemplate") + "}, patch: " +
		g.pickText(`'- {op: add, path: /metadata/annotations, value: {a: b}}'`,
			`'{kind: A, metadata: {name: a, labels: {c: d}}}'`) + "}]"
}

func TestE2E_RenderEqualsKustomize(t *testing.T) {
	compareWithProgram(t, func(g inputGenerator) (testenv.Files, []string, []string) {
		files := testenv.MergeFiles(g.newChart("charts/chart"), testenv.Files{
			"workers.yaml": testenv.WorkerTemplate, "a.yaml": "vm: {a: 1, b: 2}\n", "b.yaml": g.formatValues(),
			"kustomization.yaml": "resources: [workers.yaml]\n" + g.pickText("", "namePrefix: a-\n") + g.formatPatches() + "\n" +
				"helmCharts:\n- name: chart\n  releaseName: lab\n  valuesFile: a.yaml\n  valuesInline: {vm: {b: 3, c: 4}}\n" +
				"  valuesMerge: " + g.pickText("merge", "override", "replace") + "\n" + g.pickText("", "  additionalValuesFiles: [b.yaml]\n"),
		})
		return files, nil, []string{"kustomize", "build", "--enable-helm"}
	})
}

func TestE2E_RenderEqualsFlux(t *testing.T) {
	compareWithProgram(t, func(g inputGenerator) (testenv.Files, []string, []string) {
		pickVariable := func() string {
			return g.pickText("${N}", "'${N}'", "${S}", "x-${S^^}", "${U:=4}", "${E:-d}", "$${S}", "$S", "${S:1:2}", "'${B}'", "${S/a/b}")
		}
		files := testenv.Files{}
		for i, name := range []string{"a.yaml", "nested/b.yml", "base/c.yaml", "base/unlisted.yaml"} {
			files["apps/"+name] = fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c%d\n%sdata:\n  a: %s\n  b: %s\n", i,
				g.pickText("", "", "  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}\n"), pickVariable(), pickVariable())
		}
		files["apps/base/kustomization.yaml"] = "resources: [c.yaml]\nnameSuffix: -base\n"
		if g.IntN(2) == 0 {
			files["apps/kustomization.yaml"] = "resources: [a.yaml, base]\nnamespace: own\n"
		}
		files["flux.yaml"] = testenv.FormatKustomization("apps", "./apps", "interval: 1m",
			"postBuild: {substitute: {'N': '8', S: abcd, E: '', B: 'true'}}",
			g.pickText("", "targetNamespace: lab"), g.pickText("", "", "namePrefix: a-"), g.pickText("", g.formatPatches()))
		return files, []string{"flux.yaml"},
			[]string{"flux", "build", "kustomization", "apps", "--path", "apps", "--kustomization-file", "flux.yaml", "--dry-run"}
	})
}
