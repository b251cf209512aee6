package report_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

// injectionText has control sequences of terminals, GitHub workflows, XML, Markdown and Mermaid.
const injectionText = `a\e[31m\n::error::x ]]></failure><!--@team %0A\u202e\"] --> z` + "`"

func newInjectionEnv(t *testing.T) *testenv.Env {
	return testenv.New(t, testenv.Files{
		"a,b:c.yaml": testenv.ReplaceText(t, hive.Sample, "[fd-a, fd-b]", `[fd-a, "`+injectionText+`"]`, "memoryMB",
			"memoryMb"),
	})
}

func TestSARIF_ContainsLocationsAndFixes(t *testing.T) {
	t.Parallel()
	type region struct{ StartLine, StartColumn, EndColumn int }
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				Locations     []struct{ PhysicalLocation struct{ Region region } }
				Fixes         []struct {
					ArtifactChanges []struct {
						Replacements []struct {
							DeletedRegion   region
							InsertedContent struct{ Text string }
						}
					}
				}
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(newInjectionEnv(t).RequireStatus(1, "lint", "-o", "sarif").Stdout), &log))
	assert.Equal(t, "2.1.0", log.Version)
	fixCount := 0
	for _, result := range log.Runs[0].Results {
		assert.Contains(t, log.Runs[0].Tool.Driver.Rules, struct{ ID string }{result.RuleID})
		if result.RuleID == "unknown-field" {
			keyRegion := region{testenv.FindLine(t, hive.Sample, "memoryMB"), 7, 15}
			edit := result.Fixes[0].ArtifactChanges[0].Replacements[0]
			assert.Equal(t, keyRegion, result.Locations[0].PhysicalLocation.Region)
			assert.Equal(t, keyRegion, edit.DeletedRegion)
			assert.Equal(t, "memoryMB", edit.InsertedContent.Text)
			fixCount++
		}
	}
	assert.Equal(t, 1, fixCount)
}

func TestJUnit_FailuresFollowFailOn(t *testing.T) {
	t.Parallel()
	env := newInjectionEnv(t)
	for failOn, expectedCount := range map[string]int{"error": env.ReadReport("lint").Summary.Errors, "never": 0} {
		var suites struct {
			Failures []string `xml:"testsuite>testcase>failure"`
		}
		require.NoError(t,
			xml.Unmarshal([]byte(env.RunPlugin("lint", "-o", "junit", "--fail-on", failOn).Stdout), &suites))
		assert.Len(t, suites.Failures, expectedCount)
	}
}

func TestOutput_EscapesUserText(t *testing.T) {
	t.Parallel()
	env := newInjectionEnv(t)
	commandCount := 0
	for line := range strings.Lines(env.RequireStatus(1, "lint", "-o", "github").Stdout) {
		if strings.HasPrefix(line, "::") {
			assert.Regexp(t, `^::(error|warning|notice) file=a%2Cb%3Ac.yaml,line=\d+`, line)
			assert.NotContains(t, line, " %0A")
			commandCount++
		}
	}
	assert.Len(t, env.ReadReport("lint").Findings, commandCount)

	env.WriteFiles(testenv.Files{
		"zone.yaml": testenv.ReplaceText(t, hive.Sample, "zone: east-a", `zone: "`+injectionText+`"`),
		"old.yaml":  hive.Sample,
	})
	for _, command := range []string{
		"lint", "zones zone.yaml", "zones zone.yaml -o table", "zones zone.yaml -o mermaid", "zones zone.yaml -o yaml",
		"diff old.yaml zone.yaml", "diff old.yaml zone.yaml -o markdown",
	} {
		outcome := env.RunPlugin(strings.Fields(command)...)
		require.Less(t, outcome.Status, 2, outcome.Stderr)
		assert.NotRegexp(t, "\x1b|\u202e|(?m)^\\s*::", outcome.Stdout+outcome.Stderr, command)
	}
	diagram := env.RequireStatus(0, "zones", "zone.yaml", "-o", "mermaid").Stdout
	assert.Contains(t, diagram, "team")
	assert.NotRegexp(t, `<!--|--> z|`+"`", diagram)
}

func TestZonesYAML_PassesLint(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, nil)
	env.CopyProjectDirectory("examples", "examples")
	env.Stdin = env.RequireStatus(0, "zones", "examples/change/new", "-o", "yaml").Stdout
	report := env.ReadReport("lint", "-")
	assert.Equal(t, 3, report.Summary.Objects)
	assert.Empty(t, report.ListErrorsAndWarnings())
}

func TestLongReport_IsCompleteAndSorted(t *testing.T) {
	t.Parallel()
	const keyCount = 5000
	var keys strings.Builder
	for i := range keyCount {
		fmt.Fprintf(&keys, "\n      key%d: 1", i)
	}
	env := testenv.New(t, testenv.Files{
		"in.yaml": testenv.ReplaceText(t, testenv.NewCluster(1), "cpus: 8", "cpus: 8"+keys.String()),
	})
	findings := env.ReadReport("lint").FilterByRule("unknown-field")
	require.Len(t, findings, keyCount)
	assert.True(t, slices.IsSortedFunc(findings, func(a, b testenv.Finding) int { return a.Line - b.Line }))
	for _, format := range []string{"json", "sarif"} {
		text := env.RequireStatus(1, "lint", "-o", format).Stdout
		var indented bytes.Buffer
		require.NoError(t, json.Indent(&indented, []byte(text), "", "  "))
		isIndented := indented.String() == text // assert.Equal would print megabytes
		assert.True(t, isIndented, "indentation of %s", format)
	}
}
