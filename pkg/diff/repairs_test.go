package diff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestDiff_RepairPassesUnlessItRemovesObject(t *testing.T) {
	t.Parallel()
	cluster, otherCluster := testenv.NewCluster(1), testenv.NewCluster(2)
	invalidCluster := testenv.ReplaceText(t, cluster, "\nspec:", "\n\tspec:")
	newChart := func(files testenv.Files) testenv.Files {
		files["c/Chart.yaml"] = "apiVersion: v2\nname: c\nversion: 1.0.0\n"
		return files
	}
	for name, testCase := range map[string]struct{ oldFiles, repair, removal testenv.Files }{
		"a plain file": {
			testenv.Files{"a.yaml": invalidCluster},
			testenv.Files{"a.yaml": testenv.RemovedFile, "b.yaml": cluster},
			testenv.Files{"a.yaml": testenv.RemovedFile},
		},
		"a missing resource": {
			testenv.Files{"kustomization.yaml": "resources: [a.yaml, b.yaml, c.yaml]\n", "a.yaml": cluster, "b.yaml": otherCluster},
			testenv.Files{"kustomization.yaml": "resources: [a.yaml, b.yaml]\n"},
			testenv.Files{"kustomization.yaml": "resources: [b.yaml]\n", "a.yaml": testenv.RemovedFile},
		},
		"a replaced resource": {
			testenv.Files{"kustomization.yaml": "resources: [a.yaml, c.yaml]\n", "a.yaml": cluster},
			testenv.Files{"kustomization.yaml": "resources: [a.yaml, b.yaml]\n", "b.yaml": otherCluster},
			testenv.Files{"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": otherCluster},
		},
		"a duplicate resource": {
			testenv.Files{"kustomization.yaml": "resources: [a.yaml, b.yaml]\n", "a.yaml": cluster, "b.yaml": cluster},
			testenv.Files{"kustomization.yaml": "resources: [a.yaml]\n", "b.yaml": testenv.RemovedFile},
			testenv.Files{"kustomization.yaml": testenv.RemovedFile, "a.yaml": testenv.RemovedFile, "b.yaml": testenv.RemovedFile},
		},
		"a chart": {
			newChart(testenv.Files{"c/templates/a.yaml": cluster, "c/templates/b.yaml": "{{ undefined }}"}),
			testenv.Files{"c/templates/b.yaml": testenv.RemovedFile},
			testenv.Files{"c/templates/b.yaml": "", "c/templates/a.yaml": testenv.RemovedFile},
		},
	} {
		result := newChangeEnv(t, testCase.oldFiles, testCase.repair).RunPlugin("diff", "old", "new", "--fail-on", "error")
		assert.Zero(t, result.Status, "%s: %s", name, result.Stdout)
		result = newChangeEnv(t, testCase.oldFiles, testCase.removal).RunPlugin("diff", "old", "new", "--fail-on", "error")
		assert.Equal(t, 1, result.Status, name)
		assert.Contains(t, result.Stdout, "repair the input in one change", name)
	}
}

func TestDiff_SuppressedBuildFailureIsUnchecked(t *testing.T) {
	t.Parallel()
	env := newChangeEnv(t, newKustomizeFleet(t), testenv.Files{
		"site/kustomization.yaml": "resources: [../base, missing.yaml] # vzone:ignore syntax-error later\nnamePrefix: b-\n",
	})
	assert.Len(t, env.ReadReport("diff", "old", "new").FilterByRule("change-not-checked"), 1)
}

func TestDiff_RepairThatRemovesOneOfTwoTemplatedNamesIsUnchecked(t *testing.T) {
	t.Parallel()
	for _, prefix := range []string{"", "lab-"} {
		newTemplate := func(name string) string {
			return "apiVersion: hive.openshift.io/v1\nkind: ClusterDeployment\nmetadata:\n  name: " + prefix +
				"{{ print `" + name + "` }}\n" +
				"spec: {platform: {vsphere: {}}}\n"
		}
		env := newChangeEnv(t, testenv.Files{
			"c/Chart.yaml":       "apiVersion: v2\nname: c\nversion: 1.0.0\n",
			"c/templates/a.yaml": newTemplate("a"), "c/templates/b.yaml": newTemplate("b"), "c/templates/c.yaml": "{{ undefined }}",
		}, testenv.Files{"c/templates/b.yaml": testenv.RemovedFile, "c/templates/c.yaml": testenv.RemovedFile})
		assert.Contains(t, env.RunPlugin("diff", "old", "new").Stdout, "repair the input in one change", prefix)
	}
}
