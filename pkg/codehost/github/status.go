package github

import (
	"context"
	"strings"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

const maxDescriptionBytes = 140

// GetStatus implements [codehost.Repository]. It returns the check run or, if there is none, the commit status.
func (r *Repository) GetStatus(ctx context.Context, commit, name string) (codehost.Status, error) {
	run, err := r.findCheckRun(ctx, commit, name)
	switch {
	case run != nil:
		return parseCheckRun(run), nil
	case err == nil:
		r.uncheckedCommit = commit
	case !codehost.IsForbidden(err):
		return codehost.Status{}, err
	}
	status, err := r.findCommitStatus(ctx, commit, name)
	if codehost.IsForbidden(err) {
		return codehost.Status{}, nil // a token that cannot read statuses has written none
	}
	return codehost.ParseCommitStatus(status.GetState(), status.GetTargetURL()), err
}

// SetStatus implements [codehost.Repository]. It writes a check run or, if the token has no permission for that, a
// commit status.
func (r *Repository) SetStatus(ctx context.Context, status codehost.Status) (hasAnnotations bool, err error) {
	externalID := formatExternalID(status)
	err = codehost.RetryWrite(ctx, func() error { return r.writeCheckRun(ctx, status, externalID) })
	if !codehost.IsForbidden(err) {
		return err == nil, err
	}
	return false, codehost.RetryWrite(ctx, func() error { return r.writeCommitStatus(ctx, status) })
}

// findCommitStatus returns the latest status of commit with name, or nil.
func (r *Repository) findCommitStatus(ctx context.Context, commit, name string) (*gogithub.RepoStatus, error) {
	statuses, err := listAllPages(func(page pageOptions) ([]*gogithub.RepoStatus, *gogithub.Response, error) {
		combined, response, err := r.client.Repositories.GetCombinedStatus(ctx, r.owner, r.name, commit, &page)
		if err != nil {
			return nil, response, err
		}
		return combined.Statuses, response, nil
	})
	for _, status := range statuses {
		if strings.EqualFold(status.GetContext(), name) {
			return status, nil
		}
	}
	return nil, err
}

func (r *Repository) writeCommitStatus(ctx context.Context, status codehost.Status) error {
	desired := &gogithub.RepoStatus{
		Context:     &status.Name,
		State:       new(string(status.State)),
		Description: new(codehost.TruncateText(status.Title, maxDescriptionBytes)),
	}
	if targetURL := status.FormatTargetURL(); targetURL != "" {
		desired.TargetURL = &targetURL
	}
	existing, err := r.findCommitStatus(ctx, status.Commit, status.Name)
	isEqual := existing.GetState() == desired.GetState() && existing.GetDescription() == desired.GetDescription() &&
		existing.GetTargetURL() == desired.GetTargetURL()
	if err != nil || isEqual {
		return err
	}
	_, _, err = r.client.Repositories.CreateStatus(ctx, r.owner, r.name, status.Commit, desired)
	return err
}
