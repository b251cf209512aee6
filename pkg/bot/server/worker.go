package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/worker"
)

// Each review runs in a separate process. A pull request can make a renderer loop or exhaust memory, and Go can
// neither stop a goroutine nor recover from a failed allocation.

const (
	// WorkerCommand is the subcommand of the current executable that must call [RunWorker].
	WorkerCommand = "worker"
	// SecretVariablePrefix starts the environment variables with the server's secrets. Workers do not inherit them.
	SecretVariablePrefix = "PRBOT_"
)

var (
	// errWorkerTerminated means that a worker exited without a response, so it has not published its failure.
	errWorkerTerminated = errors.New("the review was terminated")
	errOutOfMemory      = fmt.Errorf("%w for its use of memory", errWorkerTerminated)
)

// workerRequest is sent on the worker's standard input, where other processes cannot read the token.
type workerRequest struct {
	Job            bot.Job
	MaxMemoryBytes uint64
	Timeout        time.Duration
}

// These are the results of a review, as logs and metrics show them.
const (
	resultPassed = "passed"
	resultFailed = "failed"
	resultClosed = "closed"
	resultError  = "error"
)

type workerResponse struct {
	Head, Result    string
	ForbiddenWrites []string
	Siblings        []int
	// Error can accompany the Result of a review whose check was written.
	Error          string
	IsRateLimited  bool
	RateLimitDelay time.Duration
}

func (r *workerResponse) setError(err error) {
	r.Error = err.Error()
	r.RateLimitDelay, r.IsRateLimited = codehost.GetRateLimitDelay(err)
}

// RunWorker reads a request from stdin, runs the review, and writes the response to stdout. It exits the process when
// stdin is closed or the memory limit is exceeded.
func RunWorker(ctx context.Context, stdin io.Reader, stdout io.Writer, openRepository RepositoryOpener) error {
	var request workerRequest
	if err := json.NewDecoder(stdin).Decode(&request); err != nil {
		return err
	}
	// An orphaned worker would review concurrently with a restarted server.
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		os.Exit(2)
	}()
	worker.LimitMemory(request.MaxMemoryBytes)
	// An earlier deadline lets the review report its own failure, or skip a wait, before the server terminates it.
	ctx, cancel := context.WithTimeoutCause(ctx, request.Timeout/10*9, fmt.Errorf("the timeout of %s ended", request.Timeout))
	defer cancel()
	return json.NewEncoder(stdout).Encode(runJob(ctx, request.Job, openRepository))
}

func runJob(ctx context.Context, job bot.Job, openRepository RepositoryOpener) workerResponse {
	var result bot.Result
	repository, err := openRepository(job)
	if err == nil {
		result, err = bot.NewReviewer(job, repository).RunReview(ctx)
	}
	response := workerResponse{Head: result.Head, ForbiddenWrites: result.ForbiddenWrites, Siblings: result.Siblings}
	switch {
	case err != nil:
		response.Result = resultError
	case result.Comment == nil:
		response.Result = resultClosed
	case result.HasFailed():
		response.Result = resultFailed
	default:
		response.Result = resultPassed
	}
	if err := errors.Join(err, result.OptionalErr); err != nil {
		response.setError(err)
	}
	return response
}

func runWorkerProcess(ctx context.Context, request workerRequest) (response workerResponse, err error) {
	executable, err := os.Executable()
	if err != nil {
		return response, err
	}
	ctx, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	var stdout bytes.Buffer
	process := exec.CommandContext(ctx, executable, WorkerCommand)
	process.Stdout = &stdout
	process.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, SecretVariablePrefix)
	})
	stdin, err := process.StdinPipe()
	if err != nil {
		return response, err
	}
	if err := process.Start(); err != nil {
		return response, err
	}
	sendErr := json.NewEncoder(stdin).Encode(request)
	waitErr := process.Wait()
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return response, fmt.Errorf("%w: it exceeded the timeout of %s", errWorkerTerminated, request.Timeout)
	case process.ProcessState.ExitCode() == worker.OutOfMemoryStatus:
		return response, fmt.Errorf("%w: it used more than %d MiB", errOutOfMemory, request.MaxMemoryBytes>>20)
	case waitErr != nil || sendErr != nil:
		return response, fmt.Errorf("%w: %w", errWorkerTerminated, errors.Join(waitErr, sendErr))
	}
	err = json.Unmarshal(stdout.Bytes(), &response)
	return response, err
}
