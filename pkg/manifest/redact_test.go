package manifest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRedactText_HidesURLUserWithSpace(t *testing.T) {
	assert.Equal(t, "https://"+RedactedText+"example.com/a.ova", RedactText("https://user:two words@example.com/a.ova"))
}

func TestIsSecret_CoversAnnotationsOfSecretOnly(t *testing.T) {
	for kind, isExpected := range map[string]bool{"Secret": true, "MachinePool": false} {
		file := &File{Text: "kind: " + kind + "\nmetadata: {annotations: {backup: a}}\n"}
		annotation := file.ParseDocuments(LocalLimits)[0].GetRoot().Get("metadata", "annotations", "backup")
		assert.Equal(t, isExpected, annotation.IsSecret(), kind)
	}
}
