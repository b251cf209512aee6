package rules_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/capv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
)

const releaseImage = "registry.example.com/ocp-release:4.17.9-x86_64"

// newClusterWithNodeNetworking returns a cluster on 4.17 with a field of 4.18, and applies the replacements oldNew.
func newClusterWithNodeNetworking(t *testing.T, oldNew ...string) string {
	text := testenv.ReplaceText(t, hive.ReleaseSample, "        apiVIPs:", "        nodeNetworking: {}\n        apiVIPs:")
	return testenv.ReplaceText(t, text, oldNew...)
}

// newMachineSetWithDisk returns a MachineSet with a field that 4.18 drops, 4.19 rejects and 4.20 accepts.
func newMachineSetWithDisk(t *testing.T) string {
	set, _, _ := strings.Cut(openshift.Sample, "---\n")
	return testenv.ReplaceText(t, set, "diskGiB: 120", "diskGiB: 120\n          dataDisks: [{name: images, sizeGiB: 100}]")
}

func newClusterVersion(version string) string {
	return "apiVersion: config.openshift.io/v1\nkind: ClusterVersion\nmetadata: {name: version}\n" +
		"spec:\n  desiredUpdate:\n    version: " + version + "\n"
}

// describeFindings returns a line with the severity, file and message of each finding of ruleName.
func describeFindings(report testenv.Report, ruleName string) string {
	var lines []string
	for _, f := range report.FilterByRule(ruleName) {
		lines = append(lines, f.Severity+" "+f.File+": "+f.Message)
	}
	return strings.Join(lines, "\n")
}

func TestRelease_IsInferredFromFiles(t *testing.T) {
	t.Parallel()
	const reference = "imageSetRef: {name: stable}"
	cluster, imageSet, _ := strings.CutLast(newClusterWithNodeNetworking(t), "---\n")
	syncSet := "apiVersion: hive.openshift.io/v1\nkind: SyncSet\nmetadata: {name: machines, namespace: prod}\n" +
		"spec:\n  clusterDeploymentRefs: [{name: prod}]\n  resources:\n  - " +
		strings.ReplaceAll(newMachineSetWithDisk(t), "\n", "\n    ")
	for name, c := range map[string]struct {
		files    testenv.Files
		expected string
	}{
		"image set": {
			testenv.Files{"a.yaml": newClusterWithNodeNetworking(t)},
			`^error a.yaml: OpenShift 4.17.9 \(from ClusterImageSet stable\) does not support nodeNetworking, so the ` +
				`installer ignores it; it requires OpenShift 4.20 or later, or 4.18 with the feature gate VSphereMultiNetworks$`,
		},
		"image set in another root": {
			testenv.Files{"a/a.yaml": cluster, "a/kustomization.yaml": "resources: [a.yaml]\n", "b.yaml": imageSet},
			`^error a/a.yaml: OpenShift 4.17.9 \(from ClusterImageSet stable`,
		},
		"release image": {
			testenv.Files{"a.yaml": newClusterWithNodeNetworking(t, reference, reference+"\n    releaseImage: a.example.com/b:4.16.1")},
			`^error a.yaml: OpenShift 4.16.1 \(from the release image of ClusterDeployment prod/prod`,
		},
		"status": {
			testenv.Files{"a.yaml": newClusterWithNodeNetworking(t, releaseImage, "a.example.com/b@sha256:abcd",
				"prod-install-config}\n", "prod-install-config}\nstatus: {installVersion: 4.15.2}\n")},
			`^error a.yaml: OpenShift 4.15.2 \(from the status`,
		},
		"name": {
			testenv.Files{"a.yaml": newClusterWithNodeNetworking(t, reference, "imageSetRef: {name: img4.16.0-multi}")},
			`^warning a.yaml: OpenShift 4.16.0 \(suggested by the name of .* set openshiftVersion$`,
		},
		"placeholder in the tag": {testenv.Files{"a.yaml": newClusterWithNodeNetworking(t, "4.17.9", "4.17.${PATCH}")}, `^$`},
		"install version of a SyncSet's cluster": {
			testenv.Files{"a.yaml": hive.ReleaseSample, "b.yaml": syncSet},
			`^info b.yaml: OpenShift 4.17.9 \(or later, from ClusterImageSet stable\) does not support dataDisks`,
		},
		"ClusterVersion": {
			testenv.Files{"a/version.yaml": newClusterVersion("4.19.3"), "a/machines/set.yaml": newMachineSetWithDisk(t)},
			`^error a/machines/set.yaml: OpenShift 4.19.3 \(from the ClusterVersion in a/version.yaml\) does not enable`,
		},
		"ClusterVersion of another directory": {
			testenv.Files{"a/version.yaml": newClusterVersion("4.19.3"), "b/set.yaml": newMachineSetWithDisk(t)},
			`^warning b/set.yaml: OpenShift 4.19.3 \(suggested by`,
		},
		"ClusterVersion of the hub": {testenv.Files{"a.yaml": cluster, "version.yaml": newClusterVersion("4.16.0")}, `^$`},
	} {
		report := testenv.New(t, c.files).ReadReport("lint")
		assert.Regexp(t, c.expected, describeFindings(report, "release-unsupported"), name)
	}
}

func TestRelease_SharedInstallConfigMustSuitEveryCluster(t *testing.T) {
	t.Parallel()
	deployment, _, _ := strings.Cut(hive.ReleaseSample, "---\n")
	newer := testenv.ReplaceText(t, deployment, "name: prod\n", "name: newer\n",
		"imageSetRef: {name: stable}", "releaseImage: a.example.com/b:4.21.0")
	older := newClusterWithNodeNetworking(t, "    metadata: {name: prod}\n",
		"    metadata: {name: prod}\n    controlPlane: {replicas: 2}\n")
	report := testenv.New(t, testenv.Files{"a.yaml": newer + "---\n" + older}).ReadReport("lint")
	assert.Regexp(t, `^error .* 4.17.9 `, describeFindings(report, "release-unsupported"))
	assert.Regexp(t, `^error .* 4.21.0 `, describeFindings(report, "installer-pool-invalid"))
}

func TestRelease_FlagPrecedesConfigurationAndFiles(t *testing.T) {
	t.Parallel()
	set := newMachineSetWithDisk(t)
	env := testenv.New(t, testenv.Files{
		".vzone.yaml": "version: 1\nopenshiftVersion: '4.18'\noverrides:\n" +
			"- {paths: [b/, c/], openshiftVersion: '4.19'}\n- {paths: [c/], openshiftVersion: '4.20'}\n",
		"a/set.yaml": set, "a/version.yaml": newClusterVersion("4.21.0"),
		"base/set.yaml": set, "base/kustomization.yaml": "resources: [set.yaml]\n",
		"b/kustomization.yaml": "resources: [../base]\n", "c/set.yaml": set,
	})
	assert.Regexp(t, `^warning a/set.yaml: OpenShift 4.18 \(from .vzone.yaml:2\).*\n`+
		`error base/set.yaml: OpenShift 4.19 \(from .vzone.yaml:4\)[^\n]*$`,
		describeFindings(env.ReadReport("lint"), "release-unsupported"))
	assert.Empty(t, env.ReadReport("lint", "--openshift-version", "4.20").FilterByRule("release-unsupported"))
}

func TestRelease_InvalidVersionIsUsageError(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{"a.yaml": hive.Sample})
	for _, version := range []string{"4", "latest", "4.x", "2.8", "4.20.1.1"} {
		assert.Contains(t, env.RequireStatus(2, "lint", "--openshift-version", version).Stderr, "is not a version of OpenShift")
	}
	env.WriteFiles(testenv.Files{".vzone.yaml": "version: 1\nopenshiftVersion: 4.20\n"})
	assert.Contains(t, env.RequireStatus(2, "lint").Stderr, "put it in quotes")
	env.WriteFiles(testenv.Files{".vzone.yaml": "version: 1\noverrides: [{paths: [a], mceVersion: new}]\n"})
	assert.Regexp(t, `.vzone.yaml:2.*"new" is not a version of MCE`, env.RequireStatus(2, "lint").Stderr)
}

func TestRelease_OutsideTableIsReportedOnce(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"a.yaml": hive.Sample, "b/set.yaml": newMachineSetWithDisk(t), "b/kustomization.yaml": "resources: [set.yaml]\n",
	})
	report := env.ReadReport("lint", "--openshift-version", "5.3")
	assert.Regexp(t, `^info [^\n]*OpenShift 5.3 \(from --openshift-version\) is checked as 4.23$`,
		describeFindings(report, "release-unknown"))
	assert.Zero(t, report.Summary.Errors)
	assert.Empty(t, env.ReadReport("lint", "--openshift-version", "4.23.7").FilterByRule("release-unknown"))
}

func TestRelease_DroppedFieldIsNotValidated(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{"a.yaml": testenv.ReplaceText(t, newMachineSetWithDisk(t), "sizeGiB: 100", "sizeGiB: 0")})
	assert.Zero(t, env.ReadReport("lint", "--openshift-version", "4.18").Summary.Errors)
	assert.Len(t, env.ReadReport("lint", "--openshift-version", "4.20").FilterByRule("machine-size-invalid"), 1)
}

func TestDiff_ShowsClusterUpdate(t *testing.T) {
	t.Parallel()
	runDiff := func(oldVersion, newVersion string, args ...string) testenv.Outcome {
		env := testenv.New(t, testenv.Files{"old/a.yaml": newClusterVersion(oldVersion), "new/a.yaml": newClusterVersion(newVersion)})
		return env.RunPlugin(append([]string{"diff", "old", "new", "--fail-on", "error"}, args...)...)
	}
	for _, c := range []struct {
		oldVersion, newVersion string
		expectedStatus         int
		expectedText           string
	}{
		{"4.18.5", "4.19.2", 0, "updates from OpenShift 4.18.5 to 4.19.2"},
		{"4.18.5", "4.20.0", 1, "skips 4.19"},
		{"4.18.5", "4.18.4", 1, "is a downgrade"},
		{"4.18.5", "4.20.0\n    force: true", 0, "skips 4.19"},
		{"4.20.0\nstatus: {desired: {version: 4.18.5}}", "4.19.2", 0, "updates from OpenShift 4.18.5 to 4.19.2"},
	} {
		outcome := runDiff(c.oldVersion, c.newVersion)
		assert.Equal(t, c.expectedStatus, outcome.Status, c)
		assert.Contains(t, outcome.Stdout, c.expectedText)
	}
}

func TestDiff_ReportsWhatUpdateBreaks(t *testing.T) {
	t.Parallel()
	set := newMachineSetWithDisk(t)
	report := testenv.New(t, testenv.Files{
		"old/set.yaml": set, "old/version.yaml": newClusterVersion("4.18.5"),
		"new/set.yaml": set, "new/version.yaml": newClusterVersion("4.19.2"),
	}).ReadReport("diff", "old", "new")
	assert.Regexp(t, `^error new/set.yaml: OpenShift 4.19.2`, describeFindings(report, "release-unsupported"))
}

func TestUpconvert_KeepsFormatThatReleaseRequires(t *testing.T) {
	t.Parallel()
	const flatConfig = `apiVersion: v1
baseDomain: example.com
metadata: {name: prod}
platform:
  vsphere: {vCenter: vc1.example.com, username: a, password: b, datacenter: dc1, defaultDatastore: ds, cluster: c, network: net}
`
	flatDeployment, _, _ := strings.Cut(hive.Sample, "      infrastructure:")
	flatDeployment += "      vCenter: vc1.example.com\n" +
		"      datacenter: dc1\n      defaultDatastore: ds-a\n      cluster: cluster-a\n      network: net-a\n  installed: true\n"
	for _, c := range []struct{ text, flag, oldVersion, newVersion, deprecationRule string }{
		{flatConfig, "--openshift-version", "4.12", "4.13", "install-config-deprecated"},
		{flatDeployment, "--mce-version", "2.8.5", "2.8.7", "flat-shape"},
		{flatDeployment, "--mce-version", "2.8", "2.17", "flat-shape"},
		{strings.ReplaceAll(capv.Sample, "/v1beta2", "/v1beta1"), "--capv-version", "1.15", "1.16", "capv-version-deprecated"},
	} {
		env := testenv.New(t, testenv.Files{"a.yaml": c.text})
		outcome := env.RequireStatus(0, "upconvert", "a.yaml", c.flag, c.oldVersion)
		assert.Equal(t, c.text, outcome.Stdout)
		assert.Contains(t, outcome.Stderr, c.oldVersion+" (from "+c.flag+")")
		assert.NotEqual(t, c.text, env.RequireStatus(0, "upconvert", "a.yaml", c.flag, c.newVersion).Stdout)
		assert.Empty(t, env.ReadReport("lint", c.flag, c.oldVersion).FilterByRule(c.deprecationRule))
		assert.NotEmpty(t, env.ReadReport("lint", c.flag, c.newVersion).FilterByRule(c.deprecationRule))
	}
}

func TestZones_ShowsRelease(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{"a.yaml": hive.ReleaseSample})
	assert.Contains(t, env.RequireStatus(0, "zones").Stdout, "OpenShift 4.17.9 (from ClusterImageSet stable)")
	assert.Regexp(t, `RELEASE\n.* 4.17.9\n`, env.RequireStatus(0, "zones", "-o", "table").Stdout)
	_, controlPlane, found := strings.CutLast(env.RequireStatus(0, "zones", "-o", "json").Stdout, `"controlPlane": [`)
	require.True(t, found)
	assert.Contains(t, controlPlane, `"INFRAID-rhcos-east-east-a"`)
}

func TestDiff_WarnsOfTemplateThatInstallerDidNotImport(t *testing.T) {
	t.Parallel()
	for version, expectedCount := range map[string]int{"4.18.9": 1, "4.19.0": 0} {
		documents := strings.SplitAfter(testenv.ReplaceText(t, hive.ReleaseSample, "4.17.9", version), "---\n")
		cluster := documents[0] + documents[len(documents)-1]
		env := testenv.New(t, testenv.Files{"old/a.yaml": cluster, "new/a.yaml": cluster, "new/pool.yaml": documents[1]})
		assert.Len(t, env.ReadReport("diff", "old", "new").FilterByRule("pool-template-renamed"), expectedCount, version)
	}
}

func TestExplain_ShowsFirstRelease(t *testing.T) {
	t.Parallel()
	output := testenv.New(t, nil).RequireStatus(0, "explain", "ic.platform.vsphere.hosts").Stdout
	assert.Contains(t, output, "Since: OpenShift 4.16 or later, or 4.14 with the feature set TechPreviewNoUpgrade")
}

func TestRelease_OverrideMatchesDeliveringApplication(t *testing.T) {
	t.Parallel()
	newApplication := func(name string) string {
		return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: " + name + "}\nspec:\n" +
			"  source: {repoURL: 'https://git.example.com/fleet.git', path: machines}\n  destination: {name: " + name + "}\n"
	}
	env := testenv.NewRepository(t, testenv.Files{
		".vzone.yaml":       "version: 1\noverrides: [{paths: [apps/east.yaml], openshiftVersion: '4.19'}]\n",
		"machines/set.yaml": newMachineSetWithDisk(t),
		"apps/east.yaml":    newApplication("east"),
		"apps/west.yaml":    newApplication("west"),
	})
	env.RunGit("remote", "add", "origin", "https://git.example.com/fleet.git")
	assert.Regexp(t, `^error machines/set.yaml: OpenShift 4.19 [^\n]*$`,
		describeFindings(env.ReadReport("lint"), "release-unsupported"))
}

func TestRelease_OverrideMatchesApplicationSetAndValuesFile(t *testing.T) {
	t.Parallel()
	const applicationSet = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet}
spec:
  generators: [{list: {elements: [{name: east}, {name: west}]}}]
  template:
    metadata: {name: '{{name}}'}
    spec:
      source: {repoURL: 'https://git.example.com/fleet.git', path: chart, helm: {valueFiles: ['../sites/{{name}}.yaml']}}
      destination: {name: '{{name}}'}
`
	for pinnedPath, expectedSuffix := range map[string]string{"fleet.yaml": `and 1 more\)$`, "sites/east.yaml": `later$`} {
		env := testenv.NewRepository(t, testenv.Files{
			".vzone.yaml":              "version: 1\noverrides: [{paths: [" + pinnedPath + "], openshiftVersion: '4.19'}]\n",
			"fleet.yaml":               applicationSet,
			"chart/Chart.yaml":         "apiVersion: v2\nname: machines\nversion: 1.0.0\n",
			"chart/templates/set.yaml": newMachineSetWithDisk(t),
			"sites/east.yaml":          "site: east\n",
			"sites/west.yaml":          "site: west\n",
		})
		env.RunGit("remote", "add", "origin", "https://git.example.com/fleet.git")
		assert.Regexp(t, `^error \S+ OpenShift 4.19 [^\n]*`+expectedSuffix,
			describeFindings(env.ReadReport("lint"), "release-unsupported"), pinnedPath)
	}
}

func TestRelease_FeatureGateAppliesOnlyToItsCluster(t *testing.T) {
	t.Parallel()
	const gate = "apiVersion: config.openshift.io/v1\nkind: FeatureGate\nmetadata: {name: cluster}\n" +
		"spec: {featureSet: TechPreviewNoUpgrade}\n"
	newSyncSet := func(name, cluster, resource string) string {
		return "apiVersion: hive.openshift.io/v1\nkind: SyncSet\nmetadata: {name: " + name + ", namespace: prod}\n" +
			"spec:\n  clusterDeploymentRefs: [{name: " + cluster + "}]\n  resources:\n  - " + strings.ReplaceAll(resource, "\n", "\n    ")
	}
	set, version := newMachineSetWithDisk(t), newClusterVersion("4.19.2")
	for name, files := range map[string]testenv.Files{
		"directories": {
			"a/gate.yaml": gate, "a/set.yaml": set, "a/version.yaml": version, "b/set.yaml": set, "b/version.yaml": version,
		},
		"SyncSets": {
			"hub.yaml":    hive.ReleaseSample,
			"a/gate.yaml": newSyncSet("gate", "prod", gate), "a/set.yaml": newSyncSet("a", "prod", set),
			"b/set.yaml": newSyncSet("b", "lab", set), "version.yaml": newSyncSet("version", "prod}, {name: lab", version),
		},
	} {
		assert.Regexp(t, `^error b/set.yaml: OpenShift 4.19.2 [^\n]*$`,
			describeFindings(testenv.New(t, files).ReadReport("lint"), "release-unsupported"), name)
	}
}
