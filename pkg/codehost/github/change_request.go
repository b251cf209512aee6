package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// pullRequest adds the stack, which go-github v66 does not have.
type pullRequest struct {
	gogithub.PullRequest
	Stack struct{ Base struct{ Ref string } }
}

func (p *pullRequest) toChangeRequest() (codehost.ChangeRequest, error) {
	request := codehost.ChangeRequest{
		Number: p.GetNumber(),
		Base:   cmp.Or(p.Stack.Base.Ref, p.GetBase().GetRef()),
		Head:   p.GetHead().GetSHA(),
		IsOpen: p.GetState() != "closed",
	}
	repository := p.GetBase().GetRepo()
	request.RepositoryURLs = codehost.CollectURLs(repository.GetHTMLURL(), repository.GetCloneURL(), repository.GetSSHURL())
	if repositoryURL := repository.GetHTMLURL(); repositoryURL != "" {
		request.URL = fmt.Sprintf("%s/pull/%d", repositoryURL, request.Number)
		request.FileURLPrefix = repositoryURL + "/blob/"
	}
	for _, label := range p.Labels {
		request.Labels = append(request.Labels, label.GetName())
	}
	if request.Number == 0 || request.Base == "" || request.Head == "" {
		return request, fmt.Errorf("pull request: %w", codehost.ErrMalformedResponse)
	}
	return request, nil
}

// GetChangeRequest implements [codehost.Repository]. It retries a 404, because an event can precede the pull request.
func (r *Repository) GetChangeRequest(ctx context.Context, number int) (codehost.ChangeRequest, error) {
	var pull pullRequest
	err := codehost.RetryOperation(ctx, codehost.IsNotFound, func() (err error) {
		pull, _, err = getResource[pullRequest](ctx, r, fmt.Sprint("pulls/", number))
		return err
	})
	if err != nil {
		return codehost.ChangeRequest{}, err
	}
	return pull.toChangeRequest()
}

// ListOpenChangeRequests implements [codehost.Repository].
func (r *Repository) ListOpenChangeRequests(ctx context.Context) (requests []codehost.ChangeRequest, err error) {
	pulls, err := listAllPages(func(page pageOptions) ([]pullRequest, *gogithub.Response, error) {
		return getResource[[]pullRequest](ctx, r, fmt.Sprintf("pulls?state=open&per_page=%d&page=%d", pageSize, max(page.Page, 1)))
	})
	for _, pull := range pulls {
		request, err := pull.toChangeRequest()
		if err != nil {
			return requests, err
		}
		requests = append(requests, request)
	}
	return requests, err
}

// GetMergeBase implements [codehost.Repository]. A pull request's base.sha is not used, because it lags the branch.
func (r *Repository) GetMergeBase(ctx context.Context, pull codehost.ChangeRequest) (baseTip, mergeBase string, err error) {
	var comparison *gogithub.CommitsComparison
	page := &pageOptions{PerPage: 1}
	base := cmp.Or(pull.BaseTip, pull.Base)
	err = codehost.RetryOperation(ctx, codehost.IsNotFound, func() (err error) {
		comparison, _, err = r.client.Repositories.CompareCommits(ctx, r.owner, r.name, base, pull.Head, page)
		return err
	})
	baseTip = comparison.GetBaseCommit().GetSHA()
	mergeBase = comparison.GetMergeBaseCommit().GetSHA()
	if err == nil && (baseTip == "" || mergeBase == "") {
		err = fmt.Errorf("merge base: %w", codehost.ErrMalformedResponse)
	}
	return baseTip, mergeBase, err
}

// GetLabelSetters implements [codehost.Repository].
func (r *Repository) GetLabelSetters(ctx context.Context, number int) (map[string]string, error) {
	events, err := listAllPages(func(page pageOptions) ([]*gogithub.IssueEvent, *gogithub.Response, error) {
		return r.client.Issues.ListIssueEvents(ctx, r.owner, r.name, number, &page)
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(events, func(a, b *gogithub.IssueEvent) int { return cmp.Compare(a.GetID(), b.GetID()) })
	setters := map[string]string{}
	for _, event := range events {
		switch event.GetEvent() {
		case "labeled":
			setters[event.GetLabel().GetName()] = event.GetActor().GetLogin()
		case "unlabeled":
			delete(setters, event.GetLabel().GetName())
		}
	}
	return setters, nil
}

// HasWriteAccess implements [codehost.Repository].
func (r *Repository) HasWriteAccess(ctx context.Context, user string) (bool, error) {
	level, _, err := r.client.Repositories.GetPermissionLevel(ctx, r.owner, r.name, user)
	switch {
	case codehost.IsNotFound(err):
		return false, nil
	case err == nil && level.GetPermission() == "":
		return false, fmt.Errorf("permission: %w", codehost.ErrMalformedResponse)
	}
	return slices.Contains([]string{"admin", "maintain", "write"}, level.GetPermission()), err
}
