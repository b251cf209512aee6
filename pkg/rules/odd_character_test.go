package rules_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestOddCharacter_AccidentalEscape(t *testing.T) {
	t.Parallel()
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  "
	installConfig := testenv.ReadBareInstallConfig(t)
	expectedCounts := map[string]int{
		secret + `other: "corp\tom"`:                                    1,
		secret + `cloud.conf: "[Global]\nuser = corp\admin\n"`:          1,
		secret + `username: 'corp\admin'`:                               0,
		secret + `username: "corp\\admin"`:                              0,
		secret + "password: |\n    text\n":                              0,
		secret + `.cacert: "-----BEGIN-----\nAA\n-----END-----"`:        0,
		secret + `notes: "first\nsecond"`:                               0,
		secret + `run.sh: "if a\r\n\techo \e[0m\r\n"`:                   0,
		secret + "install-config.yaml: " + strconv.Quote(installConfig): 0,
	}
	for escape := range strings.SplitSeq("0abtnvfreN_LP", "") {
		value := `"corp\` + escape + `x"`
		expectedCounts[secret+"username: "+value] = 1
		expectedCounts[secret+"vc1.example.com.password: "+value] = 1
		expectedCounts[testenv.ReplaceText(t, installConfig, "hive@vsphere.local", value)] = 1
		expectedCounts[testenv.WrapInSecret(testenv.ReplaceText(t, installConfig, "example-password", value))] = 1
	}
	env := testenv.New(t, nil)
	for text, expectedCount := range expectedCounts {
		env.WriteFiles(testenv.Files{"in.yaml": text + "\n", "t.yaml": testenv.MachineTemplate})
		assert.Len(t, env.ReadReport("lint", "in.yaml").FilterByRule("odd-character"), expectedCount, text)
		if strings.HasPrefix(text, secret+"username") || expectedCount == 0 {
			env.WriteFiles(testenv.Files{"kustomization.yaml": "resources: [in.yaml, t.yaml]\n"})
			assert.Len(t, env.ReadReport("lint", ".").FilterByRule("odd-character"), expectedCount, "kustomization: %s",
				text)
		}
	}
}
