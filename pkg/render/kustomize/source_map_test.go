package kustomize_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

const zonePatch = `apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata: {name: prod-worker, namespace: prod}
spec:
  platform:
    vsphere:
      zones: [fd-a, fd-x]
`

func TestFinding_PointsToSourceOfValue(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"base/kustomization.yaml": "resources: [all.yaml]\n",
		"base/all.yaml": testenv.ReplaceText(t, hive.Sample, "coresPerSocket: 4",
			"coresPerSocket: 4\n      color: red"),
		"a/kustomization.yaml": "resources: [../base]\npatches: [{path: zones.yaml}]\n",
		"a/zones.yaml":         zonePatch,
		"b/kustomization.yaml": "resources: [../base]\npatches:\n- target: {kind: MachinePool}\n  patch: |\n" +
			"    - {op: replace, path: /spec/replicas, value: many}\n",
	})
	assert.Subset(t, env.ReadReport("lint").ListErrorsAndWarnings(), []string{
		"pool-zone-undefined a/zones.yaml:7", "wrong-type b/kustomization.yaml:5",
	})
	baseFindings := env.ReadReport("lint").FilterByRule("unknown-field")
	require.Len(t, baseFindings, 1)
	assert.Equal(t, fmt.Sprint("base/all.yaml:", testenv.FindLine(t, env.ReadFile("base/all.yaml"), "color")),
		fmt.Sprint(baseFindings[0].File, ":", baseFindings[0].Line))
}

func TestUpconvert_EditsSourceOrRejectsEdit(t *testing.T) {
	t.Parallel()
	deprecated := testenv.ReadProjectFile(t, "examples/fleet/edge/cluster.yaml")
	files := testenv.Files{
		"base/kustomization.yaml": "resources: [cd.yaml]\n",
		"base/cd.yaml":            deprecated,
		"a/kustomization.yaml":    "resources: [../base]\nnamespace: a\n",
	}
	env := testenv.New(t, files)
	env.RequireStatus(0, "upconvert", "-w")
	plainEnv := testenv.New(t, testenv.Files{"cd.yaml": deprecated})
	assert.Equal(t, plainEnv.RequireStatus(0, "upconvert").Stdout, env.ReadFile("base/cd.yaml"))

	files["b/kustomization.yaml"] = "resources: [../base]\npatches:\n- target: {kind: ClusterDeployment}\n" +
		"  patch: |\n    - {op: replace, path: /spec/platform/vsphere/cluster, value: other}\n"
	for _, unsupportedField := range []string{"", "helmCharts: [{name: chart}]\n"} {
		files["b/kustomization.yaml"] += unsupportedField
		env = testenv.New(t, files)
		assert.Contains(t, env.RequireStatus(1, "upconvert", "-w").Stderr, "b/kustomization.yaml")
		assert.Equal(t, deprecated, env.ReadFile("base/cd.yaml"))
	}
}
