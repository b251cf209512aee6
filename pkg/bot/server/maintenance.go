package server

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

const (
	maxCacheBytes      = 1 << 30
	cachePruneInterval = 10 * time.Minute
	initialResyncDelay = 5 * time.Second
	maxResyncDelay     = time.Hour
)

func (s *Server) pruneCachePeriodically(ctx context.Context) {
	ticks := time.Tick(cachePruneInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			bot.PruneCache(s.options.Job.CacheDirectory, maxCacheBytes)
		}
	}
}

func newResyncQueue() workqueue.TypedRateLimitingInterface[struct{}] {
	return workqueue.NewTypedRateLimitingQueue(
		workqueue.NewTypedItemExponentialFailureRateLimiter[struct{}](initialResyncDelay, maxResyncDelay))
}

func (s *Server) requestResync() { s.resyncRequests.Add(struct{}{}) }

// processResyncRequests runs a resync at startup, on request, and with a growing delay after a failed one.
func (s *Server) processResyncRequests(ctx context.Context) {
	s.requestResync()
	for {
		key, isShutDown := s.resyncRequests.Get()
		if isShutDown || ctx.Err() != nil {
			return
		}
		result := "done"
		if err := s.resyncPullRequests(ctx); err != nil {
			result = "error"
			s.options.Logger.Error("sweep", "error", err)
			s.resyncRequests.AddRateLimited(key)
		} else {
			s.resyncRequests.Forget(key)
		}
		s.metrics.resyncs.WithLabelValues(result).Inc()
		s.resyncRequests.Done(key)
	}
}

// resyncPullRequests enqueues every open pull request, because a code host does not resend a failed delivery.
func (s *Server) resyncPullRequests(ctx context.Context) error {
	ids, err := s.options.Host.ListRepositories(ctx, s.options.Repositories)
	for _, id := range ids {
		err = errors.Join(err, s.resyncRepository(ctx, id))
	}
	return err
}

func (s *Server) resyncRepository(ctx context.Context, id codehost.RepositoryID) error {
	_, repository, err := s.newJob(ctx, id)
	if err != nil {
		return err
	}
	pulls, err := repository.ListOpenChangeRequests(ctx)
	for _, pull := range pulls {
		event := codehost.Event{Repository: id.FullName, Number: pull.Number, InstallationID: id.InstallationID, HeadAtEvent: pull.Head}
		s.enqueueTask(newTask(event), true)
	}
	return err
}
