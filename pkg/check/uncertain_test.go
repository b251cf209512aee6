package check_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

// lintText returns the workspace of text, and the rule and field of each of its errors and warnings.
func lintText(t *testing.T, linter *vzone.Linter, text string) (*loader.Workspace, map[string]bool) {
	input := source.Input{FS: vfs.NewMemoryFS(map[string]string{"in.yaml": text}), Paths: []string{"."}}
	workspace, err := linter.LoadWorkspace(t.Context(), input)
	require.NoError(t, err)
	result, err := linter.LintWorkspace(t.Context(), workspace)
	require.NoError(t, err)
	isReported := map[string]bool{}
	for _, f := range result.Findings {
		if f.Severity > finding.Info {
			isReported[f.Rule+" at "+f.Path] = true
		}
	}
	return workspace, isReported
}

// listValues returns the nodes below n that a template could substitute.
func listValues(n manifest.Node) (nodes []manifest.Node) {
	for child := range n.IterateChildren() {
		key := child.GetKey()
		identifiesKind := key == "apiVersion" || key == "kind" || key == "platform" && n.IsRoot()
		if key == "status" || key == "annotations" {
			continue
		}
		if !identifiesKind && key != "metadata" && !strings.Contains(child.GetText(), "\n") {
			nodes = append(nodes, child)
		}
		nodes = append(nodes, listValues(child)...)
	}
	return nodes
}

// findFalseFindings replaces each value of text in turn by a placeholder, and returns the findings that this adds.
func findFalseFindings(t *testing.T, linter *vzone.Linter, text string) (falseFindings []string) {
	workspace, isExpected := lintText(t, linter, text)
	for _, entry := range workspace.Entries {
		object := entry.GetObject()
		if object.ServedVersion == nil {
			continue
		}
		for _, n := range listValues(object.Root) {
			edit := manifest.SetValue(n, manifest.NewString("${VALUE}"))
			data, err := edit.GetFile().ApplyEdits([]manifest.Edit{edit})
			if err != nil {
				continue // an alias or a merge key
			}
			path, _ := object.GetSchema().FormatPaths(n.GetPathSteps(object.Root))
			_, isReported := lintText(t, linter, string(data))
			for description := range isReported {
				if !isExpected[description] {
					falseFindings = append(falseFindings, fmt.Sprint(description, " for ", path))
				}
			}
		}
	}
	return falseFindings
}

func TestLint_PlaceholderCausesNoFinding(t *testing.T) {
	t.Parallel()
	linter, err := vzone.NewLinter(vzone.Options{})
	require.NoError(t, err)
	isTested := map[string]bool{}
	for _, r := range builtin.NewCatalog().Rules {
		if text := r.Example.Manifests; !isTested[text] && cmp.Or(r.Example.File, "in.yaml") == "in.yaml" {
			isTested[text] = true
			assert.Empty(t, findFalseFindings(t, linter, text), "the example of %s", r.Name)
		}
	}
}
