package codehost

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"
)

const (
	maxRateLimitDelay = 5 * time.Minute
	// defaultRateLimitDelay is multiplied by the attempt number if the response specifies no delay.
	defaultRateLimitDelay = time.Minute
)

// newRateLimitError returns an error that is retried after delay, unless that is too long or ends after ctx.
func newRateLimitError(ctx context.Context, delay time.Duration) error {
	err := &RateLimitError{delay}
	deadline, hasDeadline := ctx.Deadline()
	if delay > maxRateLimitDelay || hasDeadline && delay >= time.Until(deadline) {
		return backoff.Permanent(err)
	}
	return backoff.RetryAfter(delay, err)
}

// getRateLimitHeader returns a header of response by its suffix. GitLab's names have no "X-".
func getRateLimitHeader(response *http.Response, suffix string) string {
	return cmp.Or(response.Header.Get("X-Ratelimit-"+suffix), response.Header.Get("Ratelimit-"+suffix))
}

// removeRateLimitHeaders prevents go-github from rejecting later calls without sending them.
func removeRateLimitHeaders(response *http.Response) {
	response.Header.Del("X-Ratelimit-Remaining")
	response.Header.Del("X-Ratelimit-Reset")
}

// parseRateLimit reports whether response is a rate-limit error, and how long to wait.
func parseRateLimit(response *http.Response, body []byte, attempt int) (delay time.Duration, isLimited bool) {
	retryAfterSeconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
	hasRetryAfter := err == nil
	isQuotaExhausted := getRateLimitHeader(response, "Remaining") == "0"
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		isLimited = true
	case http.StatusForbidden:
		isLimited = hasRetryAfter || isQuotaExhausted || hasRateLimitMessage(body)
	case http.StatusOK:
		isLimited = strings.HasSuffix(response.Request.URL.Path, "/graphql") && hasRateLimitMessage(body)
	}
	if !isLimited {
		return 0, false
	}
	if hasRetryAfter {
		return time.Duration(retryAfterSeconds) * time.Second, true
	}
	resetTime, err := strconv.ParseInt(getRateLimitHeader(response, "Reset"), 10, 64)
	if isQuotaExhausted && err == nil {
		return max(time.Until(time.Unix(resetTime, 0)), 0) + time.Second, true
	}
	return defaultRateLimitDelay * time.Duration(attempt), true
}

// hasRateLimitMessage searches only the error fields of body, because the others can contain a user's file.
func hasRateLimitMessage(body []byte) bool {
	var errorFields struct {
		Message string
		Errors  []struct{ Type, Message string }
	}
	_ = json.Unmarshal(body, &errorFields) // a body in another format has no message
	text := strings.ToLower(fmt.Sprint(errorFields))
	return strings.Contains(text, "rate limit") || strings.Contains(text, "rate_limit")
}
