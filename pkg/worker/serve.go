package worker

import (
	"io"
	"math"
	"net/rpc"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const serveArgument = "--template-worker"

// Service is a [Method] of any type.
type Service interface{ getName() string }

func (m Method[Request, Response]) getName() string { return m.Name }

// ServeCall is the method that net/rpc calls in the worker.
func (m Method[Request, Response]) ServeCall(request Request, response *Response) error {
	*response = m.Run(request)
	return nil
}

// Serve returns at once, unless this process was started as a worker. It then serves calls until its parent exits.
func Serve(services []Service) {
	if len(os.Args) != 2 || os.Args[1] != serveArgument {
		return
	}
	debug.SetMaxStack(maxMemoryBytes / 8)
	LimitMemory(maxMemoryBytes)
	server := rpc.NewServer()
	for _, service := range services {
		if err := server.RegisterName(service.getName(), service); err != nil {
			panic(err)
		}
	}
	server.ServeConn(pipes{exitingReader{os.Stdin}, os.Stdout})
	os.Exit(0)
}

// exitingReader exits the process at the end of its input, because net/rpc would wait for an endless call.
type exitingReader struct{ io.Reader }

func (r exitingReader) Read(buffer []byte) (int, error) {
	count, err := r.Reader.Read(buffer)
	if err != nil {
		os.Exit(0)
	}
	return count, nil
}

// OutOfMemoryStatus is the exit status of a process that [LimitMemory] stopped.
const OutOfMemoryStatus = 3

// LimitMemory stops the process once its heap and stacks exceed maxBytes.
func LimitMemory(maxBytes uint64) {
	debug.SetMemoryLimit(int64(min(maxBytes, math.MaxInt64/2) / 10 * 8)) // collect garbage before the limit is reached
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	go func() {
		for range time.Tick(10 * time.Millisecond) {
			metrics.Read(samples)
			if samples[0].Value.Uint64()+samples[1].Value.Uint64() > maxBytes {
				os.Exit(OutOfMemoryStatus)
			}
		}
	}()
}
