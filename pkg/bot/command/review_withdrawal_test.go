package command_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

// startWaivedRemoval returns a fake whose pull request 1 destroys a cluster, with a label that accepts that.
func startWaivedRemoval(t *testing.T) *githubtest.FakeGitHub {
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample, "README.md": "text"})
	fake.RunGit("branch", "release")
	fake.OpenPullRequest(1, testenv.Files{"prod.yaml": testenv.RemovedFile})
	fake.SetLabels(1, githubtest.Collaborator, "vzone-destroy:prod")
	return fake
}

func TestReview_WithdrawsOutdatedSuccessFirst(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		changeInputs func(*githubtest.FakeGitHub)
		// nextRequest follows the one that reveals the change.
		nextRequest        string
		expectedStatus     int
		expectedConclusion string
	}{
		"removed label": {func(f *githubtest.FakeGitHub) { f.SetLabels(1, githubtest.Collaborator) }, "/compare", 1, "failure"},
		"retargeting":   {func(f *githubtest.FakeGitHub) { f.SetBase(1, "release", "") }, "/compare", 0, "success"},
		"moved base":    {func(f *githubtest.FakeGitHub) { f.CommitToMain(nil) }, "/git/trees", 0, "success"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := startWaivedRemoval(t)
			runReview(fake, 0, 1)
			test.changeInputs(fake)
			fake.InjectFault(githubtest.NewFault(test.nextRequest, 1, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				assert.Empty(t, fake.GetPullState(1).Conclusion, "the check is in progress")
				next.ServeHTTP(w, r)
			}))
			runReview(fake, test.expectedStatus, 1)
			assert.False(t, fake.HasPendingFaults())
			assert.Equal(t, test.expectedConclusion, fake.GetPullState(1).Conclusion)
			assert.Equal(t, 2, fake.GetPullState(1).CheckRunCount)

			fake.DrainRequests()
			runReview(fake, test.expectedStatus, 1)
			_, writes := fake.DrainRequests()
			assert.Empty(t, writes, "nothing changed")
		})
	}
}

func TestReview_WithdrawsOutdatedCommitStatus(t *testing.T) {
	t.Parallel()
	fake := startWaivedRemoval(t)
	env := newReviewEnv(fake, githubtest.PersonalToken)
	args := []string{"review", "--repo", githubtest.RepositoryName, "--pr", "1"}
	runBot(env, 0, args...)
	runBot(env, 0, args...)
	fake.SetLabels(1, githubtest.Collaborator)
	runBot(env, 1, args...)
	assert.Equal(t, []string{"success", "pending", "failure"}, fake.GetPullState(1).StatusStates)
}

func TestReview_UnreadablePullRequestFailsHeadOfEvent(t *testing.T) {
	t.Parallel()
	for statusCode, body := range map[int]string{http.StatusUnprocessableEntity: "", http.StatusOK: `{}`} {
		fake := startWaivedRemoval(t)
		runReview(fake, 0, 1)
		fake.InjectFault(newResponseFault("/pulls/1", 99, statusCode, body))
		payload := formatOpenedEvent(fake.GetPullState(1).Head)
		runBot(newActionsEnv(fake, githubtest.ActionsToken, "pull_request_target", payload), 2, "review")
		assert.Equal(t, "failure", fake.GetPullState(1).Conclusion)
	}
}
