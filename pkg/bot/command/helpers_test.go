package command_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/bot/command"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

var (
	undefinedZoneCluster   = misspellZone(hive.Sample)
	misspelledFieldCluster = strings.Replace(hive.Sample, "coresPerSocket", "coresPersocket", 1)
)

// misspellZone makes cluster trigger pool-zone-undefined, with a suggested fix.
func misspellZone(cluster string) string {
	return strings.Replace(cluster, "fd-a, fd-b]", "fd-a, fd-bb]", 1)
}

func newResizedCluster(replicaCount int) testenv.Files {
	cluster := strings.Replace(hive.Sample, "replicas: 4", fmt.Sprint("replicas: ", replicaCount), 1)
	return testenv.Files{"prod.yaml": cluster}
}

// startGitHub returns a fake GitHub whose branch main contains files.
func startGitHub(t *testing.T, files testenv.Files) *githubtest.FakeGitHub {
	return githubtest.StartServer(testenv.NewRepository(t, files))
}

// newReviewEnv returns an empty directory, because a review needs no checkout, with the variables for fake and token.
func newReviewEnv(fake *githubtest.FakeGitHub, token string) *testenv.Env {
	env := testenv.New(fake.T, nil)
	env.Variables = append(env.Variables, "GITHUB_TOKEN="+token, "GITHUB_API_URL="+fake.GetAPIURL())
	return env
}

// newActionsEnv returns the environment of a workflow step that an event with payload triggered.
func newActionsEnv(fake *githubtest.FakeGitHub, token, eventType, payload string) *testenv.Env {
	env := newReviewEnv(fake, token)
	env.Variables = append(env.Variables, "GITHUB_ACTIONS=true", "GITHUB_REPOSITORY="+githubtest.RepositoryName,
		"GITHUB_EVENT_NAME="+eventType, "GITHUB_EVENT_PATH=event.json", "GITHUB_STEP_SUMMARY=summary.md")
	env.WriteFiles(testenv.Files{"event.json": payload})
	return env
}

// formatOpenedEvent returns the payload for the opening of pull request 1 with head.
func formatOpenedEvent(head string) string {
	return fmt.Sprintf(`{"action": "opened", "pull_request": {"number": 1, "head": {"sha": %q}}}`, head)
}

// runBot runs prbot in process, requires that it exits with expectedStatus, and returns its standard output.
func runBot(env *testenv.Env, expectedStatus int, args ...string) string {
	env.Helper()
	return runBotWithStderr(env, expectedStatus, args...).Stdout
}

func runBotWithStderr(env *testenv.Env, expectedStatus int, args ...string) testenv.Outcome {
	env.Helper()
	var stdout, stderr strings.Builder
	streams := command.Streams{In: strings.NewReader(env.Stdin), Out: &stdout, ErrOut: &stderr}
	disk := vfs.Disk{WorkingDirectory: env.Directory}
	status := command.Run(env.Context(), append([]string{"prbot"}, args...), streams, disk, env.GetVariable)
	require.Equal(env, expectedStatus, status, "%s%s", &stdout, &stderr)
	return testenv.Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}
}

// runReview is runBot for a review of pull request number with the token of GitHub Actions.
func runReview(fake *githubtest.FakeGitHub, expectedStatus, number int, flags ...string) string {
	fake.Helper()
	args := append([]string{"review", "--repo", githubtest.RepositoryName, "--pr", strconv.Itoa(number)}, flags...)
	return runBot(newReviewEnv(fake, githubtest.ActionsToken), expectedStatus, args...)
}
