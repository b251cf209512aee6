package placeholder_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestLint_LiteralTextIsNotTemplate(t *testing.T) {
	t.Parallel()
	const script = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: script}\ndata:\n  run.sh: |\n" +
		"    #@ usage\n    echo ${HOME}\n"
	env := testenv.New(t, testenv.Files{"in.yaml": testenv.NewInvalidCluster() + script})
	assert.Len(t, env.ReadReport("lint").FilterByRule("pool-zone-undefined"), 1)
	env = testenv.New(t, testenv.Files{"in.yaml": "#@ load('a', 'b')\n" + testenv.NewInvalidCluster() + script})
	assert.Len(t, env.ReadReport("lint").FilterByRule("template-not-checked"), 1)

	for kustomization, expectedRule := range map[string]string{
		"resources: [all.yaml]\n" + testenv.FormatReplacePatch("MachinePool", "/spec/a/b", "1"): "syntax-error",
		"resources: [all.yaml, typo.yaml]\nnamespace: ${NAMESPACE}\n":                           "syntax-error",
		"resources:\n- all.yaml\n- ${SITE}.yaml\n":                                              "template-not-checked",
		"resources: [all.yaml]\nreplicas:\n- name: a\n  count: ${COUNT}\n":                      "template-not-checked",
	} {
		env := testenv.New(t, testenv.Files{"kustomization.yaml": kustomization, "all.yaml": hive.Sample + script})
		assert.Len(t, env.ReadReport("lint").FilterByRule(expectedRule), 1, kustomization)
	}

	unset := testenv.New(t, testenv.Files{"in.yaml": testenv.ReplaceText(t, hive.Sample, "[net-a]", "[<no value>]")})
	assert.NotEmpty(t, unset.ReadReport("lint").FilterByRule("doubtful-value"))
}

func TestLint_PlaceholderInOneKeyLeavesInstallConfigChecked(t *testing.T) {
	t.Parallel()
	secret := testenv.ReplaceText(t, testenv.ReadProjectFile(t, "examples/fleet/edge/install-config.yaml"),
		"192.0.2.11", "192.0.2.10", "stringData:\n", "stringData:\n  other: ${VALUE}\n")
	assert.Positive(t, testenv.New(t, testenv.Files{"in.yaml": secret}).ReadReport("lint").Summary.Errors)
}

func TestLint_ChecksLiteralsOfEmbeddedTemplate(t *testing.T) {
	t.Parallel()
	formatPolicy := func(prefix string) testenv.Files {
		object := testenv.ReplaceText(t, testenv.WorkerTemplate, "ubuntu", `{{hub fromConfigMap "" "a" "b" hub}}`, "vmx-21", "vmx-210")
		return testenv.Files{"in.yaml": "apiVersion: policy.open-cluster-management.io/v1\nkind: ConfigurationPolicy\n" +
			"metadata: {name: p}\nspec:\n  object-templates-raw: |\n    " + prefix + "\n    - objectDefinition:\n" +
			strings.ReplaceAll("\n"+object, "\n", "\n        ")}
	}
	testenv.RunLintCases(t, map[string]testenv.LintCase{
		"value":     {Files: formatPolicy("# a comment"), Expected: []string{"capv-hardware-invalid in.yaml:19"}, UncheckedCount: 1},
		"condition": {Files: formatPolicy("{{ if .A }}"), UncheckedCount: 1},
	})
}

func TestUpconvert_KeepsActionsOfExternalSecret(t *testing.T) {
	t.Parallel()
	config := regexp.MustCompile(`password: .*`).
		ReplaceAllString(testenv.ReadBareInstallConfig(t), "password: {{ .password | quote }}")
	text := "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: a}\nspec:\n  target:\n    template:\n" +
		"      data:\n        install-config.yaml: |" + strings.ReplaceAll("\n"+config, "\n", "\n          ")
	env := testenv.New(t, testenv.Files{"in.yaml": text})
	assert.Len(t, env.ReadReport("lint").FilterByRule("install-config-deprecated"), 1)
	assert.Contains(t, env.RequireStatus(1, "upconvert", "-w").Stderr, "manually")
	assert.Equal(t, text, env.ReadFile("in.yaml"))
}
