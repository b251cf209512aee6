// Package githubtest provides a fake GitHub Enterprise Server for one repository, backed by real git history.
package githubtest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
)

// The fake serves the repository RepositoryName at the API path RepositoryPath.
const (
	RepositoryName = "acme/fleet"
	RepositoryPath = "/repos/" + RepositoryName
)

// These tokens are valid in every fake.
const (
	// ActionsToken can write comments and check runs.
	ActionsToken = "actions"
	// PersonalToken belongs to Collaborator. It can write comments and commit statuses, but no check runs.
	PersonalToken = "personal"
	// ReadOnlyToken has the account of ActionsToken and no write permission.
	ReadOnlyToken = "read-only"
)

// Collaborator is the only user with write access.
const Collaborator = codehosttest.Writer

// FakeGitHub serves the git repository of Env on loopback addresses.
type FakeGitHub struct {
	*testenv.Env
	// MaxTreeEntries is the size at which a tree is truncated. It must be set before the first request.
	MaxTreeEntries int

	apiServer, archiveServer *httptest.Server

	mutex            sync.Mutex
	pulls            map[int]*pullRequest
	checkRuns        []*checkRun
	statusesByCommit map[string][]*github.RepoStatus
	accountsByToken  map[string]*account
	lastID           int64
	requests, writes []string
	faults           []*Fault
}

type pullRequest struct {
	head, base string
	// stackBase is the base of the stack, if the pull request is in one.
	stackBase      string
	isClosed       bool
	labels         []string
	events         []*github.IssueEvent
	comments       []*github.IssueComment
	reviewComments []*github.PullRequestComment
}

type checkRun struct {
	github.CheckRun
	annotations []*github.CheckRunAnnotation
}

type account struct {
	user                       *github.User
	canComment, canWriteChecks bool
}

func newUser(login string, id int64, userType string) *github.User {
	return &github.User{Login: &login, ID: &id, Type: &userType}
}

var (
	appUser   = newUser("vzone[bot]", 3, "Bot")
	getAppKey = sync.OnceValue(func() *rsa.PrivateKey {
		key, _ := rsa.GenerateKey(rand.Reader, 2048) // the key size is valid
		return key
	})
)

// GetAppKeyPEM returns the private key of the App that is installed on the repository.
func GetAppKeyPEM() string {
	block := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(getAppKey())}
	return string(pem.EncodeToMemory(block))
}

// StartServer serves repository, which must have the branch main, until the end of its test.
func StartServer(repository *testenv.Env) *FakeGitHub {
	actionsUser := newUser("github-actions[bot]", 2, "Bot")
	f := &FakeGitHub{
		Env:              repository,
		MaxTreeEntries:   100_000,
		pulls:            map[int]*pullRequest{},
		statusesByCommit: map[string][]*github.RepoStatus{},
		accountsByToken: map[string]*account{
			ActionsToken:  {user: actionsUser, canComment: true, canWriteChecks: true},
			PersonalToken: {user: newUser(Collaborator, 1, "User"), canComment: true},
			ReadOnlyToken: {user: actionsUser},
		},
	}
	mux := http.NewServeMux()
	f.addGitRoutes(mux)
	f.addPullRoutes(mux)
	f.addAppRoutes(mux)
	f.addWriteRoutes(mux)
	f.apiServer = httptest.NewServer(f.newAPIHandler(mux))
	f.archiveServer = httptest.NewServer(http.HandlerFunc(f.serveArchive))
	f.Cleanup(f.apiServer.Close)
	f.Cleanup(f.archiveServer.Close)
	return f
}

// GetAPIURL returns the URL of the REST API.
func (f *FakeGitHub) GetAPIURL() string { return f.apiServer.URL + apiPathPrefix }

// OpenPullRequest commits changedFiles to a new branch from main, opens pull request number, and returns its head.
func (f *FakeGitHub) OpenPullRequest(number int, changedFiles testenv.Files) string {
	f.RunGit("checkout", "-q", "-b", fmt.Sprint("pr-", number), "main")
	head := f.CommitFiles(changedFiles)
	f.AddPullRequest(number, "main", head)
	return head
}

// AddPullRequest opens pull request number from the commit head to the branch base.
func (f *FakeGitHub) AddPullRequest(number int, base, head string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.pulls[number] = &pullRequest{base: base, head: head}
}

// SetBase retargets pull request number. stackBase is "" unless it is in a stack.
func (f *FakeGitHub) SetBase(number int, base, stackBase string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.pulls[number].base = base
	f.pulls[number].stackBase = stackBase
}

// ClosePullRequest closes pull request number.
func (f *FakeGitHub) ClosePullRequest(number int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.pulls[number].isClosed = true
}

// PushFiles commits changedFiles to the branch of pull request number.
func (f *FakeGitHub) PushFiles(number int, changedFiles testenv.Files) {
	f.RunGit("checkout", "-q", fmt.Sprint("pr-", number))
	f.SetHead(number, f.CommitFiles(changedFiles))
}

// CommitToMain commits changedFiles to the base branch, and returns the commit.
func (f *FakeGitHub) CommitToMain(changedFiles testenv.Files) string {
	f.RunGit("checkout", "-q", "main")
	return f.CommitFiles(changedFiles)
}

// SetHead makes commit the head of pull request number.
func (f *FakeGitHub) SetHead(number int, commit string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.pulls[number].head = commit
}

// SetLabels removes all labels of pull request number, and then adds labels, as the user login.
func (f *FakeGitHub) SetLabels(number int, login string, labels ...string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	pull := f.pulls[number]
	addEvents := func(eventType string) {
		for _, label := range pull.labels {
			pull.events = append(pull.events, &github.IssueEvent{
				ID: f.allocateID(), Event: &eventType, Actor: &github.User{Login: &login}, Label: &github.Label{Name: &label},
			})
		}
	}
	addEvents("unlabeled")
	pull.labels = labels
	addEvents("labeled")
}

// AddComment adds a comment by the account of token to pull request number.
func (f *FakeGitHub) AddComment(number int, token, body string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	comment := &github.IssueComment{ID: f.allocateID(), User: f.accountsByToken[token].user, Body: &body}
	f.pulls[number].comments = append(f.pulls[number].comments, comment)
}

// ExpireTokens invalidates the installation tokens that the App has created so far.
func (f *FakeGitHub) ExpireTokens() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	maps.DeleteFunc(f.accountsByToken, func(_ string, a *account) bool { return a.user == appUser })
}

// DrainRequests returns "METHOD PATH" for all requests, and for the accepted writes, since the previous call. The paths
// of writes are relative to RepositoryPath.
func (f *FakeGitHub) DrainRequests() (requests, writes []string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	requests, writes = f.requests, f.writes
	f.requests, f.writes = nil, nil
	return requests, writes
}

// CommitState is a copy of the checks of one commit.
type CommitState struct {
	CheckRunCount int
	// These fields describe the latest check run. Conclusion is "" while it is in progress.
	Conclusion, Title, Summary, ExternalID string
	AnnotationTitles                       []string
	// AnnotationMessages has the same order as AnnotationTitles.
	AnnotationMessages []string
	// StatusStates contains the state of each commit status.
	StatusStates []string
}

// PullState is a copy of the comments of a pull request and of the checks of its head.
type PullState struct {
	CommitState
	Head           string
	Comments       []string
	ReviewComments []ReviewComment
}

// ReviewComment is a comment on a range of lines that ends at Line.
type ReviewComment struct {
	Line int
	Body string
}

// GetCommitState returns the current state of commit.
func (f *FakeGitHub) GetCommitState(commit string) CommitState {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.copyCommitState(commit)
}

func (f *FakeGitHub) copyCommitState(commit string) (state CommitState) {
	for _, status := range f.statusesByCommit[commit] {
		state.StatusStates = append(state.StatusStates, status.GetState())
	}
	runs := f.listCheckRuns(commit)
	state.CheckRunCount = len(runs)
	if len(runs) == 0 {
		return state
	}
	latestRun := runs[len(runs)-1]
	state.Conclusion = latestRun.GetConclusion()
	state.Title = latestRun.GetOutput().GetTitle()
	state.Summary = latestRun.GetOutput().GetSummary()
	state.ExternalID = latestRun.GetExternalID()
	for _, annotation := range latestRun.annotations {
		state.AnnotationTitles = append(state.AnnotationTitles, annotation.GetTitle())
		state.AnnotationMessages = append(state.AnnotationMessages, annotation.GetMessage())
	}
	return state
}

// GetPullState returns the current state of pull request number.
func (f *FakeGitHub) GetPullState(number int) PullState {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	pull := f.pulls[number]
	state := PullState{CommitState: f.copyCommitState(pull.head), Head: pull.head}
	for _, comment := range pull.comments {
		state.Comments = append(state.Comments, comment.GetBody())
	}
	for _, comment := range pull.reviewComments {
		state.ReviewComments = append(state.ReviewComments, ReviewComment{comment.GetLine(), comment.GetBody()})
	}
	return state
}
