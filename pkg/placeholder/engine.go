// Package placeholder detects templates that no renderer handles, and says how to render them.
package placeholder

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Engine is an external tool that turns a template into manifests.
type Engine struct {
	description string
	// command renders a template. CHART, FILE and DIRECTORY are replaced by its location.
	command string
}

// The engines that can be recognized.
var (
	Policy    = &Engine{"an ACM policy template", "policytools template-resolver FILE"}
	OpenShift = &Engine{"an OpenShift Template", "oc process --local -f FILE -o yaml"}
	SOPS      = &Engine{"encrypted with SOPS", "sops -d FILE"}

	helm       = &Engine{"a Helm template", "helm template CHART"}
	goTemplate = &Engine{"a Go template", "gomplate -f FILE"}
	jinja      = &Engine{"a Jinja template", "jinja2 FILE VALUES"}
	ytt        = &Engine{"a ytt template", "ytt -f DIRECTORY"}
	envsubst   = &Engine{"a template with environment variables", "envsubst < FILE"}
	vault      = &Engine{"a manifest with vault placeholders", "argocd-vault-plugin generate FILE"}
	sed        = &Engine{"a manifest with placeholders", "sed 's/PLACEHOLDER/VALUE/' FILE"}
)

// NewProblem returns the problem that reports fileName as not checked, with the command that checks it.
func (e *Engine) NewProblem(fileName string) *manifest.Problem {
	chart, isInChart := FindChartDirectory(fileName)
	if !isInChart {
		chart = "CHART"
	}
	command := strings.NewReplacer(
		"CHART", quoteShellArgument(chart),
		"FILE", quoteShellArgument(fileName),
		"DIRECTORY", quoteShellArgument(path.Dir(fileName)),
	).Replace(e.command)
	remedy := "check what it renders with `" + command + " | kubectl vzone lint -`"
	switch e {
	case envsubst, OpenShift:
		remedy = "set its variables with --var or --var-file, or " + remedy
	case helm:
		remedy = "name the directory of its chart, or " + remedy
	}
	return &manifest.Problem{Cause: manifest.UnrenderedTemplate, Message: "this is " + e.description + "; " + remedy}
}

// FindChartDirectory returns the directory above the templates directory that contains fileName, if there is one.
func FindChartDirectory(fileName string) (directory string, found bool) {
	directory, _, found = strings.Cut("/"+fileName, "/templates/")
	return cmp.Or(strings.TrimPrefix(directory, "/"), "."), found
}

func quoteShellArgument(name string) string {
	if name == "" || name[0] == '-' {
		name = strings.TrimSuffix("./"+name, "/")
	}
	if strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_./") == "" {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

var (
	goActionPattern     = compileLazily(`\{\{-?\s*(\.|\$|end\s*-?\}\}|(if|range|with|include|template) )`)
	helmActionPattern   = compileLazily(`\.(Values|Release|Chart|Capabilities)\b|\binclude "`)
	policyActionPattern = compileLazily(`\{\{-?\s*hub |\b(fromSecret|fromConfigMap|fromClusterClaim) `)
)

// GuessEngine returns the most likely engine for text, which contains a placeholder and is in the file fileName.
func GuessEngine(fileName, text string) *Engine {
	hasBraces := strings.Contains(text, "{{")
	_, isInChart := FindChartDirectory(fileName)
	switch {
	case strings.Contains(text, "ENC["):
		return SOPS
	case hasBraces && helmActionPattern().MatchString(text) && isInChart:
		return helm
	case hasBraces && policyActionPattern().MatchString(text):
		return Policy
	case hasBraces && goActionPattern().MatchString(text):
		return goTemplate
	case strings.Contains(text, "{%") || hasBraces && !strings.Contains(text, "${{"):
		return jinja
	case strings.Contains(text, "<path:"):
		return vault
	case strings.Contains(text, "$"):
		return envsubst
	}
	return sed
}
