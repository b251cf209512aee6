package codehost

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v7"
)

const (
	maxAttempts       = 5
	initialRetryDelay = 500 * time.Millisecond
)

func newRetryOptions() []backoff.RetryOption {
	return []backoff.RetryOption{
		backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: initialRetryDelay, Multiplier: 2}),
		backoff.WithMaxTries(maxAttempts),
		backoff.WithMaxElapsedTime(0),
	}
}

// RetryOperation runs operation at most maxAttempts times while its error isRetryable, and returns the last error.
func RetryOperation(ctx context.Context, isRetryable func(error) bool, operation func() error) error {
	var lastErr error
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		lastErr = operation()
		if !isRetryable(lastErr) {
			return struct{}{}, backoff.Permanent(lastErr)
		}
		return struct{}{}, lastErr
	}, newRetryOptions()...)
	return lastErr
}

// RetryWrite retries write if it may or may not have been applied. write must read the current state first.
func RetryWrite(ctx context.Context, write func() error) error {
	return RetryOperation(ctx, isAmbiguousWriteError, write)
}
