package codehost

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// The hosts' client libraries retry unsafely or not at all, misclassify rate limits, accept an empty body, and send
// their token to any redirect target. The transports in this file handle all of that below them.

const (
	maxRedirects   = 5
	attemptTimeout = time.Minute
	// maxResponseBytes exceeds the base64 size of the largest blob that the bot reads.
	maxResponseBytes     = 64 << 20
	maxErrorMessageBytes = 200
)

// UserAgent identifies the bot in requests.
const UserAgent = "vzone-prbot"

// ParseAPIURL parses the base URL of an API. The path of the result ends with a slash.
func ParseAPIURL(text string) (*url.URL, error) {
	apiURL, err := url.Parse(strings.TrimSuffix(text, "/") + "/")
	if err != nil || apiURL.Host == "" {
		return nil, fmt.Errorf("%q is not a valid API URL", text)
	}
	return apiURL, nil
}

func hasSameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

// originTransport sends the requests for origins through authenticated, and all others without credentials.
type originTransport struct {
	authenticated http.RoundTripper
	origins       []*url.URL
}

// RestrictTransport returns a transport that uses authenticated only for the origins of urls.
func RestrictTransport(authenticated http.RoundTripper, urls ...*url.URL) http.RoundTripper {
	return originTransport{authenticated, urls}
}

func (t originTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if slices.ContainsFunc(t.origins, func(origin *url.URL) bool { return hasSameOrigin(origin, request.URL) }) {
		return t.authenticated.RoundTrip(request)
	}
	return http.DefaultTransport.RoundTrip(request)
}

type bearerTransport struct{ token string }

// NewTokenTransport returns a transport that adds token to the requests for the origins of urls.
func NewTokenTransport(token string, urls ...*url.URL) http.RoundTripper {
	return RestrictTransport(bearerTransport{token}, urls...)
}

func (t bearerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+t.token)
	return http.DefaultTransport.RoundTrip(request)
}

// NewAPIClient returns a client that retries, and returns a failed response as a [StatusError]. It requires JSON in
// the response to a read, unless the Accept header contains "raw". A POST is a read if its path ends with one of
// readSuffixes.
func NewAPIClient(transport http.RoundTripper, readSuffixes ...string) *http.Client {
	return &http.Client{Transport: retryTransport{transport, readSuffixes}, CheckRedirect: checkRedirect}
}

// retryTransport retries any request after a rate limit, and a read after a network or server error.
type retryTransport struct {
	next         http.RoundTripper
	readSuffixes []string
}

func (t retryTransport) isRead(request *http.Request) bool {
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(request.URL.Path, suffix) }
	return request.Method == http.MethodGet || slices.ContainsFunc(t.readSuffixes, hasSuffix)
}

func (t retryTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := readRequestBody(request)
	if err != nil {
		return nil, err
	}
	attempt := 0
	response, err := backoff.Retry(request.Context(), func() (*http.Response, error) {
		attempt++
		return t.attemptRequest(request, body, attempt)
	}, newRetryOptions()...)
	if err != nil {
		return nil, backoff.LastError(err)
	}
	removeRateLimitHeaders(response)
	return response, nil
}

func readRequestBody(request *http.Request) ([]byte, error) {
	if request.Body == nil {
		return nil, nil
	}
	body, err := io.ReadAll(request.Body)
	return body, errors.Join(err, request.Body.Close())
}

// attemptRequest returns an error that tells package backoff whether and when to retry.
func (t retryTransport) attemptRequest(request *http.Request, requestBody []byte, attempt int) (*http.Response, error) {
	response, body, err := t.sendRequest(request, requestBody)
	if err != nil {
		return nil, t.classifyTransientError(request, err)
	}
	if delay, isLimited := parseRateLimit(response, body, attempt); isLimited {
		return nil, newRateLimitError(request.Context(), delay)
	}
	expectsJSON := t.isRead(request) && !strings.Contains(request.Header.Get("Accept"), "raw")
	switch {
	case response.StatusCode >= http.StatusInternalServerError:
		return nil, t.classifyTransientError(request, newStatusError(response, body))
	case response.StatusCode >= http.StatusBadRequest:
		return nil, backoff.Permanent(newStatusError(response, body))
	case response.StatusCode < http.StatusMultipleChoices && expectsJSON && !json.Valid(body):
		return nil, ErrMalformedResponse
	}
	return response, nil
}

func (t retryTransport) classifyTransientError(request *http.Request, err error) error {
	if t.isRead(request) {
		return err
	}
	return backoff.Permanent(ambiguousWriteError{err})
}

func newStatusError(response *http.Response, body []byte) error {
	var fields struct{ Message string }
	_ = json.Unmarshal(body, &fields) // a body in another format has no message
	return &StatusError{response.StatusCode, TruncateText(fields.Message, maxErrorMessageBytes)}
}

// sendRequest reads the whole response body, so that a truncated one is an error.
func (t retryTransport) sendRequest(request *http.Request, requestBody []byte) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(request.Context(), attemptTimeout)
	defer cancel()
	request = request.Clone(ctx)
	if len(requestBody) > 0 {
		request.Body = io.NopCloser(bytes.NewReader(requestBody))
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	body, readErr := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponseBytes))
	if err := errors.Join(readErr, response.Body.Close()); err != nil {
		return nil, nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, nil
}

// checkRedirect rejects a redirect that changes the origin of a write, or turns it into a GET that appears to succeed.
func checkRedirect(request *http.Request, via []*http.Request) error {
	original := via[0]
	isAltered := request.Method != original.Method || !hasSameOrigin(request.URL, original.URL)
	if len(via) > maxRedirects || original.Method != http.MethodGet && isAltered {
		return fmt.Errorf("the redirect with status %d was not followed", request.Response.StatusCode)
	}
	return nil
}
