package vsphere

import (
	"cmp"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// RenameDomain sets reference to options.Name if it refers to the generated failure domain.
func RenameDomain(e *model.EditSet, reference manifest.Node, options model.ConvertOptions) {
	if options.Name != "" && reference.GetText() == GeneratedDomain {
		e.AddEdits(manifest.SetValue(reference, manifest.NewString(options.Name)))
	}
}

// ToValue returns a vcenters list that contains the generated vCenter v, with user and password.
func (v *VCenter) ToValue(user, password *manifest.Value) *manifest.Value {
	const httpsPort = 443
	return manifest.NewList(manifest.NewMap(
		NewField(v.Server).ToValue().SetKey("server"),
		manifest.NewInt(httpsPort).SetKey("port"),
		user.SetKey("user"),
		password.SetKey("password"),
		manifest.ConvertList(v.Datacenters, Field.ToValue).SetKey("datacenters"),
	))
}

// ToValue returns a failureDomains list that contains the generated failure domain d.
func (d *FailureDomain) ToValue(options model.ConvertOptions) *manifest.Value {
	return manifest.NewList(manifest.NewMap(
		manifest.NewString(cmp.Or(options.Name, GeneratedDomain)).SetKey("name"),
		manifest.NewString(cmp.Or(options.Region, GeneratedRegion)).SetKey("region"),
		manifest.NewString(cmp.Or(options.Zone, GeneratedZone)).SetKey("zone"),
		d.Server.ToValue().SetKey("server"),
		manifest.NewMap(
			d.Datacenter.ToValue().SetKey("datacenter"),
			d.ComputeCluster.ToValue().SetKey("computeCluster"),
			manifest.NewList(manifest.NewDerivedString(d.Networks, d.Networks.GetText())).SetKey("networks"),
			d.Datastore.ToValue().SetKey("datastore"),
			NewField(d.ResourcePool).ToValue().SetKey("resourcePool"),
			d.Folder.ToValue().SetKey("folder"),
		).SetKey("topology"),
	))
}

// ReplaceGeneratedNames replaces the generated names that an earlier conversion wrote to d with those in options.
func (d *FailureDomain) ReplaceGeneratedNames(e *model.EditSet, options model.ConvertOptions) {
	for _, name := range []struct {
		Field
		generatedName, requestedName string
	}{
		{d.Name, GeneratedDomain, options.Name},
		{d.Region, GeneratedRegion, options.Region},
		{d.Zone, GeneratedZone, options.Zone},
	} {
		if name.Text == name.generatedName && name.requestedName != "" {
			e.AddEdits(manifest.SetValue(name.Node, manifest.NewString(name.requestedName)))
		}
	}
}
