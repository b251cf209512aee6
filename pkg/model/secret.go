package model

import (
	"encoding/base64"
	"maps"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
)

// Secret is a Kubernetes Secret, or an object from which a controller generates one.
type Secret struct {
	*Object
	// IsSealed is set if the content cannot be known from the files.
	IsSealed bool
	// IsReplica is set if a controller overwrites the content with that of another Secret.
	IsReplica bool
	// TemplateData has the entries that a controller renders, with placeholders for the values that it decrypts or fetches.
	TemplateData manifest.Node
}

// Secrets finds Secrets by name.
var Secrets = NewNameIndex[*Secret]()

// SecretEntry is one key of a Secret.
type SecretEntry struct {
	manifest.Node
	IsEncoded bool
}

// GetEntry returns the entry for key from stringData, which takes precedence, or from data.
func (s *Secret) GetEntry(key string) SecretEntry {
	if template := s.TemplateData.Get(key); key == manifest.InstallConfigKey && template.IsPresent() {
		return SecretEntry{Node: template}
	}
	stringData := s.Root.Get("stringData")
	plainEntry := stringData.Get(key)
	data := s.Root.Get("data")
	if !plainEntry.IsPresent() && (data.Get(key).IsPresent() || !stringData.IsPresent()) {
		return SecretEntry{Node: data.Get(key), IsEncoded: true}
	}
	return SecretEntry{Node: plainEntry}
}

// ListKeys returns the redacted keys of data and stringData.
func (s *Secret) ListKeys() []string {
	var keys []string
	for _, section := range []string{"data", "stringData"} {
		for entry := range s.Root.Get(section).IterateFields() {
			keys = append(keys, entry.GetDisplayKey())
		}
	}
	return keys
}

// DecodeContent returns the entry's bytes, and whether they could be decoded. They must never be shown.
func (e SecretEntry) DecodeContent() (string, bool) {
	if !e.IsEncoded {
		return e.GetText(), true
	}
	data, err := base64.StdEncoding.DecodeString(e.GetText())
	return string(data), err == nil
}

// IsBase64 reports whether the text of e is valid base64. It does not allocate for up to 4 KiB of content.
func (e SecretEntry) IsBase64() bool {
	var buffer [4096]byte
	_, err := base64.StdEncoding.AppendDecode(buffer[:0], []byte(e.GetText()))
	return err == nil
}

// ParseDocument parses the entry as YAML or JSON. It returns nil if there is nothing to parse.
func (e SecretEntry) ParseDocument() *manifest.Document {
	if e.GetKind() != manifest.String {
		return nil
	}
	file, err := e.DecodeEmbeddedFile(e.IsEncoded)
	if err != nil {
		return nil
	}
	if docs := file.ParseDocuments(manifest.LocalLimits); len(docs) > 0 {
		return docs[0]
	}
	return nil
}

// ListContents returns the install-config that s contains, if any.
func (s *Secret) ListContents() []Content {
	if s.IsReplica {
		return nil
	}
	if doc := s.GetEntry(manifest.InstallConfigKey).ParseDocument(); doc != nil {
		return []Content{{Root: placeholder.ParseValueTemplate(doc).GetRoot(), IsEmbedded: true}}
	}
	return nil
}

// NormalizeValue moves every entry, decoded, to data. It omits an install-config, which is compared field by field.
func (s *Secret) NormalizeValue(v *manifest.Value) {
	entries := map[string]*manifest.Value{}
	for _, section := range []string{"data", "stringData"} {
		for n := range s.Root.Get(section).IterateFields() {
			content, isDecoded := SecretEntry{n, section == "data"}.DecodeContent()
			if !isDecoded {
				content = n.GetText()
			}
			entries[n.GetKey()] = manifest.NewDerivedString(n, content).SetKey(n.GetKey())
		}
	}
	if len(s.GetExtras().Contents) > 0 && s.GetExtras().Contents[0].GetObject().Type != nil {
		delete(entries, manifest.InstallConfigKey)
	}
	data := manifest.NewMap(slices.Collect(maps.Values(entries))...)
	manifest.SortFields(data.Children)
	v.DeleteFields("data", "stringData")
	v.AddChildren(data.SetKey("data"))
}
