package gitlab_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitlab"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitlab/gitlabtest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

func openRepository(job *testenv.Env) codehost.Repository {
	pipeline, err := gitlab.ReadPipeline(job.GetVariable)
	require.NoError(job, err)
	clone := vfs.Disk{WorkingDirectory: job.Directory}.OpenHistory()
	job.Cleanup(func() { _ = clone.Close() }) // the end of the test's context has stopped git
	endpoint := codehost.Endpoint{API: job.GetVariable("CI_API_V4_URL")}
	repository, err := gitlab.OpenRepository(endpoint, gitlabtest.Token, pipeline, clone)
	require.NoError(job, err)
	return repository
}

func TestRepository_MeetsContract(t *testing.T) {
	t.Parallel()
	codehosttest.RunContract(t, func(local *testenv.Env) codehosttest.Fixture {
		fake := gitlabtest.StartServer(local)
		var job *testenv.Env
		return codehosttest.Fixture{
			OpenChangeRequest: func(head string) {
				fake.SetHead(head)
				job = fake.NewJob(head)
			},
			SetLabels:      func(labels ...string) { fake.SetLabels(codehosttest.Writer, labels...) },
			AddComment:     fake.AddNote,
			OpenRepository: func() codehost.Repository { return openRepository(job) },
		}
	})
}

func TestNote_HasNoQuickAction(t *testing.T) {
	t.Parallel()
	fake := gitlabtest.StartServer(testenv.NewRepository(t, nil))
	head := fake.RunGit("rev-parse", "HEAD")
	fake.SetHead(head)
	repository := openRepository(fake.NewJob(head))
	const body = "/merge\n```\n/dc1/vm\n```\n\r/approve\r\na /close"
	expectedNotes := []string{" /merge\n```\n /dc1/vm\n```\n /approve\na /close"}
	require.NoError(t, repository.CreateComment(t.Context(), 1, body))
	assert.Equal(t, expectedNotes, fake.ListNotes())
	require.NoError(t, repository.UpdateComment(t.Context(), 1, codehost.Comment{ID: 1, Body: body}))
	assert.Equal(t, expectedNotes, fake.ListNotes())
}
