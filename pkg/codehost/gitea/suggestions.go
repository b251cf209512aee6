package gitea

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

type reviewPayload struct {
	CommitID string                 `json:"commit_id"`
	Event    string                 `json:"event"`
	Body     string                 `json:"body"`
	Comments []reviewCommentPayload `json:"comments"`
}

type reviewCommentPayload struct {
	Path string `json:"path"`
	Line int    `json:"new_position"`
	Body string `json:"body"`
}

// CreateSuggestions implements [codehost.Repository]. Gitea cannot apply a suggestion, so each is a code block.
func (r *Repository) CreateSuggestions(
	ctx context.Context, pull codehost.ChangeRequest, suggestions []codehost.Suggestion,
) error {
	diff, err := r.getRawContent(ctx, r.formatPath("pulls/%d.diff", pull.Number))
	// Gitea accepts a comment outside the diff, and then does not show it there.
	suggestions = codehost.FilterSuggestionsInDiff(suggestions, splitDiff(string(diff)))
	if err != nil || len(suggestions) == 0 {
		return err
	}
	return codehost.RetryWrite(ctx, func() error {
		existing, err := r.listOwnReviewComments(ctx, pull.Number)
		review := reviewPayload{CommitID: pull.Head, Event: "COMMENT"}
		for _, s := range suggestions {
			if !slices.ContainsFunc(existing, func(c comment) bool { return strings.HasPrefix(c.Body, s.Marker) }) {
				review.Comments = append(review.Comments, reviewCommentPayload{s.File, s.EndLine, s.FormatBody("yaml")})
			}
		}
		if err != nil || len(review.Comments) == 0 {
			return err
		}
		review.Body = codehost.FormatReviewBody(len(review.Comments))
		return r.writeResource(ctx, http.MethodPost, r.formatPath("pulls/%d/reviews", pull.Number), review)
	})
}

// splitDiff returns the hunks of diff by the new name of their file. It omits a name that git quotes.
func splitDiff(diff string) (patchByFile map[string]string) {
	patchByFile = map[string]string{}
	for fileDiff := range strings.SplitSeq("\n"+diff, "\ndiff --git ") {
		_, nameAndPatch, _ := strings.Cut(fileDiff, "\n+++ b/")
		name, patch, _ := strings.Cut(nameAndPatch, "\n")
		patchByFile[strings.TrimSuffix(name, "\t")] = patch
	}
	return patchByFile
}

func (r *Repository) listOwnReviewComments(ctx context.Context, number int) (comments []comment, err error) {
	reviews, err := listAllPages[comment](ctx, r.client, r.formatPath("pulls/%d/reviews", number))
	if err != nil {
		return nil, err
	}
	ownReviews, err := r.filterOwnComments(ctx, reviews, "")
	if err != nil {
		return nil, err
	}
	for _, review := range ownReviews {
		reviewComments, err := getResource[[]comment](ctx, r.client, r.formatPath("pulls/%d/reviews/%d/comments", number, review.ID))
		if err != nil {
			return nil, err
		}
		comments = append(comments, reviewComments...)
	}
	return comments, nil
}
