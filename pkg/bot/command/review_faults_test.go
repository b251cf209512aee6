package command_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

const (
	createCommentRequest  = "POST " + githubtest.RepositoryPath + "/issues"
	updateCommentRequest  = "PATCH " + githubtest.RepositoryPath + "/issues"
	createCheckRunRequest = "POST " + githubtest.RepositoryPath + "/check-runs"
	updateCheckRunRequest = "PATCH " + githubtest.RepositoryPath + "/check-runs"
)

// newResponseFault returns a fault that sends a fixed response.
func newResponseFault(substring string, count, statusCode int, body string, headerPairs ...string) githubtest.Fault {
	return githubtest.NewFault(substring, count, githubtest.NewFixedResponse(statusCode, body, headerPairs...))
}

// newQuotaFault returns a fault that reports, once, an exhausted quota that resets immediately.
func newQuotaFault(substring string, statusCode int, body string) githubtest.Fault {
	return newResponseFault(substring, 1, statusCode, body,
		"X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", fmt.Sprint(time.Now().Unix()))
}

func TestReview_RetriesTransientErrors(t *testing.T) {
	t.Parallel()
	const secondaryLimitBody = `{"message": "You have exceeded a secondary rate limit"}`
	const partialDataBody = `{"data": {"repository": {"f0": null}}, "errors": [{"message": "timeout"}]}`
	exhaustQuota := func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("X-Ratelimit-Remaining", "0")
		w.Header().Set("X-Ratelimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
		next.ServeHTTP(w, r)
	}
	var unknownFields strings.Builder
	for i := range 120 {
		fmt.Fprintf(&unknownFields, "      unknown%d: 1\n", i)
	}
	cluster := testenv.ReplaceText(t, hive.Sample, "      cpus: 8\n", "      cpus: 8\n"+unknownFields.String())
	for name, fault := range map[string]githubtest.Fault{
		"primary 403":           newQuotaFault("/git/trees", 403, `{"message": "API rate limit exceeded"}`),
		"primary 429":           newQuotaFault(createCommentRequest, 429, `{}`),
		"secondary 403":         newResponseFault("/check-runs", 2, 403, secondaryLimitBody, "Retry-After", "0"),
		"secondary 429":         newResponseFault("/compare", 1, 429, secondaryLimitBody, "Retry-After", "1"),
		"GraphQL rate limit":    newQuotaFault("/graphql", 200, `{"errors": [{"type": "RATE_LIMITED"}]}`),
		"GraphQL partial data":  newResponseFault("/graphql", 1, 200, partialDataBody),
		"transient 404":         newResponseFault("/pulls/1", 2, 404, `{}`),
		"502 on read":           newResponseFault("/git/trees", 2, 502, ""),
		"502 on new comment":    githubtest.NewFault(createCommentRequest, 1, githubtest.DropResponse),
		"502 on new check run":  githubtest.NewFault(createCheckRunRequest, 1, githubtest.DropResponse),
		"502 on check update":   githubtest.NewFault(updateCheckRunRequest, 2, githubtest.DropResponse),
		"last request of quota": githubtest.NewFault("/pulls/1", 1, exhaustQuota),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
			fake.OpenPullRequest(1, testenv.Files{"prod.yaml": cluster})
			fake.InjectFault(fault)
			runReview(fake, 1, 1)
			state := fake.GetPullState(1)
			assert.False(t, fake.HasPendingFaults())
			assert.Len(t, state.Comments, 1)
			assert.Equal(t, 1, state.CheckRunCount)
			assert.Equal(t, "failure", state.Conclusion)
			assert.Len(t, state.AnnotationTitles, 120)
		})
	}
}

func TestReview_PermanentErrorFailsCheck(t *testing.T) {
	t.Parallel()
	for name, faults := range map[string][]githubtest.Fault{
		"missing tree":              {newResponseFault("/git/trees", 99, 404, `{}`)},
		"one-hour rate limit":       {newResponseFault("/graphql", 1, 429, `{}`, "Retry-After", "3600")},
		"tree with no body":         {newResponseFault("/git/trees", 99, 200, "")},
		"tree with no fields":       {newResponseFault("/git/trees", 99, 200, `{}`)},
		"tree with no entries":      {newResponseFault("/git/trees", 99, 200, `{"sha": "a", "tree": [], "truncated": false}`)},
		"tree with a partial entry": {newResponseFault("/git/trees", 99, 200, `{"tree": [{"path": "a"}], "truncated": false}`)},
		"comparison with no fields": {newResponseFault("/compare", 99, 200, `{}`)},
		"corrupt blob": {
			newResponseFault("/graphql", 1, 200, `{"data": {"repository": {"f0": {"text": "x"}}}}`),
			newResponseFault("/git/blobs", 99, 200, "x"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
			fake.OpenPullRequest(1, newResizedCluster(6))
			runReview(fake, 0, 1)
			fake.PushFiles(1, newResizedCluster(8))
			for _, fault := range faults {
				fake.InjectFault(fault)
			}
			runReview(fake, 2, 1)
			assert.Equal(t, "failure", fake.GetPullState(1).Conclusion)
			assert.Contains(t, fake.GetPullState(1).Comments[0], "could not be checked")
		})
	}
}

func TestReview_RestartsAfterConcurrentPush(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	firstHead := fake.OpenPullRequest(1, newResizedCluster(6))
	secondHead := fake.CommitFiles(testenv.Files{"prod.yaml": undefinedZoneCluster})
	pushCommit := func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		fake.SetHead(1, secondHead)
		next.ServeHTTP(w, r)
	}
	fake.InjectFault(githubtest.NewFault("/graphql", 1, pushCommit))
	runReview(fake, 1, 1)
	_, writes := fake.DrainRequests()
	assert.Equal(t, []string{"POST /check-runs", "POST /issues/1/comments"}, writes)
	assert.Contains(t, fake.GetPullState(1).Comments[0], secondHead)
	assert.Zero(t, fake.GetCommitState(firstHead).CheckRunCount)
}

func TestReview_FailedOptionalCallKeepsVerdict(t *testing.T) {
	t.Parallel()
	const redirectPath = "/api/v3" + githubtest.RepositoryPath + "/pulls/1"
	for name, fault := range map[string]githubtest.Fault{
		"422 on the file list":    newResponseFault("/pulls/1/files", 99, 422, `{}`),
		"502 on the comment":      newResponseFault(createCommentRequest, 99, 502, ""),
		"redirect of the comment": newResponseFault(createCommentRequest, 99, 301, `{}`, "Location", redirectPath),
		"400 on the review":       newResponseFault("/pulls/1/reviews", 99, 400, `{}`),
		"one-hour rate limit":     newResponseFault("/issues/1/comments", 99, 429, `{}`, "Retry-After", "3600"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
			head := fake.OpenPullRequest(1, testenv.Files{"prod.yaml": misspelledFieldCluster})
			fake.InjectFault(fault)
			env := newActionsEnv(fake, githubtest.ActionsToken, "pull_request_target", formatOpenedEvent(head))
			outcome := runBotWithStderr(env, 1, "review")
			assert.Contains(t, outcome.Stderr, "warning: cannot write")
			for _, text := range []string{outcome.Stdout, env.ReadFile("summary.md"), fake.GetPullState(1).Summary} {
				assert.Contains(t, text, "[unknown-field]")
			}

			fake.PushFiles(1, newResizedCluster(6))
			runReview(fake, 0, 1)
			assert.Equal(t, "success", fake.GetPullState(1).Conclusion)
		})
	}
}

func TestReview_FailedCheckRunKeepsVerdictInLogAndComment(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	fake.OpenPullRequest(1, testenv.Files{"prod.yaml": undefinedZoneCluster})
	fake.InjectFault(newResponseFault(createCheckRunRequest, 99, 422, `{}`))
	assert.Contains(t, runReview(fake, 2, 1), "[pool-zone-undefined]")
	assert.Contains(t, fake.GetPullState(1).Comments[0], "[pool-zone-undefined]")
}

func TestReview_FailedPermissionRequestIsError(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	fake.OpenPullRequest(1, newResizedCluster(6))
	env := newActionsEnv(fake, githubtest.ActionsToken, "issue_comment", `{"action": "created",
		"issue": {"number": 1, "pull_request": {}}, "comment": {"body": "/retest", "user": {"login": "visitor"}}}`)
	assert.Contains(t, runBotWithStderr(env, 0, "review").Stderr, "Only a collaborator")
	for statusCode, body := range map[int]string{403: `{"message": "denied"}`, 200: `{}`} {
		fake.InjectFault(newResponseFault("/permission", 1, statusCode, body))
		stderr := runBotWithStderr(env, 2, "review").Stderr
		assert.Contains(t, stderr, "cannot read the permission")
		assert.NotContains(t, stderr, "Only a collaborator")
	}
}
