package inventory_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestInventory_RejectsInvalidFileWithLineNumber(t *testing.T) {
	t.Parallel()
	for validText, invalidText := range map[string]string{
		"  categories:":                    "  categorys:",
		"category: env, attached":          "category: envy, attached",
		"x2k9p, /dc1/vm/k8s":               "x2k9p, /dc1/vm/k9s",
		"path: /dc1/vm/other":              "path: dc1/vm/other",
		"b7xnc, type: VirtualMachine":      "x2k9p, type: VirtualMachine",
		"type: Datacenter":                 "type: DataCenter",
		"{name: env, cardinality: SINGLE}": "{name: env, cardinality: SINGLE, id: a/b}",
		"apiVersion: vzone/v1":             "apiVersion: vzone/v2",
	} {
		env := testenv.New(t, testenv.Files{
			"inventory.yaml": testenv.ReplaceText(t, testenv.TaggedInventory, validText, invalidText),
		})
		outcome := env.RequireStatus(2, "lint", "--inventory", "inventory.yaml")
		assert.Contains(t, outcome.Stderr,
			"inventory.yaml:"+strconv.Itoa(testenv.FindLine(t, testenv.TaggedInventory, validText))+":")
	}
}
