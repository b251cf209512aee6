package command_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/codehosttest"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitlab/gitlabtest"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

// startGitLab returns a fake whose merge request commits changedFiles, after which main has removed another cluster.
func startGitLab(t *testing.T, changedFiles testenv.Files) (fake *gitlabtest.FakeGitLab, head string) {
	files := testenv.Files{"prod.yaml": hive.Sample, "c1.yaml": testenv.NewCluster(1)}
	fake = gitlabtest.StartServer(testenv.NewRepository(t, files))
	fake.CommitFiles(testenv.Files{"c1.yaml": testenv.RemovedFile})
	fake.RunGit("checkout", "-q", "-b", "topic", "main~")
	head = fake.CommitFiles(changedFiles)
	fake.SetHead(head)
	return fake, head
}

func addGitLabToken(job *testenv.Env, token string) *testenv.Env {
	job.Variables = append(job.Variables, "GITLAB_TOKEN="+token)
	return job
}

func listReportedRules(job *testenv.Env) (ruleNames []string) {
	var issues []struct {
		CheckName string `json:"check_name"`
	}
	require.NoError(job, json.Unmarshal([]byte(job.ReadFile("gl-code-quality-report.json")), &issues))
	for _, issue := range issues {
		ruleNames = append(ruleNames, issue.CheckName)
	}
	return ruleNames
}

func TestGitLab_UsesConfigOfTargetAndNeedsNoToken(t *testing.T) {
	t.Parallel()
	fake, head := startGitLab(t, testenv.Files{
		"new.yaml": misspellZone(testenv.NewCluster(2)), configName: formatConfig("rules: {pool-zone-undefined: off}"),
	})
	job := fake.NewJob(head)
	outcome := runBotWithStderr(job, 1, "review")
	assert.Contains(t, outcome.Stdout, "/acme/fleet/-/blob/"+head+"/new.yaml#L")
	assert.Empty(t, outcome.Stderr)
	assert.Equal(t, []string{"pool-zone-undefined"}, listReportedRules(job))
	assert.Empty(t, fake.ListNotes())

	outcome = runBotWithStderr(addGitLabToken(job, "expired"), 1, "review")
	assert.Contains(t, outcome.Stderr, "401")
	assert.Contains(t, outcome.Stdout, "[pool-zone-undefined]")
}

func TestGitLab_MergedResultsPipelineDoesNotBlameTarget(t *testing.T) {
	t.Parallel()
	fake, head := startGitLab(t, newResizedCluster(6))
	baseTip := fake.RunGit("rev-parse", "main")
	fake.RunGit("checkout", "-q", baseTip)
	fake.RunGit("merge", "-q", "--no-edit", head)
	job := addGitLabToken(fake.NewJob(fake.RunGit("rev-parse", "HEAD")), gitlabtest.Token)
	job.Variables = append(job.Variables, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA="+baseTip, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA="+head)
	assert.Contains(t, runBot(job, 0, "review"), "1 semantic change ")
	assert.Equal(t, "[]\n", job.ReadFile("gl-code-quality-report.json"))
	assert.Len(t, fake.ListNotes(), 1)
}

func TestGitLab_KeepsOneCurrentNoteWithoutQuickActions(t *testing.T) {
	t.Parallel()
	fake, firstHead := startGitLab(t, testenv.Files{
		"prod.yaml":          testenv.ReplaceText(t, hive.Sample, "fd-b]", `"x\n/merge\r/approve"]`),
		"a\n/close\n/b.yaml": misspellZone(testenv.NewCluster(2)),
	})
	firstJob := addGitLabToken(fake.NewJob(firstHead), gitlabtest.Token)
	runBot(firstJob, 1, "review")
	require.Len(t, fake.ListNotes(), 1)
	assert.Contains(t, fake.ListNotes()[0], "/merge")
	assert.Contains(t, fake.ListNotes()[0], "/close")

	secondHead := fake.CommitFiles(newResizedCluster(6))
	fake.SetHead(secondHead)
	runBot(addGitLabToken(fake.NewJob(secondHead), gitlabtest.Token), 1, "review")
	assert.Contains(t, runBotWithStderr(firstJob, 1, "review").Stderr, "the merge request is now at")
	require.Len(t, fake.ListNotes(), 1)
	assert.Contains(t, fake.ListNotes()[0], "<!-- vzone:review:v1 "+secondHead)
}

func TestGitLab_PipelineOfEarlierTargetKeepsNote(t *testing.T) {
	t.Parallel()
	fake, head := startGitLab(t, testenv.Files{"prod.yaml": testenv.RemovedFile})
	fake.RunGit("branch", "release", "main")
	job := addGitLabToken(fake.NewJob(head), gitlabtest.Token)
	job.Variables = append(job.Variables, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=release")
	assert.Contains(t, runBotWithStderr(job, 1, "review").Stderr, `the merge request now targets "main"`)
	assert.Empty(t, fake.ListNotes())
}

func TestGitLab_LabelCountsOnlyIfVerified(t *testing.T) {
	t.Parallel()
	fake, head := startGitLab(t, testenv.Files{"prod.yaml": testenv.RemovedFile})
	fake.SetLabels(codehosttest.Reader, "vzone-destroy:prod")
	job := fake.NewJob(head)
	assert.Contains(t, runBot(job, 1, "review"), "without GITLAB_TOKEN")
	assert.Contains(t, runBot(addGitLabToken(job, gitlabtest.Token), 1, "review"), "has no write access")
	fake.SetLabels(codehosttest.Writer, "vzone-destroy:prod")
	assert.Contains(t, runBot(job, 0, "review"), "which `octo` set")
}

func TestGitLab_ForkFetchesTargetFromParentProject(t *testing.T) {
	t.Parallel()
	fake, head := startGitLab(t, testenv.Files{"prod.yaml": testenv.RemovedFile})
	parentPath := t.TempDir() + "/parent"
	fake.RunGit("clone", "-q", "--bare", ".", parentPath+".git")
	fake.RunGit("branch", "-f", "main", head) // the fork's own main would hide the change
	job := fake.NewJob(head)
	job.Variables = append(job.Variables, "CI_PROJECT_ID=43", "CI_MERGE_REQUEST_PROJECT_URL=file://"+parentPath)
	assert.Contains(t, runBot(job, 1, "review"), "[cluster-destroyed]")
}

func TestReview_RejectsIncompleteHostSettings(t *testing.T) {
	t.Parallel()
	for expectedText, args := range map[string][]string{
		"merge request pipeline": {"--code-host", "gitlab"},
		"set GITEA_TOKEN":        {"--api-url", "http://127.0.0.1:1/api/v1", "--repo", "a/b", "--pr", "1"},
		"--code-host must be":    {"--code-host", "other"},
	} {
		env := testenv.New(t, nil)
		env.Variables = append(env.Variables, "GITHUB_TOKEN=for-another-host")
		assert.Contains(t, runBotWithStderr(env, 2, append([]string{"review"}, args...)...).Stderr, expectedText)
	}
}
