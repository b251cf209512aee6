package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLoadProgress_OmitsCountsDuringDiscovery(t *testing.T) {
	var progress loadProgress
	assert.Equal(t, "Reading files", progress.formatLine())
	progress.recordCounts(3, 3)
	progress.resetCounts()
	assert.Equal(t, "Reading files", progress.formatLine())
	progress.recordCounts(1, 3)
	assert.Equal(t, "Reading: 1 of 3 files", progress.formatLine())
}

func TestLoadProgress_IgnoresOutOfOrderCount(t *testing.T) {
	var progress loadProgress
	progress.recordCounts(2, 3)
	progress.recordCounts(1, 3)
	assert.Equal(t, "Reading: 2 of 3 files", progress.formatLine())
}
