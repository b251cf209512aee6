package report_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

type codeQualityIssue struct {
	Description, Fingerprint, Severity string
	CheckName                          string `json:"check_name"`
	Location                           struct {
		Path  string
		Lines struct{ Begin int }
	}
}

func readCodeQuality(env *testenv.Env, args ...string) (issuesByRule map[string][]codeQualityIssue) {
	var issues []codeQualityIssue
	require.NoError(env, json.Unmarshal([]byte(env.RunPlugin(append(args, "-o", "gitlab")...).Stdout), &issues))
	require.NotNil(env, issues, "an empty report is an array")
	issuesByRule = map[string][]codeQualityIssue{}
	for _, issue := range issues {
		issuesByRule[issue.CheckName] = append(issuesByRule[issue.CheckName], issue)
	}
	return issuesByRule
}

func TestCodeQuality_HasStableAndDistinctFingerprints(t *testing.T) {
	t.Parallel()
	cluster := testenv.NewInvalidCluster()
	env := testenv.New(t, testenv.Files{"a/in.yaml": cluster, "b/in.yaml": cluster})
	issues := readCodeQuality(env, "lint", "./")["pool-zone-undefined"]
	require.Len(t, issues, 2)
	assert.NotEqual(t, issues[0].Fingerprint, issues[1].Fingerprint)
	assert.Equal(t, "critical", issues[0].Severity)
	assert.Equal(t, "a/in.yaml", issues[0].Location.Path)
	assert.Equal(t, testenv.FindLine(t, cluster, "fd-x"), issues[0].Location.Lines.Begin)
	assert.Contains(t, issues[0].Description, "fd-x")

	env.WriteFiles(testenv.Files{"a/in.yaml": "# a new line\n" + cluster})
	assert.Equal(t, issues[0].Fingerprint, readCodeQuality(env, "lint", "./")["pool-zone-undefined"][0].Fingerprint)
}

func TestCodeQuality_DestructionIsBlocker(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{"old.yaml": hive.Sample, "new.yaml": testenv.NewCluster(1)})
	assert.Equal(t, "blocker", readCodeQuality(env, "diff", "old.yaml", "new.yaml")["cluster-destroyed"][0].Severity)
	assert.Empty(t, readCodeQuality(env, "diff", "old.yaml", "old.yaml"))
}
