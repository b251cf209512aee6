package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/bot/server"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitea"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github"
)

type serveOptions struct {
	environment
	server.Options
	listenAddress string
	maxReviewMiB  uint64
}

func newServeCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run as a GitHub App, or as a service for Gitea",
		Long: `Receives webhooks at /webhook and reviews pull requests; /healthz and /metrics are for monitoring.
It requires PRBOT_WEBHOOK_SECRET, and PRBOT_APP_ID and PRBOT_PRIVATE_KEY for GitHub or PRBOT_TOKEN
for Gitea. To read one of them from a file, append _FILE to its name and set it to the path.`,
		Example: `  PRBOT_APP_ID=12345 PRBOT_PRIVATE_KEY_FILE=app.pem PRBOT_WEBHOOK_SECRET_FILE=secret prbot serve
  PRBOT_TOKEN_FILE=token PRBOT_WEBHOOK_SECRET_FILE=secret prbot serve --api-url https://HOST/api/v1`,
		Args: cobra.NoArgs,
	}
	o := &serveOptions{environment: env}
	policyFlags := addPolicyFlags(cmd, env)
	addHostFlags(cmd, env, &o.Job)
	flags := cmd.Flags()
	flags.StringVar(&o.listenAddress, "listen", ":8080", "The address to listen on")
	flags.IntVar(&o.MaxQueuedTasks, "queue-size", 1000, "The maximum number of queued pull requests")
	flags.Uint64Var(&o.maxReviewMiB, "review-memory", 1024, "The memory limit of one review, in MiB")
	flags.StringArrayVar(&o.Repositories, "repo", nil,
		"Serve only this repository, as OWNER/NAME (default: all that the App or the token can write to)")
	flags.IntVar(&o.WorkerCount, "workers", 2, "The number of concurrent reviews")
	flags.DurationVar(&o.ReviewTimeout, "review-timeout", 10*time.Minute, "The timeout of one review")
	flags.DurationVar(&o.GracePeriod, "grace", 25*time.Second, "How long running reviews may continue after SIGTERM")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		o.Job.Policy, err = policyFlags.buildPolicy()
		if err != nil {
			return err
		}
		return o.runServer(cmd.Context())
	}
	return cmd
}

func newWorkerCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:    server.WorkerCommand,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return server.RunWorker(cmd.Context(), env.In, env.Out, openRepository)
		},
	}
}

func (o *serveOptions) runServer(ctx context.Context) error {
	if err := o.validateLimits(); err != nil {
		return err
	}
	if err := o.readSecrets(); err != nil {
		return err
	}
	// An invalid file in a flag is reported at startup instead of in every review.
	if _, err := o.Job.NewLinter(ctx, o.disk, ""); err != nil {
		return err
	}
	if o.Job.CacheDirectory == "" {
		directory, err := os.MkdirTemp("", "prbot")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(directory) }()
		o.Job.CacheDirectory = directory
	}
	o.OpenRepository = openRepository
	o.MaxReviewBytes = o.maxReviewMiB << 20
	o.Logger = slog.New(slog.NewJSONHandler(o.ErrOut, nil))
	ctx, cancel := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer cancel()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.listenAddress)
	if err != nil {
		return err
	}
	return server.New(o.Options).ServeWebhooks(ctx, listener)
}

func (o *serveOptions) validateLimits() error {
	switch {
	case o.WorkerCount < 1:
		return fmt.Errorf("--workers must be at least 1, got %d", o.WorkerCount)
	case o.MaxQueuedTasks < 1:
		return fmt.Errorf("--queue-size must be at least 1, got %d", o.MaxQueuedTasks)
	case o.maxReviewMiB < 1:
		return fmt.Errorf("--review-memory must be at least 1, got %d", o.maxReviewMiB)
	case o.ReviewTimeout <= 0:
		return fmt.Errorf("--review-timeout must be positive, got %s", o.ReviewTimeout)
	}
	return nil
}

// readSecret returns the content of the file that PRBOT_<suffix>_FILE names, or else the value of PRBOT_<suffix>.
func (o *serveOptions) readSecret(suffix string) (string, error) {
	variable := server.SecretVariablePrefix + suffix
	value := o.getenv(variable)
	if file := o.getenv(variable + "_FILE"); file != "" {
		content, err := os.ReadFile(o.resolvePath(file))
		if err != nil {
			return "", err
		}
		value = strings.TrimRight(string(content), "\r\n")
	}
	if strings.TrimSpace(value) == "" {
		return "", fmt.Errorf("set %s or %[1]s_FILE", variable)
	}
	return value, nil
}

func (o *serveOptions) readSecrets() (err error) {
	if o.Job.Endpoint.Kind == codehost.GitLab {
		return errors.New("serve supports GitHub and Gitea; for GitLab, run `prbot review` in a merge request pipeline")
	}
	webhookSecret, err := o.readSecret("WEBHOOK_SECRET")
	if err != nil {
		return err
	}
	o.WebhookSecret = []byte(webhookSecret)
	if o.Job.Endpoint.Kind == codehost.Gitea {
		o.Host, err = o.readGiteaAccount()
	} else {
		o.Host, err = o.readGitHubApp()
	}
	return err
}

func (o *serveOptions) readGiteaAccount() (*gitea.Account, error) {
	token, err := o.readSecret("TOKEN")
	if err != nil {
		return nil, err
	}
	return gitea.NewAccount(o.Job.Endpoint, token)
}

func (o *serveOptions) readGitHubApp() (*github.App, error) {
	privateKey, keyErr := o.readSecret("PRIVATE_KEY")
	appIDText, idErr := o.readSecret("APP_ID")
	if err := cmp.Or(keyErr, idErr); err != nil {
		return nil, err
	}
	appID, err := strconv.ParseInt(appIDText, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("%sAPP_ID is not a number", server.SecretVariablePrefix)
	}
	return github.NewApp(o.Job.Endpoint, appID, []byte(privateKey))
}
