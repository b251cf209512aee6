package report_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
)

func TestWriteJSON_MatchesV1Encoder(t *testing.T) {
	value := map[string]any{
		"text": "<a> & [] \u2028 \xff \x00", "nil": []string(nil), "empty": []string{}, "map": map[string]int{},
		"raw": json.RawMessage(`{"b":[1, 2],"a":"\u003c"}`), "float": 1e21, "\xfe": 1, "\xff": 2,
		"struct": struct {
			IsSet bool `json:"set,omitempty"`
			Value any  `json:"value,omitempty"`
		}{Value: ""},
	}
	var expected, actual strings.Builder
	encoder := json.NewEncoder(&expected)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	require.NoError(t, encoder.Encode(value))
	require.NoError(t, report.WriteJSON(&actual, value))
	require.Equal(t, expected.String(), actual.String())
}

// fakeWriter records the size of each write.
type fakeWriter struct{ writeSizes []int }

func (w *fakeWriter) Write(data []byte) (int, error) {
	w.writeSizes = append(w.writeSizes, len(data))
	return len(data), nil
}

func TestWriteJSONFindings_StreamsLongReport(t *testing.T) {
	findings := slices.Repeat([]*finding.Finding{{Rule: "example", Severity: finding.Error}}, 20000)
	var out fakeWriter
	require.NoError(t, report.WriteJSONFindings(&out, finding.Result{Findings: findings}, report.Options{}))
	require.Greater(t, len(out.writeSizes), 10)
	require.Less(t, slices.Max(out.writeSizes), 256<<10)
}
