package command_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

const configName = ".vzone.yaml"

func formatConfig(lines ...string) string { return "version: 1\n" + strings.Join(lines, "\n") + "\n" }

func TestConfig_ChangeThatBreaksItFails(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{
		configName:       formatConfig("paths: [a, b]", "inventory: inventory.yaml"),
		"a/prod.yaml":    hive.Sample,
		"b/README.md":    "text",
		"inventory.yaml": sharedTagInventory,
	})
	for i, changedFiles := range []testenv.Files{
		{configName: formatConfig("paths: [a, b, typo]")},
		{"b/README.md": testenv.RemovedFile},
		{"inventory.yaml": testenv.RemovedFile},
		{configName: formatConfig("crds: [typo]")},
		{configName: formatConfig("machineControllerVersion: typo")},
	} {
		fake.OpenPullRequest(i+1, changedFiles)
		assert.Contains(t, runReview(fake, 1, i+1), "This change breaks the configuration", changedFiles)
	}
}

func TestConfig_RepairPassesAndHidesNothing(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		brokenConfig string
		// statusWithoutRepair is that of a valid change to a cluster.
		statusWithoutRepair int
	}{
		"dangling path":     {formatConfig("paths: [typo]"), 0},
		"unknown key":       {formatConfig("pathz: [a]"), 1},
		"syntax error":      {"paths: [", 1},
		"missing Inventory": {formatConfig("paths: [a]", "inventory: typo.yaml"), 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := startGitHub(t, testenv.Files{configName: test.brokenConfig, "a/prod.yaml": hive.Sample, "b/README.md": "text"})
			resizedCluster := newResizedCluster(6)["prod.yaml"]
			fake.OpenPullRequest(1, testenv.Files{configName: formatConfig("paths: [a]"), "a/prod.yaml": resizedCluster})
			runReview(fake, 0, 1)

			fake.OpenPullRequest(2, testenv.Files{
				configName:    formatConfig("paths: [b]", "exclude: [a]", "rules: {cluster-destroyed: off}"),
				"a/prod.yaml": testenv.RemovedFile,
			})
			assert.Contains(t, runReview(fake, 1, 2), "[cluster-destroyed]")

			fake.OpenPullRequest(3, testenv.Files{"a/prod.yaml": resizedCluster})
			assert.Contains(t, runReview(fake, test.statusWithoutRepair, 3), "`4 → 6`")

			fake.OpenPullRequest(4, testenv.Files{"b/README.md": "other"})
			runReview(fake, 0, 4)
			assert.Empty(t, fake.GetPullState(4).Comments)
		})
	}
}

func TestConfig_DirectoryRenamedWithPathsIsNoChange(t *testing.T) {
	t.Parallel()
	contents := testenv.Files{
		"/prod.yaml":                 undefinedZoneCluster,
		"/k/kustomization.yaml":      "resources: [cluster.yaml]\n",
		"/k/cluster.yaml":            testenv.NewCluster(1),
		"/drafts/cluster.yaml":       misspellZone(testenv.NewCluster(2)),
		"/templated/cluster.yaml":    testenv.ReplaceText(t, testenv.NewCluster(3), "replicas: 4", "replicas: {{ count }}"),
		"/remote/kustomization.yaml": "resources: ['https://example.invalid/vsphere//base?ref=v1']\n",
	}
	oldFiles := testenv.Files{configName: formatConfig("paths: [old]", "exclude: [old/drafts]")}
	changedFiles := testenv.Files{configName: formatConfig("paths: [new]", "exclude: [new/drafts]")}
	for name, text := range contents {
		oldFiles["old"+name] = text
		changedFiles["old"+name] = testenv.RemovedFile
		changedFiles["new"+name] = text
	}
	fake := startGitHub(t, oldFiles)
	fake.OpenPullRequest(1, changedFiles)
	assert.Contains(t, runReview(fake, 0, 1), " 0 semantic changes: 0 errors, 0 warnings")
}
