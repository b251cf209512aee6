package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitea"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitlab"
	"github.com/kubectl-vzone/vzone/pkg/report"
)

const defaultCodeQualityName = "gl-code-quality-report.json"

type reviewOptions struct {
	environment
	job             bot.Job
	codeQualityName string
}

func newReviewCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Review one pull request or merge request",
		Long: `Reviews the pull request of the GitHub Actions event, or that of --repo and --pr. It reads through
the API with GITHUB_TOKEN or GITEA_TOKEN, needs no checkout, and runs nothing from the pull request.

In a merge request pipeline of GitLab CI it reads the clone and writes a Code Quality report. With
GITLAB_TOKEN it also maintains one note.`,
		Example: `  prbot review
  GITHUB_TOKEN=... prbot review --repo acme/fleet --pr 12 --dry-run
  GITEA_TOKEN=... prbot review --api-url https://HOST/api/v1 --repo acme/fleet --pr 12
  prbot review --old rendered/base --new rendered/head`,
		Args: cobra.NoArgs,
	}
	o := reviewOptions{environment: env}
	policyFlags := addPolicyFlags(cmd, env)
	addHostFlags(cmd, env, &o.job)
	flags := cmd.Flags()
	flags.StringVar(&o.job.Repository, "repo", "", "The repository, as OWNER/NAME (default: $GITHUB_REPOSITORY)")
	flags.IntVar(&o.job.Number, "pr", 0, "The number of the pull request (default: that of the event)")
	flags.BoolVar(&o.job.DryRun, "dry-run", false, "Print the comment, and write nothing to the code host")
	flags.StringVar(&o.job.OldDirectory, "old", "", "A directory rendered from the base, instead of its files")
	flags.StringVar(&o.job.NewDirectory, "new", "", "A directory rendered from the merge, instead of its files")
	flags.StringVar(&o.codeQualityName, "code-quality", "",
		"The file for a Code Quality report (default for GitLab: "+defaultCodeQualityName+")")
	cmd.MarkFlagsRequiredTogether("old", "new")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		o.job.Policy, err = policyFlags.buildPolicy()
		if err != nil {
			return err
		}
		if o.job.Endpoint.Kind == codehost.GitLab {
			return o.reviewMergeRequest(cmd.Context())
		}
		return o.reviewPullRequest(cmd.Context())
	}
	return cmd
}

func (o reviewOptions) reviewMergeRequest(ctx context.Context) (err error) {
	if o.job.Number != 0 || o.job.Repository != "" {
		return errors.New("--repo and --pr do not apply to GitLab, whose pipeline selects the merge request")
	}
	pipeline, err := gitlab.ReadPipeline(o.getenv)
	if err != nil {
		return err
	}
	o.job.Number = pipeline.Number
	o.job.Token = o.getenv("GITLAB_TOKEN")
	o.job.CacheDirectory = "" // the clone has every file
	o.codeQualityName = cmp.Or(o.codeQualityName, defaultCodeQualityName)
	clone := o.disk.OpenHistory()
	defer func() { err = errors.Join(err, clone.Close()) }()
	repository, err := gitlab.OpenRepository(o.job.Endpoint, o.job.Token, pipeline, clone)
	if err != nil {
		return err
	}
	return o.runReview(ctx, repository)
}

func (o reviewOptions) reviewPullRequest(ctx context.Context) (err error) {
	o.job.Token, err = o.readToken()
	if err != nil {
		return err
	}
	event, isRequest, err := o.readEvent()
	if err != nil {
		return err
	}
	if !isRequest {
		report.PrintDiagnostic(o.ErrOut, "The comment does not request a review.")
		return nil
	}
	event.Repository = cmp.Or(o.job.Repository, o.getenv("GITHUB_REPOSITORY"), event.Repository)
	o.job.Target = event.Target
	o.job.HeadAtEvent = event.HeadAtEvent
	o.job.ForceRerun = event.ForceRerun
	repository, err := openRepository(o.job)
	if err != nil {
		return err
	}
	if event.Requester != "" {
		hasAccess, err := repository.HasWriteAccess(ctx, event.Requester)
		if err != nil {
			return fmt.Errorf("cannot read the permission of %q: %w", event.Requester, err)
		}
		if !hasAccess {
			report.PrintDiagnostic(o.ErrOut, "Only a collaborator can request a review.")
			return nil
		}
	}
	return o.runReview(ctx, repository)
}

// readToken returns the token for the job's host. GITHUB_TOKEN is sent to Gitea only if GITHUB_API_URL names that.
func (o reviewOptions) readToken() (string, error) {
	variable := "GITHUB_TOKEN"
	token := cmp.Or(o.getenv(variable), o.getenv("GH_TOKEN"))
	if o.job.Endpoint.Kind == codehost.Gitea {
		if o.job.Endpoint.API != o.getenv("GITHUB_API_URL") {
			token = "" // it belongs to another host
		}
		variable = "GITEA_TOKEN"
		token = cmp.Or(o.getenv(variable), token)
	}
	if token == "" {
		return "", errors.New("set " + variable)
	}
	return token, nil
}

// readEvent returns an event for --pr or, without that flag, the event of the workflow. isRequest is false for a
// comment that is not a command.
func (o reviewOptions) readEvent() (event codehost.Event, isRequest bool, err error) {
	if o.job.Number > 0 {
		return codehost.Event{Target: o.job.Target}, true, nil
	}
	payload, err := os.ReadFile(o.resolvePath(o.getenv("GITHUB_EVENT_PATH")))
	if err != nil {
		return event, false, errors.New("specify --repo and --pr, or run in GitHub Actions or GitLab CI")
	}
	parseEvent := github.ParseEvent
	if o.job.Endpoint.Kind == codehost.Gitea {
		parseEvent = gitea.ParseEvent
	}
	eventType := o.getenv("GITHUB_EVENT_NAME")
	options := codehost.EventOptions{CheckName: o.job.CheckName, IsRelevantLabel: bot.IsWaiverLabel}
	event, isRequest, err = parseEvent(eventType, payload, options)
	if err != nil {
		return event, false, fmt.Errorf("cannot parse the %q event: %w", eventType, err)
	}
	if eventType != "issue_comment" && (!isRequest || !event.HasTarget()) {
		return event, false, fmt.Errorf("the %q event identifies no pull request; specify --pr", eventType)
	}
	return event, isRequest, nil
}

// runReview prints the verdict whenever there is one, even if it could not be published.
func (o reviewOptions) runReview(ctx context.Context, repository codehost.Repository) error {
	result, err := bot.NewReviewer(o.job, repository).RunReview(ctx)
	switch {
	case result.Comment != nil:
		err = errors.Join(err, o.printResult(result))
	case err != nil:
		err = errors.Join(err, o.appendStepSummary(o.job.FormatFailure(err)))
	default:
		report.PrintDiagnostic(o.ErrOut, "The pull request is closed.")
	}
	return cmp.Or(err, getExitError(result.HasFailed()))
}
