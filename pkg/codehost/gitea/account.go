package gitea

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// Account is the user that a server runs as. Gitea has no Apps, so every review gets that user's token.
type Account struct {
	client client
	token  string
}

var _ codehost.Host = (*Account)(nil)

// NewAccount returns the account of token. It sends no request.
func NewAccount(endpoint codehost.Endpoint, token string) (*Account, error) {
	c, err := newClient(endpoint, token)
	if err != nil {
		return nil, err
	}
	return &Account{c, token}, nil
}

// CreateToken implements [codehost.Host].
func (a *Account) CreateToken(context.Context, codehost.RepositoryID) (string, error) {
	return a.token, nil
}

// ListRepositories implements [codehost.Host]. It skips those that the account cannot push to.
func (a *Account) ListRepositories(ctx context.Context, fullNames []string) (ids []codehost.RepositoryID, err error) {
	for _, fullName := range fullNames {
		ids = append(ids, codehost.RepositoryID{FullName: fullName})
	}
	if len(ids) > 0 {
		return ids, nil
	}
	repositories, err := listAllPages[repositoryResource](ctx, a.client, "user/repos")
	for _, repository := range repositories {
		if repository.Permissions.Push && repository.HasPullRequests && !repository.Archived {
			ids = append(ids, codehost.RepositoryID{FullName: repository.FullName})
		}
	}
	return ids, err
}

// ParseEvent implements [codehost.Host].
func (*Account) ParseEvent(eventType string, payload []byte, options codehost.EventOptions) (codehost.Event, bool, error) {
	return ParseEvent(eventType, payload, options)
}

type repositoryResource struct {
	FullName        string `json:"full_name"`
	HTMLURL         string `json:"html_url"`
	SSHURL          string `json:"ssh_url"`
	HasPullRequests bool   `json:"has_pull_requests"`
	Archived        bool
	Permissions     struct{ Push bool }
}

// eventPayload has the fields of all supported events.
type eventPayload struct {
	Action, Ref string
	Repository  repositoryResource
	PullRequest pullRequest `json:"pull_request"`
	// Changes.Ref is set if the pull request is retargeted.
	Changes struct{ Ref *struct{} }
	IsPull  bool `json:"is_pull"`
	Issue   struct{ Number int }
	Comment comment
}

// reviewActions has every change of labels, because the payload does not say which label changed.
var reviewActions = []string{"opened", "synchronized", "reopened", "closed", "label_updated", "label_cleared"}

// ParseEvent parses the payload of a webhook, and reports whether it requests a review.
func ParseEvent(
	eventType string, payload []byte, options codehost.EventOptions,
) (event codehost.Event, isRequest bool, err error) {
	var e eventPayload
	if !slices.Contains([]string{"pull_request", "pull_request_target", "issue_comment", "push"}, eventType) {
		return event, false, nil
	}
	if err := json.Unmarshal(payload, &e); err != nil {
		return event, false, err
	}
	switch eventType {
	case "push":
		event, isRequest = codehost.NewPushEvent(e.Ref)
	case "issue_comment":
		event = codehost.Event{Number: e.Issue.Number, Requester: e.Comment.User.Login, ForceRerun: true}
		isRequest = e.Action == "created" && e.IsPull && event.HasTarget() && event.Requester != "" &&
			options.IsRetestCommand(e.Comment.Body)
	default:
		event = codehost.Event{Number: e.PullRequest.Number, HeadAtEvent: e.PullRequest.Head.SHA}
		canChangeResult := slices.Contains(reviewActions, e.Action) || e.Changes.Ref != nil
		isRequest = event.HasTarget() && (canChangeResult || !options.FilterActions)
	}
	event.Repository = e.Repository.FullName
	return event, isRequest, nil
}
