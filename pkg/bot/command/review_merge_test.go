package command_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func newEmptyOverlay() testenv.Files {
	return testenv.Files{
		"base/kustomization.yaml":    "resources: [settings.yaml]\n",
		"base/settings.yaml":         "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n",
		"overlay/kustomization.yaml": "resources: [../base]\n",
	}
}

func newPrefixedOverlay() testenv.Files {
	return testenv.Files{"overlay/kustomization.yaml": "resources: [../base]\nnamePrefix: east-\n"}
}

func newClusterInBase() testenv.Files {
	return testenv.Files{"base/kustomization.yaml": "resources: [settings.yaml, prod.yaml]\n", "base/prod.yaml": hive.Sample}
}

func TestReview_ReportsEffectOnClusterThatBaseAddedLater(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, newEmptyOverlay())
	fake.OpenPullRequest(1, newPrefixedOverlay())
	runReview(fake, 0, 1)
	baseTip := fake.CommitToMain(newClusterInBase())
	comment := runReview(fake, 1, 1)
	assert.Contains(t, comment, "[cluster-destroyed]")
	assert.Contains(t, comment, "/blob/"+baseTip+"/base/prod.yaml#L")
	assert.Equal(t, "failure", fake.GetPullState(1).Conclusion)
	assert.Empty(t, fake.GetPullState(1).AnnotationTitles, "the head does not have that file")
}

func TestReview_MergesLinesAndReportsLinesOfHead(t *testing.T) {
	t.Parallel()
	workerPool := strings.Split(hive.Sample, "---\n")[1]
	newPool := testenv.ReplaceText(t, workerPool, "prod-worker", "prod-infra", "name: worker", "name: infra")
	oneZoneCluster := testenv.ReplaceText(t, hive.Sample, "[fd-a, fd-b]", "[fd-a]")
	headText := oneZoneCluster + "---\n" + newPool
	for _, baseName := range []string{"prod.yaml", "renamed/prod.yaml"} {
		fake := startGitHub(t, testenv.Files{"prod.yaml": oneZoneCluster})
		head := fake.OpenPullRequest(1, testenv.Files{"prod.yaml": headText})
		runReview(fake, 0, 1)
		baseFiles := testenv.Files{"prod.yaml": testenv.RemovedFile}
		baseFiles[baseName] = "# three\n# new\n# lines\n" + testenv.ReplaceText(t, oneZoneCluster, "name: fd-b", "name: fd-c")
		fake.CommitToMain(baseFiles)
		comment := runReview(fake, 1, 1)
		assert.Contains(t, comment, fmt.Sprintf("/blob/%s/prod.yaml#L%d)", head, testenv.FindLine(t, headText, "fd-b]")))
		assert.Equal(t, []string{"pool-zone-undefined"}, fake.GetPullState(1).AnnotationTitles, "the base's own change is not blamed")
	}
}

func TestReview_ConflictFailsOnlyIfItIsRead(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample, "c1.yaml": testenv.NewCluster(1), "README.md": "old\n"})
	fake.OpenPullRequest(1, newResizedCluster(6))
	fake.OpenPullRequest(2, testenv.Files{
		"README.md": "head\n", "c1.yaml": testenv.ReplaceText(t, testenv.NewCluster(1), "replicas: 4", "replicas: 6"),
	})
	baseFiles := newResizedCluster(8)
	baseFiles["README.md"] = "base\n"
	fake.CommitToMain(baseFiles)
	comment := runReview(fake, 1, 1)
	assert.Contains(t, comment, "`prod.yaml` conflicts with the base branch")
	assert.Contains(t, comment, "`4 → 6`")
	runReview(fake, 0, 2)
}

func TestReview_ComparesStackWithItsBase(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	// The lower pull request protects the cluster, but that is never applied before the upper one removes it.
	fake.OpenPullRequest(1, testenv.Files{
		"prod.yaml": testenv.ReplaceText(t, hive.Sample, "  clusterName:", "  preserveOnDelete: true\n  clusterName:"),
	})
	fake.RunGit("checkout", "-q", "-b", "upper")
	fake.AddPullRequest(2, "pr-1", fake.CommitFiles(testenv.Files{"prod.yaml": testenv.RemovedFile}))
	runReview(fake, 0, 2)
	fake.SetBase(2, "pr-1", "main")
	assert.Contains(t, runReview(fake, 1, 2), "[cluster-destroyed]")
}

func TestReview_PassingPullRequestKeepsFailureOfSameHead(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"README.md": "text"})
	fake.RunGit("branch", "empty")
	fake.CommitToMain(testenv.Files{"prod.yaml": hive.Sample})
	head := fake.OpenPullRequest(1, testenv.Files{"prod.yaml": testenv.RemovedFile})
	fake.AddPullRequest(2, "empty", head)
	for _, number := range []int{2, 1, 2} {
		runReview(fake, 1, number)
		state := fake.GetCommitState(head)
		require.Equal(t, "failure", state.Conclusion)
		assert.Contains(t, state.Summary, "[cluster-destroyed]")
	}
	assert.Contains(t, fake.GetCommitState(head).Title, "Pull request 1 has the same head")
	fake.ClosePullRequest(1)
	runReview(fake, 0, 2)
	assert.Equal(t, "success", fake.GetCommitState(head).Conclusion)
}
