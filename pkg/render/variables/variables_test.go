package variables_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

type files = testenv.Files

func expectInvalid(position string) []string { return []string{"capv-hardware-invalid " + position} }

func formatMachine(oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(testenv.WorkerTemplate)
}

func TestLint_SubstitutesVariables(t *testing.T) {
	t.Parallel()
	template := files{"in.yaml": formatMachine("vmx-21", "${HARDWARE}")}
	withFile := func(text string) files { return testenv.MergeFiles(template, files{"lab.env": text}) }
	fileArgs := []string{"--var-file", "lab.env"}
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"unset": {Files: template, UncheckedCount: 1},
		"default": {
			Files: files{"in.yaml": formatMachine("vmx-21", "${HARDWARE:-vmx-210}")}, Expected: expectInvalid("in.yaml:11"),
		},
		"flag":                {Files: template, Args: []string{"--var", "HARDWARE=vmx-210"}, Expected: expectInvalid("in.yaml:11")},
		"file":                {Files: withFile("# lab\nHARDWARE=vmx-210\n"), Args: fileArgs, Expected: expectInvalid("lab.env:2")},
		"script":              {Files: withFile("\uFEFFexport HARDWARE=\"vmx-21\" # new\r\nA=b\r\n"), Args: fileArgs},
		"YAML":                {Files: withFile("A: b\nHARDWARE: vmx-210\n"), Args: fileArgs, Expected: expectInvalid("lab.env:2")},
		"flag overrides file": {Files: withFile("HARDWARE=vmx-210\n"), Args: append([]string{"--var", "HARDWARE=vmx-21"}, fileArgs...)},
		"configuration": {
			Files: testenv.MergeFiles(template,
				files{".vzone.yaml": "version: 1\noverrides:\n- {paths: [in.yaml], vars: {HARDWARE: vmx-210}}\n"}),
			Expected: expectInvalid(".vzone.yaml:3"),
		},
		"unset in brackets": {
			Files:    files{"in.yaml": formatMachine("net-a", "${NETWORK}", "vmx-21", "vmx-210")},
			Expected: expectInvalid("in.yaml:11"), UncheckedCount: 1,
		},
		"syntax error beside a variable": {
			Files: testenv.MergeFiles(withFile("A=b\n"), files{"in.yaml": formatMachine("  name: workers", "\tname: ${A}")}),
			Args:  fileArgs, Expected: []string{"syntax-error in.yaml:4"},
		},
		"template extension": {
			Files: files{"in.yaml.template": template["in.yaml"]}, Args: []string{"--var", "HARDWARE=vmx-210"},
			Expected: expectInvalid("in.yaml.template:11"),
		},
		"after kustomize": {
			Files:    testenv.MergeFiles(withFile("HARDWARE=vmx-210\n"), files{"kustomization.yaml": "resources: [in.yaml]\n"}),
			Args:     fileArgs,
			Expected: expectInvalid("lab.env:1"),
		},
	})
}

func TestLint_DoesNotReadEnvironment(t *testing.T) {
	t.Setenv("HARDWARE", "vmx-210")
	report := testenv.New(t, files{"in.yaml": formatMachine("vmx-21", "${HARDWARE}")}).ReadReport("lint")
	assert.Equal(t, 1, report.Summary.NotChecked)
}

func TestLint_RejectsInvalidVariables(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, files{"lab.env": "A=b\ns3cr3t\n"})
	assert.Equal(t, "error: lab.env:2: expected NAME=VALUE\n", env.RequireStatus(2, "lint", "--var-file", "lab.env").Stderr)
	assert.Contains(t, env.RequireStatus(2, "lint", "--var-file", "none.env").Stderr, "none.env")
	assert.Contains(t, env.RequireStatus(2, "lint", "--var", "A").Stderr, "expected NAME=VALUE")
}

func TestLint_ProcessesOpenShiftTemplate(t *testing.T) {
	t.Parallel()
	newFiles := func(parameter string, oldNew ...string) files {
		return files{"in.yaml": "apiVersion: template.openshift.io/v1\nkind: Template\nmetadata: {name: a}\n" +
			"parameters: [{name: P, " + parameter + "}]\nobjects:\n- " + strings.ReplaceAll(formatMachine(oldNew...), "\n", "\n  ")}
	}
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"default":        {Files: newFiles("value: vmx-210", "vmx-21", "${P}"), Expected: expectInvalid("in.yaml:4")},
		"stays a string": {Files: newFiles("value: '4'", "numCPUs: 4", "numCPUs: ${P}"), Expected: []string{"wrong-type in.yaml:4"}},
		"JSON":           {Files: newFiles("value: '4'", "numCPUs: 4", "numCPUs: ${{P}}")},
		"required":       {Files: newFiles("required: true", "vmx-21", "${P}"), UncheckedCount: 1},
		"undeclared":     {Files: newFiles("value: a", "vmx-21", "${Q}"), Args: []string{"--var", "Q=vmx-210"}, UncheckedCount: 1},
	})
}
