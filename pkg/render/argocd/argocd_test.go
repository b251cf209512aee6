package argocd_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

type files = testenv.Files

var invalidTemplate = strings.Replace(testenv.WorkerTemplate, "vmx-21", "vmx-210", 1)

func expectInvalid(position string) []string { return []string{"capv-hardware-invalid " + position} }

// newFleet returns a valid chart, an Application with source, and otherFiles.
func newFleet(source string, otherFiles files) files {
	return testenv.MergeFiles(testenv.NewMachineChart("chart", testenv.ValidValues),
		files{"app.yaml": testenv.FormatApplication("lab", source)}, otherFiles)
}

func TestApplication_RendersSource(t *testing.T) {
	t.Parallel()
	const invalidParameter = "parameters: [{name: hardware, value: vmx-210}]"
	mapping := files{
		".vzone.yaml": "version: 1\nrepositories: [{url: '" + testenv.RepositoryURL + "', chart: cluster, path: chart}]\n",
	}
	childChart := testenv.NewChart("apps", testenv.FormatApplication("child",
		"path: chart, helm: {valuesObject: {hardware: {{ .Values.hardware }} }}"), "\n"+testenv.InvalidValues)
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"parameter overrides values": {
			Files:    newFleet("path: chart, helm: {valuesObject: {hardware: vmx-20}, "+invalidParameter+"}", nil),
			Expected: expectInvalid("app.yaml:6"),
		},
		"file named after the Application": {
			Files: newFleet(
				"path: chart, helm: {valueFiles: [/sites/$ARGOCD_APP_NAME.yaml]}",
				files{"sites/lab.yaml": testenv.InvalidValues},
			),
			Expected: expectInvalid("sites/lab.yaml:1"),
		},
		"glob": {
			Files: newFleet("path: chart, helm: {valueFiles: ['../sites/*.yaml']}",
				files{"sites/a.yaml": testenv.ValidValues, "sites/b.yaml": testenv.InvalidValues}),
			Expected: expectInvalid("sites/b.yaml:1"),
		},
		"missing values file": {
			Files:    newFleet("path: chart, helm: {valueFiles: [a.yaml]}", nil),
			Expected: []string{"syntax-error app.yaml:6"},
		},
		"ignored values file": {Files: newFleet("path: chart, helm: {valueFiles: [a.yaml], ignoreMissingValueFiles: true}", nil)},
		"override file": {
			Files:    newFleet("path: chart", files{"chart/.argocd-source-lab.yaml": "helm:\n  " + invalidParameter + "\n"}),
			Expected: expectInvalid("chart/.argocd-source-lab.yaml:2"),
		},
		"chart of Applications": {Files: newFleet("path: apps", childChart), Expected: expectInvalid("apps/values.yaml:2")},
		"manages itself": {
			Files:    newFleet("path: .", files{"machine.yaml": invalidTemplate}),
			Expected: expectInvalid("machine.yaml:11"),
		},
		"cycle": {
			Files: files{
				"a/app.yaml": testenv.FormatApplication("a", "path: b"), "b/app.yaml": testenv.FormatApplication("b", "path: a"),
				"b/machine.yaml": invalidTemplate,
			},
			Expected: append(expectInvalid("b/machine.yaml:11"), "limit-exceeded a/app.yaml:3"),
		},
		"endless recursion": {
			Files: newFleet(
				"path: apps",
				testenv.NewChart("apps", testenv.FormatApplication("x{{ .Release.Name }} ", "path: apps"), ""),
			),
			Expected: []string{"limit-exceeded apps/templates/object.yaml:3"},
		},
		"pinned revision":        {Files: newFleet("path: chart, targetRevision: v1.2.0", nil), UncheckedCount: 1},
		"plugin":                 {Files: newFleet("path: chart, plugin: {name: cdk8s}", nil), UncheckedCount: 1},
		"remote vSphere chart":   {Files: newFleet("chart: cluster-vsphere", nil), UncheckedCount: 1},
		"remote unrelated chart": {Files: newFleet("chart: nginx, helm: {valuesObject: {storageClass: vsphere-sc}}", nil)},
		"broken chart of Applications": {
			Files: newFleet("path: apps", testenv.MergeFiles(childChart, files{"apps/templates/b.yaml": "{{ if }}"})), UncheckedCount: 1,
		},
		"remote chart of Applications": {
			Files: newFleet("chart: apps, helm: {valuesObject: {source: {repoURL: a, path: chart}}}", nil), UncheckedCount: 1,
		},
		"mapped chart of another version": {
			Files: newFleet("chart: cluster, targetRevision: 2.0.0", mapping), UncheckedCount: 1,
		},
		"mapped chart": {
			Files:    newFleet("chart: cluster, helm: {"+invalidParameter+"}", mapping),
			Expected: expectInvalid("app.yaml:6"),
		},
	})
}

func TestApplication_ComparesRepositoryURL(t *testing.T) {
	t.Parallel()
	for url, isSame := range map[string]bool{
		"git@git.example.com:platform/fleet.git": true, "ssh://git@GIT.example.com:2222/platform/fleet/": true,
		"https://user:token@git.example.com/platform/fleet": true, "https://git.example.com/platform/other.git": false,
	} {
		env := testenv.NewRepository(t, newFleet("path: chart, helm: {valuesObject: {hardware: vmx-210}}", nil))
		env.RunGit("remote", "add", "origin", url)
		summary := env.ReadReport("lint").Summary
		assert.Equal(t, isSame, summary.Errors == 1, url)
		assert.Equal(t, !isSame, summary.NotChecked == 1, url)
	}
}

func TestFinding_OfSharedChartIsReportedOnce(t *testing.T) {
	t.Parallel()
	fleet := testenv.NewMachineChart("chart", testenv.InvalidValues)
	for i := range 5 {
		fleet[fmt.Sprintf("apps/%d.yaml", i)] = testenv.FormatApplication(fmt.Sprint("lab", i), "path: chart")
	}
	env := testenv.New(t, fleet)
	findings := env.ReadReport("lint").Findings
	require.Len(t, findings, 1)
	assert.Equal(t, "chart/values.yaml", findings[0].File)
	assert.Contains(t, findings[0].Message, "(in Application lab0 and 4 more)")
	require.Len(t, findings[0].Related, 2)
	assert.Equal(
		t,
		[]string{"chart/templates/object.yaml", "apps/0.yaml"},
		[]string{findings[0].Related[0].File, findings[0].Related[1].File},
	)

	env.RequireStatus(0, "lint", "--write-baseline", "known.yaml")
	env.RequireStatus(0, "lint", "--baseline", "known.yaml")
	env.WriteFiles(files{"apps/5.yaml": testenv.FormatApplication("lab5", "path: chart")})
	assert.NotContains(t, env.RequireStatus(1, "lint", "--baseline", "known.yaml").Stdout, "more)")
}

func TestFix_EditsFileOfTwoApplications(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, files{
		"a.yaml": testenv.FormatApplication("a", "path: machines"), "b.yaml": testenv.FormatApplication("b", "path: machines"),
		"machines/workers.yaml": strings.Replace(testenv.WorkerTemplate, "numCPUs", "numCpus", 1),
	})
	env.RequireStatus(0, "lint", "--fix")
	assert.Equal(t, testenv.WorkerTemplate, env.ReadFile("machines/workers.yaml"))
}

func formatSet(settings, generator, name string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: set}\nspec:\n  " + settings + "\n" +
		"  generators: [" + strings.ReplaceAll(generator, "GIT", "repoURL: '"+testenv.RepositoryURL+"'") + "]\n" +
		"  template:\n    metadata: {name: '" + name + "'}\n    spec: {source: {path: chart}}\n"
}

func TestApplicationSet_GeneratesApplications(t *testing.T) {
	t.Parallel()
	const (
		tags, goTemplate = "goTemplate: false", "goTemplate: true"
		directories      = "{git: {GIT, directories: [{path: 'sites/*'}, {path: sites/old, exclude: true}]}}"
	)
	for name, testCase := range map[string]struct{ set, expected string }{
		"directories":         {formatSet(tags, directories, "{{path.basenameNormalized}}-{{ path[0] }}"), "east-1-sites west-sites"},
		"directories with Go": {formatSet(goTemplate, directories, "{{ index .path.segments 1 | normalize }}"), "east-1 west"},
		"files":               {formatSet(tags, "{git: {GIT, files: [{path: 'sites/*.json'}]}}", "{{site.name}}"), "a b c"},
		"prefix and values": {
			formatSet(goTemplate, "{git: {GIT, files: [{path: sites/west/site.json}], "+
				"pathParamPrefix: p, values: {v: '{{ .site.name }}'}}}",
				"{{ .p.path.basename }}-{{ .values.v }}"), "west-c",
		},
		"unknown tag": {formatSet(tags, "{list: {elements: [{a: b}]}}", "{{a}}-{{c}}"), "b-{{c}}"},
		"selector": {
			formatSet(tags, "{list: {elements: [{a: b}, {a: c}]}, "+
				"selector: {matchExpressions: [{key: a, operator: NotIn, values: [b]}]}}", "{{a}}"), "c",
		},
		"matrix uses the first generator": {
			formatSet(goTemplate, "{matrix: {generators: [{list: {elements: [{a: west}]}}, "+
				"{git: {GIT, files: [{path: 'sites/{{ .a }}/*'}]}}]}}",
				"{{ .a }}-{{ .site.name }}"), "west-c",
		},
		"elementsYaml": {
			formatSet(goTemplate, "{matrix: {generators: [{list: {elements: [{all: [{a: b}, {a: c}]}]}}, "+
				"{list: {elementsYaml: '{{ toJson .all }}'}}]}}",
				"{{ .a }}"), "b c",
		},
		"merge": {
			formatSet(tags, "{merge: {mergeKeys: [a], generators: [{list: {elements: [{a: b, v: x}, {a: c, v: x}]}}, "+
				"{list: {elements: [{a: c, v: z}, {a: d, v: z}]}}]}}", "{{a}}{{v}}"), "bx cz",
		},
		"template of a generator": {
			formatSet(tags, "{list: {elements: [{a: b}], "+
				"template: {metadata: {name: 'x{{a}}'}, spec: {source: {path: ''}}}}}", "{{a}}"), "xb",
		},
		"templatePatch": {
			formatSet(goTemplate+"\n  templatePatch: 'metadata: {name: {{ slugify .a }} }'", "{list: {elements: [{a: B_c}]}}", "x"), "b-c",
		},
	} {
		env := testenv.New(t, testenv.MergeFiles(testenv.NewMachineChart("chart", testenv.ValidValues), files{
			"set.yaml":               testCase.set,
			"sites/old/README":       "",
			"sites/.hidden/README":   "",
			"sites/East_1/site.json": `[{"site": {"name": "a"}}, {"site": {"name": "b"}}]`,
			"sites/west/site.json":   `{"site": {"name": "c"}}`,
		}))
		var names []string
		for line := range strings.Lines(env.RequireStatus(0, "render", "--list").Stdout) {
			if name, found := strings.CutPrefix(strings.TrimSpace(line), "chart for Application "); found {
				names = append(names, name)
			}
		}
		assert.Equal(t, testCase.expected, strings.Join(names, " "), name)
	}
}

func TestApplicationSet_ReportsFailure(t *testing.T) {
	t.Parallel()
	newFiles := func(settings, generator, name string) files {
		return testenv.MergeFiles(
			testenv.NewMachineChart("chart", testenv.ValidValues),
			files{"set.yaml": formatSet(settings, generator, name)},
		)
	}
	list := "{list: {elements: [" + strings.Repeat("{a: b},", 300) + "]}}"
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"missing key": {
			Files:    newFiles("goTemplate: true\n  goTemplateOptions: [missingkey=error]", "{list: {elements: [{a: b}]}}", "{{ .c }}"),
			Expected: []string{"syntax-error set.yaml:9"},
		},
		"number without goTemplate": {
			Files:    newFiles("", "{list: {elements: [{a: 1}]}}", "x"),
			Expected: []string{"syntax-error set.yaml:6"},
		},
		"matrix with clusters": {
			Files:          newFiles("", "{matrix: {generators: [{clusters: {}}, "+list+"]}}", "x"),
			UncheckedCount: 1,
		},
		"too many elements": {
			Files: newFiles("", "{matrix: {generators: ["+list+", "+list+"]}}", "x"), Expected: []string{"limit-exceeded set.yaml:6"},
		},
	})
}

func TestRender_MasksValuesOfApplication(t *testing.T) {
	t.Parallel()
	env := testenv.New(
		t,
		newFleet("path: chart, helm: {valuesObject: {login: s3cr3t}, parameters: [{name: key, value: s3cr3t}]}", files{
			"chart/templates/secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: {{ .Values.login }} }\n",
		}),
	)
	output := env.RequireStatus(0, "render").Stdout
	assert.Contains(t, output, "# chart for Application lab\n")
	assert.Contains(t, output, "hardwareVersion: vmx-21\n")
	assert.NotContains(t, output, "s3cr3t")
	assert.Contains(t, env.RequireStatus(0, "render", "--show-secrets").Stdout, "  a: s3cr3t\n")
}

func TestBaseline_OfVersion1MatchesDefaultNamespace(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, files{"lab/workers.yaml": invalidTemplate})
	env.WriteFiles(files{
		"known.yaml": "version: 1\nfindings: [{id: '" + env.ReadReport("lint").Findings[0].ID + "'}]\n",
		"app.yaml":   testenv.FormatApplication("lab", "path: lab"),
	})
	env.RequireStatus(0, "lint", "--baseline", "known.yaml")
}
