// Package gitlab implements package codehost for a merge request pipeline of GitLab CI. It reads files from the job's
// clone, because the job token cannot read trees. The job's exit status is the check.
package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Pipeline is the predefined variables of a merge request pipeline.
type Pipeline struct {
	codehost.ChangeRequest
	// projectID is the project of the merge request, and remote is how git fetches from it.
	projectID, remote string
	// sourceCommit differs from Head in a merged results pipeline, whose Head is the merge.
	sourceCommit string
}

// ReadPipeline reads the variables through getenv.
func ReadPipeline(getenv func(name string) string) (Pipeline, error) {
	number, err := strconv.Atoi(getenv("CI_MERGE_REQUEST_IID"))
	if err != nil {
		return Pipeline{}, errors.New("CI_MERGE_REQUEST_IID is not a number; run the job in a merge request pipeline")
	}
	p := Pipeline{
		Number:    number,
		Base:      getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
		BaseTip:   getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"),
		Head:      getenv("CI_COMMIT_SHA"),
		IsOpen:    true,
		Labels:    strings.FieldsFunc(getenv("CI_MERGE_REQUEST_LABELS"), func(r rune) bool { return r == ',' }),
		projectID: getenv("CI_MERGE_REQUEST_PROJECT_ID"),
		remote:    "origin",
	}
	if p.Base == "" || p.Head == "" {
		return Pipeline{}, errors.New("CI_MERGE_REQUEST_TARGET_BRANCH_NAME and CI_COMMIT_SHA must be set")
	}
	p.sourceCommit = cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), p.Head)
	if projectURL := getenv("CI_MERGE_REQUEST_PROJECT_URL"); projectURL != "" {
		p.RepositoryURLs = []string{projectURL}
		p.FileURLPrefix = projectURL + "/-/blob/"
		// In the pipeline of a fork, origin is the fork, whose branches the author controls.
		if cmp.Or(getenv("CI_PROJECT_ID"), p.projectID) != p.projectID {
			p.remote = projectURL + ".git"
		}
	}
	return p, nil
}

// fetchBaseTip returns the commit that Head is merged into, and makes the history of both available in clone.
func (p Pipeline) fetchBaseTip(ctx context.Context, clone *vfs.History) (string, error) {
	if p.BaseTip != "" {
		if _, err := clone.FindMergeBase(ctx, p.BaseTip, p.Head); err == nil {
			return p.BaseTip, nil
		}
	}
	branchTip, err := clone.FetchBranch(ctx, p.remote, p.Base)
	if err != nil {
		return "", fmt.Errorf("cannot fetch the target branch %q: %w", p.Base, err)
	}
	return cmp.Or(p.BaseTip, branchTip), nil
}
