package github

import (
	"context"
	"net/http"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// CreateSuggestions implements [codehost.Repository]. It creates one review.
func (r *Repository) CreateSuggestions(
	ctx context.Context, pull codehost.ChangeRequest, suggestions []codehost.Suggestion,
) error {
	patchByFile, err := r.getPatches(ctx, pull.Number)
	// GitHub rejects a whole review if one of its comments is outside the diff.
	suggestions = codehost.FilterSuggestionsInDiff(suggestions, patchByFile)
	if err != nil || len(suggestions) == 0 {
		return err
	}
	err = codehost.RetryWrite(ctx, func() error {
		drafts, err := r.buildMissingDrafts(ctx, pull.Number, suggestions)
		if err != nil || len(drafts) == 0 {
			return err
		}
		review := &gogithub.PullRequestReviewRequest{
			CommitID: &pull.Head,
			Event:    new("COMMENT"),
			Body:     new(codehost.FormatReviewBody(len(drafts))),
			Comments: drafts,
		}
		_, _, err = r.client.PullRequests.CreateReview(ctx, r.owner, r.name, pull.Number, review)
		return err
	})
	if codehost.HasStatusCode(err, http.StatusUnprocessableEntity) {
		return nil // the diff has changed, and the main comment contains the findings
	}
	return err
}

func (r *Repository) getPatches(ctx context.Context, number int) (patchByFile map[string]string, err error) {
	var files []*gogithub.CommitFile
	err = codehost.RetryOperation(ctx, codehost.IsNotFound, func() (err error) {
		files, err = listAllPages(func(page pageOptions) ([]*gogithub.CommitFile, *gogithub.Response, error) {
			return r.client.PullRequests.ListFiles(ctx, r.owner, r.name, number, &page)
		})
		return err
	})
	patchByFile = map[string]string{}
	for _, file := range files {
		patchByFile[file.GetFilename()] = file.GetPatch()
	}
	return patchByFile, err
}

func (r *Repository) buildMissingDrafts(
	ctx context.Context, number int, suggestions []codehost.Suggestion,
) ([]*gogithub.DraftReviewComment, error) {
	existing, err := listAllPages(func(page pageOptions) ([]*gogithub.PullRequestComment, *gogithub.Response, error) {
		options := &gogithub.PullRequestListCommentsOptions{ListOptions: page}
		return r.client.PullRequests.ListComments(ctx, r.owner, r.name, number, options)
	})
	if err != nil {
		return nil, err
	}
	var drafts []*gogithub.DraftReviewComment
	for _, suggestion := range suggestions {
		matches, err := filterMarkedComments(ctx, r, existing, suggestion.Marker)
		if err != nil {
			return nil, err
		}
		if len(matches) == 0 {
			drafts = append(drafts, buildDraft(suggestion))
		}
	}
	return drafts, nil
}

func buildDraft(s codehost.Suggestion) *gogithub.DraftReviewComment {
	draft := &gogithub.DraftReviewComment{
		Path: &s.File, Body: new(s.FormatBody("suggestion")), Line: &s.EndLine, Side: new("RIGHT"),
	}
	if s.StartLine < s.EndLine {
		draft.StartLine = &s.StartLine
		draft.StartSide = draft.Side
	}
	return draft
}
