package helm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// Release is a chart with its settings.
type Release struct {
	Options
	// NameNode, if set, is where Name comes from.
	NameNode manifest.Node
	// Values are in ascending order of precedence.
	Values []Values
	// Failure, if set, is why the values could not be read.
	Failure *manifest.Document
	// Omissions are the sources of values that are unknown. NewUnit sets the digest of one that alters objects.
	Omissions []render.Omission
	// usesDefaults is set if the user supplied no values, although a tool that vzone does not see may.
	usesDefaults bool
}

// AddValuesFile adds the result of reading the file name, which n contains.
func (r *Release) AddValuesFile(n manifest.Node, name string, file *render.SourceFile, problem *manifest.Problem) {
	if problem == nil {
		r.Values = append(r.Values, NewFileValues(file))
		return
	}
	r.Failure = cmp.Or(r.Failure, render.NewFailure(n, problem.Cause,
		"the chart is not rendered, because of the values file %q: %s", manifest.RedactText(name), problem))
}

// ReadChartName returns the name of the chart at location.
func ReadChartName(ctx context.Context, r *render.Repository, location render.Location) string {
	return loadChart(ctx, r, location.RealName, location.IsDirectory).top.getName()
}

// NewUnit returns the unit of release, whose chart is at location.
func NewUnit(ctx context.Context, r *render.Repository, location render.Location, release Release) *render.Unit {
	c := loadChart(ctx, r, location.RealName, location.IsDirectory)
	version := c.top.metadata.Get("version")
	if location.ChartVersion != "" && version.IsPresent() && !chartutil.IsCompatibleRange(location.ChartVersion, version.GetText()) {
		release.Failure = render.NewFailure(c.node, manifest.Inaccessible,
			"the chart is not rendered, because this local copy has the version %s, and not %s", version,
			manifest.RedactText(location.ChartVersion))
	}
	unit := &render.Unit{
		File: c.entry, Tool: "helm", Inputs: slices.Clip(c.inputs), IsRelevant: c.isRelevant, MayDeliver: c.mayDeliver,
		HasTemplates: true, UsesDefaults: release.usesDefaults,
	}
	texts := []string{c.digest, fmt.Sprint(release.Options, release.usesDefaults)}
	j := &job{chart: c, Release: release}
	for _, values := range release.Values {
		text := values.text.Text
		texts = append(texts, fmt.Sprint(values.text.Syntax), text)
		if !c.isRelevant && r.IsRelevant(text) { // a generic chart prints the objects in its values
			unit.IsRelevant = true
		}
		unit.MayDeliver = unit.MayDeliver || r.MayContainDelivery(text)
		if values.file != nil && values.file.RealName != "" {
			unit.Inputs = append(unit.Inputs, r.NewInput(values.file))
		}
	}
	if release.Failure != nil {
		texts = append(texts, release.Failure.Problem.Message)
	}
	for _, omission := range release.Omissions {
		texts = append(texts, omission.Problem.Message, omission.Digest)
	}
	unit.Digest = render.ComputeDigest(texts...)
	for i := range release.Omissions {
		if release.Omissions[i].Effect == render.AltersObjects {
			release.Omissions[i].Digest = unit.Digest
		}
	}
	unit.Job = j
	return unit
}

// job is the [render.Job] of a release.
type job struct {
	Release
	chart *chart
}

func (j *job) hasUnknownValues() bool { return j.usesDefaults || len(j.Omissions) > 0 }

// Run implements [render.Job].
func (j *job) Run(ctx context.Context, demand render.Demand) render.Output {
	failure := cmp.Or(j.chart.failure, j.Failure)
	if failure != nil {
		return j.newFailedOutput(failure, demand)
	}
	// A missing dependency has unknown content, so the chart is rendered to find out whether that is enabled.
	if demand == render.DemandNone && !j.chart.hasMissingDependency {
		return render.Output{File: &manifest.File{Name: j.chart.entry.Name}}
	}
	response, problem := j.callWorker(ctx, j.newRequest())
	if problem != nil {
		failure = render.NewFailure(j.chart.node, problem.Cause, "the chart is not rendered, because %s", problem)
		return j.newFailedOutput(failure, demand)
	}
	origins := newSourceMap(context.WithoutCancel(ctx), j, response.Documents)
	if response.Failure != nil {
		return j.newFailedOutput(j.describeFailure(response, origins), demand)
	}
	output := render.Output{File: origins.file, Omissions: j.listOmissions(response)}
	output.File.SecretTexts = j.listSecretTexts()
	if j.chart.hasVSphereContent && j.chart.templateText != "" {
		output.Content = render.VSphereContent
	}
	if j.usesDefaults {
		output.Variables = j.listVariables()
	}
	return output
}

func (j *job) newRequest() Request {
	request := Request{ChartDigest: j.chart.digest, Options: j.Options, MaxOutputBytes: j.chart.repository.Limits.MaxDocumentBytes}
	if strings.Contains(j.chart.templateText, "Capabilities") {
		request.APIVersions = slices.Concat(request.APIVersions, j.chart.repository.APIVersions)
	}
	for _, values := range j.Values {
		request.Values = append(request.Values, values.text)
	}
	return request
}

// callWorker stops rendering a chart that keeps exceeding a limit, because each attempt takes seconds.
func (j *job) callWorker(ctx context.Context, request Request) (Response, *manifest.Problem) {
	const maxLimitCount = 2
	if j.chart.limitCount.Load() >= maxLimitCount {
		return Response{}, &manifest.Problem{Cause: manifest.LimitExceeded, Message: "its other releases exceed a limit"}
	}
	response, problem := Service.Call(ctx, request)
	if response.NeedsChart {
		request.Chart = &j.chart.top.wire
		response, problem = Service.Call(ctx, request)
	}
	if problem != nil && request.ProbedPath == nil {
		j.chart.limitCount.Add(1)
	}
	return response, problem
}

func (j *job) newFailedOutput(failure *manifest.Document, demand render.Demand) render.Output {
	output := render.Output{Failure: failure, Content: render.UnrelatedContent}
	hasVSphereValues := func(values Values) bool {
		return j.chart.repository.IsRelevant(values.text.Text) && j.chart.repository.HasVSphereContent(values.text.Text)
	}
	switch {
	case j.chart.hasVSphereContent || slices.ContainsFunc(j.Values, hasVSphereValues):
		output.Content = render.VSphereContent
	case j.chart.failure != nil || j.chart.mayDeliver:
		output.Content = render.UnknownContent
	}
	if j.usesDefaults {
		output.Variables = j.listVariables()
	}
	if failure.Problem.IsError() && failure.Problem.Cause != manifest.LimitExceeded && demand != render.DemandRequired {
		output.Failure = render.NewFailure(failure.GetRoot(), manifest.Inaccessible, "%s", failure.Problem)
	}
	return output
}

func (j *job) describeFailure(response Response, origins *sourceMap) *manifest.Document {
	failure := response.Failure
	node := j.chart.getLineNode(failure.FileID, failure.Line)
	if failure.ValuesIndex > 0 {
		node = cmp.Or(j.Values[failure.ValuesIndex-1].node, j.chart.node)
		if doc := j.Values[failure.ValuesIndex-1].findInvalidDocument(); doc != nil {
			return doc
		}
	}
	if failure.ValuesPath != nil {
		node = cmp.Or(origins.findValueNode(failure.ValuesPath), node)
	}
	switch {
	case failure.IsLimit:
		return render.NewFailure(node, manifest.LimitExceeded, "the chart is not rendered, because %s", failure.Message)
	case failure.DependsOnValues && len(response.MissingDependencies) > 0:
		return render.NewFailure(node, manifest.Inaccessible, "the chart does not render, which may be because %s",
			describeDependency(response.MissingDependencies[0]))
	case failure.DependsOnValues && j.hasUnknownValues():
		return render.NewFailure(node, manifest.UnrenderedTemplate, "the chart needs values (%s)"+render.ValuesHint, failure.Message)
	}
	return render.NewFailure(node, manifest.Unreadable, "the chart does not render, so nothing in it is checked: %s",
		failure.Message)
}

// findInvalidDocument returns the first document of v with a syntax error, or nil.
func (v Values) findInvalidDocument() *manifest.Document {
	if v.file == nil {
		return nil
	}
	for _, doc := range v.file.GetDocuments() {
		if doc.Problem != nil {
			return doc
		}
	}
	return nil
}

func describeDependency(dependency Dependency) string {
	return fmt.Sprintf("its dependency %q is not in charts/; vendor it with `helm dependency build`, "+
		"or map it under `repositories` in .vzone.yaml", manifest.RedactText(dependency.Name))
}

func (j *job) listOmissions(response Response) (omissions []render.Omission) {
	addNote := func(node manifest.Node, message string) {
		omissions = append(omissions, render.Omission{
			Document: render.NewFailure(node, manifest.Inaccessible, "%s", message), Digest: message,
			Effect: render.AddsExternalData,
		})
	}
	omissions = slices.Clone(j.Omissions)
	for _, dependency := range response.MissingDependencies {
		omission := render.Omission{
			Document: render.NewFailure(j.findDependencyNode(dependency), manifest.Inaccessible,
				"a part of the chart is not checked, because %s", describeDependency(dependency)),
			Description: dependency.Name + "\n" + dependency.Repository + "\n",
			Digest: render.ComputeDigest(dependency.Name, dependency.Repository, dependency.Version, dependency.Values,
				fmt.Sprint(j.Options)),
		}
		for _, doc := range manifest.NewFile("", []byte(dependency.Values)).ParseDocuments(j.chart.repository.Limits) {
			omission.Description += render.DescribeSettings(doc.GetRoot())
		}
		omissions = append(omissions, omission)
	}
	for _, id := range response.UncheckedSchemaIDs {
		addNote(j.chart.getLineNode(id, 1), "the values are not validated, because this schema refers to another file or host")
	}
	if response.CallsLookup {
		addNote(j.chart.node, "the chart calls lookup, which finds nothing offline, so its output may differ in a cluster")
	}
	return omissions
}

func (j *job) findDependencyNode(dependency Dependency) manifest.Node {
	if file := j.chart.files[dependency.MetadataID]; file.archive == nil {
		for _, doc := range file.content.GetDocuments() {
			for item := range doc.GetRoot().Get("dependencies").IterateItems() {
				if name := item.Get("alias").ApplyFallback(item.Get("name")); name.GetText() == dependency.Name {
					return name
				}
			}
		}
	}
	return j.chart.getLineNode(dependency.MetadataID, 1)
}

// credentialKeys end the keys of the values that are masked wherever a template prints them.
var credentialKeys = []string{"password", "token", "pullsecret"}

func (j *job) listSecretTexts() (texts []string) {
	isCredential := func(key string) bool {
		return slices.ContainsFunc(credentialKeys, func(suffix string) bool { return strings.HasSuffix(strings.ToLower(key), suffix) })
	}
	for _, values := range j.Values {
		if doc := values.node.GetDocument(); doc != nil {
			texts = append(texts, doc.File.GetOutermostFile().SecretTexts...)
		}
		text := strings.ToLower(values.text.Text)
		if !values.IsSecret && !slices.ContainsFunc(credentialKeys, func(key string) bool { return strings.Contains(text, key) }) {
			continue
		}
		for _, l := range values.listLeaves() {
			if values.IsSecret || isCredential(l.getKey()) {
				texts = render.AppendSecretText(texts, l.text)
			}
		}
	}
	return texts
}

// listVariables returns the top-level keys of the values that the templates read, and the name of the chart.
func (j *job) listVariables() []string {
	return append(placeholder.ListValuesKeys(j.chart.templateText), placeholder.FormatChartVariable(j.chart.entry.Key))
}
