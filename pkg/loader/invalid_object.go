package loader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// findInvalidObject returns the reason why kubectl would reject c, which is of no supported kind, or nil.
func (l *Loader) findInvalidObject(c candidate) model.Resource {
	root := c.Root
	node, reason := root, ""
	switch {
	case c.IsEmbedded && isEncodedInstallConfig(root):
		reason = "this install-config is still in base64 after decoding; stringData takes plain text, and data base64"
	case c.IsEmbedded || root.GetKind() == manifest.Null && !c.isListItem:
	case root.GetKind() != manifest.Map:
		reason = fmt.Sprintf("this is %s, not an object; separate objects with --- or put them in a List", root.GetKind())
	case c.kind == "":
		node, reason = root.Get("kind"), "the object has no kind, so kubectl rejects it; keys are case sensitive"
	case c.apiVersion == "":
		node, reason = root.Get("apiVersion"), "the object has no apiVersion, so kubectl rejects it; keys are case sensitive"
	case c.isListItem && c.isList():
		node, reason = root.Get("kind"), "kubectl rejects a List inside a List, and its items were not checked"
	default:
		node, reason = l.findTypeTypo(c)
	}
	if reason == "" {
		return nil
	}
	return &model.InvalidObject{Object: &model.Object{Root: root}, Node: node, Reason: reason}
}

// findTypeTypo returns the kind or apiVersion of c if it was meant to be that of a supported kind, with the reason.
func (l *Loader) findTypeTypo(c candidate) (node manifest.Node, reason string) {
	group, version := model.SplitAPIVersion(c.apiVersion)
	for _, kind := range slices.Backward(l.Registry.Kinds) {
		isSimilarKind := strings.EqualFold(kind.Kind, c.kind) || group != "" && isTypo(c.kind, kind.Kind)
		isConfigSecret := kind.Kind == "Secret" && hasInstallConfig(c.Root)
		switch {
		case kind.Kind == c.kind && (isConfigSecret || l.isWrongGroup(group, version, kind.Group)):
			node = c.Root.Get("apiVersion")
			hint := suggest.Match{Name: kind.GetAPIVersion()}.FormatHint()
			return node, fmt.Sprintf("no cluster serves %s in %q%s", kind.Kind, node, hint)
		case kind.Group == group && isSimilarKind, isConfigSecret && isTypo(c.kind, kind.Kind):
			node = c.Root.Get("kind")
			return node, fmt.Sprintf("no cluster serves the kind %q%s", node, suggest.Match{Name: kind.Kind}.FormatHint())
		}
	}
	return node, ""
}

// isWrongGroup reports whether an apiVersion of group and version was meant to have expectedGroup.
func (l *Loader) isWrongGroup(group, version, expectedGroup string) bool {
	switch {
	case !l.Registry.IsPrimaryGroup(expectedGroup):
		return false
	case !strings.Contains(group, "."): // the group of a CRD has a dot
		return group != "extensions" // which served Ingress
	case version == expectedGroup:
		return true
	case strings.Contains(group, "x-k8s"): // Cluster API has kinds with the same names as other families
		return false
	}
	return isTypo(group, expectedGroup) || l.Registry.IsPrimaryGroup(group)
}

func hasInstallConfig(root manifest.Node) bool {
	return root.Get("stringData").ApplyFallback(root.Get("data")).Get(manifest.InstallConfigKey).IsPresent()
}

func isEncodedInstallConfig(n manifest.Node) bool {
	file, err := n.DecodeEmbeddedFile(true)
	return err == nil && strings.Contains(file.Text, "vsphere")
}

func isTypo(text, expected string) bool {
	return suggest.FindNearestMatch(text, []string{expected}).IsCertain
}

// dropNonManifestDocuments removes invalid objects from the resources of a file that was not meant to be a manifest,
// such as a playbook. A scalar or empty document stays if the file was named.
func (l *Loader) dropNonManifestDocuments(resources []model.Resource, isNamed bool) []model.Resource {
	if slices.ContainsFunc(resources, func(r model.Resource) bool { return r.GetObject().Definition != nil }) {
		return resources
	}
	return slices.DeleteFunc(resources, func(r model.Resource) bool {
		invalid, ok := r.(*model.InvalidObject)
		return ok && !l.resemblesSupportedObject(invalid.Root) && (!isNamed || invalid.Root.Len() > 0)
	})
}

// resemblesSupportedObject reports whether n, or an item of it, was meant to be of a supported kind.
func (l *Loader) resemblesSupportedObject(n manifest.Node) bool {
	n = n.IgnoreKeyCase()
	group, version := model.SplitAPIVersion(n.Get("apiVersion").GetText())
	switch {
	case l.Registry.IsPrimaryGroup(group), l.Registry.IsPrimaryGroup(version), hasInstallConfig(n):
		return true
	case l.Registry.IsPrimaryKindName(n.Get("kind").GetText()) && n.Get("metadata").IsPresent():
		return true
	}
	items := slices.Collect(n.Get("items").ApplyFallback(n).IterateItems())
	return slices.ContainsFunc(items, l.resemblesSupportedObject)
}
