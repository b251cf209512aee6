package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"k8s.io/cli-runtime/pkg/printers"
)

const (
	progressDelay     = 700 * time.Millisecond
	progressInterval  = 100 * time.Millisecond
	clearLineSequence = "\r\x1b[K"
)

// startProgress displays the result of formatLine from progressDelay until stop is called, if standard error is a
// terminal. It calls formatLine from another goroutine.
func (e environment) startProgress(formatLine func() string) (stop func()) {
	if !printers.IsTerminal(e.ErrOut) {
		return func() {}
	}
	done := make(chan struct{})
	var group sync.WaitGroup
	group.Go(func() { printProgress(e.ErrOut, formatLine, done) })
	return func() {
		close(done)
		group.Wait()
	}
}

// printProgress redraws the progress line until done is closed, and then erases it.
func printProgress(out io.Writer, formatLine func() string, done <-chan struct{}) {
	delay := progressDelay
	eraseSequence := ""
	for {
		select {
		case <-done:
			_, _ = fmt.Fprint(out, eraseSequence)
			return
		case <-time.After(delay):
			_, _ = fmt.Fprint(out, clearLineSequence+formatLine())
			delay = progressInterval
			eraseSequence = clearLineSequence
		}
	}
}

// loadProgress counts the files of one load. It is safe for concurrent use.
type loadProgress struct {
	mutex                   sync.Mutex
	loadedCount, totalCount int
}

func (p *loadProgress) resetCounts() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.loadedCount, p.totalCount = 0, 0
}

// recordCounts keeps the highest loadedCount, because concurrent workers report out of order.
func (p *loadProgress) recordCounts(loadedCount, totalCount int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.loadedCount = max(p.loadedCount, loadedCount)
	p.totalCount = totalCount
}

// formatLine omits the counts until the first file is loaded, because the total is unknown during discovery.
func (p *loadProgress) formatLine() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.totalCount == 0 {
		return "Reading files"
	}
	return fmt.Sprintf("Reading: %d of %d files", p.loadedCount, p.totalCount)
}
