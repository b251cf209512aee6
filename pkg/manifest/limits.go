package manifest

import "fmt"

const mebibyte = 1 << 20

// Limits bound the resources that one input may consume.
type Limits struct {
	MaxFileBytes     int
	MaxDocumentBytes int
	MaxFileDocuments int
	// MaxFileNodes, MaxDocumentNodes and MaxBuildNodes apply to the result of EstimateNodes.
	MaxFileNodes     int
	MaxDocumentNodes int
	// MaxBuildNodes bounds the total of all files that the renderer reads for one build.
	MaxBuildNodes int
}

// LocalLimits apply to a user's local files, and RemoteLimits to untrusted input that the bot receives.
var (
	LocalLimits = Limits{
		MaxFileBytes: 256 * mebibyte, MaxDocumentBytes: 64 * mebibyte, MaxFileDocuments: 250_000,
		MaxFileNodes: 16_000_000, MaxDocumentNodes: 2_000_000, MaxBuildNodes: 1_000_000,
	}
	RemoteLimits = Limits{
		MaxFileBytes: 32 * mebibyte, MaxDocumentBytes: 8 * mebibyte, MaxFileDocuments: 50_000,
		MaxFileNodes: 3_000_000, MaxDocumentNodes: 1_000_000, MaxBuildNodes: 500_000,
	}
)

const (
	maxDepth      = 200
	maxAliasNodes = 1_000_000
	maxAliasBytes = 16 * mebibyte
	// kubectl rejects every document whose aliases exceed both of these.
	maxAliasFactor      = 100
	maxExemptAliasNodes = 1000
)

// NewSizeProblem returns the problem of a subject, such as "file", that is larger than maxBytes.
func NewSizeProblem(subject string, maxBytes int) *Problem {
	return &Problem{Cause: LimitExceeded, Message: fmt.Sprintf(
		"the %s is larger than the limit of %d MiB", subject, maxBytes/mebibyte)}
}

// NewNodeLimitProblem returns the problem of a subject, such as "file", that has more than maxNodes nodes.
func NewNodeLimitProblem(subject string, maxNodes int) *Problem {
	return &Problem{Cause: LimitExceeded, Message: fmt.Sprintf(
		"the %s exceeds the limit of %d nodes (keys, values and comments, estimated before parsing)", subject,
		maxNodes)}
}

func newDocumentLimitProblem(maxDocuments int) *Problem {
	return &Problem{Cause: LimitExceeded, Message: fmt.Sprintf(
		"the file exceeds the limit of %d documents", maxDocuments)}
}

func newDepthProblem(offset int) *Problem {
	return &Problem{Cause: LimitExceeded, offset: offset, Message: fmt.Sprintf(
		"the document nests deeper than the limit of %d levels", maxDepth)}
}

func newAliasSizeProblem(offset int) *Problem {
	return &Problem{Cause: LimitExceeded, offset: offset, Message: fmt.Sprintf(
		"aliases add more than the limit of %d values or %d MiB to the document", maxAliasNodes,
		maxAliasBytes/mebibyte)}
}

func newAliasRatioProblem(offset int) *Problem {
	return &Problem{Cause: LimitExceeded, offset: offset, Message: fmt.Sprintf(
		"aliases add more than the limit of %d values for each literal value", maxAliasFactor)}
}
