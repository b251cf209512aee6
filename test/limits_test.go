//go:build unix

package test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// runWithMemoryCap runs command with 4 GB of address space, except under the race detector, which reserves more.
func runWithMemoryCap(env *testenv.Env, command string) testenv.Outcome {
	if !strings.Contains(os.Getenv("GOFLAGS"), "-race") {
		command = "ulimit -v 4000000; " + command
	}
	return env.RunCommand("sh", "-c", command)
}

func TestLimits_ReportOversizedFileAndCheckOthers(t *testing.T) {
	t.Parallel()
	for name, text := range testenv.NewOversizedInputs() {
		for _, kustomization := range []testenv.Files{nil, {"new/k/kustomization.yaml": "resources: [past.yaml]\n"}} {
			env := newProcessEnv(t, testenv.Files{
				"old/none.txt":    "",
				"new/k/past.yaml": text,
				"new/z.yaml":      testenv.NewInvalidCluster(),
			})
			env.WriteFiles(kustomization)
			if name == "file size" {
				require.NoError(t, os.Truncate(env.GetPath("new/k/past.yaml"), 300<<20))
			}
			for _, command := range []string{"kubectl-vzone lint new", "prbot preview old new"} {
				outcome := runWithMemoryCap(env, command)
				assert.Equal(t, 1, outcome.Status, "%s: %s", name, outcome.Stderr)
				assert.Contains(t, outcome.Stdout, "limit-exceeded", "%s: %s", name, command)
				assert.Contains(t, outcome.Stdout, "pool-zone-undefined", "%s: %s", name, command)
			}
		}
	}
}

func TestLimits_RejectTooManyNodesOrDocuments(t *testing.T) {
	t.Parallel()
	// Each input is within the bot's limits in bytes, so only the count can reject it.
	const jsonHeader = `{"apiVersion": "hive.openshift.io/v1", "kind": "MachinePool"`
	flowList := "x: [" + strings.Repeat("1,", 2_100_000) + "1]\n"
	for name, text := range map[string]string{
		"block list":     testenv.PoolHeader + "x:\n" + strings.Repeat("-\n", 2_100_000),
		"flow list":      testenv.PoolHeader + flowList,
		"JSON list":      jsonHeader + `, "x": [` + strings.Repeat("1,", 2_100_000) + "1]}",
		"YAML documents": testenv.PoolHeader + strings.Repeat("---\na: 1\n", 3_000_000),
		"JSON documents": jsonHeader + "}" + strings.Repeat(`{"a":1}`, 3_000_000),
		"embedded list":  testenv.WrapInSecret("apiVersion: v1\nplatform: {vsphere: {}}\n" + flowList),
	} {
		env := newProcessEnv(t, testenv.Files{
			"old/none.txt":  "",
			"new/k/in.yaml": text,
			"new/z.yaml":    testenv.NewInvalidCluster(),
		})
		for _, kustomization := range []testenv.Files{nil, {"new/k/kustomization.yaml": "resources: [in.yaml]\n"}} {
			env.WriteFiles(kustomization)
			for _, command := range []string{"kubectl-vzone lint new", "prbot preview old new"} {
				outcome := runWithMemoryCap(env, command)
				assert.Equal(t, 1, outcome.Status, "%s: %s", name, outcome.Stderr)
				assert.Contains(t, outcome.Stdout, "limit-exceeded", "%s: %s", name, command)
				assert.Contains(t, outcome.Stdout, "pool-zone-undefined", "%s: %s", name, command)
			}
		}
	}
}

func TestLimits_FilesJustBelowFitInMemory(t *testing.T) {
	t.Parallel()
	env := newProcessEnv(t, nil)
	text := testenv.PoolHeader + "x:\n" + strings.Repeat("- x\n", manifest.LocalLimits.MaxDocumentNodes-100)
	for i := range 4 {
		env.WriteFiles(testenv.Files{fmt.Sprint(i, ".yaml"): text})
	}
	outcome := runWithMemoryCap(env, "GOMAXPROCS=4 kubectl-vzone lint")
	assert.Equal(t, 1, outcome.Status, outcome.Stderr)
	assert.Contains(t, outcome.Stdout, "unknown-field")
	assert.NotContains(t, outcome.Stdout, "limit-exceeded")
}

func TestLimits_AdmitLargeInventory(t *testing.T) {
	t.Parallel()
	var inventoryText strings.Builder
	inventoryText.WriteString("apiVersion: vzone/v1\nkind: Inventory\nvcenters:\n- server: other.example.com\n")
	inventoryText.WriteString("  objects:\n  - {path: /dc1, type: Datacenter}\n")
	for i := range 100_000 {
		fmt.Fprintf(&inventoryText, "  - path: /dc1/vm/vm-%d\n    type: VirtualMachine\n", i)
	}
	env := newProcessEnv(t, testenv.Files{"one.yaml": testenv.NewCluster(1), "inventory.yaml": inventoryText.String()})
	outcome := runWithMemoryCap(env, "kubectl-vzone lint one.yaml --inventory inventory.yaml")
	assert.Less(t, outcome.Status, 2, outcome.Stderr)
}

func TestUpconvert_WriteFailureKeepsFile(t *testing.T) {
	t.Parallel()
	deprecated := strings.Repeat("# padding\n", 500) + testenv.ReadProjectFile(t, "examples/fleet/edge/cluster.yaml")
	env := newProcessEnv(t, testenv.Files{"cluster.yaml": deprecated})
	assert.Equal(t, 2, env.RunCommand("sh", "-c", "ulimit -f 1; exec kubectl-vzone upconvert -w").Status)
	assert.Equal(t, deprecated, env.ReadFile("cluster.yaml"))
	entries, err := os.ReadDir(env.Directory)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}
