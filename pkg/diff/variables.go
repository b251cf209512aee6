package diff

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
)

// A tool that vzone does not see, such as a pipeline, may supply the variables of a template from any file.

// addChangedVariables reports each template with vSphere content for which the change alters a possible definition
// of a variable that nothing is known to supply.
func (c *Comparison) addChangedVariables(isReported map[model.Resource]bool) {
	templates := c.listOpenTemplates(isReported)
	isVariable := map[string]bool{}
	for _, template := range templates {
		for _, name := range template.Input.Variables {
			isVariable[name] = true
		}
	}
	if len(isVariable) == 0 {
		return
	}
	before, after := indexDefinitions(c.Before, isVariable), indexDefinitions(c.After, isVariable)
	for _, template := range templates {
		var file *manifest.File
		for _, name := range template.Input.Variables {
			file = cmp.Or(file, findChangedDefinition(template.Unit, before[name], after[name]))
		}
		if file != nil {
			template.Cause = file.ToStringNode()
			c.UncheckedChanges = append(c.UncheckedChanges, template)
		}
	}
}

// listOpenTemplates returns what both sides have of vSphere content that depends on such variables.
func (c *Comparison) listOpenTemplates(isReported map[model.Resource]bool) (templates []UncheckedChange) {
	isListed := map[*loader.LoadedUnit]bool{}
	for _, pair := range c.Pairs {
		unit := pair.After.Unit
		if pair.Before.Resource == nil || pair.After.Resource == nil || unit.Delivery != nil && len(unit.Variables) == 0 {
			continue
		}
		input, ok := pair.After.Resource.(*model.UnreadableObject)
		if !ok {
			input = pair.After.GetObject().GetExtras().Template
		}
		if input == nil && len(unit.Variables) > 0 && !isListed[unit] && model.IsVSphereResource(pair.After.Resource) {
			isListed[unit] = true
			input = describeDefaults(pair.After)
		}
		if input != nil && input.IsUnchecked() && input.Relevance == model.Relevant && !isReported[input] {
			input = new(*input)
			input.Variables = slices.Concat(input.Variables, unit.Variables)
			templates = append(templates, UncheckedChange{Entry: pair.After, Input: input, IsRelevant: true})
		}
	}
	return templates
}

func describeDefaults(entry loader.Entry) *model.UnreadableObject {
	problem := &manifest.Problem{
		Cause: manifest.UnrenderedTemplate,
		Message: "this is rendered with its defaults, and a file that may supply other values changes; " +
			"name that file under `overrides` in .vzone.yaml",
	}
	root := (&manifest.File{Name: entry.Unit.Name}).ToStringNode()
	return &model.UnreadableObject{Object: &model.Object{Root: root}, Problem: problem, Relevance: model.Relevant}
}

// definingFile is a changed file that defines a variable.
type definingFile struct {
	*manifest.File
	// chartValuesKey is the key of a file that is named and located like the values of a chart, and otherwise empty.
	chartValuesKey string
	// resemblesValues is set if the file defines several variables, or nothing else.
	resemblesValues bool
}

// canSupplyUnit reports whether the templates of unit can read f. The values in a chart apply only to that chart, and
// one key of a chart, such as name, occurs in many unrelated files.
func (f definingFile) canSupplyUnit(unit *loader.LoadedUnit) bool {
	if f.chartValuesKey != "" {
		return isInRootDirectory(f.chartValuesKey, unit.Key)
	}
	return f.resemblesValues || !unit.UsesDefaults
}

// definitions has, for each text that defines one variable, the files that contain it.
type definitions map[string][]definingFile

// findChangedDefinition returns a file for unit with a definition that the other side has less often.
func findChangedDefinition(unit *loader.LoadedUnit, before, after definitions) *manifest.File {
	for _, sides := range [][2]definitions{{after, before}, {before, after}} {
		for _, text := range slices.Sorted(maps.Keys(sides[0])) {
			files := sides[0][text]
			i := slices.IndexFunc(files, func(file definingFile) bool { return file.canSupplyUnit(unit) })
			if i >= 0 && len(files) > len(sides[1][text]) {
				return files[i].File
			}
		}
	}
	return nil
}

// indexDefinitions returns the definitions in the changed files of w, by variable. It skips the inputs of a chart or
// an ApplicationSet, whose use is known.
func indexDefinitions(w *loader.Workspace, isVariable map[string]bool) map[string]definitions {
	byName := map[string]definitions{}
	isIndexed := map[*manifest.File]bool{}
	for _, unit := range w.Units {
		for _, file := range unit.ChangedFiles {
			if unit.HasTemplates || isIndexed[file] || !canDefineVariables(unit.Key, file.Text) {
				continue
			}
			isIndexed[file] = true
			texts, hasOtherKeys := placeholder.FindDefinitions(file, isVariable, w.Loader.Limits)
			source := definingFile{File: file, resemblesValues: len(texts) > 1 || !hasOtherKeys || strings.Contains(file.Text, "chart:")}
			if unit.IsChartValues {
				source.chartValuesKey = unit.Key
			}
			for name, text := range texts {
				if byName[name] == nil {
					byName[name] = definitions{}
				}
				byName[name][text] = append(byName[name][text], source)
			}
		}
	}
	return byName
}

var variableKindPattern = regexp.MustCompile(`\bkind: *["']?(ConfigMap|Template)`)

// canDefineVariables reports whether the file at key is no manifest, or has a kind that passes values to a template.
func canDefineVariables(key, text string) bool {
	isPipeline := strings.HasPrefix(key, ".github/") || key == ".gitlab-ci.yml"
	if isPipeline {
		return strings.Contains(text, "envsubst") || strings.Contains(text, "clusterctl")
	}
	return !strings.Contains(text, "apiVersion:") || variableKindPattern.MatchString(text)
}
