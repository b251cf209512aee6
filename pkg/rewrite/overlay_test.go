package rewrite_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func newOverlayFiles(base string) testenv.Files {
	return testenv.Files{
		"base/kustomization.yaml": "resources: [all.yaml]\n", "base/all.yaml": base,
		"dev/kustomization.yaml":  "resources: [../base]\n",
		"prod/kustomization.yaml": "resources: [../base]\nnamespace: prod\n",
	}
}

func TestUpconvert_ProtectsOverlayThatWasNotNamed(t *testing.T) {
	t.Parallel()
	deprecated := testenv.ReadProjectFile(t, "examples/fleet/edge/cluster.yaml")
	for _, path := range []string{"dev", "base", "base/all.yaml", "dev/kustomization.yaml"} {
		files := newOverlayFiles(deprecated)
		env := testenv.NewRepository(t, files)
		assert.Contains(t, env.RequireStatus(1, "upconvert", "-w", "--scrub", "--name", "fd-a", path).Stderr,
			"is also used by")
		env.RequireStatus(0, "upconvert", "-w", path)
		assert.NotEqual(t, deprecated, env.ReadFile("base/all.yaml"), path)

		files["prod/kustomization.yaml"] += testenv.FormatReplacePatch("ClusterDeployment",
			"/spec/platform/vsphere/network", "other")
		files[".vzone.yaml"] = "version: 1\nexclude: [prod/]\n"
		env = testenv.NewRepository(t, files)
		assert.Contains(t, env.RequireStatus(1, "upconvert", "-w", path).Stderr, "prod/kustomization.yaml")
		subdirectory := testenv.New(t, nil)
		subdirectory.Directory = env.GetPath("base")
		subdirectory.RequireStatus(1, "upconvert", "-w")
		assert.Equal(t, deprecated, env.ReadFile("base/all.yaml"), path)
	}
}

func TestFix_ProtectsOverlayThatWasNotNamed(t *testing.T) {
	t.Parallel()
	misspelled := testenv.ReplaceText(t, hive.Sample, "coresPerSocket", "coresPerSockt")
	files := newOverlayFiles(misspelled)
	testenv.NewRepository(t, files).RequireStatus(0, "lint", "--fix", "dev")

	files["prod/kustomization.yaml"] += testenv.FormatReplacePatch("MachinePool",
		"/spec/platform/vsphere/coresPerSockt", "2")
	env := testenv.NewRepository(t, files)
	env.RequireStatus(1, "lint", "--fix", "dev")
	assert.Equal(t, misspelled, env.ReadFile("base/all.yaml"))
}
