//go:build unix

package test

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
)

const (
	releaseTag       = "v1.2.3"
	releaseDirectory = "releases/download/" + releaseTag + "/"
	releaseArchive   = "prbot_" + releaseTag + "_linux_amd64.tar.gz"
)

type actionStep struct {
	ID, If, Uses, Run string
	Env               map[string]string
}

// actionJob runs the steps of action.yml as a runner does. Like an Enterprise Server, its GitHub and its mirror of the
// releases have a private CA.
type actionJob struct {
	*testenv.Env
	github *githubtest.FakeGitHub
	// releases is the repository of the action, whose directory is served as it is.
	releases            *testenv.Env
	releaseRequestCount atomic.Int64
	// contextValues has the value of each expression.
	contextValues map[string]string
	usedActions   []string
}

// formatProgramStub returns a script that identifies itself as source, and then runs the real prbot.
func formatProgramStub(source string) string {
	return fmt.Sprintf("#!/bin/sh\necho 'prbot from %s' >&2\nexec '%s' \"$@\"\n", source, getProgramPath("prbot"))
}

func (j *actionJob) writeProgram(name, script string) {
	j.WriteFiles(testenv.Files{"bin/" + name: script})
	require.NoError(j, os.Chmod(j.GetPath("bin/"+name), 0o755))
}

// publishRelease tags the first commit of j.releases, and adds its archive.
func (j *actionJob) publishRelease() {
	j.releases.RunGit("tag", "-a", "-m", "release", releaseTag)
	j.releases.RunGit("tag", "-a", "-m", "major version", "v1")
	j.releases.CommitFiles(testenv.Files{"prbot": formatProgramStub("the release"), releaseDirectory + "checksums.txt": ""})
	j.releases.RunGit("update-server-info")
	require.NoError(j, os.Chmod(j.releases.GetPath("prbot"), 0o755))
	require.Zero(j, j.releases.RunCommand("tar", "-czf", releaseDirectory+releaseArchive, "prbot").Status)
	checksum := sha256.Sum256([]byte(j.releases.ReadFile(releaseDirectory + releaseArchive)))
	j.releases.WriteFiles(testenv.Files{
		releaseDirectory + "checksums.txt": fmt.Sprintf("00  other.tar.gz\n%x  %s\n", checksum, releaseArchive),
	})
	require.NoError(j, os.Symlink("../releases", j.releases.GetPath(".git/releases")))
}

func (j *actionJob) startTLSServer() *httptest.Server {
	apiURL, err := url.Parse(strings.TrimSuffix(j.github.GetAPIURL(), "/api/v3"))
	require.NoError(j, err)
	mux := http.NewServeMux()
	mux.Handle("/api/", httputil.NewSingleHostReverseProxy(apiURL))
	mux.HandleFunc("/vzone/", func(w http.ResponseWriter, r *http.Request) {
		j.releaseRequestCount.Add(1)
		http.StripPrefix("/vzone", http.FileServer(http.Dir(j.releases.GetPath(".git")))).ServeHTTP(w, r)
	})
	server := httptest.NewTLSServer(mux)
	j.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	j.WriteFiles(testenv.Files{"ca.pem": string(certificate)})
	for _, name := range []string{"SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"} {
		j.Variables = append(j.Variables, name+"="+j.GetPath("ca.pem"))
	}
	return server
}

// newActionJob returns a job for a pull request that fails its review.
func newActionJob(t *testing.T) *actionJob {
	j := &actionJob{Env: testenv.New(t, nil), github: startFakeGitHub(t), releases: testenv.NewRepository(t, nil)}
	j.github.OpenPullRequest(1, newClusterChange(t, "fd-b]", "fd-bb]"))
	j.publishRelease()
	server := j.startTLSServer()
	// A real build would take minutes.
	j.writeProgram("go", "#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done\ncp "+j.GetPath("bin/built")+" \"$2\"\n")
	j.writeProgram("built", formatProgramStub("source"))
	j.WriteFiles(testenv.Files{"event.json": `{"action": "opened", "pull_request": {"number": 1}}`})
	j.Variables = append(j.Variables, "PATH="+j.GetPath("bin")+":"+os.Getenv("PATH"),
		"GITHUB_ACTION_PATH="+testenv.GetProjectPath(t, "."), "GITHUB_API_URL="+server.URL+"/api/v3",
		"GITHUB_REPOSITORY="+githubtest.RepositoryName, "GITHUB_EVENT_NAME=pull_request_target",
		"GITHUB_EVENT_PATH=event.json", "GITHUB_OUTPUT="+j.GetPath("output"),
		"RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP="+t.TempDir())
	j.contextValues = map[string]string{
		"github.token": githubtest.ActionsToken, "github.action_ref": releaseTag, "inputs.repository-url": server.URL + "/vzone",
	}
	return j
}

var (
	expressionPattern = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)
	conditionPattern  = regexp.MustCompile(`^(\S+) == '(\w+)'$`)
)

func (j *actionJob) expandExpressions(text string) string {
	return expressionPattern.ReplaceAllStringFunc(text, func(expression string) string {
		return j.contextValues[expressionPattern.FindStringSubmatch(expression)[1]]
	})
}

// runSteps returns the output of the steps up to the first that fails, and the status of that.
func (j *actionJob) runSteps() (log string, status int) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []actionStep }
	}
	require.NoError(j, yaml.Unmarshal([]byte(testenv.ReadProjectFile(j, "action.yml")), &action))
	for name, input := range action.Inputs {
		if _, isSet := j.contextValues["inputs."+name]; !isSet {
			j.contextValues["inputs."+name] = j.expandExpressions(input.Default)
		}
	}
	for _, step := range action.Runs.Steps {
		outcome := j.runStep(step)
		log += outcome.Stdout + outcome.Stderr
		if outcome.Status != 0 {
			return log, outcome.Status
		}
	}
	return log, 0
}

func (j *actionJob) runStep(step actionStep) testenv.Outcome {
	if step.If != "" {
		match := conditionPattern.FindStringSubmatch(step.If)
		require.NotNil(j, match, "unsupported condition %q", step.If)
		if j.contextValues[match[1]] != match[2] {
			return testenv.Outcome{}
		}
	}
	if step.Uses != "" {
		j.usedActions = append(j.usedActions, step.Uses)
		return testenv.Outcome{}
	}
	require.NotContains(j, step.Run, "${{", "an expression in a script is code")
	env := *j.Env
	for name, value := range step.Env {
		env.Variables = append(env.Variables, name+"="+j.expandExpressions(value))
	}
	j.WriteFiles(testenv.Files{"output": ""})
	outcome := env.RunCommand("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	for line := range strings.Lines(j.ReadFile("output")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.contextValues["steps."+step.ID+".outputs."+name] = value
	}
	return outcome
}

func TestAction_BuildsOnlyRefWithoutRelease(t *testing.T) {
	t.Parallel()
	useRef := func(ref string) func(*actionJob) {
		return func(j *actionJob) { j.contextValues["github.action_ref"] = ref }
	}
	for name, test := range map[string]struct {
		prepareJob     func(*actionJob)
		expectedSource string
	}{
		"release tag":         {useRef(releaseTag), "the release"},
		"major version tag":   {useRef("v1"), "the release"},
		"commit of a release": {func(j *actionJob) { useRef(j.releases.RunGit("rev-parse", "main~"))(j) }, "the release"},
		"input version": {func(j *actionJob) {
			useRef("main")(j)
			j.contextValues["inputs.version"] = releaseTag
		}, "the release"},
		"unreleased branch":    {useRef("main"), "source"},
		"tag with no archives": {useRef("v9.9.9"), "source"},
		"local action":         {useRef(""), "source"},
		"input binary": {func(j *actionJob) {
			j.writeProgram("installed", formatProgramStub("the runner"))
			j.contextValues["inputs.binary"] = "installed"
		}, "the runner"},
		"same release on PATH": {func(j *actionJob) {
			printVersion := "[ \"$1\" = version ] && echo prbot " + releaseTag + " && exit\necho"
			j.writeProgram("prbot", testenv.ReplaceText(j, formatProgramStub("the runner"), "echo", printVersion))
		}, "the runner"},
		"other release on PATH": {func(j *actionJob) { j.writeProgram("prbot", formatProgramStub("the runner")) }, "the release"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job := newActionJob(t)
			test.prepareJob(job)
			log, status := job.runSteps()
			require.Equal(t, 1, status, log)
			assert.Contains(t, log, "prbot from "+test.expectedSource)
			assert.Equal(t, test.expectedSource == "source", len(job.usedActions) > 0)
			assert.Equal(t, test.expectedSource == "the runner", job.releaseRequestCount.Load() == 0 && len(job.usedActions) == 0)
			assert.Contains(t, job.github.GetPullState(1).Comments[0], "[pool-zone-undefined]")
		})
	}
}

func TestAction_RunsNothingUnverified(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		releaseFiles  testenv.Files
		contextValues map[string]string
		expectedError string
	}{
		"altered archive":  {testenv.Files{releaseDirectory + releaseArchive: "altered"}, nil, "The checksum of"},
		"unlisted archive": {testenv.Files{releaseDirectory + "checksums.txt": ""}, nil, "The checksum of"},
		"other checksum":   {nil, map[string]string{"inputs.sha256": "00"}, "The checksum of"},
		"unknown version":  {nil, map[string]string{"inputs.version": "v9.9.9"}, "There is no release archive"},
		"invalid version":  {nil, map[string]string{"inputs.version": "latest"}, "must have the format"},
		"unknown binary":   {nil, map[string]string{"inputs.binary": "absent"}, "names no program"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job := newActionJob(t)
			job.releases.WriteFiles(test.releaseFiles)
			maps.Copy(job.contextValues, test.contextValues)
			log, status := job.runSteps()
			assert.Equal(t, 2, status)
			assert.Contains(t, log, test.expectedError)
			assert.NotContains(t, log, "prbot from")
		})
	}
}

func TestAction_ChecksCommenterBeforeAnyWork(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		commenter, token, expectedText string
		expectedStatus                 int
	}{
		{codehosttest.Reader, githubtest.ActionsToken, "Only a collaborator", 0},
		{codehosttest.Writer, "revoked", "Cannot read the permission", 2},
		{codehosttest.Writer, githubtest.ActionsToken, "[pool-zone-undefined]", 1},
	} {
		job := newActionJob(t)
		job.Variables = append(job.Variables, "GITHUB_EVENT_NAME=issue_comment")
		job.WriteFiles(testenv.Files{"event.json": fmt.Sprintf(`{"action": "created", "issue": {"number": 1, "pull_request": {}},
			"comment": {"body": "/retest", "user": {"login": %q}}}`, test.commenter)})
		job.contextValues["github.event.comment.user.login"] = test.commenter
		job.contextValues["github.token"] = test.token
		log, status := job.runSteps()
		assert.Equal(t, test.expectedStatus, status, log)
		assert.Contains(t, log, test.expectedText)
		assert.Equal(t, test.expectedStatus == 1, job.releaseRequestCount.Load() > 0)
	}
}
