package gitea

import (
	"cmp"
	"context"
	"net/http"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

const maxDescriptionBytes = 255

// commitStatus is a status as Gitea returns it. In a request, the key of State is "state".
type commitStatus struct {
	Context     string `json:"context"`
	State       string `json:"status"`
	Description string `json:"description"`
	TargetURL   string `json:"target_url"`
}

// findCommitStatus returns the latest status of commit with name, or the zero value.
func (r *Repository) findCommitStatus(ctx context.Context, commit, name string) (commitStatus, error) {
	for page := 1; ; page++ {
		path := r.formatPath("commits/%s/status?limit=%d&page=%d", commit, pageSize, page)
		combined, err := getResource[struct{ Statuses []commitStatus }](ctx, r.client, path)
		for _, status := range combined.Statuses {
			if status.Context == name {
				return status, nil
			}
		}
		if err != nil || len(combined.Statuses) == 0 {
			return commitStatus{}, err
		}
	}
}

// GetStatus implements [codehost.Repository].
func (r *Repository) GetStatus(ctx context.Context, commit, name string) (codehost.Status, error) {
	status, err := r.findCommitStatus(ctx, commit, name)
	if err == nil && status.State == "" {
		r.uncheckedCommit = commit
	}
	return codehost.ParseCommitStatus(status.State, status.TargetURL), err
}

// SetStatus implements [codehost.Repository]. Gitea has no annotations.
func (r *Repository) SetStatus(ctx context.Context, status codehost.Status) (hasAnnotations bool, err error) {
	desired := commitStatus{
		Context:     status.Name,
		State:       string(status.State),
		Description: codehost.TruncateText(status.Title, maxDescriptionBytes),
		TargetURL:   status.FormatTargetURL(),
	}
	payload := map[string]string{
		"context": desired.Context, "state": desired.State, "description": desired.Description, "target_url": desired.TargetURL,
	}
	return false, codehost.RetryWrite(ctx, func() error {
		if r.uncheckedCommit != status.Commit {
			existing, err := r.findCommitStatus(ctx, status.Commit, status.Name)
			if err != nil || existing == desired {
				return err
			}
		}
		r.uncheckedCommit = ""
		path := r.formatPath("statuses/%s", status.Commit)
		created, _, err := requestJSON[struct{ Creator user }](ctx, r.client, http.MethodPost, path, payload)
		r.viewerID = cmp.Or(r.viewerID, created.Creator.ID)
		return err
	})
}
