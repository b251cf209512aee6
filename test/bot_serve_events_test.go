package test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestServe_ReviewsAgainWhenBaseMoves(t *testing.T) {
	t.Parallel()
	fake := startFakeGitHub(t)
	fake.OpenPullRequest(1, testenv.Files{"new.yaml": testenv.NewCluster(1)})
	fake.RunGit("checkout", "-q", "-b", "upper")
	fake.AddPullRequest(2, "pr-1", fake.CommitFiles(nil))
	fake.SetBase(2, "pr-1", "main")
	server := startBotServer(fake)
	server.waitForEmptyQueue()
	fake.CommitToMain(testenv.Files{"new.yaml": testenv.NewCluster(2)})
	for _, step := range []struct{ fields, expectedConclusion string }{
		{`"ref": "refs/heads/other"`, "success"}, {`"ref": "refs/tags/main"`, "success"}, {`"ref": "refs/heads/main"`, "failure"},
	} {
		server.sendEvent("push", "%s", step.fields)
		server.waitForEmptyQueue()
		assert.Equal(t, step.expectedConclusion, fake.GetPullState(1).Conclusion)
		assert.Equal(t, step.expectedConclusion, fake.GetPullState(2).Conclusion)
	}
}

func TestServe_RestoresCheckWhenFailingSiblingCloses(t *testing.T) {
	t.Parallel()
	fake := startFakeGitHub(t)
	head := fake.OpenPullRequest(1, testenv.Files{"prod.yaml": testenv.RemovedFile})
	fake.AddPullRequest(2, "main", head)
	fake.SetLabels(2, githubtest.Collaborator, "vzone-destroy:prod")
	server := startBotServer(fake)
	server.waitForEmptyQueue()
	require.Equal(t, "failure", fake.GetCommitState(head).Conclusion)
	fake.ClosePullRequest(1)
	server.sendEvent("pull_request", `"action": "closed", "pull_request": {"number": 1}`)
	server.waitForEmptyQueue()
	assert.Equal(t, "success", fake.GetCommitState(head).Conclusion)
}

func TestServe_ReviewsRepositoriesOfNewInstallation(t *testing.T) {
	t.Parallel()
	fake := startFakeGitHub(t)
	server := startBotServer(fake, "--repo", githubtest.RepositoryName)
	server.waitForEmptyQueue()
	for i, event := range [][2]string{{"installation", "created"}, {"installation_repositories", "added"}} {
		fake.OpenPullRequest(i+1, testenv.Files{"new.yaml": testenv.NewCluster(i)})
		payload := `{"action": "` + event[1] + `", "installation": {"id": 7}}`
		assert.Equal(t, http.StatusAccepted, server.postWebhook(event[0], webhookSecret, []byte(payload)))
		server.waitUntil("the review", func() bool { return fake.GetPullState(i+1).Conclusion == "success" })
	}
}

func TestServe_RetriesUnfinishedReview(t *testing.T) {
	t.Parallel()
	neverRespond := func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }
	for name, fault := range map[string]githubtest.Fault{
		"rate limit beyond the timeout": githubtest.NewFault("/git/trees", 1,
			githubtest.NewFixedResponse(http.StatusTooManyRequests, `{}`, "Retry-After", "6")),
		"timeout": githubtest.NewFault("/git/trees", 1, neverRespond),
		"failed comment": githubtest.NewFault("POST "+githubtest.RepositoryPath+"/issues", 1,
			githubtest.NewFixedResponse(http.StatusUnprocessableEntity, `{}`)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := startFakeGitHub(t)
			fake.OpenPullRequest(1, testenv.Files{"prod.yaml": hive.Sample + "---\n" + testenv.NewCluster(1)})
			fake.InjectFault(fault)
			server := startBotServer(fake, "--review-timeout", "5s")
			server.waitUntil("the comment", func() bool { return len(fake.GetPullState(1).Comments) == 1 })
			assert.False(t, fake.HasPendingFaults())
			assert.Equal(t, "success", fake.GetPullState(1).Conclusion)
		})
	}
}

func TestServe_RendersChartInsideWorker(t *testing.T) {
	t.Parallel()
	fake := githubtest.StartServer(newProcessRepository(t, testenv.Files{
		"chart/Chart.yaml":             "apiVersion: v2\nname: cluster\nversion: 1.0.0\n",
		"chart/values.yaml":            "replicas: 4\n",
		"chart/templates/cluster.yaml": testenv.ReplaceText(t, hive.Sample, "replicas: 4", "replicas: {{ .Values.replicas }}"),
	}))
	fake.OpenPullRequest(1, testenv.Files{"chart/values.yaml": "replicas: 6\n"})
	startBotServer(fake).waitForEmptyQueue()
	assert.Equal(t, "success", fake.GetPullState(1).Conclusion)
	assert.Contains(t, fake.GetPullState(1).Summary, "`4 → 6`")
}
