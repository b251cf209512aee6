package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

// unboundedTemplates would each exhaust time, memory or the stack. The conformance cases have an endless loop.
var unboundedTemplates = map[string]string{
	"cyclic map":        `{{ $m := dict }}{{ $_ := set $m "m" $m }}{{ $m }}`,
	"huge string":       `{{ $s := repeat 1000000 "x" }}{{ range 40 }}{{ $s = print $s $s }}{{ end }}`,
	"huge output":       `{{ repeat 70000000 "x" }}`,
	"recursive include": `{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`,
}

func TestWorker_BoundsTemplates(t *testing.T) {
	invalidChart := testenv.NewMachineChart("new/other", testenv.InvalidValues)
	for name, template := range unboundedTemplates {
		files := testenv.MergeFiles(invalidChart, testenv.NewChart("new/bomb", template+"\n"+testenv.WorkerTemplate, ""))
		lines := newProcessEnv(t, files).ReadReport("lint", "new").ListErrorsAndWarnings()
		if assert.Len(t, lines, 2, name) {
			assert.True(t, strings.HasPrefix(lines[0], "limit-exceeded new/bomb/"), "%s: %s", name, lines[0])
			assert.Equal(t, "capv-hardware-invalid new/other/values.yaml:1", lines[1], name)
		}
	}
}

func TestWorker_BoundsTemplatesOfBot(t *testing.T) {
	env := newProcessEnv(t, testenv.Files{"old/pool.yaml": testenv.WorkerTemplate, "new/pool.yaml": testenv.WorkerTemplate})
	env.WriteFiles(testenv.Files{"new/set.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: a}\n" +
		"spec:\n  goTemplate: true\n  generators: [{list: {elements: [{a: b}]}}]\n" +
		"  template: {metadata: {name: '" + unboundedTemplates["cyclic map"] + "'}}\n"})
	outcome := env.RunCommand(getProgramPath("prbot"), "preview", "old", "new")
	assert.Equal(t, 1, outcome.Status, outcome.Stderr)
	assert.Contains(t, outcome.Stdout, "limit-exceeded")
}
