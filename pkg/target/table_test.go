package target_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/capv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/target"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

// testedVersions are the columns of a verdict string. Each column is E for an error, w for a warning, or a dot.
var testedVersions = map[target.Component][]string{
	target.OpenShift: strings.Fields("4.12 4.13 4.14 4.15 4.16 4.17 4.18 4.19 4.20 4.21 4.22 4.23"),
	target.MCE:       strings.Fields("2.3 2.4 2.5 2.6 2.7 2.8 2.9 2.10 2.11 2.17"),
	target.CAPV:      strings.Fields("1.5 1.6 1.7 1.8 1.9 1.10 1.11 1.12 1.13 1.14 1.15 1.16 1.17"),
}

const deprovisionSample = `
apiVersion: hive.openshift.io/v1
kind: ClusterDeprovision
metadata: {name: old}
spec: {infraID: old-4hh8s, platform: {vsphere: {vCenter: vc1.example.com}}}
`

// buildObject returns the sample of kind, with each "PATH=YAML" of settings applied. A path enters the first item of a list.
func buildObject(t *testing.T, kind string, settings ...string) string {
	t.Helper()
	text := installconfig.Sample
	samples := strings.Join([]string{hive.Sample, openshift.Sample, capv.Sample, deprovisionSample}, "---\n")
	for document := range strings.SplitSeq(samples, "---\n") {
		if strings.Contains(document, "\nkind: "+kind+"\n") {
			text = strings.Replace(document, "/v1beta2", "/v1beta1", 1)
		}
	}
	var object map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &object))
	for _, setting := range settings {
		path, valueText, _ := strings.Cut(setting, "=")
		var value any
		require.NoError(t, yaml.Unmarshal([]byte(valueText), &value), setting)
		setValue(object, strings.Split(path, "."), value)
	}
	data, err := yaml.Marshal(object)
	require.NoError(t, err)
	return string(data)
}

func setValue(object map[string]any, keys []string, value any) {
	if len(keys) == 1 {
		object[keys[0]] = value
		return
	}
	switch child := object[keys[0]].(type) {
	case []any:
		setValue(child[0].(map[string]any), keys[1:], value)
	case map[string]any:
		setValue(child, keys[1:], value)
	default:
		object[keys[0]] = map[string]any{}
		setValue(object, keys, value)
	}
}

func newInput(text string) source.Input {
	return source.Input{FS: vfs.NewMemoryFS(map[string]string{"in.yaml": text}), Paths: []string{"."}}
}

func newLinter(t *testing.T, component target.Component, version string) *vzone.Linter {
	var settings config.Config
	settings.FlagVersions.SetVersion(component, target.ParseVersion(version), "the test")
	linter, err := vzone.NewLinter(vzone.Options{Config: settings})
	require.NoError(t, err)
	return linter
}

// trial is one input, and the findings that count for its verdict.
type trial struct {
	component target.Component
	// oldText is set for a change.
	oldText, text string
	isCounted     func(*finding.Finding) bool
}

// computeVerdicts returns the verdict of each of versions.
func (c trial) computeVerdicts(t *testing.T, versions []string) string {
	var verdicts strings.Builder
	for _, version := range versions {
		var severity finding.Severity
		for _, f := range c.listFindings(t, newLinter(t, c.component, version)) {
			if c.isCounted(f) {
				assert.NotContains(t, f.Message, "%!")
				assert.False(t, f.Severity < finding.Error && strings.Contains(f.Message, "so the installer rejects"), f.Message)
				severity = max(severity, f.Severity)
			}
		}
		verdicts.WriteString(map[finding.Severity]string{0: ".", finding.Info: "i", finding.Warning: "w", finding.Error: "E"}[severity])
	}
	return verdicts.String()
}

func (c trial) listFindings(t *testing.T, linter *vzone.Linter) []*finding.Finding {
	if c.oldText != "" {
		comparison, err := linter.LoadComparison(t.Context(), newInput(c.oldText), newInput(c.text))
		require.NoError(t, err)
		result, err := linter.DiffWorkspaces(t.Context(), comparison)
		require.NoError(t, err)
		return result.Findings
	}
	workspace, err := linter.LoadWorkspace(t.Context(), newInput(c.text))
	require.NoError(t, err)
	result, err := linter.LintWorkspace(t.Context(), workspace)
	require.NoError(t, err)
	return result.Findings
}

// fieldExample sets one field of the sample of a kind.
type fieldExample struct {
	kind, rowName, setting string
	// verdicts has a column for each release: with the default feature set and then, for a row with a gate, with
	// TechPreviewNoUpgrade and with CustomNoUpgrade and no gate.
	verdicts string
}

func (e fieldExample) matchesRow(path target.FieldPath) bool {
	return path.Name == e.rowName && strings.HasPrefix(e.setting, path.Path+"=")
}

func (e fieldExample) newTrial(t *testing.T, row *target.Field, featureSet string) trial {
	text := buildObject(t, e.kind, e.setting)
	switch {
	case featureSet == "":
	case e.kind == installConfig:
		text += "featureSet: " + featureSet + "\n"
	default:
		text += fmt.Sprintf("---\n{apiVersion: config.openshift.io/v1, kind: FeatureGate, metadata: {name: cluster}, "+
			"spec: {featureSet: %s}}\n", featureSet)
	}
	path, _, _ := strings.Cut(e.setting, "=")
	return trial{component: row.Block.Component, text: text, isCounted: func(f *finding.Finding) bool {
		isReleaseRule := f.Rule == "release-unsupported" || f.Rule == "feature-gate-invalid"
		return isReleaseRule && strings.Contains(f.Message, " "+row.Name) && strings.ReplaceAll(f.Path, "[0]", "") == path
	}}
}

func TestFields_MatchExamplesInEveryRelease(t *testing.T) {
	t.Parallel()
	for _, row := range target.Fields {
		i := slices.IndexFunc(fieldExamples, func(e fieldExample) bool {
			return slices.ContainsFunc(row.ListLocations(), func(location target.Location) bool {
				return location.Kind == e.kind && e.matchesRow(target.FieldPath{Field: row, Path: location.Path})
			})
		})
		if !assert.GreaterOrEqual(t, i, 0, "the row %q has no example", row.Name) {
			continue
		}
		example := fieldExamples[i]
		featureSets := []string{""}
		if row.Gate != "" {
			featureSets = append(featureSets, target.TechPreview, target.CustomFeatures)
		}
		var verdicts []string
		for _, set := range featureSets {
			verdicts = append(verdicts, example.newTrial(t, row, set).computeVerdicts(t, testedVersions[row.Block.Component]))
		}
		assert.Equal(t, example.verdicts, strings.Join(verdicts, " "), "%s of %s", row.Name, example.kind)
	}
}

func TestFields_ExistInSchemas(t *testing.T) {
	registry := newLinter(t, target.OpenShift, "").Loader.Registry
	for _, row := range target.Fields {
		for _, location := range row.ListLocations() {
			kind := registry.FindKind(location.Group, location.Kind)
			if location.Kind == installConfig {
				kind = registry.Formats[0]
			}
			require.NotNil(t, kind, location)
			s := kind.Versions[len(kind.Versions)-1].GetSchema()
			for key := range strings.SplitSeq(location.Path, ".") {
				if s != nil && s.Items != nil {
					s = s.Items
				}
				s = s.GetChild(key)
			}
			assert.NotNil(t, s, location)
		}
	}
}

func TestFields_ZonalSupportDependsOnPatchRelease(t *testing.T) {
	zonal := trial{component: target.MCE, text: buildObject(t, "ClusterDeployment"), isCounted: func(f *finding.Finding) bool {
		return f.Rule == "release-unsupported"
	}}
	for _, versions := range []string{
		"2.6.9 2.6.10 2.6.11", "2.7.9 2.7.10 2.7.11", "2.8.5 2.8.6 2.8.7", "2.9.2 2.9.3 2.9.4", "2.10.1 2.10.2 2.10.3",
		"2.11.0 2.11.1 2.11.2",
	} {
		assert.Equal(t, "Ew.", zonal.computeVerdicts(t, strings.Fields(versions)), versions)
	}
}

func TestFields_CustomFeatureSetEnablesListedGate(t *testing.T) {
	text := buildObject(t, installConfig, "featureSet=CustomNoUpgrade", "featureGates=[VSphereStaticIPs=true]",
		"platform.vsphere.hosts=[{}]")
	hosts := trial{text: text, isCounted: func(f *finding.Finding) bool { return f.Rule == "feature-gate-invalid" }}
	assert.Equal(t, "E...", hosts.computeVerdicts(t, []string{"4.14", "4.15", "4.18", ""}))
}

func TestFields_DefaultOSImageStreamDependsOnMajorRelease(t *testing.T) {
	for stream, expected := range map[string]string{"rhel-9": ".EE", "rhel-10": "E.."} {
		text := buildObject(t, installConfig, "featureSet=CustomNoUpgrade", "osImageStream="+stream)
		gated := trial{text: text, isCounted: func(f *finding.Finding) bool { return f.Rule == "feature-gate-invalid" }}
		assert.Equal(t, expected, gated.computeVerdicts(t, []string{"4.23", "5.0", ""}), stream)
	}
}

func TestFields_EmptyHostsAreIgnoredByOldReleases(t *testing.T) {
	c := trial{text: buildObject(t, installConfig, "platform.vsphere.hosts=[]")}
	c.isCounted = func(f *finding.Finding) bool { return f.Rule == "static-hosts-count" }
	assert.Regexp(t, `^\.\..*E$`, c.computeVerdicts(t, testedVersions[target.OpenShift]))
}
