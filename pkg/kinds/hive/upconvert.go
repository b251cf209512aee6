package hive

import (
	"cmp"
	"encoding/base64"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// buildInfrastructure returns the infrastructure to which Hive converts the deprecated single-vCenter fields of c.
func (c *cluster) buildInfrastructure(options model.ConvertOptions) *manifest.Value {
	infrastructure := manifest.NewMap()
	for _, field := range vsphere.ListDeprecatedFields(c.vsphereSpec, deprecatedKeys) {
		// Hive also copies a folder that is not a path, but its CRD then rejects the result.
		if !options.RemoveDeprecatedFields && (field.GetKey() != "folder" || isFolderPath(field.GetText())) {
			infrastructure.AddChildren(vsphere.NewField(field).ToValue().SetKey(field.GetKey()))
		}
	}
	platform := c.GetPlatform()
	domain := platform.Domains[0]
	domain.ResourcePool = manifest.Node{} // Hive's deprecated format has no resourcePool.
	infrastructure.AddChildren(
		platform.VCenters[0].ToValue(manifest.NewString(""), manifest.NewString("")).SetKey("vcenters"),
		domain.ToValue(options).SetKey("failureDomains"),
	)
	return infrastructure
}

// buildConvertedValue returns c as the API server stores it after Hive's conversion.
func (c *cluster) buildConvertedValue() *manifest.Value {
	var conversion model.EditSet
	c.upconvertPlatform(&conversion, model.ConvertOptions{})
	return c.GetEditedStoredValue(conversion.Edits)
}

// findUnconvertibleField returns the first deprecated field that is missing or invalid, or the zero Node.
func (c *cluster) findUnconvertibleField() manifest.Node {
	for _, key := range []string{"datacenter", "cluster", "defaultDatastore"} {
		if field := c.vsphereSpec.Get(key); field.GetText() == "" {
			return field
		}
	}
	if folder := c.GetPlatform().Domains[0].Folder; folder.Text != "" && !isFolderPath(folder.Text) {
		return folder.Node
	}
	return manifest.Node{}
}

// upconvertPlatform adds the conversion edits to e, and reports whether they convert the deprecated fields.
func (c *cluster) upconvertPlatform(e *model.EditSet, options model.ConvertOptions) bool {
	if c.GetPlatform() == nil {
		return false
	}
	if !c.isDeprecatedFormat() {
		c.upconvertInfrastructure(e, options)
		return false
	}
	if field := c.findUnconvertibleField(); field.GetDocument() != nil {
		e.AddError(field, "%s is missing or invalid, so Hive's CRD would reject the converted object", field.GetKey())
		return false
	}
	lastField := c.getDeprecatedVCenter()
	for _, field := range vsphere.ListDeprecatedFields(c.vsphereSpec, deprecatedKeys) {
		if lastField.IsBeforeNode(field) {
			lastField = field
		}
	}
	e.AddEdits(manifest.SetValue(c.getInfrastructure(), c.buildInfrastructure(options)).SetPreviousSibling(lastField))
	if options.RemoveDeprecatedFields {
		e.RemoveFields(c.vsphereSpec, deprecatedKeys...)
	}
	return true
}

// upconvertInfrastructure adds to e the edits for an object that already has infrastructure, under either name.
func (c *cluster) upconvertInfrastructure(e *model.EditSet, options model.ConvertOptions) {
	platform := c.GetPlatform()
	if platform.Node.GetKey() == proposedInfrastructureKey {
		e.RemoveFields(c.vsphereSpec, "infrastructure")
		e.AddEdits(manifest.RenameKey(platform.Node, "infrastructure"))
		for _, vCenter := range platform.VCenters {
			for _, field := range []manifest.Node{vCenter.User, vCenter.Password} {
				if !field.IsPresent() {
					e.AddEdits(manifest.SetValue(field, manifest.NewString("")).SetPreviousSibling(vCenter.Server))
				}
			}
		}
		e.AddNote(platform.Node,
			"renamed vSphere to infrastructure; run lint, because the earliest proposal had different fields")
	}
	if options.RemoveDeprecatedFields && len(platform.VCenters) > 0 && len(platform.Domains) > 0 {
		e.RemoveFields(c.vsphereSpec, deprecatedKeys...)
		e.RemoveFields(platform.Node, deprecatedKeys...)
		for i := range platform.Domains {
			platform.Domains[i].ReplaceGeneratedNames(e, options)
		}
	}
}

// linkInstallConfig links the install-config of consumer to e, so that both rename the generated failure domain.
func linkInstallConfig(e *model.EditSet, consumer installconfig.Consumer, options model.ConvertOptions) {
	if options.Name+options.Region+options.Zone == "" {
		return
	}
	if config := findInstallConfig(e.Scope, consumer); config != nil {
		e.LinkedResources = append(e.LinkedResources, config)
	}
}

// UpconvertResource adds to e the edits that convert d to the format that Hive stores.
func (d *Deployment) UpconvertResource(e *model.EditSet, options model.ConvertOptions) {
	if skipOnOldHub(e, d, d.getDeprecatedVCenter(), options) {
		return
	}
	linkInstallConfig(e, d, options)
	isConverted := d.upconvertPlatform(e, options)
	if !isConverted {
		return
	}
	vCenter := d.getDeprecatedVCenter()
	if !options.RemoveDeprecatedFields {
		e.AddNote(vCenter, "the deprecated single-vCenter fields are kept, because they are immutable in an existing "+
			"ClusterDeployment; a hub that predates failure domains rejects the result")
	} else if d.isInstalled() {
		e.AddNote(vCenter, "this cluster is installed, so Hive will reject the removal of the deprecated "+
			"single-vCenter fields unless another hub is adopting it")
	}
	e.AddNote(vCenter, "new MachinePools will clone the template %s-rhcos-%s, which a cluster from an older "+
		"installer does not have; existing MachineSets keep their template",
		d.getInfraID(), cmp.Or(options.Name, vsphere.GeneratedDomain))
}

// UpconvertResource adds to e the edits that convert c to the format that Hive stores.
func (c *ClusterPool) UpconvertResource(e *model.EditSet, options model.ConvertOptions) {
	if skipOnOldHub(e, c, c.getDeprecatedVCenter(), options) {
		return
	}
	linkInstallConfig(e, c, options)
	isConverted := c.upconvertPlatform(e, options)
	switch {
	case !isConverted:
	case options.RemoveDeprecatedFields:
		e.AddNote(c.getDeprecatedVCenter(), "if the ClusterPool exists, removing the deprecated single-vCenter "+
			"fields replaces its unclaimed clusters, one at a time")
	default:
		e.AddNote(c.getDeprecatedVCenter(),
			"the deprecated single-vCenter fields are kept, so that the ClusterPool keeps its unclaimed clusters")
	}
}

// UpconvertResource renames the generated failure domain to options.Name in the zones of m.
func (m *MachinePool) UpconvertResource(e *model.EditSet, options model.ConvertOptions) {
	if options.Name == "" || !m.getZones().HasItem(vsphere.GeneratedDomain) || skipOnOldHub(e, m, m.getZones(), options) {
		return
	}
	d := cmp.Or(m.findDeployment(e.Scope), m.findDeployment(e.Scope.Fleet)) // separate roots may reach one hub
	if d == nil || d.GetPlatform() == nil || d.isDeprecatedFormat() && d.findUnconvertibleField().GetDocument() != nil {
		e.AddError(m.getZones(), "the zone is not renamed, because ClusterDeployment %q is not converted with it",
			m.getDeploymentName())
		return
	}
	e.LinkedResources = append(e.LinkedResources, d)
	for zone := range m.getZones().IterateItems() {
		vsphere.RenameDomain(e, zone, options)
	}
}

// UpconvertResource replaces the deprecated vCenter field with a vCenters list.
func (d *Deprovision) UpconvertResource(e *model.EditSet, options model.ConvertOptions) {
	server, servers := d.getDeprecatedVCenter(), d.vsphereSpec.Get("vCenters")
	if skipOnOldHub(e, d, server, options) {
		return
	}
	if servers.IsEmpty() && !server.IsEmpty() {
		e.AddEdits(manifest.SetValue(servers, manifest.NewList(server.ToValue())).SetPreviousSibling(server))
	}
	e.RemoveFields(d.vsphereSpec, "vCenter")
}

// serversBySecret maps each credentials Secret to the vCenters of the objects that reference it.
var serversBySecret = model.Index[map[*model.Secret][]string]{BuildValue: indexServersBySecret}

func indexServersBySecret(scope *model.Scope) map[*model.Secret][]string {
	index := map[*model.Secret][]string{}
	for _, consumer := range model.ListResources[credentialsConsumer](scope) {
		name, servers := consumer.getCredentialsReference()
		secret, found := model.Secrets.FindResource(scope, consumer, name.GetText())
		for _, server := range servers {
			if found && !slices.Contains(index[secret], server.GetText()) {
				index[secret] = append(index[secret], server.GetText())
			}
		}
	}
	return index
}

// upconvertCredentials replaces the username and password of a credentials Secret with a list that has one entry
// for each vCenter of the objects that reference it.
func upconvertCredentials(e *model.EditSet, resource model.Resource, options model.ConvertOptions) {
	secret, ok := resource.(*model.Secret)
	if !ok || !options.ConvertCredentials {
		return
	}
	servers := serversBySecret.GetValue(e.Scope)[secret]
	if len(servers) == 0 || !secret.GetEntry(credentialsListKey).IsEmpty() {
		return
	}
	if skipOnOldHub(e, secret, secret.GetNameNode(), options) {
		return
	}
	passwordEntry := secret.GetEntry("password")
	username, isUsernameDecoded := secret.GetEntry("username").DecodeContent()
	password, isPasswordDecoded := passwordEntry.DecodeContent()
	if secret.IsSealed || !isUsernameDecoded || !isPasswordDecoded || username == "" || password == "" {
		e.AddError(secret.GetNameNode(), "the Secret has no readable username and password")
		return
	}
	listText := manifest.ConvertList(servers, func(server string) *manifest.Value {
		return manifest.NewMap(
			manifest.NewString(server).SetKey("vCenter"),
			manifest.NewString(username).SetKey("username"),
			manifest.NewString(password).SetKey("password"),
		)
	}).FormatYAML()
	if passwordEntry.IsEncoded {
		listText = base64.StdEncoding.EncodeToString([]byte(listText))
	}
	listNode := passwordEntry.GetParent().Get(credentialsListKey)
	listValue := manifest.NewDerivedString(passwordEntry.Node, listText)
	e.AddEdits(manifest.SetValue(listNode, listValue).SetPreviousSibling(passwordEntry.Node))
	for _, section := range []string{"data", "stringData"} {
		e.RemoveFields(secret.Root.Get(section), "username", "password")
	}
	e.AddNote(secret.GetNameNode(), "the Secret now covers only the vCenters of the objects that were read, "+
		"and requires a Hive version that supports failure domains")
}
