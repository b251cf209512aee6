package codehost

import (
	"slices"
	"strings"
)

// Target identifies a change request or, if Head is set, the commit that a merge queue created for it on top of Base.
type Target struct {
	Repository string
	Number     int
	Base, Head string
}

// IsMergeGroup reports whether t is a commit of a merge queue.
func (t Target) IsMergeGroup() bool { return t.Head != "" }

// Selector selects the open change requests that have the commit Head or the branch Base.
type Selector struct{ Head, Base string }

// IsMatch reports whether s selects request.
func (s Selector) IsMatch(request ChangeRequest) bool {
	return request.Head == s.Head || request.Base == s.Base
}

// Event is a request for a review. Events can be delayed, duplicated and reordered, so the state of the change request
// must be read from the API.
type Event struct {
	Target
	InstallationID int64
	// HeadAtEvent is the head commit when the event was sent, if the payload contains it.
	HeadAtEvent string
	// Requester, if set, is the user who must have write access.
	Requester  string
	ForceRerun bool
	// Selector is set if the payload identifies no Target.
	Selector Selector
	// IsResync is set if the set of repositories has grown, so that any change request may need a review.
	IsResync bool
}

// HasTarget reports whether e identifies one change request or merge group.
func (e Event) HasTarget() bool { return e.Number > 0 || e.IsMergeGroup() }

// EventOptions select the events that request a review.
type EventOptions struct {
	// CheckName is the argument that a /retest comment may have.
	CheckName string
	// IsRelevantLabel reports whether a label affects a review.
	IsRelevantLabel func(name string) bool
	// FilterActions skips the actions on a change request or a merge group that cannot change the result.
	FilterActions bool
}

// IsRetestCommand reports whether a comment with body requests a review.
func (o EventOptions) IsRetestCommand(body string) bool {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
	return slices.Contains([]string{"/retest", "/vzone", "/retest " + o.CheckName}, strings.TrimSpace(firstLine))
}

// NewPushEvent returns the event for a push to ref, and reports whether ref is a branch.
func NewPushEvent(ref string) (event Event, isBranch bool) {
	branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
	return Event{Selector: Selector{Base: branch}}, isBranch && branch != ""
}
