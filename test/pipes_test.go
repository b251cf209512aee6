//go:build unix

package test

import (
	"bufio"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestEmptyInput_ExitsWithStatus1(t *testing.T) {
	t.Parallel()
	env := newProcessEnv(t, testenv.Files{
		"old/all.yaml":  "",
		"new/all.yaml":  "---\n# Source: chart\n",
		"full/all.yaml": hive.Sample,
	})
	for _, command := range []string{
		"kubectl-vzone lint - <new/all.yaml", "kubectl-vzone lint <(true)", "kubectl-vzone zones - </dev/null",
		"kubectl-vzone diff --fail-on error - full </dev/null",
		"kubectl-vzone diff --fail-on error full/all.yaml - </dev/null", "prbot preview old new",
	} {
		outcome := env.RunCommand("bash", "-c", command)
		assert.Equal(t, 1, outcome.Status, command)
		assert.Contains(t, outcome.Stdout+outcome.Stderr, "has no document", command)
	}
}

func TestLint_ExitsSilentlyOnClosedPipeOrInterrupt(t *testing.T) {
	t.Parallel()
	env := newProcessEnv(t, newInvalidFleet(t, 300))
	assert.Empty(t, env.RunCommand("sh", "-c", "kubectl-vzone lint | head -n 1").Stderr)

	var stderr strings.Builder
	cmd := env.NewCommand(getProgramPath("kubectl-vzone"), "lint")
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n') // the process now blocks on the full pipe
	require.NoError(t, err)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	assert.Equal(t, syscall.SIGINT, cmd.ProcessState.Sys().(syscall.WaitStatus).Signal())
	assert.Empty(t, stderr.String())
}
