package tags_test

import (
	"testing"

	"github.com/kubectl-vzone/vzone/pkg/rule/ruletest"
	"github.com/kubectl-vzone/vzone/pkg/tags"
)

func TestRules_MatchExamples(t *testing.T) {
	t.Parallel()
	ruletest.RunExamples(t, tags.Family)
}
