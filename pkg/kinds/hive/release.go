package hive

import (
	"cmp"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// ReleaseSample is Sample with a ClusterImageSet that gives its release.
var ReleaseSample = strings.Replace(Sample, "  provisioning:\n", "  provisioning:\n    imageSetRef: {name: stable}\n", 1) + `---
apiVersion: hive.openshift.io/v1
kind: ClusterImageSet
metadata:
  name: stable
spec:
  releaseImage: registry.example.com/ocp-release:4.17.9-x86_64
`

// imageSet is a ClusterImageSet.
type imageSet struct{ *model.Object }

var imageSetIndex = model.NewNameIndex[*imageSet]()

// IsDependent reports whether a cluster on vSphere references s.
func (s *imageSet) IsDependent(scope *model.Scope) bool {
	return usedImageSetIndex.GetValue(scope.Fleet)[s.Name]
}

var usedImageSetIndex = model.Index[map[string]bool]{BuildValue: func(scope *model.Scope) map[string]bool {
	isUsed := map[string]bool{}
	for _, resource := range model.ListResources[clusterResource](scope) {
		if c := resource.getCluster(); c.IsVSphere() {
			reference := c.GetSpec("provisioning", "imageSetRef").ApplyFallback(c.GetSpec("imageSetRef"))
			isUsed[reference.Get("name").GetText()] = true
		}
	}
	return isUsed
}}

// resolveImageSet returns the release of the ClusterImageSet name, which is often in another root than referrer.
func resolveImageSet(scope *model.Scope, referrer model.Resource, name manifest.Node) target.Release {
	if name.IsEmpty() {
		return target.Release{}
	}
	set, found := imageSetIndex.FindInNamespace(scope, referrer, "", name.GetText())
	if !found && scope.Fleet != nil {
		set, found = imageSetIndex.FindInNamespace(scope.Fleet, referrer, "", name.GetText())
	}
	source := "ClusterImageSet " + manifest.RedactText(name.GetText())
	if found {
		if release := target.ParseReleaseImage(set.GetSpec("releaseImage").GetText(), source); release.IsKnown() {
			return release
		}
	}
	return target.ParseReleaseName(name.GetText(), "the name of "+source)
}

// InferRelease returns the release that installs d.
func (d *Deployment) InferRelease(scope *model.Scope) (release target.Release) {
	provisioning := d.GetSpec("provisioning")
	if image := provisioning.Get("releaseImage"); image.IsEmpty() {
		release = resolveImageSet(scope, d, provisioning.Get("imageSetRef", "name"))
	} else {
		release = target.ParseReleaseImage(image.GetText(), "the release image of "+d.GetSubject().String())
	}
	if status := d.Root.Get("status"); status.IsPresent() && !release.IsExact() {
		source := "the status of " + d.GetSubject().String()
		if installed := target.ParseOpenShiftRelease(status.Get("installVersion").GetText(), source); installed.IsKnown() {
			return installed
		}
	}
	return release
}

// versionLabels are those to which Hive copies the version of a running cluster, most precise first.
var versionLabels = []string{Group + "/version", Group + "/version-major-minor-patch", Group + "/version-major-minor"}

func (d *Deployment) readVersionLabel() target.Release {
	labels := d.GetLabels()
	for i := 0; i < len(versionLabels) && !labels.IsEmpty(); i++ {
		if label := labels.Get(versionLabels[i]); label.GetKind() == manifest.String {
			return target.ParseOpenShiftRelease(label.GetText(), "the label "+versionLabels[i])
		}
	}
	return target.Release{}
}

// GetRunningRelease returns the release of the cluster d. Unless it is pinned or synced, it may have a later one.
func (d *Deployment) GetRunningRelease(scope *model.Scope) target.Release {
	release := model.ResolveRelease(scope, d, target.OpenShift)
	if labeled := d.readVersionLabel(); labeled.IsKnown() && !release.IsPinned {
		release = labeled
	}
	if config := findInstallConfig(scope, d); config != nil {
		release.FeatureSet = config.GetFeatureSet()
	}
	return model.ApplySyncedSettings(cmp.Or(scope.Fleet, scope), d.Namespace, d.Name, release.CapCertainty(target.LowerBound))
}

// getInstallRelease returns the release that named the template and the first machines of d. A pin may be that of
// a later upgrade, so it counts only for a cluster that is not installed, or whose files state no release.
func (d *Deployment) getInstallRelease(scope *model.Scope) target.Release {
	if d.isInstalled() {
		if release := d.InferRelease(scope); release.IsExact() {
			return release
		}
	}
	return model.ResolveRelease(scope, d, target.OpenShift)
}

// InferRelease returns the release that installs the clusters of c.
func (c *ClusterPool) InferRelease(scope *model.Scope) target.Release {
	return resolveImageSet(scope, c, c.GetSpec("imageSetRef", "name"))
}

// InferRelease returns the release of the cluster that receives the MachineSets of m.
func (m *MachinePool) InferRelease(scope *model.Scope) target.Release {
	return runningReleaseIndex.GetValue(scope)[m.findDeployment(scope)]
}

// runningReleaseIndex has the result of GetRunningRelease, which all pools of a cluster share.
var runningReleaseIndex = model.Index[map[*Deployment]target.Release]{BuildValue: indexRunningReleases}

func indexRunningReleases(scope *model.Scope) map[*Deployment]target.Release {
	deployments := model.ListResources[*Deployment](scope)
	releases := make(map[*Deployment]target.Release, len(deployments))
	for _, d := range deployments {
		releases[d] = d.GetRunningRelease(scope)
	}
	return releases
}

// getZonalSupport returns whether the hub of resource has failure domains, and its release.
func getZonalSupport(scope *model.Scope, resource model.Resource) (target.Support, target.Release) {
	release := model.ResolveRelease(scope, resource, target.MCE)
	return target.HiveFailureDomains.GetSupport(release), release
}

// skipOnOldHub reports whether the hub of resource may not have failure domains. It then notes that n is not converted.
func skipOnOldHub(e *model.EditSet, resource model.Resource, n manifest.Node, options model.ConvertOptions) bool {
	support, release := getZonalSupport(e.Scope, resource)
	if support == target.Supported || options.IsComparison {
		return false
	}
	if n.IsPresent() {
		e.AddNote(n, "not converted to the zonal format for %s, because %s",
			release, target.HiveFailureDomains.DescribeRemedy(release))
	}
	return true
}
