package render

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Renderer is a tool that turns a set of files into manifests.
type Renderer interface {
	// IsEntryFile reports whether a file named baseName starts a unit of this renderer.
	IsEntryFile(baseName string) bool
	// DiscoverUnits returns the units that start at the entry files among files, which are sorted by name and which no
	// earlier renderer owns. It reports invalid input through the units; an error aborts the run.
	DiscoverUnits(ctx context.Context, env *Environment, files []source.File) (Discovery, error)
}

// Discovery is the result of [Renderer.DiscoverUnits].
type Discovery struct {
	Units []*Unit
	// OwnedPaths contains the real names of the files that must not be checked on their own.
	OwnedPaths map[string]bool
}

// Tools are the implementations that an [Engine] uses.
type Tools struct {
	Renderers     []Renderer
	Controllers   []Controller
	OptOutFinders []OptOutFinder
	// SetSubstituters, if set, gives the variables of the configuration to the units that nothing delivers.
	SetSubstituters func(*Environment, []*Unit) error
}

// FindOptOut returns the first result of t.OptOutFinders that is not empty.
func (t Tools) FindOptOut(unit *Unit, object manifest.Node) string {
	for _, finder := range t.OptOutFinders {
		if reason := finder.FindOptOut(unit, object); reason != "" {
			return reason
		}
	}
	return ""
}

// Engine assigns files to renderers, and follows deliveries. It is immutable and safe for concurrent use.
type Engine struct {
	Tools
	Limits manifest.Limits
	Config config.Config
	// FlagFS has the files that Config.Flags names.
	FlagFS vfs.FS
	// IsRelevant reports whether text may contain a supported kind, and HasVSphereContent whether it names vSphere.
	IsRelevant, HasVSphereContent func(text string) bool
	// APIVersions has the GROUP/VERSION and GROUP/VERSION/KIND of each supported kind.
	APIVersions []string
}

// IsEntryFile reports whether a file named baseName starts a unit of any renderer.
func (e *Engine) IsEntryFile(baseName string) bool {
	return slices.ContainsFunc(e.Renderers, func(r Renderer) bool { return r.IsEntryFile(baseName) })
}

// MayContainDelivery reports, without parsing text, whether it may contain an object of any controller.
func (e *Engine) MayContainDelivery(text string) bool {
	return slices.ContainsFunc(e.Controllers, func(c Controller) bool { return strings.Contains(text, c.GetGroupMarker()) })
}

// DiscoverUnits returns the units of input, sorted by name.
func (e *Engine) DiscoverUnits(ctx context.Context, input source.Input) ([]*Unit, error) {
	s, err := e.discoverSide(ctx, input, nil)
	if err != nil {
		return nil, err
	}
	return s.selectUnits(s.addAffectedUnits(map[UnitID]bool{})), nil
}

// DiscoverSides returns the units of both sides of a change. What they have in common is read and rendered once.
func (e *Engine) DiscoverSides(ctx context.Context, oldInput, newInput source.Input) (oldUnits, newUnits []*Unit, err error) {
	after, err := e.discoverSide(ctx, newInput, nil)
	if err != nil {
		return nil, nil, err
	}
	before, err := e.discoverSide(ctx, oldInput, after.units)
	if err != nil {
		return nil, nil, err
	}
	isAffected := before.addAffectedUnits(after.addAffectedUnits(map[UnitID]bool{}))
	return before.selectUnits(isAffected), after.selectUnits(isAffected), nil
}

func (e *Engine) newEnvironment(input source.Input) *Environment {
	env := &Environment{Engine: e.applyOwnSettings(input), Input: input, repositories: map[string]*Repository{}}
	if env.Input.ShouldInclude == nil {
		env.Input.ShouldInclude = e.IsEntryFile
	}
	if e.Config.Directory != "" {
		// The directory has another real name on each side of a change, and one side may not have it.
		env.configDirectory, _ = input.FS.EvalSymlinks(cmp.Or(input.Checkout, e.Config.Directory))
	}
	if env.configDirectory != "" && !input.IgnoresExclude {
		env.Input.Exclude = source.ParsePatterns(env.configDirectory, e.Config.Exclude)
	}
	return env
}

func (e *Engine) discoverSide(ctx context.Context, input source.Input, otherUnits []*Unit) (*side, error) {
	env := e.newEnvironment(input)
	files, err := source.DiscoverFiles(ctx, env.Input)
	if err != nil {
		return nil, err
	}
	if err := input.FS.PrefetchFiles(ctx, source.ListNames(files)); err != nil {
		return nil, err
	}
	seeds, err := env.listSeeds(ctx, files, otherUnits)
	if err != nil {
		return nil, err
	}
	allFiles := env.listRepositoryFiles(ctx, files, seeds)
	if allFiles == nil {
		return &side{units: env.pinVersions(env.followDeliveries(ctx, seeds, otherUnits))}, ctx.Err()
	}
	env = e.newEnvironment(input)
	allSeeds, err := env.listSeeds(ctx, allFiles, otherUnits)
	if err != nil {
		return nil, err
	}
	return &side{
		units:      env.pinVersions(env.followDeliveries(ctx, allSeeds, otherUnits)),
		namedSeeds: env.pinVersions(seeds), isNamed: indexRealNames(files), isComparison: input.HasSharedPaths,
	}, ctx.Err()
}

// listSeeds returns the top-level units of files, without regard to deliveries.
func (e *Environment) listSeeds(ctx context.Context, files []source.File, otherUnits []*Unit) ([]*Unit, error) {
	units, err := e.groupFiles(ctx, slices.Clone(files))
	if err != nil {
		return nil, err
	}
	return units, e.readPlainFiles(ctx, units, otherUnits)
}

// DiscoverEntryUnits returns the units of entryFile, as if no other file had been discovered.
func (e *Engine) DiscoverEntryUnits(ctx context.Context, entryFile source.File) ([]*Unit, error) {
	return e.newEnvironment(source.Input{FS: entryFile.Root.FS, IgnoresExclude: true}).groupFiles(ctx, []source.File{entryFile})
}

// ListIncludedEntryFiles returns the inputs of unit that could start a unit of the same tool.
func (e *Engine) ListIncludedEntryFiles(unit *Unit) (files []source.File) {
	for _, input := range unit.Inputs {
		isEntryOfTool := func(r Renderer) bool {
			return r.IsEntryFile(path.Base(input.RealName)) && r.IsEntryFile(path.Base(unit.RealName))
		}
		if input.RealName != unit.RealName && slices.ContainsFunc(e.Renderers, isEntryOfTool) {
			files = append(files, source.File{Name: input.File.Name, Key: input.Key, RealName: input.RealName, Root: unit.Root})
		}
	}
	return files
}

// groupFiles returns the units of the renderers, and a plain unit for each of files that no renderer owns.
func (e *Environment) groupFiles(ctx context.Context, files []source.File) ([]*Unit, error) {
	var units []*Unit
	for _, renderer := range e.Renderers {
		discovery, err := renderer.DiscoverUnits(ctx, e, files)
		if err != nil {
			return nil, err
		}
		units = slices.DeleteFunc(units, func(unit *Unit) bool { return discovery.OwnedPaths[unit.RealName] })
		units = append(units, discovery.Units...)
		files = slices.DeleteFunc(files, func(file source.File) bool {
			return file.Root != nil && discovery.OwnedPaths[file.RealName]
		})
	}
	isSorted := len(units) == 0
	plainUnits := make([]Unit, len(files))
	for i, file := range files {
		plainUnits[i].File = file
		if file.Root != nil {
			plainUnits[i].Digest, _ = file.Root.FS.GetBlobID(file.Name)
		}
		units = append(units, &plainUnits[i])
	}
	if !isSorted {
		units = sortUnits(units)
	}
	if e.SetSubstituters == nil {
		return units, nil
	}
	return units, e.SetSubstituters(e, units)
}

// sortUnits sorts units by name, and removes the duplicates that overlapping paths cause.
func sortUnits(units []*Unit) []*Unit {
	slices.SortStableFunc(units, func(a, b *Unit) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(units, func(a, b *Unit) bool {
		return a.Name == b.Name && a.ScopeRoot == b.ScopeRoot && a.Variant == b.Variant && a.Delivery == b.Delivery
	})
}

// readPlainFiles finds the plain files that may contain a delivery. It skips a file that otherUnits has unchanged.
func (e *Environment) readPlainFiles(ctx context.Context, units, otherUnits []*Unit) error {
	const maxRetainedBytes = 1 << 20 // a larger file is read again, so that few of them are in memory at once
	otherFiles := make(map[string]*Unit, len(otherUnits))
	for _, unit := range otherUnits {
		if !unit.IsRendered() && !unit.MayDeliver && unit.content != nil {
			otherFiles[unit.Key] = unit
		}
	}
	_, err := parallel.MapUntilCanceled(ctx, units, func(unit *Unit) (none struct{}) {
		if unit.IsRendered() || unit.Problem != nil {
			return none
		}
		if other := otherFiles[unit.Key]; other != nil && unit.Digest != "" {
			if unit.Digest == cmp.Or(other.Digest, vfs.ComputeBlobID(other.content.GetBytes())) {
				other.Digest = unit.Digest
				return none
			}
		}
		var content *manifest.File
		content, unit.Problem = unit.ReadContent(e.Limits)
		if unit.Problem != nil {
			return none
		}
		unit.MayDeliver = e.MayContainDelivery(content.Text)
		if unit.MayDeliver || unit.IsStream || len(content.Text) <= maxRetainedBytes {
			unit.content = content
		}
		return none
	})
	return err
}
