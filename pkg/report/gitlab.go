package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

var codeQualitySeverities = map[finding.Severity]string{
	finding.Error: "critical", finding.Warning: "minor", finding.Info: "info",
}

type codeQualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// WriteCodeQuality writes the findings as a Code Quality report of GitLab.
func WriteCodeQuality(out io.Writer, result finding.Result, _ Options) error {
	issues := []codeQualityIssue{}
	// GitLab shows equal fingerprints once, and an ID repeats if two files have the same object.
	occurrenceCounts := map[string]int{}
	for _, f := range result.Findings {
		identity := f.GetID() + f.Location.File
		occurrenceCounts[identity]++
		issue := codeQualityIssue{
			Description: EscapeTerminalText(f.Message),
			CheckName:   f.Rule,
			Fingerprint: fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendln(nil, identity, occurrenceCounts[identity]))),
			Severity:    codeQualitySeverities[f.Severity],
		}
		if f.Rule == rule.ClusterDestroyedName && f.Severity == finding.Error {
			issue.Severity = "blocker"
		}
		issue.Location.Path = path.Clean(f.Location.File)
		issue.Location.Lines.Begin = max(f.Location.Line, 1)
		issues = append(issues, issue)
	}
	return WriteJSON(out, issues)
}
