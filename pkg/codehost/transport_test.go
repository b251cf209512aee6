package codehost

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// fakeTransport returns the same response to every request.
type fakeTransport struct {
	statusCode   int
	body         string
	requestCount int
}

func (f *fakeTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	f.requestCount++
	body := io.NopCloser(strings.NewReader(f.body))
	return &http.Response{StatusCode: f.statusCode, Header: http.Header{}, Body: body, Request: request}, nil
}

func TestRetryTransport_BoundsAttemptsAndDelays(t *testing.T) {
	const rateLimitBody = `{"message": "You have exceeded a secondary rate limit"}`
	const allBackoffs = (500 + 1000 + 2000 + 4000) * time.Millisecond
	for name, test := range map[string]struct {
		method, body         string
		statusCode           int
		timeout              time.Duration
		expectedError        string
		expectedRequestCount int
		expectedDuration     time.Duration
	}{
		"rate limit without a delay":     {"GET", rateLimitBody, 403, time.Hour, "rate limit", 5, (1 + 2 + 3 + 4) * time.Minute},
		"rate limit beyond the deadline": {"GET", rateLimitBody, 403, 2 * time.Minute, "try again in 2m", 2, time.Minute},
		"server error on a read":         {"GET", "", 502, time.Hour, "502 Bad Gateway", 5, allBackoffs},
		"server error on a write":        {"POST", "", 502, time.Hour, "502 Bad Gateway", 1, 0},
		"client error":                   {"GET", `{"message": "no"}`, 422, time.Hour, "422 Unprocessable Entity: no", 1, 0},
		"empty body":                     {"GET", "", 200, time.Hour, "malformed", 5, allBackoffs},
		"page of a proxy":                {"GET", "<html>", 200, time.Hour, "malformed", 5, allBackoffs},
		"truncated JSON":                 {"GET", `{"tree": [`, 200, time.Hour, "malformed", 5, allBackoffs},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				fake := &fakeTransport{statusCode: test.statusCode, body: test.body}
				ctx, cancel := context.WithTimeout(t.Context(), test.timeout)
				defer cancel()
				startTime := time.Now()
				request := httptest.NewRequestWithContext(ctx, test.method, "/user", nil)
				_, err := retryTransport{next: fake}.RoundTrip(request) //nolint:bodyclose // there is no response
				assert.ErrorContains(t, err, test.expectedError)
				assert.Equal(t, test.method == http.MethodPost, isAmbiguousWriteError(err))
				assert.Equal(t, test.expectedRequestCount, fake.requestCount)
				assert.Equal(t, test.expectedDuration, time.Since(startTime))
			})
		})
	}
}
