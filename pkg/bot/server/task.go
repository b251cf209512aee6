package server

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// maxRequesters limits the permission checks of one task.
const maxRequesters = 10

// retryDelays contains the delay before each retry of a task that ended with an error.
var retryDelays = []time.Duration{2 * time.Second, time.Minute, 15 * time.Minute, time.Hour}

// taskKey identifies the subject of a task. At most one task with a given key runs at a time.
type taskKey struct {
	codehost.Target
	selector codehost.Selector
}

// task combines the events for one key since its last run started.
type task struct {
	taskKey
	installationID int64
	// headAtEvent gets the failure if the pull request cannot be read.
	headAtEvent string
	// isAuthorized is set by an event that needs no permission check. Otherwise the task runs only if one of
	// requesters has write access.
	isAuthorized bool
	forceRerun   bool
	requesters   []string
	retryCount   int
}

func newTask(event codehost.Event) task {
	t := task{taskKey: taskKey{event.Target, event.Selector}, installationID: event.InstallationID, headAtEvent: event.HeadAtEvent}
	if event.Requester != "" {
		t.requesters = []string{event.Requester}
		return t
	}
	t.isAuthorized = true
	t.forceRerun = event.ForceRerun
	return t
}

func (t *task) mergeTask(other task) {
	t.headAtEvent = cmp.Or(other.headAtEvent, t.headAtEvent)
	t.isAuthorized = t.isAuthorized || other.isAuthorized
	t.forceRerun = t.forceRerun || other.forceRerun
	t.retryCount = min(t.retryCount, other.retryCount)
	t.requesters = slices.Compact(append(t.requesters, other.requesters...))
	t.requesters = t.requesters[max(0, len(t.requesters)-maxRequesters):]
}

// processTasks runs tasks until the queue is closed.
func (s *Server) processTasks(ctx context.Context) {
	for {
		t, ok := s.queue.takeTask()
		if !ok {
			return
		}
		s.processTask(ctx, t)
		s.queue.finishTask(t)
	}
}

func (s *Server) processTask(ctx context.Context, t task) {
	startTime := time.Now()
	response, err := s.runTask(ctx, t)
	if err != nil {
		response.Result = resultError
		response.setError(err)
	}
	s.recordResult(t, response, time.Since(startTime))
	s.enqueueAffectedSiblings(t, response)
	// A retry would exceed the same limit on memory.
	if delay, shouldRetry := getRetryDelay(t, response); shouldRetry && !errors.Is(err, errOutOfMemory) {
		t.retryCount++
		s.retries.AddAfter(&t, delay)
	}
}

// getRetryDelay never gives up on a rate limit, which always ends.
func getRetryDelay(t task, response workerResponse) (delay time.Duration, shouldRetry bool) {
	delay = max(retryDelays[min(t.retryCount, len(retryDelays)-1)], response.RateLimitDelay)
	return delay, response.IsRateLimited || response.Error != "" && t.retryCount < len(retryDelays)
}

// enqueueAffectedSiblings reviews the pull requests that have started or stopped sharing a check with that of t. They
// get no event of their own.
func (s *Server) enqueueAffectedSiblings(t task, response workerResponse) {
	if !slices.Contains([]string{resultPassed, resultFailed, resultClosed}, response.Result) {
		return
	}
	stored, _ := s.siblingsByKey.LoadAndDelete(t.taskKey)
	previous, _ := stored.([]int)
	if len(response.Siblings) > 0 {
		s.siblingsByKey.Store(t.taskKey, response.Siblings)
	}
	for number := range sets.New(previous...).SymmetricDifference(sets.New(response.Siblings...)) {
		s.enqueueTask(newTask(codehost.Event{Repository: t.Repository, Number: number, InstallationID: t.installationID}), false)
	}
}

// processRetries enqueues each failed task when its retry delay ends.
func (s *Server) processRetries() {
	for {
		t, isShutDown := s.retries.Get()
		if isShutDown {
			return
		}
		s.enqueueTask(*t, false)
		s.retries.Done(t)
	}
}

func (s *Server) recordResult(t task, response workerResponse, duration time.Duration) {
	s.metrics.reviews.WithLabelValues(response.Result).Inc()
	s.metrics.reviewSeconds.Observe(duration.Seconds())
	logger := s.options.Logger.With("repository", t.Repository, "pull", t.Number, "head", response.Head,
		"result", response.Result, "seconds", duration.Seconds())
	switch {
	case response.Error != "":
		logger.Error("review", "error", response.Error)
	case len(response.ForbiddenWrites) > 0:
		logger.Warn("review", "notPermitted", response.ForbiddenWrites)
	default:
		logger.Info("review")
	}
}

func (s *Server) runTask(ctx context.Context, t task) (workerResponse, error) {
	job, repository, err := s.newJob(ctx, codehost.RepositoryID{InstallationID: t.installationID, FullName: t.Repository})
	if err != nil {
		return workerResponse{}, err
	}
	if t.selector != (codehost.Selector{}) {
		return workerResponse{Result: "passed on"}, s.enqueueSelectedPulls(ctx, repository, t)
	}
	isRequested, permissionErr := hasWriter(ctx, repository, t.requesters)
	if !t.isAuthorized && !isRequested {
		return workerResponse{Result: "not a collaborator"}, permissionErr
	}
	job.Target = t.Target
	job.HeadAtEvent = t.headAtEvent
	job.ForceRerun = t.forceRerun || isRequested
	response, err := runWorkerProcess(ctx, workerRequest{job, s.options.MaxReviewBytes, s.options.ReviewTimeout})
	if errors.Is(err, errWorkerTerminated) && ctx.Err() == nil {
		err = bot.NewReviewer(job, repository).ReportFailure(ctx, err)
	}
	return response, err
}

// hasWriter reports whether one of users has write access. It returns an error only if none is known to have it.
func hasWriter(ctx context.Context, repository codehost.Repository, users []string) (_ bool, err error) {
	for _, user := range users {
		hasAccess, accessErr := repository.HasWriteAccess(ctx, user)
		if hasAccess {
			return true, nil
		}
		err = errors.Join(err, accessErr)
	}
	return false, err
}

// enqueueSelectedPulls enqueues a copy of t for each open pull request that t.selector matches.
func (s *Server) enqueueSelectedPulls(ctx context.Context, repository codehost.Repository, t task) error {
	pulls, err := repository.ListOpenChangeRequests(ctx)
	for _, pull := range pulls {
		if t.selector.IsMatch(pull) {
			pullTask := t
			pullTask.Number = pull.Number
			pullTask.headAtEvent = pull.Head
			pullTask.selector = codehost.Selector{}
			pullTask.retryCount = 0
			s.enqueueTask(pullTask, false)
		}
	}
	return err
}
