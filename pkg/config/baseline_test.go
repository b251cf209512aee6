package config_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestBaseline_MatchesMovedFindings(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{"in.yaml": testenv.NewInvalidCluster()})
	env.RequireStatus(0, "lint", "--write-baseline", "known.txt")
	env.WriteFiles(testenv.Files{
		"in.yaml": "",
		"moved/to.yaml": "# moved\n\n" +
			testenv.ReplaceText(t, testenv.NewInvalidCluster(), "[fd-a, fd-x]", "[fd-x, fd-a]"),
	})
	env.RequireStatus(0, "lint", "--baseline", "known.txt")
	env.WriteFiles(testenv.Files{
		"moved/to.yaml": testenv.ReplaceText(t, testenv.NewInvalidCluster(), "fd-x]", "fd-x, fd-y]"),
	})
	findings := env.ReadReport("lint", "--baseline", "known.txt").FilterByRule("pool-zone-undefined")
	assert.Len(t, findings, 1)
	assert.Contains(t, fmt.Sprint(findings), "fd-y")
}

func TestWriteBaseline_KeepsFileOfAnotherFormat(t *testing.T) {
	t.Parallel()
	files := testenv.Files{"a.yaml": testenv.NewInvalidCluster(), "config.yaml": "version: 1\n", "notes.txt": "text\n"}
	env := testenv.New(t, files)
	for name, text := range files {
		assert.Contains(t, env.RequireStatus(2, "lint", "--write-baseline", name, "a.yaml").Stderr, "is not a baseline")
		assert.Equal(t, text, env.ReadFile(name))
	}
	env.RequireStatus(0, "lint", "--write-baseline", "known", "a.yaml")
	env.RequireStatus(0, "lint", "--write-baseline", "known", "a.yaml")
}

func TestBaseline_EntryAppliesToOneCluster(t *testing.T) {
	t.Parallel()
	valid, invalid := hive.Sample, testenv.NewInvalidCluster()
	for _, kustomization := range []string{"kustomization.yaml", "notes.txt"} {
		env := testenv.New(t, testenv.Files{
			"stage/in.yaml": invalid, "stage/" + kustomization: "resources: [in.yaml]\n",
			"prod/in.yaml": valid, "prod/" + kustomization: "resources: [in.yaml]\n",
		})
		env.RequireStatus(0, "lint", "--write-baseline", "known.txt")
		env.RequireStatus(0, "lint", "stage", "--baseline", "known.txt")
		assert.Empty(t, env.ReadReport("lint", "prod", "--baseline", "known.txt").FilterByRule("baseline-entry-unused"))

		env.WriteFiles(testenv.Files{"stage/in.yaml": valid, "prod/in.yaml": invalid})
		env.RequireStatus(1, "lint", "prod", "--baseline", "known.txt")
		report := env.ReadReport("lint", "--baseline", "known.txt")
		assert.Len(t, report.FilterByRule("pool-zone-undefined"), 1, kustomization)
		assert.Len(t, report.FilterByRule("baseline-entry-unused"), 1, kustomization)
	}
}

func TestBaseline_DoesNotCoverNewOverlayOfSharedBase(t *testing.T) {
	t.Parallel()
	const overlay = "resources: [../base]\n"
	env := testenv.New(t, testenv.Files{
		"base/in.yaml": testenv.NewInvalidCluster(), "base/kustomization.yaml": "resources: [in.yaml]\n",
		"a/kustomization.yaml": overlay, "b/kustomization.yaml": overlay,
	})
	env.RequireStatus(0, "lint", "--write-baseline", "known.txt")
	env.RequireStatus(0, "lint", "--baseline", "known.txt")
	env.WriteFiles(testenv.Files{"c/kustomization.yaml": overlay})
	assert.Len(t, env.ReadReport("lint", "--baseline", "known.txt").FilterByRule("pool-zone-undefined"), 1)
}
