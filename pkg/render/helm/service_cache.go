package helm

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"
)

// chartCache has the charts that the worker has loaded, by digest.
type chartCache struct {
	mutex  sync.Mutex
	charts map[string]*loadedChart
}

// loadedChart is a chart with its subcharts. It is safe for concurrent use.
type loadedChart struct {
	chart   *helmchart.Chart
	failure *Failure
	fileIDs map[*common.File]int
	// markedTemplates has the copy of each template that traces its lines. The copy is filled at its first use.
	markedTemplates map[*common.File]func() *common.File
	// schemas is keyed by file ID.
	schemas      map[int]schemaLoader
	templateText string
	// yamlByJSON has the first results of toYaml.
	yamlByJSON sync.Map
	yamlCount  atomic.Int32
}

// formatYAML is Helm's toYaml. It is slow, and the releases of a chart mostly call it with the same values.
func (l *loadedChart) formatYAML(value any) string {
	const maxCachedCount, maxCachedBytes = 4096, 4096
	data, err := json.Marshal(value)
	if err != nil {
		return ""
	}
	if text, isCached := l.yamlByJSON.Load(string(data)); isCached {
		return text.(string)
	}
	converted, _ := yaml.JSONToYAML(data) // like toYaml, it has no text after an error
	text := strings.TrimSuffix(string(converted), "\n")
	if len(data) <= maxCachedBytes && l.yamlCount.Add(1) <= maxCachedCount {
		l.yamlByJSON.Store(string(data), text)
	}
	return text
}

// findChart returns the chart of request, or nil if that has to be sent.
func (c *chartCache) findChart(request Request) *loadedChart {
	const maxChartCount = 32
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if loaded := c.charts[request.ChartDigest]; loaded != nil || request.Chart == nil {
		return loaded
	}
	if c.charts == nil || len(c.charts) >= maxChartCount {
		c.charts = map[string]*loadedChart{}
	}
	loaded := &loadedChart{
		fileIDs: map[*common.File]int{}, markedTemplates: map[*common.File]func() *common.File{},
		schemas: map[int]schemaLoader{},
	}
	var templateText strings.Builder
	loaded.chart = loaded.loadFiles(*request.Chart, &templateText)
	loaded.templateText = templateText.String()
	c.charts[request.ChartDigest] = loaded
	return loaded
}

// loadFiles returns the chart of files, or sets l.failure.
func (l *loadedChart) loadFiles(files ChartFiles, templateText *strings.Builder) *helmchart.Chart {
	var buffers []*archive.BufferedFile
	idsByName := map[string]int{}
	for _, file := range files.Files {
		buffers = append(buffers, &archive.BufferedFile{Name: file.Name, Data: bytes.TrimPrefix(file.Data, []byte("\uFEFF"))})
		idsByName[file.Name] = file.ID
	}
	chart, err := loader.LoadFiles(buffers)
	if err != nil {
		l.failure = describeLoadError(err.Error(), idsByName)
		return nil
	}
	for _, file := range slices.Concat(chart.Raw, chart.Files, chart.Templates) {
		l.fileIDs[file] = idsByName[file.Name]
	}
	for _, file := range chart.Templates {
		templateText.Write(file.Data)
		l.addMarkedTemplate(file)
	}
	if chart.Schema != nil {
		l.schemas[idsByName[schemaName]] = newSchemaLoader(chart.Schema)
	}
	for _, subchartFiles := range files.Subcharts {
		if subchart := l.loadFiles(subchartFiles, templateText); subchart != nil {
			chart.AddDependency(subchart)
		}
	}
	return chart
}

func (l *loadedChart) addMarkedTemplate(file *common.File) {
	marked := &common.File{Name: file.Name, Data: file.Data}
	l.fileIDs[marked] = l.fileIDs[file]
	l.markedTemplates[file] = sync.OnceValue(func() *common.File {
		if !strings.HasPrefix(path.Base(file.Name), "_") {
			marked.Data = []byte(insertMarkers(string(file.Data)))
		}
		return marked
	})
}

// describeLoadError quotes only an error of validation, because that of a parser may contain a secret.
func describeLoadError(message string, idsByName map[string]int) *Failure {
	if reason, isValidation := strings.CutPrefix(message, "validation: "); isValidation {
		return &Failure{Message: reason, FileID: idsByName[metadataName]}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(message, "cannot load "), ":")
	if _, isFile := idsByName[name]; !isFile {
		name = metadataName
	}
	return &Failure{Message: "Helm cannot load " + name, FileID: idsByName[name]}
}

// findFileID returns the ID of the file name of chart, which is part of l.
func (l *loadedChart) findFileID(chart *helmchart.Chart, name string) int {
	i := slices.IndexFunc(chart.Raw, func(file *common.File) bool { return file.Name == name })
	return l.fileIDs[chart.Raw[i]]
}

// copyChart copies the parts of chart that rendering modifies.
func (l *loadedChart) copyChart(chart *helmchart.Chart, isMarked bool) *helmchart.Chart {
	copied := new(*chart)
	copied.Metadata = new(*chart.Metadata)
	copied.Metadata.Dependencies = nil
	for _, dependency := range chart.Metadata.Dependencies {
		copied.Metadata.Dependencies = append(copied.Metadata.Dependencies, new(*dependency))
	}
	if isMarked {
		copied.Templates = nil
		for _, file := range chart.Templates {
			copied.Templates = append(copied.Templates, l.markedTemplates[file]())
		}
	}
	copied.SetDependencies()
	for _, subchart := range chart.Dependencies() {
		copied.AddDependency(l.copyChart(subchart, isMarked))
	}
	return copied
}
