package github

import (
	"context"
	"strings"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// ListOwnComments implements [codehost.CommentStore].
func (r *Repository) ListOwnComments(ctx context.Context, number int, marker string) ([]codehost.Comment, error) {
	comments, err := listAllPages(func(page pageOptions) ([]*gogithub.IssueComment, *gogithub.Response, error) {
		options := &gogithub.IssueListCommentsOptions{ListOptions: page}
		return r.client.Issues.ListComments(ctx, r.owner, r.name, number, options)
	})
	if err != nil {
		return nil, err
	}
	comments, err = filterMarkedComments(ctx, r, comments, marker)
	var ownComments []codehost.Comment
	for _, comment := range comments {
		ownComments = append(ownComments, codehost.Comment{ID: comment.GetID(), Body: comment.GetBody()})
	}
	return ownComments, err
}

// CreateComment implements [codehost.CommentStore].
func (r *Repository) CreateComment(ctx context.Context, number int, body string) error {
	_, _, err := r.client.Issues.CreateComment(ctx, r.owner, r.name, number, &gogithub.IssueComment{Body: &body})
	return err
}

// UpdateComment implements [codehost.CommentStore].
func (r *Repository) UpdateComment(ctx context.Context, _ int, comment codehost.Comment) error {
	_, _, err := r.client.Issues.EditComment(ctx, r.owner, r.name, comment.ID, &gogithub.IssueComment{Body: &comment.Body})
	return err
}

// DeleteComment implements [codehost.CommentStore].
func (r *Repository) DeleteComment(ctx context.Context, _ int, id int64) error {
	_, err := r.client.Issues.DeleteComment(ctx, r.owner, r.name, id)
	return err
}

// authoredComment is an issue comment or a review comment.
type authoredComment interface {
	GetBody() string
	GetUser() *gogithub.User
}

// filterMarkedComments returns those of comments that start with marker and belong to the account of r's token.
func filterMarkedComments[T authoredComment](
	ctx context.Context, r *Repository, comments []T, marker string,
) ([]T, error) {
	var matches []T
	for _, comment := range comments {
		if !strings.HasPrefix(comment.GetBody(), marker) {
			continue
		}
		isViewer, err := r.isViewer(ctx, comment.GetUser())
		if err != nil {
			return nil, err
		}
		if isViewer {
			matches = append(matches, comment)
		}
	}
	return matches, nil
}
