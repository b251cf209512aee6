package cli_test

import (
	"os"
	"testing"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/worker"
)

// TestMain lets the test binary act as the template worker, which the conformance cases of limits need.
func TestMain(m *testing.M) {
	worker.Serve(builtin.ListWorkerServices())
	os.Exit(m.Run())
}
