//go:build e2e

package test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/internal/testenv/vcsim"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hosted"
)

// startHiveHub starts a server with Hive CRDs that accept any field.
func startHiveHub(t *testing.T) *testAPIServer {
	server := startAPIServer(t, nil)
	server.installCRDs(buildOpenCRD("hive.openshift.io/v1", "ClusterDeployment", "Namespaced"),
		buildOpenCRD("hive.openshift.io/v1", "MachinePool", "Namespaced"))
	return server
}

func (server *testAPIServer) applyFleet() {
	require.NoError(server, os.CopyFS(server.GetPath("fleet"), os.DirFS("../examples/fleet")))
	require.NoError(server, os.Remove(server.GetPath("fleet/prod/infra-machineset.yaml")))
	runKubectl(server.Env, 0, "create namespace prod")
	runKubectl(server.Env, 0, "create namespace edge")
	runKubectl(server.Env, 0, "apply -R -f fleet")
}

func TestE2ELive_ReadsHub(t *testing.T) {
	server := startHiveHub(t)
	server.applyFleet()

	all := runKubectl(server.Env, 1, "vzone lint --live -A").Stdout
	assert.Regexp(t, `prod/MachinePool/prod-worker:\d+:\d+: error: .*\[pool-zone-undefined\]`, all)
	assert.Regexp(t, `edge/ClusterDeployment/edge:.*\[flat-shape\]`, all)
	assert.Regexp(t, `not checked: these kinds are not installed: .*ClusterPool`, all)
	assert.NotContains(t, all, "example-password")
	assert.NotContains(t, runKubectl(server.Env, 0, "vzone lint --live -n edge").Stdout, "prod")

	runKubectl(server.Env, 0, "label -n edge clusterdeployment edge tier=edge")
	assert.Contains(t, runKubectl(server.Env, 0, "vzone lint --live -A -l tier=edge").Stdout, "[flat-shape]")

	converted := runKubectl(server.Env, 0, "vzone upconvert --live -A").Stdout
	assert.Contains(t, converted, "generated-failure-domain")
	assert.NotContains(t, converted, "kind: Secret")

	guestOutput := runKubectl(server.Env, 0, "vzone lint --live -A --token guest").Stdout
	assert.Regexp(t, `not checked: you may not list these kinds: .*ClusterDeployment`, guestOutput)
	runKubectl(server.Env, 1, "vzone lint --live -A --token guest --strict-coverage")
	runKubectl(server.Env, 2, "vzone lint --live -A --token unknown")

	server.WriteFiles(testenv.Files{
		"fleet/prod/pools.yaml": testenv.ReplaceText(t, server.ReadFile("fleet/prod/pools.yaml"), "fd-east3",
			"fd-east-3"),
	})
	runKubectl(server.Env, 0, "apply -f fleet/prod")
	assert.Contains(t, runKubectl(server.Env, 0, "vzone zones --live -n prod").Stdout,
		"prod-x7k2p-worker-2: 2 × 8 CPUs")
	assert.Zero(t, server.writeCount.Load())
}

func TestE2EDiffLive_ReportsHubChanges(t *testing.T) {
	server := startHiveHub(t)
	server.applyFleet()
	server.Variables = append(server.Variables, "KUBECTL_EXTERNAL_DIFF=kubectl-vzone")
	commands := []string{"vzone diff --live fleet", "diff -R -f fleet"}
	for _, command := range commands {
		runKubectl(server.Env, 0, command)
	}
	runKubectl(server.Env, 0, "vzone upconvert fleet/edge/cluster.yaml -w")
	for _, command := range commands {
		runKubectl(server.Env, 0, command)
	}
	server.WriteFiles(testenv.Files{
		"fleet/prod/cluster.yaml": testenv.ReplaceText(t, server.ReadFile("fleet/prod/cluster.yaml"),
			"datastore/east-2", "datastore/other"),
		"fleet/prod/secrets.yaml": testenv.ReplaceText(t, server.ReadFile("fleet/prod/secrets.yaml"),
			"example-password", "next-password"),
	})
	for _, command := range commands {
		outcome := runKubectl(server.Env, 1, command).Stdout
		assert.Contains(t, outcome, "/dc1/datastore/east-2 → /dc1/datastore/other")
		assert.Contains(t, outcome, "[deployment-immutable]")
		assert.Contains(t, outcome, "~ Secret prod/prod-creds")
		assert.NotContains(t, outcome, "if the object already exists")
		assert.NotContains(t, outcome, "-password")
	}
	assert.Zero(t, server.writeCount.Load())
}

func TestE2EUpconvert_OutputPassesUpstreamCRDs(t *testing.T) {
	names, err := filepath.Glob(filepath.Join(testenv.GetSharedPath(t, "crds"), "hive.*.yaml"))
	require.NoError(t, err)
	var crds []string
	for _, name := range names {
		crds = append(crds, testenv.ReadFile(t, name))
	}
	server := startAPIServer(t, nil)
	server.installCRDs(crds...)
	server.applyFleet()
	runKubectl(server.Env, 0, "vzone diff --live fleet")
	runKubectl(server.Env, 0, "vzone upconvert fleet -w --credentials")
	runKubectl(server.Env, 0, "apply -R -f fleet --validate=strict")
	runKubectl(server.Env, 0, "vzone diff --live fleet")
	assert.Contains(t, runKubectl(server.Env, 1, "vzone lint --live -A").Stdout, ": 1 error, 0 warnings")
}

func TestE2ELive_RequestCountIsBoundedByPages(t *testing.T) {
	server := startHiveHub(t)
	runKubectl(server.Env, 0, "vzone lint --live -A")
	empty := server.readCount.Swap(0)
	const hive, secrets = "/apis/hive.openshift.io/v1/namespaces/default/", "/api/v1/namespaces/default/secrets"
	for i := range 1000 {
		text := strings.ReplaceAll(testenv.NewCluster(i), fmt.Sprintf("namespace: c%d", i), "namespace: default")
		objects := strings.Split(text, "---\n")
		for j, collection := range []string{hive + "clusterdeployments", hive + "machinepools", secrets, secrets} {
			server.createObject(collection, objects[j])
		}
	}
	assert.Contains(t, runKubectl(server.Env, 0, "vzone lint --live -A").Stdout, "Checked 5000 objects")
	t.Logf("%d requests for no cluster, %d for 1,000", empty, server.readCount.Load())
	assert.LessOrEqual(t, server.readCount.Load(), empty+4000/500)
}

func startHostedCluster(t *testing.T) *testAPIServer {
	server := startAPIServer(t, nil)
	server.installCRDs(buildOpenCRD("hypershift.openshift.io/v1beta1", "HostedControlPlane", "Namespaced"),
		buildOpenCRD("config.openshift.io/v1", "Infrastructure", "Cluster"))
	server.applyManifests(`{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster},
  spec: {}, status: {controlPlaneTopology: External}}`)
	return server
}

func TestE2ELabelNodes_HandlesForbiddenAndConflict(t *testing.T) {
	server := startHostedCluster(t)
	for _, name := range []string{"a", "b", "c"} {
		server.applyManifests(fmt.Sprintf(`{apiVersion: v1, kind: Node,
  metadata: {name: %s, labels: {node-role.kubernetes.io/worker: ""}}}`, name))
	}
	listLabelledNodes := func() []string {
		return strings.Fields(runKubectl(server.Env, 0, "get nodes -o name -l "+hosted.KubeVirtRole).Stdout)
	}
	assert.Contains(t, runKubectl(server.Env, 0, "vzone labels nodes --live").Stdout,
		"Node a: "+hosted.KubeVirtRole+"=")
	assert.Zero(t, server.writeCount.Load())

	runKubectl(server.Env, 0,
		"create clusterrole read --verb=get,list --resource=nodes,infrastructures,customresourcedefinitions")
	runKubectl(server.Env, 0, "create clusterrole some --verb=patch --resource=nodes --resource-name=b")
	runKubectl(server.Env, 0, "create clusterrolebinding read --clusterrole=read --user=guest")
	runKubectl(server.Env, 0, "create clusterrolebinding some --clusterrole=some --user=guest")
	assert.Contains(t, runKubectl(server.Env, 1, "vzone labels nodes --live --apply --token guest").Stderr,
		"Node a was not changed")
	assert.Equal(t, []string{"node/b"}, listLabelledNodes(), "one failure stopped the rest")

	server.beforeWrite.Store(
		new(func() { server.RunCommand("kubectl", "label", "node", "a", hosted.KubeVirtRole+"=theirs") }),
	)
	runKubectl(server.Env, 0, "vzone labels nodes --live --apply")
	assert.Equal(t, []string{"node/a", "node/b", "node/c"}, listLabelledNodes())

	server.writeCount.Store(0)
	assert.Contains(t, runKubectl(server.Env, 0, "vzone labels nodes --live --apply").Stderr, "nothing to change")
	assert.Zero(t, server.writeCount.Load())

	runKubectl(server.Env, 0, "vzone labels nodes --live --apply --remove")
	assert.Equal(t, []string{"node/a"}, listLabelledNodes(), "the concurrent edit was lost")
}

func TestE2ELabelPods_KeepsExistingLabels(t *testing.T) {
	server := startHostedCluster(t)
	server.applyManifests(`apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata: {name: demo}
spec: {labels: {team: storage, tier: gold}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: csi}
spec:
  selector: {matchLabels: {app: csi}}
  template:
    metadata: {labels: {app: csi, tier: control}}
    spec: {containers: [{name: csi, image: csi}]}
`)
	const get = "get deployment csi -o jsonpath={.spec}"
	before := runKubectl(server.Env, 0, get).Stdout
	assert.Contains(t, runKubectl(server.Env, 0, "vzone labels pods --live --apply").Stderr, "skipped tier=gold")
	assert.Equal(t, testenv.ReplaceText(t, before, `"tier"`, `"team":"storage","tier"`),
		runKubectl(server.Env, 0, get).Stdout)
	runKubectl(server.Env, 0, "vzone labels pods --live --apply")
	assert.EqualValues(t, 1, server.writeCount.Load())
}

func TestE2ECapture_UsesHiveSecrets(t *testing.T) {
	vCenter := vcsim.NewRandomVCenter(rand.New(rand.NewPCG(1, 1)), 0)
	simulator := vcsim.StartServer(t, vCenter)
	server := startAPIServer(t, testenv.Files{
		"ca.pem": simulator.GetCACertificate(),
		"vCenters": fmt.Sprintf("- {vCenter: %q, username: %s, password: %s}\n",
			simulator.Listener.Addr(), vcsim.User, vcsim.Password),
	})
	runKubectl(server.Env, 0, "create secret generic creds --from-file=vCenters")
	runKubectl(server.Env, 0, "create secret generic certs --from-file=.cacert=ca.pem")
	assert.Contains(t, runKubectl(server.Env, 2, "vzone inventory capture --live --credentials-secret creds").Stderr,
		"certificate")
	outcome := runKubectl(server.Env, 0,
		"vzone inventory capture --live --credentials-secret creds --certificates-secret certs")
	assert.Equal(t, vcsim.FormatInventory(vCenter), vcsim.CaptureTimePattern.ReplaceAllString(outcome.Stdout, ""))
}

func TestE2EBotManifests_PassAdmission(t *testing.T) {
	server := startAPIServer(t, testenv.Files{"prbot.yaml": testenv.ReadProjectFile(t, "deploy/kubernetes.yaml")})
	runKubectl(server.Env, 0, "label namespace default pod-security.kubernetes.io/warn=restricted")
	runKubectl(server.Env, 0, "apply -f prbot.yaml --validate=strict --warnings-as-errors")
}
