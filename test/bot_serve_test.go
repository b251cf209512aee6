package test

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

const webhookSecret = "webhook-s3cret"

// botServer is a running prbot serve.
type botServer struct {
	*testing.T
	process *exec.Cmd
	url     string
	// log is complete after stopProcess.
	log       bytes.Buffer
	logReader sync.WaitGroup
}

// startFakeGitHub returns a fake GitHub whose branch main contains one valid cluster.
func startFakeGitHub(t *testing.T) *githubtest.FakeGitHub {
	return githubtest.StartServer(newProcessRepository(t, testenv.Files{"prod.yaml": hive.Sample}))
}

// newClusterChange returns the cluster of startFakeGitHub with oldText replaced by newText.
func newClusterChange(t *testing.T, oldText, newText string) testenv.Files {
	return testenv.Files{"prod.yaml": testenv.ReplaceText(t, hive.Sample, oldText, newText)}
}

// newServeEnv returns an environment with all variables of prbot serve except the webhook secret.
func newServeEnv(fake *githubtest.FakeGitHub) *testenv.Env {
	env := newProcessEnv(fake.T, testenv.Files{"key.pem": githubtest.GetAppKeyPEM()})
	env.Variables = append(env.Variables, "GITHUB_API_URL="+fake.GetAPIURL(),
		"PRBOT_APP_ID=1", "PRBOT_PRIVATE_KEY_FILE=key.pem", "TMPDIR="+fake.TempDir())
	return env
}

func startBotServer(fake *githubtest.FakeGitHub, flags ...string) *botServer {
	return startServeProcess(newServeEnv(fake), flags...)
}

func startServeProcess(env *testenv.Env, flags ...string) *botServer {
	env.Variables = append(env.Variables, "PRBOT_WEBHOOK_SECRET="+webhookSecret)
	args := append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)
	server := &botServer{T: env.T, process: env.NewCommand(getProgramPath("prbot"), args...)}
	stderr, err := server.process.StderrPipe()
	require.NoError(env, err)
	require.NoError(env, server.process.Start())
	env.Cleanup(func() { server.stopProcess(syscall.SIGKILL) })
	lines := bufio.NewReader(stderr)
	for server.url == "" {
		line, err := lines.ReadBytes('\n')
		var entry struct{ Address string }
		require.NoError(env, errors.Join(err, json.Unmarshal(line, &entry)), string(line))
		if entry.Address != "" {
			server.url = "http://" + entry.Address
		}
	}
	server.logReader.Go(func() { _, _ = server.log.ReadFrom(lines) })
	return server
}

func (s *botServer) stopProcess(signal syscall.Signal) (status int) {
	_ = s.process.Process.Signal(signal)
	s.logReader.Wait()
	_ = s.process.Wait()
	return s.process.ProcessState.ExitCode()
}

func (s *botServer) postWebhook(eventType, secret string, payload []byte) (status int) {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(payload)
	body := bytes.NewReader(payload)
	request, err := http.NewRequestWithContext(s.Context(), http.MethodPost, s.url+"/webhook", body)
	require.NoError(s, err)
	request.Header.Set("X-GitHub-Event", eventType)
	if secret != "" {
		request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(s, err)
	require.NoError(s, response.Body.Close())
	return response.StatusCode
}

// sendEvent sends a signed event. fieldsFormat and args produce its top-level JSON fields.
func (s *botServer) sendEvent(eventType, fieldsFormat string, args ...any) (status int) {
	const commonFields = `"repository": {"full_name": "acme/fleet"}, "installation": {"id": 7}, `
	return s.postWebhook(eventType, webhookSecret, fmt.Appendf(nil, "{"+commonFields+fieldsFormat+"}", args...))
}

func (s *botServer) sendPushEvent(number int) {
	status := s.sendEvent("pull_request",
		`"action": "synchronize", "pull_request": {"number": %d, "head": {"sha": "stale"}}`, number)
	// If the queue is full, a resync finds the pull request.
	assert.Contains(s, []int{http.StatusAccepted, http.StatusServiceUnavailable}, status)
}

func (s *botServer) readMetric(name string) float64 {
	response, err := http.Get(s.url + "/metrics")
	require.NoError(s, err)
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (.*)$`).FindSubmatch(text)
	if match == nil {
		return 0
	}
	value, _ := strconv.ParseFloat(string(match[1]), 64)
	return value
}

func (s *botServer) waitUntil(description string, isSatisfied func() bool) {
	s.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !isSatisfied(); time.Sleep(20 * time.Millisecond) {
		require.True(s, time.Now().Before(deadline), "timeout while waiting for "+description)
	}
}

func (s *botServer) waitForEmptyQueue() {
	s.Helper()
	s.waitUntil("an empty queue", func() bool {
		return s.readMetric(`prbot_sweeps_total{result="done"}`) > 0 &&
			s.readMetric("prbot_reviews_unfinished") == 0
	})
}

func TestServe_RequiresSecretAndSignature(t *testing.T) {
	t.Parallel()
	fake := startFakeGitHub(t)
	outcome := newServeEnv(fake).RunCommand(getProgramPath("prbot"), "serve", "--listen", "127.0.0.1:0")
	assert.Equal(t, 2, outcome.Status)
	assert.Contains(t, outcome.Stderr, "PRBOT_WEBHOOK_SECRET")
	server := startBotServer(fake, "--repo", "acme/fleet")
	assert.Equal(t, http.StatusUnauthorized, server.postWebhook("ping", "", []byte("{}")))
	assert.Equal(t, http.StatusUnauthorized, server.postWebhook("ping", "incorrect", []byte("{}")))
	assert.Equal(t, http.StatusOK, server.postWebhook("ping", webhookSecret, []byte("{}")))
	assert.Equal(t, http.StatusOK, server.postWebhook("unknown_event", webhookSecret, []byte("{}")))
	assert.Equal(t, http.StatusBadRequest, server.postWebhook("pull_request", webhookSecret, []byte("{")))
	const otherRepositoryEvent = `{"action": "opened", "pull_request": {"number": 1},
		"repository": {"full_name": "other/repo"}}`
	assert.Equal(t, http.StatusOK, server.postWebhook("pull_request", webhookSecret, []byte(otherRepositoryEvent)))

	connection, err := net.Dial("tcp", strings.TrimPrefix(server.url, "http://"))
	require.NoError(t, err)
	defer func() { _ = connection.Close() }()
	_, _ = fmt.Fprint(connection, "POST /webhook HTTP/1.1\r\nHost: x\r\n"+
		"X-Hub-Signature-256: sha256=00\r\nContent-Length: 30000000\r\n\r\n")
	line, _ := bufio.NewReader(connection).ReadString('\n')
	assert.Contains(t, line, "413")
	assert.Zero(t, server.stopProcess(syscall.SIGTERM))
}

func TestServe_RerunsOnRequest(t *testing.T) {
	t.Parallel()
	fake := startFakeGitHub(t)
	head := fake.OpenPullRequest(1, newClusterChange(t, "fd-b]", "fd-bb]"))
	server := startBotServer(fake)
	sendComment := func(user, text string) {
		server.sendEvent("issue_comment", `"action": "created", "issue": {"number": 1, "pull_request": {}},
			"comment": {"body": %q, "user": {"login": %q}}`, text, user)
	}
	for _, step := range []struct {
		sendEvents       func()
		expectedRunCount int
	}{
		{func() {}, 1},
		{func() {
			fake.ExpireTokens()
			server.sendPushEvent(1)
			server.sendPushEvent(1)
		}, 1},
		{func() {
			sendComment("outsider", "/retest")
			sendComment(githubtest.Collaborator, "no /retest please")
		}, 1},
		{func() { sendComment(githubtest.Collaborator, "/retest\r\nthanks") }, 2},
		{func() { sendComment(githubtest.Collaborator, "/vzone") }, 3},
		{func() {
			server.sendEvent("check_run", `"action": "rerequested", "check_run": {"external_id": %q}`,
				fake.GetCommitState(head).ExternalID)
		}, 4},
		{func() {
			server.sendEvent("check_suite", `"action": "rerequested", "check_suite": {"head_sha": %q}`, head)
		}, 5},
	} {
		step.sendEvents()
		server.waitForEmptyQueue()
		require.Equal(t, step.expectedRunCount, fake.GetPullState(1).CheckRunCount)
		require.Len(t, fake.GetPullState(1).Comments, 1)
	}
	assert.Zero(t, server.stopProcess(syscall.SIGTERM))
	assert.Contains(t, server.log.String(), `"result":"failed"`)
	assert.NotRegexp(t, "ghs_|s3cret|example-password|PRIVATE KEY", server.log.String())
}

func TestServe_RetriesAfterTokenExpiry(t *testing.T) {
	t.Parallel()
	fake := startFakeGitHub(t)
	fake.OpenPullRequest(1, newClusterChange(t, "fd-b]", "fd-bb]"))
	interceptRequest := func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		fake.ExpireTokens()
		next.ServeHTTP(w, r)
	}
	fake.InjectFault(githubtest.NewFault("/git/trees", 1, interceptRequest))
	server := startBotServer(fake)
	server.waitUntil("the comment", func() bool { return len(fake.GetPullState(1).Comments) == 1 })
}

func TestServe_FinishesReviewBeforeShutdown(t *testing.T) {
	t.Parallel()
	fake := startFakeGitHub(t)
	fake.OpenPullRequest(1, newClusterChange(t, "fd-b]", "fd-bb]"))
	requestStarted, resumeRequest := make(chan struct{}), make(chan struct{})
	interceptRequest := func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		close(requestStarted)
		<-resumeRequest
		next.ServeHTTP(w, r)
	}
	fake.InjectFault(githubtest.NewFault("/graphql", 1, interceptRequest))
	server := startBotServer(fake)
	<-requestStarted
	time.AfterFunc(200*time.Millisecond, func() { close(resumeRequest) })
	assert.Zero(t, server.stopProcess(syscall.SIGTERM))
	assert.Equal(t, "failure", fake.GetPullState(1).Conclusion)
}

func TestServe_MemoryLimitFailsOnlyOneReview(t *testing.T) {
	t.Parallel()
	fake := startFakeGitHub(t)
	largePool := "apiVersion: hive.openshift.io/v1\nkind: MachinePool\nspec: [" + strings.Repeat("a,", 450_000) + "]\n"
	fake.OpenPullRequest(1, testenv.Files{"big.yaml": largePool})
	fake.OpenPullRequest(2, newClusterChange(t, "replicas: 4", "replicas: 6"))
	startBotServer(fake, "--review-memory", "40").waitForEmptyQueue()
	assert.Equal(t, "failure", fake.GetPullState(1).Conclusion)
	assert.Contains(t, fake.GetPullState(1).Summary, "more than 40 MiB")
	assert.Equal(t, "success", fake.GetPullState(2).Conclusion)
}

var burstSize = flag.Int("pulls", 12, "the number of pull requests in the burst, with five deliveries each")

func TestServe_BurstWithKillEndsWithOneCurrentCommentEach(t *testing.T) {
	t.Parallel()
	pullCount := *burstSize
	fake := startFakeGitHub(t)
	random := rand.New(rand.NewPCG(5, 6))
	newResizedCluster := func(replicaCount int) testenv.Files {
		return newClusterChange(t, "replicas: 4", fmt.Sprint("replicas: ", replicaCount))
	}
	server := startBotServer(fake, "--queue-size", fmt.Sprint(pullCount/2))
	server.waitForEmptyQueue()
	for number := 1; number <= pullCount; number++ {
		fake.OpenPullRequest(number, newResizedCluster(10+number))
	}
	var residentMiB []float64
	for i, deliveryIndex := range random.Perm(5 * pullCount) {
		number := deliveryIndex%pullCount + 1
		if i%5 == 0 {
			fake.PushFiles(number, newResizedCluster(1000+i))
		}
		server.sendPushEvent(number)
		if i == 5*pullCount/2 {
			server.stopProcess(syscall.SIGKILL)
			server = startBotServer(fake, "--queue-size", fmt.Sprint(pullCount/2))
		}
		if i%pullCount == 0 {
			residentMiB = append(residentMiB, server.readMetric("process_resident_memory_bytes")/(1<<20))
		}
	}
	server.waitUntil("every head to be reviewed", func() bool {
		for number := 1; number <= pullCount; number++ {
			if fake.GetPullState(number).CheckRunCount == 0 {
				return false
			}
		}
		return true
	})
	server.waitForEmptyQueue()
	t.Logf("resident MiB: %.0f", append(residentMiB, server.readMetric("process_resident_memory_bytes")/(1<<20)))
	for number := 1; number <= pullCount; number++ {
		state := fake.GetPullState(number)
		require.Len(t, state.Comments, 1)
		assert.Contains(t, state.Comments[0], state.Head)
		assert.Equal(t, "success", state.Conclusion)
	}
}
