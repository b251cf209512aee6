package bot

import (
	"cmp"
	"context"
	"path"
	"reflect"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

const outcomeInvalidConfig = "This change breaks the configuration"

// settings is the configuration under which a change is evaluated. It is that of the base, so that a change cannot
// weaken its own review. If that is invalid, a stricter one replaces it, so that its repair can pass.
type settings struct {
	*change
	linter *vzone.Linter
	// oldConfig and newConfig are zero if their file cannot be parsed.
	oldConfig, newConfig config.Config
	// oldErr and newErr are why a configuration, or a file that it names, cannot be read.
	oldErr, newErr error
}

func (p Policy) loadSettings(ctx context.Context, c *change) (*settings, error) {
	s := &settings{change: c}
	s.oldConfig, s.oldErr = readValidConfig(c.before)
	s.newConfig, s.newErr = readValidConfig(c.after)
	if s.newErr == nil && s.newConfig.Directory != "" {
		_, s.newErr = p.newConfiguredLinter(ctx, vzone.Settings{Config: s.newConfig, FS: c.after})
	}
	reviewSettings := vzone.Settings{Config: s.oldConfig, FS: c.before}
	reviewSettings.Exclude = slices.Concat(s.oldConfig.Exclude, s.listMovedExclusions())
	if s.oldErr == nil {
		s.linter, s.oldErr = p.newConfiguredLinter(ctx, reviewSettings)
	}
	if s.oldErr == nil {
		return s, nil
	}
	// Of the new configuration, only what adds checks is used.
	reviewSettings = vzone.Settings{Config: s.oldConfig, FS: c.after}
	reviewSettings.Baseline = ""
	reviewSettings.Inventory = ""
	reviewSettings.CRDs = nil
	reviewSettings.MachineControllerVersion = ""
	reviewSettings.StrictCoverage = s.oldConfig.StrictCoverage || s.newConfig.StrictCoverage
	if s.newErr == nil {
		reviewSettings.Inventory = s.newConfig.Inventory
		reviewSettings.CRDs = s.newConfig.CRDs
		reviewSettings.MachineControllerVersion = s.newConfig.MachineControllerVersion
	}
	var err error
	s.linter, err = p.newConfiguredLinter(ctx, reviewSettings)
	return s, err
}

func readValidConfig(fsys vfs.FS) (config.Config, error) {
	parsed, err := readConfig(fsys, config.FindFile(fsys))
	if err != nil {
		return config.Config{}, err
	}
	return parsed, nil
}

// changesRendering reports whether the change alters the settings with which each side is rendered.
func (s *settings) changesRendering() bool {
	return !reflect.DeepEqual(s.oldConfig.Overrides, s.newConfig.Overrides) ||
		!reflect.DeepEqual(s.oldConfig.Repositories, s.newConfig.Repositories)
}

// listMissingPaths returns those of paths that fsys does not have.
func listMissingPaths(fsys vfs.FS, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		_, err := fsys.Stat(name)
		return err == nil
	})
}

// listDanglingPaths returns the paths of the old configuration that exist on neither side.
func (s *settings) listDanglingPaths() []string {
	return listMissingPaths(s.after, listMissingPaths(s.before, s.oldConfig.Paths))
}

// selectPaths returns the configured paths of both sides. A dangling path could be a misspelling of any directory, so
// it selects them all.
func (s *settings) selectPaths() []string {
	if len(s.listDanglingPaths()) > 0 {
		return []string{cmp.Or(s.oldConfig.Directory, ".")}
	}
	return s.linter.AddConfiguredPaths(s.oldConfig.SelectPaths(nil), s.after)
}

// listChangedFiles returns the changed files that configure later reviews.
func (s *settings) listChangedFiles() []string {
	var configPaths []string
	for _, c := range []config.Config{s.oldConfig, s.newConfig} {
		configPaths = append(configPaths, path.Join(c.Directory, config.FileName), c.Baseline, c.Inventory)
		configPaths = append(configPaths, c.CRDs...)
	}
	return slices.DeleteFunc(slices.Clone(s.changedPaths), func(name string) bool {
		return !slices.ContainsFunc(configPaths, func(configPath string) bool {
			return configPath != "" && vfs.IsInDirectory(name, s.getRepositoryPath(configPath))
		})
	})
}

// reportProblems adds to comment what the change does to the configuration, and what was wrong with it before.
func (s *settings) reportProblems(comment *report.Comment) {
	changedFiles := s.listChangedFiles()
	isRelevant := comment.HasRelevantChange() || len(changedFiles) > 0
	switch {
	case s.newErr != nil && (s.oldErr == nil || len(changedFiles) > 0):
		comment.AddBlocker(outcomeInvalidConfig, "**The new configuration cannot be read**, which would fail later reviews: "+
			report.FormatCodeSpan(s.newErr.Error()))
	case s.newErr != nil && isRelevant:
		comment.AddBlocker(report.OutcomeUnchecked, "**The configuration of the base branch cannot be read.** "+
			"Repair it, here or in another change: "+report.FormatCodeSpan(s.newErr.Error()))
	case s.newErr == nil && s.oldErr != nil:
		comment.Notices = append(comment.Notices, "This change repairs the configuration, which cannot be read in the base branch: "+
			report.FormatCodeSpan(s.oldErr.Error()))
	default:
		for _, name := range changedFiles {
			comment.Notices = append(comment.Notices, report.FormatCodeSpan(name)+
				" changes. This review uses the version of the base branch; the new one applies after the merge.")
		}
	}
	if s.oldErr == nil && s.newErr == nil && s.changesRendering() {
		comment.Notices = append(comment.Notices, "`overrides` or `repositories` change, so the result of the merge is "+
			"rendered with both versions of them.")
	}
	danglingPaths := s.listDanglingPaths()
	for _, name := range listMissingPaths(s.after, s.newConfig.Paths) {
		subject := "`paths` in `" + config.FileName + "` lists " + report.FormatCodeSpan(name)
		if !slices.Contains(danglingPaths, name) {
			comment.AddBlocker(outcomeInvalidConfig, subject+", which does not exist after this change. Correct or remove that entry.")
		} else if isRelevant {
			comment.Notices = append(comment.Notices, subject+", which does not exist, so the whole repository is reviewed.")
		}
	}
}
