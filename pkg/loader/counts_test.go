package loader_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestCounts_IgnoreUnrelatedContent(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{"cluster.yaml": hive.Sample})
	expected := env.ReadReport("lint").Summary
	assert.Equal(t, 5, expected.Objects)
	env.WriteFiles(testenv.Files{
		"secret.yaml":                 "apiVersion: v1\nkind: Secret\nmetadata: {name: unrelated, namespace: prod}\n",
		"operator/kustomization.yaml": "resources: [" + testenv.StartRemoteBase(t) + "]\n",
		"oauth.yaml.j2":               "apiVersion: config.openshift.io/v1\nkind: OAuth\nspec: {{ spec }}\n",
	})
	expected.OtherFiles = 3
	assert.Equal(t, expected, env.ReadReport("lint").Summary)
	env.RequireStatus(0, "lint", "--strict-coverage")
}
