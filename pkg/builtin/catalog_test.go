package builtin_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/builtin"
)

func TestCatalog_RulesAreWellFormed(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range builtin.NewCatalog().Rules {
		assert.Regexp(t, `^[a-z]+(-[a-z]+)+$`, r.Name)
		assert.False(t, seen[r.Name], "%s is used twice", r.Name)
		seen[r.Name] = true
		assert.True(t, strings.HasSuffix(r.Summary, "."), r.Name)
		assert.NotZero(t, r.Severity, r.Name)
		assert.NotEmpty(t, r.Enforcer, r.Name)
	}
	output := testenv.New(t, nil).RequireStatus(0, "rules").Stdout
	assert.Equal(t, len(seen)+1, strings.Count(output, "\n"))
}

func TestCatalog_EveryFamilyRunsItsExamples(t *testing.T) {
	t.Parallel()
	callPattern := regexp.MustCompile(`(?m)^\truletest\.RunExamples\(t, (\w+\.\w+)\)$`)
	var testedFamilies []string
	packages := os.DirFS(testenv.GetProjectPath(t, "pkg"))
	require.NoError(t, fs.WalkDir(packages, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, "_test.go") {
			return err
		}
		for _, match := range callPattern.FindAllStringSubmatch(testenv.ReadProjectFile(t, "pkg/"+name), -1) {
			testedFamilies = append(testedFamilies, match[1])
		}
		return nil
	}))

	_, arguments, _ := strings.Cut(testenv.ReadProjectFile(t, "pkg/builtin/builtin.go"), "rule.NewCatalog(")
	arguments, _, _ = strings.Cut(arguments, ")")
	families := regexp.MustCompile(`\w+\.\w+`).FindAllString(arguments, -1)
	require.Len(t, families, len(builtin.NewCatalog().Families), "the arguments of rule.NewCatalog in builtin.go")
	assert.ElementsMatch(t, families, testedFamilies, "each family requires one call of ruletest.RunExamples")
}
