package command_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
)

func TestReview_MaintainsOneComment(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	head := fake.OpenPullRequest(1, testenv.Files{"prod.yaml": undefinedZoneCluster})
	for i := range 120 {
		fake.AddComment(1, githubtest.PersonalToken, fmt.Sprint("<!-- vzone:review:v1 ", i))
	}
	runReview(fake, 1, 1, "--dry-run")
	_, writes := fake.DrainRequests()
	require.Empty(t, writes)

	runReview(fake, 1, 1)
	state := fake.GetPullState(1)
	require.Len(t, state.Comments, 121)
	comment := state.Comments[120]
	assert.Contains(t, comment, "`fd-b`")
	line := testenv.FindLine(t, undefinedZoneCluster, "fd-bb")
	expectedLink := fmt.Sprintf("(https://github.example.com/acme/fleet/blob/%s/prod.yaml#L%d)", head, line)
	assert.Contains(t, comment, expectedLink)
	assert.Equal(t, "failure", state.Conclusion)
	assert.Contains(t, state.AnnotationTitles, "pool-zone-undefined")

	fake.DrainRequests()
	runReview(fake, 1, 1)
	_, writes = fake.DrainRequests()
	assert.Empty(t, writes, "nothing changed")

	fake.AddComment(1, githubtest.ActionsToken, comment)
	fake.PushFiles(1, testenv.Files{"prod.yaml": hive.Sample})
	runReview(fake, 0, 1)
	state = fake.GetPullState(1)
	require.Len(t, state.Comments, 121)
	assert.Contains(t, state.Comments[120], "✅")
	assert.Equal(t, "success", state.Conclusion)
}

// The test data is a comment that a released prbot wrote. It must not be regenerated.
func TestReview_EditsCommentWithReleasedMarker(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	head := fake.OpenPullRequest(1, newResizedCluster(6))
	fake.AddComment(1, githubtest.ActionsToken, testenv.ReadFile(t, "testdata/released_comment.md"))
	runReview(fake, 0, 1)
	_, writes := fake.DrainRequests()
	assert.Equal(t, []string{"POST /check-runs", "PATCH /issues/comments/1"}, writes)
	comments := fake.GetPullState(1).Comments
	require.Len(t, comments, 1)
	assert.Regexp(t, "^<!-- vzone:review:v1 "+head+" -->\n", comments[0])
	assert.NotContains(t, comments[0], "pool-zone-undefined")
}

func TestReview_UnrelatedChangeGetsOnlyCheck(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": undefinedZoneCluster})
	fake.OpenPullRequest(1, testenv.Files{"README.md": "text"})
	fake.OpenPullRequest(2, testenv.Files{
		"app.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\n",
		"ci.yml":   "on: push\n",
	})
	for number := 1; number <= 2; number++ {
		runReview(fake, 0, number)
		assert.Empty(t, fake.GetPullState(number).Comments)
		assert.Equal(t, "success", fake.GetPullState(number).Conclusion)
	}
}

func TestReview_ReportsOnlyFindingsOfChange(t *testing.T) {
	t.Parallel()
	documents := strings.Split(hive.Sample, "---\n")
	fake := startGitHub(t, testenv.Files{
		"cd.yaml":   documents[0],
		"pool.yaml": documents[1],
		"old.yaml":  testenv.ReplaceText(t, testenv.NewCluster(1), "replicas: 4", "replicas: four"),
	})
	fake.OpenPullRequest(1, testenv.Files{"cd.yaml": testenv.ReplaceText(t, documents[0], "name: fd-b", "name: fd-c")})
	fake.CommitToMain(testenv.Files{"merged-since.yaml": testenv.NewCluster(2)})
	comment := runReview(fake, 1, 1)
	assert.Contains(t, comment, "pool.yaml:", "an unchanged file")
	assert.Regexp(t, `Not shown: 1 \D*finding`, comment)
	assert.NotContains(t, comment, "old.yaml")
	assert.NotContains(t, comment, "merged-since.yaml")
	assert.Contains(t, comment, "```mermaid")
}

// sharedTagInventory has a tag that is attached to machines of kubermatic.Sample and to a datacenter.
const sharedTagInventory = `apiVersion: vzone/v1
kind: Inventory
vcenters:
- server: vc1.example.com
  objects:
  - {path: /dc1, type: Datacenter}
  - {path: /dc1/vm/k8s/workers-6d9f7b5c48-x2k9p, type: VirtualMachine}
  categories:
  - {name: env, cardinality: SINGLE}
  tags:
  - {name: prod, category: env, attached: [/dc1/vm/k8s/workers-6d9f7b5c48-x2k9p, /dc1]}
`

func TestReview_UsesConfigOfBaseBranch(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample, "md.yaml": kubermatic.Sample})
	fake.OpenPullRequest(1, testenv.Files{
		"prod.yaml":   undefinedZoneCluster,
		".vzone.yaml": "version: 1\nrules: {pool-zone-undefined: off}\n",
	})
	fake.OpenPullRequest(2, testenv.Files{"prod.yaml": testenv.ReplaceText(t, undefinedZoneCluster,
		"fd-bb]", "fd-bb] # vzone:ignore pool-zone-undefined,pool-immutable coming soon")})
	fake.OpenPullRequest(3, testenv.Files{".vzone.yaml": "version: 1\nrulez: {}\n"})
	fake.OpenPullRequest(4, testenv.Files{"md.yaml": testenv.RemovedFile})
	assert.Contains(t, runReview(fake, 1, 1), "`.vzone.yaml` changes")
	assert.Contains(t, runReview(fake, 0, 2), "adds a suppression of `pool-zone-undefined`")
	assert.Contains(t, runReview(fake, 1, 3), "cannot be read")
	runReview(fake, 0, 4)

	fake.CommitToMain(testenv.Files{
		".vzone.yaml":            "version: 1\ninventory: vsphere/inventory.yaml\nmachineControllerVersion: v1.55.0\n",
		"vsphere/inventory.yaml": sharedTagInventory,
	})
	assert.Regexp(t, "#### Tag safety \\(1\\)\n\n.*tag `prod`", runReview(fake, 1, 4))
}

func TestReview_SuggestsEachFixOnceWithoutSecrets(t *testing.T) {
	t.Parallel()
	preexistingTypo := strings.Replace(testenv.NewCluster(1), "memoryMB", "memoryMb", 1)
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample, "c1.yaml": preexistingTypo})
	typoBesidePassword := testenv.ReplaceText(t, installconfig.Sample,
		"    - server: vc1.example.com\n      user: installer@vsphere.local\n"+
			"      password: example-password\n      datacenters: [dc1]\n",
		"    - {server: vc1.example.com, user: installer, password: example-password, datacenter: [dc1]}\n")
	fake.OpenPullRequest(1, testenv.Files{
		"prod.yaml":               misspelledFieldCluster,
		"c1.yaml":                 "# a comment\n" + preexistingTypo,
		"new/install-config.yaml": typoBesidePassword,
	})
	fake.InjectFault(githubtest.NewFault("/pulls/1/reviews", 1, githubtest.DropResponse))
	runReview(fake, 1, 1)
	fake.PushFiles(1, testenv.Files{"prod.yaml": "\n" + misspelledFieldCluster})
	runReview(fake, 1, 1)
	state := fake.GetPullState(1)
	require.Len(t, state.ReviewComments, 1)
	assert.Equal(t, testenv.FindLine(t, misspelledFieldCluster, "coresPersocket"), state.ReviewComments[0].Line)
	assert.Contains(t, state.ReviewComments[0].Body, "```suggestion\n      coresPerSocket: 4\n```")
	assert.NotContains(t, fmt.Sprint(state), "example-password")
}

func TestReview_SupportsEachTokenType(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	payload := formatOpenedEvent(fake.OpenPullRequest(1, testenv.Files{"prod.yaml": undefinedZoneCluster}))

	forkEnv := newActionsEnv(fake, githubtest.ReadOnlyToken, "pull_request", payload)
	assert.Contains(t, runBot(forkEnv, 1, "review"), "\n::error file=prod.yaml,line=")
	assert.Contains(t, forkEnv.ReadFile("summary.md"), "pool-zone-undefined")
	_, writes := fake.DrainRequests()
	assert.Empty(t, writes)

	args := []string{"review", "--repo", githubtest.RepositoryName, "--pr", "1"}
	for range 2 {
		runBot(newReviewEnv(fake, githubtest.PersonalToken), 1, args...)
	}
	assert.Equal(t, []string{"failure"}, fake.GetPullState(1).StatusStates)

	targetEnv := newActionsEnv(fake, githubtest.ActionsToken, "pull_request_target", payload)
	assert.NotContains(t, runBot(targetEnv, 1, "review"), "::error", "the check run has the annotations")
	assert.Len(t, fake.GetPullState(1).Comments, 2, "one for each account")
	runBot(newReviewEnv(fake, "revoked"), 2, args...)
}

func TestReview_MergeGroupGetsOnlyCheck(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"prod.yaml": hive.Sample})
	base := fake.RunGit("rev-parse", "main")
	fake.OpenPullRequest(1, testenv.Files{"prod.yaml": undefinedZoneCluster})
	groupHead := fake.CommitFiles(nil)
	payload := fmt.Sprintf(`{"action": "checks_requested", "merge_group": {"base_sha": %q, "head_sha": %q,
		"head_ref": "refs/heads/gh-readonly-queue/main/pr-1-%[1]s"}}`, base, groupHead)
	runBot(newActionsEnv(fake, githubtest.ActionsToken, "merge_group", payload), 1, "review")
	assert.Equal(t, "failure", fake.GetCommitState(groupHead).Conclusion)
	assert.Zero(t, fake.GetPullState(1).CheckRunCount)
	assert.Empty(t, fake.GetPullState(1).Comments)
}

func TestReview_ReadsPrerenderedManifests(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{"values.txt": "a"})
	head := fake.OpenPullRequest(1, testenv.Files{"values.txt": "b"})
	env := newActionsEnv(fake, githubtest.ActionsToken, "pull_request", formatOpenedEvent(head))
	env.WriteFiles(testenv.Files{"base/all.yaml": hive.Sample, "head/all.yaml": undefinedZoneCluster})
	runBot(env, 1, "review", "--old", "base", "--new", "head")
	assert.Contains(t, fake.GetPullState(1).Comments[0], "pool-zone-undefined")

	fake.PushFiles(1, testenv.Files{"values.txt": "c"})
	runBot(env, 2, "review", "--old", "base", "--new", "head")
	assert.Zero(t, fake.GetPullState(1).CheckRunCount, "the manifests were rendered from the previous head")
}

func TestReview_LongCommentCountsOmittedFindings(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, nil)
	addedFiles := testenv.Files{}
	for i := range 400 {
		addedFiles[fmt.Sprintf("c%d.yaml", i)] = misspellZone(testenv.NewCluster(i))
	}
	fake.OpenPullRequest(1, addedFiles)
	runReview(fake, 1, 1)
	comment := fake.GetPullState(1).Comments[0]
	match := regexp.MustCompile(`(\d+) of 400 `).FindStringSubmatch(comment)
	require.NotNil(t, match)
	assert.Equal(t, fmt.Sprint(400-strings.Count(comment, "[pool-zone-undefined]")), match[1])
	assert.Contains(t, comment, "400 errors")
}

func TestReview_ReadsDirectoryAddedToPaths(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, testenv.Files{".vzone.yaml": "version: 1\npaths: [a]\n", "a/md.yaml": kubermatic.Sample})
	fake.OpenPullRequest(1, testenv.Files{".vzone.yaml": "version: 1\npaths: [a, b]\n", "b/prod.yaml": undefinedZoneCluster})
	assert.Contains(t, runReview(fake, 1, 1), "pool-zone-undefined")
}

func TestReview_FailsChangeToSubmodule(t *testing.T) {
	t.Parallel()
	repository := testenv.NewRepository(t, testenv.Files{"README": ""})
	fake := githubtest.StartServer(repository)
	fake.OpenPullRequest(1, testenv.Files{".gitmodules": "[submodule \"a\"]\npath = a\nurl = ../vsphere-clusters\n"})
	repository.RunGit("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",a")
	repository.RunGit("commit", "-m", "Add the submodule")
	fake.SetHead(1, strings.TrimSpace(repository.RunGit("rev-parse", "HEAD")))
	assert.Contains(t, runReview(fake, 1, 1), "change-not-checked")
}
