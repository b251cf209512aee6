package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"
)

// GitHub rejects a write that exceeds one of these limits.
const (
	maxCommentBytes          = 65_536
	maxSummaryBytes          = 65_535
	maxDescriptionBytes      = 140
	maxAnnotationsPerRequest = 50
)

func (f *FakeGitHub) allocateID() *int64 {
	f.lastID++
	return new(f.lastID)
}

// acceptWrite records r and returns true, or sends GitHub's error response and returns false.
func (f *FakeGitHub) acceptWrite(w http.ResponseWriter, r *http.Request, isPermitted, isValid bool) bool {
	switch {
	case !isPermitted:
		writeError(w, http.StatusForbidden, "Resource not accessible by integration")
	case !isValid:
		writeError(w, http.StatusUnprocessableEntity, "Validation Failed")
	default:
		f.writes = append(f.writes, r.Method+" "+strings.TrimPrefix(r.URL.Path, RepositoryPath))
	}
	return isPermitted && isValid
}

func (f *FakeGitHub) addWriteRoutes(mux *http.ServeMux) {
	f.addPullRoute(mux, "POST", "/issues/{number}/comments", f.createComment)
	f.addPullRoute(mux, "POST", "/pulls/{number}/reviews", f.createReview)
	mux.HandleFunc("PATCH "+RepositoryPath+"/issues/comments/{id}", f.modifyComment)
	mux.HandleFunc("DELETE "+RepositoryPath+"/issues/comments/{id}", f.modifyComment)
	mux.HandleFunc("POST "+RepositoryPath+"/check-runs", f.upsertCheckRun)
	mux.HandleFunc("PATCH "+RepositoryPath+"/check-runs/{id}", f.upsertCheckRun)
	mux.HandleFunc("POST "+RepositoryPath+"/statuses/{id}", f.createStatus)
	mux.HandleFunc("GET "+RepositoryPath+"/commits/{id}/check-runs", func(w http.ResponseWriter, r *http.Request) {
		var list github.ListCheckRunsResults
		if runs := f.listCheckRuns(r.PathValue("id")); len(runs) > 0 {
			list.CheckRuns = []*github.CheckRun{&runs[len(runs)-1].CheckRun}
		}
		writeJSON(w, http.StatusOK, list)
	})
	mux.HandleFunc("GET "+RepositoryPath+"/commits/{id}/status", func(w http.ResponseWriter, r *http.Request) {
		statuses := f.statusesByCommit[r.PathValue("id")]
		writeJSON(w, http.StatusOK, github.CombinedStatus{Statuses: statuses[max(len(statuses)-1, 0):]})
	})
}

func (f *FakeGitHub) createStatus(w http.ResponseWriter, r *http.Request) {
	status := decodeBody[github.RepoStatus](r)
	if f.acceptWrite(w, r, f.getAccount(r).canComment, len(status.GetDescription()) <= maxDescriptionBytes) {
		commit := r.PathValue("id")
		f.statusesByCommit[commit] = append(f.statusesByCommit[commit], &status)
		writeJSON(w, http.StatusCreated, status)
	}
}

func (f *FakeGitHub) createComment(w http.ResponseWriter, r *http.Request, number int) {
	comment := decodeBody[github.IssueComment](r)
	if f.acceptWrite(w, r, f.getAccount(r).canComment, len(comment.GetBody()) <= maxCommentBytes) {
		comment.ID = f.allocateID()
		comment.User = f.getAccount(r).user
		f.pulls[number].comments = append(f.pulls[number].comments, &comment)
		writeJSON(w, http.StatusCreated, comment)
	}
}

// modifyComment serves PATCH and DELETE.
func (f *FakeGitHub) modifyComment(w http.ResponseWriter, r *http.Request) {
	update := decodeBody[github.IssueComment](r)
	hasRequestedID := func(c *github.IssueComment) bool { return fmt.Sprint(c.GetID()) == r.PathValue("id") }
	for _, pull := range f.pulls {
		i := slices.IndexFunc(pull.comments, hasRequestedID)
		if i < 0 {
			continue
		}
		if !f.acceptWrite(w, r, f.getAccount(r).canComment, len(update.GetBody()) <= maxCommentBytes) {
			return
		}
		if r.Method == http.MethodDelete {
			pull.comments = slices.Delete(pull.comments, i, i+1)
			w.WriteHeader(http.StatusNoContent)
			return
		}
		pull.comments[i].Body = update.Body
		writeJSON(w, http.StatusOK, pull.comments[i])
		return
	}
	writeError(w, http.StatusNotFound, "Not Found")
}

func isInHunk(c *github.DraftReviewComment, file *github.CommitFile) bool {
	if file.GetFilename() != c.GetPath() || c.GetStartLine() >= c.GetLine() {
		return false
	}
	return slices.ContainsFunc(strings.Split(file.GetPatch(), "\n"), func(line string) bool {
		var oldStart, oldCount, newStart, newCount int
		_, err := fmt.Sscanf(line, "@@ -%d,%d +%d,%d", &oldStart, &oldCount, &newStart, &newCount)
		return err == nil && newStart <= cmp.Or(c.GetStartLine(), c.GetLine()) && c.GetLine() < newStart+newCount
	})
}

func (f *FakeGitHub) createReview(w http.ResponseWriter, r *http.Request, number int) {
	pull := f.pulls[number]
	review := decodeBody[github.PullRequestReviewRequest](r)
	files := f.listChangedFiles(pull.base, pull.head)
	isOutsideDiff := func(c *github.DraftReviewComment) bool {
		return !slices.ContainsFunc(files, func(file *github.CommitFile) bool { return isInHunk(c, file) })
	}
	isValid := review.GetCommitID() == pull.head && review.GetEvent() == "COMMENT" &&
		!slices.ContainsFunc(review.Comments, isOutsideDiff)
	if !f.acceptWrite(w, r, f.getAccount(r).canComment, isValid) {
		return
	}
	for _, c := range review.Comments {
		pull.reviewComments = append(pull.reviewComments, &github.PullRequestComment{
			ID: f.allocateID(), User: f.getAccount(r).user,
			Body: c.Body, Path: c.Path, Line: c.Line, StartLine: c.StartLine,
		})
	}
	writeJSON(w, http.StatusOK, github.PullRequestReview{ID: f.allocateID()})
}

func (f *FakeGitHub) upsertCheckRun(w http.ResponseWriter, r *http.Request) {
	update := decodeBody[github.CheckRun](r)
	isValid := len(update.GetOutput().Annotations) <= maxAnnotationsPerRequest &&
		len(update.GetOutput().GetSummary()) <= maxSummaryBytes &&
		(update.GetStatus() == "completed") == (update.Conclusion != nil)
	if !f.acceptWrite(w, r, f.getAccount(r).canWriteChecks, isValid) {
		return
	}
	i := slices.IndexFunc(f.checkRuns, func(run *checkRun) bool { return fmt.Sprint(run.GetID()) == r.PathValue("id") })
	if i < 0 {
		update.ID = f.allocateID()
		i = len(f.checkRuns)
		f.checkRuns = append(f.checkRuns, &checkRun{CheckRun: update})
	}
	run := f.checkRuns[i]
	run.annotations = append(run.annotations, update.Output.Annotations...)
	run.ExternalID = cmp.Or(update.ExternalID, run.ExternalID)
	run.Status = update.Status
	run.Conclusion = update.Conclusion
	run.Output = update.Output
	run.Output.Annotations = nil
	run.Output.AnnotationsCount = new(len(run.annotations))
	writeJSON(w, http.StatusOK, run.CheckRun)
}

// listCheckRuns returns the check runs of commit, oldest first.
func (f *FakeGitHub) listCheckRuns(commit string) []*checkRun {
	return slices.DeleteFunc(slices.Clone(f.checkRuns), func(run *checkRun) bool { return run.GetHeadSHA() != commit })
}
