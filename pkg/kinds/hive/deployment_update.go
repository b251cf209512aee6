package hive

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// mutableSpecKeys are the ClusterDeployment spec fields that may change. x-vzone-change in schema.yaml must agree.
var mutableSpecKeys = []string{
	"certificateBundles", "clusterMetadata", "controlPlaneConfig", "ingress", "installed", "preserveOnDelete",
	"clusterPoolRef", "powerState", "hibernateAfter", "installAttemptsLimit",
}

// isDestroyedOnDeletion reports whether Hive deprovisions the cluster when d is deleted.
func (d *Deployment) isDestroyedOnDeletion() bool {
	return !d.GetSpec("preserveOnDelete").IsTrue() && !d.GetSpec("clusterInstallRef").IsPresent() &&
		!d.GetSpec("platform", "none").IsPresent()
}

func checkDeploymentDeletion(p *rule.Pass, d *Deployment) {
	if d.isDestroyedOnDeletion() {
		p.ReportFinding(d.GetNameNode(),
			"ClusterDeployment %q is removed, so Hive will DESTROY the cluster with all its VMs and volumes%s; "+
				"to keep it, merge preserveOnDelete: true first", d.GetNameNode(), d.formatInstallCondition())
	}
}

// formatInstallCondition returns a conditional clause for a message, or "" if d has clusterMetadata.
func (d *Deployment) formatInstallCondition() string {
	if d.GetSpec("clusterMetadata").IsPresent() {
		return ""
	}
	return " if it has been installed"
}

func isInfrastructureAdded(before, after *Deployment) bool {
	return before.vsphereSpec.IsPresent() && !before.getInfrastructure().IsPresent() &&
		after.getInfrastructure().IsPresent()
}

func isDeprecatedVCenterRemoved(before, after *Deployment) bool {
	return !before.vsphereSpec.Get("vCenter").IsEmpty() && after.vsphereSpec.Get("vCenter").IsEmpty() &&
		after.getInfrastructure().IsPresent()
}

// checkDeploymentUpdate reports the changes that the webhook rejects. It deletes the fields that may change, or that
// it has already reported, from the stored values before it compares them.
func checkDeploymentUpdate(p *rule.Pass, before, after *Deployment) {
	if before.GetSpec().Equal(after.GetSpec()) {
		return
	}
	checkIrreversibleFields(p, before, after)
	oldValue, newValue := before.GetStoredValue(), after.GetStoredValue()
	storedValues := []*manifest.Value{oldValue, newValue}
	switch {
	case isInfrastructureAdded(before, after):
		for _, value := range storedValues {
			value.Get("spec", "platform").DeleteFields("vsphere")
		}
	case isDeprecatedVCenterRemoved(before, after):
		p.ReportFinding(after.vsphereSpec.Get("vCenter"), "the deprecated single-vCenter fields are removed, but "+
			"they became immutable when infrastructure was added%s; keep them", p.FormatRejection(webhookName))
		for _, value := range storedValues {
			value.Get("spec", "platform", "vsphere").DeleteFields(deprecatedKeys...)
			value.Get("spec", "platform", "vsphere", "infrastructure").DeleteFields(deprecatedKeys...)
		}
	}
	for _, key := range after.GetBuiltinSchema().GetChild("spec").ListPropertyNames() {
		if !slices.Contains(mutableSpecKeys, key) {
			p.ReportImmutableChanges(oldValue, newValue, webhookName, "", "spec", key)
		}
	}
	if before.isInstalled() && after.GetSpec("clusterMetadata").IsPresent() {
		checkClusterMetadataUpdate(p, oldValue, newValue)
	}
	checkPoolReferenceUpdate(p, oldValue, newValue)
}

// checkClusterMetadataUpdate allows only adding platform and setting metadataJSONSecretRef. It modifies both values.
func checkClusterMetadataUpdate(p *rule.Pass, oldValue, newValue *manifest.Value) {
	oldMetadata, newMetadata := oldValue.Get("spec", "clusterMetadata"), newValue.Get("spec", "clusterMetadata")
	oldMetadata.DeleteFields("metadataJSONSecretRef")
	newMetadata.DeleteFields("metadataJSONSecretRef")
	if oldValue.Get("spec", "clusterMetadata", "platform") == nil {
		newMetadata.DeleteFields("platform")
	}
	p.ReportImmutableChanges(oldValue, newValue, webhookName, "", "spec", "clusterMetadata")
}

// checkPoolReferenceUpdate allows only adding claimName and changing claimedTimestamp. It modifies both values.
func checkPoolReferenceUpdate(p *rule.Pass, oldValue, newValue *manifest.Value) {
	oldReference, newReference := oldValue.Get("spec", "clusterPoolRef"), newValue.Get("spec", "clusterPoolRef")
	if oldValue.Get("spec", "clusterPoolRef", "claimName") == nil {
		newReference.DeleteFields("claimName")
	}
	oldReference.DeleteFields("claimedTimestamp")
	newReference.DeleteFields("claimedTimestamp")
	p.ReportImmutableChanges(oldValue, newValue, webhookName, "", "spec", "clusterPoolRef")
}

func checkIrreversibleFields(p *rule.Pass, before, after *Deployment) {
	switch {
	case before.isInstalled() && !after.isInstalled():
		p.ReportFinding(after.GetSpec("installed"),
			"installed cannot change from true to false%s", p.FormatRejection(webhookName))
	case after.isInstalled() && !after.GetSpec("clusterMetadata").IsPresent():
		p.ReportFinding(after.GetSpec("clusterMetadata"),
			"an installed cluster requires clusterMetadata%s", p.FormatRejection(webhookName))
	}
	if !before.GetSpec("ingress").IsEmpty() && after.GetSpec("ingress").IsEmpty() {
		p.ReportFinding(after.GetSpec("ingress"), "ingress cannot be emptied%s", p.FormatRejection(webhookName))
	}
}

// checkManualConversion reports an infrastructure added in after that differs from Hive's conversion of before.
func checkManualConversion(p *rule.Pass, before, after *Deployment) {
	// A live object with no infrastructure is not converted yet, so the webhook still accepts any vSphere change.
	if !isInfrastructureAdded(before, after) || p.IsLive {
		return
	}
	const messageSuffix = " if the object exists: Hive has already converted it, and its platform is immutable; " +
		"`kubectl vzone upconvert` writes the stored format"
	convertedValue := before.buildConvertedValue()
	differences := p.ListDifferences(convertedValue, after.GetStoredValue(), "spec", "platform", "vsphere")
	switch {
	case len(differences) == 0:
	case after.vsphereSpec.Get("vCenter").IsEmpty():
		p.ReportFinding(after.getInfrastructure(),
			"the deprecated single-vCenter fields are removed, so the update is rejected"+messageSuffix)
	default:
		p.ReportFinding(after.getInfrastructure(),
			"this differs from what Hive stores (%s), so the update may be rejected"+messageSuffix,
			rule.DescribeDifference(differences[0])).AddRelated(differences[0].Node, "the first difference")
	}
}
