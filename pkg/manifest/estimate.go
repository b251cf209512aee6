package manifest

import (
	"runtime"
	"strings"
	"sync"
)

// EstimateNodes returns an upper bound on the keys, values and comments that a parser allocates for text.
// It counts indicators, also inside scalars, so no quoting can hide a node. It stops once the count exceeds maxNodes.
func EstimateNodes(text string, maxNodes int) int {
	nodeCount, hasColon := 1, false
	for i := 0; i < len(text) && nodeCount <= maxNodes; i++ {
		switch text[i] {
		case ':':
			nodeCount += 2
			hasColon = true
		case '{', '?':
			nodeCount += 2
		case '[', '#':
			nodeCount++
		case ',':
			nodeCount++
			if !hasColon {
				nodeCount++ // each entry of {a, b} is a key and a null
			}
			hasColon = false
		case '-':
			if !printableBytes[getByte(text, i+1)] || text[i+1] == ' ' {
				nodeCount++
			}
		}
	}
	return nodeCount
}

// canExceedNodes is a vectorized prefilter for EstimateNodes.
func canExceedNodes(text string, maxNodes int) bool {
	if 2*len(text) < maxNodes {
		return false
	}
	nodeCount := strings.Count(text, "-")
	for indicator := range strings.SplitSeq(":{?[#,", "") {
		nodeCount += 2 * strings.Count(text, indicator)
	}
	return nodeCount >= maxNodes
}

// checkFileLimits returns a problem if the unparsed docs together exceed limits, and otherwise nil.
func (f *File) checkFileLimits(docs []*Document, limits Limits) *Problem {
	if len(docs) > limits.MaxFileDocuments {
		return newDocumentLimitProblem(limits.MaxFileDocuments)
	}
	if len(docs) < 2 || !canExceedNodes(f.Text, limits.MaxFileNodes) {
		return nil
	}
	total := 0
	for _, doc := range docs {
		nodeCount := EstimateNodes(doc.GetText(), limits.MaxDocumentNodes)
		if nodeCount <= limits.MaxDocumentNodes { // a larger document is rejected individually
			total += nodeCount
		}
		if total > limits.MaxFileNodes {
			return NewNodeLimitProblem("file", limits.MaxFileNodes)
		}
	}
	return nil
}

const (
	// maxReservedNodes bounds the parse trees that exist at one time, on any number of processors.
	maxReservedNodes = 3_000_000
	// minCollectedNodes is the size from which a parse tree is worth a garbage collection.
	minCollectedNodes = 500_000
)

var (
	reservationEnded = sync.NewCond(new(sync.Mutex))
	reservedNodes    int // guarded by reservationEnded.L
)

// ReserveNodes blocks until nodeCount fits within maxReservedNodes, or nothing else is reserved.
// The caller must not parse or reserve again before it calls release.
func ReserveNodes(nodeCount int) (release func()) {
	reservationEnded.L.Lock()
	defer reservationEnded.L.Unlock()
	for reservedNodes > 0 && reservedNodes+nodeCount > maxReservedNodes {
		reservationEnded.Wait()
	}
	reservedNodes += nodeCount
	return func() {
		if nodeCount >= minCollectedNodes {
			runtime.GC() // the next tree then reuses this one's memory
		}
		reservationEnded.L.Lock()
		defer reservationEnded.L.Unlock()
		reservedNodes -= nodeCount
		reservationEnded.Broadcast()
	}
}
