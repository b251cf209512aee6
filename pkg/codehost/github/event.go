package github

import (
	"regexp"
	"slices"
	"strconv"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

var (
	// reviewActions has "closed", because a pull request affects the check of others with the same head.
	reviewActions = []string{"opened", "synchronize", "reopened", "ready_for_review", "stacked", "unstacked", "closed"}
	// installationActions give the App access to pull requests whose events it has not received.
	installationActions     = []string{"created", "unsuspend", "new_permissions_accepted", "added"}
	mergeQueueBranchPattern = regexp.MustCompile(`/pr-(\d+)-[0-9a-f]+$`)
)

// ParseEvent parses the payload of a webhook or GitHub Actions event, and reports whether it requests a review.
func ParseEvent(eventType string, payload []byte, options codehost.EventOptions) (codehost.Event, bool, error) {
	if !slices.Contains(gogithub.MessageTypes(), eventType) {
		return codehost.Event{}, false, nil
	}
	parsed, err := gogithub.ParseWebHook(eventType, payload)
	if err != nil {
		return codehost.Event{}, false, err
	}
	event, isRequest := convertEvent(parsed, options)
	if event.HasTarget() {
		event.Selector = codehost.Selector{}
	}
	if source, ok := parsed.(interface{ GetRepo() *gogithub.Repository }); ok {
		event.Repository = source.GetRepo().GetFullName()
	}
	if source, ok := parsed.(interface{ GetInstallation() *gogithub.Installation }); ok {
		event.InstallationID = source.GetInstallation().GetID()
	}
	return event, isRequest && (event.HasTarget() || event.Selector != codehost.Selector{} || event.IsResync), nil
}

func convertEvent(parsed any, options codehost.EventOptions) (event codehost.Event, isRequest bool) {
	switch e := parsed.(type) {
	case *gogithub.PullRequestEvent:
		return newPullRequestEvent(e.GetPullRequest()), !options.FilterActions || canChangeResult(e, options)
	case *gogithub.PullRequestTargetEvent:
		return newPullRequestEvent(e.GetPullRequest()), true
	case *gogithub.IssueCommentEvent:
		event = codehost.Event{Number: e.GetIssue().GetNumber(), Requester: e.GetComment().GetUser().GetLogin(), ForceRerun: true}
		return event, isRetestComment(e, options)
	case *gogithub.CheckRunEvent:
		event = newRerunEvent(e.GetCheckRun().GetHeadSHA())
		event.Target = parseCheckRun(e.GetCheckRun()).Target
		return event, e.GetAction() == "rerequested"
	case *gogithub.CheckSuiteEvent:
		return newRerunEvent(e.GetCheckSuite().GetHeadSHA()), e.GetAction() == "rerequested"
	case *gogithub.MergeGroupEvent:
		event = convertMergeGroup(e.GetMergeGroup())
		return event, event.Base != "" && (!options.FilterActions || e.GetAction() == "checks_requested")
	case *gogithub.PushEvent:
		event, isBranch := codehost.NewPushEvent(e.GetRef())
		event.Repository = e.GetRepo().GetFullName()
		return event, isBranch && !e.GetDeleted()
	case *gogithub.InstallationEvent:
		return codehost.Event{IsResync: true}, slices.Contains(installationActions, e.GetAction())
	case *gogithub.InstallationRepositoriesEvent:
		return codehost.Event{IsResync: true}, slices.Contains(installationActions, e.GetAction())
	}
	return event, false
}

func newPullRequestEvent(pull *gogithub.PullRequest) codehost.Event {
	return codehost.Event{Number: pull.GetNumber(), HeadAtEvent: pull.GetHead().GetSHA()}
}

func newRerunEvent(head string) codehost.Event {
	return codehost.Event{ForceRerun: true, HeadAtEvent: head, Selector: codehost.Selector{Head: head}}
}

func canChangeResult(e *gogithub.PullRequestEvent, options codehost.EventOptions) bool {
	isRetargeted := e.GetAction() == "edited" && e.GetChanges().GetBase() != nil
	// The event for a label that was deleted from the repository does not name it.
	isLabelDeleted := e.GetAction() == "unlabeled" && e.Label == nil
	return slices.Contains(reviewActions, e.GetAction()) || isRetargeted || isLabelDeleted ||
		options.IsRelevantLabel(e.GetLabel().GetName())
}

func isRetestComment(e *gogithub.IssueCommentEvent, options codehost.EventOptions) bool {
	author := e.GetComment().GetUser()
	return e.GetAction() == "created" && e.Issue != nil && e.Issue.IsPullRequest() &&
		author.GetType() != "Bot" && author.GetLogin() != "" && options.IsRetestCommand(e.GetComment().GetBody())
}

func convertMergeGroup(group *gogithub.MergeGroup) codehost.Event {
	event := codehost.Event{Base: group.GetBaseSHA(), Head: group.GetHeadSHA(), HeadAtEvent: group.GetHeadSHA()}
	if match := mergeQueueBranchPattern.FindStringSubmatch(group.GetHeadRef()); match != nil {
		event.Number, _ = strconv.Atoi(match[1]) // a number that overflows matches no pull request
	}
	return event
}
