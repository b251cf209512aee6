package flux_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

type files = testenv.Files

func expectInvalid(position string) []string { return []string{"capv-hardware-invalid " + position} }

// formatData returns a ConfigMap or a Secret named settings, whose entry is on line 5.
func formatData(kind, entry string) string {
	section := map[string]string{"ConfigMap": "data", "Secret": "stringData"}[kind]
	return "apiVersion: v1\nkind: " + kind + "\nmetadata: {name: settings, namespace: flux-system}\n" +
		section + ":\n  " + entry + "\n"
}

func newMachines(hardware string) files {
	return files{"machines/workers.yaml": strings.Replace(testenv.WorkerTemplate, "vmx-21", hardware, 1)}
}

// newBootstrap returns the files of `flux bootstrap` for cluster, which delivers machines with its own variables.
func newBootstrap(cluster, hardware string) files {
	directory := "clusters/" + cluster
	return files{
		directory + "/flux-system/kustomization.yaml": "resources: [sync.yaml]\n",
		directory + "/flux-system/sync.yaml": testenv.FormatKustomization("flux-system", directory) + "---\n" +
			"apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: flux-system, namespace: flux-system}\n" +
			"spec: {url: '" + testenv.RepositoryURL + "', ref: {branch: main}}\n",
		directory + "/machines.yaml": testenv.FormatKustomization("machines", "./machines",
			"postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}"),
		directory + "/settings.yaml":           testenv.FormatKustomization("settings", "./settings/"+cluster),
		"settings/" + cluster + "/values.yaml": formatData("ConfigMap", "HARDWARE: "+hardware),
	}
}

func TestKustomization_RendersPath(t *testing.T) {
	t.Parallel()
	newFiles := func(hardware string, specLines ...string) files {
		return testenv.MergeFiles(
			newMachines(hardware),
			files{"flux.yaml": testenv.FormatKustomization("lab", "./machines", specLines...)},
		)
	}
	const fromSecret = "postBuild: {substituteFrom: [{kind: Secret, name: settings}]}"
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"each cluster has its variables": {
			Files:    testenv.MergeFiles(newMachines("${HARDWARE}"), newBootstrap("lab", "vmx-21"), newBootstrap("prod", "vmx-210")),
			Expected: expectInvalid("settings/prod/values.yaml:5"),
		},
		"default": {
			Files:    newFiles("${HARDWARE:=vmx-210}", "postBuild: {substitute: {A: b}}"),
			Expected: expectInvalid("machines/workers.yaml:11"),
		},
		"no postBuild":           {Files: newFiles("${HARDWARE:=vmx-210}"), UncheckedCount: 1},
		"unset":                  {Files: newFiles("${HARDWARE}", "postBuild: {substitute: {A: b}}"), UncheckedCount: 1},
		"source that is unknown": {Files: newFiles("${HARDWARE:=vmx-210}", fromSecret), UncheckedCount: 1},
		"encrypted source": {
			Files: testenv.MergeFiles(
				newFiles("${HARDWARE}", fromSecret),
				files{"s.yaml": formatData("Secret", "HARDWARE: ENC[AES256_GCM,data:a]")},
			),
			UncheckedCount: 1,
		},
		"quoted variable becomes a number": {
			Files: newFiles("'${HARDWARE}'", "postBuild: {substitute: {HARDWARE: '21'}}"), Expected: []string{"wrong-type flux.yaml:8"},
		},
		"component": {
			Files: testenv.MergeFiles(newFiles("vmx-21", "components: [../new]"), files{"new/kustomization.yaml": "kind: Component\n" +
				testenv.FormatReplacePatch("VSphereMachineTemplate", "/spec/template/spec/hardwareVersion", "vmx-210")}),
			Expected: expectInvalid("new/kustomization.yaml:4"),
		},
	})
}

func TestKustomization_MasksVariableOfSecret(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.MergeFiles(newMachines("${HARDWARE}"), files{
		"flux.yaml": testenv.FormatKustomization(
			"lab",
			"./machines",
			"postBuild: {substituteFrom: [{kind: Secret, name: settings}]}",
		),
		"secret.yaml": formatData("Secret", "HARDWARE: s3cr3t-Zq8w"),
	}))
	output := env.RequireStatus(1, "lint").Stdout
	assert.Contains(t, output, "secret.yaml:5:")
	assert.NotContains(t, output+env.RequireStatus(0, "render").Stdout, "s3cr3t")

	env.WriteFiles(testenv.NewMachineChart("chart", ""))
	env.WriteFiles(files{"machines/workers.yaml": testenv.FormatHelmRelease("a", "./chart", "values: {hardware: '${HARDWARE^^}'}")})
	assert.NotRegexp(t, "(?i)s3cr3t", env.RequireStatus(1, "lint").Stdout+env.RequireStatus(0, "render").Stdout)
}

func TestHelmRelease_RendersChart(t *testing.T) {
	t.Parallel()
	newFiles := func(otherFiles files, specLines ...string) files {
		return testenv.MergeFiles(testenv.NewMachineChart("chart", testenv.ValidValues), otherFiles,
			files{"lab/release.yaml": testenv.FormatHelmRelease("lab", "./chart", specLines...)})
	}
	const fromConfigMap = "valuesFrom: [{kind: ConfigMap, name: settings}]"
	invalidData := files{"data.yaml": formatData("ConfigMap", "values.yaml: |\n    cpus: 4\n    "+testenv.InvalidValues)}
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"valuesFrom":           {Files: newFiles(invalidData, fromConfigMap), Expected: expectInvalid("data.yaml:7")},
		"values override that": {Files: newFiles(invalidData, fromConfigMap, "values: {hardware: vmx-21}")},
		"targetPath overrides values": {
			Files: newFiles(files{"data.yaml": formatData("ConfigMap", "key: vmx-210")}, "values: {hardware: vmx-21}",
				"valuesFrom: [{kind: ConfigMap, name: settings, valuesKey: key, targetPath: hardware}]"),
			Expected: expectInvalid("data.yaml:5"),
		},
		"generated ConfigMap": {
			Files: newFiles(files{"lab/values.yaml": "\n" + testenv.InvalidValues, "lab/kustomization.yaml": "namespace: flux-system\n" +
				"resources: [release.yaml]\n" +
				"configMapGenerator: [{name: settings, files: [values.yaml], options: {disableNameSuffixHash: true}}]\n"},
				fromConfigMap),
			Expected: expectInvalid("lab/values.yaml:2"),
		},
		"patched by an overlay": {
			Files: newFiles(files{"lab/kustomization.yaml": "resources: [release.yaml]\n" +
				testenv.FormatReplacePatch("HelmRelease", "/spec/values/hardware", "vmx-210")}, "values: {hardware: vmx-21}"),
			Expected: expectInvalid("lab/kustomization.yaml:4"),
		},
		"overlay does not build": {
			Files: newFiles(files{"lab/kustomization.yaml": "resources: [release.yaml]\n" +
				testenv.FormatReplacePatch("HelmRelease", "/spec/none/none", "a")}),
			UncheckedCount: 1,
		},
		"unknown ConfigMap": {Files: newFiles(nil, fromConfigMap), UncheckedCount: 1},
		"optional":          {Files: newFiles(nil, "valuesFrom: [{kind: ConfigMap, name: settings, optional: true}]")},
		"post-renderer": {
			Files: newFiles(nil, "postRenderers: [{kustomize: {patches: [{target: {kind: VSphereMachineTemplate}, "+
				"patch: '- {op: replace, path: /spec/template/spec/hardwareVersion, value: vmx-210}'}]}}]"),
			Expected: expectInvalid("lab/release.yaml:6"),
		},
		"valuesFiles replace the defaults": {
			Files: testenv.MergeFiles(testenv.NewChart("chart", strings.Replace(testenv.WorkerTemplate, "vmx-21",
				`{{ .Values.hardware | default "vmx-21" }}`, 1), testenv.InvalidValues), files{
				"lab.yaml": "cpus: 4\n", "release.yaml": testenv.FormatHelmRelease("lab", "./chart, valuesFiles: [lab.yaml]"),
			}),
		},
	})
}
