package variables

import (
	"fmt"
	"maps"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// SetSubstituters gives each of units, except a chart, the variables of the configuration and of the flags.
func SetSubstituters(env *render.Environment, units []*render.Unit) error {
	flagSet := Set{ByName: map[string]Variable{}}
	for _, name := range env.Config.Flags.VarFiles {
		file, problem := env.ReadFlagFile(name)
		if problem != nil {
			return fmt.Errorf("--var-file %s: %w", name, problem)
		}
		if err := flagSet.addFile(file); err != nil {
			return err
		}
	}
	flagSet.addAssignments(env.Config.Flags.Variables)
	bySources := map[string]*substituter{}
	for _, unit := range units {
		if unit.HasTemplates {
			continue
		}
		var overrides []config.Templates
		var key string
		if unit.Root != nil && len(env.Config.Overrides) > 0 {
			overrides = env.ListOverrides(unit.RealName, false)
			key = fmt.Sprint(listVariableSources(overrides))
		}
		if bySources[key] == nil {
			set, err := readOverrides(env, unit, overrides)
			if err != nil {
				return err
			}
			maps.Copy(set.ByName, flagSet.ByName)
			bySources[key] = newSubstituter(env.Engine, set)
		}
		unit.Substituter = bySources[key]
	}
	return nil
}

func listVariableSources(overrides []config.Templates) (sources []string) {
	for _, settings := range overrides {
		sources = append(sources, settings.VarFiles...)
		for _, assignment := range settings.Variables {
			sources = append(sources, assignment.Text)
		}
	}
	return sources
}

func readOverrides(env *render.Environment, unit *render.Unit, overrides []config.Templates) (Set, error) {
	set := Set{ByName: map[string]Variable{}}
	for _, settings := range overrides {
		for _, name := range settings.VarFiles {
			file, problem := env.GetRepository(unit.Root).ReadConfiguredFile(name)
			if problem != nil { // it may be one that is not committed, or that only one side of a change has
				set.HasUnknownSource = true
			} else if err := set.addFile(file); err != nil {
				return set, err
			}
		}
		set.addAssignments(settings.Variables)
	}
	return set, nil
}

func (s Set) addAssignments(assignments []config.Assignment) {
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment.Text, "=")
		s.ByName[name] = Variable{Value: value, Node: assignment.Node}
	}
}

// addFile adds the variables of a YAML map, as clusterctl reads it, or of lines in the form NAME=VALUE.
func (s Set) addFile(file *render.SourceFile) error {
	if docs := file.GetDocuments(); len(docs) == 1 && isVariableMap(docs[0].GetRoot()) {
		for field := range docs[0].GetRoot().IterateFields() {
			s.ByName[field.GetKey()] = Variable{Value: field.GetText(), Node: field}
		}
		return nil
	}
	for i, line := range file.GetLines() {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		if line == "" || line[0] == '#' {
			continue
		}
		name, value, found := strings.Cut(line, "=")
		if !found {
			return fmt.Errorf("%s:%d: expected NAME=VALUE", file.Name, i+1)
		}
		s.ByName[strings.TrimSpace(name)] = Variable{Value: trimQuotes(strings.TrimSpace(value)), Node: file.NewLineNode(i + 1)}
	}
	return nil
}

func isVariableMap(root manifest.Node) bool {
	for field := range root.IterateFields() {
		if strings.Contains(field.GetKey(), "=") {
			return false
		}
	}
	return root.GetKind() == manifest.Map
}

// trimQuotes returns a quoted value without its quotes, and without a comment after them.
func trimQuotes(value string) string {
	if value == "" || value[0] != '"' && value[0] != '\'' {
		return value
	}
	content, rest, found := strings.Cut(value[1:], value[:1])
	if rest = strings.TrimSpace(rest); found && (rest == "" || rest[0] == '#') {
		return content
	}
	return value
}
