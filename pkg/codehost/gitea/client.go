// Package gitea implements package codehost for Gitea. It does not use Gitea's SDK, which has no context for a single
// request and cannot read several files at once.
package gitea

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

const (
	pageSize = 50
	// rawMediaType makes the transport accept a response that is not JSON.
	rawMediaType  = "application/vnd.gitea.raw"
	jsonMediaType = "application/json"
)

// client sends requests for paths that are relative to apiURL.
type client struct {
	apiURL     string
	transport  http.RoundTripper
	httpClient *http.Client
}

func newClient(endpoint codehost.Endpoint, token string) (client, error) {
	if endpoint.API == "" {
		return client{}, errors.New("specify the URL of Gitea's API, such as --api-url https://HOST/api/v1")
	}
	apiURL, err := codehost.ParseAPIURL(endpoint.API)
	if err != nil {
		return client{}, err
	}
	transport := codehost.NewTokenTransport(token, apiURL)
	return client{apiURL.String(), transport, codehost.NewAPIClient(transport, "/file-contents")}, nil
}

// response is a successful response.
type response struct {
	header http.Header
	body   []byte
}

// sendRequest sends payload as JSON, unless it is nil.
func (c client) sendRequest(ctx context.Context, method, path, mediaType string, payload any) (response, error) {
	var body bytes.Buffer
	if payload != nil {
		if err := json.NewEncoder(&body).Encode(payload); err != nil {
			return response{}, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.apiURL+path, &body)
	if err != nil {
		return response{}, err
	}
	request.Header.Set("Accept", mediaType)
	request.Header.Set("Content-Type", jsonMediaType)
	request.Header.Set("User-Agent", codehost.UserAgent)
	httpResponse, err := c.httpClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer func() { _ = httpResponse.Body.Close() }()
	responseBody, err := io.ReadAll(httpResponse.Body)
	return response{httpResponse.Header, responseBody}, err
}

func (c client) writeResource(ctx context.Context, method, path string, payload any) error {
	_, err := c.sendRequest(ctx, method, path, jsonMediaType, payload)
	return err
}

func (c client) getRawContent(ctx context.Context, path string) ([]byte, error) {
	result, err := c.sendRequest(ctx, http.MethodGet, path, rawMediaType, nil)
	return result.body, err
}

func requestJSON[T any](ctx context.Context, c client, method, path string, payload any) (resource T, _ http.Header, err error) {
	result, err := c.sendRequest(ctx, method, path, jsonMediaType, payload)
	if err != nil {
		return resource, nil, err
	}
	if err := json.Unmarshal(result.body, &resource); err != nil {
		return resource, nil, fmt.Errorf("%s: %w: %w", path, codehost.ErrMalformedResponse, err)
	}
	return resource, result.header, nil
}

func getResource[T any](ctx context.Context, c client, path string) (T, error) {
	resource, _, err := requestJSON[T](ctx, c, http.MethodGet, path, nil)
	return resource, err
}

// listAllPages does not stop at a short page, because a server can be configured with a smaller size than pageSize.
// It returns partial results together with an error.
func listAllPages[T any](ctx context.Context, c client, path string) (items []T, err error) {
	separator := "?"
	if strings.Contains(path, separator) {
		separator = "&"
	}
	for page := 1; ; page++ {
		pagePath := fmt.Sprintf("%s%slimit=%d&page=%d", path, separator, pageSize, page)
		pageItems, header, err := requestJSON[[]T](ctx, c, http.MethodGet, pagePath, nil)
		items = append(items, pageItems...)
		if err != nil || len(pageItems) == 0 || header.Get("X-Total-Count") == strconv.Itoa(len(items)) {
			return items, err
		}
	}
}

type user struct {
	ID    int64
	Login string
}

// Repository implements [codehost.Repository]. It is not safe for concurrent use.
type Repository struct {
	client
	// pathPrefix is "repos/OWNER/NAME/".
	pathPrefix string
	// viewerID is the account of the token, once it is known.
	viewerID         int64
	treeRequestCount int
	// uncheckedCommit had no status when GetStatus read it, which saves the next SetStatus a request.
	uncheckedCommit string
}

var _ codehost.Repository = (*Repository)(nil)

// OpenRepository returns a client for fullName, which has the form OWNER/NAME. It sends no request.
func OpenRepository(endpoint codehost.Endpoint, token, fullName string) (*Repository, error) {
	if _, _, err := codehost.SplitRepositoryName(fullName); err != nil {
		return nil, err
	}
	c, err := newClient(endpoint, token)
	if err != nil {
		return nil, err
	}
	return &Repository{client: c, pathPrefix: "repos/" + fullName + "/"}, nil
}

// formatPath returns the API path of a resource of the repository.
func (r *Repository) formatPath(format string, args ...any) string {
	return r.pathPrefix + fmt.Sprintf(format, args...)
}
