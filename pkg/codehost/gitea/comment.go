package gitea

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// comment is a comment in the conversation, a review, or a comment of a review.
type comment struct {
	ID   int64
	Body string
	User user
}

type commentPayload struct {
	Body string `json:"body"`
}

// ListOwnComments implements [codehost.CommentStore].
func (r *Repository) ListOwnComments(ctx context.Context, number int, marker string) ([]codehost.Comment, error) {
	// This list has no pages.
	comments, err := getResource[[]comment](ctx, r.client, r.formatPath("issues/%d/comments", number))
	if err != nil {
		return nil, err
	}
	return r.filterOwnComments(ctx, comments, marker)
}

// filterOwnComments returns those of comments that start with prefix and belong to the account of the token.
func (r *Repository) filterOwnComments(ctx context.Context, comments []comment, prefix string) ([]codehost.Comment, error) {
	var ownComments []codehost.Comment
	for _, c := range comments {
		if !strings.HasPrefix(c.Body, prefix) {
			continue
		}
		viewerID, err := r.getViewerID(ctx)
		if err != nil {
			return nil, err
		}
		if c.User.ID == viewerID {
			ownComments = append(ownComments, codehost.Comment{ID: c.ID, Body: c.Body})
		}
	}
	return ownComments, nil
}

func (r *Repository) getViewerID(ctx context.Context) (int64, error) {
	if r.viewerID != 0 {
		return r.viewerID, nil
	}
	viewer, err := getResource[user](ctx, r.client, "user")
	if err == nil && viewer.ID == 0 {
		err = fmt.Errorf("the account of the token: %w", codehost.ErrMalformedResponse)
	}
	r.viewerID = viewer.ID
	return viewer.ID, err
}

// CreateComment implements [codehost.CommentStore].
func (r *Repository) CreateComment(ctx context.Context, number int, body string) error {
	return r.writeResource(ctx, http.MethodPost, r.formatPath("issues/%d/comments", number), commentPayload{body})
}

// UpdateComment implements [codehost.CommentStore].
func (r *Repository) UpdateComment(ctx context.Context, _ int, c codehost.Comment) error {
	return r.writeResource(ctx, http.MethodPatch, r.formatPath("issues/comments/%d", c.ID), commentPayload{c.Body})
}

// DeleteComment implements [codehost.CommentStore].
func (r *Repository) DeleteComment(ctx context.Context, _ int, id int64) error {
	return r.writeResource(ctx, http.MethodDelete, r.formatPath("issues/comments/%d", id), nil)
}
