// Package ruletest tests the rules of a family against their examples.
package ruletest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// RunExamples runs a parallel subtest for each rule of family, which must be in the built-in catalog. The valid form of
// the example must have no error and not trigger the rule, and the invalid form must trigger it.
func RunExamples(t *testing.T, family rule.Family) {
	t.Helper()
	for _, r := range family.Rules {
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			validReport := runExample(t, r, r.Example.Manifests)
			assert.Empty(t, validReport.FilterByRule(r.Name), "the valid example triggers the rule")
			assert.Zero(t, validReport.Summary.Errors, "the valid example has errors: %v", validReport.Findings)

			findings := runExample(t, r, r.Example.BuildInvalidManifests()).FilterByRule(r.Name)
			require.NotEmpty(t, findings, "the invalid example does not trigger the rule:\n%s", r.Example.FormatDiff())
			for _, f := range findings {
				severity, err := finding.ParseSeverity(f.Severity)
				require.NoError(t, err)
				assert.LessOrEqual(t, severity, r.Severity)
				assert.NotContains(t, f.Message, "%!")
				assert.NotContains(t, f.Message, "example-password")
				assert.Positive(t, f.Line)
			}
			if len(r.Fields) > 0 {
				hasField := slices.ContainsFunc(findings, func(f testenv.Finding) bool { return r.HasField(f.Path) })
				assert.True(t, hasField, "Fields does not contain %s", findings[0].Path)
			}
		})
	}
}

// runExample runs the command of r on manifests, which is one form of its example.
func runExample(t *testing.T, r *rule.Rule, manifests string) testenv.Report {
	env := testenv.New(t, r.Example.Files)
	name := cmp.Or(r.Example.File, "in.yaml")
	env.WriteFiles(testenv.Files{"old/" + name: r.Example.Manifests, "new/" + name: manifests})
	args := append(strings.Fields(string(r.GetPhase())), "old", "new")
	if r.GetPhase() == rule.PhaseLint {
		args = []string{"lint", "new"}
	}
	return env.ReadReport(append(args, r.Example.Flags...)...)
}
