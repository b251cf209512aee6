package cli_test

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// conformanceCase is described in testdata/conformance/README.md.
type conformanceCase struct {
	Name, Why, Stdin string
	Run              []string
	Files            testenv.Files
	FilesBase64      map[string][]byte
	Expect           conformanceExpectation
}

type conformanceExpectation struct {
	Errors, Warnings, Quiet []string
	File                    *string
	Checked                 *bool
	Line, Changes, Exit     *int
	MachineSets             []map[string]any
	Objects                 []struct {
		Kind, Name, Path string
		Equals           any
	}
	Contains, Hides []string
	Text, Unchanged string
}

// The supported keys of expect. Those of conformanceReportKeys are checked against the output of -o json.
var (
	conformanceReportKeys = []string{"errors", "warnings", "quiet", "file", "line", "checked", "changes", "machineSets"}
	conformanceOutputKeys = []string{"objects", "contains", "text", "unchanged", "hides", "exit"}
)

func validateExpectKeys(expect map[string]any) error {
	if len(expect) == 0 {
		return errors.New("expect has no keys")
	}
	for key := range expect {
		if !slices.Contains(conformanceReportKeys, key) && !slices.Contains(conformanceOutputKeys, key) {
			return fmt.Errorf("expect has the unknown key %q", key)
		}
	}
	return nil
}

// decodeConformanceStream decodes the documents of text as kubectl does.
func decodeConformanceStream[T any](t *testing.T, text string) (documents []*T) {
	t.Helper()
	for decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); ; {
		var document *T
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents
		}
		require.NoError(t, err)
		if document != nil {
			documents = append(documents, document)
		}
	}
}

func readConformanceCases(t *testing.T) (cases []*conformanceCase) {
	t.Helper()
	suites, err := filepath.Glob(testenv.GetProjectPath(t, "testdata/conformance/*.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, suites)
	for _, suite := range suites {
		text := testenv.ReadFile(t, suite)
		for _, untyped := range decodeConformanceStream[struct {
			Name   string
			Expect map[string]any
		}](t, text) {
			require.NoError(t, validateExpectKeys(untyped.Expect), untyped.Name)
		}
		cases = append(cases, decodeConformanceStream[conformanceCase](t, text)...)
	}
	for _, testCase := range cases {
		if testCase.Files == nil {
			testCase.Files = testenv.Files{}
		}
		for name, data := range testCase.FilesBase64 {
			testCase.Files[name] = string(data)
		}
	}
	return cases
}

func TestConformance_MatchesUpstream(t *testing.T) {
	for _, testCase := range readConformanceCases(t) {
		t.Run(testCase.Name, func(t *testing.T) {
			t.Parallel()
			t.Log(testCase.Why)
			env := testenv.New(t, testCase.Files)
			env.UsesWorker = true
			expected := testCase.Expect
			env.Stdin = testCase.Files[testCase.Stdin]
			if expected.hasReportKeys() {
				report := env.ReadReport(testCase.Run...)
				expected.checkReport(t, report)
				for _, secret := range expected.Hides {
					assert.NotContains(t, fmt.Sprint(report), secret)
				}
			}
			expected.checkOutput(t, testCase.Files, env.RunPlugin(testCase.Run...))
		})
	}
}

func TestConformance_RejectsUnknownExpectKey(t *testing.T) {
	t.Parallel()
	require.NoError(t, validateExpectKeys(map[string]any{"file": "a.yaml", "exit": 0}))
	require.ErrorContains(t, validateExpectKeys(map[string]any{"exit": 0, "error": nil}), `"error"`)
	require.Error(t, validateExpectKeys(nil))
}

func (e conformanceExpectation) hasReportKeys() bool {
	return e.Errors != nil || e.Warnings != nil || e.Quiet != nil || e.File != nil || e.Line != nil ||
		e.Checked != nil || e.Changes != nil || e.MachineSets != nil
}

func (e conformanceExpectation) hasExpectedPosition(f testenv.Finding) bool {
	return (e.File == nil || f.File == *e.File) && (e.Line == nil || f.Line == *e.Line)
}

// filterFindingsByPath returns the findings with one of severities at or below one of paths, which "|" separates.
func filterFindingsByPath(findings []testenv.Finding, paths string, severities ...string) []testenv.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f testenv.Finding) bool {
		if !slices.Contains(severities, f.Severity) {
			return true
		}
		return !slices.ContainsFunc(strings.Split(paths, "|"), func(path string) bool {
			return path == "" || f.Path == path || strings.HasPrefix(f.Path, path+".") ||
				strings.HasPrefix(f.Path, path+"[")
		})
	})
}

func (e conformanceExpectation) checkReport(t *testing.T, report testenv.Report) {
	if e.Errors != nil && len(e.Errors) == 0 {
		assert.Empty(t, filterFindingsByPath(report.Findings, "", "error"), "false positive")
	}
	for i, path := range slices.Concat(e.Errors, e.Warnings) {
		matches := filterFindingsByPath(report.Findings, path, "error")
		if i >= len(e.Errors) {
			matches = filterFindingsByPath(report.Findings, path, "error", "warning")
		}
		assert.NotEmpty(t, matches, "no finding at %q in %v", path, report.Findings)
		if i == 0 && len(matches) > 0 {
			assert.True(t, slices.ContainsFunc(matches, e.hasExpectedPosition), "unexpected file or line: %v", matches)
		}
	}
	for _, path := range e.Quiet {
		assert.Empty(t, filterFindingsByPath(report.Findings, path, "error", "warning"))
	}
	if e.Checked != nil {
		assert.Equal(t, *e.Checked, report.Summary.NotChecked == 0, "notChecked is %d", report.Summary.NotChecked)
	}
	if e.Changes != nil {
		assert.Len(t, report.Changes, *e.Changes)
	}
	if e.MachineSets != nil {
		require.Len(t, report.MachineSets, len(e.MachineSets))
	}
	for i, machineSet := range e.MachineSets {
		for key, value := range machineSet {
			assert.Equal(t, value, report.MachineSets[i][key], key)
		}
	}
}

func (e conformanceExpectation) checkOutput(t *testing.T, files testenv.Files, outcome testenv.Outcome) {
	if e.Exit != nil {
		assert.Equal(t, *e.Exit, outcome.Status, outcome.Stderr)
	} else {
		assert.Less(t, outcome.Status, 2, outcome.Stderr)
	}
	for _, text := range e.Contains {
		assert.Contains(t, outcome.Stdout, text)
	}
	for _, secret := range e.Hides {
		assert.NotContains(t, outcome.Stdout+outcome.Stderr, secret)
	}
	assert.Contains(t, normalizeConformanceText(outcome.Stdout), normalizeConformanceText(e.Text))
	if e.Unchanged != "" {
		assert.Equal(t, files[e.Unchanged], outcome.Stdout)
	}
	for _, field := range e.Objects {
		objects := decodeConformanceObjects(t, outcome.Stdout)
		i := slices.IndexFunc(objects, func(object any) bool {
			return (field.Kind == "" || getDecodedValue(object, "kind") == field.Kind) &&
				(field.Name == "" || getDecodedValue(object, "metadata.name") == field.Name)
		})
		require.GreaterOrEqual(t, i, 0, "no %s %s", field.Kind, field.Name)
		assert.Equal(t, field.Equals, getDecodedValue(objects[i], field.Path), field.Path)
	}
}

// normalizeConformanceText removes empty lines and indentation from text, and collapses other whitespace.
func normalizeConformanceText(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// decodeConformanceObjects returns the documents of text, followed by the items of those that are lists.
func decodeConformanceObjects(t *testing.T, text string) []any {
	var documents, items []any
	for _, document := range decodeConformanceStream[any](t, text) {
		documents = append(documents, *document)
		if strings.HasSuffix(fmt.Sprint(getDecodedValue(*document, "kind")), "List") {
			listItems, _ := getDecodedValue(*document, "items").([]any)
			items = append(items, listItems...)
		}
	}
	return append(documents, items...)
}

func getDecodedValue(value any, path string) any {
	for _, part := range schema.SplitPath(path) {
		switch typed := value.(type) {
		case map[string]any:
			value = typed[part]
		case []any:
			index, err := strconv.Atoi(part)
			if err != nil || index >= len(typed) {
				return nil
			}
			value = typed[index]
		default:
			return nil
		}
	}
	return value
}
