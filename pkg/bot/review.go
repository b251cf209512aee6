package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/source"
)

// maxReviewAttempts limits how often a review starts when the change request changes during it.
const maxReviewAttempts = 4

// Job contains the parameters of one review. It can be encoded as JSON.
type Job struct {
	codehost.Target
	Policy
	Endpoint codehost.Endpoint
	Token    string
	// CacheDirectory stores blobs and trees between reviews, unless it is "".
	CacheDirectory string
	// OldDirectory and NewDirectory, if set, contain rendered manifests that replace the files of the commits.
	OldDirectory, NewDirectory string
	// HeadAtEvent is the head commit when the review was requested, or "". NewDirectory was rendered from it.
	HeadAtEvent        string
	DryRun, ForceRerun bool
}

func (j Job) isPrerendered() bool { return j.NewDirectory != "" }

func (j Job) getCache() objectCache {
	if j.CacheDirectory == "" {
		return ""
	}
	return objectCache(filepath.Join(j.CacheDirectory, j.Repository))
}

// Result is the output of a review.
type Result struct {
	// Comment is nil if the change request is closed or could not be analyzed.
	Comment *report.Comment
	Head    string
	// Siblings are the numbers of the other open change requests that have Head, and so share its check.
	Siblings []int
	// FailedSibling is the one of Siblings that fails the check although Comment passes, or 0.
	FailedSibling int
	// HasAnnotations reports whether the annotations were written to a check run.
	HasAnnotations bool
	// ForbiddenWrites names the outputs that the token has no permission to write.
	ForbiddenWrites []string
	// OptionalErr has the failed requests that did not prevent the check.
	OptionalErr error
}

// HasFailed reports whether the check fails.
func (r Result) HasFailed() bool {
	return r.Comment != nil && r.Comment.HasFailed || r.FailedSibling != 0
}

// Reviewer runs one Job.
type Reviewer struct {
	job        Job
	repository codehost.Repository
}

// NewReviewer returns a reviewer for job, whose repository must have been opened with job.Token.
func NewReviewer(job Job, repository codehost.Repository) *Reviewer {
	return &Reviewer{job, repository}
}

// getChangeRequest returns the current state of the job's target.
func (r *Reviewer) getChangeRequest(ctx context.Context) (pull codehost.ChangeRequest, err error) {
	if r.job.Number > 0 {
		pull, err = r.repository.GetChangeRequest(ctx, r.job.Number)
	}
	if r.job.IsMergeGroup() {
		pull.BaseTip = r.job.Base
		pull.Head = r.job.Head
		pull.IsOpen = true
	}
	return pull, err
}

// RunReview evaluates the latest head and publishes the result. An error fails the check. It can be returned together
// with a Comment, which is then valid but may not have been published.
func (r *Reviewer) RunReview(ctx context.Context) (Result, error) {
	pull, err := r.getChangeRequest(ctx)
	if err != nil {
		return Result{}, errors.Join(err, r.failCheck(ctx, codehost.ChangeRequest{Head: r.job.HeadAtEvent}, err))
	}
	renderedCommit := r.job.HeadAtEvent
	for range maxReviewAttempts {
		if !pull.IsOpen && !r.job.DryRun {
			return Result{}, nil
		}
		if r.job.isPrerendered() && renderedCommit != "" && renderedCommit != pull.Head {
			return Result{}, fmt.Errorf("the manifests were rendered from commit %.12s, but the head is now %.12s; "+
				"the workflow run of that commit reviews it", renderedCommit, pull.Head)
		}
		result, latestPull, err := r.attemptReview(ctx, pull)
		if err != nil {
			return result, err
		}
		if hasSameInputs(pull, latestPull) {
			return result, nil
		}
		renderedCommit = pull.Head
		pull = latestPull
	}
	err = fmt.Errorf("the pull request changed during each of %d review attempts", maxReviewAttempts)
	return Result{}, r.publishFailure(ctx, pull, err)
}

func hasSameInputs(a, b codehost.ChangeRequest) bool {
	return a.Head == b.Head && a.Base == b.Base && a.IsOpen == b.IsOpen &&
		slices.Equal(listWaiverLabels(a.Labels), listWaiverLabels(b.Labels))
}

// review is the analysis of one change request.
type review struct {
	*analysis
	pull codehost.ChangeRequest
	// labelErr has the failed requests because of which a label was ignored.
	labelErr error
}

// attemptReview publishes no result if pull changed during the analysis. It then returns the new state as latestPull.
func (r *Reviewer) attemptReview(
	ctx context.Context, pull codehost.ChangeRequest,
) (result Result, latestPull codehost.ChangeRequest, err error) {
	result.Head = pull.Head
	own, err := r.analyzeChange(ctx, pull, r.withdrawOutdatedSuccess(ctx, pull))
	if err != nil {
		return result, pull, r.publishFailure(ctx, pull, err)
	}
	result.Comment = own.comment
	result.OptionalErr = own.labelErr
	if r.job.DryRun {
		return result, pull, nil
	}
	latestPull, siblings, err := r.rereadChangeRequests(ctx, pull)
	if !hasSameInputs(pull, latestPull) {
		return result, latestPull, nil
	}
	for _, sibling := range siblings {
		result.Siblings = append(result.Siblings, sibling.Number)
	}
	decisive := own
	switch {
	case own.comment.HasFailed: // no other change request can alter a failure
		result.OptionalErr = errors.Join(result.OptionalErr, err)
	case err != nil:
		return result, pull, r.publishFailure(ctx, pull, err)
	default:
		failedSibling, err := r.findFailedSibling(ctx, pull, siblings)
		if err != nil {
			return result, pull, r.publishFailure(ctx, pull, err)
		}
		if failedSibling != nil {
			decisive = failedSibling
			result.FailedSibling = failedSibling.pull.Number
		}
	}
	err = r.publishReview(ctx, own, decisive, &result)
	return result, pull, err
}

// analyzeChange evaluates the merge of pull. It calls onBaseTip as soon as the commit of the base is known.
func (r *Reviewer) analyzeChange(ctx context.Context, pull codehost.ChangeRequest, onBaseTip func(id string)) (*review, error) {
	baseTipID, mergeBaseID, err := r.repository.GetMergeBase(ctx, pull)
	if err != nil {
		return nil, err
	}
	onBaseTip(baseTipID)
	store := newBlobStore(ctx, r.repository, r.job.getCache())
	c, err := openCommits(ctx, store, baseTipID, mergeBaseID, pull.Head)
	if err != nil {
		return nil, err
	}
	if err := c.mergeCommits(ctx); err != nil {
		return nil, err
	}
	verifier := &labelVerifier{repository: r.repository, number: pull.Number}
	a := &analysis{change: c, policy: r.job.Policy, oldDirectory: r.job.OldDirectory, newDirectory: r.job.NewDirectory}
	a.origin = source.Origin{URLs: pull.RepositoryURLs, Branches: []string{pull.Base}}
	a.labels = Labels{pull.Labels, func(label string) (string, error) { return verifier.verifyLabel(ctx, label) }}
	err = a.evaluateChange(ctx)
	if err := cmp.Or(store.getError(), err); err != nil {
		return nil, err
	}
	a.comment.GetLink = func(f *finding.Finding) string {
		if a.commitsByFinding[f] == "" {
			return ""
		}
		return pull.FormatFileURL(a.commitsByFinding[f], f.Location.File, f.Location.Line)
	}
	return &review{a, pull, verifier.requestErr}, nil
}
