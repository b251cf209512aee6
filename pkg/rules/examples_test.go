package rules_test

import (
	"testing"

	"github.com/kubectl-vzone/vzone/pkg/rule/ruletest"
	"github.com/kubectl-vzone/vzone/pkg/rules"
)

func TestRules_MatchExamples(t *testing.T) {
	t.Parallel()
	ruletest.RunExamples(t, rules.InputFamily)
	ruletest.RunExamples(t, rules.ChangeFamily)
	ruletest.RunExamples(t, rules.PlatformFamily)
	ruletest.RunExamples(t, rules.ReleaseFamily)
	ruletest.RunExamples(t, rules.InventoryFamily)
}
