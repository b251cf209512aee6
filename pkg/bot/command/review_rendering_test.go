package command_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

// newClusterChart returns a chart that renders hive.Sample under the name of the release.
func newClusterChart() testenv.Files {
	template := strings.NewReplacer(
		"prod", "{{ .Release.Name }}",
		"net-a", "net-{{ .Release.Name }}",
		"replicas: 4", "replicas: {{ .Values.replicas }}",
		"      coresPerSocket: 4\n", "",
		"      zones: [fd-a, fd-b]", "      {{- toYaml .Values.pool | nindent 6 }}",
	).Replace(hive.Sample)
	return testenv.Files{
		"chart/Chart.yaml":             "apiVersion: v2\nname: cluster\nversion: 1.0.0\n",
		"chart/templates/cluster.yaml": template,
	}
}

// newApplication returns an Application that renders newClusterChart from branch of the fake's repository.
func newApplication(index int, branch string) testenv.Files {
	return testenv.Files{fmt.Sprintf("apps/c%d.yaml", index): fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: c%d, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}
spec:
  destination: {name: in-cluster}
  source:
    repoURL: git@github.example.com:acme/fleet.git
    targetRevision: %s
    path: chart
    helm:
      valuesObject:
        replicas: 4
        pool:
          coresPerSocket: 4
          zones: [fd-a, fd-b]
`, index, branch)}
}

func TestReview_RendersApplicationsOfBaseBranchAndNamesThem(t *testing.T) {
	t.Parallel()
	files := newClusterChart()
	for i := range 3 {
		maps.Copy(files, newApplication(i, "production"))
	}
	fake := startGitHub(t, files)
	fake.RunGit("branch", "production")
	changedFiles := testenv.Files{"apps/c0.yaml": testenv.RemovedFile}
	maps.Copy(changedFiles, replaceInFiles(newApplication(1, "production"), "replicas: 4", "replicas: 6"))
	maps.Copy(changedFiles, replaceInFiles(newApplication(2, "production"), "fd-b]", "fd-bb]"))
	fake.OpenPullRequest(1, changedFiles)
	fake.SetBase(1, "production", "")
	comment := runReview(fake, 1, 1)
	assert.Regexp(t, "\\*\\*`ClusterDeployment c0/c0`\\*\\* from `Application \\S*c0`", comment)
	assert.Regexp(t, "`MachinePool c1/c1-worker` from `Application \\S*c1` \\| \\*\\*4.* \\| \\*\\*6", comment)
	assert.Regexp(t, `\[pool-zone-undefined\].*(\n  .*)*Application \S*c2`, comment)
	assert.Contains(t, fake.GetPullState(1).AnnotationTitles, "pool-zone-undefined")
}

func TestReview_DoesNotRenderApplicationOfAnotherRepository(t *testing.T) {
	t.Parallel()
	newForeignApplication := func() testenv.Files { return replaceInFiles(newApplication(1, "main"), "acme/fleet", "acme/other") }
	files := newClusterChart()
	maps.Copy(files, newForeignApplication())
	fake := startGitHub(t, files)
	fake.OpenPullRequest(1, replaceInFiles(newForeignApplication(), "replicas: 4", "replicas: 6"))
	assert.Contains(t, runReview(fake, 0, 1, "--fail-on", "never"), "is another repository")
}
