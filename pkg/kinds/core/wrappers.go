package core

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// NewOpaqueKind returns a kind that is not validated, and is read only for its effect on other objects.
func NewOpaqueKind(group, name string, newResource resourceConstructor, versions ...string) *model.Kind {
	kind := &model.Kind{
		Group: group, Kind: name, IsAuxiliary: true, NewResource: newResource,
	}
	for _, version := range versions {
		kind.Versions = append(kind.Versions,
			schema.Version{Name: version, GetSchema: library.NewSchemaLoader("Unchecked")})
	}
	return kind
}

type resourceConstructor = func(*model.Object) model.Resource

// wrapper contains objects that are applied to another cluster, or at a later time.
type wrapper struct {
	*model.Object
	contents []model.Content
	engine   *placeholder.Engine
	// retentionReason is empty if a removed object is deleted.
	retentionReason string
}

// GetRetentionReason implements [model.RetainingContainer].
func (w *wrapper) GetRetentionReason() string { return w.retentionReason }

// ListContents returns the wrapped objects.
func (w *wrapper) ListContents() []model.Content { return w.contents }

// GetEngine returns the template engine of the wrapped objects, or fallback if the kind has none.
func (w *wrapper) GetEngine(fallback *placeholder.Engine) *placeholder.Engine {
	return cmp.Or(w.engine, fallback)
}

// NormalizeValue removes the wrapped objects from v, because they are compared separately.
func (w *wrapper) NormalizeValue(v *manifest.Value) {
	isWrapped := map[manifest.Node]bool{}
	for _, content := range w.GetExtras().Contents {
		isWrapped[content.GetObject().Root.MatchKeyCase()] = true
	}
	var removeWrappedObjects func(*manifest.Value)
	removeWrappedObjects = func(v *manifest.Value) {
		v.Children = slices.DeleteFunc(v.Children, func(child *manifest.Value) bool {
			return isWrapped[child.Source.MatchKeyCase()]
		})
		for _, child := range v.Children {
			removeWrappedObjects(child)
		}
	}
	removeWrappedObjects(v)
}

// newListWrapper returns a wrapper of the objects in the list at the path keys.
func newListWrapper(o *model.Object, engine *placeholder.Engine, keys ...string) *wrapper {
	w := &wrapper{Object: o, engine: engine}
	for item := range o.Root.Get(keys...).IterateItems() {
		w.contents = append(w.contents, model.Content{Root: item})
	}
	return w
}

func readTemplate(o *model.Object) model.Resource {
	return newListWrapper(o, placeholder.OpenShift, "objects")
}

func readSyncSet(o *model.Object) model.Resource {
	w := newListWrapper(o, nil, "spec", "resources")
	if o.GetSpec("resourceApplyMode").GetText() != "Sync" {
		w.retentionReason = "the resourceApplyMode of its " + o.Type.Kind + " is not Sync"
	}
	return syncSet{w}
}

// syncSet is a SyncSet or a SelectorSyncSet.
type syncSet struct{ *wrapper }

// GetPatches implements [model.Patcher].
func (s syncSet) GetPatches() manifest.Node { return s.GetSpec("patches") }

func readManifestWork(o *model.Object) model.Resource {
	w := newListWrapper(o, nil, "spec", "workload", "manifests")
	if o.GetSpec("deleteOption", "propagationPolicy").GetText() == "Orphan" {
		w.retentionReason = "the propagationPolicy of its ManifestWork is Orphan"
	}
	return w
}

func readPolicy(o *model.Object) model.Resource {
	w := &wrapper{Object: o, engine: placeholder.Policy}
	isEnforced := isPolicyEnforced(o)
	isPruning := strings.HasPrefix(o.GetSpec("pruneObjectBehavior").GetText(), "Delete")
	if o.Type.Kind == "ConfigurationPolicy" && (!isEnforced || !isPruning) {
		w.retentionReason = "its policy is not enforced with a pruneObjectBehavior"
	}
	templates := slices.Collect(o.GetSpec("policy-templates").IterateItems())
	templates = slices.AppendSeq(templates, o.GetSpec("object-templates").IterateItems())
	rawTemplates := o.GetSpec(model.RawTemplatesKey)
	if list := parseRawTemplates(rawTemplates); list.GetKind() == manifest.List {
		templates = slices.AppendSeq(templates, list.IterateItems())
	} else if rawTemplates.IsPresent() {
		w.contents = append(w.contents, model.Content{Root: rawTemplates})
	}
	for _, template := range templates {
		// A musthave template is merged into an existing object, and a mustnothave template selects one.
		compliance := strings.ToLower(template.Get("complianceType").GetText())
		isForbidden := compliance == "mustnothave"
		if !isForbidden || isEnforced {
			w.contents = append(w.contents, model.Content{
				Root: template.Get("objectDefinition"), IsForbidden: isForbidden,
				IsPartial: isForbidden || compliance == "musthave",
			})
		}
	}
	return w
}

// parseRawTemplates returns the root of the text in n, which is a list unless a template decides its structure.
func parseRawTemplates(n manifest.Node) manifest.Node {
	doc := n.ParseEmbeddedRoot(false).GetDocument()
	if doc == nil {
		return manifest.Node{}
	}
	return placeholder.ParseValueTemplate(doc).GetRoot()
}

// isPolicyEnforced applies the remediationAction of a Policy, which overrides that of its ConfigurationPolicies.
func isPolicyEnforced(o *model.Object) bool {
	action := o.GetSpec("remediationAction")
	if o.Wrapper != nil && o.Wrapper.GetObject().Type.Kind == "Policy" {
		policy := o.Wrapper.GetObject()
		if policy.GetSpec("disabled").IsTrue() {
			return false
		}
		action = policy.GetSpec("remediationAction").ApplyFallback(action)
	}
	return strings.EqualFold(action.GetText(), "enforce")
}

// readSealedSecret returns the Secret that a controller generates from o.
func readSealedSecret(o *model.Object) model.Resource {
	o.Name = cmp.Or(o.GetSpec("target", "name").GetText(), o.Name)
	template := o.GetSpec("target", "template", "data").ApplyFallback(o.GetSpec("template", "data"))
	return &model.Secret{Object: o, IsSealed: true, TemplateData: template}
}

// newNamespaceKind returns the kind whose removal deletes the objects in a namespace.
func newNamespaceKind() *model.Kind {
	kind := NewOpaqueKind("", "Namespace", nil, "v1")
	kind.IsClusterScoped = true
	return kind
}

const policyGroup = "policy.open-cluster-management.io"

var wrapperKinds = []*model.Kind{
	NewOpaqueKind("hive.openshift.io", "SyncSet", readSyncSet, "v1"),
	NewOpaqueKind("hive.openshift.io", "SelectorSyncSet", readSyncSet, "v1"),
	NewOpaqueKind("work.open-cluster-management.io", "ManifestWork",
		readManifestWork, "v1"),
	NewOpaqueKind("template.openshift.io", "Template", readTemplate, "v1"),
	NewOpaqueKind("", "Template", readTemplate, "v1"),
	NewOpaqueKind(policyGroup, "Policy", readPolicy, "v1"),
	NewOpaqueKind(policyGroup, "ConfigurationPolicy", readPolicy, "v1"),
	newNamespaceKind(),
	NewOpaqueKind("bitnami.com", "SealedSecret", readSealedSecret, "v1alpha1"),
	NewOpaqueKind("external-secrets.io", "ExternalSecret", readSealedSecret, "v1", "v1beta1", "v1alpha1"),
}

// deliveryKinds are rendered before any object is decoded. They are listed so that a syntax error in one is reported.
var deliveryKinds = []*model.Kind{
	NewOpaqueKind("argoproj.io", "Application", nil, "v1alpha1"),
	NewOpaqueKind("argoproj.io", "ApplicationSet", nil, "v1alpha1"),
	NewOpaqueKind("kustomize.toolkit.fluxcd.io", "Kustomization", nil, "v1", "v1beta2", "v1beta1"),
	NewOpaqueKind("helm.toolkit.fluxcd.io", "HelmRelease", nil, "v2", "v2beta2", "v2beta1"),
}

// readSecret marks a Secret as sealed if it is encrypted or a replica, or if it has a placeholder in any value other
// than a readable install-config.
func readSecret(o *model.Object) model.Resource {
	secret := &model.Secret{Object: o, IsReplica: isReplica(o)}
	secret.IsSealed = secret.IsReplica || o.Root.Get("sops").IsPresent() ||
		o.Root.Get("metadata", "annotations", manifest.IncompleteAnnotation).IsPresent()
	if secret.IsSealed {
		o.Violations = nil
	}
	for _, node := range o.GetExtras().Placeholders {
		if node.GetKey() != manifest.InstallConfigKey || !strings.Contains(node.GetText(), "platform") {
			secret.IsSealed = true
		}
	}
	return secret
}

// isReplica reports whether a controller copies the data of the Secret o from another Secret.
func isReplica(o *model.Object) bool {
	annotations := o.Root.Get("metadata").Get("annotations")
	return annotations.IsPresent() && (annotations.Get("reflector.v1.k8s.emberstack.com/reflects").IsPresent() ||
		annotations.Get("replicator.v1.mittwald.de/replicate-from").IsPresent())
}
