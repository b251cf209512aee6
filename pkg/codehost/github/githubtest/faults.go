package githubtest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
)

// FaultHandler serves a request instead of the fake. It can call next for the normal behavior.
type FaultHandler func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Fault intercepts the next Count requests whose "METHOD PATH" contains Substring.
type Fault struct {
	Substring string
	Count     int
	Handler   FaultHandler
}

// NewFault returns a Fault with the given fields.
func NewFault(substring string, count int, handler FaultHandler) Fault {
	return Fault{substring, count, handler}
}

// InjectFault activates fault. An earlier fault that matches the same request takes precedence.
func (f *FakeGitHub) InjectFault(fault Fault) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.faults = append(f.faults, &fault)
}

// HasPendingFaults reports whether a fault has intercepted fewer than its Count requests.
func (f *FakeGitHub) HasPendingFaults() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.ContainsFunc(f.faults, func(fault *Fault) bool { return fault.Count > 0 })
}

// recordRequest logs requestLine and returns the handler of the fault that intercepts it, or nil.
func (f *FakeGitHub) recordRequest(requestLine string) FaultHandler {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.requests = append(f.requests, requestLine)
	for _, fault := range f.faults {
		if fault.Count > 0 && strings.Contains(requestLine, fault.Substring) {
			fault.Count--
			return fault.Handler
		}
	}
	return nil
}

// NewFixedResponse returns a handler that always sends the same response. headerPairs alternates names and values.
func NewFixedResponse(statusCode int, body string, headerPairs ...string) FaultHandler {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		for pair := range slices.Chunk(headerPairs, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(statusCode)
		_, _ = io.WriteString(w, body)
	}
}

// DropResponse is a FaultHandler that applies the request and then responds with 502.
func DropResponse(w http.ResponseWriter, r *http.Request, next http.Handler) {
	next.ServeHTTP(httptest.NewRecorder(), r)
	w.WriteHeader(http.StatusBadGateway)
}
