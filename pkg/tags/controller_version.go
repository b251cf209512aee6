package tags

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
)

// IsLegacyController reports whether the given release of machine-controller creates and deletes tags. It returns
// false if release is empty.
func IsLegacyController(release string) (bool, error) {
	if release == "" {
		return false, nil
	}
	parsed, err := version.ParseGeneric(release)
	if err != nil {
		return false, fmt.Errorf("the machine-controller version %q is not of the form v1.55.0", release)
	}
	if parsed.LessThan(version.MajorMinor(1, 46)) {
		return false, fmt.Errorf("machine-controller %s does not support tags; "+
			"specify v1.46.0 or later, or no version", release)
	}
	return parsed.LessThan(version.MajorMinor(1, 56)), nil
}
