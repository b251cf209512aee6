// Package cluster reads and patches objects through an API server, and computes the result of an apply.
package cluster

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/source"
)

// Client is a client of an API server. It is immutable and safe for concurrent use.
type Client struct {
	client     dynamic.Interface
	restClient rest.Interface
}

// NewClient returns a client without a rate limit. It sends no request.
func NewClient(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	restClient, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
	return &Client{client: client, restClient: restClient}, err
}

// IsConflict reports whether err means that an object changed after it was read.
func IsConflict(err error) bool { return apierrors.IsConflict(err) }

func (c *Client) getResourceClient(kind *schema.Definition, version, namespace string) dynamic.ResourceInterface {
	resource := kubeschema.GroupVersionResource{Group: kind.Group, Version: version, Resource: kind.Plural}
	return c.client.Resource(resource).Namespace(namespace)
}

// GetObject returns the root node of one object.
func (c *Client) GetObject(
	ctx context.Context, kind *schema.Definition, version, namespace, name string,
) (manifest.Node, error) {
	object, err := c.getResourceClient(kind, version, namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return manifest.Node{}, err
	}
	return parseObject(object.Object)
}

// getCRD returns the cluster's definition of kind.
func (c *Client) getCRD(ctx context.Context, kind *schema.Definition) (*schema.Definition, error) {
	crdKind := &schema.Definition{Group: "apiextensions.k8s.io", Plural: "customresourcedefinitions"}
	root, err := c.GetObject(ctx, crdKind, "v1", "", kind.Plural+"."+kind.Group)
	if err != nil {
		return nil, err
	}
	return schema.ParseCRD(root)
}

// discoverKind returns a copy of kind with the plural and scope that the cluster serves, or nil if it serves none.
func (c *Client) discoverKind(ctx context.Context, kind *schema.Definition) (*schema.Definition, error) {
	prefix := "/apis"
	if kind.Group == "" {
		prefix = "/api"
	}
	for _, version := range kind.ListVersionNames() {
		request := c.restClient.Get().AbsPath(prefix, kind.Group, version).SetHeader("Accept", "application/json")
		body, err := request.DoRaw(ctx)
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		var list metav1.APIResourceList
		err = json.Unmarshal(body, &list)
		if err != nil {
			return nil, err
		}
		for _, resource := range list.APIResources {
			isSubresource := strings.Contains(resource.Name, "/")
			if resource.Kind == kind.Kind && !isSubresource && slices.Contains(resource.Verbs, "list") {
				discovered := *kind
				discovered.Plural = resource.Name
				discovered.IsClusterScoped = !resource.Namespaced
				return &discovered, nil
			}
		}
	}
	return nil, nil
}

// PatchObject sends a JSON merge patch in the preferred version of kind. No other method writes to the cluster.
func (c *Client) PatchObject(
	ctx context.Context, kind *schema.Definition, namespace, name string, patch *manifest.Value,
) error {
	body, err := json.Marshal(patch.ToUnstructured())
	if err != nil {
		return err
	}
	client := c.getResourceClient(kind, kind.Versions[0].Name, namespace)
	_, err = client.Patch(ctx, name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: "kubectl-vzone"})
	return err
}

// newLiveUnit returns a unit named NAMESPACE/KIND/NAME whose output is object as YAML.
func newLiveUnit(object *unstructured.Unstructured) *render.Unit {
	name := path.Join(object.GetNamespace(), object.GetKind(), object.GetName())
	return &render.Unit{Name: name, Key: object.GroupVersionKind().Group + "/" + name, Job: liveJob{name, object}}
}

type liveJob struct {
	name   string
	object *unstructured.Unstructured
}

func (j liveJob) Run(context.Context, render.Demand) render.Output {
	text, err := formatObject(j.object.Object)
	if err != nil {
		return render.Output{Failure: manifest.NewFailedDocument(j.name, source.NewReadProblem(err))}
	}
	return render.Output{File: &manifest.File{Name: j.name, Text: text}}
}

// formatObject returns object as YAML, without metadata.managedFields.
func formatObject(object map[string]any) (string, error) {
	root, err := parseObject(omitManagedFields(object))
	if err != nil {
		return "", err
	}
	return root.ToValue().ClearSources().FormatYAML(), nil
}

// omitManagedFields returns a shallow copy of object without metadata.managedFields.
func omitManagedFields(object map[string]any) map[string]any {
	result := maps.Clone(object)
	metadata, isMap := object["metadata"].(map[string]any)
	if isMap {
		metadata = maps.Clone(metadata)
		delete(metadata, "managedFields")
		result["metadata"] = metadata
	}
	return result
}

func parseObject(object map[string]any) (manifest.Node, error) {
	text, err := json.Marshal(object)
	if err != nil {
		return manifest.Node{}, err
	}
	document := (&manifest.File{Text: string(text)}).ParseDocuments(manifest.LocalLimits)[0]
	if document.Problem != nil {
		return manifest.Node{}, document.Problem
	}
	return document.GetRoot(), nil
}
