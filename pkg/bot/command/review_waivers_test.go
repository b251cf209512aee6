package command_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestWaiver_NewLabelWaivesUpdateIfWriterSetIt(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	changedCluster := strings.ReplaceAll(hive.Sample, "baseDomain: example.com", "baseDomain: example.org")
	fake.OpenPullRequest(1, testenv.Files{"prod.yaml": changedCluster})
	fake.SetLabels(1, githubtest.Collaborator, "vzone-new:other", "vzone-new:", "vzone-destroy:prod")
	runReview(fake, 1, 1)
	fake.SetLabels(1, githubtest.Collaborator, "vzone-new:prod")
	assert.Contains(t, runReview(fake, 0, 1), "**Waived** by the label `vzone-new:prod`, which `octo` set")
	fake.SetLabels(1, codehosttest.Reader, "vzone-new:prod")
	assert.Contains(t, runReview(fake, 1, 1), "is ignored, because `visitor`, who set it, has no write access")
}

func TestWaiver_NewLabelNeverWaivesDestruction(t *testing.T) {
	t.Parallel()
	const expiry = "  annotations: {hive.openshift.io/delete-after: 8h}\n"
	for name, newText := range map[string]string{
		"removal": testenv.RemovedFile,
		"rename":  testenv.ReplaceText(t, hive.Sample, "name: prod\n", "name: production\n"),
		"expiry":  testenv.ReplaceText(t, hive.Sample, "  name: prod\n", "  name: prod\n"+expiry),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
			fake.OpenPullRequest(1, testenv.Files{"prod.yaml": newText})
			fake.SetLabels(1, githubtest.Collaborator, "vzone-new:prod")
			assert.Contains(t, runReview(fake, 1, 1, "--fail-on", "warning"), "add the label `vzone-destroy:prod`")
		})
	}
}

func TestWaiver_DestroyLabelAcceptsOneClusterWithItsPools(t *testing.T) {
	t.Parallel()
	fake := startWaivedRemoval(t)
	comment := runReview(fake, 0, 1, "--fail-on", "warning")
	assert.Contains(t, comment, "### ⚠️ vzone: This change destroys a cluster, as intended\n")
	assert.Contains(t, comment, "Accepted by the label `vzone-destroy:prod`, which `octo` set")

	fake.SetLabels(1, codehosttest.Reader, "vzone-destroy:prod")
	runReview(fake, 1, 1)
}

func TestWaiver_AmbiguousNameRequiresNamespace(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{
		"a.yaml": strings.ReplaceAll(hive.Sample, "namespace: prod", "namespace: a"),
		"b.yaml": strings.ReplaceAll(hive.Sample, "namespace: prod", "namespace: b"),
	})
	fake.OpenPullRequest(1, testenv.Files{"a.yaml": testenv.RemovedFile, "b.yaml": testenv.RemovedFile})
	fake.SetLabels(1, githubtest.Collaborator, "vzone-destroy:prod", "vzone-destroy:b", "vzone-destroy:a/prod")
	comment := runReview(fake, 1, 1)
	assert.Contains(t, comment, "add the label `vzone-destroy:b/prod`")
	assert.NotContains(t, comment, "add the label `vzone-destroy:a/prod`")
}

func TestWaiver_UnverifiedLabelDoesNotCount(t *testing.T) {
	t.Parallel()
	for _, fault := range []githubtest.Fault{
		newResponseFault("/events", 1, 422, `{}`), newResponseFault("/events", 1, 200, `[]`),
		newResponseFault("/permission", 1, 403, `{}`),
	} {
		fake := startWaivedRemoval(t)
		fake.InjectFault(fault)
		comment := runReview(fake, 1, 1)
		assert.Contains(t, comment, "who set it cannot be verified")
		assert.Contains(t, comment, "[cluster-destroyed]")
	}
}

func TestWaiver_CoversOnlyOneOfClustersThatShareSource(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{
		"base/kustomization.yaml": "resources: [prod.yaml]\n",
		"base/prod.yaml":          hive.Sample,
		"a/kustomization.yaml":    "resources: [../base]\nnamespace: a\n",
		"b/kustomization.yaml":    "resources: [../base]\nnamespace: b\n",
	})
	fake.OpenPullRequest(1, testenv.Files{"base/prod.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\n"})
	fake.OpenPullRequest(2, testenv.Files{
		"base/prod.yaml": strings.ReplaceAll(hive.Sample, "baseDomain: example.com", "baseDomain: example.org"),
	})
	for number, labels := range map[int][]string{
		1: {"vzone-destroy:a/prod", "vzone-destroy:b/prod"},
		2: {"vzone-new:a", "vzone-new:b"},
	} {
		for _, label := range labels {
			fake.SetLabels(number, githubtest.Collaborator, label, "vzone-destroy:prod")
			assert.NotContains(t, runReview(fake, 1, number), "suppressed")
		}
		fake.SetLabels(number, githubtest.Collaborator, labels...)
		runReview(fake, 0, number)
	}
}
