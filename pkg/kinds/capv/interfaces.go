package capv

import (
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// These interfaces are found by type assertion, so a missing method would otherwise disable checks silently.
var (
	_ model.PlatformReporter        = (*Consumer)(nil)
	_ model.PlatformReporter        = (*WorkloadCluster)(nil)
	_ model.Upconverter             = (*Cluster)(nil)
	_ model.Upconverter             = (*FailureDomain)(nil)
	_ model.Upconverter             = (*Machine)(nil)
	_ model.Upconverter             = (*Template)(nil)
	_ model.Upconverter             = (*DeploymentZone)(nil)
	_ model.Upconverter             = (*providerObject)(nil)
	_ model.Upconverter             = (*vmBase)(nil)
	_ vsphere.MachineProvider       = (*Cluster)(nil)
	_ vsphere.MachineProvider       = (*Consumer)(nil)
	_ vsphere.LookupProvider        = (*FailureDomain)(nil)
	_ vsphere.LookupProvider        = (*Machine)(nil)
	_ vsphere.LookupProvider        = (*Template)(nil)
	_ vsphere.LookupProvider        = (*DeploymentZone)(nil)
	_ vsphere.LookupProvider        = (*vmBase)(nil)
	_ model.Normalizer              = (*Machine)(nil)
	_ model.Normalizer              = (*DeploymentZone)(nil)
	_ vsphere.TagAssignmentProvider = (*Machine)(nil)
	_ vsphere.TagAssignmentProvider = (*Template)(nil)
	_ vsphere.TagAssignmentProvider = (*vmBase)(nil)
	_ providerResource              = (*Cluster)(nil)
	_ providerResource              = (*FailureDomain)(nil)
	_ providerResource              = (*Machine)(nil)
	_ providerResource              = (*Template)(nil)
	_ providerResource              = (*DeploymentZone)(nil)
	_ providerResource              = (*providerObject)(nil)
	_ providerResource              = (*vmBase)(nil)
	_ vmResource                    = (*Machine)(nil)
	_ vmResource                    = (*Template)(nil)
	_ vmResource                    = (*vmBase)(nil)
	_ zoneReferrer                  = (*Consumer)(nil)
	_ zoneReferrer                  = (*DeploymentZone)(nil)
)
