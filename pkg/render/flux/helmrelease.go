package flux

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/render/helm"
	"github.com/kubectl-vzone/vzone/pkg/render/kustomize"
)

// releasePlan is the plan of a HelmRelease.
type releasePlan struct {
	*render.Plan
	release helm.Release
	// chartSpec is the spec of its HelmChart, and source the object that this names.
	chartSpec, source manifest.Node
	location          render.Location
	unavailable       render.Unavailable
}

func planRelease(ctx context.Context, plan *render.Plan) []*render.Unit {
	p := &releasePlan{Plan: plan}
	p.locateChart(ctx)
	p.unavailable = describeSource(plan, p.source, "values", "postRenderers")
	p.unavailable.Settings = append(p.unavailable.Settings,
		p.chartSpec.Get("chart"), p.chartSpec.Get("version"), p.chartSpec.Get("valuesFiles"))
	p.setReleaseName(ctx)
	p.addValuesFiles()
	p.addValues(ctx)
	var units []*render.Unit
	if p.location.RealName != "" && !plan.Repository.IsExcluded(p.location.RealName, p.location.IsDirectory) {
		units = []*render.Unit{p.applyPostRenderers(ctx, helm.NewUnit(ctx, plan.Repository, p.location, p.release))}
	}
	if p.location.Reason == "" {
		return units
	}
	p.unavailable.Node = plan.GetSpec("chart", "spec", "chart").ApplyFallback(plan.GetSpec("chartRef", "name"))
	p.unavailable.Reason = p.location.Reason
	p.unavailable.AddUnits(plan.Environment, units, false)
	p.unavailable.AddNamedPaths(ctx, plan, plan.GetSpec("values"))
	return []*render.Unit{plan.NewUnavailableUnit(p.unavailable)}
}

func (p *releasePlan) locateChart(ctx context.Context) {
	p.chartSpec = p.GetSpec("chart", "spec")
	if chartRef := p.GetSpec("chartRef"); chartRef.IsPresent() {
		p.source = findSource(ctx, p.Plan, chartRef)
		if chartRef.Get("kind").GetText() != "HelmChart" {
			url := cmp.Or(p.source.Get("spec", "url").GetText(), chartRef.Get("name").GetText())
			p.location = p.Repository.LocateChart(strings.TrimSuffix(url, path.Base(url)), path.Base(url), getRevision(p.source))
			return
		}
		p.chartSpec = p.source.Get("spec")
	}
	sourceRef, name := p.chartSpec.Get("sourceRef"), p.chartSpec.Get("chart").GetText()
	p.source = findSource(ctx, p.Plan, sourceRef)
	if kind := sourceRef.Get("kind").GetText(); kind == "GitRepository" || kind == "Bucket" {
		p.location = locatePath(p.Plan, sourceRef, p.source, name)
	} else {
		p.location = p.Repository.LocateChart(p.source.Get("spec", "url").GetText(), name, p.chartSpec.Get("version").GetText())
	}
}

// setReleaseName names the release, and records what identifies it to the controller.
func (p *releasePlan) setReleaseName(ctx context.Context) {
	d := p.Delivery
	targetNamespace := p.GetSpec("targetNamespace").GetText()
	p.release.NameNode = p.GetSpec("releaseName").ApplyFallback(d.GetNameNode())
	p.release.Name = p.release.NameNode.GetText()
	if p.GetSpec("releaseName").IsEmpty() && targetNamespace != "" {
		p.release.Name = targetNamespace + "-" + p.release.Name
	}
	d.Namespace = cmp.Or(targetNamespace, p.Namespace)
	p.release.Namespace = d.Namespace
	p.release.SkipsSchema = p.GetSpec("install", "disableSchemaValidation").IsTrue() ||
		p.GetSpec("upgrade", "disableSchemaValidation").IsTrue()
	d.Instance = []string{p.release.Name, d.Namespace, cmp.Or(p.GetSpec("storageNamespace").GetText(), p.Namespace)}
	if p.location.RealName != "" && p.GetSpec("upgrade", "chartNameChangeStrategy").GetText() != "InPlaceUpdate" {
		d.Instance = append(d.Instance, helm.ReadChartName(ctx, p.Repository, p.location))
	}
}

// addValuesFiles adds the files that replace the chart's own values.
func (p *releasePlan) addValuesFiles() {
	root := p.location.Root
	if p.chartSpec.Get("sourceRef", "kind").GetText() == "HelmRepository" {
		root = p.location.RealName
	}
	for item := range p.chartSpec.Get("valuesFiles").IterateItems() {
		if p.location.RealName == "" {
			return
		}
		file, problem := p.Repository.ReadPath(path.Join(root, item.GetText()))
		if problem == nil || !p.chartSpec.Get("ignoreMissingValuesFiles").IsTrue() {
			p.release.AddValuesFile(item, item.GetText(), file, problem)
		}
	}
	p.release.ReplacedDefaultsCount = len(p.release.Values)
}

func (p *releasePlan) addValues(ctx context.Context) {
	var assignments []helm.Values
	for item := range p.GetSpec("valuesFrom").IterateItems() {
		p.unavailable.Settings = append(p.unavailable.Settings, item)
		switch values, found := p.readValues(ctx, item); {
		case !found:
		case item.Get("targetPath").IsEmpty():
			p.release.Values = append(p.release.Values, values)
		default:
			assignments = append(assignments, values)
		}
	}
	if values := p.GetSpec("values"); values.GetKind() == manifest.Map {
		p.release.Values = append(p.release.Values, helm.NewMapValues(values))
	}
	p.release.Values = append(p.release.Values, assignments...)
}

// readValues returns the values that item of valuesFrom names. If they are unknown, it records an omission.
func (p *releasePlan) readValues(ctx context.Context, item manifest.Node) (values helm.Values, found bool) {
	data := findDataSource(ctx, p.Plan, item)
	entry, hasKey := data.listEntries()[cmp.Or(item.Get("valuesKey").GetText(), "values.yaml")]
	targetPath := item.Get("targetPath").GetText()
	switch {
	case !hasKey && item.Get("optional").IsTrue():
		return values, false
	case !entry.isKnown && targetPath != "": // a placeholder makes only that value unknown
		return helm.NewAssignedValues(helm.SyntaxSetLiteral, targetPath+"=<unknown>", item), true
	case !entry.isKnown:
		p.addOmission(item, data)
		return values, false
	case targetPath == "":
		file, _ := entry.node.DecodeEmbeddedFile(entry.isEncoded) // listEntries has decoded it
		source := p.NewSourceFile(file, "")
		values = helm.NewFileValues(source)
		if !data.isSecret {
			p.unavailable.ValuesFiles = append(p.unavailable.ValuesFiles, source)
		}
	case item.Get("literal").IsTrue():
		values = helm.NewAssignedValues(helm.SyntaxSetLiteral, targetPath+"="+entry.text, entry.node)
	default:
		values = newAssignment(targetPath, entry)
	}
	values.IsSecret = data.isSecret
	if !data.isSecret && targetPath != "" {
		p.unavailable.OtherSettings = append(p.unavailable.OtherSettings, entry.node)
	}
	return values, true
}

// newAssignment reads a quoted value as a string, and any other as --set does.
func newAssignment(targetPath string, entry dataEntry) helm.Values {
	for _, quote := range []string{`"`, "'"} {
		if len(entry.text) > 1 && strings.HasPrefix(entry.text, quote) && strings.HasSuffix(entry.text, quote) {
			return helm.NewAssignedValues(helm.SyntaxSetString, targetPath+"="+strings.Trim(entry.text, quote), entry.node)
		}
	}
	return helm.NewAssignedValues(helm.SyntaxSet, targetPath+"="+entry.text, entry.node)
}

// addOmission records that the values of item are unknown. Those of a Secret are taken to be credentials.
func (p *releasePlan) addOmission(item manifest.Node, data dataSource) {
	failure := render.NewFailure(item.Get("name").ApplyFallback(item), manifest.Inaccessible,
		"%s is rendered without the values of %s %q, which is encrypted or not among the files",
		p.Delivery.Description, item.Get("kind"), item.Get("name"))
	omission := render.Omission{Document: failure, Effect: render.AltersObjects}
	if data.isSecret {
		omission.Effect = render.AddsExternalData
		omission.Digest = render.ComputeDigest(p.Delivery.ID, data.root.Get("sops", "mac").GetText())
	}
	p.release.Omissions = append(p.release.Omissions, omission)
}

func (p *releasePlan) applyPostRenderers(ctx context.Context, unit *render.Unit) *render.Unit {
	var steps []*manifest.Value
	for item := range p.GetSpec("postRenderers").IterateItems() {
		steps = append(steps, buildEdits(item.Get("kustomize"), "patches", "images"))
	}
	metadata := buildEdits(p.GetSpec())
	addCommonMetadata(metadata, p.GetSpec())
	for _, edits := range append(steps, metadata) {
		if len(edits.Children) > 0 {
			unit = kustomize.TransformUnit(ctx, p.Repository, unit, edits)
		}
	}
	return unit
}
