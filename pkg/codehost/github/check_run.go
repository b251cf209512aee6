package github

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

const (
	maxAnnotationsPerRequest = 50
	maxAnnotationBytes       = 4000
	completedStatus          = "completed"
)

// formatExternalID returns "NUMBER[ BASE]#DIGEST#INPUTS#", followed by a nonce if status forces a new run.
func formatExternalID(status codehost.Status) string {
	key := strings.TrimSpace(strconv.Itoa(status.Target.Number) + " " + status.Target.Base)
	digest := sha256.Sum256(fmt.Append(nil, status.State, status.Title, status.Summary, status.Annotations))
	externalID := fmt.Sprintf("%s#%.8x#%s#", key, digest, status.Inputs)
	if status.ForceNewRun {
		externalID += rand.Text()
	}
	return externalID
}

// parseCheckRun returns the Target, State and Inputs of run. Target is zero for the run of another program.
func parseCheckRun(run *gogithub.CheckRun) (status codehost.Status) {
	key, rest, _ := strings.Cut(run.GetExternalID(), "#")
	_, rest, _ = strings.Cut(rest, "#")
	status.Inputs, _, _ = strings.Cut(rest, "#")
	number, base, isMergeGroup := strings.Cut(key, " ")
	status.Target.Number, _ = strconv.Atoi(number)
	if isMergeGroup {
		status.Target.Base = base
		status.Target.Head = run.GetHeadSHA()
	}
	switch {
	case run.GetStatus() != completedStatus:
		status.State = codehost.StatePending
	case slices.Contains([]string{"success", "neutral", "skipped"}, run.GetConclusion()):
		status.State = codehost.StateSuccess
	default:
		status.State = codehost.StateFailure
	}
	return status
}

// findCheckRun returns the latest check run of commit with name, or nil.
func (r *Repository) findCheckRun(ctx context.Context, commit, name string) (*gogithub.CheckRun, error) {
	options := &gogithub.ListCheckRunsOptions{CheckName: &name, Filter: new("latest")}
	list, _, err := r.client.Checks.ListCheckRunsForRef(ctx, r.owner, r.name, commit, options)
	if err != nil || list == nil || len(list.CheckRuns) == 0 {
		return nil, err
	}
	return slices.MaxFunc(list.CheckRuns, func(a, b *gogithub.CheckRun) int { return cmp.Compare(a.GetID(), b.GetID()) }), nil
}

// findReusableRun returns the latest run if it has externalID or is a pending run of the bot, and otherwise nil.
// Annotations can only be appended, so no other run can be updated.
func (r *Repository) findReusableRun(
	ctx context.Context, status codehost.Status, externalID string,
) (*gogithub.CheckRun, error) {
	if r.uncheckedCommit == status.Commit {
		r.uncheckedCommit = ""
		return nil, nil
	}
	run, err := r.findCheckRun(ctx, status.Commit, status.Name)
	isPending := run.GetStatus() != completedStatus && run.GetOutput().GetAnnotationsCount() == 0 &&
		strings.Contains(run.GetExternalID(), "#")
	if isPending || strings.HasPrefix(run.GetExternalID(), externalID) {
		return run, nil
	}
	return nil, err
}

func (r *Repository) writeCheckRun(ctx context.Context, status codehost.Status, externalID string) error {
	run, err := r.findReusableRun(ctx, status, externalID)
	if err != nil || run.GetStatus() == completedStatus {
		return err
	}
	unsent := status.Annotations[min(run.GetOutput().GetAnnotationsCount(), len(status.Annotations)):]
	for {
		batch := unsent[:min(len(unsent), maxAnnotationsPerRequest)]
		unsent = unsent[len(batch):]
		update := gogithub.UpdateCheckRunOptions{
			Name: status.Name, ExternalID: &externalID, Status: new("in_progress"), Output: buildOutput(status, batch),
		}
		if len(unsent) == 0 && status.State != codehost.StatePending {
			update.Status = new(completedStatus)
			update.Conclusion = new(string(status.State))
		}
		if run == nil {
			run, _, err = r.client.Checks.CreateCheckRun(ctx, r.owner, r.name, gogithub.CreateCheckRunOptions{
				Name: status.Name, HeadSHA: status.Commit, ExternalID: &externalID,
				Status: update.Status, Conclusion: update.Conclusion, Output: update.Output,
			})
		} else {
			_, _, err = r.client.Checks.UpdateCheckRun(ctx, r.owner, r.name, run.GetID(), update)
		}
		if err != nil || len(unsent) == 0 {
			return err
		}
	}
}

func buildOutput(status codehost.Status, annotations []codehost.Annotation) *gogithub.CheckRunOutput {
	output := &gogithub.CheckRunOutput{Title: &status.Title, Summary: &status.Summary}
	for _, a := range annotations {
		output.Annotations = append(output.Annotations, &gogithub.CheckRunAnnotation{
			Path: &a.File, StartLine: &a.Line, EndLine: &a.Line, AnnotationLevel: &a.Level, Title: &a.Title,
			Message: new(codehost.TruncateText(a.Message, maxAnnotationBytes)),
		})
	}
	return output
}
