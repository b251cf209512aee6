package helm_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/render/helm"
)

type files = testenv.Files

func expectInvalid(position string) []string { return []string{"capv-hardware-invalid " + position} }

// newChart returns a chart whose WorkerTemplate has the expression as its hardware version.
func newChart(expression, values string) files {
	return testenv.NewChart("chart", strings.Replace(testenv.WorkerTemplate, "vmx-21", expression, 1), values)
}

func formatArchive(t *testing.T, contents files) string {
	var buffer bytes.Buffer
	compressor := gzip.NewWriter(&buffer)
	writer := tar.NewWriter(compressor)
	for name, text := range contents {
		require.NoError(t, writer.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(text))}))
		_, err := writer.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	require.NoError(t, compressor.Close())
	return buffer.String()
}

func formatParent(dependency string) string {
	return "apiVersion: v2\nname: parent\nversion: 1.0.0\ndependencies:\n- {version: 1.0.0, " + dependency + "}\n"
}

func TestLint_PointsAtSourceOfValue(t *testing.T) {
	t.Parallel()
	chart := testenv.NewMachineChart("chart", testenv.ValidValues)
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"through a helper": {
			Files: testenv.MergeFiles(newChart(`{{ include "hardware" . }}`, "other: vmx-210\nvm: {hardware: vmx-210}\n"),
				files{"chart/templates/_helpers.tpl": `{{ define "hardware" }}{{ .Values.vm.hardware }}{{ end }}`}),
			Expected: expectInvalid("chart/values.yaml:2"),
		},
		"computed": {
			Files:    newChart("vmx-{{ mul .Values.generation 10 }}", "other: 1\ngeneration: 21\n"),
			Expected: expectInvalid("chart/values.yaml:2"),
		},
		"default of the template": {
			Files:    newChart(`{{ .Values.hardware | default "vmx-210" }}`, "other: vmx-210\n"),
			Expected: expectInvalid("chart/templates/object.yaml:11"),
		},
		"CRLF and a byte order mark": {
			Files: testenv.MergeFiles(chart, files{"lab.yaml": "\uFEFFcpus: 1\r\nhardware: vmx-210\r\n"}),
			Args:  []string{"chart", "--values", "lab.yaml"}, Expected: expectInvalid("lab.yaml:2"),
		},
		"--set overrides --values": {
			Files:    testenv.MergeFiles(chart, files{"lab.yaml": testenv.ValidValues}),
			Args:     []string{"chart", "--set", "hardware=vmx-210", "--values", "lab.yaml"},
			Expected: expectInvalid("chart/templates/object.yaml:11"),
		},
		"configured releases": {
			Files: testenv.MergeFiles(chart, files{"a.yaml": testenv.ValidValues, "b.yaml": testenv.InvalidValues,
				".vzone.yaml": "version: 1\noverrides:\n- {paths: [chart], values: [a.yaml]}\n- {paths: [chart], values: [b.yaml]}\n" +
					"- {paths: [chart], releaseName: c, set: [hardware=vmx-211]}\n"}),
			Expected: append(expectInvalid("b.yaml:1"), expectInvalid(".vzone.yaml:5")...),
		},
		"global of a subchart": {
			Files: testenv.MergeFiles(files{"Chart.yaml": formatParent("name: sub"), "values.yaml": "global:\n  " + testenv.InvalidValues},
				testenv.NewChart("charts/sub", strings.Replace(testenv.WorkerTemplate, "vmx-21", "{{ .Values.global.hardware }}", 1), "")),
			Expected: expectInvalid("values.yaml:2"),
		},
		"file dependency": {
			Files: testenv.MergeFiles(testenv.NewMachineChart("sub", testenv.InvalidValues), files{
				"parent/Chart.yaml":  formatParent("name: sub, repository: 'file://../sub'"),
				"parent/values.yaml": "\nsub: {hardware: vmx-211}\n",
			}),
			Expected: expectInvalid("parent/values.yaml:2"),
		},
		"mapped dependency": {
			Files: files{
				"parent/Chart.yaml": formatParent("name: sub, repository: 'https://charts.example.com'"),
				"vendor/sub.tgz":    formatArchive(t, testenv.NewMachineChart("sub", testenv.InvalidValues)),
				".vzone.yaml":       "version: 1\nrepositories: [{url: 'https://charts.example.com', chart: sub, path: vendor/sub.tgz}]\n",
			},
			Expected: expectInvalid("vendor/sub.tgz:1"),
		},
		"ignored template": {
			Files: testenv.MergeFiles(chart, files{"chart/.helmignore": "draft.yaml\n",
				"chart/templates/draft.yaml": strings.Replace(testenv.WorkerTemplate, "vmx-21", "vmx-210", 1)}),
		},
		"manifest beside the chart": {
			Files: testenv.MergeFiles(
				chart,
				files{"chart/examples/a.yaml": strings.Replace(testenv.WorkerTemplate, "vmx-21", "vmx-210", 1)},
			),
			Expected: expectInvalid("chart/examples/a.yaml:11"),
		},
		"guard on a supported API": {
			Files: testenv.NewChart("chart", `{{ if .Capabilities.APIVersions.Has "hive.openshift.io/v1" }}`+"\n"+
				strings.Replace(testenv.WorkerTemplate, "vmx-21", "vmx-210", 1)+"{{ end }}\n", ""),
			Expected: expectInvalid("chart/templates/object.yaml:12"),
		},
	})
}

func TestLint_ReportsMissingInputOfChart(t *testing.T) {
	t.Parallel()
	withValues := []string{"chart", "--set", "other=1"}
	required := newChart(`{{ required "set it" .Values.hardware }}`, "")
	empty := newChart("{{ .Values.hardware | quote }}", "hardware: ''\n")
	optional := testenv.NewChart("chart", strings.Replace(testenv.WorkerTemplate, "template: ubuntu",
		"{{- with .Values.image }}\n      template: {{ . }}\n      {{- end }}", 1), "")
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"required, with defaults": {Files: required, UncheckedCount: 1},
		"required, with values": {
			Files:    required,
			Args:     withValues,
			Expected: []string{"syntax-error chart/templates/object.yaml:11"},
		},
		"empty, with defaults":        {Files: empty, UncheckedCount: 1},
		"empty, with values":          {Files: empty, Args: withValues, Expected: []string{"invalid-value chart/values.yaml:1"}},
		"empty part, with defaults":   {Files: newChart("vmx-{{ .Values.generation }}", ""), UncheckedCount: 1},
		"absent field, with defaults": {Files: optional, UncheckedCount: 1},
		"field that no value sets": {
			Files:    testenv.NewChart("chart", strings.Replace(testenv.WorkerTemplate, "template: ubuntu", "", 1), ""),
			Expected: []string{"required-field chart/templates/object.yaml:7"},
		},
		"no object by default": {
			Files: testenv.NewChart("chart", "{{ if .Values.enabled }}\n"+testenv.WorkerTemplate+"{{ end }}\n", ""), UncheckedCount: 1,
		},
		"invalid values": {
			Files: testenv.MergeFiles(required, files{"lab.yaml": "a: 1\nb: c: d\n"}),
			Args:  []string{"chart", "--values", "lab.yaml"}, Expected: []string{"syntax-error lab.yaml:2"},
		},
		"syntax error": {Files: newChart("{{ if }}", ""), Expected: []string{"syntax-error chart/templates/object.yaml:11"}},
		"lookup":       {Files: newChart(`vmx-21{{ $_ := lookup "v1" "Secret" "a" "b" }}`, ""), UncheckedCount: 1},
		"missing dependency": {
			Files: files{"Chart.yaml": formatParent("name: cluster-vsphere, repository: 'oci://example.com/charts'")}, UncheckedCount: 1,
		},
		"disabled missing dependency": {Files: testenv.MergeFiles(newChart("vmx-21", "isUsed: false\n"),
			files{"chart/Chart.yaml": formatParent("name: cluster-vsphere, condition: isUsed")})},
	})
}

func TestLint_ReadsNothingOutsideRepository(t *testing.T) {
	t.Parallel()
	outside := testenv.New(t, files{"secret.txt": "s3cr3t-Zq8w", "schema.json": `{"required": ["s3cr3t-Zq8w"]}`})
	env := testenv.New(t, newChart(`{{ .Files.Get "secret.txt" }}`, ""))
	require.NoError(t, os.Symlink(outside.GetPath("secret.txt"), env.GetPath("chart/secret.txt")))
	outcome := env.RunPlugin("render", "--show-secrets")
	assert.Contains(t, outcome.Stderr, "outside the repository")
	assert.NotContains(t, outcome.Stdout+outcome.Stderr, "s3cr3t")

	for _, url := range []string{"file://" + outside.GetPath("schema.json"), testenv.StartRemoteBase(t)} {
		env = testenv.New(t, testenv.MergeFiles(newChart("vmx-21", ""), files{"chart/values.schema.json": `{"$ref": "` + url + `"}`}))
		assert.Contains(t, env.RequireStatus(0, "lint").Stdout, "the values are not validated")
	}
}

func TestLint_RejectsArchiveBomb(t *testing.T) {
	t.Parallel()
	bomb := testenv.MergeFiles(testenv.NewMachineChart("sub", ""), files{"sub/zeros": strings.Repeat("\x00", 65<<20)})
	env := testenv.New(t, testenv.MergeFiles(newChart("vmx-21", ""), files{"chart/charts/sub.tgz": formatArchive(t, bomb)}))
	assert.Equal(t, []string{"limit-exceeded chart/Chart.yaml:1"}, env.ReadReport("lint").ListErrorsAndWarnings())
}

func TestErrors_QuoteNoValue(t *testing.T) {
	t.Parallel()
	for _, expression := range []string{
		`{{ fail (printf "bad login %s" .Values.login) }}`, `{{ fail (.Values.login | upper) }}`, `{{ fail (b64enc .Values.login) }}`,
		`{{ mustFromJson .Values.login }}`, `{{ tpl (print "{{" .Values.login) . }}`, `{{ semver .Values.login }}`,
		`{{ include .Values.login . | quote }}`, `{{ range .Values.login }}{{ end }}`,
	} {
		env := testenv.New(t, testenv.MergeFiles(newChart(expression, ""), files{"lab.yaml": "login: s3cr3tZq8w\n"}))
		outcome := env.RequireStatus(1, "lint", "chart", "--values", "lab.yaml")
		assert.NotRegexp(t, `(?i)s3cr3t|czNjcjN0`, outcome.Stdout+outcome.Stderr, expression)
	}
	env := testenv.New(t, testenv.MergeFiles(newChart("vmx-21", ""), files{
		"lab.yaml": "login: s3cr3tZq8w\n", "chart/values.schema.json": `{"properties": {"login": {"pattern": "^a"}}}`,
	}))
	output := env.RequireStatus(1, "lint", "chart", "--values", "lab.yaml").Stdout
	assert.Contains(
		t,
		output,
		"lab.yaml:1:8: error: the chart does not render, so nothing in it is checked: the value login violates",
	)
	assert.NotContains(t, output, "s3cr3t")
}

func TestFix_EditsOnlyExactSource(t *testing.T) {
	t.Parallel()
	const values = "machine:\n  numCpus: 4\ncpus: 4\n"
	newFiles := func(line string) files {
		return testenv.NewChart("chart", strings.Replace(testenv.WorkerTemplate, "numCPUs: 4", line, 1), values)
	}
	env := testenv.New(t, newFiles("{{- toYaml .Values.machine | nindent 6 }}"))
	env.RequireStatus(0, "lint", "--fix")
	assert.Equal(t, strings.Replace(values, "numCpus", "numCPUs", 1), env.ReadFile("chart/values.yaml"))

	for _, line := range []string{"numCpus: {{ .Values.cpus }}", "numCpus: {{ .Values.machine.numCpus }}"} {
		env = testenv.New(t, newFiles(line))
		report := env.ReadReport("lint")
		assert.Equal(t, []string{"unknown-field chart/templates/object.yaml:10"}, report.ListErrorsAndWarnings())
		assert.True(t, report.Findings[0].Fix == nil || len(report.Findings[0].Fix.Edits) == 0)
		env.RequireStatus(1, "lint", "--fix")
		assert.Equal(t, values, env.ReadFile("chart/values.yaml"))
	}
}

func TestUpconvert_NamesTemplate(t *testing.T) {
	t.Parallel()
	chart := testenv.NewChart("chart", strings.Replace(testenv.ReadInstalledCluster(t), "dc1", "{{ .Values.dc }}", 1), "dc: dc1\n")
	env := testenv.New(t, chart)
	assert.Regexp(t, `edit chart/templates/object.yaml:\d+ manually`, env.RequireStatus(1, "upconvert", "-w").Stderr)
	assert.Equal(t, chart["chart/templates/object.yaml"], env.ReadFile("chart/templates/object.yaml"))
}

// This test is not parallel, because it observes the service.
func TestDiff_RendersOnlyChangedReleaseTwice(t *testing.T) {
	var mutex sync.Mutex
	renderCounts, loadCount := map[string]int{}, 0
	serveRequest := helm.Service.Run
	t.Cleanup(func() { helm.Service.Run = serveRequest })
	helm.Service.Run = func(request helm.Request) helm.Response {
		response := serveRequest(request)
		mutex.Lock()
		defer mutex.Unlock()
		if request.Chart != nil {
			loadCount++
		}
		if !response.NeedsChart && !request.TracesLines && request.ProbedPath == nil {
			renderCounts[request.Name]++
		}
		return response
	}
	fleet := testenv.NewMachineChart("counted", "")
	expectedCounts := map[string]int{"lab0": 1}
	for i := range 40 {
		name := fmt.Sprint("lab", i)
		fleet["apps/"+name+".yaml"] = testenv.FormatApplication(name, "path: counted, helm: {valueFiles: [/sites/"+name+".yaml]}")
		fleet["sites/"+name+".yaml"] = testenv.ValidValues
		expectedCounts[name]++
	}
	env := testenv.New(t, nil)
	env.WriteChange(fleet, files{"sites/lab0.yaml": "hardware: vmx-20\n"})
	assert.Len(t, env.ReadReport("diff", "old", "new").Changes, 1)
	assert.Equal(t, expectedCounts, renderCounts)
	assert.LessOrEqual(t, loadCount, runtime.GOMAXPROCS(0), "only the first concurrent requests send the chart")
}

func TestLint_HonorsSuppressionAtSource(t *testing.T) {
	t.Parallel()
	const comment = " # vzone:ignore capv-hardware-invalid a preview release"
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"values":            {Files: newChart("{{ .Values.hardware }}", "hardware: vmx-210"+comment+"\n")},
		"template":          {Files: newChart("vmx-210"+comment+"\n{{- if true }}{{ end }}", "")},
		"template of value": {Files: newChart("{{ .Values.hardware }}"+comment+"\n{{- if true }}{{ end }}", testenv.InvalidValues)},
	})
}

func TestLint_RejectsValuesWithoutChart(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, files{"workers.yaml": testenv.WorkerTemplate})
	assert.Contains(t, env.RequireStatus(2, "lint", "--set", "a=b").Stderr, "apply to no chart")
}
