package gitea

import (
	"context"
	"errors"
	"fmt"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

type commit struct {
	SHA     string
	Parents []struct{ SHA string }
}

// GetMergeBase implements [codehost.Repository]. It derives the merge base from the commits, because Gitea updates the
// merge_base of a pull request some time after a push, and an outdated one would hide a revert.
func (r *Repository) GetMergeBase(ctx context.Context, pull codehost.ChangeRequest) (baseTip, mergeBase string, err error) {
	commits, err := r.listCommitsAhead(ctx, pull.BaseTip, pull.Head)
	if err != nil {
		return "", "", err
	}
	if len(commits) == 0 {
		return pull.BaseTip, pull.Head, nil
	}
	candidates := listBoundaryCommits(commits)
	if len(candidates) == 0 {
		return "", "", errors.New("the pull request has no commit in common with its base branch")
	}
	mergeBase = candidates[0]
	for _, candidate := range candidates[1:] {
		commitsBehind, err := r.listCommitsAhead(ctx, candidate, mergeBase)
		if err != nil {
			return "", "", err
		}
		if len(commitsBehind) == 0 { // mergeBase is an ancestor of candidate
			mergeBase = candidate
		}
	}
	return pull.BaseTip, mergeBase, nil
}

// listBoundaryCommits returns the parents of commits that are not among them.
func listBoundaryCommits(commits []commit) (ids []string) {
	isListed := map[string]bool{}
	for _, c := range commits {
		isListed[c.SHA] = true
	}
	for _, c := range commits {
		for _, parent := range c.Parents {
			if !isListed[parent.SHA] {
				isListed[parent.SHA] = true
				ids = append(ids, parent.SHA)
			}
		}
	}
	return ids
}

// listCommitsAhead returns the commits of head that base does not have. It retries a 404, because the commits of a
// fork reach the repository after the event.
func (r *Repository) listCommitsAhead(ctx context.Context, base, head string) (commits []commit, err error) {
	type comparison struct {
		TotalCommits *int `json:"total_commits"`
		Commits      []commit
	}
	path := r.formatPath("compare/%s...%s?stat=false&verification=false&files=false", base, head)
	var result comparison
	err = codehost.RetryOperation(ctx, codehost.IsNotFound, func() (err error) {
		result, err = getResource[comparison](ctx, r.client, path)
		return err
	})
	if err == nil && (result.TotalCommits == nil || *result.TotalCommits != len(result.Commits)) {
		err = fmt.Errorf("comparison: %w", codehost.ErrMalformedResponse)
	}
	return result.Commits, err
}
