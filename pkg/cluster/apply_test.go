package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestDetectFieldManager_PrefersKubectlToGitOpsController(t *testing.T) {
	for expected, managers := range map[string][]string{
		"kustomize-controller": {"autoscaler", "kustomize-controller"},
		DefaultFieldManager:    {"argocd-controller", DefaultFieldManager},
	} {
		var entries []metav1.ManagedFieldsEntry
		for _, manager := range managers {
			entries = append(entries, metav1.ManagedFieldsEntry{Manager: manager, Operation: metav1.ManagedFieldsOperationApply})
		}
		var live unstructured.Unstructured
		live.SetManagedFields(entries)
		assert.Equal(t, expected, detectFieldManager(&live))
	}
}
