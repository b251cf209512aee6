package bot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/report"
)

const (
	failureReportTimeout = time.Minute
	failureTitle         = "The change could not be checked"
	pendingTitle         = "The change is being checked again"
)

// formatInputs returns the [codehost.Status.Inputs] of pull. Without baseTip, it is a prefix of that.
func formatInputs(pull codehost.ChangeRequest, baseTip string) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q", pull.Base, listWaiverLabels(pull.Labels)))
	return fmt.Sprintf("%.8x-%.12s", digest, baseTip)
}

func (r *Reviewer) newStatus(pull codehost.ChangeRequest, state codehost.State, title, summary string) codehost.Status {
	return codehost.Status{
		Name:        r.job.CheckName,
		Commit:      pull.Head,
		Target:      r.job.Target,
		State:       state,
		URL:         pull.URL,
		ForceNewRun: r.job.ForceRerun,
		Title:       title,
		Summary:     summary,
	}
}

// withdrawOutdatedSuccess makes the check of pull pending if it passed for another base branch or other labels, or a
// new run is requested. The returned function does the same if it passed for another commit of the base.
func (r *Reviewer) withdrawOutdatedSuccess(ctx context.Context, pull codehost.ChangeRequest) (onBaseTip func(id string)) {
	if r.job.DryRun {
		return func(string) {}
	}
	previous, err := r.repository.GetStatus(ctx, pull.Head, r.job.CheckName)
	_, isRateLimited := codehost.GetRateLimitDelay(err)
	mayHavePassed := previous.State == codehost.StateSuccess || err != nil && !isRateLimited
	onBaseTip = func(id string) {
		isCurrent := strings.HasPrefix(previous.Inputs, formatInputs(pull, id)) && !r.job.ForceRerun
		if mayHavePassed && !isCurrent {
			mayHavePassed = false
			// After an error the review continues, because its result replaces the success too.
			_, _ = r.repository.SetStatus(ctx, r.newStatus(pull, codehost.StatePending, pendingTitle, pendingTitle+"."))
		}
	}
	onBaseTip("")
	return onBaseTip
}

// publishReview writes the check for decisive, and then the comment and the suggestions for own. It returns only the
// error of the check, and records the others in result.
func (r *Reviewer) publishReview(ctx context.Context, own, decisive *review, result *Result) error {
	summary := decisive.comment.FormatMarkdown() + fmt.Sprintf("\n<sub>Base commit: `%.12s`.</sub>", decisive.baseTip.id)
	status := r.newStatus(decisive.pull, codehost.StateSuccess, decisive.comment.FormatStatus(), summary)
	status.Inputs = formatInputs(decisive.pull, decisive.baseTip.id)
	status.Annotations = decisive.buildAnnotations()
	if decisive.comment.HasFailed {
		status.State = codehost.StateFailure
	}
	if decisive != own {
		status.Title = fmt.Sprintf("Pull request %d has the same head and fails. %s", decisive.pull.Number, status.Title)
	}
	hasAnnotations, statusErr := r.repository.SetStatus(ctx, status)
	result.HasAnnotations = hasAnnotations
	statusErr = result.filterWriteError("the check", statusErr)
	if statusErr != nil {
		statusErr = errors.Join(statusErr, r.failCheck(ctx, own.pull, statusErr))
	}
	if r.job.IsMergeGroup() {
		return statusErr
	}
	commentErr := r.upsertComment(ctx, own.pull, own.comment.FormatMarkdown(), !hasRelevantContent(own.comment))
	result.OptionalErr = errors.Join(result.OptionalErr, result.filterWriteError("the comment", commentErr))
	if suggestions := own.buildSuggestions(); len(suggestions) > 0 {
		suggestionErr := r.repository.CreateSuggestions(ctx, own.pull, suggestions)
		result.OptionalErr = errors.Join(result.OptionalErr, result.filterWriteError("suggestions", suggestionErr))
	}
	return statusErr
}

// filterWriteError records a permission error instead of returning it, so that a review works with a read-only token.
func (r *Result) filterWriteError(outputName string, err error) error {
	if codehost.IsForbidden(err) {
		r.ForbiddenWrites = append(r.ForbiddenWrites, outputName)
	}
	if ignoreUnavailableWrite(err) == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", outputName, err)
}

func ignoreUnavailableWrite(err error) error {
	if codehost.IsForbidden(err) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

func (r *Reviewer) upsertComment(ctx context.Context, pull codehost.ChangeRequest, text string, updateOnly bool) error {
	marker := "<!-- " + r.job.CheckName + ":review:"
	body := fmt.Sprintf("%sv1 %s -->\n%s\n<sub>Reviewed at `%.12s`, as merged into %s.</sub>",
		marker, pull.Head, text, pull.Head, report.FormatCodeSpan(pull.Base))
	upsert := codehost.CommentUpsert{Number: pull.Number, Marker: marker, Body: body, UpdateOnly: updateOnly}
	return codehost.UpsertComment(ctx, r.repository, upsert)
}

// FormatFailure returns the Markdown that reports a review that ended with cause.
func (j Job) FormatFailure(cause error) string {
	remedy := "Comment `/retest` to try again."
	if j.Endpoint.Kind == codehost.GitLab {
		remedy = "Retry the job to try again."
	}
	return "### ❌ vzone: " + failureTitle + "\n\n" + report.FormatCodeSpan(cause.Error()) + "\n\n" + remedy + "\n"
}

// newFailureContext outlasts ctx, whose expiry may be the failure.
func newFailureContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), failureReportTimeout)
}

// failCheck fails the check of pull.Head with cause, unless that commit is unknown.
func (r *Reviewer) failCheck(ctx context.Context, pull codehost.ChangeRequest, cause error) error {
	if r.job.DryRun || pull.Head == "" {
		return nil
	}
	ctx, cancel := newFailureContext(ctx)
	defer cancel()
	_, err := r.repository.SetStatus(ctx, r.newStatus(pull, codehost.StateFailure, failureTitle, r.job.FormatFailure(cause)))
	return ignoreUnavailableWrite(err)
}

// publishFailure fails the check of pull.Head. If that commit is still the head, it also replaces the text of an
// existing comment. It returns cause, joined with its own errors.
func (r *Reviewer) publishFailure(ctx context.Context, pull codehost.ChangeRequest, cause error) error {
	if ctx.Err() != nil && !errors.Is(cause, context.Cause(ctx)) {
		cause = fmt.Errorf("%w: %w", context.Cause(ctx), cause)
	}
	statusErr := r.failCheck(ctx, pull, cause)
	if r.job.DryRun || r.job.IsMergeGroup() {
		return errors.Join(cause, statusErr)
	}
	ctx, cancel := newFailureContext(ctx)
	defer cancel()
	var commentErr error
	if latestPull, err := r.getChangeRequest(ctx); err == nil && latestPull.Head == pull.Head {
		commentErr = r.upsertComment(ctx, pull, r.job.FormatFailure(cause), true)
	}
	return errors.Join(cause, statusErr, ignoreUnavailableWrite(commentErr))
}

// ReportFailure publishes cause as the result of a review that could not do so itself. If the head has moved since, the
// review of that commit replaces the result. It returns cause, joined with its own errors.
func (r *Reviewer) ReportFailure(ctx context.Context, cause error) error {
	pull, err := r.getChangeRequest(ctx)
	if err != nil {
		return errors.Join(cause, err, r.failCheck(ctx, codehost.ChangeRequest{Head: r.job.HeadAtEvent}, cause))
	}
	return r.publishFailure(ctx, pull, cause)
}
