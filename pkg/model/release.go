package model

import "github.com/kubectl-vzone/vzone/pkg/target"

// ReleaseProvider is a resource whose OpenShift release the files may state.
type ReleaseProvider interface {
	Resource
	// InferRelease returns the release by which the resource is validated. It may have a feature set and no version.
	InferRelease(*Scope) target.Release
}

// ResolveRelease returns the release of component that validates resource: that of a flag or the configuration, and
// otherwise that of the files. A nil scope gives an unknown release.
func ResolveRelease(scope *Scope, resource Resource, component target.Component) target.Release {
	release := target.Release{Component: component}
	if scope == nil {
		return release
	}
	if provider, ok := resource.(ReleaseProvider); ok && component == target.OpenShift {
		release = provider.InferRelease(scope)
	}
	pins := scope.PinsByObject[resource.GetObject()]
	if pins == nil && !release.IsPinned { // the pin of the resource's cluster is at least as specific as scope.Pins
		pins = scope.Pins
	}
	if pins == nil || !pins[component].IsKnown() {
		return release
	}
	pinned := pins[component]
	pinned.FeatureSet = release.FeatureSet
	return pinned
}

// ClusterReleaseProvider is a resource of a hub that represents another cluster.
type ClusterReleaseProvider interface {
	Resource
	// GetRunningRelease returns the release that validates the objects in that cluster.
	GetRunningRelease(*Scope) target.Release
}

// ReleaseSetting is an object in a cluster that states its version or its feature set.
type ReleaseSetting interface {
	Resource
	// AmendRelease returns release with what the object states.
	AmendRelease(release target.Release) target.Release
}

// ApplySyncedSettings returns release as amended by what the SyncSets of fleet deliver to the cluster name in namespace.
func ApplySyncedSettings(fleet *Scope, namespace, name string, release target.Release) target.Release {
	for _, setting := range syncedSettingIndex.GetValue(fleet)[namespacedName{namespace, name}] {
		release = setting.AmendRelease(release)
	}
	return release
}

var syncedSettingIndex = Index[map[namespacedName][]ReleaseSetting]{BuildValue: indexSyncedSettings}

func indexSyncedSettings(fleet *Scope) map[namespacedName][]ReleaseSetting {
	settings := map[namespacedName][]ReleaseSetting{}
	for _, setting := range ListResources[ReleaseSetting](fleet) {
		for _, name := range ListSyncedClusters(setting) {
			key := namespacedName{setting.GetObject().Wrapper.GetObject().Namespace, name}
			settings[key] = append(settings[key], setting)
		}
	}
	return settings
}

// ListSyncedClusters returns the names of the clusters to which a SyncSet delivers resource.
func ListSyncedClusters(resource Resource) (names []string) {
	if wrapper := resource.GetObject().Wrapper; wrapper != nil {
		for reference := range wrapper.GetObject().GetSpec("clusterDeploymentRefs").IterateItems() {
			names = append(names, reference.Get("name").GetText())
		}
	}
	return names
}
