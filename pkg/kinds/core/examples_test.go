package core_test

import (
	"testing"

	"github.com/kubectl-vzone/vzone/pkg/kinds/core"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruletest"
)

func TestRules_MatchExamples(t *testing.T) {
	t.Parallel()
	ruletest.RunExamples(t, core.Family)
}
