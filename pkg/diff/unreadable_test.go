package diff_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func newKustomizeFleet(t *testing.T) testenv.Files {
	return testenv.Files{
		"base/kustomization.yaml": "resources: [lab.yaml, other.yaml]\n",
		"base/lab.yaml":           testenv.ReadProjectFile(t, "examples/change/old/lab.yaml"),
		"base/other.yaml":         testenv.NewCluster(1),
		"site/kustomization.yaml": "resources: [../base]\nnamePrefix: a-\n",
	}
}

func newChangeEnv(t *testing.T, oldFiles, changedFiles testenv.Files) *testenv.Env {
	env := testenv.New(t, nil)
	env.WriteChange(oldFiles, changedFiles)
	return env
}

func TestDiff_BuildFailureIsNotRemoval(t *testing.T) {
	t.Parallel()
	lab := newKustomizeFleet(t)["base/lab.yaml"]
	for name, testCase := range map[string]struct {
		changedFiles               testenv.Files
		expectedRule, expectedText string
	}{
		"a tab": {
			testenv.Files{"site/kustomization.yaml": "resources: [../base]\n\tnamePrefix: a-\n"}, "syntax-error", "tab",
		},
		"a tab in a base": {
			testenv.Files{"base/kustomization.yaml": "resources: [lab.yaml, other.yaml]\n\tnamePrefix: b-\n"},
			"syntax-error", "tab",
		},
		"a misspelled field": {
			testenv.Files{"site/kustomization.yaml": "resource: [../base]\n"}, "syntax-error", "unknown field",
		},
		"a misspelled base": {
			testenv.Files{"site/kustomization.yaml": "resources: [../bsae]\n"}, "syntax-error", "cannot be found",
		},
		"Windows-1252": {
			testenv.Files{"site/kustomization.yaml": "resources: [../base] # caf\xe9\n"}, "syntax-error", "UTF-8",
		},
		"a cycle": {
			testenv.Files{"base/kustomization.yaml": "resources: [lab.yaml, other.yaml, ../site]\n"}, "syntax-error",
			"includes itself",
		},
		"UTF-16": {
			testenv.Files{"base/other.yaml": testenv.EncodeUTF16(testenv.NewCluster(1))}, "syntax-error", "UTF-16",
		},
		"CR line ends": {
			testenv.Files{"base/lab.yaml": strings.ReplaceAll(testenv.NewCluster(2)+"---\n"+lab, "\n", "\r")},
			"syntax-error", "LF or CRLF",
		},
	} {
		env := newChangeEnv(t, newKustomizeFleet(t), testCase.changedFiles)
		report := env.ReadReport("diff", "old", "new")
		assert.Empty(t, report.FilterByRule("cluster-destroyed"), name)
		assert.Empty(t, report.Changes, name)
		assert.Empty(t, env.ReadReport("diff", "new", "old").FilterByRule("cluster-destroyed"), "the repair of "+name)
		if assert.Len(t, report.FilterByRule(testCase.expectedRule), 1, name) {
			assert.Contains(t, report.FilterByRule(testCase.expectedRule)[0].Message, testCase.expectedText, name)
		}
		assert.Contains(t, env.RunPlugin("lint", "new").Stdout, testCase.expectedText, name)
	}
}

func TestDiff_UnchangedTemplateDoesNotHideRemoval(t *testing.T) {
	t.Parallel()
	files := newKustomizeFleet(t)
	files["base/other.yaml"] = testenv.TemplatedPool
	env := newChangeEnv(t, files, testenv.Files{
		"base/kustomization.yaml": "resources: [other.yaml]\n",
		"base/lab.yaml":           testenv.RemovedFile,
	})
	assert.Len(t, env.ReadReport("diff", "old", "new").FilterByRule("cluster-destroyed"), 1)

	env = newChangeEnv(t, files, testenv.Files{
		"base/lab.yaml": testenv.ReplaceText(t, files["base/lab.yaml"], "name: lab", "name: '${NAME}'"),
	})
	assert.Empty(t, env.ReadReport("diff", "old", "new").FilterByRule("cluster-destroyed"))
}

func TestDiff_RemovalOfUncheckedInputIsUnchecked(t *testing.T) {
	t.Parallel()
	for name, text := range testenv.NewUncheckedInputs(t) {
		removed := newChangeEnv(t, testenv.Files{name: text}, testenv.Files{name: testenv.RemovedFile})
		unchanged := newChangeEnv(t, testenv.Files{name: text}, nil)
		for _, args := range [][]string{{"diff", "old", "new"}, {"tags", "check", "old", "new"}} {
			assert.Contains(t, removed.RunPlugin(args...).Stdout, testenv.UnknownChangeText, "%s: %s", args, name)
			assert.NotContains(t, unchanged.RunPlugin(args...).Stdout, testenv.UnknownChangeText, "%s: %s", args, name)
		}
	}
}
