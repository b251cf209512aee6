package helm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// mergeValues returns the values that the user supplies. It gives the chart those that replace its defaults.
func (r *rendering) mergeValues() (map[string]any, *Failure) {
	values := map[string]any{}
	for i, source := range r.Values {
		var err error
		values, err = applyValues(values, source)
		if err != nil { // it may quote a value
			return nil, &Failure{Message: "Helm cannot parse these values", ValuesIndex: i + 1}
		}
		if i+1 == r.ReplacedDefaultsCount {
			r.chart.Values = values
			values = map[string]any{}
		}
	}
	return values, nil
}

// applyValues returns values, which it may modify, with those of source.
func applyValues(values map[string]any, source ValuesText) (_ map[string]any, err error) {
	var parsed map[string]any
	switch source.Syntax {
	case SyntaxSet:
		return values, strvals.ParseInto(source.Text, values)
	case SyntaxSetString:
		return values, strvals.ParseIntoString(source.Text, values)
	case SyntaxSetLiteral:
		return values, strvals.ParseLiteralInto(source.Text, values)
	case SyntaxJSON:
		err = json.Unmarshal([]byte(source.Text), &parsed)
	case SyntaxYAML:
		parsed, err = loader.LoadValues(strings.NewReader(source.Text))
	}
	return loader.MergeMaps(values, parsed), err
}

// alterValue gives the scalar at path another value of the same type. A global is altered in every subchart.
func alterValue(values map[string]any, path []string) {
	alterDescendant(values, path)
	if path[0] != common.GlobalKey {
		return
	}
	for key, value := range values {
		if subchartValues, isMap := value.(map[string]any); isMap && key != common.GlobalKey {
			alterValue(subchartValues, path)
		}
	}
}

func alterDescendant(value any, path []string) any {
	if len(path) == 0 {
		return alterScalar(value)
	}
	switch collection := value.(type) {
	case map[string]any:
		if child, found := collection[path[0]]; found || len(path) == 1 {
			collection[path[0]] = alterDescendant(child, path[1:])
		}
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(collection) {
			collection[i] = alterDescendant(collection[i], path[1:])
		}
	}
	return value
}

func alterScalar(value any) any {
	switch scalar := value.(type) {
	case nil:
		return "q"
	case string:
		return "q" + scalar
	case float64:
		return scalar + 1
	case int64:
		return scalar + 1
	case bool:
		return !scalar
	}
	return value
}

type schemaLoader func() (*jsonschema.Schema, error)

// newSchemaLoader compiles a values schema once. The SDK compiles it for each release, and its errors quote values.
func newSchemaLoader(data []byte) schemaLoader {
	return sync.OnceValues(func() (*jsonschema.Schema, error) {
		const url = "file:///" + schemaName
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(jsonschema.SchemeURLLoader{}) // no $ref is followed to a file or a host
		if err := compiler.AddResource(url, document); err != nil {
			return nil, err
		}
		return compiler.Compile(url)
	})
}

// validateValues validates the values of chart, which are at prefix, and those of its subcharts.
func (r *rendering) validateValues(chart *helmchart.Chart, values map[string]any, prefix []string) *Failure {
	if chart.Schema != nil {
		id := r.loaded.findFileID(chart, schemaName)
		schema, err := r.loaded.schemas[id]()
		if _, isExternal := errors.AsType[*jsonschema.LoadURLError](err); isExternal {
			r.response.UncheckedSchemaIDs = append(r.response.UncheckedSchemaIDs, id)
		} else if err != nil {
			return &Failure{Message: schemaName + " is not a valid JSON Schema", FileID: id}
		} else if violation, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(values)); ok {
			return describeViolation(violation, id, prefix)
		}
	}
	for _, subchart := range chart.Dependencies() {
		if subchartValues, isMap := values[subchart.Name()].(map[string]any); isMap {
			if failure := r.validateValues(subchart, subchartValues, append(slices.Clip(prefix), subchart.Name())); failure != nil {
				return failure
			}
		}
	}
	return nil
}

// describeViolation describes the first cause of violation.
func describeViolation(violation *jsonschema.ValidationError, schemaID int, prefix []string) *Failure {
	for len(violation.Causes) > 0 {
		violation = slices.MinFunc(violation.Causes, func(a, b *jsonschema.ValidationError) int {
			return cmp.Or(slices.Compare(a.InstanceLocation, b.InstanceLocation), strings.Compare(a.SchemaURL, b.SchemaURL))
		})
	}
	path := slices.Concat(prefix, violation.InstanceLocation)
	reason := "violates"
	if keywords := violation.ErrorKind.KeywordPath(); len(keywords) > 0 {
		reason += " `" + strings.Join(keywords, "/") + "` in"
	}
	switch errorKind := violation.ErrorKind.(type) {
	case *kind.Required:
		path = append(path, slices.Min(errorKind.Missing))
		reason = "is not set, but is required by"
	case *kind.AdditionalProperties:
		path = append(path, slices.Min(errorKind.Properties))
		reason = "is not a key of"
	}
	name := cmp.Or(manifest.RedactText(strings.Join(path, ".")), "of the whole chart")
	message := fmt.Sprintf("the value %s %s %s", name, reason, schemaName)
	return &Failure{Message: message, FileID: schemaID, ValuesPath: path, DependsOnValues: true}
}
