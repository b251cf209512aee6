package codehost

import "strings"

// State is the state of a check. There is no neutral state, because hosts let that pass a required check.
type State string

// The states, named as in the commit statuses of GitHub and Gitea.
const (
	StatePending State = "pending"
	StateSuccess State = "success"
	StateFailure State = "failure"
)

// Status is the result of a review of Commit.
type Status struct {
	Name, Commit string
	// Target is stored in a check run, because a re-run event from a fork does not identify the pull request.
	Target Target
	State  State
	// Inputs identifies what the result depends on besides Commit. It has only letters, digits and hyphens.
	Inputs string
	// URL is the web page of the change request.
	URL            string
	Title, Summary string
	Annotations    []Annotation
	// ForceNewRun creates a check run even if the latest one has the same content.
	ForceNewRun bool
}

// Annotation is a message about one line. Level is notice, warning or failure.
type Annotation struct {
	File                  string
	Line                  int
	Level, Title, Message string
}

const inputsFragment = "#inputs-"

// FormatTargetURL returns the link of a commit status, which has no other field to store s.Inputs in.
func (s Status) FormatTargetURL() string {
	if s.URL == "" {
		return ""
	}
	return s.URL + inputsFragment + s.Inputs
}

// ParseCommitStatus returns the Status of a commit status with state and a link from [Status.FormatTargetURL].
func ParseCommitStatus(state, targetURL string) Status {
	_, inputs, _ := strings.Cut(targetURL, inputsFragment)
	return Status{State: State(state), Inputs: inputs}
}

// TruncateText returns the longest prefix of text that is valid UTF-8 and has at most maxBytes.
func TruncateText(text string, maxBytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}
