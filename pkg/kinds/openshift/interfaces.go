package openshift

import (
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// These interfaces are found by type assertion, so a missing method would otherwise disable checks silently.
var (
	_ model.Dependent                 = (*ClusterVersion)(nil)
	_ model.Dependent                 = (*featureGate)(nil)
	_ model.ReleaseProvider           = (*Machine)(nil)
	_ model.ReleaseProvider           = (*MachineSet)(nil)
	_ model.ReleaseProvider           = (*ControlPlaneMachineSet)(nil)
	_ model.ReleaseProvider           = (*Infrastructure)(nil)
	_ model.ReleaseProvider           = (*Ingress)(nil)
	_ rule.ViolationReporter          = (*Infrastructure)(nil)
	_ model.Dependent                 = (*autoscaler)(nil)
	_ machineResource                 = (*ControlPlaneMachineSet)(nil)
	_ machineResource                 = (*Machine)(nil)
	_ machineResource                 = (*MachineSet)(nil)
	_ machineResource                 = (*machineBase)(nil)
	_ model.FixProvider               = (*Ingress)(nil)
	_ vsphere.MachineProvider         = (*ControlPlaneMachineSet)(nil)
	_ vsphere.MachineProvider         = (*Infrastructure)(nil)
	_ vsphere.MachineProvider         = (*Machine)(nil)
	_ vsphere.MachineProvider         = (*MachineSet)(nil)
	_ vsphere.LookupProvider          = (*ControlPlaneMachineSet)(nil)
	_ vsphere.LookupProvider          = (*Infrastructure)(nil)
	_ vsphere.LookupProvider          = (*Machine)(nil)
	_ vsphere.LookupProvider          = (*MachineSet)(nil)
	_ vsphere.LookupProvider          = (*machineBase)(nil)
	_ model.Normalizer                = (*ControlPlaneMachineSet)(nil)
	_ model.Normalizer                = (*Machine)(nil)
	_ model.Normalizer                = (*MachineSet)(nil)
	_ model.Normalizer                = (*machineBase)(nil)
	_ vsphere.TagAssignmentProvider   = (*ControlPlaneMachineSet)(nil)
	_ vsphere.TagAssignmentProvider   = (*Machine)(nil)
	_ vsphere.TagAssignmentProvider   = (*MachineSet)(nil)
	_ vsphere.TagAssignmentProvider   = (*machineBase)(nil)
	_ vsphere.RolloutTemplateProvider = (*ControlPlaneMachineSet)(nil)
	_ vsphere.PlatformProvider        = (*Infrastructure)(nil)
	_ singleton                       = (*Infrastructure)(nil)
	_ singleton                       = (*Ingress)(nil)
)
