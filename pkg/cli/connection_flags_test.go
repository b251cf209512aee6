package cli_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestConnectionFlags_MatchKubectl(t *testing.T) {
	kubectlFlags := genericclioptions.NewConfigFlags(false)
	flagSet := pflag.NewFlagSet("", pflag.ContinueOnError)
	kubectlFlags.CacheDir = nil // nothing is cached
	kubectlFlags.AddFlags(flagSet)
	args := []string{"lint", "--help"}
	flagSet.VisitAll(func(flag *pflag.Flag) {
		args = append(args, "--"+flag.Name+"=1")
		if flag.Shorthand != "" {
			args = append(args, "-"+flag.Shorthand+"=1")
		}
	})
	require.Contains(t, args, "--kubeconfig=1")
	testenv.New(t, nil).RequireStatus(0, args...)
}

func TestConnectionFlags_OverrideKubeconfig(t *testing.T) {
	requests := make(chan *http.Request, 1)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case requests <- r:
		default:
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	env := testenv.New(t, testenv.Files{"hub": `{apiVersion: v1, kind: Config,
  clusters: [{name: c, cluster: {insecure-skip-tls-verify: true}}],
  users: [{name: u, user: {token: stored}}],
  contexts: [{name: edge, context: {cluster: c, user: u, namespace: far}}]}`})
	env.RequireStatus(2, "lint", "--live", "--kubeconfig", env.GetPath("hub"), "--context", "edge",
		"-s", server.URL, "--token", "given",
		"--as", "auditor", "--as-user-extra", "scope=a", "--as-user-extra", "scope=b=c")

	require.Len(t, requests, 1)
	request := <-requests
	assert.Equal(t, "Bearer given", request.Header.Get("Authorization"))
	assert.Equal(t, "auditor", request.Header.Get("Impersonate-User"))
	assert.Equal(t, []string{"a", "b=c"}, request.Header.Values("Impersonate-Extra-Scope"))
}
