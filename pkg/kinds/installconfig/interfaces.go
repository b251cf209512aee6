package installconfig

import (
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

// These interfaces are found by type assertion, so a missing method would otherwise disable checks silently.
var (
	_ model.PlatformReporter        = (*Config)(nil)
	_ model.ReleaseProvider         = (*Config)(nil)
	_ rule.ViolationReporter        = (*Config)(nil)
	_ model.Upconverter             = (*Config)(nil)
	_ model.SeverityDowngrader      = (*Config)(nil)
	_ model.ClusterNameProvider     = (*Config)(nil)
	_ vsphere.MachineProvider       = (*Config)(nil)
	_ vsphere.LookupProvider        = (*Config)(nil)
	_ model.Normalizer              = (*Config)(nil)
	_ vsphere.TagAssignmentProvider = (*Config)(nil)
	_ vsphere.PlatformProvider      = (*Config)(nil)
)
