package testenv

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// PoolHeader is the start of a MachinePool.
const PoolHeader = "apiVersion: hive.openshift.io/v1\nkind: MachinePool\nmetadata: {name: p}\n"

// TemplatedPool is a MachinePool with placeholders that no renderer substitutes.
const TemplatedPool = "apiVersion: hive.openshift.io/v1\nkind: MachinePool\nmetadata: {name: '${NAME}'}\n" +
	"spec: {replicas: '${COUNT}'}\n"

// MachineTemplate is a valid VSphereMachineTemplate that ends inside spec.template.spec.
const MachineTemplate = `apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: VSphereMachineTemplate
metadata: {name: t, namespace: n1}
spec:
  template:
    spec:
      server: vcenter.example.com
      template: ubuntu
      network: {devices: [{networkName: k8s-nodes, dhcp4: true}]}
`

// TaggedInventory has the tagged VMs of the Kubermatic and Hive samples.
const TaggedInventory = `apiVersion: vzone/v1
kind: Inventory
vcenters:
- server: vc1.example.com
  objects:
  - {path: /dc1, type: Datacenter}
  - {path: /dc1/vm/k8s/workers-6d9f7b5c48-x2k9p, type: VirtualMachine}
  - {path: /dc1/vm/k8s/workers-6d9f7b5c48-b7xnc, type: VirtualMachine}
  - {path: /dc1/vm/k8s/workers-gpu-6d9f7b5c48-q8r2m, type: VirtualMachine}
  - {path: /dc1/vm/other/workers-6d9f7b5c48-zzzzz, type: VirtualMachine}
  - {path: /dc1/vm/prod-x7k2p/prod-x7k2p-master-0, type: VirtualMachine}
  - {path: /dc1/vm/prod-x7k2p/inner/storage-k8d2m, type: VirtualMachine}
  categories:
  - {name: env, cardinality: SINGLE}
  - {name: openshift-prod-x7k2p, cardinality: SINGLE}
  tags:
  - {name: prod, category: env, attached: [/dc1/vm/k8s/workers-6d9f7b5c48-x2k9p, /dc1/vm/k8s/workers-6d9f7b5c48-b7xnc]}
  - name: prod-x7k2p
    category: openshift-prod-x7k2p
    attached: [/dc1/vm/prod-x7k2p, /dc1/vm/prod-x7k2p/inner,
      /dc1/vm/prod-x7k2p/prod-x7k2p-master-0, /dc1/vm/prod-x7k2p/inner/storage-k8d2m]
`

// ReadBareInstallConfig returns an install-config with the deprecated single-vCenter fields, which upconvert edits.
func ReadBareInstallConfig(t *testing.T) string {
	_, embedded, _ := strings.Cut(ReadProjectFile(t, "examples/fleet/edge/install-config.yaml"), "|\n")
	return regexp.MustCompile(`(?m)^    `).ReplaceAllString(embedded, "")
}

// WrapInSecret returns a Secret that contains the install-config config.
func WrapInSecret(config string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata: {name: ic}\nstringData:\n  install-config.yaml: |\n    " +
		strings.ReplaceAll(strings.TrimSuffix(config, "\n"), "\n", "\n    ") + "\n"
}

// FormatReplacePatch returns the patches field of a kustomization that sets path to value in each object of kind.
func FormatReplacePatch(kind, path, value string) string {
	return "patches:\n- target: {kind: " + kind + "}\n  patch: '- {op: replace, path: " + path + ", value: " + value +
		"}'\n"
}

// NewOversizedInputs returns manifests by the limit that they exceed. The caller must extend the file of "file size".
func NewOversizedInputs() Files {
	var aliasBomb strings.Builder
	aliasBomb.WriteString(PoolHeader + "a0: &a0 [x, x, x, x, x, x, x, x, x]\n")
	for i := range 12 {
		fmt.Fprintf(&aliasBomb, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	nestedLists := strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)
	return Files{
		"aliases in many documents": strings.Repeat(strings.Split(aliasBomb.String(), "a6:")[0]+"---\n", 200),
		"aliases":                   aliasBomb.String(),
		"a self-referring alias":    PoolHeader + "spec: &spec {inner: *spec}\n",
		"nesting":                   PoolHeader + "spec: " + nestedLists,
		"nesting in JSON": `{"apiVersion": "hive.openshift.io/v1", "kind": "MachinePool", "spec": ` +
			nestedLists + "}",
		"document size": PoolHeader + "spec: [" + strings.Repeat("x,", 33<<20) + "]\n",
		"file size":     PoolHeader,
	}
}

// StartRemoteBase returns the URL of a kustomize base on a loopback server, and fails the test if it is requested.
func StartRemoteBase(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("unexpected request for %s", r.URL)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/bases/cluster"
}

// CopyProjectDirectory copies name, which is relative to the root of the module, to the relative name destination.
func (e *Env) CopyProjectDirectory(name, destination string) {
	e.Helper()
	require.NoError(e, os.CopyFS(e.GetPath(destination), os.DirFS(GetProjectPath(e.T, name))))
}

// WriteChange writes oldFiles to the directory old, and oldFiles overridden by changedFiles to the directory new.
// A changed file with the content RemovedFile is omitted.
func (e *Env) WriteChange(oldFiles, changedFiles Files) {
	e.Helper()
	e.WriteFiles(Files{"old/README": "", "new/README": ""})
	newFiles := maps.Clone(oldFiles)
	maps.Copy(newFiles, changedFiles)
	for directory, files := range map[string]Files{"old/": oldFiles, "new/": newFiles} {
		for name, text := range files {
			if text != RemovedFile {
				e.WriteFiles(Files{directory + name: text})
			}
		}
	}
}

// NewUncheckedInputs returns files that cannot be checked: a template, a remote base, and one that exceeds a limit.
func NewUncheckedInputs(t *testing.T) Files {
	return Files{
		"pool.yaml":          TemplatedPool,
		"kustomization.yaml": "resources: [" + StartRemoteBase(t) + "]\n",
		"deep.yaml":          NewOversizedInputs()["nesting"],
	}
}

// UnknownChangeText is part of the message about a change whose old side cannot be read.
const UnknownChangeText = "what this change does here is unknown"

// ListFieldNames returns the last component of the path of each finding of ruleName.
func (r Report) ListFieldNames(ruleName string) (names []string) {
	for _, f := range r.FilterByRule(ruleName) {
		names = append(names, f.Path[strings.LastIndexByte(f.Path, '.')+1:])
	}
	return names
}
