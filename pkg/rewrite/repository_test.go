package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func readEdgeFile(t *testing.T, name string) string {
	return testenv.ReadProjectFile(t, "examples/fleet/edge/"+name)
}

func formatNetworkOverlay(base, network string) string {
	return "resources: [" + base + "]\npatches:\n- target: {kind: ClusterDeployment}\n" +
		"  patch: '- {op: replace, path: /spec/platform/vsphere/network, value: " + network + "}'\n"
}

// requireRejectedEdit runs upconvert -w with args, and requires that it fails for reason and changes no file.
func requireRejectedEdit(t *testing.T, env *testenv.Env, files testenv.Files, reason string, args ...string) {
	t.Helper()
	assert.Contains(t, env.RequireStatus(1, append([]string{"upconvert", "-w"}, args...)...).Stderr, reason)
	for name, text := range files {
		assert.Equal(t, text, env.ReadFile(name), name)
	}
}

func TestUpconvert_ProtectsIncludedOverlay(t *testing.T) {
	t.Parallel()
	files := testenv.Files{
		"base/kustomization.yaml": "resources: [cd.yaml]\n",
		"base/cd.yaml":            readEdgeFile(t, "cluster.yaml"),
		"dev/kustomization.yaml":  "resources: [../base]\n",
		"prod/kustomization.yaml": formatNetworkOverlay("../base", "vlan-99"),
		"dr/kustomization.yaml":   formatNetworkOverlay("../prod", "vlan-20"),
	}
	for _, path := range []string{"dev", "."} {
		requireRejectedEdit(t, testenv.New(t, files), files, "prod/kustomization.yaml", path)
	}
}

func TestUpconvert_ProtectsOverlayInSuperproject(t *testing.T) {
	t.Parallel()
	files := testenv.Files{
		".git/HEAD": "", ".gitmodules": "", "base/.git": "gitdir: ../.git/modules/base\n",
		"base/kustomization.yaml": "resources: [cd.yaml]\n",
		"base/cd.yaml":            readEdgeFile(t, "cluster.yaml"),
		"prod/kustomization.yaml": formatNetworkOverlay("../base", "vlan-99"),
	}
	requireRejectedEdit(t, testenv.New(t, files), files, "prod/kustomization.yaml", "base")
}

func newGeneratedZonePool() string {
	pool := strings.Split(hive.Sample, "---\n")[1]
	return strings.NewReplacer("prod", "edge", "fd-a, fd-b", "generated-failure-domain").Replace(pool)
}

func TestUpconvert_RejectsRenameWithoutLinkedFile(t *testing.T) {
	t.Parallel()
	files := testenv.Files{"cd.yaml": readEdgeFile(t, "cluster.yaml"), "pool.yaml": newGeneratedZonePool()}
	requireRejectedEdit(t, testenv.New(t, files), files, "pool.yaml", "cd.yaml", "--scrub", "--name", "fd-a")
	testenv.New(t, files).RequireStatus(0, "upconvert", "-w", "cd.yaml")
}

func TestUpconvert_RenamesPoolInSiblingKustomization(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"a/kustomization.yaml": "resources: [cd.yaml]\n", "a/cd.yaml": readEdgeFile(t, "cluster.yaml"),
		"b/kustomization.yaml": "resources: [pool.yaml]\n", "b/pool.yaml": newGeneratedZonePool(),
	})
	env.RequireStatus(0, "upconvert", "-w", "--scrub", "--name", "fd-a")
	assert.Contains(t, env.ReadFile("b/pool.yaml"), "[fd-a]")
}

func TestUpconvert_RejectsCredentialsOfClusterThatWasNotNamed(t *testing.T) {
	t.Parallel()
	cluster := readEdgeFile(t, "cluster.yaml")
	files := testenv.Files{
		"a/cluster.yaml": cluster, "a/secrets.yaml": readEdgeFile(t, "secrets.yaml"),
		"b/cluster.yaml": testenv.ReplaceText(t, cluster, "name: edge\n", "name: other\n", "vc1.", "vc2."),
	}
	stderr := testenv.New(t, files).RequireStatus(1, "upconvert", "-w", "--credentials", "a").Stderr
	assert.Contains(t, stderr, "cannot edit a/secrets.yaml")
	testenv.New(t, files).RequireStatus(0, "upconvert", "-w", "--credentials")
}

func TestUpconvert_RejectsCredentialsWithSplitPassword(t *testing.T) {
	t.Parallel()
	files := testenv.Files{
		"cluster.yaml": readEdgeFile(t, "cluster.yaml"),
		"secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: edge-creds, namespace: edge}\n" +
			"stringData: {username: a, password: a,Zq7tail: b}\n",
	}
	outcome := testenv.New(t, files).RequireStatus(1, "upconvert", "--diff", "--credentials")
	assert.Contains(t, outcome.Stderr, "put it in quotes")
	assert.NotContains(t, outcome.Stdout+outcome.Stderr, "Zq7tail")
}

func TestFix_SkipsConflictingRenames(t *testing.T) {
	t.Parallel()
	text := testenv.ReplaceText(t, hive.Sample, "replicas: 4", "replica: 1\n  Replicas: 2")
	env := testenv.New(t, testenv.Files{"in.yaml": text})
	env.RequireStatus(1, "lint", "--fix")
	assert.Equal(t, text, env.ReadFile("in.yaml"))
}
