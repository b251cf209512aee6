package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/explain"
)

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [wg, wdg]}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
`

func TestExplain_ListsKindsWithoutArgument(t *testing.T) {
	env := testenv.New(t, testenv.Files{"crd.yaml": widgetCRD})
	table := env.RequireStatus(0, "explain").Stdout
	assert.Regexp(t, `^NAME +GROUP +VERSIONS +SHORT NAMES\n`, table)
	assert.Regexp(t, `(?m)^clusterdeployment +hive\.openshift\.io +v1 +cd$`, table)
	assert.Regexp(t, `(?m)^installconfig +- +v1 +`, table)
	assert.NotContains(t, table, "widget")

	table = env.RequireStatus(0, "explain", "--crd", "crd.yaml").Stdout
	assert.Regexp(t, `(?m)^widget +example\.com +v1,v1beta1 +wg,wdg$`, table)
}

func TestExplain_ListsResolvableNamesAsJSON(t *testing.T) {
	// The supplied kind has the same name as Hive's.
	crd := strings.NewReplacer("Widget", "MachinePool", "widgets", "machinepools").Replace(widgetCRD)
	env := testenv.New(t, testenv.Files{"crd.yaml": crd})
	output := env.RequireStatus(0, "explain", "--crd", "crd.yaml", "-o", "json").Stdout
	var listing struct{ Kinds []explain.KindSummary }
	require.NoError(t, json.Unmarshal([]byte(output), &listing))
	assert.NotContains(t, output, "null")
	assert.Contains(t, listing.Kinds, explain.KindSummary{
		Name: "machinepool", Kind: "MachinePool", Group: "example.com",
		Versions: []string{"v1", "v1beta1"}, ShortNames: []string{"wg", "wdg"},
	})
	for _, kind := range listing.Kinds {
		pageJSON := env.RequireStatus(0, "explain", kind.Name, "--crd", "crd.yaml", "-o", "json").Stdout
		var page explain.Page
		require.NoError(t, json.Unmarshal([]byte(pageJSON), &page))
		expected := []string{kind.Group, kind.Kind, kind.Versions[0]}
		assert.Equal(t, expected, []string{page.Group, page.Kind, page.Version}, kind.Name)
	}
}

func TestExplain_RejectsTopicFlagsWithoutArgument(t *testing.T) {
	env := testenv.New(t, nil)
	for _, flag := range []string{"--recursive", "--api-version=v1"} {
		assert.Contains(t, env.RequireStatus(2, "explain", flag).Stderr, "require a KIND")
	}
}
