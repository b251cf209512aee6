package openshift

import (
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// ClusterVersion is the release that a cluster runs, and the one to which it updates.
type ClusterVersion struct{ *model.Object }

// featureGate is a FeatureGate.
type featureGate struct{ *model.Object }

var (
	clusterVersionIndex = model.NewNameIndex[*ClusterVersion]()
	featureGateIndex    = model.NewNameIndex[*featureGate]()
)

// IsDependent reports whether scope has a vSphere object that the release validates.
func (*ClusterVersion) IsDependent(scope *model.Scope) bool {
	return hasClusterObjectIndex.GetValue(scope)
}

// IsDependent reports whether scope has a vSphere object that the feature set validates.
func (*featureGate) IsDependent(scope *model.Scope) bool {
	return hasClusterObjectIndex.GetValue(scope)
}

var hasClusterObjectIndex = model.Index[bool]{BuildValue: func(scope *model.Scope) bool {
	return slices.ContainsFunc(scope.Resources, func(resource model.Resource) bool {
		_, isInCluster := resource.(model.ClusterIDProvider)
		return isInCluster && model.IsVSphereResource(resource)
	})
}}

// getDesiredRelease returns the release in the spec of v, and the field that states it.
func (v *ClusterVersion) getDesiredRelease() (target.Release, manifest.Node) {
	source := "the ClusterVersion in " + v.Root.GetPosition().File
	if version := v.GetSpec("desiredUpdate", "version"); !version.IsEmpty() {
		return target.ParseOpenShiftRelease(version.GetText(), source), version
	}
	image := v.GetSpec("desiredUpdate", "image")
	return target.ParseReleaseImage(image.GetText(), source), image
}

// getReportedRelease returns the release that the cluster runs or is applying, which only an export has.
func (v *ClusterVersion) getReportedRelease() target.Release {
	return target.ParseOpenShiftRelease(v.Root.Get("status", "desired", "version").GetText(), "the status of the ClusterVersion")
}

// getTargetRelease returns the release that the cluster has once v is reconciled.
func (v *ClusterVersion) getTargetRelease() target.Release {
	if release, _ := v.getDesiredRelease(); release.IsKnown() {
		return release
	}
	return v.getReportedRelease()
}

// InferRelease returns the release of the cluster that m belongs to.
func (m *machineBase) InferRelease(scope *model.Scope) target.Release { return inferRelease(scope, m) }

// InferRelease returns the release of the cluster that i belongs to.
func (i *Infrastructure) InferRelease(scope *model.Scope) target.Release {
	return inferRelease(scope, i)
}

// InferRelease returns the release of the cluster that i belongs to.
func (i *Ingress) InferRelease(scope *model.Scope) target.Release { return inferRelease(scope, i) }

// inferRelease returns the release of the cluster that contains resource: from its ClusterVersion, or else from the
// hub object that delivers resource.
func inferRelease(scope *model.Scope, resource model.Resource) target.Release {
	release := findHubRelease(scope, resource)
	v, hasVersion := clusterVersionIndex.FindInNamespace(scope, resource, "", "version")
	hasOwnVersion := hasVersion && isSameCluster(scope, v, resource)
	switch {
	case hasOwnVersion:
		release = v.AmendRelease(release)
	case hasVersion && !release.IsKnown():
		release = v.AmendRelease(release).CapCertainty(target.Hint)
	}
	// The directory of a ClusterVersion delimits its cluster among the plain files.
	mayApply := func(setting model.Resource) bool {
		return !hasOwnVersion || isSameCluster(scope, v, setting) || isSameCluster(scope, setting, v)
	}
	if gate, found := featureGateIndex.FindInNamespace(scope, resource, "", "cluster"); found && mayApply(gate) {
		return gate.AmendRelease(release)
	}
	if config, found := model.FindNearestResource(plainConfigIndex.GetValue(scope), resource); found && mayApply(config) {
		release.FeatureSet = config.GetFeatureSet()
	}
	return release
}

// AmendRelease implements [model.ReleaseSetting].
func (v *ClusterVersion) AmendRelease(release target.Release) target.Release {
	stated := v.getTargetRelease()
	if release.IsPinned || !stated.IsKnown() {
		return release
	}
	stated.FeatureSet = release.FeatureSet
	return stated
}

// AmendRelease implements [model.ReleaseSetting].
func (g *featureGate) AmendRelease(release target.Release) target.Release {
	release.FeatureSet = target.FeatureSet{
		Name: g.GetSpec("featureSet").GetText(), EnabledGates: g.GetSpec("customNoUpgrade", "enabled").GetStrings(),
	}
	return release
}

// isSameCluster reports whether setting certainly belongs to the cluster of resource. The plain files may be those of
// several clusters, so there setting must be in the directory of resource or above it.
func isSameCluster(scope *model.Scope, setting, resource model.Resource) bool {
	directory, _ := path.Split(setting.GetObject().GetFileName())
	return scope.IsLive || scope.ID != model.ScopeID{} || strings.HasPrefix(resource.GetObject().GetFileName(), directory)
}

// plainConfigIndex has the install-configs that are not in a Secret.
var plainConfigIndex = model.Index[[]*installconfig.Config]{BuildValue: func(scope *model.Scope) []*installconfig.Config {
	return slices.DeleteFunc(model.ListResources[*installconfig.Config](scope), (*installconfig.Config).IsManagedByHive)
}}

var hubClusterIndex = model.NewNameIndex[model.ClusterReleaseProvider]()

// findHubRelease returns the oldest release of the clusters to which a SyncSet delivers resource.
func findHubRelease(scope *model.Scope, resource model.Resource) (oldest target.Release) {
	wrapper := resource.GetObject().Wrapper
	if wrapper == nil || scope.Fleet == nil {
		return oldest
	}
	for _, name := range model.ListSyncedClusters(resource) {
		var release target.Release
		if cluster, found := hubClusterIndex.FindResource(scope.Fleet, wrapper, name); found {
			release = cluster.GetRunningRelease(scope.Fleet)
		} else {
			release = model.ApplySyncedSettings(scope.Fleet, wrapper.GetObject().Namespace, name, release)
		}
		if !oldest.IsKnown() || release.IsKnown() && release.Version.IsOlder(oldest.Version) {
			oldest = release
		}
	}
	return oldest
}

// ReportViolation reports v. Only recent CRDs reject an empty list of vCenters.
func (i *Infrastructure) ReportViolation(p *rule.Pass, v schema.Violation) {
	vCenters := i.getVSphereSpec().Get("vcenters")
	if v.Class == schema.InvalidValue && v.Node.IsSameNode(vCenters) && vCenters.IsEmpty() && !i.Definition.IsSupplied {
		p.ReportReleaseViolation(v, target.ValidatedVCenterList)
	} else {
		p.ReportViolation(v)
	}
}
