package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	gogitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

const pageSize = 100

type pageOption = gogitlab.PaginationOptionFunc

var errNoToken = fmt.Errorf("%w without GITLAB_TOKEN", errors.ErrUnsupported)

// Repository implements [codehost.Repository] for the merge request of one pipeline. It is not safe for concurrent use.
type Repository struct {
	pipeline Pipeline
	clone    *vfs.History
	// client is nil without a token.
	client *gogitlab.Client
	// viewerID is the account of the token, once it is known.
	viewerID int64
}

var _ codehost.Repository = (*Repository)(nil)

// OpenRepository returns a client that reads files from clone. token may be "". It sends no request.
func OpenRepository(endpoint codehost.Endpoint, token string, pipeline Pipeline, clone *vfs.History) (*Repository, error) {
	r := &Repository{pipeline: pipeline, clone: clone}
	if token == "" {
		return r, nil
	}
	apiURL, err := codehost.ParseAPIURL(endpoint.API)
	if err != nil {
		return nil, err
	}
	// The transport adds the token, so that it does not follow a redirect to another host.
	r.client, err = gogitlab.NewAuthSourceClient(gogitlab.Unauthenticated{},
		gogitlab.WithBaseURL(apiURL.String()),
		gogitlab.WithHTTPClient(codehost.NewAPIClient(codehost.NewTokenTransport(token, apiURL))),
		gogitlab.WithUserAgent(codehost.UserAgent),
		gogitlab.WithoutRetries())
	return r, err
}

func (r *Repository) getMergeRequest(ctx context.Context, number int) (*gogitlab.MergeRequest, error) {
	if r.client == nil {
		return nil, errNoToken
	}
	request, _, err := r.client.MergeRequests.GetMergeRequest(r.pipeline.projectID, int64(number), nil, gogitlab.WithContext(ctx))
	if err == nil && (request == nil || request.SHA == "") {
		err = fmt.Errorf("merge request %d: %w", number, codehost.ErrMalformedResponse)
	}
	return request, err
}

// GetChangeRequest implements [codehost.Repository]. Its commits are always those of the pipeline. Its labels are the
// current ones if the API is available, because a job that is retried keeps its variables.
func (r *Repository) GetChangeRequest(ctx context.Context, number int) (codehost.ChangeRequest, error) {
	request := r.pipeline.ChangeRequest
	if current, err := r.getMergeRequest(ctx, number); err == nil {
		request.Labels = current.Labels
	}
	return request, nil
}

// ListOpenChangeRequests is unsupported. A pipeline belongs to one merge request, so no other shares its result.
func (*Repository) ListOpenChangeRequests(context.Context) ([]codehost.ChangeRequest, error) {
	return nil, errors.ErrUnsupported
}

// GetLabelSetters implements [codehost.Repository].
func (r *Repository) GetLabelSetters(ctx context.Context, number int) (map[string]string, error) {
	if r.client == nil {
		return nil, errNoToken
	}
	options := &gogitlab.ListLabelEventsOptions{PerPage: pageSize}
	events, err := gogitlab.ScanAndCollect(func(page pageOption) ([]*gogitlab.LabelEvent, *gogitlab.Response, error) {
		return r.client.ResourceLabelEvents.ListMergeRequestsLabelEvents(
			r.pipeline.projectID, int64(number), options, page, gogitlab.WithContext(ctx))
	})
	slices.SortFunc(events, func(a, b *gogitlab.LabelEvent) int { return cmp.Compare(a.ID, b.ID) })
	setters := map[string]string{}
	for _, event := range events {
		if event.Action == "add" {
			setters[event.Label.Name] = event.User.Username
		} else {
			delete(setters, event.Label.Name)
		}
	}
	return setters, err
}

// HasWriteAccess implements [codehost.Repository]. It requires at least the role Developer.
func (r *Repository) HasWriteAccess(ctx context.Context, username string) (bool, error) {
	if r.client == nil {
		return false, errNoToken
	}
	options := &gogitlab.ListProjectMembersOptions{PerPage: pageSize, Query: &username}
	members, err := gogitlab.ScanAndCollect(func(page pageOption) ([]*gogitlab.ProjectMember, *gogitlab.Response, error) {
		return r.client.ProjectMembers.ListAllProjectMembers(r.pipeline.projectID, options, page, gogitlab.WithContext(ctx))
	})
	return slices.ContainsFunc(members, func(member *gogitlab.ProjectMember) bool {
		return member.Username == username && member.AccessLevel >= gogitlab.DeveloperPermissions
	}), err
}

// GetMergeBase implements [codehost.Repository]. It runs `git fetch` unless the clone has the target commit.
func (r *Repository) GetMergeBase(ctx context.Context, request codehost.ChangeRequest) (baseTip, mergeBase string, err error) {
	baseTip, err = r.pipeline.fetchBaseTip(ctx, r.clone)
	if err != nil {
		return "", "", err
	}
	mergeBase, err = r.clone.FindMergeBase(ctx, baseTip, request.Head)
	return baseTip, mergeBase, err
}

// ListFiles implements [codehost.Repository].
func (r *Repository) ListFiles(ctx context.Context, commit string) ([]vfs.Blob, error) {
	return r.clone.ListFiles(ctx, commit)
}

// DownloadBlobs implements [codehost.Repository].
func (r *Repository) DownloadBlobs(_ context.Context, blobs []codehost.Blob, storeBlob func(string, []byte)) error {
	for _, blob := range blobs {
		content, err := r.clone.ReadBlob(blob.Blob)
		if err != nil {
			return err
		}
		storeBlob(blob.ID, content)
	}
	return nil
}

// CreateSuggestions is unsupported, because a line of a suggestion could be a quick action.
func (*Repository) CreateSuggestions(context.Context, codehost.ChangeRequest, []codehost.Suggestion) error {
	return errors.ErrUnsupported
}

// GetStatus is unsupported, because the job is the check.
func (*Repository) GetStatus(context.Context, string, string) (codehost.Status, error) {
	return codehost.Status{}, errors.ErrUnsupported
}

// SetStatus is unsupported, because the job is the check.
func (*Repository) SetStatus(context.Context, codehost.Status) (hasAnnotations bool, err error) {
	return false, errors.ErrUnsupported
}
