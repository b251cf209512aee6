package command

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
)

// printResult writes the comment to the log and the step summary, and the findings to the job's reports.
func (o reviewOptions) printResult(result bot.Result) error {
	o.printDiagnostics(result)
	text := result.Comment.FormatMarkdown()
	_, err := io.WriteString(o.Out, text)
	findings := result.Comment.Result.Result
	if err == nil && o.getenv("GITHUB_ACTIONS") == "true" && !result.HasAnnotations {
		// GitHub Actions shows only the first few annotations.
		findings.Findings = finding.SortBySeverity(findings.Findings)
		err = report.WriteGitHubAnnotations(o.Out, findings, report.Options{})
	}
	return errors.Join(err, o.appendStepSummary(text), o.writeCodeQuality(findings))
}

func (o reviewOptions) printDiagnostics(result bot.Result) {
	if len(result.ForbiddenWrites) > 0 {
		outputNames := strings.Join(result.ForbiddenWrites, ", ")
		report.PrintDiagnostic(o.ErrOut, "note: the token has no permission to write "+outputNames)
	}
	if result.OptionalErr != nil {
		report.PrintDiagnostic(o.ErrOut, "warning: "+result.OptionalErr.Error())
	}
	if result.FailedSibling != 0 {
		report.PrintDiagnostic(o.ErrOut,
			fmt.Sprintf("The check fails, because pull request %d has the same head and fails.", result.FailedSibling))
	}
}

func (o reviewOptions) writeCodeQuality(findings finding.Result) error {
	if o.codeQualityName == "" {
		return nil
	}
	var content bytes.Buffer
	if err := report.WriteCodeQuality(&content, findings, report.Options{}); err != nil {
		return err
	}
	// The change can have a symbolic link with this name, which must not be followed.
	name := o.resolvePath(o.codeQualityName)
	if info, err := os.Lstat(name); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return fmt.Errorf("cannot write the Code Quality report to %s, which is a symbolic link", o.codeQualityName)
	}
	return os.WriteFile(name, content.Bytes(), 0o666)
}

func (o reviewOptions) appendStepSummary(text string) error {
	name := o.resolvePath(o.getenv("GITHUB_STEP_SUMMARY"))
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, text)
	return errors.Join(err, file.Close())
}
