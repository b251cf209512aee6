//go:build e2e && unix

package test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitea"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestE2E_GiteaMeetsContract(t *testing.T) {
	codehosttest.RunContract(t, func(local *testenv.Env) codehosttest.Fixture {
		g := startGitea(local)
		return codehosttest.Fixture{
			OpenChangeRequest: func(head string) {
				g.pushBranch(codehosttest.Writer, giteaRepo, "main", "main")
				g.pushBranch(codehosttest.Writer, giteaRepo, head, "topic")
				g.openPullRequest(codehosttest.Writer, "topic")
			},
			SetLabels:          func(labels ...string) { g.setLabels(1, labels...) },
			AddComment:         func(body string) { g.addComment(codehosttest.Writer, 1, body) },
			ListReviewComments: func() []string { return g.listReviewComments(1) },
			OpenRepository: func() codehost.Repository {
				repository, err := gitea.OpenRepository(codehost.Endpoint{API: g.getAPIURL()}, g.tokensByUser[giteaBot], giteaRepo)
				require.NoError(t, err)
				return repository
			},
		}
	})
}

func TestE2E_GiteaTeamGrantsWriteAccess(t *testing.T) {
	g := startGitea(testenv.NewRepository(t, testenv.Files{"README.md": ""}))
	repository, err := gitea.OpenRepository(codehost.Endpoint{API: g.getAPIURL()}, g.tokensByUser[giteaBot], giteaRepo)
	require.NoError(t, err)
	createTeam := func(permission string, members ...string) string {
		var team struct{ ID int }
		units := jsonObject{"repo.code": permission, "repo.issues": "read", "repo.pulls": "write"}
		g.callAPI(giteaAdmin, "POST", "/orgs/acme/teams", jsonObject{"name": permission, "units_map": units}, &team)
		teamPath := fmt.Sprint("/teams/", team.ID)
		g.callAPI(giteaAdmin, "PUT", teamPath+"/repos/"+giteaRepo, nil, nil)
		for _, member := range members {
			g.callAPI(giteaAdmin, "PUT", teamPath+"/members/"+member, nil, nil)
		}
		return teamPath
	}
	g.callAPI(giteaAdmin, "DELETE", giteaRepoPath+"/collaborators/"+codehosttest.Writer, nil, nil)
	createTeam("read", codehosttest.Reader)
	writeTeamPath := createTeam("write", codehosttest.Writer)
	_, err = repository.HasWriteAccess(t.Context(), codehosttest.Writer)
	require.ErrorContains(t, err, `must be in the team "write"`)

	g.callAPI(giteaAdmin, "PUT", writeTeamPath+"/members/"+giteaBot, nil, nil)
	for user, expected := range map[string]bool{codehosttest.Writer: true, codehosttest.Reader: false} {
		hasAccess, err := repository.HasWriteAccess(t.Context(), user)
		require.NoError(t, err)
		assert.Equal(t, expected, hasAccess, user)
	}
}

// startGiteaBot starts prbot serve, and makes it receive the webhooks of g and guard its branch main.
func startGiteaBot(g *giteaServer) *botServer {
	env := newProcessEnv(g.T, nil)
	env.Variables = append(env.Variables, "PRBOT_TOKEN="+g.tokensByUser[giteaBot], "TMPDIR="+g.TempDir())
	server := startServeProcess(env, "--api-url", g.getAPIURL())
	g.callAPI(giteaAdmin, "POST", giteaRepoPath+"/hooks", jsonObject{
		"type": "gitea", "active": true, "events": []string{"push", "pull_request"},
		"config": jsonObject{"url": server.url + "/webhook", "content_type": "json", "secret": webhookSecret},
	}, nil)
	g.callAPI(giteaAdmin, "POST", giteaRepoPath+"/branch_protections", jsonObject{
		"rule_name": "main", "enable_push": true, "enable_status_check": true, "status_check_contexts": []string{"vzone"},
	}, nil)
	return server
}

func TestE2E_GiteaBlocksMergeUntilReviewPasses(t *testing.T) {
	g := startGitea(testenv.NewRepository(t, testenv.Files{
		"base/kustomization.yaml":    "resources: [settings.yaml]\n",
		"base/settings.yaml":         "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n",
		"overlay/kustomization.yaml": "resources: [../base]\n",
	}))
	g.pushBranch(codehosttest.Writer, giteaRepo, "main", "main")
	g.RunGit("checkout", "-q", "-b", "topic")
	head := g.CommitFiles(testenv.Files{"overlay/kustomization.yaml": "resources: [../base]\nnamespace: east\n"})
	g.pushBranch(codehosttest.Writer, giteaRepo, head, "topic")
	number := g.openPullRequest(codehosttest.Writer, "topic")
	server := startGiteaBot(g)
	waitForStates := func(description string, expectedStates ...string) {
		t.Helper()
		server.waitUntil(description, func() bool { return len(g.listStates(head)) >= len(expectedStates) })
		server.waitForEmptyQueue()
		require.Equal(t, expectedStates, g.listStates(head), description)
	}
	requireBlockedMerge := func() {
		t.Helper()
		statusCode, message := g.mergePullRequest(number)
		require.Equal(t, http.StatusMethodNotAllowed, statusCode)
		require.Contains(t, message, "status check")
	}
	states := []string{"success"}
	waitForStates("the review at startup", states...)

	g.RunGit("checkout", "-q", "main")
	g.CommitFiles(testenv.Files{"base/kustomization.yaml": "resources: [settings.yaml, prod.yaml]\n", "base/prod.yaml": hive.Sample})
	g.pushBranch(codehosttest.Writer, giteaRepo, "main", "main")
	states = append(states, "pending", "failure")
	waitForStates("the review after the base moved", states...)
	requireBlockedMerge()

	g.setLabels(number, "vzone-destroy:prod")
	states = append(states, "success")
	waitForStates("the review with the label", states...)
	g.setLabels(number)
	states = append(states, "pending", "failure")
	waitForStates("the review without the label", states...)
	requireBlockedMerge()

	g.setLabels(number, "vzone-destroy:prod")
	states = append(states, "success")
	waitForStates("the second review with the label", states...)
	g.addComment(codehosttest.Reader, number, "/retest")
	server.waitUntil("the rejection", func() bool {
		return server.readMetric(`prbot_reviews_total{result="not a collaborator"}`) > 0
	})
	g.addComment(codehosttest.Writer, number, "/retest")
	waitForStates("the requested review", append(states, "pending", "success")...)

	comments := slices.DeleteFunc(g.listBodies(fmt.Sprintf("/issues/%d/comments", number)), func(body string) bool {
		return body == "/retest"
	})
	require.Len(t, comments, 1)
	assert.Contains(t, comments[0], "Accepted by the label `vzone-destroy:prod`, which `octo` set")
	statusCode, message := g.mergePullRequest(number)
	assert.Equal(t, http.StatusOK, statusCode, message)
	assert.Zero(t, server.stopProcess(syscall.SIGTERM))
	assert.NotContains(t, server.log.String(), g.tokensByUser[giteaBot])
	assert.NotContains(t, server.log.String(), `"level":"ERROR"`)
}

func TestE2E_GiteaReviewsPushesToFork(t *testing.T) {
	const forkName = codehosttest.Reader + "/fleet"
	g := startGitea(testenv.NewRepository(t, testenv.Files{"prod.yaml": hive.Sample}))
	g.pushBranch(codehosttest.Writer, giteaRepo, "main", "main")
	server := startGiteaBot(g)
	server.waitForEmptyQueue()
	g.callAPI(codehosttest.Reader, "POST", giteaRepoPath+"/forks", jsonObject{}, nil)
	g.RunGit("checkout", "-q", "-b", "topic")
	head := g.CommitFiles(newClusterChange(t, "coresPerSocket", "coresPersocket"))
	g.pushBranch(codehosttest.Reader, forkName, head, "topic")
	number := g.openPullRequest(codehosttest.Reader, codehosttest.Reader+":topic")
	server.waitUntil("the suggestion", func() bool { return len(g.listReviewComments(number)) > 0 })
	assert.Contains(t, g.listReviewComments(number)[0], "coresPerSocket: 4")
	assert.Equal(t, []string{"failure"}, g.listStates(head))

	head = g.CommitFiles(newClusterChange(t, "replicas: 4", "replicas: 6"))
	g.pushBranch(codehosttest.Reader, forkName, head, "topic")
	server.waitUntil("the second review", func() bool { return len(g.listStates(head)) > 0 })
	server.waitForEmptyQueue()
	assert.Equal(t, []string{"success"}, g.listStates(head))
	comments := g.listBodies(fmt.Sprintf("/issues/%d/comments", number))
	require.Len(t, comments, 1)
	assert.Contains(t, comments[0], head)
}

func TestE2E_GiteaReviewStaysWithinRequestBudget(t *testing.T) {
	const maxColdRequests, maxWarmRequests = 25, 15
	// A directory with a kustomization for each cluster makes the tree seven pages long.
	files := testenv.Files{"prod.yaml": hive.Sample, "README.md": "text", "docs/index.md": "text"}
	for i := range 1999 {
		files[fmt.Sprintf("clusters/c%d/cluster.yaml", i)] = testenv.NewCluster(i)
		files[fmt.Sprintf("clusters/c%d/kustomization.yaml", i)] = "resources: [cluster.yaml]\n"
	}
	g := startGitea(testenv.NewRepository(t, files))
	g.pushBranch(codehosttest.Writer, giteaRepo, "main", "main")
	serverURL, err := url.Parse(g.url)
	require.NoError(t, err)
	var requestCount atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requestCount.Add(1)
		httputil.NewSingleHostReverseProxy(serverURL).ServeHTTP(w, r)
	}))
	defer proxy.Close()
	env := newProcessEnv(t, nil)
	env.Variables = append(env.Variables, "GITEA_TOKEN="+g.tokensByUser[giteaBot])
	for i, maxRequests := range []int64{maxColdRequests, maxWarmRequests} {
		head := g.CommitFiles(newClusterChange(t, "replicas: 4", fmt.Sprint("replicas: ", 6+i)))
		g.pushBranch(codehosttest.Writer, giteaRepo, head, "topic")
		if i == 0 {
			g.openPullRequest(codehosttest.Writer, "topic")
		}
		outcome := env.RunCommand(getProgramPath("prbot"),
			"review", "--api-url", proxy.URL+"/api/v1", "--repo", giteaRepo, "--pr", "1", "--cache-dir", "cache")
		require.Zero(t, outcome.Status, outcome.Stderr)
		assert.Contains(t, outcome.Stdout, "Checked 2000 clusters")
		assert.Equal(t, []string{"success"}, g.listStates(head))
		t.Logf("%d requests, of at most %d", requestCount.Load(), maxRequests)
		assert.LessOrEqual(t, requestCount.Swap(0), maxRequests)
	}
}
