package flux

import (
	"context"
	"encoding/base64"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// dataSource is the ConfigMap or Secret that an item of substituteFrom or valuesFrom names.
type dataSource struct {
	// root is the zero Node if the object is not among the files.
	root     manifest.Node
	isSecret bool
}

func findDataSource(ctx context.Context, plan *render.Plan, item manifest.Node) dataSource {
	kind := item.Get("kind").GetText()
	return dataSource{plan.FindObject(ctx, kind, "", item.Get("name").GetText()), kind == "Secret"}
}

// isIncomplete reports whether the object may have keys that the files do not show.
func (s dataSource) isIncomplete() bool {
	return !s.root.IsPresent() || s.root.Get("metadata", "annotations", manifest.IncompleteAnnotation).IsPresent()
}

// dataEntry is one key of a [dataSource].
type dataEntry struct {
	node manifest.Node
	text string
	// isEncoded is set if node has text in base64, and isKnown unless it is encrypted.
	isEncoded, isKnown bool
}

func (s dataSource) listEntries() map[string]dataEntry {
	entries := map[string]dataEntry{}
	for _, section := range []string{"data", "stringData"} {
		for field := range s.root.Get(section).IterateFields() {
			entry := dataEntry{node: field, text: field.GetText(), isEncoded: s.isSecret && section == "data"}
			entry.isKnown = !strings.HasPrefix(entry.text, "ENC[")
			if entry.isEncoded {
				data, err := base64.StdEncoding.DecodeString(entry.text)
				entry.text = string(data)
				entry.isKnown = err == nil && !strings.Contains(entry.text, "ENC[")
			}
			entries[field.GetKey()] = entry
		}
	}
	return entries
}
