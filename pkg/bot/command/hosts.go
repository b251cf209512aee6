package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitea"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github"
)

// addHostFlags adds the flags that set job.Endpoint and job.CacheDirectory.
func addHostFlags(cmd *cobra.Command, env environment, job *bot.Job) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&job.Endpoint.Kind), "code-host", "",
		"github, gitea or gitlab (default: gitea for an API at /api/v1, gitlab in GitLab CI, or else github)")
	flags.StringVar(&job.Endpoint.API, "api-url", "",
		"The URL of the API, such as https://HOST/api/v3 (default: $GITHUB_API_URL, $CI_API_V4_URL, or github.com)")
	flags.StringVar(&job.CacheDirectory, "cache-dir", "", "A directory that caches files between reviews")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		job.CacheDirectory = env.resolvePath(job.CacheDirectory)
		// A job in GitLab CI that names a pull request, or serves, works for another host.
		isPipeline := env.getenv("GITLAB_CI") == "true" && cmd.Name() == "review" && !flags.Changed("pr")
		return env.completeEndpoint(&job.Endpoint, isPipeline)
	}
}

// completeEndpoint sets the fields of endpoint that no flag has set.
func (e environment) completeEndpoint(endpoint *codehost.Endpoint, isGitLabPipeline bool) error {
	if endpoint.Kind == "" && isGitLabPipeline {
		endpoint.Kind = codehost.GitLab
	}
	switch {
	case endpoint.API != "":
	case endpoint.Kind == codehost.GitLab:
		endpoint.API = e.getenv("CI_API_V4_URL")
	default:
		endpoint.API = e.getenv("GITHUB_API_URL")
		endpoint.GraphQL = e.getenv("GITHUB_GRAPHQL_URL")
	}
	if strings.HasSuffix(strings.TrimSuffix(endpoint.API, "/"), "/api/v1") {
		endpoint.Kind = cmp.Or(endpoint.Kind, codehost.Gitea)
	}
	endpoint.Kind = cmp.Or(endpoint.Kind, codehost.GitHub)
	if !slices.Contains([]codehost.Kind{codehost.GitHub, codehost.Gitea, codehost.GitLab}, endpoint.Kind) {
		return fmt.Errorf("--code-host must be github, gitea or gitlab, got %q", endpoint.Kind)
	}
	return nil
}

// openRepository opens the repository of job on a host whose files are read through its API.
func openRepository(job bot.Job) (codehost.Repository, error) {
	if job.Endpoint.Kind == codehost.Gitea {
		return gitea.OpenRepository(job.Endpoint, job.Token, job.Repository)
	}
	return github.OpenRepository(job.Endpoint, job.Token, job.Repository)
}
