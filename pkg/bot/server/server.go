// Package server runs the bot as a service: it receives webhooks, queues reviews, and runs each one in a worker
// process. All persistent state is on the code host, so the server can be killed at any time.
package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

const (
	// webhookTimeout is how long GitHub waits for the response to a delivery.
	webhookTimeout = 10 * time.Second
	maxHeaderBytes = 32 << 10
)

// RepositoryOpener returns a client for the repository of job, with its endpoint and token.
type RepositoryOpener func(job bot.Job) (codehost.Repository, error)

// Options configure a Server.
type Options struct {
	// Job contains the parameters that all reviews share.
	Job            bot.Job
	Host           codehost.Host
	OpenRepository RepositoryOpener
	WebhookSecret  []byte
	// Repositories, if not empty, are the only repositories to serve, as OWNER/NAME.
	Repositories   []string
	WorkerCount    int
	MaxQueuedTasks int
	// MaxReviewBytes and ReviewTimeout limit the memory and the duration of one worker process.
	MaxReviewBytes uint64
	ReviewTimeout  time.Duration
	// GracePeriod is how long running reviews may continue after shutdown starts.
	GracePeriod time.Duration
	Logger      *slog.Logger
}

// Server reviews the pull requests of the repositories of one account.
type Server struct {
	options Options
	queue   *taskQueue
	metrics *serverMetrics
	// largePayloadSemaphore limits how many large payloads are in memory.
	largePayloadSemaphore chan struct{}
	// retries contains the failed tasks until their retry delay ends. They do not count toward MaxQueuedTasks.
	retries workqueue.TypedDelayingInterface[*task]
	// resyncRequests has a single key, so it merges concurrent requests.
	resyncRequests workqueue.TypedRateLimitingInterface[struct{}]
	// siblingsByKey has, for each task whose last review had any, its [bot.Result.Siblings] as an []int.
	siblingsByKey sync.Map
}

// New returns a server with options. [Server.ServeWebhooks] must be called exactly once.
func New(options Options) *Server {
	queue := newTaskQueue(options.MaxQueuedTasks)
	return &Server{
		options:               options,
		queue:                 queue,
		metrics:               newServerMetrics(queue),
		largePayloadSemaphore: make(chan struct{}, maxConcurrentLargePayloads),
		retries:               workqueue.NewTypedDelayingQueue[*task](),
		resyncRequests:        newResyncQueue(),
	}
}

func (s *Server) newHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{$}", s.handleWebhook)
	mux.HandleFunc("POST /webhook", s.handleWebhook)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	mux.Handle("GET /metrics", s.metrics.handler)
	return mux
}

// ServeWebhooks serves on listener until ctx is done, and then waits at most the grace period for running reviews.
func (s *Server) ServeWebhooks(ctx context.Context, listener net.Listener) error {
	httpServer := &http.Server{
		Handler:        s.newHandler(),
		ReadTimeout:    webhookTimeout,
		WriteTimeout:   3 * webhookTimeout,
		MaxHeaderBytes: maxHeaderBytes,
	}
	reviewCtx, cancelReviews := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelReviews()
	var workers sync.WaitGroup
	for range s.options.WorkerCount {
		workers.Go(func() { s.processTasks(reviewCtx) })
	}
	go s.processRetries()
	go s.processResyncRequests(ctx)
	go s.pruneCachePeriodically(ctx)
	serveErrors := make(chan error, 1)
	go func() { serveErrors <- httpServer.Serve(listener) }()
	s.options.Logger.Info("listening", "address", listener.Addr().String())

	var err error
	select {
	case err = <-serveErrors:
	case <-ctx.Done():
	}
	s.options.Logger.Info("stopping")
	graceTimer := time.AfterFunc(s.options.GracePeriod, cancelReviews)
	defer graceTimer.Stop()
	s.closeQueues()
	_ = httpServer.Shutdown(reviewCtx) // it fails only when the grace period ends
	workers.Wait()
	return err
}

func (s *Server) closeQueues() {
	s.queue.closeQueue()
	s.retries.ShutDown()
	s.resyncRequests.ShutDown()
}

// enqueueTask reports whether the queue accepted t. If not, it requests a resync, which finds the pull request later.
func (s *Server) enqueueTask(t task, isBlocking bool) bool {
	t.Repository = strings.ToLower(t.Repository)
	if s.queue.addTask(t, isBlocking) {
		return true
	}
	s.requestResync()
	return false
}

// newJob returns the job for the repository id, with a new token, and a client that uses it.
func (s *Server) newJob(ctx context.Context, id codehost.RepositoryID) (job bot.Job, _ codehost.Repository, err error) {
	job = s.options.Job
	job.Repository = id.FullName
	job.Token, err = s.options.Host.CreateToken(ctx, id)
	if err != nil {
		return job, nil, err
	}
	repository, err := s.options.OpenRepository(job)
	return job, repository, err
}
