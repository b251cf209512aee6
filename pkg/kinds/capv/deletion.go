package capv

import (
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// WorkloadCluster is a Cluster API Cluster. Only its removal and its networks are checked.
type WorkloadCluster struct{ *model.Object }

// IsVSphere reports whether the infrastructure reference or the topology of c names vSphere.
func (c *WorkloadCluster) IsVSphere() bool {
	return model.HasVSphereWord(c.GetSpec().ToValue().FormatYAML())
}

var deletionImpactChecks = []rule.Check{
	rule.CheckDeletion(func(p *rule.Pass, c *WorkloadCluster) {
		isOtherProvider := c.GetSpec("infrastructureRef").IsPresent() && !c.IsVSphere()
		if !isOtherProvider {
			p.ReportImpact(finding.EffectDestroy, "the cluster is destroyed, with all its machines")
		}
	}),
	rule.CheckDeletion(func(p *rule.Pass, _ *Machine) { p.ReportImpact(finding.EffectDelete, "its VM is destroyed") }),
}
