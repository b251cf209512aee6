package kustomize

import (
	"context"
	"path"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
)

const policyAPIVersion = "policy.open-cluster-management.io/v1"

// isOtherPlugin reports whether doc is not a PolicyGenerator.
func isOtherPlugin(doc *manifest.Document) bool {
	root := doc.GetRoot()
	return root.Get("kind").GetText() != "PolicyGenerator" || root.Get("apiVersion").GetText() != policyAPIVersion
}

// policyGenerator is the [render.Job] of ACM's PolicyGenerator. It outputs the Policies, without their placements.
type policyGenerator struct {
	root   manifest.Node
	limits manifest.Limits
	// unitsByManifest has the units of each item of the manifests of a policy.
	unitsByManifest map[manifest.Node][]*render.Unit
}

// scanPolicyGenerator adds the generator root to k.
func (r *repository) scanPolicyGenerator(ctx context.Context, k *kustomization, root manifest.Node) {
	generator := &policyGenerator{root, r.Limits, map[manifest.Node][]*render.Unit{}}
	unit := &render.Unit{Job: generator}
	var digests []string
	for policy := range root.Get("policies").IterateItems() {
		for item := range policy.Get("manifests").IterateItems() {
			generator.unitsByManifest[item] = r.listManifestUnits(ctx, k, item)
			for _, part := range generator.unitsByManifest[item] {
				digests = append(digests, part.Digest, part.GetText())
				unit.Inputs = append(unit.Inputs, part.Inputs...)
				unit.IsRelevant = unit.IsRelevant || part.IsRelevant || r.IsRelevant(part.GetText())
				if file := r.FindFile(part.RealName); file != nil && !part.IsRendered() {
					unit.Inputs = append(unit.Inputs, r.NewInput(file))
				}
			}
		}
	}
	unit.Digest = render.ComputeDigest(digests...)
	k.generated = append(k.generated, unit)
}

// listManifestUnits returns the units of item, whose path is a file, a directory of files or a kustomization.
func (r *repository) listManifestUnits(ctx context.Context, k *kustomization, item manifest.Node) (units []*render.Unit) {
	name := item.Get("path")
	realName, isDirectory, ok := r.resolveReference(k, name.ApplyFallback(item), name.GetText(), manifest.Unreadable)
	if !ok {
		return nil
	}
	switch included := r.loadKustomization(ctx, realName); {
	case !isDirectory:
		file := source.File{Name: r.Root.GetDisplayName(realName), RealName: realName, Root: r.Root}
		units = []*render.Unit{r.NewPlainUnit(file)}
	case included == nil:
		isYAML := func(file source.File) bool { return path.Ext(file.Name) == ".yaml" || path.Ext(file.Name) == ".yml" }
		units = r.ListPlainUnits(ctx, realName, false, isYAML)
	case !included.isLoaded:
		k.setProblem(name, manifest.Unreadable, "the kustomization includes itself")
	default:
		included.isIncluded = true
		units = r.appendUnits(nil, included, r.Root, "")
	}
	if item.Get("patches").Len() == 0 {
		return units
	}
	return []*render.Unit{r.applyManifestPatches(ctx, k, item, units)}
}

// applyManifestPatches returns the unit that applies the patches of item to the output of units.
func (r *repository) applyManifestPatches(
	ctx context.Context, owner *kustomization, item manifest.Node, units []*render.Unit,
) *render.Unit {
	k := r.scanEdits(ctx, owner.directory, &manifest.Value{Kind: manifest.Map, Source: item})
	for _, unit := range units {
		if file := r.FindFile(unit.RealName); file != nil && !unit.IsRendered() {
			k.references = append(k.references, reference{SourceFile: file, role: roleData})
		}
	}
	k.generated = units
	// A patch may omit the identity of its object, which kustomize requires but ignores if there is a target.
	identity := parseValue(`{"apiVersion": "v1", "kind": "Patch", "metadata": {"name": "patch"}}`)
	for patch := range item.Get("patches").IterateItems() {
		file := render.NewDerivedFile(owner.file.Name, []*manifest.Value{manifest.MergeValues(identity, patch.ToValue())})
		id := resid.ResId{
			Kind: patch.Get("kind").GetText(), Name: patch.Get("metadata", "name").GetText(),
			Namespace: patch.Get("metadata", "namespace").GetText(),
		}
		k.spec.Patches = append(k.spec.Patches, types.Patch{Patch: file.Text, Target: &types.Selector{ResId: id}})
		k.references = append(k.references, reference{r.NewSourceFile(file.File, ""), rolePatch, patch})
	}
	r.computeTotals(k)
	return r.appendUnits(nil, k, r.Root, "")[0]
}

func parseValue(text string) *manifest.Value {
	return manifest.NewFile("", []byte(text)).ParseDocuments(manifest.RemoteLimits)[0].GetRoot().ToValue().ClearSources()
}

// Run implements [render.Job].
func (g *policyGenerator) Run(ctx context.Context, demand render.Demand) (output render.Output) {
	var policies []*manifest.Value
	for policy := range g.root.Get("policies").IterateItems() {
		objectsByManifest := map[manifest.Node][]manifest.Node{}
		for item := range policy.Get("manifests").IterateItems() {
			for _, unit := range g.unitsByManifest[item] {
				part := unit.RenderOutput(ctx, g.limits, demand)
				if part.Failure != nil {
					return part
				}
				output.Omissions = append(output.Omissions, part.Omissions...)
				for _, doc := range part.GetDocuments() {
					if doc.Problem != nil {
						return render.Output{Failure: doc}
					}
					objectsByManifest[item] = append(objectsByManifest[item], doc.GetRoot())
				}
			}
		}
		policies = append(policies, g.buildPolicy(policy, objectsByManifest))
	}
	output.File = render.NewDerivedFile(g.root.GetDocument().File.Name, policies).File
	return output
}

// getSetting returns the field key of the first of nodes that has it, or else of the defaults, or else fallback.
func (g *policyGenerator) getSetting(key, fallback string, nodes ...manifest.Node) *manifest.Value {
	for _, n := range append(nodes, g.root.Get("policyDefaults")) {
		if n.Get(key).IsPresent() {
			return n.Get(key).ToValue()
		}
	}
	if fallback == "" {
		return nil
	}
	return manifest.NewString(fallback).SetKey(key)
}

func newPolicyObject(kind string, origin manifest.Node, metadata, spec *manifest.Value) *manifest.Value {
	object := manifest.NewMap(
		manifest.NewString(policyAPIVersion).SetKey("apiVersion"), manifest.NewString(kind).SetKey("kind"),
		metadata.SetKey("metadata"), spec.SetKey("spec"),
	)
	object.Source = origin
	return object
}

func (g *policyGenerator) buildPolicy(policy manifest.Node, objectsByManifest map[manifest.Node][]manifest.Node) *manifest.Value {
	isConsolidated := g.getSetting("consolidateManifests", "true", policy).Text == "true"
	templates := manifest.NewList()
	addTemplate := func(object *manifest.Value) {
		templates.AddChildren(manifest.NewMap(object.SetKey("objectDefinition")))
	}
	addConfiguration := func(item manifest.Node, content *manifest.Value) {
		name := policy.Get("name").GetText()
		if count := len(templates.Children); count > 0 {
			name += strconv.Itoa(count + 1)
		}
		spec := manifest.NewMap(g.getSetting("remediationAction", "inform", item, policy),
			g.getSetting("pruneObjectBehavior", "", item, policy), content)
		metadata := manifest.NewMap(manifest.NewDerivedString(policy.Get("name"), name).SetKey("name"))
		addTemplate(newPolicyObject("ConfigurationPolicy", policy, metadata, spec))
	}
	var consolidated *manifest.Value
	for item := range policy.Get("manifests").IterateItems() {
		for _, object := range objectsByManifest[item] {
			complianceType := g.getSetting("complianceType", "musthave", item, policy)
			template := manifest.NewMap(complianceType, object.ToValue().SetKey("objectDefinition"))
			switch rawTemplates := object.Get("object-templates-raw"); {
			case rawTemplates.IsPresent():
				addConfiguration(item, rawTemplates.ToValue())
			case isPolicyKind(object):
				addTemplate(object.ToValue())
			case !isConsolidated:
				addConfiguration(item, manifest.NewList(template).SetKey("object-templates"))
			case consolidated == nil:
				consolidated = manifest.NewList(template).SetKey("object-templates")
				addConfiguration(manifest.Node{}, consolidated)
			default:
				consolidated.AddChildren(template)
			}
		}
	}
	metadata := manifest.NewMap(policy.Get("name").ToValue(), g.getSetting("namespace", ""))
	spec := manifest.NewMap(g.getSetting("disabled", "", policy), templates.SetKey("policy-templates"))
	return newPolicyObject("Policy", policy, metadata, spec)
}

// isPolicyKind reports whether object is a policy of ACM, which is not wrapped in another.
func isPolicyKind(object manifest.Node) bool {
	return strings.HasPrefix(object.Get("apiVersion").GetText(), path.Dir(policyAPIVersion)) &&
		strings.HasSuffix(object.Get("kind").GetText(), "Policy")
}
