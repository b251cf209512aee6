package config_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestConfig_RejectsInvalidFileWithLineNumber(t *testing.T) {
	t.Parallel()
	for text, expectedPattern := range map[string]string{
		"version: 1\nrule: {}\n":                     `.vzone.yaml:2: .*"rules"`,
		"version: 1\nrules: {flat-shap: off}\n":      `.vzone.yaml:2: .*did you mean "flat-shape"`,
		"version: 1\nrules: {flat-shape: loud}\n":    `.vzone.yaml:2: .*error, warning, info or off`,
		"version: 2\n":                               `.vzone.yaml:1: `,
		"version: 1\npaths: [a]\npaths: [b]\n":       `.vzone.yaml:3: .*repeated`,
		"version: 1\ninventory: inventory-of-no-one": `inventory-of-no-one`,
	} {
		env := testenv.New(t, testenv.Files{".vzone.yaml": text})
		assert.Regexp(t, expectedPattern, env.RequireStatus(2, "lint").Stderr)
	}
}

func TestDocsConfiguration_IsAccepted(t *testing.T) {
	configText := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(
		testenv.ReadProjectFile(t, "docs/configuration.md"),
	)[1]
	env := testenv.New(t, testenv.Files{
		".vzone.yaml": configText, ".vzone-baseline.yaml": "version: 1\n", "crds/widget.yaml": widgetCRD,
		"inventory.yaml":          testenv.ReadProjectFile(t, "examples/inventory.yaml"),
		"clusters/lab.yaml":       testenv.ReadProjectFile(t, "examples/change/old/lab.yaml"),
		"clusters/new.draft.yaml": "kind: MachinePool\n  broken",
	})
	assert.Equal(t, []string{"flat-shape clusters/lab.yaml:18"}, env.ReadReport("lint").ListErrorsAndWarnings())
	env.RequireStatus(1, "lint") // its credentials are not among the files, and coverage is strict
}

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.min <= self.max, message: min is above max}]
            properties:
              min: {type: integer, default: 1}
              max: {type: integer, default: 5}
              zone:
                type: string
                maxLength: 20
                x-kubernetes-validations: [{rule: self == oldSelf, message: zone is immutable}]
`
