package config

import (
	"errors"
	"fmt"
	"path"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// readVersions sets the versions of c, and of each of its Overrides, from the configuration at root.
func (c *Config) readVersions(root manifest.Node) error {
	errs := []error{parseVersions(root, &c.Versions)}
	for i := range c.Overrides {
		errs = append(errs, parseVersions(root.Get("overrides").GetItem(i), &c.Overrides[i].Versions))
	}
	return errors.Join(errs...)
}

func parseVersions(settings manifest.Node, pins *target.Pins) error {
	for _, component := range target.Components {
		n := settings.Get(component.GetConfigKey())
		if !n.IsPresent() {
			continue
		}
		version, err := component.ParseVersion(n.GetText())
		if err != nil {
			return schema.NewNodeError(n, "%v", err)
		}
		position := n.GetPosition()
		pins.SetVersion(component, version, fmt.Sprintf("%s:%d", path.Base(position.File), position.Line))
	}
	return nil
}
