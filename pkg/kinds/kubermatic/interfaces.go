package kubermatic

import (
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// These interfaces are found by type assertion, so a missing method would otherwise disable checks silently.
var (
	_ model.PlatformReporter          = (*MachineResource)(nil)
	_ model.Upconverter               = (*MachineResource)(nil)
	_ vsphere.MachineProvider         = (*MachineResource)(nil)
	_ vsphere.LookupProvider          = (*MachineResource)(nil)
	_ vsphere.RolloutDetector         = (*MachineResource)(nil)
	_ vsphere.TagAssignmentProvider   = (*MachineResource)(nil)
	_ vsphere.RolloutTemplateProvider = (*MachineResource)(nil)
)
