package hive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestDiff_ValidatesUpdateOfInstalledCluster(t *testing.T) {
	t.Parallel()
	poolCluster := testenv.ReplaceText(t, testenv.ReadProjectFile(t, "examples/change/old/lab.yaml"), "  installed:",
		"  clusterPoolRef: {namespace: lab, poolName: lab}\n  installed:")
	env := testenv.New(t, testenv.Files{
		"old": poolCluster,
		"new": testenv.ReplaceText(t, poolCluster, "poolName: lab", "poolName: lab, claimName: mine"),
	})
	assert.Empty(t, env.ReadReport("diff", "old", "new").ListErrorsAndWarnings())

	withoutMetadata := testenv.ReplaceText(t, hive.Sample, "  provisioning:", "  installed: true\n  provisioning:")
	env.WriteFiles(testenv.Files{
		"old": withoutMetadata,
		"new": testenv.ReplaceText(t, withoutMetadata, "  installed:", "  preserveOnDelete: true\n  installed:"),
	})
	assert.Equal(t, []string{"clusterMetadata"},
		env.ReadReport("diff", "old", "new").ListFieldNames("deployment-immutable"))
}

func TestLint_ReplicatedSecretIsUnchecked(t *testing.T) {
	t.Parallel()
	replica := "apiVersion: v1\nkind: Secret\nmetadata:\n  name: lab-creds\n  namespace: lab\n" +
		"  annotations: {replicator.v1.mittwald.de/replicate-from: a/b}\ndata: {}\n"
	env := testenv.New(t, testenv.Files{
		"lab.yaml":   testenv.ReadProjectFile(t, "examples/change/old/lab.yaml"),
		"creds.yaml": replica,
	})
	report := env.ReadReport("lint")
	assert.Empty(t, report.ListErrorsAndWarnings())
	assert.Equal(t, 1, report.Summary.NotChecked)
}

func TestUpconvert_SkipsCustomizedTemplate(t *testing.T) {
	t.Parallel()
	pool := testenv.ReplaceText(t, testenv.ReadProjectFile(t, "pkg/kinds/hive/sample_flat.yaml"), "  size: 1\n",
		"  size: 1\n  inventory: [{name: a}]\n")
	outcome := testenv.New(t, testenv.Files{"in.yaml": pool}).RequireStatus(0, "upconvert")
	assert.Contains(t, outcome.Stdout, "apiVIP: 192.0.2.10")
	assert.Contains(t, outcome.Stderr, "customizations")
}
