package test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestPreview_ReadsRenderedFilesThatMatchGitignore(t *testing.T) {
	t.Parallel()
	env := newProcessRepository(t, testenv.Files{".gitignore": "*.yaml\n"})
	env.WriteFiles(testenv.Files{"old/all.yaml": hive.Sample, "new/all.yaml": testenv.NewInvalidCluster()})
	assert.Contains(t, env.RunCommand(getProgramPath("prbot"), "preview", "old", "new").Stdout, "pool-zone-undefined")
}

func TestPreview_RemovalOfUncheckedInputIsUnchecked(t *testing.T) {
	t.Parallel()
	for name, text := range testenv.NewUncheckedInputs(t) {
		removed := newProcessEnv(t, nil)
		removed.WriteChange(testenv.Files{name: text}, testenv.Files{name: testenv.RemovedFile})
		unchanged := newProcessEnv(t, nil)
		unchanged.WriteChange(testenv.Files{name: text}, nil)
		assert.Contains(t, runPreviewProcess(removed).Stdout, testenv.UnknownChangeText, name)
		assert.NotContains(t, runPreviewProcess(unchanged).Stdout, testenv.UnknownChangeText, name)
	}
}

func runPreviewProcess(env *testenv.Env) testenv.Outcome {
	return env.RunCommand(getProgramPath("prbot"), "preview", "old", "new")
}

func TestPreview_HidesSecretsInMalformedInput(t *testing.T) {
	t.Parallel()
	env := newProcessEnv(t, nil)
	env.WriteSecretTypos()
	env.AssertNoSecret("prbot preview", runPreviewProcess(env))
}

func TestPreview_HidesSecretsInPublicFields(t *testing.T) {
	t.Parallel()
	env := newProcessEnv(t, nil)
	env.WriteSecretsInPublicFields()
	env.AssertNoSecret("prbot preview", runPreviewProcess(env))
}
