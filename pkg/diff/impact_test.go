package diff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

func TestDiff_InvalidNumberIsNotResize(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, testenv.Files{
		"old.yaml": hive.Sample,
		"new.yaml": testenv.ReplaceText(t, hive.Sample, "replicas: 4", `replicas: "4"`),
	})
	assert.Empty(t, env.ReadReport("diff", "old.yaml", "new.yaml").Impact)
	assert.Empty(t, env.ReadReport("diff", "new.yaml", "old.yaml").Impact)
}
