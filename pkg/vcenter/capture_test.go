package vcenter_test

import (
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/internal/testenv/vcsim"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
)

func TestCapture_ReturnsSimulatedInventory(t *testing.T) {
	for seed := range uint64(8) {
		vCenter := vcsim.NewRandomVCenter(rand.New(rand.NewPCG(seed, 1)), 0)
		env := vcsim.StartServer(t, vCenter).NewEnv(t, nil)
		env.RequireStatus(0, "inventory", "capture", "--inventory", "inventory.yaml")
		require.Equal(t, vcsim.FormatInventory(vCenter),
			vcsim.CaptureTimePattern.ReplaceAllString(env.ReadFile("inventory.yaml"), ""), "seed %d", seed)
		env.RequireStatus(0, "lint", "--inventory", "inventory.yaml")
	}
}

func TestCapture_OnlyReadsAndLogsOut(t *testing.T) {
	readCallPattern := regexp.MustCompile(`^(RetrieveServiceContent|Login|Logout|CreateContainerView|` +
		`(Continue)?RetrieveProperties(Ex)?|HasPrivilegeOnEntity|GET .*|` +
		`(POST|DELETE) /rest/com/vmware/cis/session|POST .*action=list-attached-objects-on-tags)$`)
	var callCounts []int
	for _, vmCount := range []int{0, 600} {
		server := vcsim.StartServer(t, vcsim.NewRandomVCenter(rand.New(rand.NewPCG(1, 1)), vmCount))
		env := server.NewEnv(t, nil)
		outcome := env.RequireStatus(0, "inventory", "capture")
		assert.NotContains(t, outcome.Stdout+outcome.Stderr, vcsim.Password)
		assert.Len(t, regexp.MustCompile(`path: .*/vm/bulk/vm`).FindAllString(outcome.Stdout, -1), vmCount)
		for _, call := range server.ListCalls() {
			assert.Regexp(t, readCallPattern, call)
		}
		assert.Subset(t, server.ListCalls(), []string{"Logout", "DELETE /rest/com/vmware/cis/session"})
		callCounts = append(callCounts, len(slices.DeleteFunc(server.ListCalls(), func(call string) bool {
			return call == "ContinueRetrievePropertiesEx" || strings.HasPrefix(call, "GET") ||
				strings.Contains(call, "list-attached")
		})))
	}
	assert.Equal(t, callCounts[0], callCounts[1], "the number of requests grows with the VMs")
}

func TestCapture_FailureKeepsFile(t *testing.T) {
	const previousText = "apiVersion: vzone/v1\nkind: Inventory\n"
	for name, testCase := range map[string]struct {
		variable     string
		intercept    func(w http.ResponseWriter, call, body string) bool
		expectedText string
	}{
		"wrong password":        {variable: "GOVC_PASSWORD=wrong-s3cret", expectedText: "Login failure"},
		"untrusted certificate": {variable: "GOVC_TLS_CA_CERTS=", expectedText: "GOVC_TLS_CA_CERTS"},
		"malformed address": {
			variable:     "GOVC_URL=https://user:s3cret%zz@ADDRESS",
			expectedText: "not a host name or URL",
		},
		"connection closed": {expectedText: "EOF", intercept: func(_ http.ResponseWriter, call, _ string) bool {
			if strings.Contains(call, "list-attached") {
				panic(http.ErrAbortHandler)
			}
			return false
		}},
		"root hidden": {expectedText: "cannot read the root", intercept: denyRootAccess},
	} {
		t.Run(name, func(t *testing.T) {
			server := vcsim.StartServer(t, vcsim.NewRandomVCenter(rand.New(rand.NewPCG(1, 1)), 0))
			server.Intercept = testCase.intercept
			env := server.NewEnv(t, testenv.Files{"inventory.yaml": previousText})
			if key, value, ok := strings.Cut(testCase.variable, "="); ok {
				t.Setenv(key, strings.ReplaceAll(value, "ADDRESS", server.Listener.Addr().String()))
			}
			outcome := env.RequireStatus(2, "inventory", "capture", "--inventory", "inventory.yaml")
			assert.Contains(t, outcome.Stderr, testCase.expectedText)
			assert.NotContains(t, outcome.Stderr, "s3cret")
			assert.Equal(t, previousText, env.ReadFile("inventory.yaml"))
			assert.Equal(t, testCase.intercept != nil, slices.Contains(server.ListCalls(), "Logout"))
		})
	}
}

func denyRootAccess(w http.ResponseWriter, call, _ string) bool {
	if call == "HasPrivilegeOnEntity" {
		_, _ = w.Write([]byte(`<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/"><Body>` +
			`<HasPrivilegeOnEntityResponse xmlns="urn:vim25">` +
			`<returnval>false</returnval></HasPrivilegeOnEntityResponse></Body></Envelope>`))
	}
	return call == "HasPrivilegeOnEntity"
}

func TestCapture_KeepsOtherVCentersAndFiles(t *testing.T) {
	vCenter := vcsim.NewRandomVCenter(rand.New(rand.NewPCG(2, 1)), 0)
	server := vcsim.StartServer(t, vCenter)
	server.Intercept = func(w http.ResponseWriter, call, body string) bool {
		if strings.Contains(call, "list-attached") && strings.Count(body, "urn:") > 1 {
			http.Error(w, "too large", http.StatusInternalServerError)
			return true
		}
		return denyRootAccess(w, call, body)
	}
	env := server.NewEnv(t, testenv.Files{
		"inventory.yaml": "apiVersion: vzone/v1\nkind: Inventory\nvcenters:\n- server: other.example.com\n",
		"cluster.yaml":   hive.Sample,
	})
	assert.Contains(t,
		env.RequireStatus(0, "inventory", "capture", "--inventory", "inventory.yaml", "--allow-partial").Stderr,
		"cannot read the root")
	assert.Equal(t, vcsim.FormatInventory(vCenter)+"- server: other.example.com\n", env.ReadFile("inventory.yaml"))
	env.RequireStatus(2, "inventory", "capture", "--inventory", "cluster.yaml")
	assert.Equal(t, hive.Sample, env.ReadFile("cluster.yaml"))
	outcome := env.RequireStatus(2, "inventory", "capture", "https://user:password@"+server.Listener.Addr().String())
	assert.Contains(t, outcome.Stderr, "GOVC_PASSWORD")
}

func TestCapture_KeepsFileOfAnotherFormat(t *testing.T) {
	server := vcsim.StartServer(t, vcsim.NewRandomVCenter(rand.New(rand.NewPCG(1, 1)), 0))
	env := server.NewEnv(t, testenv.Files{"a.yaml": hive.Sample})
	assert.Contains(t, env.RequireStatus(2, "inventory", "capture", "--inventory", "a.yaml").Stderr, "a.yaml")
	assert.Equal(t, hive.Sample, env.ReadFile("a.yaml"))
	assert.Empty(t, server.ListCalls())
}

func TestTagsCheck_CapturesInventoryWithVCenterFlag(t *testing.T) {
	server := vcsim.StartServer(t, vcsim.NewRandomVCenter(rand.New(rand.NewPCG(1, 1)), 0))
	env := server.NewEnv(t, testenv.Files{
		"md.yaml": testenv.ReplaceText(t, kubermatic.Sample, "vc1.example.com", "127.0.0.1"),
	})
	assert.Contains(t, env.RequireStatus(1, "tags", "check", "md.yaml", "--vcenter").Stdout,
		`no category "env" on 127.0.0.1`)
}
