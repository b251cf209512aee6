package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
)

type junitSuite struct {
	XMLName      xml.Name    `xml:"testsuite"`
	Name         string      `xml:"name,attr"`
	TestCount    int         `xml:"tests,attr"`
	FailureCount int         `xml:"failures,attr"`
	SkippedCount int         `xml:"skipped,attr"`
	Cases        []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name       string        `xml:"name,attr"`
	Class      string        `xml:"classname,attr"`
	File       string        `xml:"file,attr,omitempty"`
	Line       int           `xml:"line,attr,omitempty"`
	Failure    *junitOutcome `xml:"failure"`
	SkipReason *junitOutcome `xml:"skipped"`
	Output     string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a summary test case, and one test case for each finding. A case fails if the severity of its
// finding is at least options.FailureThreshold.
func WriteJUnit(out io.Writer, result finding.Result, options Options) error {
	summary := junitCase{Name: "summary", Class: "vzone", Output: SummarizeResult(result).String()}
	suite := junitSuite{Name: "vzone", Cases: []junitCase{summary}}
	for _, f := range result.Findings {
		location := f.Location
		text := fmt.Sprintf("%s %s: %s", formatPosition(location.Position), f.Severity, EscapeTerminalText(f.Message))
		testCase := junitCase{
			Name:  strings.TrimSpace(f.Rule + " " + f.Subject.String() + " " + f.Path),
			Class: location.File, File: location.File, Line: location.Line,
		}
		switch {
		case f.Severity >= options.FailureThreshold:
			testCase.Failure = &junitOutcome{f.Message, text}
			suite.FailureCount++
		case f.IsUnchecked:
			testCase.SkipReason = &junitOutcome{Message: f.Message}
			suite.SkippedCount++
		default:
			testCase.Output = text
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	suite.TestCount = len(suite.Cases)
	text, err := xml.MarshalIndent(suite, "  ", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, text)
	}
	return err
}
