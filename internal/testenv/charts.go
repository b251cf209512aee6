package testenv

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// RepositoryURL is the repository that the Argo CD and Flux objects of tests name.
const RepositoryURL = "https://git.example.com/platform/fleet.git"

// WorkerTemplate is a valid object with the hardware version vmx-21 on line 11.
const WorkerTemplate = `apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  name: workers
spec:
  template:
    spec:
      network: {devices: [{networkName: net-a, dhcp4: true}]}
      template: ubuntu
      numCPUs: 4
      hardwareVersion: vmx-21
`

// ValidValues and InvalidValues set the hardware version of [NewMachineChart] on their first line.
const (
	ValidValues   = "hardware: vmx-21\n"
	InvalidValues = "hardware: vmx-210\n"
)

// MergeFiles returns the files of all fileSets. A later one replaces the file of an earlier one.
func MergeFiles(fileSets ...Files) Files {
	merged := Files{}
	for _, files := range fileSets {
		maps.Copy(merged, files)
	}
	return merged
}

// NewChart returns a chart in directory with one template.
func NewChart(directory, template, values string) Files {
	name := directory[strings.LastIndexByte(directory, '/')+1:]
	return Files{
		directory + "/Chart.yaml":            "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n",
		directory + "/values.yaml":           values,
		directory + "/templates/object.yaml": template,
	}
}

// NewMachineChart returns a chart in directory whose WorkerTemplate has the hardware version .Values.hardware.
func NewMachineChart(directory, values string) Files {
	return NewChart(directory, strings.Replace(WorkerTemplate, "vmx-21", "{{ .Values.hardware }}", 1), values)
}

// ReadInstalledCluster returns the installed ClusterDeployment lab/lab.
func ReadInstalledCluster(t testing.TB) string {
	return ReadProjectFile(t, "examples/change/old/lab.yaml")
}

// FormatApplication returns an Application with the resources finalizer. source is the fields of its source, in flow
// style on line 6, and specLines are further lines of its spec.
func FormatApplication(name, source string, specLines ...string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\n" +
		"metadata: {name: " + name + ", namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}\nspec:\n" +
		"  destination: {name: in-cluster, namespace: " + name + "}\n" +
		"  source: {repoURL: '" + RepositoryURL + "', " + source + "}\n" + indentLines(specLines)
}

// FormatKustomization returns a Flux Kustomization for path that prunes. specLines start on line 8.
func FormatKustomization(name, path string, specLines ...string) string {
	return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n" +
		"metadata: {name: " + name + ", namespace: flux-system}\nspec:\n" +
		"  sourceRef: {kind: GitRepository, name: flux-system}\n  path: " + path + "\n  prune: true\n" + indentLines(specLines)
}

// FormatHelmRelease returns a HelmRelease of the chart at path. specLines start on line 6.
func FormatHelmRelease(name, path string, specLines ...string) string {
	return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n" +
		"metadata: {name: " + name + ", namespace: flux-system}\nspec:\n" +
		"  chart: {spec: {chart: " + path + ", sourceRef: {kind: GitRepository, name: flux-system}}}\n" + indentLines(specLines)
}

func indentLines(lines []string) (text string) {
	for _, line := range lines {
		text += "  " + line + "\n"
	}
	return text
}

// LintCase is a repository with the errors and warnings of `lint`, as "RULE FILE:LINE".
type LintCase struct {
	Files    Files
	Args     []string
	Expected []string
	// UncheckedCount is the expected number of inputs that are not checked.
	UncheckedCount int
}

// RunLintCases runs each of cases as a parallel subtest.
func RunLintCases(t *testing.T, cases map[string]LintCase) {
	t.Helper()
	for name, testCase := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := New(t, testCase.Files).ReadReport(append([]string{"lint"}, testCase.Args...)...)
			var messages []string
			for _, f := range report.Findings {
				messages = append(messages, fmt.Sprintf("%s:%d: %s [%s]", f.File, f.Line, f.Message, f.Rule))
			}
			assert.ElementsMatch(t, testCase.Expected, report.ListErrorsAndWarnings(), messages)
			assert.Equal(t, testCase.UncheckedCount, report.Summary.NotChecked, messages)
			assert.Positive(t, report.Summary.Objects+len(report.Findings), "nothing was checked")
		})
	}
}
