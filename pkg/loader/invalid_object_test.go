package loader_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
)

func TestLint_ReportsMalformedSupportedObject(t *testing.T) {
	t.Parallel()
	secret := testenv.ReadProjectFile(t, "examples/fleet/edge/install-config.yaml")
	secretHeader, _, _ := strings.Cut(secret, "|")
	pool := strings.Split(hive.Sample, "---\n")[1]
	for name, text := range map[string]string{
		"misspelled platform":  testenv.ReplaceText(t, installconfig.Sample, "\nplatform:", "\nplatforn:"),
		"platform as a list":   testenv.ReplaceText(t, secret, "      vsphere:", "    - vsphere:"),
		"base64 in stringData": secretHeader + base64.StdEncoding.EncodeToString([]byte(installconfig.Sample)),
		"Secret in a group":    testenv.ReplaceText(t, secret, "apiVersion: v1", "apiVersion: core/v1"),
		"another family":       testenv.ReplaceText(t, pool, "hive.openshift.io/v1", "machine.openshift.io/v1beta1"),
	} {
		assert.Positive(t, testenv.New(t, testenv.Files{"in.yaml": text}).ReadReport("lint").Summary.Errors, name)
	}
}
