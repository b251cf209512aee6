// Package gitlabtest provides a fake GitLab with one merge request, and the clone and variables of its pipelines.
package gitlabtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
)

// Token is the only valid token. It belongs to the bot's account.
const Token = "glpat-example"

const (
	botID       = 1
	otherUserID = 2
	projectPath = "/api/v4/projects/42"
	requestPath = projectPath + "/merge_requests/1"
)

type jsonObject = map[string]any

type note struct {
	ID     int    `json:"id"`
	Body   string `json:"body"`
	Author struct {
		ID int `json:"id"`
	} `json:"author"`
}

// FakeGitLab serves merge request 1 of the git repository Env, whose target branch is main, on a loopback address.
type FakeGitLab struct {
	*testenv.Env
	server *httptest.Server

	mutex       sync.Mutex
	head        string
	labels      []string
	labelEvents []jsonObject
	notes       []*note
	lastNoteID  int
}

// StartServer serves repository until the end of its test, which fails if a note has a quick action.
func StartServer(repository *testenv.Env) *FakeGitLab {
	f := &FakeGitLab{Env: repository}
	mux := f.newRoutes()
	f.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if r.Header.Get("Authorization") != "Bearer "+Token {
			http.Error(w, `{"message": "401 Unauthorized"}`, http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	f.Cleanup(f.server.Close)
	return f
}

func (f *FakeGitLab) newRoutes() *http.ServeMux {
	members := []jsonObject{
		{"username": codehosttest.Writer, "access_level": 30}, {"username": codehosttest.Reader, "access_level": 20},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v4/user", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, jsonObject{"id": botID}) })
	mux.HandleFunc("GET "+projectPath+"/members/all", func(w http.ResponseWriter, r *http.Request) {
		writePage(w, r, slices.DeleteFunc(slices.Clone(members), func(member jsonObject) bool {
			return !strings.Contains(fmt.Sprint(member["username"]), r.URL.Query().Get("query"))
		}))
	})
	mux.HandleFunc("GET "+requestPath, func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, jsonObject{"iid": 1, "sha": f.head, "target_branch": "main", "labels": f.labels})
	})
	mux.HandleFunc("GET "+requestPath+"/resource_label_events", func(w http.ResponseWriter, r *http.Request) {
		writePage(w, r, f.labelEvents)
	})
	mux.HandleFunc("GET "+requestPath+"/notes", func(w http.ResponseWriter, r *http.Request) { writePage(w, r, f.notes) })
	mux.HandleFunc("POST "+requestPath+"/notes", func(w http.ResponseWriter, r *http.Request) {
		writeJSON(w, f.addNote(botID, f.readNoteBody(r)))
	})
	mux.HandleFunc("PUT "+requestPath+"/notes/{id}", f.modifyNote)
	mux.HandleFunc("DELETE "+requestPath+"/notes/{id}", f.modifyNote)
	return mux
}

func writeJSON(w http.ResponseWriter, value any) { _ = json.NewEncoder(w).Encode(value) }

func writePage[T any](w http.ResponseWriter, r *http.Request, items []T) {
	const defaultPageSize, maxPageSize = 20, 100
	pageSize, err := strconv.Atoi(r.URL.Query().Get("per_page"))
	if err != nil {
		pageSize = defaultPageSize
	}
	pageSize = min(pageSize, maxPageSize)
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	page = max(page, 1)
	if page*pageSize < len(items) {
		w.Header().Set("X-Next-Page", strconv.Itoa(page+1))
	}
	writeJSON(w, append([]T{}, items[min((page-1)*pageSize, len(items)):min(page*pageSize, len(items))]...))
}

var quickActionPattern = regexp.MustCompile(`(?m)^/`)

func (f *FakeGitLab) readNoteBody(r *http.Request) string {
	var payload note
	assert.NoError(f, json.NewDecoder(r.Body).Decode(&payload))
	assert.NotRegexp(f, quickActionPattern, strings.ReplaceAll(payload.Body, "\r", ""), "the note has a quick action")
	return payload.Body
}

func (f *FakeGitLab) addNote(authorID int, body string) *note {
	f.lastNoteID++
	n := &note{ID: f.lastNoteID, Body: body}
	n.Author.ID = authorID
	f.notes = append(f.notes, n)
	return n
}

func (f *FakeGitLab) modifyNote(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(f.notes, func(n *note) bool { return strconv.Itoa(n.ID) == r.PathValue("id") })
	switch {
	case i < 0:
		http.Error(w, `{"message": "404 Not found"}`, http.StatusNotFound)
	case f.notes[i].Author.ID != botID:
		http.Error(w, `{"message": "403 Forbidden"}`, http.StatusForbidden)
	case r.Method == http.MethodDelete:
		f.notes = slices.Delete(f.notes, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	default:
		f.notes[i].Body = f.readNoteBody(r)
		writeJSON(w, f.notes[i])
	}
}

// SetHead makes commit the head of the merge request.
func (f *FakeGitLab) SetHead(commit string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.head = commit
}

// SetLabels removes all labels, and then adds labels, as the user username.
func (f *FakeGitLab) SetLabels(username string, labels ...string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	addEvents := func(action string) {
		for _, label := range f.labels {
			f.labelEvents = append(f.labelEvents, jsonObject{
				"id": len(f.labelEvents) + 1, "action": action, "user": jsonObject{"username": username}, "label": jsonObject{"name": label},
			})
		}
	}
	addEvents("remove")
	f.labels = labels
	addEvents("add")
}

// AddNote adds a note by a user other than the bot.
func (f *FakeGitLab) AddNote(body string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.addNote(otherUserID, body)
}

// ListNotes returns the bodies of all notes.
func (f *FakeGitLab) ListNotes() (bodies []string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, n := range f.notes {
		bodies = append(bodies, n.Body)
	}
	return bodies
}

// NewJob returns the environment of a job for commit, with no token. Like a runner, it fetches only that commit.
func (f *FakeGitLab) NewJob(commit string) *testenv.Env {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	job := testenv.New(f.T, nil)
	f.RunGit("update-ref", "refs/pipelines/1", commit)
	job.RunGit("init", "-q")
	job.RunGit("remote", "add", "origin", "file://"+f.Directory)
	job.RunGit("fetch", "-q", "--depth=1", "origin", "refs/pipelines/1")
	job.RunGit("checkout", "-q", commit)
	job.Variables = append(job.Variables, "GITLAB_CI=true", "CI_API_V4_URL="+f.server.URL+"/api/v4", "CI_COMMIT_SHA="+commit,
		"CI_PROJECT_ID=42", "CI_MERGE_REQUEST_PROJECT_ID=42", "CI_MERGE_REQUEST_IID=1",
		"CI_MERGE_REQUEST_PROJECT_URL="+f.server.URL+"/acme/fleet", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
		"CI_MERGE_REQUEST_LABELS="+strings.Join(f.labels, ","))
	return job
}
