//go:build e2e

package test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

// testAPIServer is a test directory whose kubeconfig points to a real API server, through a proxy that records the
// requests of the plugin.
type testAPIServer struct {
	*testenv.Env
	proxy                 *httptest.Server
	readCount, writeCount atomic.Int64
	// beforeWrite, if set, runs before each of the plugin's writes.
	beforeWrite atomic.Pointer[func()]
	// responseText contains the bodies of the responses to the plugin.
	responseText synchronizedBuffer
}

type synchronizedBuffer struct {
	mutex  sync.Mutex
	buffer strings.Builder
}

func (b *synchronizedBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.Write(data)
}

func (b *synchronizedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.String()
}

func findFreePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}

func startDaemon(env *testenv.Env, commandLine string, values ...any) {
	env.Helper()
	args := strings.Fields(fmt.Sprintf(commandLine, values...))
	log, err := os.Create(env.GetPath(args[0] + ".log"))
	require.NoError(env, err)
	cmd := env.NewCommand(args[0], args[1:]...)
	cmd.Stderr = log
	require.NoError(env, cmd.Start())
	env.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = log.Close()
		if env.Failed() {
			text := testenv.ReadFile(env.T, log.Name())
			env.Log(text[max(0, len(text)-600):])
		}
	})
}

// startAPIServer starts a server that accepts the tokens "admin" and "guest". The guest has no permissions.
func startAPIServer(t *testing.T, content testenv.Files) *testAPIServer {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	etcdPort := findFreePort(t)
	port := findFreePort(t)
	keyBlock := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	servers := newProcessEnv(t, testenv.Files{
		"tokens.csv": "admin,admin,1,system:masters\nguest,guest,2\n",
		"key.pem":    string(pem.EncodeToMemory(keyBlock)),
	})
	startDaemon(servers, `etcd --unsafe-no-fsync --listen-client-urls=http://127.0.0.1:%d
		--advertise-client-urls=http://127.0.0.1:%[1]d --listen-peer-urls=http://127.0.0.1:%d`,
		etcdPort, findFreePort(t))
	startDaemon(servers, `kube-apiserver --etcd-servers=http://127.0.0.1:%d --bind-address=127.0.0.1
		--advertise-address=127.0.0.1 --secure-port=%d --cert-dir=certs
		--token-auth-file=tokens.csv --authorization-mode=RBAC --endpoint-reconciler-type=none
		--service-cluster-ip-range=10.0.0.0/24
		--service-account-key-file=key.pem --service-account-signing-key-file=key.pem
		--service-account-issuer=https://issuer.invalid`, etcdPort, port)

	server := &testAPIServer{Env: newProcessEnv(t, content)}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "https", Host: fmt.Sprint("127.0.0.1:", port)})
	forward.Transport = &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) {
		w.WriteHeader(http.StatusBadGateway)
	}
	forward.ModifyResponse = func(response *http.Response) error {
		if strings.HasPrefix(response.Request.UserAgent(), "kubectl-vzone") {
			response.Body = struct {
				io.Reader
				io.Closer
			}{io.TeeReader(response.Body, &server.responseText), response.Body}
		}
		return nil
	}
	server.proxy = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !strings.HasPrefix(r.UserAgent(), "kubectl-vzone"):
		case r.Method == http.MethodGet:
			server.readCount.Add(1)
		default:
			server.writeCount.Add(1)
			hook := server.beforeWrite.Swap(nil)
			if hook != nil {
				(*hook)()
			}
		}
		r.Header.Del("Accept-Encoding") // responseText must not be compressed
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(server.proxy.Close)
	servers.WriteFiles(testenv.Files{"kubeconfig": fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: c,
  contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}],
  users: [{name: u, user: {token: admin}}]}`, server.proxy.URL)})
	server.Variables = append(server.Variables, "KUBECONFIG="+servers.GetPath("kubeconfig"))
	isReady := func() bool { return server.RunCommand("kubectl", "get", "--raw", "/readyz").Status == 0 }
	require.Eventually(t, isReady, 2*time.Minute, 200*time.Millisecond)
	return server
}

// kubectl runs the real kubectl and requires an exit status.
func runKubectl(env *testenv.Env, status int, commandLine string) testenv.Outcome {
	env.Helper()
	outcome := env.RunCommand("kubectl", strings.Fields(commandLine)...)
	require.Equal(env, status, outcome.Status, "kubectl %s\n%s%s", commandLine, outcome.Stdout, outcome.Stderr)
	return outcome
}

func (server *testAPIServer) applyManifests(manifests string) {
	server.Helper()
	piped := *server.Env
	piped.Stdin = "# YAML, even in flow style\n" + manifests
	runKubectl(&piped, 0, "apply --server-side -f -")
}

// createObject bypasses kubectl, whose rate limit makes thousands of requests take minutes.
func (server *testAPIServer) createObject(collection, manifest string) {
	server.sendRequest(http.MethodPost, collection, "application/yaml", manifest)
}

// sendRequest sends a request as the admin and requires a successful response.
func (server *testAPIServer) sendRequest(method, path, contentType, manifest string) {
	request, err := http.NewRequest(method, server.proxy.URL+path, strings.NewReader(manifest))
	require.NoError(server, err)
	request.Header = http.Header{"Authorization": {"Bearer admin"}, "Content-Type": {contentType}}
	response, err := server.proxy.Client().Do(request)
	require.NoError(server, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	require.Less(server, response.StatusCode, http.StatusMultipleChoices, "%s", body)
}

func (server *testAPIServer) installCRDs(crds ...string) {
	server.Helper()
	server.applyManifests(strings.Join(crds, "\n---\n"))
	runKubectl(server.Env, 0, "wait --for=condition=Established crd --all --timeout=2m")
}

// buildOpenCRD returns a CRD that accepts any field.
func buildOpenCRD(apiVersion, kind, scope string) string {
	group, version, _ := strings.Cut(apiVersion, "/")
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.%[2]s}
spec:
  group: %[2]s
  scope: %[5]s
  names: {kind: %[4]s, plural: %[1]ss}
  versions:
  - name: %[3]s
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`, strings.ToLower(kind), group, version, kind, scope)
}
