package codehost

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// ErrMalformedResponse is returned for a successful response that is missing what the API promises.
var ErrMalformedResponse = errors.New("the response is empty or malformed")

// StatusError is a response with a status of 400 or above.
type StatusError struct {
	StatusCode int
	Message    string
}

func (e *StatusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", e.StatusCode, http.StatusText(e.StatusCode), e.Message), ": ")
}

// HasStatusCode reports whether err is a response with statusCode.
func HasStatusCode(err error, statusCode int) bool {
	statusErr, ok := errors.AsType[*StatusError](err)
	return ok && statusErr.StatusCode == statusCode
}

// IsForbidden reports whether err means that the token is missing a permission.
func IsForbidden(err error) bool { return HasStatusCode(err, http.StatusForbidden) }

// IsNotFound reports whether err is a 404, which a host also returns for some seconds after it creates an object.
func IsNotFound(err error) bool { return HasStatusCode(err, http.StatusNotFound) }

// RateLimitError is returned if a rate limit outlasts maxRateLimitDelay, maxAttempts or the deadline of the request.
type RateLimitError struct{ Delay time.Duration }

func (e *RateLimitError) Error() string {
	return fmt.Sprintf("the rate limit was reached; try again in %s", e.Delay.Round(time.Second))
}

// GetRateLimitDelay reports whether err is a rate limit, and how long that lasts.
func GetRateLimitDelay(err error) (delay time.Duration, isLimited bool) {
	if limitErr, ok := errors.AsType[*RateLimitError](err); ok {
		return limitErr.Delay, true
	}
	return 0, false
}

// ambiguousWriteError is the failure of a write that may have been applied.
type ambiguousWriteError struct{ error }

func (e ambiguousWriteError) Unwrap() error { return e.error }

func isAmbiguousWriteError(err error) bool {
	_, ok := errors.AsType[ambiguousWriteError](err)
	return ok
}
