package diff_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

// formatCluster returns the installed cluster without a namespace, and with annotations in flow style.
func formatCluster(t *testing.T, annotations string) string {
	return testenv.ReplaceText(t, testenv.ReadInstalledCluster(t), "namespace: lab", "annotations: {"+annotations+"}")
}

// editFiles returns files, in each of which every old text of oldNew is replaced.
func editFiles(files testenv.Files, oldNew ...string) testenv.Files {
	edited := testenv.Files{}
	for name, text := range files {
		edited[name] = strings.NewReplacer(oldNew...).Replace(text)
	}
	return edited
}

func removeFile(files testenv.Files, name string) testenv.Files {
	files = testenv.MergeFiles(files)
	delete(files, name)
	return files
}

func TestDiff_DeletesAsArgoCD(t *testing.T) {
	t.Parallel()
	const clusterName, childName = "lab/cluster.yaml", "apps/lab.yaml"
	newFleet := func(annotations string) testenv.Files {
		return testenv.Files{
			"root.yaml":       testenv.FormatApplication("root", "path: apps"),
			"apps/other.yaml": configMap,
			childName: testenv.FormatApplication(
				"lab",
				"path: lab",
			),
			clusterName:      formatCluster(t, annotations),
			"lab/other.yaml": configMap,
		}
	}
	fleet := newFleet("")
	unpruned, undeleted := newFleet(
		"argocd.argoproj.io/sync-options: Prune=false",
	), newFleet(
		"argocd.argoproj.io/sync-options: Delete=false",
	)
	withoutFinalizer := editFiles(fleet, "resources-finalizer.argocd.argoproj.io", "")
	protectedChild := editFiles(fleet, "{name: lab,", "{name: lab, annotations: {argocd.argoproj.io/sync-options: Prune=false},")
	undelivered := removeFile(removeFile(fleet, "root.yaml"), childName)
	archived := testenv.MergeFiles(removeFile(fleet, childName), testenv.Files{"archive/lab.yaml": fleet[childName]})
	listed := testenv.MergeFiles(fleet, testenv.Files{"apps/kustomization.yaml": formatResources("other.yaml", "lab.yaml")})
	withNamespace := testenv.MergeFiles(unpruned, testenv.Files{"lab/namespace.yaml": labNamespace})
	renamedChild := []string{"metadata: {name: lab,", "metadata: {name: lab2,"}
	runVerdictCases(t, map[string]verdictCase{
		"file removed":                     {fleet, removeFile(fleet, clusterName), []string{destroyed}},
		"Prune=false stops pruning":        {unpruned, removeFile(unpruned, clusterName), nil},
		"Delete=false does not":            {undeleted, removeFile(undeleted, clusterName), []string{destroyed}},
		"Delete=false stops the cascade":   {undeleted, removeFile(undeleted, childName), nil},
		"Prune=false does not":             {unpruned, removeFile(unpruned, childName), []string{destroyed}},
		"Application is not pruned":        {protectedChild, removeFile(protectedChild, childName), nil},
		"root removed":                     {fleet, removeFile(fleet, "root.yaml"), []string{destroyed}},
		"root without a finalizer removed": {withoutFinalizer, removeFile(withoutFinalizer, "root.yaml"), nil},
		"root renamed":                     {fleet, editFiles(fleet, "{name: root,", "{name: top,"), []string{destroyed}},
		"root pinned to a tag": {
			fleet,
			editFiles(fleet, "path: apps", "path: apps, targetRevision: v1"),
			[]string{notChecked},
		},
		"child archived":     {fleet, archived, []string{destroyed}},
		"becomes a hook":     {fleet, newFleet("argocd.argoproj.io/hook: PreSync"), []string{destroyed}},
		"forced replacement": {fleet, newFleet("argocd.argoproj.io/sync-options: 'Force=true,Replace=true'"), []string{destroyed}},
		"URL of the same cluster": {
			fleet, editFiles(fleet, "name: in-cluster, namespace: lab", "server: 'https://hub', namespace: lab", "vlan-20", "vlan-21"),
			[]string{"error deployment-immutable"},
		},
		"child restored": {archived, fleet, nil},
		"child unlisted": {listed, editFiles(listed, ", lab.yaml", ""), []string{destroyed}},
		"child unlisted without a root": {
			removeFile(listed, "root.yaml"),
			editFiles(removeFile(listed, "root.yaml"), ", lab.yaml", ""),
			[]string{destroyed},
		},
		"orphan in a pruned Namespace": {
			withNamespace,
			removeFile(removeFile(withNamespace, clusterName), "lab/namespace.yaml"),
			[]string{destroyed},
		},
		"overridden by a second source": {
			fleet, testenv.MergeFiles(fleet, testenv.Files{
				childName:    fleet[childName] + "  sources: [{path: lab}, {path: new}]\n",
				"new/a.yaml": editFiles(fleet, "vlan-20", "vlan-21")[clusterName],
			}), []string{"error deployment-immutable"},
		},
		"root and child removed":      {fleet, undelivered, []string{destroyed}},
		"renamed":                     {fleet, editFiles(fleet, renamedChild...), []string{destroyed}},
		"renamed without a finalizer": {withoutFinalizer, editFiles(withoutFinalizer, renamedChild...), nil},
		"another namespace":           {fleet, editFiles(fleet, "namespace: lab}", "namespace: lab2}"), []string{destroyed}},
		"another cluster":             {fleet, editFiles(fleet, "in-cluster, namespace: lab", "hub2, namespace: lab"), nil},
		"excluded": {
			fleet,
			editFiles(fleet, "path: lab", "path: lab, directory: {exclude: 'c*'}"),
			[]string{destroyed},
		},
		"adopted": {undelivered, fleet, nil},
		"adopted with an immutable change": {
			undelivered,
			editFiles(fleet, "vlan-20", "vlan-21"),
			[]string{"error deployment-immutable"},
		},
		"directory moved": {
			fleet,
			testenv.MergeFiles(
				editFiles(removeFile(fleet, clusterName), "path: lab", "path: new"),
				testenv.Files{"new/c.yaml": fleet[clusterName]},
			),
			nil,
		},
		"pinned to a tag":   {fleet, editFiles(fleet, "path: lab", "path: lab, targetRevision: v1"), []string{notChecked}},
		"path is mistyped":  {fleet, editFiles(fleet, "path: lab", "path: lba"), []string{notChecked}},
		"child is not YAML": {fleet, editFiles(fleet, "path: lab}", "path: lab"), []string{"error syntax-error"}},
	})
}

func TestDiff_DeletesAsFlux(t *testing.T) {
	t.Parallel()
	const clusterName, childName, releaseName = "lab/cluster.yaml", "apps/lab.yaml", "apps/release.yaml"
	newFleet := func(annotations string, specLines ...string) testenv.Files {
		return testenv.Files{
			"root.yaml":       testenv.FormatKustomization("root", "apps"),
			"apps/other.yaml": configMap,
			childName: testenv.FormatKustomization(
				"lab",
				"lab",
				specLines...),
			clusterName:      formatCluster(t, annotations),
			"lab/other.yaml": configMap,
		}
	}
	fleet, orphaning := newFleet(""), newFleet("", "deletionPolicy: Orphan")
	exempt, unpruned := newFleet("kustomize.toolkit.fluxcd.io/prune: disabled"), editFiles(fleet, "prune: true", "prune: false")
	newRelease := func(annotations string, specLines ...string) testenv.Files {
		return testenv.MergeFiles(testenv.NewChart("chart", formatCluster(t, annotations), ""), testenv.Files{
			"root.yaml":       fleet["root.yaml"],
			"apps/other.yaml": configMap,
			releaseName:       testenv.FormatHelmRelease("lab", "./chart", specLines...),
		})
	}
	release, kept := newRelease(""), newRelease("helm.sh/resource-policy: keep")
	bootstrap := testenv.MergeFiles(removeFile(fleet, "root.yaml"), testenv.Files{
		"apps/root.yaml": fleet["root.yaml"], "apps/kustomization.yaml": formatResources("root.yaml", "lab.yaml"),
	})
	aggregator := testenv.MergeFiles(removeFile(removeFile(fleet, "root.yaml"), childName), testenv.Files{
		"apps/kustomization.yaml":      formatResources("root", "lab"),
		"apps/root/kustomization.yaml": formatResources("a.yaml"), "apps/root/a.yaml": fleet["root.yaml"],
		"apps/lab/kustomization.yaml": formatResources("a.yaml"), "apps/lab/a.yaml": fleet[childName],
	})
	inPlace := newRelease("", "upgrade: {chartNameChangeStrategy: InPlaceUpdate}")
	runVerdictCases(t, map[string]verdictCase{
		"file removed":          {fleet, removeFile(fleet, clusterName), []string{destroyed}},
		"object is exempt":      {exempt, removeFile(exempt, clusterName), nil},
		"no pruning":            {unpruned, removeFile(unpruned, clusterName), nil},
		"pruning is turned on":  {unpruned, removeFile(fleet, clusterName), []string{destroyed}},
		"Kustomization removed": {fleet, removeFile(fleet, childName), []string{destroyed}},
		"Orphan":                {orphaning, removeFile(orphaning, childName), nil},
		"Orphan still prunes":   {orphaning, removeFile(orphaning, clusterName), []string{destroyed}},
		"ignored by the source": {
			fleet,
			testenv.MergeFiles(fleet, testenv.Files{".sourceignore": "cluster.yaml\n"}),
			[]string{destroyed},
		},
		"targetNamespace":                {fleet, newFleet("", "targetNamespace: lab"), []string{destroyed}},
		"unlisted from a bootstrap":      {bootstrap, editFiles(bootstrap, ", lab.yaml", ""), []string{destroyed}},
		"base unlisted from a bootstrap": {aggregator, editFiles(aggregator, ", lab]", "]"), []string{destroyed}},
		"becomes a hook":                 {release, newRelease("helm.sh/hook: pre-upgrade"), []string{destroyed}},
		"release removed":                {release, removeFile(release, releaseName), []string{destroyed}},
		"keep policy":                    {kept, removeFile(kept, releaseName), nil},
		"storageNamespace":               {release, newRelease("", "storageNamespace: helm"), []string{destroyed}},
		"explicit release name":          {release, newRelease("", "releaseName: lab"), nil},
		"chart renamed":                  {release, editFiles(release, "name: chart", "name: cluster"), []string{destroyed}},
		"in place":                       {release, editFiles(inPlace, "name: chart", "name: cluster"), nil},
	})
}

func TestDiff_ReportsChangeToUnavailableSource(t *testing.T) {
	t.Parallel()
	newRemote := func(values string) testenv.Files {
		return testenv.Files{
			"README.yaml": configMap,
			"app.yaml":    testenv.FormatApplication("a", "chart: a, helm: {valuesObject: {"+values+"}}"),
		}
	}
	set := testenv.MergeFiles(testenv.NewMachineChart("chart", testenv.ValidValues), testenv.Files{
		"sites/lab.yaml": "cpus: 4\n",
		"other/lab.yaml": "color: red\n",
		"set.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: a}\nspec:\n" +
			"  generators: [{clusters: {}}]\n" +
			"  template: {spec: {source: {path: chart, helm: {valueFiles: ['../sites/{{name}}.yaml']}}}}\n",
	})
	defaults := testenv.MergeFiles(
		testenv.NewMachineChart("chart", testenv.ValidValues),
		testenv.Files{"ci/lab.yaml": "hardware: vmx-20\n"},
	)
	withSite := testenv.MergeFiles(defaults, testenv.Files{"mkdocs.yml": "theme: a\nhardware: Rack\n"})
	disabled := testenv.NewChart("chart", "{{ if .Values.enabled }}\n"+testenv.WorkerTemplate+"{{ end }}\n", "enabled: false\n")
	runVerdictCases(t, map[string]verdictCase{
		"vSphere values":            {newRemote("vcenter: a"), newRemote("vcenter: b"), []string{notChecked}},
		"reordered values":          {newRemote("vcenter: a, b: c"), newRemote("b: c, vcenter: a"), nil},
		"removed":                   {newRemote("vcenter: a"), removeFile(newRemote(""), "app.yaml"), []string{notChecked}},
		"storage class":             {newRemote("storageClass: vsphere-a"), newRemote("storageClass: vsphere-b"), nil},
		"values of a generator":     {set, editFiles(set, "cpus: 4", "cpus: 8"), []string{notChecked}},
		"file that it cannot use":   {set, editFiles(set, "red", "blue"), nil},
		"values of a pipeline":      {defaults, editFiles(defaults, "vmx-20", "vmx-19"), []string{notChecked}},
		"file with one of its keys": {withSite, editFiles(withSite, "Rack", "Shelf"), nil},
		"disabled template":         {disabled, editFiles(disabled, "numCPUs: 4", "numCPUs: 8"), []string{notChecked}},
	})
}

func TestDiff_NamesOrphanedObject(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, nil)
	application := strings.Replace(testenv.FormatApplication("lab", "path: lab"), "resources-finalizer.argocd.argoproj.io", "", 1)
	env.WriteChange(
		testenv.Files{"app.yaml": application, "lab/a.yaml": formatCluster(t, "")},
		testenv.Files{"app.yaml": testenv.RemovedFile},
	)
	assert.Contains(t, env.RequireStatus(0, "diff", "old", "new", "--fail-on", "warning").Stdout,
		"ClusterDeployment lab/lab: it is orphaned and not deleted, because its Application does not have the finalizer")
}

func TestDiff_ReadsConfiguredValuesOfBothSides(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.MergeFiles(testenv.NewMachineChart("chart", ""), testenv.Files{
		"lab.yaml": testenv.ValidValues, ".vzone.yaml": "version: 1\noverrides: [{paths: [chart], values: [lab.yaml]}]\n",
	}))
	env.WriteFiles(testenv.Files{"lab.yaml": "hardware: vmx-20\n"})
	assert.Len(t, env.ReadReport("diff", "--base", "HEAD").Changes, 1)
	env.WriteFiles(testenv.Files{".vzone.yaml": "version: 1\noverrides: [{paths: [chart], set: [hardware=vmx-19]}]\n"})
	assert.Len(t, env.ReadReport("diff", "--base", "HEAD").Changes, 1)
	env.CommitFiles(testenv.Files{".vzone.yaml": "version: 1\n"})
	env.WriteFiles(testenv.Files{"lab.yaml": "hardware: vmx-19\n"})
	assert.Len(t, env.ReadReport("diff", "--base", "HEAD", "chart", "--values", "lab.yaml").Changes, 1)
}

func TestNamedPath_IsCheckedAsItIsDelivered(t *testing.T) {
	t.Parallel()
	env := testenv.NewRepository(t, testenv.MergeFiles(testenv.NewMachineChart("chart", testenv.ValidValues), testenv.Files{
		"sites/a.yaml":  testenv.InvalidValues,
		"apps/a.yaml":   testenv.FormatApplication("a", "path: chart, helm: {valueFiles: [/sites/a.yaml]}"),
		"sites/b.yaml":  testenv.ValidValues,
		"apps/b.yaml":   testenv.FormatApplication("b", "path: chart, helm: {valueFiles: [/sites/b.yaml]}"),
		"lab/a.yaml":    formatCluster(t, ""),
		"apps/lab.yaml": testenv.FormatApplication("lab", "path: lab"),
	}))
	for _, name := range []string{"sites/a.yaml", "sites", "chart", "chart/templates/object.yaml", "apps/a.yaml"} {
		assert.Equal(t, []string{"capv-hardware-invalid sites/a.yaml:1"}, env.ReadReport("lint", name).ListErrorsAndWarnings(), name)
	}
	env.RequireStatus(0, "lint", "sites/b.yaml")
	env.RequireStatus(0, "diff", "--base", "HEAD", "lab")
	env.CommitFiles(
		testenv.Files{
			"apps/b.yaml": testenv.FormatApplication("b", "path: chart, helm: {valueFiles: [/c.yaml], ignoreMissingValueFiles: true}"),
		},
	)
	env.WriteFiles(testenv.Files{"c.yaml": "hardware: vmx-20\n"})
	assert.Equal(t, 1, env.ReadReport("diff", "--base", "HEAD", "c.yaml").Summary.Errors, "an added file changes an immutable field")
	env.RunGit("rm", "apps/lab.yaml")
	assert.Equal(
		t,
		[]string{"cluster-destroyed lab/a.yaml:4"},
		env.ReadReport("diff", "--base", "HEAD", "lab").ListErrorsAndWarnings(),
	)
}
