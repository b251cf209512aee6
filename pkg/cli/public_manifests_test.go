package cli_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestPublicManifests_MatchVerdicts(t *testing.T) {
	t.Parallel()
	directory := testenv.GetSharedPath(t, "public")
	checkedCount := 0
	for row := range strings.Lines(testenv.ReadFile(t, filepath.Join(directory, "README.md"))) {
		cells := strings.Split(strings.NewReplacer(" ", "", "`", "").Replace(row), "|")
		if len(cells) < 8 || !slices.Contains([]string{"valid", "fault", "skip", "ignore"}, cells[6]) {
			continue
		}
		repository := cells[1]
		path := cells[5]
		verdict := cells[6]
		env := testenv.New(t, nil)
		env.Directory = filepath.Join(directory, strings.ReplaceAll(repository, "/", "-"))
		findings := slices.DeleteFunc(env.ReadReport("lint", path).Findings, func(f testenv.Finding) bool {
			placeholderPaths := []string{"pullSecret", "sshKey", "networking.networkType"}
			isPlaceholder := slices.Contains(placeholderPaths, f.Path) && verdict == "valid"
			return isPlaceholder || f.Severity == "info" || f.Severity == "warning" && verdict != "ignore"
		})
		assert.Equal(t, verdict == "fault", len(findings) > 0, "%s %s is %s: %v", repository, path, verdict, findings)
		checkedCount++
	}
	assert.Positive(t, checkedCount)
}

func TestPublicTemplates_MatchVerdicts(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, nil)
	env.Directory = testenv.GetSharedPath(t, "public-rendered")
	for text := range strings.SplitSeq(testenv.ReadFile(t, env.GetPath("cases.yaml")), "\n---\n") {
		var testCase struct {
			Name           string
			Run, Errors    []string
			MinimumObjects int
		}
		require.NoError(t, yaml.Unmarshal([]byte(text), &testCase))
		report := env.ReadReport(testCase.Run...)
		errorPaths := []string{}
		for _, f := range report.Findings {
			if f.Severity == "error" {
				errorPaths = append(errorPaths, f.Path)
			}
		}
		slices.Sort(errorPaths)
		assert.Equal(t, testCase.Errors, slices.Compact(errorPaths), testCase.Name)
		if testCase.Name != "capv-topology" { // its third object is a VSphereClusterTemplate, which is not supported
			assert.GreaterOrEqual(t, report.Summary.Objects, testCase.MinimumObjects, testCase.Name)
		}
	}
}
