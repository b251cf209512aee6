package helm

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/kubectl-vzone/vzone/pkg/render/gotemplate"
	"github.com/kubectl-vzone/vzone/pkg/worker"
)

// Service renders charts with Helm's SDK. It is the part of this package that runs in the worker.
var Service = worker.Method[Request, Response]{Name: "Helm", Run: new(chartCache).serveRequest}

func (c *chartCache) serveRequest(request Request) Response {
	loaded := c.findChart(request)
	switch {
	case loaded == nil:
		return Response{NeedsChart: true}
	case loaded.failure != nil:
		return Response{Failure: loaded.failure}
	}
	r := &rendering{Request: request, loaded: loaded, chart: loaded.copyChart(loaded.chart, request.TracesLines)}
	r.response.Failure = r.renderChart()
	return r.response
}

// rendering is the state of one request.
type rendering struct {
	Request
	loaded *loadedChart
	// chart is a copy, because the SDK removes disabled subcharts from it.
	chart    *helmchart.Chart
	response Response
}

var getStubs = sync.OnceValue(gotemplate.NewStubs)

func (r *rendering) renderChart() *Failure {
	top, failure := r.buildRenderValues()
	if failure != nil {
		return failure
	}
	functions := maps.Clone(getStubs())
	functions["toYaml"] = r.loaded.formatYAML
	functions["lookup"] = func(_, _, _, _ string) map[string]any {
		r.response.CallsLookup = true
		return map[string]any{}
	}
	templateIDs := r.indexTemplates(r.chart, map[string]int{})
	outputs, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), r.chart, top)
	if err != nil {
		return r.describeRenderError(err.Error(), templateIDs)
	}
	if !r.SkipsCRDs {
		for _, crd := range r.chart.CRDObjects() {
			r.addDocuments(r.loaded.fileIDs[crd.File], string(crd.File.Data))
		}
	}
	outputBytes := 0
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		outputBytes += len(outputs[name])
		if outputBytes > r.MaxOutputBytes {
			message := "its output is larger than the limit of " + strconv.Itoa(r.MaxOutputBytes>>20) + " MiB"
			return &Failure{Message: message, FileID: templateIDs[name], IsLimit: true}
		}
		if !strings.HasSuffix(name, "NOTES.txt") {
			r.addDocuments(templateIDs[name], outputs[name])
		}
	}
	return nil
}

func (r *rendering) buildRenderValues() (common.Values, *Failure) {
	values, failure := r.mergeValues()
	if failure != nil {
		return nil, failure
	}
	mismatch := &Failure{Message: "the values of a subchart are not a map"}
	if chartutil.ProcessDependencies(r.chart, values) != nil {
		return nil, mismatch
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, r.APIVersions)
	if version, err := common.ParseKubeVersion(r.KubeVersion); err == nil {
		capabilities.KubeVersion = *version
	}
	release := common.ReleaseOptions{Name: r.Name, Namespace: cmp.Or(r.Namespace, "default"), Revision: 1, IsInstall: true}
	top, err := commonutil.ToRenderValuesWithSchemaValidation(r.chart, values, release, capabilities, true)
	if err != nil {
		return nil, mismatch
	}
	values = top["Values"].(common.Values)
	r.addMissingDependencies(r.chart, values)
	if r.ProbedPath != nil {
		alterValue(values, r.ProbedPath)
		return top, nil
	}
	if r.SkipsSchema {
		return top, nil
	}
	return top, r.validateValues(r.chart, values, nil)
}

// addMissingDependencies records what the SDK omits silently.
func (r *rendering) addMissingDependencies(chart *helmchart.Chart, values map[string]any) {
	for _, dependency := range chart.Metadata.Dependencies {
		hasName := func(subchart *helmchart.Chart) bool { return subchart.Name() == dependency.Name }
		if !slices.ContainsFunc(chart.Dependencies(), hasName) {
			data, _ := json.Marshal([]any{values[dependency.Name], values[common.GlobalKey]}) // they were decoded from JSON
			r.response.MissingDependencies = append(r.response.MissingDependencies, Dependency{
				MetadataID: r.loaded.findFileID(chart, metadataName), Name: dependency.Name,
				Repository: dependency.Repository, Version: dependency.Version, Values: string(data),
			})
		}
	}
	for _, subchart := range chart.Dependencies() {
		subchartValues, _ := values[subchart.Name()].(map[string]any)
		r.addMissingDependencies(subchart, subchartValues)
	}
}

// indexTemplates adds the ID of each template of chart to ids, by the name that the engine gives it.
func (r *rendering) indexTemplates(chart *helmchart.Chart, ids map[string]int) map[string]int {
	for _, file := range chart.Templates {
		ids[path.Join(chart.ChartFullPath(), file.Name)] = r.loaded.fileIDs[file]
	}
	for _, subchart := range chart.Dependencies() {
		r.indexTemplates(subchart, ids)
	}
	return ids
}

// addDocuments splits the output of one template as Helm does: at each line that starts with ---, whatever follows.
func (r *rendering) addDocuments(templateID int, text string) {
	var lines []Line
	if r.TracesLines {
		text, lines = stripMarkers(text)
	}
	trimStart := func(part string) string { return strings.TrimLeftFunc(part, unicode.IsSpace) }
	lineIndex := strings.Count(text, "\n") - strings.Count(trimStart(text), "\n") - 1
	for part := range strings.SplitSeq("\n"+trimStart(text), "\n---") {
		lineIndex += strings.Count(part, "\n")
		content := strings.TrimSuffix(trimStart(part), "\n")
		if content != "" {
			document := Document{TemplateID: templateID, Text: content + "\n"}
			if r.TracesLines {
				document.Lines = lines[lineIndex-strings.Count(trimStart(part), "\n"):][:strings.Count(document.Text, "\n")]
			}
			r.response.Documents = append(r.response.Documents, document)
		}
		lineIndex++
	}
}

var (
	locationPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s(:]+):(\d+)`) })
	// abortPattern captures the message of required or fail.
	abortPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^execution error at \(.*?\): (.*)`) })
)

func (r *rendering) describeRenderError(message string, templateIDs map[string]int) *Failure {
	failure := &Failure{
		Message:         gotemplate.DescribeError(message, r.loaded.templateText),
		DependsOnValues: !strings.HasPrefix(message, "parse error"),
	}
	if match := abortPattern().FindStringSubmatch(message); match != nil {
		failure.Message = gotemplate.MaskValues(match[1], r.loaded.templateText)
	}
	if strings.Contains(message, "nested reference name") || strings.Contains(message, "maximum template depth") {
		failure.Message = "its templates recurse without end"
		failure.IsLimit = true
	}
	for _, match := range locationPattern().FindAllStringSubmatch(message, -1) {
		if id, isTemplate := templateIDs[match[1]]; isTemplate {
			failure.FileID = id
			failure.Line, _ = strconv.Atoi(match[2]) // without it, the position is the first line
			break
		}
	}
	return failure
}
