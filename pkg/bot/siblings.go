package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// A check belongs to a commit, so all change requests with one head share it. Each review therefore writes the worst
// result of them all, and the order of the writes does not matter.

// maxSiblingReviews limits the other change requests that one review evaluates.
const maxSiblingReviews = 5

// rereadChangeRequests returns the current state of pull, and the other open change requests with its head. After an
// error, latestPull is the latest state that is known.
func (r *Reviewer) rereadChangeRequests(
	ctx context.Context, pull codehost.ChangeRequest,
) (latestPull codehost.ChangeRequest, siblings []codehost.ChangeRequest, err error) {
	if r.job.IsMergeGroup() {
		return pull, nil, nil
	}
	openPulls, listErr := r.repository.ListOpenChangeRequests(ctx)
	if errors.Is(listErr, errors.ErrUnsupported) {
		listErr = nil
	}
	isUnchanged := false
	for _, other := range openPulls {
		if other.Number == pull.Number {
			isUnchanged = hasSameInputs(pull, other)
		} else if other.Head == pull.Head {
			siblings = append(siblings, other)
		}
	}
	if isUnchanged {
		return pull, siblings, listErr
	}
	latestPull, err = r.getChangeRequest(ctx)
	if err != nil {
		return pull, siblings, errors.Join(listErr, err)
	}
	return latestPull, siblings, listErr
}

// findFailedSibling returns the review of the first of siblings that fails, or nil. pull is known to pass.
func (r *Reviewer) findFailedSibling(
	ctx context.Context, pull codehost.ChangeRequest, siblings []codehost.ChangeRequest,
) (*review, error) {
	siblings = slices.DeleteFunc(slices.Clone(siblings), func(sibling codehost.ChangeRequest) bool {
		return sibling.Base == pull.Base && len(listWaiverLabels(pull.Labels)) == 0
	})
	if len(siblings) > maxSiblingReviews {
		return nil, fmt.Errorf("more than %d other pull requests have commit %.12s as their head", maxSiblingReviews, pull.Head)
	}
	for _, sibling := range siblings {
		if r.job.isPrerendered() && sibling.Base != pull.Base {
			return nil, fmt.Errorf("pull request %d has the same head, and so the same check, but the manifests were not "+
				"rendered from its base; add a commit to one of the two", sibling.Number)
		}
		siblingReview, err := r.analyzeChange(ctx, sibling, func(string) {})
		if err != nil {
			return nil, fmt.Errorf("pull request %d, which has the same head: %w", sibling.Number, err)
		}
		if siblingReview.comment.HasFailed {
			return siblingReview, nil
		}
	}
	return nil, nil
}
