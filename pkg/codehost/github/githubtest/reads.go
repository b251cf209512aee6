package githubtest

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v66/github"
	"github.com/stretchr/testify/assert"
)

// GitHub truncates its responses at these limits.
const (
	maxComparisonFiles = 300
	maxPullFiles       = 3000
	maxPatchLines      = 2000
	maxBlobTextBytes   = 512_000
)

type jsonObject = map[string]any

// readGitOutput is RunGit for handler goroutines, which must not call FailNow.
func (f *FakeGitHub) readGitOutput(stdin string, args ...string) string {
	command := f.NewCommand("git", args...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.Output()
	assert.NoError(f, err, args)
	return string(output)
}

func (f *FakeGitHub) addGitRoutes(mux *http.ServeMux) {
	mux.HandleFunc("GET "+RepositoryPath+"/compare/{range...}", f.serveComparison)
	mux.HandleFunc("GET "+RepositoryPath+"/git/trees/{id}", f.serveTree)
	mux.HandleFunc("GET "+RepositoryPath+"/git/commits/{id}", func(w http.ResponseWriter, r *http.Request) {
		treeID := strings.TrimSpace(f.readGitOutput("", "rev-parse", r.PathValue("id")+"^{tree}"))
		writeJSON(w, http.StatusOK, jsonObject{"tree": jsonObject{"sha": treeID}})
	})
	mux.HandleFunc("GET "+RepositoryPath+"/git/blobs/{id}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, f.readGitOutput("", "cat-file", "blob", r.PathValue("id")))
	})
	mux.HandleFunc("GET "+RepositoryPath+"/tarball/{id}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, f.archiveServer.URL+"/"+r.PathValue("id"), http.StatusFound)
	})
	mux.HandleFunc("POST /api/graphql", f.serveGraphQL)
}

func (f *FakeGitHub) serveComparison(w http.ResponseWriter, r *http.Request) {
	base, head, _ := strings.Cut(r.PathValue("range"), "...")
	resolveCommit := func(args ...string) *github.RepositoryCommit {
		return &github.RepositoryCommit{SHA: new(strings.TrimSpace(f.readGitOutput("", args...)))}
	}
	files := f.listChangedFiles(base, head)
	writeJSON(w, http.StatusOK, github.CommitsComparison{
		BaseCommit:      resolveCommit("rev-parse", base),
		MergeBaseCommit: resolveCommit("merge-base", base, head),
		Files:           files[:min(len(files), maxComparisonFiles)],
	})
}

func (f *FakeGitHub) serveTree(w http.ResponseWriter, r *http.Request) {
	if f.NewCommand("git", "cat-file", "-e", r.PathValue("id")).Run() != nil {
		writeError(w, http.StatusNotFound, "Not Found")
		return
	}
	args := []string{"ls-tree", "-z", "--long", r.PathValue("id")}
	if r.URL.Query().Has("recursive") {
		args = append(args, "-r", "-t")
	}
	entries := []jsonObject{}
	for record := range strings.SplitSeq(f.readGitOutput("", args...), "\x00") {
		if metadata, name, found := strings.Cut(record, "\t"); found {
			fields := strings.Fields(metadata)
			size, _ := strconv.Atoi(fields[3])
			entry := jsonObject{"path": name, "mode": fields[0], "type": fields[1], "sha": fields[2], "size": size}
			entries = append(entries, entry)
		}
	}
	entryCount := min(len(entries), f.MaxTreeEntries)
	writeJSON(w, http.StatusOK, jsonObject{"tree": entries[:entryCount], "truncated": entryCount < len(entries)})
}

func (f *FakeGitHub) serveArchive(w http.ResponseWriter, r *http.Request) {
	assert.Empty(f, r.Header.Get("Authorization"), "the token was sent to the archive host")
	f.mutex.Lock()
	f.requests = append(f.requests, "GET archive")
	f.mutex.Unlock()
	commit := r.URL.Path[1:]
	_, _ = fmt.Fprint(w, f.readGitOutput("", "archive", "--format=tar.gz", "-1", "--prefix=acme-fleet/", commit))
}

var blobFieldPattern = regexp.MustCompile(`(\w+): object\(oid: "(\w+)"\)`)

func (f *FakeGitHub) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	query := decodeBody[struct{ Query string }](r).Query
	if strings.Contains(query, "viewer") {
		user := f.getAccount(r).user
		viewer := jsonObject{"login": user.Login, "databaseId": user.ID}
		writeJSON(w, http.StatusOK, jsonObject{"data": jsonObject{"viewer": viewer}})
		return
	}
	fields := blobFieldPattern.FindAllStringSubmatch(query, -1)
	var ids strings.Builder
	for _, field := range fields {
		ids.WriteString(field[2] + "\n")
	}
	batchOutput := f.readGitOutput(ids.String(), "cat-file", "--batch=%(objectsize)")
	blobsByAlias := jsonObject{}
	for _, field := range fields {
		header, rest, _ := strings.Cut(batchOutput, "\n")
		size, _ := strconv.Atoi(header)
		text := rest[:min(size, maxBlobTextBytes)]
		blob := jsonObject{"text": text, "isTruncated": len(text) < size, "byteSize": size}
		if !utf8.ValidString(rest[:size]) {
			blob["text"] = nil
			blob["isBinary"] = true
		}
		blobsByAlias[field[1]] = blob
		batchOutput = rest[size+1:]
	}
	writeJSON(w, http.StatusOK, jsonObject{"data": jsonObject{"repository": blobsByAlias}})
}

func (f *FakeGitHub) listChangedFiles(base, head string) (files []*github.CommitFile) {
	output := f.readGitOutput("", "diff", "--no-renames", "--no-prefix", base+"..."+head)
	for _, fileDiff := range strings.Split("\n"+output, "\ndiff --git ")[1:] {
		oldAndNewName, _, _ := strings.Cut(fileDiff, "\n")
		file := &github.CommitFile{Filename: new(oldAndNewName[:len(oldAndNewName)/2])}
		hunkIndex := strings.Index(fileDiff, "\n@@")
		if hunkIndex >= 0 && strings.Count(fileDiff, "\n") < maxPatchLines {
			file.Patch = new(fileDiff[hunkIndex+1:])
		}
		files = append(files, file)
	}
	return files[:min(len(files), maxPullFiles)]
}

type pullResponse struct {
	*github.PullRequest
	Stack jsonObject `json:"stack"`
}

func (f *FakeGitHub) buildPullResponse(number int) pullResponse {
	pull := f.pulls[number]
	repository := &github.Repository{HTMLURL: new("https://github.example.com/" + RepositoryName)}
	response := pullResponse{PullRequest: &github.PullRequest{
		Number: &number,
		State:  new("open"),
		Head:   &github.PullRequestBranch{SHA: &pull.head},
		Base:   &github.PullRequestBranch{Ref: &pull.base, Repo: repository},
	}}
	if pull.isClosed {
		response.State = new("closed")
	}
	if pull.stackBase != "" {
		response.Stack = jsonObject{"base": jsonObject{"ref": pull.stackBase, "sha": "outdated"}}
	}
	for _, label := range pull.labels {
		response.Labels = append(response.Labels, &github.Label{Name: &label})
	}
	return response
}

// addPullRoute registers handler for path, whose wildcard {number} must be an existing pull request.
func (f *FakeGitHub) addPullRoute(
	mux *http.ServeMux, method, path string, handler func(w http.ResponseWriter, r *http.Request, number int),
) {
	mux.HandleFunc(method+" "+RepositoryPath+path, func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("number"))
		if f.pulls[number] == nil {
			writeError(w, http.StatusNotFound, "Not Found")
			return
		}
		handler(w, r, number)
	})
}

func (f *FakeGitHub) addPullRoutes(mux *http.ServeMux) {
	f.addPullRoute(mux, "GET", "/pulls/{number}", func(w http.ResponseWriter, _ *http.Request, number int) {
		writeJSON(w, http.StatusOK, f.buildPullResponse(number))
	})
	f.addPullRoute(mux, "GET", "/pulls/{number}/files", func(w http.ResponseWriter, r *http.Request, number int) {
		writePage(w, r, f.listChangedFiles(f.pulls[number].base, f.pulls[number].head))
	})
	f.addPullRoute(mux, "GET", "/pulls/{number}/comments", func(w http.ResponseWriter, r *http.Request, number int) {
		writePage(w, r, f.pulls[number].reviewComments)
	})
	f.addPullRoute(mux, "GET", "/issues/{number}/comments", func(w http.ResponseWriter, r *http.Request, number int) {
		writePage(w, r, f.pulls[number].comments)
	})
	f.addPullRoute(mux, "GET", "/issues/{number}/events", func(w http.ResponseWriter, r *http.Request, number int) {
		writePage(w, r, f.pulls[number].events)
	})
	mux.HandleFunc("GET "+RepositoryPath+"/pulls", func(w http.ResponseWriter, r *http.Request) {
		var pulls []pullResponse
		for _, number := range slices.Sorted(maps.Keys(f.pulls)) {
			if !f.pulls[number].isClosed {
				pulls = append(pulls, f.buildPullResponse(number))
			}
		}
		writePage(w, r, pulls)
	})
	mux.HandleFunc("GET "+RepositoryPath+"/collaborators/{user}/permission", servePermission)
}

func servePermission(w http.ResponseWriter, r *http.Request) {
	permission := "read"
	if r.PathValue("user") == Collaborator {
		permission = "write"
	}
	writeJSON(w, http.StatusOK, jsonObject{"permission": permission})
}

func (f *FakeGitHub) addAppRoutes(mux *http.ServeMux) {
	installation := &github.Installation{ID: new(int64(7))}
	mux.HandleFunc("GET "+RepositoryPath+"/installation", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, installation)
	})
	mux.HandleFunc("GET /app/installations", func(w http.ResponseWriter, r *http.Request) {
		writePage(w, r, []*github.Installation{installation})
	})
	mux.HandleFunc("GET /installation/repositories", func(w http.ResponseWriter, _ *http.Request) {
		repositories := []*github.Repository{{FullName: new(RepositoryName)}}
		writeJSON(w, http.StatusOK, github.ListRepositories{Repositories: repositories})
	})
	mux.HandleFunc("POST /app/installations/7/access_tokens", func(w http.ResponseWriter, _ *http.Request) {
		token := "ghs_1_" + rand.Text()
		f.accountsByToken[token] = &account{user: appUser, canComment: true, canWriteChecks: true}
		writeJSON(w, http.StatusCreated, github.InstallationToken{Token: &token})
	})
}
