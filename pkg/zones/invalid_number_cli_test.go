package zones_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestZonesCommand_InvalidNumberIsUnknown(t *testing.T) {
	t.Parallel()
	for _, replacement := range [][]string{
		{"replicas: 4", `replicas: "4"`}, {"replicas: 4", "replicas: -1"}, {"cpus: 8", "cpus: eight"},
	} {
		env := testenv.New(t, testenv.Files{"new.yaml": testenv.ReplaceText(t, hive.Sample, replacement...)})
		outcome := env.RequireStatus(0, "zones", "new.yaml")
		assert.Contains(t, outcome.Stdout, "has unknown machines")
		assert.NotContains(t, outcome.Stdout, " 0 workers")
		assert.Contains(t, outcome.Stderr, "is not a valid number")
	}
}
