package github_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
)

func TestRepository_MeetsContract(t *testing.T) {
	t.Parallel()
	// The first token writes check runs, and the second commit statuses.
	for _, token := range []string{githubtest.ActionsToken, githubtest.PersonalToken} {
		t.Run(token, func(t *testing.T) {
			t.Parallel()
			codehosttest.RunContract(t, func(local *testenv.Env) codehosttest.Fixture { return newFixture(local, token) })
		})
	}
}

func newFixture(local *testenv.Env, token string) codehosttest.Fixture {
	fake := githubtest.StartServer(local)
	fake.MaxTreeEntries = 1000
	otherToken := githubtest.PersonalToken
	if token == otherToken {
		otherToken = githubtest.ActionsToken
	}
	return codehosttest.Fixture{
		OpenChangeRequest: func(head string) { fake.AddPullRequest(1, "main", head) },
		SetLabels:         func(labels ...string) { fake.SetLabels(1, codehosttest.Writer, labels...) },
		AddComment:        func(body string) { fake.AddComment(1, otherToken, body) },
		ListReviewComments: func() (bodies []string) {
			for _, comment := range fake.GetPullState(1).ReviewComments {
				bodies = append(bodies, comment.Body)
			}
			return bodies
		},
		OpenRepository: func() codehost.Repository {
			repository, err := github.OpenRepository(codehost.Endpoint{API: fake.GetAPIURL()}, token, githubtest.RepositoryName)
			require.NoError(local, err)
			return repository
		},
	}
}
