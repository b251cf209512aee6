package rules

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"
	"uuid"

	"github.com/vmware/govmomi/object"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

//go:embed sample_inventory.yaml
var sampleInventory string

func newInventoryExample(validText, invalidText string) rule.Example {
	return newHiveExample(validText, invalidText).AddFlagFile("--inventory", "inventory.yaml", sampleInventory)
}

// The rules that the pipeline and the tag simulation also refer to.
var (
	UnknownVCenterRule = &rule.Rule{
		Name: "vcenter-not-in-inventory", Severity: finding.Warning, IsUnchecked: true,
		Enforcer: rule.NoEnforcer, Requires: rule.RequirementInventory,
		Summary: "An object refers to a vCenter that is not in the Inventory, so its references were not checked.",
		Detail: "Host names are compared without scheme, port and case. " +
			"If an object names no vCenter and the Inventory has only one, that one is used.",
		Example: newInventoryExample("zone: east-b\nserver: vc1.example.com", "zone: east-b\nserver: vc2.example.com"),
		Check:   rule.CheckEach(checkUnknownVCenters),
	}
	MissingObjectRule = &rule.Rule{
		Name: "inventory-object-missing", Severity: finding.Error,
		Enforcer: rule.VCenter, Requires: rule.RequirementInventory,
		Summary: "A datacenter, compute cluster, host group, datastore, network, folder, resource pool or template " +
			"is missing, ambiguous or of another type.",
		Detail: "Names are resolved as the controllers resolve them: they are case-sensitive, a bare name is " +
			"searched for in all subfolders, and `/` in a name is written `%2f`. A failure domain's folder is " +
			"exempt, because the installer creates it, and so is any reference by ID.",
		Fields: []string{
			"datacenter", "datacenters", "computeCluster", "hostGroup", "hostGroupName", "datastore",
			"datastoreCluster", "networks", "networkName", "folder", "resourcePool", "topology.template",
			"value.template", "spec.template.spec.template", "templateVMName",
		},
		Dependencies: []string{"server", "vCenter", "datacenter", "computeCluster"},
		Example:      newInventoryExample("/dc1/datastore/ds-b", "/dc1/datastore/ds-c"),
		Check:        newLookupCheck(checkReferences),
	}
	ZoneTagsRule = &rule.Rule{
		Name: "zone-tag-misplaced", Severity: finding.Error,
		Enforcer: rule.VCenter, Requires: rule.RequirementInventory,
		Summary: "A region or zone tag is not attached to its datacenter, compute cluster or hosts.",
		Detail: "OpenShift requires the tags if there are two or more failure domains. Its installer accepts any tag " +
			"of the category, and nodes are then labelled with a name that no failure domain declares. " +
			"`tags check` also runs this rule.",
		Fields:       []string{"region", "zone"},
		Dependencies: []string{"server", "region", "zone", "computeCluster"},
		Example:      newInventoryExample("zone: east-b", "zone: east-c"),
		Check:        newLookupCheck(checkZoneTags),
	}
	StaleInventoryRule = &rule.Rule{
		Name: "inventory-old", Severity: finding.Info, Enforcer: rule.NoEnforcer, Requires: rule.RequirementInventory,
		Summary: "The Inventory was captured more than 30 days ago.",
		Example: rule.Example{
			File: "inventory.yaml", Manifests: sampleInventory,
			ValidText: "kind: Inventory", InvalidText: "kind: Inventory\ncapturedAt: 2020-01-01T00:00:00Z",
			Flags: []string{"--inventory", "new/inventory.yaml"},
		},
	}
)

var inventoryRules = []*rule.Rule{MissingObjectRule, ZoneTagsRule, UnknownVCenterRule, StaleInventoryRule}

// resolver resolves the references of a lookup in its vCenter.
type resolver struct {
	vsphere.Lookup
	*inventory.VCenter
	// datacenter is nil unless the lookup identifies exactly one datacenter.
	datacenter *inventory.Object
}

func checkUnknownVCenters(p *rule.Pass, resource vsphere.LookupProvider) {
	reportedServers := map[string]bool{}
	for _, lookup := range resource.ListLookups(p.Scope) {
		server := lookup.Server
		if p.Inventory.FindVCenter(server.Text) != nil || reportedServers[server.Text] {
			continue
		}
		if server.Text == "" || server.IsInSubtree(resource.GetObject().Root) {
			reportedServers[server.Text] = true
			ruleutil.ReportUnknownVCenter(p, server)
		}
	}
}

// newLookupCheck returns a check that calls check for each lookup whose vCenter is in the Inventory.
func newLookupCheck(check func(*rule.Pass, resolver)) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, resource vsphere.LookupProvider) {
		for _, lookup := range resource.ListLookups(p.Scope) {
			r := resolver{Lookup: lookup, VCenter: p.Inventory.FindVCenter(lookup.Server.Text)}
			if r.VCenter == nil {
				continue
			}
			if datacenters := r.findDatacenters(); len(datacenters) == 1 {
				r.datacenter = datacenters[0]
			}
			check(p, r)
		}
	})
}

func (r resolver) findDatacenters() []*inventory.Object {
	if r.Datacenter.Text == "" {
		return r.ListObjects(nil, inventory.Datacenters)
	}
	return r.FindObjects(nil, inventory.Datacenters, r.Datacenter.Text)
}

func (r resolver) resolveReference(ref vsphere.Reference) []*inventory.Object {
	switch {
	case ref.Mode == vsphere.ResolutionInstaller:
		return r.ResolveInstallerName(r.datacenter, ref.Kind, ref.GetText())
	case ref.Mode == vsphere.ResolutionName && !path.IsAbs(ref.GetText()):
		matches := r.FindObjectsByName(r.datacenter, ref.Kind, ref.GetText())
		return matches[:min(len(matches), 1)]
	case r.datacenter != nil || path.IsAbs(ref.GetText()):
		return r.FindObjects(r.datacenter, ref.Kind, ref.GetText())
	}
	// The datacenter is set elsewhere, so a match in any datacenter is accepted.
	for _, datacenter := range r.findDatacenters() {
		if matches := r.FindObjects(datacenter, ref.Kind, ref.GetText()); len(matches) > 0 {
			return matches[:1]
		}
	}
	return nil
}

func (r resolver) findCluster() *inventory.Object {
	if r.Cluster.IsEmpty() {
		return nil
	}
	if matches := r.resolveReference(r.Cluster); len(matches) == 1 {
		return matches[0]
	}
	return nil
}

// isID reports whether govmomi's Finder or a controller interprets name as an ID. The Inventory has no object IDs.
func isID(name string) bool {
	_, uuidErr := uuid.Parse(name)
	return object.ReferenceFromString(name) != nil || uuidErr == nil || strings.HasPrefix(name, "/infra/segments/")
}

func checkReferences(p *rule.Pass, r resolver) {
	if r.Datacenter.Text != "" && r.datacenter == nil {
		ref := vsphere.Reference{Node: r.Datacenter.Node, Kind: inventory.Datacenters}
		r.checkMatchCount(p, r.findDatacenters(), ref)
		return
	}
	for _, ref := range r.References {
		r.checkReference(p, ref)
	}
	for _, ref := range r.Defaults {
		if ref.IsEmpty() && r.datacenter != nil && len(r.ListObjects(r.datacenter, ref.Kind)) > 1 {
			p.ReportFinding(ref.Node, "%s is not set, and datacenter %q has more than one %s, "+
				"so there is no default and the lookup fails",
				ref.GetKey(), r.datacenter.GetName(), ref.Kind.DisplayName)
		}
	}
	r.checkReference(p, r.Cluster)
	if cluster := r.findCluster(); cluster != nil && !r.HostGroup.IsEmpty() {
		if _, exists := cluster.HostGroups[r.HostGroup.GetText()]; !exists {
			groupNames := slices.Sorted(maps.Keys(cluster.HostGroups))
			p.ReportFinding(r.HostGroup, "compute cluster %q has no host group %q, so no machine can be placed%s",
				cluster.Path, r.HostGroup, suggest.FormatChoices(r.HostGroup.GetDisplayText(), groupNames))
		}
	}
}

func (r resolver) checkReference(p *rule.Pass, ref vsphere.Reference) {
	if ref.IsScalar() && !ref.IsEmpty() {
		r.checkMatchCount(p, r.resolveReference(ref), ref)
	}
}

// checkMatchCount reports the reference ref unless matches has exactly one object.
func (r resolver) checkMatchCount(p *rule.Pass, matches []*inventory.Object, ref vsphere.Reference) {
	const consequence = ", so the lookup fails"
	switch {
	case len(matches) == 1 || ref.IsEmpty() || !ref.IsInSubtree(p.Resource.GetObject().Root) || isID(ref.GetText()):
	case len(matches) > 1:
		p.ReportFinding(ref.Node, "%s %q is ambiguous on %s"+consequence+"; it matches %s",
			ref.Kind.DisplayName, ref.Node, r.VCenter.Server, suggest.FormatList(inventory.ListPaths(matches)))
	case r.GetObject(ref.GetText()) != nil:
		p.ReportFinding(ref.Node, "%q is a %s on %s and not a %s"+consequence,
			ref.Node, r.GetObject(ref.GetText()).Type, r.VCenter.Server, ref.Kind.DisplayName)
	default:
		p.ReportFinding(ref.Node, "there is no %s %q on %s"+consequence+"%s",
			ref.Kind.DisplayName, ref.Node, r.VCenter.Server, r.formatHint(ref))
	}
}

// formatHint returns a message suffix that suggests an existing object for the unresolved reference ref, or "".
func (r resolver) formatHint(ref vsphere.Reference) string {
	name := ref.GetDisplayText()
	escapedName := strings.NewReplacer("/", "%2f", `\`, "%5c", "%", "%25").Replace(name)
	if escapedName != name && len(r.FindObjectsByName(nil, ref.Kind, escapedName)) > 0 {
		return "; vCenter escapes it as " + suggest.FormatList([]string{escapedName})
	}
	for _, o := range r.ListObjectsByName(path.Base(name)) {
		if slices.Contains(r.FindObjectsByName(nil, ref.Kind, o.GetName()), o) {
			return suggest.Match{Name: o.Path}.FormatHint()
		}
	}
	candidates := r.ListObjects(r.datacenter, ref.Kind)
	if ref.Kind == inventory.Datacenters {
		candidates = r.ListObjects(nil, ref.Kind)
	}
	byName := map[string]*inventory.Object{}
	for _, o := range candidates[:min(len(candidates), suggest.MaxCandidates)] {
		byName[o.GetName()] = o
	}
	match := suggest.FindNearestMatch(path.Base(name), slices.Sorted(maps.Keys(byName)))
	if match.Name != "" && strings.Contains(name, "/") {
		match.Name = byName[match.Name].Path
	}
	return match.FormatHint()
}

func checkZoneTags(p *rule.Pass, r resolver) {
	cluster := r.findCluster()
	for _, tag := range r.ZoneTags {
		var targets []*inventory.Object
		switch {
		case tag.TargetType == vsphere.TypeDatacenter && r.datacenter != nil:
			targets = []*inventory.Object{r.datacenter}
		case tag.TargetType == vsphere.TypeComputeCluster && cluster != nil:
			targets = []*inventory.Object{cluster}
		case tag.TargetType == vsphere.TypeHostGroup && cluster != nil:
			targets = cluster.HostGroups[r.HostGroup.GetText()]
		}
		var untaggedPaths, otherTagNames []string
		for _, target := range targets {
			categoryTags := slices.DeleteFunc(slices.Clone(target.Tags), func(t *inventory.Tag) bool {
				return t.Category != r.FindCategory(tag.Category.Text)
			})
			if names := inventory.ListTagNames(categoryTags); !slices.Contains(names, tag.Name.Text) {
				untaggedPaths = append(untaggedPaths, target.Path)
				otherTagNames = append(otherTagNames, names...)
			}
		}
		if len(untaggedPaths) > 0 {
			p.ReportFinding(tag.Node, "tag %q of category %q is not attached to %s on %s, %s",
				tag.Name.GetRedactedText(), tag.Category.GetRedactedText(), suggest.FormatList(untaggedPaths),
				r.VCenter.Server, r.describeMissingTag(tag, otherTagNames))
		}
	}
}

// describeMissingTag returns the consequence of tag not being attached, and the cause or remedy. otherTagNames are the
// tags of the same category that are attached instead.
func (r resolver) describeMissingTag(tag vsphere.ZoneTag, otherTagNames []string) string {
	const consequence = "so machines there cannot be placed or labelled; "
	switch category := r.FindCategory(tag.Category.Text); {
	case len(otherTagNames) > 0:
		names := slices.Compact(slices.Sorted(slices.Values(otherTagNames)))
		return "so nodes there would be labelled " + suggest.FormatList(names) +
			"; use the same name in the manifest and the vCenter"
	case category == nil:
		return consequence + "there is no such category"
	case r.FindTag(category, tag.Name.Text) == nil:
		return consequence + "there is no such tag"
	}
	return consequence + "attach it"
}
