package helm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// The files that Helm gives a meaning.
const (
	metadataName     = "Chart.yaml"
	requirementsName = "requirements.yaml"
	valuesName       = "values.yaml"
	schemaName       = "values.schema.json"
)

// The limits of one chart with its subcharts. Its size is limited like that of a document.
const (
	maxChartFileCount = 20_000
	maxChartDepth     = 32
)

// chartFile is a file of a chart's directory or archive.
type chartFile struct {
	// name is relative to the chart.
	name string
	// path is the absolute name of a file on disk, which is read only if it is needed.
	path    string
	content *render.SourceFile
	// archive is set if content was extracted from that file.
	archive *render.SourceFile
}

// isChartPart reports whether name, which is relative to a chart, is read even if no template asks for it.
func isChartPart(name string) bool {
	directory, rest, isNested := strings.Cut(name, "/")
	if !isNested {
		return slices.Contains([]string{metadataName, requirementsName, valuesName, schemaName}, name)
	}
	return directory == "templates" || directory == "crds" || directory == "charts" && rest[0] != '_' && rest[0] != '.'
}

// listDirectory returns the files of the chart in the real directory that its .helmignore does not match.
func (c *chart) listDirectory(directory string) []chartFile {
	rules := ignore.Empty()
	if file, problem := c.repository.ReadPath(vfs.JoinPath(directory, ignore.HelmIgnore)); problem == nil {
		parsed, err := ignore.Parse(strings.NewReader(file.Text))
		if err != nil {
			c.setFailure(file.ToStringNode(), manifest.Unreadable, "Helm does not accept a pattern of "+ignore.HelmIgnore)
			return nil
		}
		rules = parsed
		c.inputs = append(c.inputs, c.repository.NewInput(file))
	}
	rules.AddDefaults()
	return c.appendFiles(nil, rules, directory, ".")
}

// appendFiles appends the files below name, which is a directory of the chart in root. Like Helm, it follows links.
func (c *chart) appendFiles(files []chartFile, rules *ignore.Rules, root, name string) []chartFile {
	fsys := c.repository.Root.FS
	entries, _ := fsys.ReadDir(path.Join(root, name)) // without Chart.yaml, loading fails
	for _, entry := range entries {
		file := chartFile{name: vfs.JoinPath(name, entry.Name())}
		file.path = vfs.JoinPath(root, file.name)
		c.fileCount++
		if c.fileCount > maxChartFileCount {
			c.setLimitFailure(fmt.Sprintf("it has more than the limit of %d files", maxChartFileCount))
			return files
		}
		isDirectory := entry.IsDir()
		if !entry.Type().IsRegular() && !isDirectory {
			_, isDirectory, _ = c.repository.ResolvePath(file.path) // reading reports the error
		}
		info, err := fsys.Stat(file.path)
		switch {
		case entry.Name() == ".git" || err == nil && rules.Ignore(file.name, info):
			c.ignoredPaths = append(c.ignoredPaths, file.path)
		case !isDirectory:
			files = append(files, file)
		case strings.Count(file.name, "/") < maxChartDepth:
			files = c.appendFiles(files, rules, root, file.name)
		}
	}
	return files
}

// extractArchive returns the files of a packaged chart. All archives of c share one budget.
func (c *chart) extractArchive(file chartFile) (files []chartFile) {
	outermost := cmp.Or(file.archive, file.content)
	buffers, err := archive.LoadArchiveFilesWithBudget(bytes.NewReader(file.content.GetBytes()), c.archiveBudget)
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "maximum"):
		c.setLimitFailure(fmt.Sprintf("its archives exceed the limit of %d MiB or %d files",
			c.repository.Limits.MaxDocumentBytes>>20, maxChartFileCount))
	default:
		c.setFailure(outermost.ToStringNode(), manifest.Unreadable, "this is not the archive of a chart")
	}
	for _, buffer := range buffers {
		content := c.repository.NewSourceFile(manifest.NewFile(outermost.Name, buffer.Data), "")
		files = append(files, chartFile{name: buffer.Name, content: content, archive: outermost})
	}
	return files
}

// readFiles returns those of files that are selected and can be read, with their content.
func (c *chart) readFiles(ctx context.Context, files []chartFile, isSelected func(name string) bool) (read []chartFile) {
	files = slices.DeleteFunc(slices.Clone(files), func(file chartFile) bool { return !isSelected(file.name) })
	var paths []string
	for _, file := range files {
		if file.content == nil {
			paths = append(paths, file.path)
		}
	}
	_ = c.repository.Root.FS.PrefetchFiles(ctx, paths) // reading reports the error
	for _, file := range files {
		if c.byteCount > c.repository.Limits.MaxDocumentBytes {
			break
		}
		if file.content == nil {
			var problem *manifest.Problem
			file.content, problem = c.repository.ReadPath(file.path)
			if problem != nil {
				c.setFailure(c.node, problem.Cause, manifest.RedactText(file.name)+" is not read: "+problem.Message)
				continue
			}
		}
		c.byteCount += len(file.content.Text)
		read = append(read, file)
	}
	if maxBytes := c.repository.Limits.MaxDocumentBytes; c.byteCount > maxBytes {
		c.setLimitFailure(fmt.Sprintf("it is larger than the limit of %d MiB", maxBytes>>20))
	}
	return read
}

// groupSubcharts returns the files under charts/, by the entry of that directory, with names relative to that entry.
func groupSubcharts(files []chartFile) map[string][]chartFile {
	subcharts := map[string][]chartFile{}
	for _, file := range files {
		if name, isSubchart := strings.CutPrefix(file.name, "charts/"); isSubchart && isChartPart(file.name) {
			entry, rest, _ := strings.Cut(name, "/")
			file.name = rest
			subcharts[entry] = append(subcharts[entry], file)
		}
	}
	return subcharts
}
