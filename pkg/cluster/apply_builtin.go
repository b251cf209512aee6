package cluster

import (
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// newTypedObject returns an empty Go value of the kind of object, or nil if that is no supported built-in kind.
func newTypedObject(object *unstructured.Unstructured) any {
	switch object.GetAPIVersion() + "/" + object.GetKind() {
	case "v1/Secret":
		return &corev1.Secret{}
	case "v1/Node":
		return &corev1.Node{}
	case "apps/v1/Deployment":
		return &appsv1.Deployment{}
	case "apps/v1/StatefulSet":
		return &appsv1.StatefulSet{}
	case "apps/v1/DaemonSet":
		return &appsv1.DaemonSet{}
	}
	return nil
}

// normalizeWorkload returns object as the API server stores it if it is a valid workload: with canonical quantities,
// without zero values, and with the defaults that live has. It returns any other object unchanged.
func normalizeWorkload(object map[string]any, live *unstructured.Unstructured) map[string]any {
	typedObject := newTypedObject(live)
	if typedObject == nil || live.GroupVersionKind().Group != appsv1.GroupName {
		return object
	}
	converter := runtime.DefaultUnstructuredConverter
	err := converter.FromUnstructuredWithValidation(object, typedObject, true)
	if err != nil {
		return object
	}
	normalized, err := converter.ToUnstructured(typedObject)
	if err != nil {
		return object
	}
	restoreDefaults(normalized, live.Object, "")
	return normalized
}

type fieldDefaults = map[string]any

var (
	containerDefaults = fieldDefaults{
		"terminationMessagePath": corev1.TerminationMessagePathDefault, "terminationMessagePolicy": "File",
	}
	probeDefaults = fieldDefaults{
		"timeoutSeconds": int64(1), "periodSeconds": int64(10),
		"successThreshold": int64(1), "failureThreshold": int64(3),
	}
	volumeDefaults = fieldDefaults{"defaultMode": int64(0o644)}
)

// workloadDefaults has the API server's constant defaults, by the key of the enclosing map or list.
// No client library exports them.
var workloadDefaults = map[string]fieldDefaults{
	"spec": {
		"replicas": int64(1), "revisionHistoryLimit": int64(10), "progressDeadlineSeconds": int64(600),
		"podManagementPolicy": "OrderedReady", "restartPolicy": "Always", "dnsPolicy": "ClusterFirst",
		"schedulerName": corev1.DefaultSchedulerName, "terminationGracePeriodSeconds": int64(30),
		"securityContext": map[string]any{}, "volumeMode": "Filesystem",
	},
	"strategy": {
		"type": "RollingUpdate", "rollingUpdate": map[string]any{"maxSurge": "25%", "maxUnavailable": "25%"},
	},
	"updateStrategy":       {"type": "RollingUpdate"},
	"volumeClaimTemplates": {"apiVersion": "v1", "kind": "PersistentVolumeClaim"},
	"status":               {"phase": "Pending"},
	"fieldRef":             {"apiVersion": "v1"},
	"ports":                {"protocol": "TCP"},
	"httpGet":              {"path": "/", "scheme": "HTTP"},
	"serviceAccountToken":  {"expirationSeconds": int64(3600)},
	"containers":           containerDefaults,
	"initContainers":       containerDefaults,
	"livenessProbe":        probeDefaults,
	"readinessProbe":       probeDefaults,
	"startupProbe":         probeDefaults,
	"secret":               volumeDefaults,
	"configMap":            volumeDefaults,
	"downwardAPI":          volumeDefaults,
	"projected":            volumeDefaults,
}

// restoreDefaults copies to result the fields that it is missing and that are null or have their default in live.
func restoreDefaults(result, live any, parentKey string) {
	switch result := result.(type) {
	case map[string]any:
		liveFields, _ := live.(map[string]any)
		for key, liveValue := range liveFields {
			value, exists := result[key]
			if exists {
				restoreDefaults(value, liveValue, key)
			} else if reflect.DeepEqual(liveValue, workloadDefaults[parentKey][key]) {
				result[key] = liveValue
			}
		}
	case []any:
		liveItems, _ := live.([]any)
		for i := range min(len(result), len(liveItems)) {
			restoreDefaults(result[i], liveItems[i], parentKey)
		}
	}
}
