package openshift

import "github.com/kubectl-vzone/vzone/pkg/model"

var (
	_ model.PlatformReporter  = (*Infrastructure)(nil)
	_ model.PlatformReporter  = (*MachineSet)(nil)
	_ model.ClusterIDProvider = (*Infrastructure)(nil)
	_ model.ClusterIDProvider = (*MachineSet)(nil)
)

// IsVSphere reports whether i names no other platform.
func (i *Infrastructure) IsVSphere() bool {
	platformType := i.GetSpec("platformSpec", "type").GetText()
	return i.platform != nil || platformType == "VSphere" || platformType == ""
}

// GetClusterID returns the infrastructure name of the status, or else that of the cluster's first MachineSet.
func (i *Infrastructure) GetClusterID(scope *model.Scope) string {
	if infraID := i.getInfraID(); !infraID.IsEmpty() {
		return infraID.GetRedactedText()
	}
	return infraIDIndex.GetValue(scope)[i]
}

// GetClusterID returns the cluster label of the machines.
func (m *machineBase) GetClusterID(*model.Scope) string { return m.getInfraID().GetRedactedText() }

var infraIDIndex = model.Index[map[*Infrastructure]string]{BuildValue: indexInfraIDs}

func indexInfraIDs(scope *model.Scope) map[*Infrastructure]string {
	infraIDs := map[*Infrastructure]string{}
	for _, m := range model.ListResources[machineResource](scope) {
		if infrastructure := FindInfrastructure(scope, m); infraIDs[infrastructure] == "" {
			infraIDs[infrastructure] = m.getBase().GetClusterID(scope)
		}
	}
	return infraIDs
}
