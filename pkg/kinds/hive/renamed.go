package hive

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// sourceIdentity is the kind of an object and its name in the source file, before rendering.
type sourceIdentity struct{ kind, name string }

// renamedObjects indexes the Secrets and ClusterDeployments whose rendered name differs from their source name.
var renamedObjects = model.Index[map[sourceIdentity]*model.Object]{BuildValue: indexRenamedObjects}

func indexRenamedObjects(scope *model.Scope) map[sourceIdentity]*model.Object {
	objects := map[sourceIdentity]*model.Object{}
	for _, resource := range scope.Resources {
		var kind string
		switch resource.(type) {
		case *model.Secret:
			kind = "Secret"
		case *Deployment:
			kind = "ClusterDeployment"
		default:
			continue
		}
		o := resource.GetObject()
		if sourceName := o.GetNameNode().GetSourceNode().GetText(); sourceName != o.GetNameNode().GetText() {
			objects[sourceIdentity{kind, sourceName}] = o
		}
	}
	return objects
}

// findRenamedObject returns the object of kind that rendering renamed from sourceName, or nil.
func findRenamedObject(scope *model.Scope, kind string, sourceName manifest.Node) *model.Object {
	return renamedObjects.GetValue(scope)[sourceIdentity{kind, sourceName.GetText()}]
}

func checkStaleReferences(p *rule.Pass, resource model.Resource) {
	o := resource.GetObject()
	if o.Root.GetDocument().File.ResolveOrigin == nil || o.ServedVersion == nil || o.Type.Group != Group {
		return
	}
	reportStaleReferences(p, o.Namespace, o.GetSpec())
}

// reportStaleReferences reports each reference in the subtree n that uses the source name of a renamed object.
func reportStaleReferences(p *rule.Pass, namespace string, n manifest.Node) {
	name := n.Get("name")
	kind := "Secret"
	isUnresolved := false
	switch {
	case n.GetKey() == "clusterDeploymentRef":
		kind = "ClusterDeployment"
		isUnresolved = !deploymentIndex.HasResource(p.Scope, namespace, name.GetText())
	case strings.Contains(n.GetKey(), "Secret"):
		isUnresolved = !model.Secrets.HasResource(p.Scope, namespace, name.GetText())
	}
	if target := findRenamedObject(p.Scope, kind, name); isUnresolved && target != nil {
		p.ReportFinding(name, "kustomize renames %s %q and does not update this reference, so Hive will not find it; "+
			"disable the renaming, or add a nameReference", kind, name).AddRelated(target.GetNameNode(), "the %s", kind)
	}
	for child := range n.IterateChildren() {
		reportStaleReferences(p, namespace, child)
	}
}
