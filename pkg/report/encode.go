package report

import (
	"bufio"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
)

const outputBufferBytes = 64 << 10

// jsonOptions selects the v1 semantics, on which the released output depends: map keys are sorted, a nil slice is
// null, omitempty omits false, and invalid UTF-8 is replaced.
var jsonOptions = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  "))

// WriteJSON streams value to out, in the format that all JSON output shares.
func WriteJSON[T any](out io.Writer, value T) error {
	writer := bufio.NewWriterSize(out, outputBufferBytes)
	if err := json.MarshalEncode(jsontext.NewEncoder(writer, jsonOptions), value); err != nil {
		return err
	}
	return writer.Flush()
}

// jsonArray is an array whose elements are computed while it is encoded.
type jsonArray func(*jsontext.Encoder) error

// MarshalJSONTo implements [json.MarshalerTo].
func (encodeElements jsonArray) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	if err := encodeElements(encoder); err != nil {
		return err
	}
	return encoder.WriteToken(jsontext.EndArray)
}

// newJSONArray returns the array of convert(item) for each of items. It converts them in parallel batches, so that
// the elements of a long report are never all in memory.
func newJSONArray[Item, Element any](items []Item, convert func(Item) Element) jsonArray {
	const itemsPerBatch = 64
	convertBatch := func(batch []Item) []Element {
		elements := make([]Element, len(batch))
		for i, item := range batch {
			elements[i] = convert(item)
		}
		return elements
	}
	return func(encoder *jsontext.Encoder) error {
		for elements := range parallel.StreamBatches(items, itemsPerBatch, convertBatch) {
			for i := range elements {
				if err := json.MarshalEncode(encoder, &elements[i]); err != nil {
					return err
				}
			}
		}
		return nil
	}
}
