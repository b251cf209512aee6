package manifest

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// splitJSON delimits the JSON values at the start of the file and returns the offset at which YAML begins. Like
// kubectl, it falls back to YAML only within the first two values. It stops once it has more than maxDocuments.
func (f *File) splitJSON(maxDocuments int) (docs []*Document, yamlOffset int) {
	if !strings.HasPrefix(strings.TrimSpace(f.Text), "{") {
		return nil, 0
	}
	decoder := json.NewDecoder(strings.NewReader(f.Text))
	for yamlOffset < len(f.Text) && len(docs) <= maxDocuments {
		doc := &Document{File: f, start: skipBytes(f.Text, yamlOffset, whitespace), end: len(f.Text), isJSON: true}
		err := decoder.Decode(new(json.RawMessage))
		if errors.Is(err, io.EOF) {
			yamlOffset = len(f.Text)
			break
		}
		if err != nil && len(docs) < 2 {
			if len(docs) > 0 {
				yamlOffset = max(yamlOffset, f.findLineStart(doc.start))
			}
			break
		}
		if err == nil {
			doc.end = int(decoder.InputOffset())
		} else {
			doc.setProblem(&Problem{Message: "the text is not valid JSON, so the rest of the file is not read"})
		}
		docs = append(docs, doc)
		yamlOffset = doc.end
	}
	return docs, yamlOffset
}

func (d *Document) parseJSON() {
	decoder := json.NewDecoder(strings.NewReader(d.GetText()))
	decoder.UseNumber()
	d.buildCells(d.decodeJSONNode(decoder))
}

// decodeJSONNode decodes the next value from decoder, whose input must be valid, and stores its offset in Column.
func (d *Document) decodeJSONNode(decoder *json.Decoder) *yaml.Node {
	offset := skipBytes(d.File.Text, d.start+int(decoder.InputOffset()), whitespace+",:")
	n := &yaml.Node{Kind: yaml.ScalarNode, Column: offset}
	token, _ := decoder.Token()
	switch token := token.(type) {
	case json.Delim:
		n.Kind = yaml.SequenceNode
		n.Style = yaml.FlowStyle
		if token == '{' {
			n.Kind = yaml.MappingNode
		}
		for decoder.More() {
			n.Content = append(n.Content, d.decodeJSONNode(decoder))
		}
		_, _ = decoder.Token()
	case string:
		n.Value = token
		n.Style = yaml.DoubleQuotedStyle
	case json.Number:
		n.Value = token.String()
	case bool:
		n.Value = strconv.FormatBool(token)
	}
	return n
}
