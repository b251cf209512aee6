package report

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Homepage is the URL of the project.
const Homepage = "https://github.com/kubectl-vzone/vzone"

// GetRuleURL returns the URL of the documentation of the rule named name.
func GetRuleURL(name string) string { return Homepage + "/blob/main/docs/rules.md#" + name }

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string    `json:"columnKind"`
		Results    jsonArray `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		Help             sarifText `json:"help"`
		HelpURI          string    `json:"helpUri"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Related      []sarifLocation   `json:"relatedLocations,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
		Message *sarifText `json:"message,omitempty"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent"`
	}
)

var sarifLevels = map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "note"}

// WriteSARIF writes the findings as SARIF 2.1.0.
func WriteSARIF(out io.Writer, result finding.Result, options Options) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: newJSONArray(result.Findings, options.newSARIFResult)}
	run.Tool.Driver = sarifDriver{Name: "vzone", Version: options.Version, InformationURI: Homepage}
	for _, r := range options.Catalog.Rules {
		help := sarifText{strings.TrimSpace(r.Summary + " " + r.Detail)}
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules,
			sarifRule{r.Name, sarifText{r.Summary}, help, GetRuleURL(r.Name)})
	}
	return WriteJSON(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifLinkEscaper prevents brackets in a message from being parsed as a link.
var sarifLinkEscaper = strings.NewReplacer("](", `\](`)

func (o Options) newSARIFResult(f *finding.Finding) sarifResult {
	result := sarifResult{
		RuleID: f.Rule, Level: sarifLevels[f.Severity], Message: sarifText{sarifLinkEscaper.Replace(f.Message)},
		Locations:    []sarifLocation{newSARIFLocation(f.Location)},
		Fingerprints: map[string]string{"primaryLocationLineHash": f.GetID()},
	}
	for _, related := range f.RelatedLocations {
		location := newSARIFLocation(related.Location)
		location.Message = &sarifText{sarifLinkEscaper.Replace(related.Message)}
		result.Related = append(result.Related, location)
	}
	if f.Fix == nil {
		return result
	}
	var change sarifChange
	for _, edit := range o.ComputeTextEdits(f.Fix) {
		region := sarifRegion{edit.Line, edit.Column, edit.EndLine, edit.EndColumn}
		change.Artifact = newSARIFArtifact(edit.File)
		change.Replacements = append(change.Replacements, sarifReplacement{region, sarifText{edit.Text}})
	}
	if len(change.Replacements) > 0 {
		result.Fixes = []sarifFix{{sarifText{f.Fix.Title}, []sarifChange{change}}}
	}
	return result
}

func newSARIFLocation(source manifest.Location) (location sarifLocation) {
	location.Physical.Artifact = newSARIFArtifact(source.File)
	location.Physical.Region = sarifRegion{source.Line, source.Column, source.Line, source.GetEndColumn()}
	return location
}

func newSARIFArtifact(file string) sarifArtifact {
	uri := url.URL{Path: file}
	if filepath.IsAbs(file) {
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}
	}
	return sarifArtifact{uri.String()}
}
