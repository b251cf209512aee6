// Package github implements package codehost for GitHub and GitHub Enterprise Server.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// parseURLs returns the URLs of the REST and GraphQL APIs. The zero endpoint selects github.com.
func parseURLs(endpoint codehost.Endpoint) (apiURL, graphQLURL *url.URL, err error) {
	baseURL := strings.TrimSuffix(cmp.Or(endpoint.API, "https://api.github.com"), "/")
	apiURL, err = codehost.ParseAPIURL(baseURL)
	if err != nil {
		return nil, nil, err
	}
	graphQLURL, err = url.Parse(cmp.Or(endpoint.GraphQL, strings.TrimSuffix(baseURL, "/v3")+"/graphql"))
	return apiURL, graphQLURL, err
}

func newClient(apiURL *url.URL, transport http.RoundTripper) *gogithub.Client {
	client := gogithub.NewClient(codehost.NewAPIClient(transport, "/graphql", "/access_tokens"))
	client.BaseURL = apiURL
	client.UserAgent = codehost.UserAgent
	return client
}

// Repository implements [codehost.Repository]. It is not safe for concurrent use.
type Repository struct {
	owner, name string
	client      *gogithub.Client
	transport   http.RoundTripper
	graphQLURL  string

	// viewer is the account of the token, once it is known.
	viewer account
	// blobsByTreeID makes a tree that several commits share cost one request.
	blobsByTreeID    map[string][]vfs.Blob
	treeRequestCount int
	// uncheckedCommit had no check run when GetStatus read it, which saves the next SetStatus a request.
	uncheckedCommit string
}

var _ codehost.Repository = (*Repository)(nil)

// OpenRepository returns a client for fullName, which has the form OWNER/NAME. It sends no request.
func OpenRepository(endpoint codehost.Endpoint, token, fullName string) (*Repository, error) {
	owner, name, err := codehost.SplitRepositoryName(fullName)
	if err != nil {
		return nil, err
	}
	apiURL, graphQLURL, err := parseURLs(endpoint)
	if err != nil {
		return nil, err
	}
	transport := codehost.NewTokenTransport(token, apiURL, graphQLURL)
	return &Repository{
		owner:         owner,
		name:          name,
		client:        newClient(apiURL, transport),
		transport:     transport,
		graphQLURL:    graphQLURL.String(),
		blobsByTreeID: map[string][]vfs.Blob{},
	}, nil
}

func (r *Repository) String() string { return r.owner + "/" + r.name }

// getResource reads path, which is relative to the repository. It serves the fields that go-github does not have.
func getResource[T any](ctx context.Context, r *Repository, path string) (resource T, _ *gogithub.Response, err error) {
	request, err := r.client.NewRequest(http.MethodGet, "repos/"+r.String()+"/"+path, nil)
	if err != nil {
		return resource, nil, err
	}
	response, err := r.client.Do(ctx, request, &resource)
	return resource, response, err
}

const pageSize = 100

type pageOptions = gogithub.ListOptions

// listAllPages returns partial results together with an error.
func listAllPages[T any](listPage func(pageOptions) ([]T, *gogithub.Response, error)) ([]T, error) {
	var items []T
	options := pageOptions{PerPage: pageSize}
	for {
		pageItems, response, err := listPage(options)
		items = append(items, pageItems...)
		if err != nil || response.NextPage <= options.Page {
			return items, err
		}
		options.Page = response.NextPage
	}
}

// runQuery runs a GraphQL query. It can return partial data together with an error.
func runQuery[Data any](ctx context.Context, r *Repository, query string) (data Data, err error) {
	request, err := r.client.NewRequest(http.MethodPost, r.graphQLURL, map[string]string{"query": query})
	if err != nil {
		return data, err
	}
	var response struct {
		Data   json.RawMessage
		Errors []struct{ Message string }
	}
	if _, err := r.client.Do(ctx, request, &response); err != nil {
		return data, err
	}
	err = json.Unmarshal(response.Data, &data)
	if len(response.Errors) > 0 {
		err = errors.New("GraphQL: " + response.Errors[0].Message)
	}
	return data, err
}

type account struct {
	Login      string
	DatabaseID int64
}

// isViewer reports whether the token belongs to user. Only GraphQL provides that for every type of token.
func (r *Repository) isViewer(ctx context.Context, user *gogithub.User) (bool, error) {
	if r.viewer.Login == "" {
		data, err := runQuery[struct{ Viewer account }](ctx, r, "{viewer{login databaseId}}")
		if err != nil {
			return false, err
		}
		if data.Viewer.Login == "" {
			return false, fmt.Errorf("the account of the token: %w", codehost.ErrMalformedResponse)
		}
		r.viewer = data.Viewer
	}
	if r.viewer.DatabaseID != 0 {
		return user.GetID() == r.viewer.DatabaseID, nil
	}
	return user.GetLogin() == r.viewer.Login, nil
}
