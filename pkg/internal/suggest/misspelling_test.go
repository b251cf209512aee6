package suggest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsMisspelling_AcceptsTypos(t *testing.T) {
	for key, fieldName := range map[string]string{
		"memoryMb": "memoryMB", "os_disk": "osDisk", "coresPerSockt": "coresPerSocket", "datacentres": "datacenters",
		"replica": "replicas", "resoursePool": "resourcePool", "memmoryMB": "memoryMB",
	} {
		assert.True(t, IsMisspelling(key, fieldName), key)
	}
}

func TestIsMisspelling_RejectsDifferentNames(t *testing.T) {
	for key, fieldName := range map[string]string{
		"memoryGB": "memoryMB", "memorygb": "memoryMB", "memoryMiB": "memoryMB", "memoryB": "memoryMB",
		"diskMiB": "diskGiB", "diskGB": "diskGiB", "numGPUs": "numCPUs", "gpus": "cpus", "dhcp6": "dhcp4",
		"gateway6": "gateway", "minReplicas": "maxReplicas", "secure": "insecure", "roles": "rules",
	} {
		assert.False(t, IsMisspelling(key, fieldName), key)
	}
}

func TestFormatUnitHint_NamesOnlyADifferentUnit(t *testing.T) {
	assert.Contains(t, FormatUnitHint("memoryGB", "memoryMB"), "MB")
	assert.Contains(t, FormatUnitHint("disk", "diskGiB"), "GiB")
	assert.Empty(t, FormatUnitHint("memryMb", "memoryMB"))
	assert.Empty(t, FormatUnitHint("gpus", "cpus"))
}
