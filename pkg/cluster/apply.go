package cluster

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// DefaultFieldManager is the field manager of `kubectl apply --server-side`.
const DefaultFieldManager = "kubectl"

const clientSideFieldManager = "kubectl-client-side-apply"

// ApplyMode selects client-side or server-side apply.
type ApplyMode uint8

// The apply modes. DetectApplyMode selects the mode in which each object was last applied.
const (
	DetectApplyMode ApplyMode = iota
	ClientSideApply
	ServerSideApply
)

// ApplyOptions correspond to the flags of `kubectl apply`.
type ApplyOptions struct {
	Mode ApplyMode
	// FieldManager defaults to DefaultFieldManager or, with DetectApplyMode, to the object's GitOps controller.
	FieldManager string
}

// SimulateApply returns, as YAML, the object that results from applying desired to live. It sends no request and
// modifies neither argument. Conflicts between field managers are resolved as with --force-conflicts.
func SimulateApply(live *unstructured.Unstructured, desired *manifest.Value, options ApplyOptions) (string, error) {
	desiredObject, _ := desired.ToUnstructured().(map[string]any)
	fieldManager := cmp.Or(options.FieldManager, DefaultFieldManager)
	mode := options.Mode
	if mode == DetectApplyMode {
		fieldManager = cmp.Or(options.FieldManager, detectFieldManager(live))
		mode = detectApplyMode(live, fieldManager)
	}
	if mode == ServerSideApply {
		return formatObject(normalizeWorkload(simulateServerSideApply(live, desiredObject, fieldManager), live))
	}
	result, err := simulateClientSideApply(live, desiredObject)
	if err != nil {
		return "", err
	}
	return formatObject(normalizeWorkload(result, live))
}

// gitOpsFieldManagers apply whole files server-side, so a field that only they own came from the file.
var gitOpsFieldManagers = []string{"kustomize-controller", "helm-controller", "argocd-controller"}

// detectFieldManager returns the GitOps controller that applied live if kubectl did not, or DefaultFieldManager.
func detectFieldManager(live *unstructured.Unstructured) string {
	fieldManager := DefaultFieldManager
	for _, entry := range live.GetManagedFields() {
		if entry.Manager == clientSideFieldManager || isAppliedByManager(entry, DefaultFieldManager) {
			return DefaultFieldManager
		}
		if slices.Contains(gitOpsFieldManagers, entry.Manager) && isAppliedByManager(entry, entry.Manager) {
			fieldManager = entry.Manager
		}
	}
	return fieldManager
}

// detectApplyMode returns ServerSideApply if fieldManager applied live server-side, and no client-side apply followed.
// kubectl removes the client-side manager when it migrates an object to server-side apply.
func detectApplyMode(live *unstructured.Unstructured, fieldManager string) ApplyMode {
	mode := ClientSideApply
	for _, entry := range live.GetManagedFields() {
		if entry.Manager == clientSideFieldManager && fieldManager == DefaultFieldManager {
			return ClientSideApply
		}
		if isAppliedByManager(entry, fieldManager) {
			mode = ServerSideApply
		}
	}
	return mode
}

func isAppliedByManager(entry metav1.ManagedFieldsEntry, fieldManager string) bool {
	return entry.Manager == fieldManager && entry.Operation == metav1.ManagedFieldsOperationApply &&
		entry.Subresource == ""
}

// simulateClientSideApply computes kubectl's three-way patch and applies it to live.
func simulateClientSideApply(live *unstructured.Unstructured, desired map[string]any) (map[string]any, error) {
	original := []byte(cmp.Or(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation], "{}"))
	modified, err := json.Marshal(ensureAnnotations(desired))
	if err != nil {
		return nil, err
	}
	current, err := json.Marshal(omitManagedFields(live.Object))
	if err != nil {
		return nil, err
	}
	var merged []byte
	typedObject := newTypedObject(live)
	if typedObject != nil {
		merged, err = applyStrategicMergePatch(original, modified, current, typedObject)
	} else {
		merged, err = applyJSONMergePatch(original, modified, current)
	}
	if err != nil {
		return nil, err
	}
	var result map[string]any
	err = kubejson.Unmarshal(merged, &result)
	return result, err
}

// ensureAnnotations returns a shallow copy of object that has metadata.annotations. kubectl always sends that map,
// so its patch never deletes the annotations of other clients.
func ensureAnnotations(object map[string]any) map[string]any {
	result := maps.Clone(object)
	metadata, isMap := object["metadata"].(map[string]any)
	if isMap && metadata["annotations"] == nil {
		metadata = maps.Clone(metadata)
		metadata["annotations"] = map[string]any{}
		result["metadata"] = metadata
	}
	return result
}

func applyJSONMergePatch(original, modified, current []byte) ([]byte, error) {
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(original, modified, current)
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergePatch(current, patch)
}

func applyStrategicMergePatch(original, modified, current []byte, typedObject any) ([]byte, error) {
	patchMeta, err := strategicpatch.NewPatchMetaFromStruct(typedObject)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(original, modified, current, patchMeta, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, patchMeta)
}
