package helm

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// chart is a chart with its subcharts, read once for all of its releases.
type chart struct {
	repository *render.Repository
	// entry is its Chart.yaml or its archive, and node the position of a problem of the whole chart.
	entry source.File
	node  manifest.Node
	top   *chartLevel
	// files is indexed by [ChartFile.ID].
	files []chartFile
	// inputs are the files on disk that are not manifests of their own. ignoredPaths match a .helmignore.
	inputs       []render.Input
	ignoredPaths []string
	failure      *manifest.Document

	digest                                  string
	isRelevant, mayDeliver                  bool
	hasVSphereContent, hasMissingDependency bool
	// templateText joins all templates.
	templateText string

	fileCount, byteCount int
	archiveBudget        *archive.BudgetedReader

	// limitCount is the number of its releases that exceeded a limit of the worker.
	limitCount atomic.Int32
	// origins caches the results of tracing, which its releases mostly share.
	origins     sync.Map
	getDefaults func() []leaf
}

// chartLevel is a chart without the content of its subcharts.
type chartLevel struct {
	wire ChartFiles
	// metadata is the root of Chart.yaml, and dependencies the list in it or in requirements.yaml.
	metadata, dependencies manifest.Node
	values                 *chartFile
	subcharts              []*chartLevel
}

type chartSet struct{ byRealName map[string]*chart }

// loadChart returns the chart in the directory or archive realName.
func loadChart(ctx context.Context, r *render.Repository, realName string, isDirectory bool) *chart {
	charts := render.EnsureState(r, func(*render.Repository) *chartSet { return &chartSet{map[string]*chart{}} })
	if c := charts.byRealName[realName]; c != nil {
		return c
	}
	entryName := realName
	if isDirectory {
		entryName = vfs.JoinPath(realName, metadataName)
	}
	c := &chart{
		repository:    r,
		entry:         source.File{Name: r.Root.GetDisplayName(entryName), Key: r.GetKey(realName), RealName: entryName, Root: r.Root},
		archiveBudget: archive.NewBudgetedReader(int64(r.Limits.MaxDocumentBytes), maxChartFileCount),
	}
	charts.byRealName[realName] = c
	c.node = (&manifest.File{Name: c.entry.Name}).ToStringNode()
	c.top = c.loadPath(ctx, realName, isDirectory, 0)
	c.getDefaults = sync.OnceValue(func() []leaf { return c.top.appendDefaults(nil, nil) })
	c.computeTotals()
	return c
}

func (c *chart) setFailure(node manifest.Node, cause manifest.Cause, reason string) {
	if c.failure == nil {
		c.failure = render.NewFailure(node, cause, "the chart is not rendered, because %s", reason)
	}
}

func (c *chart) setLimitFailure(reason string) { c.setFailure(c.node, manifest.LimitExceeded, reason) }

func (c *chart) loadPath(ctx context.Context, realName string, isDirectory bool, depth int) *chartLevel {
	if isDirectory {
		return c.loadLevel(ctx, c.listDirectory(realName), depth)
	}
	return c.loadArchive(ctx, chartFile{name: path.Base(realName), path: realName}, depth)
}

func (c *chart) loadArchive(ctx context.Context, file chartFile, depth int) *chartLevel {
	var files []chartFile
	for _, file := range c.readFiles(ctx, []chartFile{file}, func(string) bool { return true }) {
		c.addInput(file)
		files = c.extractArchive(file)
	}
	return c.loadLevel(ctx, files, depth)
}

func (c *chart) addInput(file chartFile) {
	if file.archive != nil {
		return
	}
	input := c.repository.NewInput(file.content)
	if file.name == metadataName { // the key of a chart's unit is that of its directory
		input.Key = c.repository.GetKey(vfs.GetParent(file.path))
	}
	c.inputs = append(c.inputs, input)
	if file.path != input.RealName { // discovery knows a link by its own name
		input.RealName = file.path
		c.inputs = append(c.inputs, input)
	}
}

// loadLevel reads the chart that consists of files.
func (c *chart) loadLevel(ctx context.Context, files []chartFile, depth int) *chartLevel {
	level := &chartLevel{}
	if depth > maxChartDepth {
		c.setLimitFailure(fmt.Sprintf("its dependencies nest deeper than the limit of %d levels", maxChartDepth))
	}
	if c.failure != nil {
		return level
	}
	isOwnFile := func(name string) bool { return !strings.HasPrefix(name, "charts/") }
	var text strings.Builder
	for _, file := range c.readFiles(ctx, files, func(name string) bool { return isOwnFile(name) && isChartPart(name) }) {
		c.addFile(level, file)
		c.addInput(file)
		text.WriteString(file.content.Text)
	}
	if strings.Contains(text.String(), ".Files") {
		for _, file := range c.readFiles(ctx, files, func(name string) bool { return isOwnFile(name) && !isChartPart(name) }) {
			c.addFile(level, file)
			if isNamedIn(text.String(), file.name) { // any other file may be a manifest that is applied as it is
				c.addInput(file)
			}
		}
	}
	c.loadSubcharts(ctx, level, files, depth)
	return level
}

// isNamedIn reports whether text quotes the start of the file name.
func isNamedIn(text, name string) bool {
	start, _, _ := strings.Cut(name, "/")
	return strings.Contains(text, `"`+start) || strings.Contains(text, " "+start+"/")
}

func (c *chart) addFile(level *chartLevel, file chartFile) {
	level.wire.Files = append(level.wire.Files, ChartFile{len(c.files), file.name, file.content.GetBytes()})
	c.files = append(c.files, file)
	switch file.name {
	case valuesName:
		level.values = &file
	case metadataName, requirementsName:
		for _, doc := range file.content.GetDocuments() {
			level.dependencies = level.dependencies.ApplyFallback(doc.GetRoot().Get("dependencies"))
			if file.name == metadataName {
				level.metadata = doc.GetRoot()
			}
		}
	}
}

func (c *chart) loadSubcharts(ctx context.Context, level *chartLevel, files []chartFile, depth int) {
	addSubchart := func(subchart *chartLevel) {
		level.subcharts = append(level.subcharts, subchart)
		level.wire.Subcharts = append(level.wire.Subcharts, subchart.wire)
	}
	subcharts := groupSubcharts(files)
	for _, name := range slices.Sorted(maps.Keys(subcharts)) {
		switch files := subcharts[name]; {
		case path.Ext(name) == ".tgz":
			addSubchart(c.loadArchive(ctx, files[0], depth+1))
		case slices.ContainsFunc(files, func(file chartFile) bool { return file.name == metadataName }):
			addSubchart(c.loadLevel(ctx, files, depth+1))
		}
	}
	i := slices.IndexFunc(files, func(file chartFile) bool { return file.name == metadataName })
	for dependency := range level.dependencies.IterateItems() {
		if i < 0 || level.findSubchart(dependency.Get("name").GetText()) != nil {
			continue
		}
		if location := c.locateDependency(dependency, files[i]); location.RealName != "" {
			addSubchart(c.loadPath(ctx, location.RealName, location.IsDirectory, depth+1))
		} else {
			c.hasMissingDependency = true
		}
	}
}

// locateDependency finds a dependency that is not vendored, as `helm dependency build` would without the network.
func (c *chart) locateDependency(dependency manifest.Node, metadata chartFile) (location render.Location) {
	url := dependency.Get("repository").GetText()
	name, isLocal := strings.CutPrefix(url, "file://")
	if !isLocal {
		return c.repository.LocateChart(url, dependency.Get("name").GetText(), dependency.Get("version").GetText())
	}
	if metadata.archive == nil && !path.IsAbs(name) {
		// Rendering reports a dependency that is not found.
		location.RealName, location.IsDirectory, _ = c.repository.ResolvePath(path.Join(vfs.GetParent(metadata.path), name))
	}
	return location
}

func (l *chartLevel) getName() string { return l.metadata.Get("name").GetText() }

func (l *chartLevel) findSubchart(name string) *chartLevel {
	for _, subchart := range l.subcharts {
		if subchart.getName() == name {
			return subchart
		}
	}
	return nil
}

func (c *chart) computeTotals() {
	var texts []string
	var content, templateText strings.Builder
	for _, file := range c.files {
		text := file.content.Text
		texts = append(texts, file.name, string(file.content.GetBytes()))
		if strings.HasPrefix(file.name, "crds/") || path.Ext(file.name) == ".md" {
			continue
		}
		c.addText(text)
		content.WriteString(text)
		if strings.HasPrefix(file.name, "templates/") {
			templateText.WriteString(text)
		}
	}
	if c.failure != nil {
		texts = append(texts, c.failure.Problem.Message)
	}
	c.digest = render.ComputeDigest(texts...)
	c.templateText = templateText.String()
	c.hasVSphereContent = c.isRelevant && c.repository.HasVSphereContent(content.String())
}

func (c *chart) addText(text string) {
	c.isRelevant = c.isRelevant || c.repository.IsRelevant(text)
	c.mayDeliver = c.mayDeliver || c.repository.MayContainDelivery(text)
}

// getLineNode returns the position of a line of the file id. For a file of an archive, that is the archive.
func (c *chart) getLineNode(id, line int) manifest.Node {
	if id >= len(c.files) {
		return c.node
	}
	if archive := c.files[id].archive; archive != nil {
		return archive.NewLineNode(1)
	}
	return c.files[id].content.NewLineNode(line)
}

// appendDefaults appends the default values of l, which are at prefix, after those of its subcharts.
func (l *chartLevel) appendDefaults(leaves []leaf, prefix []string) []leaf {
	for _, subchart := range l.subcharts {
		names := []string{subchart.getName()}
		for dependency := range l.dependencies.IterateItems() {
			if dependency.Get("name").GetText() == subchart.getName() {
				names = append(names, cmp.Or(dependency.Get("alias").GetText(), subchart.getName()))
			}
		}
		for _, name := range slices.Compact(names) {
			leaves = subchart.appendDefaults(leaves, append(slices.Clip(prefix), name))
		}
	}
	if l.values == nil {
		return leaves
	}
	start := len(leaves)
	for _, doc := range l.values.content.GetDocuments() {
		for field := range doc.GetRoot().IterateFields() {
			if field.GetKey() == "global" {
				leaves = appendLeaves(leaves, field, []string{"global"})
			} else {
				leaves = appendLeaves(leaves, field, append(slices.Clip(prefix), field.GetKey()))
			}
		}
	}
	for i := start; l.values.archive != nil && i < len(leaves); i++ {
		leaves[i].node = l.values.archive.NewLineNode(1)
	}
	return leaves
}
