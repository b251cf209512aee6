package diff_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hosted"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
)

const (
	labNamespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: lab}\n"
	configMap    = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: other}\n"

	destroyed  = "error cluster-destroyed"
	notChecked = "error change-not-checked"
)

// verdictCase is two repositories with the errors and warnings of the change from one to the other.
type verdictCase struct {
	oldFiles, newFiles testenv.Files
	expected           []string
}

func runVerdictCases(t *testing.T, cases map[string]verdictCase) {
	t.Helper()
	for name, testCase := range cases {
		env := testenv.New(t, testenv.Files{"old/README": "", "new/README": ""})
		for directory, files := range map[string]testenv.Files{"old/": testCase.oldFiles, "new/": testCase.newFiles} {
			for fileName, text := range files {
				env.WriteFiles(testenv.Files{directory + fileName: text})
			}
		}
		isReported := map[string]bool{}
		for _, f := range env.ReadReport("diff", "old", "new").Findings {
			if f.Severity != "info" {
				isReported[f.Severity+" "+f.Rule] = true
			}
		}
		assert.Equal(t, testCase.expected, slices.Sorted(maps.Keys(isReported)), name)
	}
}

func formatResources(names ...string) string {
	return "resources: [" + strings.Join(names, ", ") + "]\n"
}

// newRoot returns a kustomization in directory that lists names, with a cluster and a ConfigMap beside it.
func newRoot(t *testing.T, directory string, names ...string) testenv.Files {
	return testenv.Files{
		directory + "/kustomization.yaml":     formatResources(names...),
		directory + "/lab/kustomization.yaml": formatResources("lab.yaml"),
		directory + "/lab/lab.yaml":           testenv.ReadInstalledCluster(t),
		directory + "/cm.yaml":                configMap,
	}
}

func TestDiff_IdentityIncludesRoot(t *testing.T) {
	t.Parallel()
	lab := testenv.ReadInstalledCluster(t)
	hub := newRoot(t, "hub", "lab", "cm.yaml")
	emptyHub := testenv.Files{"hub/kustomization.yaml": formatResources("cm.yaml"), "hub/cm.yaml": configMap}
	otherHub := testenv.Files{"b/kustomization.yaml": formatResources("cm.yaml"), "b/cm.yaml": configMap}
	plain := testenv.Files{"hub/lab.yaml": lab, "hub/cm.yaml": configMap}
	adopt := func(names ...string) testenv.Files {
		return testenv.MergeFiles(plain, testenv.Files{"hub/kustomization.yaml": formatResources(names...)})
	}
	runVerdictCases(t, map[string]verdictCase{
		"unlisted directory":    {hub, newRoot(t, "hub", "cm.yaml"), []string{destroyed}},
		"listed directory":      {newRoot(t, "hub", "cm.yaml"), hub, nil},
		"renamed root":          {hub, newRoot(t, "main", "lab", "cm.yaml"), nil},
		"renamed and unlisted":  {hub, newRoot(t, "main", "cm.yaml"), []string{destroyed}},
		"moved within the root": {hub, adopt("lab.yaml", "cm.yaml"), nil},
		"moved to another root": {
			testenv.MergeFiles(hub, otherHub), testenv.MergeFiles(emptyHub, newRoot(t, "b", "lab", "cm.yaml")), []string{destroyed},
		},
		"merged into another root": {
			testenv.MergeFiles(hub, otherHub), newRoot(t, "b", "lab", "cm.yaml"), []string{"warning root-changed"},
		},
		"kustomization added":            {plain, adopt("lab.yaml", "cm.yaml"), nil},
		"kustomization added without it": {plain, adopt("cm.yaml"), []string{destroyed}},
		"kustomization deleted":          {adopt("lab.yaml", "cm.yaml"), plain, nil},
		"included by a new top-level one": {
			hub,
			testenv.MergeFiles(hub, testenv.Files{"kustomization.yaml": formatResources("hub")}),
			nil,
		},
	})
}

func TestDiff_BuildsWithoutOmittedPart(t *testing.T) {
	t.Parallel()
	remote := testenv.StartRemoteBase(t)
	lab := testenv.ReadInstalledCluster(t)
	const patch = "patches:\n- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: operator}, spec: {replicas: 2}}'\n"
	const replicas = "replicas: [{name: operator, count: 2}]\n"
	const generator = "secretGenerator:\n- {name: lab-creds, namespace: lab, envs: [ignored.env]}\n"
	newFiles := func(kustomization, cluster string) testenv.Files {
		return testenv.Files{"kustomization.yaml": kustomization, "lab.yaml": cluster, "cm.yaml": configMap}
	}
	edited := testenv.ReplaceText(t, lab, "vlan-20", "vlan-21")
	withRemote := formatResources("lab.yaml", remote)
	component := "components: [" + remote + "]\n"
	runVerdictCases(t, map[string]verdictCase{
		"patch of a remote object": {
			newFiles(withRemote+patch, lab), newFiles(formatResources(remote)+patch, lab), []string{destroyed},
		},
		"replicas of a remote object": {
			newFiles(withRemote+replicas, lab), newFiles(withRemote+replicas, edited), []string{"error deployment-immutable"},
		},
		"edit beside a remote base": {
			newFiles(withRemote, lab), newFiles(withRemote, edited), []string{"error deployment-immutable"},
		},
		"missing env file": {
			newFiles(formatResources("lab.yaml")+generator, lab), newFiles(generator, lab), []string{destroyed},
		},
		"unrelated remote base changes": {
			newFiles(withRemote, lab), newFiles(formatResources("lab.yaml", remote+"/v2"), lab), nil,
		},
		"vSphere remote base changes": {
			newFiles(formatResources(remote+"/vsphere/v1"), ""), newFiles(formatResources(remote+"/vsphere/v2"), ""),
			[]string{notChecked},
		},
		"edit below a remote component": {
			newFiles(formatResources("lab.yaml")+component, lab), newFiles(formatResources("lab.yaml")+component, edited),
			[]string{notChecked},
		},
		"removal below a remote component": {
			newFiles(formatResources("lab.yaml")+component, lab), newFiles(formatResources("cm.yaml")+component, lab),
			[]string{notChecked, destroyed},
		},
	})
}

func TestDiff_ReportsUncheckedChange(t *testing.T) {
	t.Parallel()
	newFile := func(text string, oldNew ...string) testenv.Files {
		return testenv.Files{"in.yaml": testenv.ReplaceText(t, text, oldNew...)}
	}
	templated := testenv.ReplaceText(t, hive.Sample, "replicas: 4", "replicas: ${WORKERS}")
	newVariables := func(values string) testenv.Files {
		return testenv.MergeFiles(newFile(templated), testenv.Files{"vars.yaml": configMap + "data:\n" + values})
	}
	chart := testenv.NewChart("chart", testenv.ReadInstalledCluster(t), "")
	inflatedChart := testenv.MergeFiles(chart, testenv.Files{
		"site/kustomization.yaml": "helmGlobals: {chartHome: ..}\nhelmCharts: [{name: chart}]\n", "cm.yaml": configMap,
	})
	flux := testenv.Files{"flux.yaml": testenv.FormatKustomization("a", ".", "postBuild: {substitute: {WORKERS: '4'}}")}
	const unsupported = "apiVersion: anywhere.eks.amazonaws.com/v1alpha1\nkind: VSphereMachineConfig\nspec: {numCPUs: 2}\n"
	runVerdictCases(t, map[string]verdictCase{
		"literal becomes a placeholder": {newFile(hive.Sample), newFile(templated), []string{notChecked}},
		"literal beside a placeholder": {
			newFile(templated), newFile(templated, "cpus: 8", "cpus: 16"), []string{"error pool-immutable"},
		},
		"moved template":   {newFile(templated), testenv.Files{"other.yaml": templated}, nil},
		"its variable":     {newVariables("  WORKERS: '3'\n"), newVariables("  WORKERS: '0'\n"), []string{notChecked}},
		"another variable": {newVariables("  COLOR: red\n"), newVariables("  COLOR: blue\n"), nil},
		"release of a chart": {
			testenv.MergeFiles(chart, testenv.Files{"helmfile.yaml": "releases: [{chart: ./chart}]"}),
			testenv.MergeFiles(chart, testenv.Files{"helmfile.yaml": "releases: []"}), []string{notChecked},
		},
		"unlisted helmCharts": {
			testenv.MergeFiles(inflatedChart, testenv.Files{"kustomization.yaml": formatResources("site", "cm.yaml")}),
			testenv.MergeFiles(inflatedChart, testenv.Files{"kustomization.yaml": formatResources("cm.yaml")}), []string{destroyed},
		},
		"ConfigMap that Flux does not read": {
			testenv.MergeFiles(newVariables("  WORKERS: '3'"), flux), testenv.MergeFiles(newVariables("  WORKERS: '0'"), flux), nil,
		},
		"misspelled key of a placeholder": {
			newFile(templated), newFile(templated, "replicas:", "Replicas:"), []string{notChecked, "error unknown-field"},
		},
		"variable in flow style": {newVariables("  {WORKERS: '3'}"), newVariables("  {WORKERS: '0'}"), []string{notChecked}},
		"unsupported kind":       {newFile(unsupported), newFile(unsupported, "2}", "4}"), []string{notChecked}},
		"beside that kind":       {newFile(unsupported), newFile(unsupported + "---\n" + configMap), nil},
		"removal of that kind":   {newFile(unsupported), newFile(configMap), []string{notChecked}},
	})
}

func formatPolicy(action, compliance, definition string) string {
	return "apiVersion: policy.open-cluster-management.io/v1\nkind: ConfigurationPolicy\nmetadata: {name: p}\nspec:\n" +
		"  remediationAction: " + action + "\n  object-templates:\n  - complianceType: " + compliance +
		"\n    objectDefinition:\n      " + strings.ReplaceAll(definition, "\n", "\n      ") + "\n"
}

func TestDiff_DestructiveImpactHasFinding(t *testing.T) {
	t.Parallel()
	lab := testenv.ReadInstalledCluster(t)
	newFile := func(text string) testenv.Files { return testenv.Files{"in.yaml": text} }
	withLab := func(text string) testenv.Files { return testenv.Files{"in.yaml": text, "lab.yaml": lab} }
	namespaceRoot := func(text string) testenv.Files {
		return testenv.MergeFiles(newRoot(t, "hub", "lab"),
			testenv.Files{"ns/kustomization.yaml": formatResources("ns.yaml"), "ns/ns.yaml": text})
	}
	const claim = "apiVersion: hive.openshift.io/v1\nkind: ClusterClaim\nmetadata: {name: a}\nspec: {clusterPoolName: p}\n"
	hostedCluster := strings.Split(hosted.Sample, "---\n")[0]
	scaledToZero := strings.Replace(kubermatic.Sample, "replicas: ", "replicas: 0 # ", 1)
	runVerdictCases(t, map[string]verdictCase{
		"Namespace":                 {withLab(labNamespace), withLab(configMap), []string{destroyed}},
		"Namespace in another root": {namespaceRoot(labNamespace), namespaceRoot(configMap), []string{destroyed}},
		"Namespace that is repeated": {
			testenv.MergeFiles(withLab(labNamespace), testenv.Files{"ns.yaml": labNamespace}), withLab(labNamespace), nil,
		},
		"mustnothave": {
			newFile(formatPolicy("enforce", "musthave", lab)), newFile(formatPolicy("enforce", "mustnothave", lab)),
			[]string{destroyed},
		},
		"mustnothave becomes enforced": {
			withLab(formatPolicy("inform", "mustnothave", labNamespace)),
			withLab(formatPolicy("enforce", "mustnothave", labNamespace)), []string{destroyed},
		},
		"mustnothave that only informs": {
			newFile(formatPolicy("inform", "musthave", lab)), newFile(formatPolicy("inform", "mustnothave", lab)), nil,
		},
		"policy without pruning": {newFile(formatPolicy("enforce", "mustonlyhave", lab)), newFile(configMap), nil},
		"ClusterClaim":           {newFile(claim), newFile(configMap), []string{destroyed}},
		"HostedCluster":          {newFile(hostedCluster), newFile(configMap), []string{destroyed}},
		"MachineDeployment":      {newFile(kubermatic.Sample), newFile(configMap), []string{"warning machines-deleted"}},
		"without machines":       {newFile(scaledToZero), newFile(configMap), nil},
	})
}

func TestDiff_ReadsSubmodule(t *testing.T) {
	t.Parallel()
	fleet := testenv.NewRepository(t, testenv.Files{"lab.yaml": testenv.ReadInstalledCluster(t), "cm.yaml": configMap})
	env := testenv.NewRepository(t, testenv.Files{"README": ""})
	env.RunGit("-c", "protocol.file.allow=always", "submodule", "add", fleet.Directory, "vsphere")
	env.RunGit("commit", "-m", "Add the submodule")
	env.RequireStatus(0, "diff", "--base", "HEAD")

	commit := fleet.CommitFiles(testenv.Files{"lab.yaml": testenv.RemovedFile})
	env.RunGit("-C", "vsphere", "pull", "origin", commit)
	assert.Len(t, env.ReadReport("diff", "--base", "HEAD").FilterByRule("cluster-destroyed"), 1)

	env.RunGit("commit", "-am", "Update the submodule")
	env.RunGit("submodule", "deinit", "vsphere")
	env.RequireStatus(0, "diff", "--base", "HEAD")
	assert.Len(t, env.ReadReport("diff", "--base", "HEAD~").FilterByRule("change-not-checked"), 1)
	assert.Len(t, env.ReadReport("lint").FilterByRule("source-not-checked"), 1)
}

func TestDiff_ReadsPathsOfBothConfigurations(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{
		".vzone.yaml": "version: 1\npaths: [a, b]\n", "a/cm.yaml": configMap, "b/lab.yaml": testenv.ReadInstalledCluster(t),
	})
	env.CommitFiles(testenv.Files{".vzone.yaml": "version: 1\npaths: [a]\n", "b/lab.yaml": testenv.RemovedFile})
	assert.Len(t, env.ReadReport("diff", "--base", "HEAD~").FilterByRule("cluster-destroyed"), 1)
}

func TestDiff_ReadsIgnoredFileOnBothSides(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.Files{
		".gitignore": "*.env\n", "lab.yaml": testenv.ReadInstalledCluster(t),
		"kustomization.yaml": formatResources("lab.yaml") + "secretGenerator: [{name: creds, envs: [local.env]}]\n",
	})
	env.WriteFiles(testenv.Files{"local.env": "password=a\n"})
	env.RequireStatus(0, "diff", "--base", "HEAD", "--strict-coverage")
}

func TestDiff_DoesNotCountUnknownReplicas(t *testing.T) {
	t.Parallel()
	pool := strings.Split(testenv.ReplaceText(t, hive.Sample, "replicas: 4", "replicas: ${WORKERS}"), "---\n")[1]
	env := newChangeEnv(t, testenv.Files{"in.yaml": pool}, testenv.Files{"in.yaml": configMap})
	assert.Contains(t, env.RunPlugin("diff", "old", "new").Stdout, "whose number is unknown, are deleted [machines-deleted]")
}

func TestDiff_RemovalIsNotHidden(t *testing.T) {
	t.Parallel()
	lab := testenv.ReadInstalledCluster(t)
	const otherCloud = "apiVersion: hive.openshift.io/v1\nkind: ClusterDeployment\nmetadata: {name: '${NAME}'}\n" +
		"spec: {baseDomain: example.com, clusterName: a, installed: true, platform: {aws: {region: a}}}\n"
	env := newChangeEnv(t, testenv.Files{"in.yaml": lab}, testenv.Files{"in.yaml": otherCloud})
	assert.Len(t, env.ReadReport("diff", "old", "new").FilterByRule("cluster-destroyed"), 1, "by another cloud's template")

	pruningPolicy := formatPolicy("enforce", "mustonlyhave", configMap) + "  pruneObjectBehavior: DeleteAll\n"
	env = newChangeEnv(t,
		testenv.Files{"in.yaml": formatPolicy("enforce", "mustonlyhave", lab)}, testenv.Files{"in.yaml": pruningPolicy})
	assert.Len(t, env.ReadReport("diff", "old", "new").FilterByRule("cluster-destroyed"), 1, "by the old policy")
}
