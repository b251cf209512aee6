package suppress_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestSuppression_HidesOnlyNamedRule(t *testing.T) {
	t.Parallel()
	const comment = "# vzone:ignore pool-zone-undefined added by hand"
	for _, testCase := range []struct {
		oldText, newText string
		expectedRules    []string
	}{
		{"fd-x]", "fd-x] " + comment, nil},
		{"      zones:", "      " + comment + "\n      zones:", nil},
		{"  platform:\n    vsphere:\n      cpus", "  platform: " + comment + "\n    vsphere:\n      cpus", nil},
		{
			"  name: prod-worker\n",
			"  name: prod-worker\n  annotations: {vzone/ignore: pool-zone-undefined added by hand}\n", nil,
		},
		{"cpus: 8", "cpus: 8 " + comment, []string{"pool-zone-undefined", "suppression-idle"}},
		{
			"fd-x]", "fd-x] # vzone:ignore flat-shape the wrong rule",
			[]string{"pool-zone-undefined", "suppression-idle"},
		},
	} {
		var actualRules []string
		env := testenv.New(t, testenv.Files{
			"in.yaml": testenv.ReplaceText(t, testenv.NewInvalidCluster(), testCase.oldText, testCase.newText),
		})
		for _, line := range env.ReadReport("lint").ListErrorsAndWarnings() {
			actualRules = append(actualRules, strings.Fields(line)[0])
		}
		assert.ElementsMatch(t, testCase.expectedRules, actualRules, testCase.newText)
	}
}

func TestSuppression_AppliesWithAnyLineEnding(t *testing.T) {
	t.Parallel()
	const header = "apiVersion: hive.openshift.io/v1\nkind: MachinePool"
	pool := testenv.ReplaceText(t, header+strings.Split(testenv.NewInvalidCluster(), header)[1], "cpus: 8",
		"# vzone:ignore unknown-field for a later Hive\n      gpus: 1\n      cpus: 8")
	pool, _, _ = strings.Cut(pool, "---")
	for _, lineEnding := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
		env := testenv.New(t, testenv.Files{"in.yaml": strings.ReplaceAll(pool, "\n", lineEnding)})
		assert.Empty(t, env.ReadReport("lint").ListErrorsAndWarnings(), "%q", lineEnding)
	}
}
