package kustomize_test

import (
	"strings"
	"testing"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestLint_RendersHelmCharts(t *testing.T) {
	t.Parallel()
	newFiles := func(fields string, otherLines ...string) testenv.Files {
		return testenv.MergeFiles(testenv.NewMachineChart("charts/machines", testenv.ValidValues), testenv.Files{
			"lab.yaml":           testenv.InvalidValues,
			"kustomization.yaml": "helmCharts: [{name: machines, " + fields + "}]\n" + strings.Join(otherLines, ""),
		})
	}
	const both = "valuesFile: lab.yaml, valuesInline: {hardware: vmx-21}"
	inFile := []string{"capv-hardware-invalid lab.yaml:1"}
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"inline values override": {Files: newFiles(both)},
		"merge":                  {Files: newFiles(both + ", valuesMerge: merge"), Expected: inFile},
		"additional files": {
			Files: newFiles("valuesInline: {hardware: vmx-21}, additionalValuesFiles: [lab.yaml]"), Expected: inFile,
		},
		"patch": {
			Files: newFiles("releaseName: a",
				testenv.FormatReplacePatch("VSphereMachineTemplate", "/spec/template/spec/hardwareVersion", "vmx-210")),
			Expected: []string{"capv-hardware-invalid kustomization.yaml:4"},
		},
		"remote": {
			Files:          testenv.Files{"kustomization.yaml": "helmCharts: [{name: cluster-vsphere, repo: 'oci://example.com'}]\n"},
			UncheckedCount: 1,
		},
	})
}

func TestLint_RendersPolicyGenerator(t *testing.T) {
	t.Parallel()
	newFiles := func(manifest, text string) testenv.Files {
		return testenv.Files{
			"kustomization.yaml": "generators: [generator.yaml]\n", "input/workers.yaml": text,
			"generator.yaml": "apiVersion: policy.open-cluster-management.io/v1\nkind: PolicyGenerator\nmetadata: {name: a}\n" +
				"policyDefaults: {namespace: policies}\npolicies: [{name: a, manifests: [{" + manifest + "}]}]\n",
		}
	}
	invalid := strings.Replace(testenv.WorkerTemplate, "vmx-21", "vmx-210", 1)
	partial := strings.Replace(testenv.WorkerTemplate, "      template: ubuntu\n", "", 1)
	inInput := []string{"capv-hardware-invalid input/workers.yaml:11"}
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"directory": {Files: newFiles("path: input", invalid), Expected: inInput},
		"kustomization": {
			Files: testenv.MergeFiles(newFiles("path: input", invalid),
				testenv.Files{"input/kustomization.yaml": "resources: [workers.yaml]\n"}),
			Expected: inInput,
		},
		"patch repairs it": {Files: newFiles("path: input, patches: [{spec: {template: {spec: {hardwareVersion: vmx-21}}}}]", invalid)},
		"partial object":   {Files: newFiles("path: input/workers.yaml", partial)},
		"whole object": {
			Files:    newFiles("path: input, complianceType: mustonlyhave", partial),
			Expected: []string{"required-field input/workers.yaml:7"},
		},
		"hub template beside a literal": {
			Files:    newFiles("path: input", strings.Replace(invalid, "ubuntu", `'{{hub fromConfigMap "" "a" "b" hub}}'`, 1)),
			Expected: inInput, UncheckedCount: 1,
		},
	})
}
