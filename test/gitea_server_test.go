//go:build e2e && unix

package test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
)

const (
	giteaAdmin    = "operator"
	giteaBot      = "prbot"
	giteaPassword = "example-password"
	giteaRepo     = "acme/fleet"
	giteaRepoPath = "/repos/" + giteaRepo
	// nobodyID is the user and group that Gitea runs as if the test runs as root, which Gitea rejects.
	nobodyID = 65534
)

const giteaConfigFormat = `RUN_MODE = prod
WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = %[1]s/data/gitea.db
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Warn
`

// giteaServer is a real Gitea with the repository giteaRepo. Env is the local repository that pushes to it.
type giteaServer struct {
	*testenv.Env
	url, directory, program string
	tokensByUser            map[string]string
}

type jsonObject = map[string]any

// startGitea returns a server on which giteaBot is an administrator of the repository, which has no branch yet.
func startGitea(local *testenv.Env) *giteaServer {
	port := findFreePort(local.T)
	g := &giteaServer{Env: local, url: fmt.Sprint("http://127.0.0.1:", port), tokensByUser: map[string]string{}}
	g.createDirectory(port)
	g.runAdminCommand("migrate")
	g.createUser(giteaAdmin, "all", "--admin")
	g.createUser(giteaBot, "write:repository,write:issue,read:user,read:organization")
	g.createUser(codehosttest.Writer, "all")
	g.createUser(codehosttest.Reader, "all")
	process := g.newCommand("web")
	require.NoError(g, process.Start())
	g.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	require.Eventually(g, func() bool {
		response, err := http.Get(g.url + "/api/healthz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, 2*time.Minute, 100*time.Millisecond, "Gitea did not start")
	g.callAPI(giteaAdmin, "POST", "/orgs", jsonObject{"username": "acme"}, nil)
	g.callAPI(giteaAdmin, "POST", "/orgs/acme/repos", jsonObject{"name": "fleet", "private": true, "default_branch": "main"}, nil)
	for user, permission := range map[string]string{giteaBot: "admin", codehosttest.Writer: "write", codehosttest.Reader: "read"} {
		g.callAPI(giteaAdmin, "PUT", giteaRepoPath+"/collaborators/"+user, jsonObject{"permission": permission}, nil)
	}
	return g
}

// createDirectory also copies the program, because another user may not be able to reach the test's directories.
func (g *giteaServer) createDirectory(port int) {
	installedProgram, err := exec.LookPath("gitea")
	require.NoError(g, err)
	g.directory, err = os.MkdirTemp("", "gitea")
	require.NoError(g, err)
	g.Cleanup(func() { _ = os.RemoveAll(g.directory) })
	g.program = filepath.Join(g.directory, "gitea")
	require.NoError(g, os.WriteFile(g.program, []byte(testenv.ReadFile(g, installedProgram)), 0o755))
	configPath := filepath.Join(g.directory, "app.ini")
	require.NoError(g, os.WriteFile(configPath, fmt.Appendf(nil, giteaConfigFormat, g.directory, port), 0o600))
	if os.Geteuid() == 0 {
		require.NoError(g, os.Chown(g.directory, nobodyID, nobodyID))
		require.NoError(g, os.Chown(configPath, nobodyID, nobodyID))
	}
}

func (g *giteaServer) newCommand(args ...string) *exec.Cmd {
	command := exec.Command(g.program, append([]string{"-c", filepath.Join(g.directory, "app.ini")}, args...)...)
	command.Dir = g.directory
	command.Env = []string{"HOME=" + g.directory, "PATH=" + os.Getenv("PATH")}
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobodyID, Gid: nobodyID}}
	}
	return command
}

func (g *giteaServer) runAdminCommand(args ...string) string {
	output, err := g.newCommand(args...).CombinedOutput()
	require.NoError(g, err, string(output))
	return string(output)
}

func (g *giteaServer) createUser(name, scopes string, flags ...string) {
	output := g.runAdminCommand(append([]string{
		"admin", "user", "create", "--username", name, "--password", giteaPassword, "--email", name + "@example.com",
		"--must-change-password=false", "--access-token", "--access-token-scopes", scopes,
	}, flags...)...)
	words := strings.Fields(output)
	g.tokensByUser[name] = words[len(words)-1]
}

func (g *giteaServer) getAPIURL() string { return g.url + "/api/v1" }

func (g *giteaServer) sendRequest(user, method, path string, payload any) (statusCode int, body []byte) {
	encodedPayload, err := json.Marshal(payload)
	require.NoError(g, err)
	request, err := http.NewRequestWithContext(g.Context(), method, g.getAPIURL()+path, bytes.NewReader(encodedPayload))
	require.NoError(g, err)
	request.Header.Set("Authorization", "Bearer "+g.tokensByUser[user])
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	require.NoError(g, err)
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(response.Body)
	require.NoError(g, err)
	return response.StatusCode, body
}

// callAPI requires that the request succeeds, and decodes the response into result unless that is nil.
func (g *giteaServer) callAPI(user, method, path string, payload, result any) {
	g.Helper()
	statusCode, body := g.sendRequest(user, method, path, payload)
	require.Less(g, statusCode, http.StatusMultipleChoices, "%s %s: %s", method, path, body)
	if result != nil {
		require.NoError(g, json.Unmarshal(body, result))
	}
}

// pushBranch pushes commit to branch of the repository fullName, as user, and waits until Gitea has processed that.
func (g *giteaServer) pushBranch(user, fullName, commit, branch string) {
	remote := strings.Replace(g.url, "://", "://"+user+":"+g.tokensByUser[user]+"@", 1) + "/" + fullName + ".git"
	g.RunGit("push", "-q", remote, commit+":refs/heads/"+branch)
	commitID := g.RunGit("rev-parse", commit)
	require.Eventually(g, func() bool {
		_, body := g.sendRequest(user, "GET", "/repos/"+fullName+"/branches/"+branch, nil)
		return bytes.Contains(body, []byte(commitID))
	}, time.Minute, 100*time.Millisecond)
}

// openPullRequest opens a pull request from head, which is a branch or OWNER:BRANCH, to main.
func (g *giteaServer) openPullRequest(user, head string) (number int) {
	var pull struct{ Number int }
	g.callAPI(user, "POST", giteaRepoPath+"/pulls", jsonObject{"head": head, "base": "main", "title": "Change"}, &pull)
	return pull.Number
}

func (g *giteaServer) setLabels(number int, names ...string) {
	var existing []struct{ Name string }
	g.callAPI(giteaAdmin, "GET", giteaRepoPath+"/labels", nil, &existing)
	for _, name := range names {
		if !slices.Contains(existing, struct{ Name string }{name}) {
			g.callAPI(giteaAdmin, "POST", giteaRepoPath+"/labels", jsonObject{"name": name, "color": "ffffff"}, nil)
		}
	}
	path := fmt.Sprintf("%s/issues/%d/labels", giteaRepoPath, number)
	g.callAPI(codehosttest.Writer, "PUT", path, jsonObject{"labels": append([]string{}, names...)}, nil)
}

func (g *giteaServer) addComment(user string, number int, body string) {
	g.callAPI(user, "POST", fmt.Sprintf("%s/issues/%d/comments", giteaRepoPath, number), jsonObject{"body": body}, nil)
}

type giteaComment struct {
	ID   int
	Body string
}

// listBodies returns the bodies of the comments at path, which is relative to the repository.
func (g *giteaServer) listBodies(path string) (bodies []string) {
	var comments []giteaComment
	g.callAPI(giteaAdmin, "GET", giteaRepoPath+path, nil, &comments)
	for _, comment := range comments {
		bodies = append(bodies, comment.Body)
	}
	return bodies
}

func (g *giteaServer) listReviewComments(number int) (bodies []string) {
	var reviews []giteaComment
	g.callAPI(giteaAdmin, "GET", fmt.Sprintf("%s/pulls/%d/reviews", giteaRepoPath, number), nil, &reviews)
	for _, review := range reviews {
		bodies = append(bodies, g.listBodies(fmt.Sprintf("/pulls/%d/reviews/%d/comments", number, review.ID))...)
	}
	return bodies
}

// listStates returns the states of all statuses of commit, oldest first.
func (g *giteaServer) listStates(commit string) (states []string) {
	var statuses []struct{ Status string }
	g.callAPI(giteaAdmin, "GET", giteaRepoPath+"/commits/"+commit+"/statuses?sort=highestindex", nil, &statuses)
	for _, status := range statuses {
		states = append(states, status.Status)
	}
	return states
}

// mergePullRequest returns the response, once Gitea has decided whether the pull request can be merged.
func (g *giteaServer) mergePullRequest(number int) (statusCode int, message string) {
	require.Eventually(g, func() bool {
		path := fmt.Sprintf("%s/pulls/%d/merge", giteaRepoPath, number)
		var body []byte
		statusCode, body = g.sendRequest(codehosttest.Writer, "POST", path, jsonObject{"Do": "merge"})
		message = string(body)
		return !strings.Contains(message, "try again later")
	}, time.Minute, 200*time.Millisecond)
	return statusCode, message
}
