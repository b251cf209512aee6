package command_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestPreview_UsesConfigOfBaseRevision(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{"prod.yaml": hive.Sample})
	env.WriteFiles(testenv.Files{
		"prod.yaml":   undefinedZoneCluster,
		".vzone.yaml": "version: 1\nrules: {pool-zone-undefined: off}\n",
	})
	assert.Contains(t, runBot(env, 1, "preview", "--base", "main"), "`prod.yaml:")
}

func TestPreview_AppliesOldConfigToBothCheckouts(t *testing.T) {
	t.Parallel()
	const config = "version: 1\npaths: [live]\nexclude: [skip.yaml]\n"
	env := testenv.New(t, testenv.Files{
		"old/.vzone.yaml":    config,
		"old/live/prod.yaml": hive.Sample,
		"old/live/skip.yaml": testenv.NewCluster(1),
		"old/draft.yaml":     testenv.NewCluster(2),
		"new/.vzone.yaml":    config,
		"new/live/prod.yaml": testenv.ReplaceText(t, hive.Sample, "replicas: 4", "replicas: 6"),
		"new/live/skip.yaml": "kind: [",
	})
	assert.Regexp(t, `\b1 (semantic )?change\b`, runBot(env, 0, "preview", "old", "new"))
	runBot(env, 2, "preview", "old")
}

func TestPreview_ComparesBaseWithMergeOfWorkTree(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, newEmptyOverlay())
	env.RunGit("checkout", "-q", "-b", "topic")
	env.RunGit("checkout", "-q", "main")
	env.CommitFiles(newClusterInBase())
	env.RunGit("checkout", "-q", "topic")
	assert.Contains(t, runBot(env, 0, "preview", "--base", "main"), "No vSphere object changes")

	env.WriteFiles(newPrefixedOverlay()) // not committed
	assert.Contains(t, runBot(env, 1, "preview", "--base", "main"), "[cluster-destroyed]")
	subdirectory := *env
	subdirectory.Directory = env.GetPath("overlay")
	assert.Contains(t, runBot(&subdirectory, 1, "preview", "--base", "main"), "[cluster-destroyed]")
}

func TestPreview_DoesNotBlameBaseOnMergedResultsCommit(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{"prod.yaml": hive.Sample, "c1.yaml": testenv.NewCluster(1)})
	mergeBase := env.RunGit("rev-parse", "HEAD")
	baseTip := env.CommitFiles(testenv.Files{"c1.yaml": testenv.RemovedFile})
	env.RunGit("checkout", "-q", mergeBase)
	head := env.CommitFiles(newResizedCluster(6))
	env.RunGit("checkout", "-q", baseTip)
	env.RunGit("merge", "-q", "--no-edit", head)
	assert.Contains(t, runBot(env, 0, "preview", "--base", "main"), "1 semantic change ")
	env.Variables = append(env.Variables, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA="+baseTip)
	assert.Contains(t, runBot(env, 0, "preview", "--base", mergeBase), "1 semantic change ")
}

func TestPreview_WaivesDestructionOnlyWithItsOwnFlag(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{"prod.yaml": hive.Sample})
	env.RunGit("rm", "-q", "prod.yaml")
	runBot(env, 1, "preview", "--base", "main", "--waive", "prod")
	runBot(env, 0, "preview", "--base", "main", "--destroy", "prod")
}

func TestPreview_ChangedOverridesHideNoError(t *testing.T) {
	t.Parallel()
	const config = "version: 1\noverrides:\n- paths: [chart]\n  values: [%s]\n"
	env := testenv.NewRepository(t, testenv.Files{
		".vzone.yaml":               fmt.Sprintf(config, "prod.yaml"),
		"prod.yaml":                 "workers: 4\n",
		"chart/Chart.yaml":          "apiVersion: v2\nname: c\nversion: 1.0.0\n",
		"chart/templates/prod.yaml": testenv.ReplaceText(t, hive.Sample, "replicas: 4", "replicas: {{ .Values.workers }}"),
	})
	env.WriteFiles(testenv.Files{
		".vzone.yaml": fmt.Sprintf(config, "other.yaml"), "other.yaml": "workers: 4\n", "prod.yaml": "workers: many\n",
	})
	assert.Contains(t, runBot(env, 1, "preview", "--base", "main"), "wrong-type")

	env.WriteFiles(testenv.Files{"prod.yaml": testenv.RemovedFile})
	assert.Contains(t, runBot(env, 0, "preview", "--base", "main"), "both versions")
}

func TestPreview_RepairPassesWithStrictCoverage(t *testing.T) {
	t.Parallel()
	for _, resources := range []string{"[prod.yaml, missing.yaml]", "[misspelled.yaml]"} {
		env := testenv.NewRepository(t, testenv.Files{
			".vzone.yaml":        "version: 1\nstrictCoverage: true\n",
			"kustomization.yaml": "resources: " + resources + "\n",
			"prod.yaml":          hive.Sample,
		})
		env.WriteFiles(testenv.Files{"kustomization.yaml": "resources: [prod.yaml]\n"})
		runBot(env, 0, "preview", "--base", "main")
	}
}

func TestPreview_HeadlineNamesExpiry(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{"prod.yaml": hive.Sample})
	const name = "\n  name: prod\n"
	env.WriteFiles(testenv.Files{
		"prod.yaml": strings.Replace(hive.Sample, name, name+"  annotations: {hive.openshift.io/delete-after: 1h}\n", 1),
	})
	assert.Contains(t, runBot(env, 0, "preview", "--base", "main"), "schedules the destruction of a cluster")
}
