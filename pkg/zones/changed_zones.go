package zones

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/diff"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// FindChangedLayouts returns the clusters of comparison.After whose named zones, or the pools in them, changed.
func FindChangedLayouts(comparison *diff.Comparison) []*Cluster {
	changes := findChangedNamespaces(comparison)
	isOldLayout := map[string]bool{}
	for _, cluster := range changes.computeLayout(comparison.Before) {
		isOldLayout[formatLayoutKey(cluster)] = true
	}
	return slices.DeleteFunc(changes.computeLayout(comparison.After), func(cluster *Cluster) bool {
		hasNamedZone := slices.ContainsFunc(cluster.Zones, func(zone *Zone) bool { return zone.Name != "" })
		return !hasNamedZone || isOldLayout[formatLayoutKey(cluster)]
	})
}

// changedNamespaces has the namespaces of each scope in which an object changed. The objects of one cluster share a
// scope, and a namespace unless they have none.
type changedNamespaces map[model.ScopeID]map[string]bool

func findChangedNamespaces(comparison *diff.Comparison) changedNamespaces {
	changes := changedNamespaces{}
	for _, pair := range comparison.Pairs {
		if pair.Before.Resource == pair.After.Resource {
			continue
		}
		for _, entry := range []loader.Entry{pair.Before, pair.After} {
			if entry.Resource == nil || entry.GetObject().ServedVersion == nil {
				continue
			}
			if changes[entry.Scope.ID] == nil {
				changes[entry.Scope.ID] = map[string]bool{}
			}
			changes[entry.Scope.ID][entry.GetObject().Namespace] = true
		}
	}
	return changes
}

// computeLayout returns the clusters of w that may have changed.
func (c changedNamespaces) computeLayout(w *loader.Workspace) []*Cluster {
	var entries []loader.Entry
	for _, entry := range w.Entries {
		isChanged := c[entry.Scope.ID]
		namespace := entry.GetObject().Namespace
		if isChanged != nil && (namespace == "" || isChanged[namespace] || isChanged[""]) {
			entries = append(entries, entry)
		}
	}
	return computeLayout(entries, NewNamer(w))
}

func formatLayoutKey(cluster *Cluster) string {
	var key strings.Builder
	key.WriteString(cluster.DisplayName)
	for _, zone := range cluster.Zones {
		fmt.Fprintln(&key, zone.Name, zone.Server, zone.Region, zone.Zone, zone.ComputeCluster, zone.HostGroup)
		for _, set := range zone.Sets {
			fmt.Fprintln(&key, set.Pool)
		}
	}
	return key.String()
}
