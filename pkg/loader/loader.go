// Package loader renders units and decodes their output into an immutable workspace.
package loader

import (
	"context"
	"sync/atomic"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

// Loader decodes and validates the kinds of Registry. It is immutable and safe for concurrent use.
type Loader struct {
	Registry *model.Registry
	Limits   manifest.Limits
	// Tools are those that discovered the units.
	Tools render.Tools
	// Pins, if set, has the versions that the user set for the units that have none of their own.
	Pins *target.Pins
	// IsLive is set for the objects of a cluster.
	IsLive bool
	// ReportProgress, if set, is called concurrently after each unit.
	ReportProgress func(loadedCount, totalCount int)
}

// LoadWorkspace renders and decodes units.
func (l *Loader) LoadWorkspace(ctx context.Context, units []*render.Unit) (*Workspace, error) {
	loadedUnits, err := MapUnits(ctx, l, units, func(unit *render.Unit) LoadedUnit {
		return l.DecodeOutput(unit, unit.RenderOutput(ctx, l.Limits, render.DemandNone), SkipUnknownKinds)
	})
	if err != nil {
		return nil, err
	}
	return l.NewWorkspace(loadedUnits), nil
}

// MapUnits calls loadUnit for each of units in parallel, and reports the progress to l.
func MapUnits[T any](ctx context.Context, l *Loader, units []*render.Unit, loadUnit func(*render.Unit) T) ([]T, error) {
	var loadedCount atomic.Int64
	return parallel.MapUntilCanceled(ctx, units, func(unit *render.Unit) T {
		loaded := loadUnit(unit)
		if l.ReportProgress != nil {
			l.ReportProgress(int(loadedCount.Add(1)), len(units))
		}
		return loaded
	})
}
