package rewrite

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

func TestComputeLineReplacement_RequiresPublicLines(t *testing.T) {
	registry := model.NewRegistry(builtin.NewCatalog().Kinds)
	for line, isExpected := range map[string]bool{
		"metadata: {nam: a}":            true,
		"metadata: {nam: a} # hunter2":  false,
		"metadata: {nam: a, key: abcd}": false,
	} {
		file := &manifest.File{Name: "in.yaml", Text: "apiVersion: v1\nbaseDomain: example.com\n" + line + "\n"}
		typo := file.ParseDocuments(manifest.LocalLimits)[0].GetRoot().Get("metadata", "nam")
		_, isSuggested := ComputeLineReplacement(finding.NewFix("Rename", manifest.RenameKey(typo, "name")), registry)
		assert.Equal(t, isExpected, isSuggested, line)
	}
}
