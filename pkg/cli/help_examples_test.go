package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestHelp_HasExamplesForEveryCommand(t *testing.T) {
	env := testenv.New(t, nil)
	for _, command := range []string{
		"lint", "upconvert", "diff", "zones", "explain", "schema", "rules", "version",
		"tags", "tags check", "inventory", "inventory capture", "labels", "labels pods", "labels nodes",
	} {
		help := env.RequireStatus(0, append(strings.Fields(command), "--help")...).Stdout
		assert.Contains(t, help, "Usage:\n  kubectl vzone "+command)
		assert.Contains(t, help, "Examples:\n  kubectl vzone "+command)
		assert.NotContains(t, help, "--client-certificate")
	}
}
