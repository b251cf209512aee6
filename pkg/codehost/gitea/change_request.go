package gitea

import (
	"context"
	"fmt"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

type pullRequest struct {
	Number     int
	State      string
	HTMLURL    string `json:"html_url"`
	Labels     []label
	Base, Head struct {
		Ref, SHA string
		Repo     repositoryResource
	}
}

type label struct{ Name string }

func (p pullRequest) toChangeRequest() codehost.ChangeRequest {
	request := codehost.ChangeRequest{
		Number:         p.Number,
		Base:           p.Base.Ref,
		BaseTip:        p.Base.SHA,
		Head:           p.Head.SHA,
		IsOpen:         p.State != "closed",
		URL:            p.HTMLURL,
		FileURLPrefix:  p.Base.Repo.HTMLURL + "/src/commit/",
		RepositoryURLs: codehost.CollectURLs(p.Base.Repo.HTMLURL, p.Base.Repo.SSHURL),
	}
	for _, l := range p.Labels {
		request.Labels = append(request.Labels, l.Name)
	}
	return request
}

// GetChangeRequest implements [codehost.Repository].
func (r *Repository) GetChangeRequest(ctx context.Context, number int) (codehost.ChangeRequest, error) {
	pull, err := getResource[pullRequest](ctx, r.client, r.formatPath("pulls/%d", number))
	request := pull.toChangeRequest()
	if err == nil && request.IsOpen && (request.Head == "" || request.BaseTip == "") {
		err = fmt.Errorf("pull request %d: %w", number, codehost.ErrMalformedResponse)
	}
	return request, err
}

// ListOpenChangeRequests implements [codehost.Repository].
func (r *Repository) ListOpenChangeRequests(ctx context.Context) (requests []codehost.ChangeRequest, err error) {
	pulls, err := listAllPages[pullRequest](ctx, r.client, r.formatPath("pulls?state=open&sort=oldest"))
	for _, pull := range pulls {
		requests = append(requests, pull.toChangeRequest())
	}
	return requests, err
}

// GetLabelSetters implements [codehost.Repository].
func (r *Repository) GetLabelSetters(ctx context.Context, number int) (map[string]string, error) {
	type timelineEntry struct {
		Type, Body string
		User       user
		Label      label
	}
	// Without a page number, Gitea returns the whole timeline.
	entries, err := getResource[[]timelineEntry](ctx, r.client, r.formatPath("issues/%d/timeline", number))
	setters := map[string]string{}
	for _, entry := range entries {
		switch {
		case entry.Type != "label":
		case entry.Body == "1": // the label is added
			setters[entry.Label.Name] = entry.User.Login
		default:
			delete(setters, entry.Label.Name)
		}
	}
	return setters, err
}
