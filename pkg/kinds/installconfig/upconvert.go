package installconfig

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// UpconvertResource replaces deprecated fields as the installer does, without adding defaults.
func (c *Config) UpconvertResource(e *model.EditSet, options model.ConvertOptions) {
	if !options.IsComparison && c.GetUsage(e.Scope) == UsagePatched {
		defer discardTemplateEdits(e, c.Root)
	}
	if version := c.Root.Get("apiVersion"); version.GetText() == "v1beta3" || version.GetText() == "v1beta4" {
		e.AddEdits(manifest.SetValue(version, manifest.NewString("v1")))
	}
	c.upconvertNetworking(e)
	c.upconvertVIPs(e)
	c.upconvertPlacement(e, options)
}

// discardTemplateEdits discards the edits in e, because external patches reference the template's fields by path.
func discardTemplateEdits(e *model.EditSet, root manifest.Node) {
	if len(e.Edits) > 0 {
		e.DiscardEdits()
		e.AddNote(root, "the install-config is unchanged, because its ClusterPool's customizations patch it by path; "+
			"convert the install-config and the customizations together, manually")
	}
}

// moveField removes the field deprecated and writes value under key at its position, unless key is already set.
func moveField(e *model.EditSet, deprecated manifest.Node, key string, value *manifest.Value) {
	if current := deprecated.GetParent().Get(key); current.IsEmpty() && !deprecated.IsEmpty() {
		e.AddEdits(manifest.SetValue(current, value).SetPreviousSibling(deprecated))
	}
	e.RemoveFields(deprecated.GetParent(), deprecated.GetKey())
}

func (c *Config) upconvertNetworking(e *model.EditSet) {
	block := c.Root.Get("networking")
	if deprecated := block.Get("machineCIDR"); deprecated.IsPresent() {
		moveField(e, deprecated, "machineNetwork",
			manifest.NewList(manifest.NewMap(deprecated.ToValue().SetKey("cidr"))))
	}
	if deprecated := block.Get("serviceCIDR"); deprecated.IsPresent() {
		moveField(e, deprecated, "serviceNetwork", manifest.NewList(deprecated.ToValue()))
	}
	for _, rename := range []struct{ oldKey, newKey string }{
		{"type", "networkType"}, {"clusterNetworks", "clusterNetwork"},
	} {
		switch deprecated := block.Get(rename.oldKey); {
		case !deprecated.IsPresent():
		case block.Get(rename.newKey).IsEmpty():
			e.RemoveFields(block, rename.newKey)
			e.AddEdits(manifest.RenameKey(deprecated, rename.newKey))
		default:
			e.RemoveFields(block, rename.oldKey)
		}
	}
	for _, podNetwork := range c.readNetworking().pod {
		if deprecated := podNetwork.entry.Get("hostSubnetLength"); deprecated.IsPresent() &&
			podNetwork.prefix.IsValid() {
			moveField(e, deprecated, "hostPrefix", manifest.NewInt(podNetwork.getHostPrefix()))
		}
	}
}

func (c *Config) upconvertVIPs(e *model.EditSet) {
	for _, key := range DeprecatedVIPKeys {
		deprecated := c.GetPlatform().Node.Get(key)
		isSameAddress := func(vip manifest.Node) bool { return vip.GetText() == deprecated.GetText() }
		switch {
		case deprecated.GetKind() == manifest.Absent:
		case !deprecated.IsEmpty() && !slices.ContainsFunc(ListVIPs(c.GetPlatform().Node, key), isSameAddress):
			e.AddError(deprecated, "%s is not listed in %ss; remove the incorrect value", key, key)
		default:
			moveField(e, deprecated, key+"s", manifest.NewList(deprecated.ToValue()))
		}
	}
}

// isDeprecatedVCenterRequired reports whether c is valid only because the deprecated vCenter field marks its machines
// as user-provisioned.
func (c *Config) isDeprecatedVCenterRequired() bool {
	isIncomplete := func(d vsphere.FailureDomain) bool { return d.ComputeCluster.Text == "" || d.Networks.IsEmpty() }
	return c.GetPlatform().IsUserProvisioned() && slices.ContainsFunc(c.GetPlatform().Domains, isIncomplete)
}

// findConversionProblem returns the node that prevents converting the deprecated single-vCenter fields, and the
// reason. The reason is "" if they can be converted.
func (c *Config) findConversionProblem() (node manifest.Node, reason string) {
	block := c.GetPlatform().Node
	for _, field := range vsphere.ListDeprecatedFields(block, deprecatedPlatformKeys) {
		if !field.IsScalar() {
			return field, field.GetKey() + " is not a string"
		}
	}
	for _, vCenter := range c.GetPlatform().VCenters {
		switch {
		case vCenter.IsGenerated && vCenter.Server.IsEmpty():
			return block, "the deprecated single-vCenter fields specify no vCenter"
		case vCenter.Password.IsEmpty() && !block.Get("password").IsEmpty(), vCenter.User.IsEmpty() &&
			!block.Get("username").IsEmpty():
			return vCenter.Server, "this vCenter has no credentials, and removing the deprecated username and " +
				"password would lose them; move them to this entry"
		}
	}
	if domain := &c.GetPlatform().Domains[0]; domain.IsGenerated && domain.Datacenter.Text == "" {
		return block, "the deprecated single-vCenter fields have no datacenter, so no failure domain can be generated"
	}
	return node, ""
}

func (c *Config) upconvertPlacement(e *model.EditSet, options model.ConvertOptions) {
	block := c.GetPlatform().Node
	keys := slices.Concat(deprecatedVCenterKeys, deprecatedPlacementKeys)
	release := model.ResolveRelease(e.Scope, c, target.OpenShift)
	if release.HasBehavior(target.RequiredFlatFields) && !options.IsComparison {
		if vCenter := block.Get("vCenter"); vCenter.IsPresent() {
			e.AddNote(vCenter, "the single-vCenter fields are unchanged, because %s requires them", release)
		}
		return
	}
	if c.isDeprecatedVCenterRequired() {
		e.AddNote(block.Get("vCenter"), "the deprecated single-vCenter fields are unchanged: without cluster and "+
			"network, the file is valid only while vCenter marks its machines as user-provisioned")
		return
	}
	if node, reason := c.findConversionProblem(); reason != "" {
		if len(vsphere.ListDeprecatedFields(block, keys)) > 0 {
			e.AddError(node, "%s", reason)
		}
		return
	}
	domains := make([]*vsphere.FailureDomain, len(c.GetPlatform().Domains))
	for i, domain := range c.GetPlatform().Domains {
		domains[i] = resolveDomainPaths(e, domain, options.Inventory)
		if domains[i] == nil {
			return
		}
	}
	if vCenter := &c.GetPlatform().VCenters[0]; vCenter.IsGenerated {
		value := vCenter.ToValue(vsphere.NewField(vCenter.User).ToValue(), vsphere.NewField(vCenter.Password).ToValue())
		e.AddEdits(manifest.SetValue(block.Get("vcenters"), value).SetPreviousSibling(vCenter.Server))
	}
	for _, domain := range domains {
		c.upconvertDomain(e, domain, options)
	}
	ignored := vsphere.ListDeprecatedFields(block, deprecatedPlacementKeys[1:])
	if len(ignored) > 0 && !c.GetPlatform().Domains[0].IsGenerated {
		e.AddNote(ignored[0], "removed deprecated placement fields that the installer ignored, as no failure domain "+
			"inherits from them")
	}
	e.RemoveFields(block, keys...)
}

func (c *Config) upconvertDomain(e *model.EditSet, d *vsphere.FailureDomain, options model.ConvertOptions) {
	if d.IsGenerated {
		previousSibling := d.Datacenter.Node
		vCenter := c.GetPlatform().VCenters[0]
		if vCenter.IsGenerated && previousSibling.IsBeforeNode(vCenter.Server) {
			previousSibling = vCenter.Server
		}
		domains := c.GetPlatform().Node.Get("failureDomains")
		e.AddEdits(manifest.SetValue(domains, d.ToValue(options)).SetPreviousSibling(previousSibling))
		pathWarning := "; names without a path are assumed to be directly below their datacenter; pass --inventory " +
			"to resolve them"
		if options.Inventory != nil {
			pathWarning = ""
		}
		e.AddNote(d.Datacenter.Node, "the install-config now requires OpenShift 4.13 or later%s", pathWarning)
	} else {
		for _, field := range []vsphere.Field{d.Server, d.Datacenter, d.ComputeCluster, d.Datastore, d.Folder} {
			if field.Text != field.GetText() {
				e.AddEdits(manifest.SetValue(field.Node, field.ToValue()).SetPreviousSibling(d.Zone.Node))
			}
		}
		d.ReplaceGeneratedNames(e, options)
	}
	if d.Name.Text != vsphere.GeneratedDomain {
		return
	}
	for _, pool := range append(c.listPools(), c.GetPlatform().Node.Get("defaultMachinePlatform")) {
		for zone := range pool.Get("zones").ApplyFallback(pool.Get("platform", "vsphere", "zones")).IterateItems() {
			vsphere.RenameDomain(e, zone, options)
		}
	}
	for host := range c.GetPlatform().Node.Get("hosts").IterateItems() {
		vsphere.RenameDomain(e, host.Get("failureDomain"), options)
	}
}
