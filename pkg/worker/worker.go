// Package worker runs untrusted templates in a child process with limits on time and memory.
// A template can loop or allocate without bound, and Go can neither stop a goroutine nor recover from that.
package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/rpc"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// The limits of one call.
const (
	timeout        = 5 * time.Second
	maxMemoryBytes = 1 << 30
)

// Method is a function that runs in the worker. Request and Response must be encodable by encoding/gob.
type Method[Request, Response any] struct {
	Name string
	Run  func(Request) Response
}

// Call runs m in the worker of ctx. Without [Enable], it runs m in this process, with no limit.
func (m Method[Request, Response]) Call(ctx context.Context, request Request) (Response, *manifest.Problem) {
	w, isEnabled := ctx.Value(contextKey{}).(*worker)
	if !isEnabled {
		return m.Run(request), nil
	}
	var response Response
	err := w.callMethod(m.Name, request, &response)
	switch {
	case err == nil:
		return response, nil
	case errors.Is(err, errTimeout), errors.Is(err, errTerminated):
		return response, &manifest.Problem{Cause: manifest.LimitExceeded, Message: err.Error()}
	}
	return response, &manifest.Problem{Cause: manifest.Unreadable, Message: "cannot start the template worker: " + err.Error()}
}

type contextKey struct{}

// Enable returns a context in which methods run in a child process of this executable, whose main function must call
// [Serve]. The process starts at the first call, and runs until stop is called.
func Enable(ctx context.Context) (_ context.Context, stop func()) {
	w := &worker{}
	return context.WithValue(ctx, contextKey{}, w), func() { w.stopProcess(w.process) }
}

var (
	errTimeout    = fmt.Errorf("its templates exceed the time limit of %s", timeout)
	errTerminated = fmt.Errorf("its templates exceed the limit of %d MiB of memory, or recurse without end", maxMemoryBytes>>20)
)

// worker restarts its process after each call that exceeds a limit.
type worker struct {
	// isolation is held for reading by each call, and for writing by a call that must run alone.
	isolation sync.RWMutex
	mutex     sync.Mutex
	process   *process
}

type process struct {
	command *exec.Cmd
	client  *rpc.Client
}

// callMethod repeats a terminated call alone, because a concurrent one may have been the cause.
func (w *worker) callMethod(name string, request, response any) error {
	w.isolation.RLock()
	err := w.attemptCall(name, request, response)
	w.isolation.RUnlock()
	if !errors.Is(err, errTerminated) {
		return err
	}
	w.isolation.Lock()
	defer w.isolation.Unlock()
	return w.attemptCall(name, request, response)
}

func (w *worker) attemptCall(name string, request, response any) error {
	p, err := w.ensureProcess()
	if err != nil {
		return err
	}
	timer := time.AfterFunc(timeout, func() { w.stopProcess(p) })
	err = p.client.Call(name+".ServeCall", request, response)
	hasTimedOut := !timer.Stop()
	switch {
	case err == nil:
		return nil
	case hasTimedOut:
		return errTimeout
	}
	w.stopProcess(p)
	return errTerminated
}

func (w *worker) ensureProcess() (p *process, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.process == nil {
		w.process, err = startProcess()
	}
	return w.process, err
}

func (w *worker) stopProcess(p *process) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if p == nil || p != w.process {
		return
	}
	w.process = nil
	_ = p.command.Process.Kill() // it may have exited
	_ = p.command.Wait()         // it reports the kill
}

// pipes joins the two directions of a connection.
type pipes struct {
	io.Reader
	io.WriteCloser
}

func startProcess() (*process, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(executable, serveArgument)
	command.Env = []string{"TZ=UTC"} // no token of this process is inherited
	stdin, stdinErr := command.StdinPipe()
	stdout, stdoutErr := command.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return &process{command, rpc.NewClient(pipes{stdout, stdin})}, nil
}
