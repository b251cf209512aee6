package codehost

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
)

// MaxCommentBytes limits a comment and the summary of a check. It is GitHub's limit, which is the lowest.
const MaxCommentBytes = 65_000

// Comment is a comment in the conversation of a change request.
type Comment struct {
	ID   int64
	Body string
}

// CommentStore reads and writes the comments of the token's account on change request number.
type CommentStore interface {
	// ListOwnComments returns the comments that start with marker. Anyone can copy that, so the author must match too.
	ListOwnComments(ctx context.Context, number int, marker string) ([]Comment, error)
	CreateComment(ctx context.Context, number int, body string) error
	UpdateComment(ctx context.Context, number int, comment Comment) error
	DeleteComment(ctx context.Context, number int, id int64) error
}

// CommentUpsert is the desired state of the single comment that a bot maintains on change request Number.
type CommentUpsert struct {
	Number int
	// Marker is the prefix of Body that identifies the comment.
	Marker, Body string
	// UpdateOnly prevents the creation of a comment.
	UpdateOnly bool
}

var errCommentDeleted = errors.New("the comment was deleted during its update")

// UpsertComment creates or updates the comment, and deletes duplicates. It writes nothing if the comment is up to date.
func UpsertComment(ctx context.Context, store CommentStore, upsert CommentUpsert) error {
	isRetryable := func(err error) bool { return isAmbiguousWriteError(err) || errors.Is(err, errCommentDeleted) }
	return RetryOperation(ctx, isRetryable, func() error {
		existing, err := store.ListOwnComments(ctx, upsert.Number, upsert.Marker)
		if err == nil && len(existing) == 0 && !upsert.UpdateOnly {
			if err := store.CreateComment(ctx, upsert.Number, upsert.Body); err != nil {
				return err
			}
			// A concurrent review may have created a duplicate.
			existing, err = store.ListOwnComments(ctx, upsert.Number, upsert.Marker)
		}
		if err != nil || len(existing) == 0 {
			return err
		}
		return keepOldestComment(ctx, store, upsert, existing)
	})
}

// keepOldestComment updates the oldest of comments. It deletes the others only after that has succeeded.
func keepOldestComment(ctx context.Context, store CommentStore, upsert CommentUpsert, comments []Comment) error {
	slices.SortFunc(comments, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	if strings.TrimSpace(comments[0].Body) != strings.TrimSpace(upsert.Body) {
		err := store.UpdateComment(ctx, upsert.Number, Comment{comments[0].ID, upsert.Body})
		if IsNotFound(err) {
			return errCommentDeleted
		}
		if err != nil {
			return err
		}
	}
	for _, duplicate := range comments[1:] {
		// A concurrent review may have deleted it.
		if err := store.DeleteComment(ctx, upsert.Number, duplicate.ID); err != nil && !IsNotFound(err) {
			return err
		}
	}
	return nil
}
