package vzone

import (
	"context"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
)

// RenderedUnit is a unit with its output.
type RenderedUnit struct {
	*render.Unit
	Output render.Output
}

// RenderUnits renders every unit of input, except the loose files that have no supported kind.
func (l *Linter) RenderUnits(ctx context.Context, input source.Input) ([]RenderedUnit, error) {
	units, err := l.discoverUnits(ctx, input)
	if err != nil {
		return nil, err
	}
	rendered, err := loader.MapUnits(ctx, l.Loader, units, func(unit *render.Unit) RenderedUnit {
		return RenderedUnit{unit, unit.RenderOutput(ctx, l.Loader.Limits, render.DemandOptional)}
	})
	return slices.DeleteFunc(rendered, func(unit RenderedUnit) bool {
		isLooseFile := unit.Output.File != nil && !unit.IsRendered() && unit.Delivery == nil
		return isLooseFile && (unit.IsChartValues || !l.Loader.Registry.MayContainKind(unit.Output.File.Text))
	}), err
}
