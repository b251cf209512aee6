package gitlab

import (
	"context"
	"fmt"
	"strings"

	gogitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// escapeQuickActions returns body with no line that starts with a slash. GitLab would run such a line, like /merge,
// with the bot's permissions, in some releases even inside a fence. It ignores carriage returns when it looks for one.
func escapeQuickActions(body string) string {
	body = strings.ReplaceAll("\n"+body, "\r", "")
	return strings.ReplaceAll(body, "\n/", "\n /")[1:]
}

// requireCurrentPipeline prevents the pipeline of an earlier commit or target branch from replacing the note of a later one.
func (r *Repository) requireCurrentPipeline(ctx context.Context, number int) error {
	request, err := r.getMergeRequest(ctx, number)
	switch {
	case err != nil:
		return err
	case request.SHA != r.pipeline.sourceCommit:
		return fmt.Errorf("the pipeline is for commit %.12s, but the merge request is now at %.12s",
			r.pipeline.sourceCommit, request.SHA)
	case request.TargetBranch != r.pipeline.Base:
		return fmt.Errorf("the pipeline is for the target branch %q, but the merge request now targets %q",
			r.pipeline.Base, request.TargetBranch)
	}
	return nil
}

func (r *Repository) getViewerID(ctx context.Context) (int64, error) {
	if r.viewerID != 0 {
		return r.viewerID, nil
	}
	viewer, _, err := r.client.Users.CurrentUser(gogitlab.WithContext(ctx))
	if err != nil {
		return 0, err
	}
	if viewer == nil || viewer.ID == 0 {
		return 0, fmt.Errorf("the account of the token: %w", codehost.ErrMalformedResponse)
	}
	r.viewerID = viewer.ID
	return viewer.ID, nil
}

// ListOwnComments implements [codehost.CommentStore].
func (r *Repository) ListOwnComments(ctx context.Context, number int, marker string) ([]codehost.Comment, error) {
	if r.client == nil {
		return nil, errNoToken
	}
	viewerID, err := r.getViewerID(ctx)
	if err != nil {
		return nil, err
	}
	options := &gogitlab.ListMergeRequestNotesOptions{PerPage: pageSize, Sort: new("asc")}
	notes, err := gogitlab.ScanAndCollect(func(page pageOption) ([]*gogitlab.Note, *gogitlab.Response, error) {
		return r.client.Notes.ListMergeRequestNotes(r.pipeline.projectID, int64(number), options, page, gogitlab.WithContext(ctx))
	})
	var comments []codehost.Comment
	for _, note := range notes {
		if note.Author.ID == viewerID && strings.HasPrefix(note.Body, marker) {
			comments = append(comments, codehost.Comment{ID: note.ID, Body: note.Body})
		}
	}
	return comments, err
}

// CreateComment implements [codehost.CommentStore].
func (r *Repository) CreateComment(ctx context.Context, number int, body string) error {
	if err := r.requireCurrentPipeline(ctx, number); err != nil {
		return err
	}
	options := &gogitlab.CreateMergeRequestNoteOptions{Body: new(escapeQuickActions(body))}
	_, _, err := r.client.Notes.CreateMergeRequestNote(r.pipeline.projectID, int64(number), options, gogitlab.WithContext(ctx))
	return err
}

// UpdateComment implements [codehost.CommentStore].
func (r *Repository) UpdateComment(ctx context.Context, number int, comment codehost.Comment) error {
	if err := r.requireCurrentPipeline(ctx, number); err != nil {
		return err
	}
	options := &gogitlab.UpdateMergeRequestNoteOptions{Body: new(escapeQuickActions(comment.Body))}
	_, _, err := r.client.Notes.UpdateMergeRequestNote(
		r.pipeline.projectID, int64(number), comment.ID, options, gogitlab.WithContext(ctx))
	return err
}

// DeleteComment implements [codehost.CommentStore].
func (r *Repository) DeleteComment(ctx context.Context, number int, id int64) error {
	if r.client == nil {
		return errNoToken
	}
	_, err := r.client.Notes.DeleteMergeRequestNote(r.pipeline.projectID, int64(number), id, gogitlab.WithContext(ctx))
	return err
}
