package target_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/pkg/target"
)

func formatVersion(v target.Version) string {
	if !v.IsKnown() {
		return ""
	}
	return v.String()
}

func TestParseReleaseImage(t *testing.T) {
	for image, expected := range map[string]string{
		"registry.example.com/ocp-release:4.20.0-x86_64":             "4.20.0",
		"registry.example.com/ocp-release:4.21.0-rc.2-multi":         "4.21.0",
		"registry.example.com:5000/ocp/release:4.9.10":               "4.9.10",
		"registry.example.com/okd:4.14.0-0.okd-2024-01-26-175629":    "4.14",
		"registry.example.com/ocp-release:4.18.5-multi@sha256:abcd":  "4.18.5",
		"registry.example.com/ocp-release@sha256:4.18":               "",
		"registry.example.com:4.18/ocp-release":                      "",
		"registry.example.com/ocp-release:latest":                    "",
		"registry.example.com/ocp-release:1.2.3":                     "",
		"registry.example.com/ocp-release:4.1${MINOR}.0-x86_64":      "",
		"registry.example.com/ocp-release:4.18.5.1":                  "",
		"registry.example.com/ocp-release:4.99999999999999999999999": "",
	} {
		assert.Equal(t, expected, formatVersion(target.ParseReleaseImage(image, "").Version), image)
	}
}

func TestParseReleaseName(t *testing.T) {
	for name, expected := range map[string]string{
		"img4.20.0-x86-64-appsub": "4.20.0", "openshift-v4.3.0": "4.3.0", "ocp-4.18": "4.18",
		"current": "", "build-2026.10": "", "ocp-4-18": "", "vsphere7.0-ocp4.14.1": "4.14.1",
	} {
		release := target.ParseReleaseName(name, "")
		assert.Equal(t, expected, formatVersion(release.Version), name)
		assert.False(t, release.IsExact(), name)
	}
}

func TestFindSkippedRelease(t *testing.T) {
	for _, c := range []struct{ current, desired, expected string }{
		{"4.9.1", "4.10.30", ""}, {"4.18.5", "4.18.6", ""}, {"4.18.5", "4.20.0", "4.19"}, {"4.18.5", "4.16.0", ""},
		{"4.22.3", "5.0.0", ""}, {"4.21.3", "5.0.0", "4.22"}, {"5.0.0", "5.2.0", "5.1"},
		{"4.22.1", "5.2.0", "5.0"}, {"4.23.0", "5.1.0", ""},
	} {
		skipped := target.FindSkippedRelease(target.ParseVersion(c.current), target.ParseVersion(c.desired))
		assert.Equal(t, c.expected, formatVersion(skipped), "%s to %s", c.current, c.desired)
	}
}
