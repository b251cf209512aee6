package server

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

func TestGetRetryDelay_OutlastsRateLimit(t *testing.T) {
	var rateLimited, failed workerResponse
	rateLimited.setError(&codehost.RateLimitError{Delay: 40 * time.Minute})
	failed.setError(errors.New("failure"))
	for _, test := range []struct {
		response      workerResponse
		retryCount    int
		expectedDelay time.Duration
	}{
		{rateLimited, 0, 40 * time.Minute},
		{rateLimited, 9, time.Hour},
		{failed, 1, time.Minute},
		{failed, 4, 0},
		{workerResponse{}, 0, 0},
	} {
		delay, shouldRetry := getRetryDelay(task{retryCount: test.retryCount}, test.response)
		if assert.Equal(t, test.expectedDelay > 0, shouldRetry) && shouldRetry {
			assert.Equal(t, test.expectedDelay, delay)
		}
	}
}

// fakeHost returns the next of errs from each call of ListRepositories, and records the time.
type fakeHost struct {
	codehost.Host
	errs      []error
	callTimes []time.Time
}

func (h *fakeHost) ListRepositories(context.Context, []string) ([]codehost.RepositoryID, error) {
	h.callTimes = append(h.callTimes, time.Now())
	return nil, h.errs[len(h.callTimes)-1]
}

func TestResync_DelayResetsAfterSuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure := errors.New("failure")
		host := &fakeHost{errs: []error{failure, failure, nil, failure, nil}}
		s := New(Options{Host: host, Logger: slog.New(slog.DiscardHandler)})
		defer s.closeQueues()
		go s.processResyncRequests(t.Context())
		time.Sleep(time.Hour)
		s.requestResync()
		time.Sleep(time.Hour)
		synctest.Wait()
		assert.Equal(t, 2*initialResyncDelay, host.callTimes[2].Sub(host.callTimes[1]))
		assert.Equal(t, initialResyncDelay, host.callTimes[4].Sub(host.callTimes[3]))
	})
}
