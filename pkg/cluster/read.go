package cluster

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// AllNamespaces selects every namespace. It is also the namespace of a cluster-scoped object.
const AllNamespaces = metav1.NamespaceAll

const (
	// maxNamespaceLists is the namespace count above which one list of all namespaces is tried first.
	maxNamespaceLists = 5
	// maxGetRequests is the target count above which a list is tried before a GET request for each target.
	maxGetRequests        = 10
	maxConcurrentRequests = 8
)

// ObjectName identifies an object among those of its kind.
type ObjectName struct{ Namespace, Name string }

// Target is an object that a file defines.
type Target struct {
	ObjectName
	// Version is the API version of the file, without the group.
	Version string
	// SecretType is the type field of a Secret in the file.
	SecretType string
}

// KindQuery selects objects of one kind.
type KindQuery struct {
	// Definition may have no plural. The plural and the scope are then discovered.
	Definition *schema.Definition
	// Namespaces must not be empty. Objects of other namespaces may be returned too.
	Namespaces    []string
	LabelSelector string
	// Targets are read in their own version, even if they are non-Opaque Secrets or the user may not list them.
	Targets []Target
}

// KindResult contains the objects of one kind that the user may read.
type KindResult struct {
	// CRD is nil if the query's definition is supplied, or if the cluster has no readable CRD for the kind.
	CRD            *schema.Definition
	IsCRDForbidden bool
	// IsClusterScoped is the scope in which the kind was read. It overrides the namespaces of the targets.
	IsClusterScoped bool
	// IsMissing is true if the cluster does not serve the kind.
	IsMissing bool
	Objects   map[ObjectName]*unstructured.Unstructured
	// ForbiddenNamespaces could not be listed. It is just AllNamespaces if no namespace could be listed.
	ForbiddenNamespaces []string
	// ForbiddenTargets may or may not exist. Any other target that is not in Objects does not exist.
	ForbiddenTargets map[ObjectName]bool
}

// ReadKind returns the objects that query selects. It sends only GET requests, and their count is proportional to
// the page count if the user may list all namespaces. Forbidden and NotFound responses are results, not errors.
func (c *Client) ReadKind(ctx context.Context, query KindQuery) (KindResult, error) {
	result := KindResult{ForbiddenTargets: map[ObjectName]bool{}}
	request := listRequest{kind: query.Definition, namespaces: query.Namespaces, labelSelector: query.LabelSelector}
	if request.kind.Plural == "" {
		discovered, err := c.discoverKind(ctx, request.kind)
		if apierrors.IsForbidden(err) {
			result.ForbiddenNamespaces = []string{AllNamespaces}
			for _, target := range query.Targets {
				result.ForbiddenTargets[target.ObjectName] = true
			}
			return result, nil
		}
		if discovered == nil {
			result.IsMissing = true
			return result, err
		}
		request.kind = discovered
	}
	if strings.Contains(request.kind.Group, ".") && !request.kind.IsSupplied {
		crd, err := c.getCRD(ctx, request.kind)
		switch {
		case err == nil:
			result.CRD = crd
			request.kind = crd
		case apierrors.IsForbidden(err):
			result.IsCRDForbidden = true
		case !apierrors.IsNotFound(err):
			return result, err
		case len(query.Targets) == 0: // targets are still looked up, because an aggregated API has no CRD
			result.IsMissing = true
			return result, nil
		}
	}
	result.IsClusterScoped = request.kind.IsClusterScoped
	if isSecretKind(request.kind) {
		request.fieldSelector = opaqueSecretSelector
	}
	for _, version := range request.kind.ListVersionNames() {
		request.version = version
		listed, err := c.listObjects(ctx, request)
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return result, err
		}
		result.Objects = listed.objects
		result.ForbiddenNamespaces = listed.forbiddenNamespaces
		err = c.readTargets(ctx, request, query.Targets, &result)
		return result, err
	}
	result.IsMissing = true
	return result, nil
}

// readTargets adds to result the targets that the completed list request did not cover.
func (c *Client) readTargets(ctx context.Context, completed listRequest, targets []Target, result *KindResult) error {
	type batchKey struct{ version, fieldSelector string }
	batches := map[batchKey][]Target{}
	var unlisted []Target
	for _, target := range targets {
		if completed.kind.IsClusterScoped {
			target.Namespace = ""
		}
		key := batchKey{version: target.Version}
		switch {
		case target.Name == "": // the API server generates the name
		case !isValidPathSegment(target.Name) || !isValidPathSegment(target.Namespace): // cannot exist
		case containsNamespace(result.ForbiddenNamespaces, target.Namespace):
			unlisted = append(unlisted, target)
		case result.Objects[target.ObjectName] != nil && target.Version != completed.version:
			batches[key] = append(batches[key], target)
		case result.Objects[target.ObjectName] == nil && isSecretKind(completed.kind):
			key.fieldSelector = getSecretSelector(target.SecretType)
			batches[key] = append(batches[key], target)
		}
	}
	for key, batch := range batches {
		if len(batch) <= maxGetRequests {
			unlisted = append(unlisted, batch...)
			continue
		}
		request := completed
		request.version = key.version
		request.fieldSelector = key.fieldSelector
		listed, err := c.listObjects(ctx, request)
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
		for _, target := range batch {
			object := listed.objects[target.ObjectName]
			if object != nil {
				result.Objects[target.ObjectName] = object
			}
		}
	}
	return c.getTargets(ctx, completed.kind, unlisted, result)
}

// getTargets sends one request for each target and adds the responses to result.
func (c *Client) getTargets(ctx context.Context, kind *schema.Definition, targets []Target, result *KindResult) error {
	responses, err := sendRequests(ctx, targets,
		func(ctx context.Context, target Target) (*unstructured.Unstructured, error) {
			client := c.getResourceClient(kind, target.Version, target.Namespace)
			return client.Get(ctx, target.Name, metav1.GetOptions{})
		})
	if err != nil {
		return err
	}
	for i, response := range responses {
		switch {
		case response.err == nil:
			result.Objects[targets[i].ObjectName] = response.value
		case apierrors.IsForbidden(response.err):
			result.ForbiddenTargets[targets[i].ObjectName] = true
		}
	}
	return nil
}

const opaqueSecretSelector = "type=Opaque"

// generatedSecretTypes are numerous or large in most clusters, and rarely defined in files.
var generatedSecretTypes = []string{
	"kubernetes.io/service-account-token", "kubernetes.io/dockercfg", "helm.sh/release.v1",
}

func isSecretKind(kind *schema.Definition) bool { return kind.Group == "" && kind.Kind == "Secret" }

// getSecretSelector returns the field selector for a non-Opaque Secret whose file declares secretType. The file may
// omit or change the type, so the selector matches other types too, but no generated type other than secretType.
func getSecretSelector(secretType string) string {
	if slices.Contains(generatedSecretTypes, secretType) {
		return "type=" + secretType
	}
	return "type!=Opaque,type!=" + strings.Join(generatedSecretTypes, ",type!=")
}

func isValidPathSegment(name string) bool { return len(rest.IsValidPathSegmentName(name)) == 0 }

func containsNamespace(namespaces []string, namespace string) bool {
	return slices.Contains(namespaces, AllNamespaces) || slices.Contains(namespaces, namespace)
}

type listRequest struct {
	kind                         *schema.Definition
	version                      string
	namespaces                   []string
	labelSelector, fieldSelector string
}

type objectIndex = map[ObjectName]*unstructured.Unstructured

type listResult struct {
	objects             objectIndex
	forbiddenNamespaces []string
}

// listObjects lists the namespaces of request. If a list of all namespaces is forbidden, it lists each one.
func (c *Client) listObjects(ctx context.Context, request listRequest) (listResult, error) {
	allForbidden := listResult{objects: objectIndex{}, forbiddenNamespaces: []string{AllNamespaces}}
	namespaces := request.namespaces
	selectsAll := slices.Contains(namespaces, AllNamespaces)
	if request.kind.IsClusterScoped || selectsAll || len(namespaces) > maxNamespaceLists {
		objects, err := c.listPages(ctx, request, AllNamespaces)
		if !apierrors.IsForbidden(err) {
			return listResult{objects: objects}, err
		}
	}
	if request.kind.IsClusterScoped {
		return allForbidden, nil
	}
	if selectsAll {
		var err error
		namespaces, err = c.listNamespaceNames(ctx)
		if err != nil && !apierrors.IsForbidden(err) {
			return listResult{}, err
		}
	}
	responses, err := sendRequests(ctx, namespaces, func(ctx context.Context, namespace string) (objectIndex, error) {
		return c.listPages(ctx, request, namespace)
	})
	if err != nil {
		return listResult{}, err
	}
	result := listResult{objects: objectIndex{}}
	for i, response := range responses {
		if apierrors.IsNotFound(response.err) {
			return listResult{}, response.err
		}
		if response.err != nil {
			result.forbiddenNamespaces = append(result.forbiddenNamespaces, namespaces[i])
		}
		maps.Copy(result.objects, response.value)
	}
	if len(result.forbiddenNamespaces) == len(namespaces) {
		return allForbidden, nil
	}
	return result, nil
}

func (c *Client) listNamespaceNames(ctx context.Context) ([]string, error) {
	request := listRequest{kind: &schema.Definition{Plural: "namespaces"}, version: "v1"}
	objects, err := c.listPages(ctx, request, AllNamespaces)
	var names []string
	for key := range objects {
		names = append(names, key.Name)
	}
	slices.Sort(names)
	return names, err
}

// listPages reads all pages of one list.
func (c *Client) listPages(ctx context.Context, request listRequest, namespace string) (objectIndex, error) {
	objects := objectIndex{}
	if !isValidPathSegment(namespace) {
		return objects, nil
	}
	client := c.getResourceClient(request.kind, request.version, namespace)
	listPager := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.List(ctx, options)
	})
	options := metav1.ListOptions{LabelSelector: request.labelSelector, FieldSelector: request.fieldSelector}
	list, _, err := listPager.List(ctx, options)
	if err != nil {
		return nil, err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		object := item.(*unstructured.Unstructured) // the dynamic client returns no other type
		objects[ObjectName{Namespace: object.GetNamespace(), Name: object.GetName()}] = object
		return nil
	})
	return objects, err
}

// apiResponse has a value, or a Forbidden or NotFound error.
type apiResponse[T any] struct {
	value T
	err   error
}

// sendRequests calls send concurrently and returns the responses in the order of inputs.
// An error other than Forbidden or NotFound cancels the remaining requests and is returned.
func sendRequests[In, Out any](
	ctx context.Context, inputs []In, send func(context.Context, In) (Out, error),
) ([]apiResponse[Out], error) {
	responses := make([]apiResponse[Out], len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConcurrentRequests)
	for i, input := range inputs {
		group.Go(func() error {
			value, err := send(ctx, input)
			responses[i] = apiResponse[Out]{value: value, err: err}
			if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
				return nil
			}
			return err
		})
	}
	return responses, group.Wait()
}
