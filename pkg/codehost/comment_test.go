package codehost

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fakeCommentStore loses its first comment between the first listing and the next call.
type fakeCommentStore struct {
	comments  []Comment
	hasListed bool
}

func (s *fakeCommentStore) ListOwnComments(context.Context, int, string) ([]Comment, error) {
	comments := slices.Clone(s.comments)
	if !s.hasListed {
		s.hasListed = true
		s.comments = s.comments[1:]
	}
	return comments, nil
}

func (s *fakeCommentStore) CreateComment(_ context.Context, _ int, body string) error {
	s.comments = append(s.comments, Comment{9, body})
	return nil
}

func (s *fakeCommentStore) UpdateComment(_ context.Context, _ int, comment Comment) error {
	i := slices.IndexFunc(s.comments, func(c Comment) bool { return c.ID == comment.ID })
	if i < 0 {
		return &StatusError{StatusCode: http.StatusNotFound}
	}
	s.comments[i] = comment
	return nil
}

func (s *fakeCommentStore) DeleteComment(_ context.Context, _ int, id int64) error {
	s.comments = slices.DeleteFunc(s.comments, func(c Comment) bool { return c.ID == id })
	return nil
}

func TestUpsertComment_LeavesOneCommentAfterConcurrentDeletion(t *testing.T) {
	for name, test := range map[string]struct {
		existing   []Comment
		expectedID int64
	}{
		"the only comment is deleted": {[]Comment{{1, "old"}}, 9},
		"a duplicate remains":         {[]Comment{{1, "old"}, {2, "old"}, {3, "old"}}, 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			store := &fakeCommentStore{comments: test.existing}
			require.NoError(t, UpsertComment(t.Context(), store, CommentUpsert{Body: "new"}))
			assert.Equal(t, []Comment{{test.expectedID, "new"}}, store.comments, name)
		})
	}
}
