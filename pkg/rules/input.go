package rules

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

// UnusedSuppressionRule has no Check, because only the pipeline knows which findings a suppression matched.
var UnusedSuppressionRule = &rule.Rule{
	Name: "suppression-idle", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
	Summary: "A `# vzone:ignore` comment or `vzone/ignore` annotation matches no finding, names no rule, " +
		"or gives no reason.",
	Example: newHiveExample("cpus: 8", "cpus: 8 # vzone:ignore pool-size-invalid sized for the old hosts"),
}

// UnusedBaselineEntryRule has no Check, because only the pipeline knows which entries matched.
var UnusedBaselineEntryRule = &rule.Rule{
	Name: "baseline-entry-unused", Severity: finding.Info, Enforcer: rule.NoEnforcer,
	Summary: "An entry of the baseline matches no finding.",
	Detail:  "Remove it, or write the baseline again. An entry for a root that was not read is not reported.",
	Example: rule.ReplaceText(strings.Replace(hive.Sample, "fd-b]", "fd-x]", 1), "fd-x]", "fd-b]").
		AddFlagFile("--baseline", "known.yaml", "version: 2\nfindings:\n- id: dcde6af0524ea6fe\n"),
}

// UncheckedTemplateName is the rule about what only other values or another tool can render.
const UncheckedTemplateName = "template-not-checked"

var inputRules = []*rule.Rule{
	{
		Name: SyntaxErrorName, Severity: finding.Error, Enforcer: rule.Kubectl,
		Summary: "A document is not valid YAML or JSON, a file cannot be read, or a kustomization or a chart does not render.",
		Detail: "kubectl stops at the error; vzone continues with the next document. " +
			"The line is never printed, because it may contain a secret.",
		Example: newHiveExample("replicas: 4", "replicas: 4: 2"),
		Check: newUnreadableCheck(func(cause manifest.Cause) bool {
			return cause == manifest.InvalidSyntax || cause == manifest.Unreadable
		}),
	},
	{
		Name: "limit-exceeded", Severity: finding.Error, Enforcer: rule.NoEnforcer,
		Summary: "A file, a document or a template exceeds a limit on size, nesting, time or memory, and was not checked.",
		Detail:  "Applications or Flux objects that deliver each other are followed once, which is a warning.",
		Example: newHiveExample("replicas: 4", "replicas: "+strings.Repeat("[", 201)+strings.Repeat("]", 201)),
		Check: newUnreadableCheck(func(cause manifest.Cause) bool {
			return cause == manifest.LimitExceeded || cause == manifest.Cyclic
		}),
	},
	{
		Name: "source-not-checked", Severity: finding.Info, IsUnchecked: true, Enforcer: rule.NoEnforcer,
		Summary: "An input could not be checked: a source that needs a plugin, a cluster or the network, a " +
			"submodule, an unsupported vSphere kind, or a kind that the cluster does not serve or allow listing.",
		Example: rule.Example{
			File: "kustomization.yaml", Manifests: "resources: []\n",
			ValidText: "[]", InvalidText: "[https://git.example.com/bases/vsphere]",
		},
		Check: newUnreadableCheck(func(cause manifest.Cause) bool {
			return cause == manifest.Inaccessible
		}),
	},
	{
		Name: UncheckedTemplateName, Severity: finding.Info, IsUnchecked: true, Enforcer: rule.NoEnforcer,
		Summary: "A chart needs values, a variable is not set, or a file is a template of another tool.",
		Detail: "The finding says how to render it. Braces alone do not make a template, " +
			"and the literal fields beside a placeholder are checked.",
		Example: newHiveExample("replicas: 4", "replicas: {{ .Values.workers }}"),
		Check: newUnreadableCheck(func(cause manifest.Cause) bool {
			return cause == manifest.UnrenderedTemplate
		}),
	},
	UnusedSuppressionRule,
	UnusedBaselineEntryRule,
	{
		Name: "not-an-object", Severity: finding.Error, Enforcer: rule.Kubectl,
		Summary: "A document has no `kind` or `apiVersion`, misspells one, or is not a map.",
		Detail:  "Files that contain no supported kind, such as Helm values, are exempt.",
		Fields:  []string{"kind", "apiVersion"},
		Example: newHiveExample("kind: MachinePool", "kind: Machinepool"),
		Check: rule.CheckEach(func(p *rule.Pass, o *model.InvalidObject) {
			p.ReportFinding(o.Node, "%s", o.Reason)
		}),
	},
	{
		Name: "duplicate-key", Severity: finding.Error, Enforcer: rule.Installer,
		Summary: "A map has the same key twice.",
		Detail: "kubectl silently keeps the last value, which is a warning. The installer rejects such a file. " +
			"A repeated `kind` indicates a missing `---`.",
		Example: newConfigExample("cpus: 8", "cpus: 8\ncpus: 16"),
		Check:   newParseWarningCheck(manifest.DuplicateKey, reportDuplicateKey),
	},
	{
		Name: "merge-overrides-key", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "`<<` follows an explicit key of a map, so kubectl uses the merged value.",
		Example: newHiveExample("cpus: 8", "cpus: 8\n<<: {cpus: 4}"),
		Check: newParseWarningCheck(manifest.MergeOverrides, func(p *rule.Pass, warning manifest.ParseWarning) {
			builder := p.ReportFinding(warning.Node, "kubectl takes %s from the << below it, not from here; "+
				"move << to the top of the map", warning.Node.GetDisplayKey())
			builder.Location = manifest.Location{Position: warning.RelatedPosition}
		}),
	},
	{
		Name: "text-dropped", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "kubectl ignores text that follows `...` without a `---`, " +
			"and all documents after the first in a file with CR line endings.",
		Example: newHiveExample("---", "..."),
		Check: newParseWarningCheck(manifest.DroppedText, func(p *rule.Pass, warning manifest.ParseWarning) {
			builder := p.ReportFinding(p.Resource.GetObject().Root,
				"kubectl silently ignores everything from here to the next ---, and it was not checked; "+
					"start each document with --- and end lines with LF or CRLF")
			builder.Location = manifest.Location{Position: warning.RelatedPosition}
		}),
	},
	{
		Name: "odd-character", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A value contains an invisible character, a curly quote, or bytes that are not UTF-8.",
		Detail: "They are preserved, so the value differs from how it is displayed. Annotations are exempt. " +
			"A control character from an escape, as in `\"corp\\admin\"`, is reported in secrets and user names.",
		Example: newHiveExample("networks: [net-a]", "networks: [“net-a”]"),
		Check:   newParseWarningCheck(manifest.SuspiciousCharacter, reportSuspiciousCharacter),
	},
	{
		Name: "secret-truncated", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "An unquoted password starts with `!`, `&` or `#`, or contains ` #`, " +
			"so it is stored empty or truncated.",
		Example: newConfigExample("password: example-password", "password: example #password"),
		Check: newParseWarningCheck(manifest.TruncatedValue, func(p *rule.Pass, warning manifest.ParseWarning) {
			if warning.Node.IsSecret() {
				p.ReportFinding(warning.Node, "YAML parses part of this value as a tag, an anchor or a comment, "+
					"so it is stored empty or truncated; enclose it in single quotes")
			}
		}),
	},
}

func newUnreadableCheck(matchesCause func(manifest.Cause) bool) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, resource model.Resource) {
		u, ok := resource.(*model.UnreadableObject)
		prefix := ""
		if !ok {
			prefix = "only its literal values are checked, because "
			u = resource.GetObject().GetExtras().Template
		}
		if u != nil && matchesCause(u.Problem.Cause) {
			builder := p.ReportResourceFinding(u, u.Root, "%s%s", prefix, u.Problem)
			if u.Problem.Cause == manifest.Cyclic {
				builder.DowngradeToWarning()
			}
		}
	})
}

// newParseWarningCheck returns a check that calls report for each parse warning of the given kind.
func newParseWarningCheck(
	kind manifest.ParseWarningKind, report func(*rule.Pass, manifest.ParseWarning),
) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, resource model.Resource) {
		for _, warning := range resource.GetObject().GetExtras().ParseWarnings {
			if warning.Kind == kind {
				report(p, warning)
			}
		}
	})
}

func reportDuplicateKey(p *rule.Pass, warning manifest.ParseWarning) {
	root := warning.Node.GetDocument().GetRoot()
	var builder rule.FindingBuilder
	config, isConfig := p.Resource.(*installconfig.Config)
	switch {
	case isConfig && !config.IsManagedByHive():
		builder = p.ReportFinding(warning.Node, "%s is set twice"+installconfig.RejectionSuffix,
			warning.Node.GetDisplayKey())
	case warning.Node.IsSameNode(root.Get("kind")):
		builder = p.ReportFinding(warning.Node, "kind is set twice, so kubectl silently drops the preceding object, "+
			"and it was not checked; separate the two with ---").DowngradeToWarning()
	case warning.Node.GetParent().IsSameNode(root) && hasDuplicateKind(warning.Node.GetDocument()):
		return
	default:
		builder = p.ReportFinding(warning.Node, "%s is set twice, and only this last value is used",
			warning.Node.GetDisplayKey()).
			DowngradeToWarning()
	}
	builder.HighlightKey()
	builder.RelatedLocations = append(builder.RelatedLocations, finding.RelatedLocation{
		Message:  "the earlier key",
		Location: manifest.Location{Position: warning.RelatedPosition},
	})
}

func hasDuplicateKind(doc *manifest.Document) bool {
	kind := doc.GetRoot().Get("kind")
	for _, warning := range doc.Warnings {
		if warning.Kind == manifest.DuplicateKey && warning.Node.IsSameNode(kind) {
			return true
		}
	}
	return false
}

func reportSuspiciousCharacter(p *rule.Pass, warning manifest.ParseWarning) {
	if warning.Node.GetParent().GetKey() == "annotations" ||
		warning.Node.IsInSubtree(p.Resource.GetObject().Root.Get("status")) {
		return
	}
	if warning.Node.HasAccidentalEscape() {
		p.ReportFinding(warning.Node, "%s contains a control character, because a backslash in double quotes "+
			"starts an escape; use single quotes", schema.DescribeNode(warning.Node))
		return
	}
	description := "an invisible character or a non-breaking space"
	switch text := warning.Node.GetText(); {
	case strings.Contains(text, "\ufffd"):
		description = "bytes that are not UTF-8"
	case strings.IndexAny(text, "\u2018\u2019\u201c\u201d") == 0:
		description = "curly quotes"
	case !strings.ContainsAny(text, manifest.InvisibleCharacters):
		return // an apostrophe within a name
	}
	p.ReportFinding(warning.Node, "%s contains %s, so it differs from how it is displayed",
		schema.DescribeNode(warning.Node), description)
}

// SyntaxErrorName is the rule for an input that cannot be parsed or rendered.
const SyntaxErrorName = "syntax-error"
