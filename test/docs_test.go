//go:build unix

package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func listPages(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	return append(names, "../README.md")
}

func requireUpToDate(t *testing.T, page, text string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(page, []byte(text), 0o644))
	}
	require.Equal(t, text, testenv.ReadFile(t, page), "%s is stale; `make docs` renews it", page)
}

var (
	consoleBlockPattern = regexp.MustCompile("(?s)```console\n.*?```\n")
	promptPattern       = regexp.MustCompile(`(?m)^\$ (.*)$`)
)

func TestDocs_ShowRealOutput(t *testing.T) {
	for _, page := range listPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			env := newExamplesEnv(t)
			runSession := func(block string) string {
				session := "```console\n"
				for _, match := range promptPattern.FindAllStringSubmatch(block, -1) {
					outcome := env.RunCommand("sh", "-c",
						"exec 2>&1; "+strings.ReplaceAll(match[1], "kubectl vzone", "kubectl-vzone"))
					require.Less(t, outcome.Status, 2, outcome.Stdout)
					session += match[0] + "\n" + outcome.Stdout
				}
				return session + "```\n"
			}
			requireUpToDate(t, page, consoleBlockPattern.ReplaceAllStringFunc(testenv.ReadFile(t, page), runSession))
		})
	}
}

func TestDocs_ListEveryRule(t *testing.T) {
	requireUpToDate(t, "../docs/rules.md", newProcessEnv(t, nil).RequireStatus(0, "rules", "-o", "markdown").Stdout)
}

func TestDocs_LinksResolve(t *testing.T) {
	linkPattern := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range listPages(t) {
		for _, match := range linkPattern.FindAllStringSubmatch(testenv.ReadFile(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if text := testenv.ReadFile(t, target); match[2] != "" {
				headingPattern := regexp.MustCompile(`(?mi)^#+ ` + strings.ReplaceAll(match[2], "-", "[- ]") + `$`)
				assert.True(t, headingPattern.MatchString(text), "%s: %s", page, match[0])
			}
		}
	}
}
