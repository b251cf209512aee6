//go:build unix

package test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestOutput_IsDeterministicForAnyGOMAXPROCS(t *testing.T) {
	t.Parallel()
	env := newExamplesEnv(t)
	for name, text := range newInvalidFleet(t, 80) {
		env.WriteFiles(testenv.Files{"examples/change/new/" + name: text})
	}
	for _, command := range []string{
		"lint -o sarif", "zones -o json", "upconvert --diff",
		"diff examples/change/old examples/change/new -o markdown",
		"tags check examples/change/old examples/change/new --trace --inventory examples/inventory.yaml",
	} {
		first := env.RunPlugin(strings.Fields(command)...)
		require.Less(t, first.Status, 2, first.Stderr)
		for _, processorCount := range []string{"1", "3", "16"} {
			env.Variables = append(env.Variables, "GOMAXPROCS="+processorCount)
			require.Equal(t, first, env.RunPlugin(strings.Fields(command)...), command)
		}
	}
}

func TestDiffBase_GitFailureIsUnchecked(t *testing.T) {
	t.Parallel()
	env := newProcessRepository(t, testenv.Files{"prod.yaml": hive.Sample})
	env.WriteFiles(testenv.Files{"prod.yaml": ""})
	gitPath, err := exec.LookPath("git")
	require.NoError(t, err)
	stubDirectory := t.TempDir()
	script := "#!/bin/sh\ncase \"$*\" in *cat-file*) read -r id; exit;; esac\nexec " + gitPath + " \"$@\"\n"
	require.NoError(t, os.WriteFile(filepath.Join(stubDirectory, "git"), []byte(script), 0o755))
	env.Variables = append(env.Variables, "PATH="+stubDirectory+string(os.PathListSeparator)+os.Getenv("PATH"))
	assert.Contains(t, env.RequireStatus(1, "diff", "--base", "main", "--strict-coverage").Stdout,
		"not checked: "+testenv.UnknownChangeText)
}

func TestKustomizeBuild_MakesNoRequestAndRunsNoProgram(t *testing.T) {
	t.Parallel()
	var requestCount atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requestCount.Add(1) }))
	defer server.Close()
	outside := newProcessEnv(t, testenv.Files{"pool.yaml": testenv.PoolHeader})
	for _, kustomization := range []string{
		"resources: [all.yaml, URL/pool.yaml]", "resources: [all.yaml, 'URL/org/repo.git//base?ref=v1']",
		"components: [URL/c]", "bases: ['git::URL/org/repo']",
		"resources: [all.yaml, 'git@127.0.0.1:org/repo']", "resources: [all.yaml, 'file://" + outside.Directory + "']",
		"resources: [all.yaml, " + outside.GetPath("pool.yaml") + "]",
		"patches: [{path: URL/p.yaml}]", "patchesStrategicMerge: [URL/p.yaml]", "crds: [URL/c.json]",
		"openapi: {path: URL/s.json}", "replacements: [{path: URL/r.yaml}]",
		"secretGenerator: [{name: s, files: [key=URL/f]}]", "configMapGenerator: [{name: s, envs: [URL/f]}]",
		"transformers: [URL/t.yaml]",
		"transformers: [exec.yaml]", "transformers: [fetch.yaml]", "helmCharts: [{name: chart, repo: URL}]",
		"patches: [{path: link.yaml}]",
	} {
		if !strings.HasPrefix(kustomization, "resources") {
			kustomization += "\nresources: [all.yaml]"
		}
		env := newProcessEnv(t, testenv.Files{
			"kustomization.yaml": strings.ReplaceAll(kustomization, "URL", server.URL), "all.yaml": hive.Sample,
			"exec.yaml": "apiVersion: example.com/v1\nkind: Run\nmetadata:\n  name: run\n" +
				"  annotations: {config.kubernetes.io/function: 'exec: {path: git}'}\n",
			"fetch.yaml": "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: p}\npath: " + server.URL +
				"/p.yaml\n",
		})
		if strings.Contains(kustomization, "link.yaml") {
			require.NoError(t, os.Symlink(outside.GetPath("pool.yaml"), env.GetPath("link.yaml")))
		}
		require.NoError(t, os.Mkdir(env.GetPath("bin"), 0o755))
		for _, name := range []string{"git", "helm"} {
			require.NoError(t,
				os.WriteFile(env.GetPath("bin/"+name), []byte("#!/bin/sh\n: >"+env.GetPath("ran")+"\n"), 0o755))
		}
		env.Variables = append(env.Variables, "PATH="+env.GetPath("bin"))
		assert.NotEmpty(t, env.ReadReport("lint").FilterByRule("source-not-checked"), kustomization)
		assert.NoFileExists(t, env.GetPath("ran"), kustomization)
		assert.Zero(t, requestCount.Load(), kustomization)
	}
}
