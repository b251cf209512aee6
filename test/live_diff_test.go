//go:build e2e

package test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

// poolCRD has a default, a keyed list, a set and an atomic map.
const poolCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: machinepools.hive.openshift.io}
spec:
  group: hive.openshift.io
  scope: Namespaced
  names: {kind: MachinePool, plural: machinepools}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              replicas: {type: integer}
              policy: {type: string, default: Keep}
              labels: {type: object, additionalProperties: {type: string}}
              selector: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
              tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              taints:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [key, effect]
                items:
                  type: object
                  required: [key]
                  properties:
                    key: {type: string}
                    effect: {type: string, default: NoSchedule}
                    value: {type: string}
`

// buildTemplateCRD returns a CRD that stores v1beta2 and also serves v1beta1.
func buildTemplateCRD() string {
	return buildOpenCRD("infrastructure.cluster.x-k8s.io/v1beta2", "VSphereMachineTemplate", "Namespaced") + `
  - name: v1beta1
    served: true
    storage: false
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`
}

func buildManifest(apiVersion, kind, metadata, body string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {%s}\n%s\n", apiVersion, kind, metadata, body)
}

func buildPool(spec string) string {
	return buildManifest("hive.openshift.io/v1", "MachinePool", "name: a", "spec: {"+spec+"}")
}

func buildTemplate(name, spec string) string {
	return buildManifest("infrastructure.cluster.x-k8s.io/v1beta1", "VSphereMachineTemplate", "name: "+name,
		"spec: {template: {spec: {"+spec+"}}}")
}

func buildSecret(name, body string) string { return buildManifest("v1", "Secret", "name: "+name, body) }

func buildDeployment(spec, containers string) string {
	return buildManifest("apps/v1", "Deployment", "name: a", `spec: {`+spec+` selector: {matchLabels: {app: a}},
  template: {metadata: {labels: {app: a}}, spec: {containers: [`+containers+`]}}}`)
}

// listChanges returns the sorted changes of a JSON report, as "type path" and with their values.
func listChanges(t *testing.T, outcome testenv.Outcome) (paths, details []string) {
	t.Helper()
	var report testenv.Report
	require.NoError(t, json.Unmarshal([]byte(outcome.Stdout), &report), "%s%s", outcome.Stdout, outcome.Stderr)
	for _, change := range report.Changes {
		paths = append(paths, change.Type+" "+cmp.Or(change.Path, change.Name))
		details = append(details, fmt.Sprint(change))
	}
	slices.Sort(paths)
	slices.Sort(details)
	return paths, details
}

// applyStep is a kubectl command that reads a manifest.
type applyStep struct{ command, manifest string }

const (
	clientApply = "apply"
	serverApply = "apply --server-side"
	// otherApply is a controller's apply. kubectl cannot send it: it would take over the client-side manager's fields.
	otherApply = "other"
)

type diffCase struct {
	name  string
	steps []applyStep
	file  string
	// flags are given to both commands. If isDetected, diff --live must return the same result without them.
	flags      string
	isDetected bool
	expected   []string
}

// listCommonDiffCases returns the cases whose result is the same in both apply modes.
func listCommonDiffCases(apply, flags string) []diffCase {
	const container = `{name: a, image: a, ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}, tty: false,
    env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}`
	tlsSecret := buildSecret("a", "type: kubernetes.io/tls\nstringData: {tls.crt: a, tls.key: b}")
	pool := buildPool("name: a")
	deployment := buildDeployment("strategy: {},", container)
	sidecar := buildManifest("apps/v1", "Deployment", "name: a",
		"spec: {template: {spec: {containers: [{name: sidecar, image: b}]}}}")
	syncSet := buildManifest("hive.openshift.io/v1", "SyncSet", "name: a", "spec: {resourceApplyMode: Sync}")
	selectorSyncSet := strings.Replace(syncSet, "SyncSet", "SelectorSyncSet", 1)
	sealedSecret := buildManifest("bitnami.com/v1alpha1", "SealedSecret", "name: a", "spec: {encryptedData: {a: a}}")
	withSecretData := func(body string) []applyStep { return []applyStep{{apply, buildSecret("a", body)}} }
	cases := []diffCase{
		{name: "new object", file: pool, expected: []string{"added a"}},
		{name: "field of another manager", file: pool,
			steps: []applyStep{{apply, pool}, {otherApply, buildPool("replicas: 3")}}},
		{name: "own field removed", file: pool, expected: []string{"removed spec.replicas"},
			steps: []applyStep{{apply, buildPool("name: a, replicas: 3")}}},
		{name: "own map key removed", file: buildPool("labels: {a: a}"), expected: []string{"removed spec.labels[b]"},
			steps: []applyStep{{apply, buildPool("labels: {a: a, b: b}")}, {otherApply, buildPool("labels: {c: c}")}}},
		{name: "annotation of another manager", file: pool, expected: []string{"removed metadata.annotations[a]"},
			steps: []applyStep{
				{apply, strings.Replace(pool, "name: a", "name: a, annotations: {a: a}", 1)},
				{"annotate b=b", pool},
			}},
		{name: "CRD defaults", file: buildPool("taints: [{key: a}]"),
			steps: []applyStep{{apply, buildPool("policy: Keep, taints: [{key: a}]")}}},
		{name: "non-storage version", file: buildTemplate("a", "template: a"), steps: []applyStep{
			{apply, buildTemplate("a", "template: a")}, {otherApply, buildTemplate("a", "numCPUs: 4")},
		}},
		{name: "TLS Secret", file: tlsSecret, steps: []applyStep{{apply, tlsSecret}}},
		{name: "TLS Secret changed", file: strings.Replace(tlsSecret, "key: b", "key: c", 1),
			steps: []applyStep{{apply, tlsSecret}}, expected: []string{"changed data[tls.key]"}},
		{name: "Secret type omitted", file: buildSecret("a", "stringData: {tls.crt: a}"),
			steps: []applyStep{{"create", tlsSecret}}},
		{name: "stringData key removed", file: buildSecret("a", "stringData: {a: a}"),
			steps: withSecretData("stringData: {a: a, b: b}")},
		{name: "data key removed", file: buildSecret("a", "data: {a: YQ==}"),
			steps: withSecretData("data: {a: YQ==, b: Yg==}"), expected: []string{"removed data[b]"}},
		{name: "data moved to stringData", file: buildSecret("a", "stringData: {a: a}"),
			steps: withSecretData("data: {a: YQ==}")},
		{name: "wrapper kind", file: syncSet, steps: []applyStep{{apply, syncSet}}},
		{name: "wrapper kind changed", file: strings.Replace(syncSet, "Sync}", "Upsert}", 1),
			steps: []applyStep{{apply, syncSet}}, expected: []string{"changed spec.resourceApplyMode"}},
		{name: "cluster-scoped wrapper kind", file: selectorSyncSet, steps: []applyStep{{apply, selectorSyncSet}}},
		{name: "SealedSecret", file: sealedSecret, steps: []applyStep{{apply, sealedSecret}}},
		{name: "workload defaults and sidecar", file: deployment,
			steps: []applyStep{{apply, deployment}, {otherApply, sidecar}}},
		{name: "workload default removed", file: deployment,
			steps: []applyStep{{apply, buildDeployment("replicas: 1, strategy: {},", container)}}},
	}
	for i := range cases {
		cases[i].name = apply + "/" + cases[i].name
		cases[i].flags = flags
		cases[i].isDetected = true
	}
	return cases
}

func listModeSpecificDiffCases() []diffCase {
	const serverSide = "--server-side"
	pool := buildPool("name: a")
	scaledPool := buildPool("name: a, replicas: 3")
	removedReplicas := []string{"removed spec.replicas"}
	return []diffCase{
		{name: "co-owned field, server-side", file: pool, flags: serverSide, isDetected: true,
			steps: []applyStep{{serverApply, scaledPool}, {otherApply, buildPool("replicas: 3")}}},
		{name: "co-owned field, client-side", file: pool, isDetected: true, expected: removedReplicas,
			steps: []applyStep{{clientApply, scaledPool}, {otherApply, buildPool("replicas: 3")}}},
		{name: "only another manager", file: pool, isDetected: true, steps: []applyStep{{otherApply, scaledPool}}},
		{name: "named manager", file: pool, flags: serverSide + " --field-manager=other", expected: removedReplicas,
			steps: []applyStep{{otherApply, scaledPool}}},
		{name: "keyed list and set", file: buildPool("tags: [a], taints: [{key: a}]"),
			flags: serverSide, isDetected: true, steps: []applyStep{
				{otherApply, buildPool("tags: [c], taints: [{key: c}]")},
				{serverApply, buildPool("tags: [a], taints: [{key: a}]")},
				{otherApply, buildPool("tags: [c, b], taints: [{key: c}, {key: a, value: b}, {key: b}]")},
			}},
		{name: "keyed list item removed", file: buildPool("taints: [{key: a}]"), flags: serverSide, isDetected: true,
			expected: []string{"removed spec.taints[1]"}, steps: []applyStep{
				{serverApply, buildPool("taints: [{key: a}, {key: b}]")},
				{otherApply, buildPool("taints: [{key: a, value: a}]")},
			}},
		{name: "atomic map", file: buildPool("selector: {a: a}"), flags: serverSide, isDetected: true,
			steps:    []applyStep{{serverApply, buildPool("selector: {a: a, b: b}")}},
			expected: []string{"removed spec.selector.b"}},
		{name: "map shared with another manager", file: pool, flags: serverSide, isDetected: true,
			expected: []string{"removed spec.labels[a]"}, steps: []applyStep{
				{serverApply, buildPool("name: a, labels: {a: a}")}, {otherApply, buildPool("labels: {b: b}")},
			}},
		{name: "migrated to server-side", file: pool, flags: serverSide, isDetected: true, expected: removedReplicas,
			steps: []applyStep{{clientApply, scaledPool}, {serverApply, scaledPool}}},
		{name: "migrated to client-side", file: pool, isDetected: true,
			steps: []applyStep{{serverApply, scaledPool}, {clientApply, pool}}},
		{name: "first server-side apply", file: pool, flags: serverSide, steps: []applyStep{{clientApply, scaledPool}}},
		{name: "first client-side apply", file: pool, flags: "--server-side=false",
			steps: []applyStep{{serverApply, scaledPool}}},
	}
}

// The oracle is the API server's dry run, which `kubectl diff` passes to the plugin as two directories.
func TestE2EDiffLive_MatchesKubectlDiff(t *testing.T) {
	server := startAPIServer(t, nil)
	server.installCRDs(poolCRD, buildTemplateCRD(),
		buildOpenCRD("hive.openshift.io/v1", "SyncSet", "Namespaced"),
		buildOpenCRD("hive.openshift.io/v1", "SelectorSyncSet", "Cluster"),
		buildOpenCRD("bitnami.com/v1alpha1", "SealedSecret", "Namespaced"))
	cases := slices.Concat(
		listCommonDiffCases(clientApply, "--server-side=false"),
		listCommonDiffCases(serverApply, "--server-side"),
		listModeSpecificDiffCases(),
	)
	for i, testCase := range cases {
		t.Run(testCase.name, func(t *testing.T) {
			env := newProcessEnv(t, testenv.Files{"file.yaml": testCase.file})
			env.Variables = append(slices.Clone(server.Variables), "KUBECTL_EXTERNAL_DIFF=kubectl-vzone --output=json")
			namespace := fmt.Sprint("case-", i)
			server.createNamespace(namespace)
			for _, step := range testCase.steps {
				if step.command == otherApply {
					server.applyAsOtherManager(namespace, step.manifest)
					continue
				}
				env.WriteFiles(testenv.Files{"step.yaml": step.manifest})
				runKubectl(env, 0, step.command+" -f step.yaml -n "+namespace)
			}
			status := min(len(testCase.expected), 1)
			arguments := " -f file.yaml -n " + namespace + " "
			paths, expectedDetails := listChanges(t, runKubectl(env, status, "diff"+arguments+testCase.flags))
			assert.Equal(t, testCase.expected, paths, "kubectl diff")
			variants := []string{testCase.flags}
			if testCase.isDetected {
				variants = slices.Compact(append(variants, ""))
			}
			for _, flags := range variants {
				outcome := env.RunPlugin(strings.Fields("diff --live -o json" + arguments + flags)...)
				_, details := listChanges(t, outcome)
				assert.Equal(t, expectedDetails, details, "diff --live %s", flags)
				assert.Equal(t, status, outcome.Status, outcome.Stdout)
			}
		})
	}
	assert.Zero(t, server.writeCount.Load())
}

// applyAsOtherManager applies a manifest of buildManifest that is named "a".
func (server *testAPIServer) applyAsOtherManager(namespace, manifest string) {
	words := strings.Fields(manifest)
	plural := strings.ToLower(words[3]) + "s"
	path := fmt.Sprintf("/apis/%s/namespaces/%s/%s/a?fieldManager=other", words[1], namespace, plural)
	server.sendRequest(http.MethodPatch, path, "application/apply-patch+yaml", manifest)
}

func (server *testAPIServer) createNamespace(name string) {
	server.createObject("/api/v1/namespaces", buildManifest("v1", "Namespace", "name: "+name, ""))
}

// grantAccess binds the guest to clusterRole in namespace.
func (server *testAPIServer) grantAccess(namespace, clusterRole string) {
	runKubectl(server.Env, 0,
		fmt.Sprintf("create rolebinding %s --clusterrole=%[1]s --user=guest -n %s", clusterRole, namespace))
}

func TestE2EDiffLive_ReadsPermittedObjects(t *testing.T) {
	server := startHiveHub(t)
	const resources = " --resource=clusterdeployments,machinepools,secrets"
	runKubectl(server.Env, 0, "create clusterrole reader --verb=get,list"+resources)
	runKubectl(server.Env, 0, "create clusterrole getter --verb=get"+resources)
	deployment := testenv.ReadProjectFile(t, "examples/fleet/prod/cluster.yaml")
	var paths []string
	for i := range 8 {
		namespace := fmt.Sprint("c", i)
		text := strings.ReplaceAll(deployment, "prod", namespace)
		server.createNamespace(namespace)
		server.createObject("/apis/hive.openshift.io/v1/namespaces/"+namespace+"/clusterdeployments", text)
		paths = append(paths, "fleet/"+namespace+".yaml")
		server.WriteFiles(testenv.Files{paths[i]: testenv.ReplaceText(t, text, "datastore/east-2", "datastore/other")})
	}
	for i := range 6 {
		server.grantAccess(fmt.Sprint("c", i), "reader")
	}
	server.grantAccess("c6", "getter")

	for _, testCase := range []struct {
		paths         []string
		comparedCount int
	}{{paths[:5], 5}, {paths[:6], 6}, {paths, 7}, {paths[5:], 2}, {paths[7:], 0}} {
		report := server.ReadReport(append([]string{"diff", "--live", "--token", "guest"}, testCase.paths...)...)
		assert.Len(t, report.FilterByRule("deployment-immutable"), testCase.comparedCount, testCase.paths)
		assert.Len(t, report.Changes, testCase.comparedCount, testCase.paths)
		var uncheckedFiles []string
		for _, finding := range report.FilterByRule("source-not-checked") {
			if finding.File != "<cluster>" {
				uncheckedFiles = append(uncheckedFiles, finding.File)
				assert.Contains(t, finding.Message, "ClusterDeployment c7/c7 was not compared")
			}
		}
		assert.ElementsMatch(t, testCase.paths[testCase.comparedCount:], uncheckedFiles)
	}
	runKubectl(server.Env, 1, "vzone diff --live --token guest --strict-coverage fleet/c7.yaml")

	server.WriteFiles(testenv.Files{
		"syncset.yaml": buildManifest("hive.openshift.io/v1", "SyncSet", "name: a", "spec: {}"),
	})
	server.installCRDs(buildOpenCRD("hive.openshift.io/v1", "SyncSet", "Namespaced"))
	const uncompared = "SyncSet default/a was not compared"
	assert.Contains(t, runKubectl(server.Env, 0, "vzone diff --live --token guest syncset.yaml").Stdout, uncompared)

	runKubectl(server.Env, 0, "create clusterrole namespaces --verb=list --resource=namespaces")
	runKubectl(server.Env, 0, "create clusterrolebinding namespaces --clusterrole=namespaces --user=guest")
	outcome := server.RunPlugin("lint", "--live", "-A", "--token", "guest").Stdout
	assert.Contains(t, outcome, "Checked 6 objects")
	assert.Regexp(t, `you may not list these kinds in namespaces c6, c7, default, .*ClusterDeployment`, outcome)
	assert.Zero(t, server.writeCount.Load())
}

func TestE2EDiffLive_RequestCountIsBoundedByPages(t *testing.T) {
	server := startAPIServer(t, nil)
	server.installCRDs(buildTemplateCRD())
	server.createObject("/api/v1/namespaces/default/secrets", buildSecret("helm-release", "type: helm.sh/release.v1"))
	server.createObject("/api/v1/namespaces/default/secrets", buildManifest("v1", "Secret",
		"name: account-token, annotations: {kubernetes.io/service-account.name: a}",
		"type: kubernetes.io/service-account-token"))
	var requestCounts []int64
	for i := range 60 {
		namespace := fmt.Sprint("c", i)
		server.createNamespace(namespace)
		const templates = "/apis/infrastructure.cluster.x-k8s.io/v1beta1/namespaces/%s/vspheremachinetemplates"
		for collection, text := range map[string]string{
			"/api/v1/namespaces/%s/secrets": buildSecret("a, namespace: "+namespace, "type: example.com/custom"),
			templates:                       buildTemplate("a, namespace: "+namespace, "template: a"),
		} {
			server.createObject(fmt.Sprintf(collection, namespace), text)
			server.WriteFiles(testenv.Files{fmt.Sprintf("fleet/%s-%d.yaml", namespace, len(collection)): text})
		}
		if i == 19 || i == 59 {
			server.readCount.Store(0)
			runKubectl(server.Env, 0, "vzone diff --live fleet")
			requestCounts = append(requestCounts, server.readCount.Load())
		}
	}
	assert.Equal(t, requestCounts[0], requestCounts[1])
	assert.Contains(t, server.responseText.String(), "example.com/custom")
	assert.NotContains(t, server.responseText.String(), "helm-release")
	assert.NotContains(t, server.responseText.String(), "account-token")
}

func TestE2EDiffLive_ChecksNewKustomizeObjectAgainstLiveObjects(t *testing.T) {
	server := startHiveHub(t)
	server.createNamespace("prod")
	server.applyManifests(testenv.ReadProjectFile(t, "examples/fleet/prod/cluster.yaml"))
	server.WriteFiles(testenv.Files{
		"overlay/kustomization.yaml": "resources: [pools.yaml]\n",
		"overlay/pools.yaml":         testenv.ReadProjectFile(t, "examples/fleet/prod/pools.yaml"),
	})
	outcome := runKubectl(server.Env, 1, "vzone diff --live overlay")
	assert.Regexp(t, `overlay/pools.yaml:19:.*\[pool-zone-undefined\]`, outcome.Stdout)
}

func TestE2EDiff_RejectsApplyFlagsWithoutLive(t *testing.T) {
	env := newProcessEnv(t, testenv.Files{"a.yaml": buildPool("")})
	for _, flag := range []string{"--server-side", "--server-side=false", "--field-manager=other"} {
		assert.Contains(t, env.RequireStatus(2, "diff", "a.yaml", "a.yaml", flag).Stderr, "require --live")
	}
}
