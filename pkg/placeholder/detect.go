package placeholder

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// compileLazily keeps the compilation of expression out of the start-up time.
func compileLazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	directiveLinePattern = compileLazily(`(?m)^[ \t]*(\{\{.*\}\}|\{\{-?\s*(/\*|if |range |with |define ).*|` +
		`\{%.*|\{#.*|<%.*|%\{.*\}|\$\{\w+(:?[-=].*)?\})[ \t\r]*$`)
	expressionPattern = compileLazily(`\{\{[^\n]*?\}\}|\$\{[^\n]*?\}+|\{%[^\n]*?%\}|<%[^\n]*?%>|<< *\w[^\n]*?>>`)
	// bracedPasswordPattern matches an unquoted password that only resembles an expression.
	bracedPasswordPattern = compileLazily(`(?i)passw\w*: *\{\{\w+\}\}`)
	yttCommentPattern     = compileLazily(`(?m)(^|\s)#@( |overlay|data/|yaml/|schema/)`)
)

var templateExtensions = []string{".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".gotmpl", ".template", ".erb", ".tftpl"}

// IsTemplateName reports whether the extension of name marks a template.
func IsTemplateName(name string) bool {
	return slices.Contains(templateExtensions, strings.ToLower(path.Ext(name)))
}

// DetectEngine returns the engine that must run before file, parsed as docs, has its final structure, or nil.
// A file that would be invalid YAML even without its expressions is not a template.
func DetectEngine(file *manifest.File, docs []*manifest.Document) *Engine {
	switch {
	case IsTemplateName(file.Name) && file.GetHostNode().GetDocument() == nil:
		return GuessEngine(file.Name, file.Text)
	case strings.Contains(file.Text, "#@") && hasYttDirective(file.Text, docs):
		return ytt
	case slices.ContainsFunc(docs, hasTemplateSyntaxError):
		return GuessEngine(file.Name, file.Text)
	}
	return nil
}

// hasTemplateSyntaxError reports whether doc is invalid YAML because of template syntax.
func hasTemplateSyntaxError(doc *manifest.Document) bool {
	if doc.Problem == nil || doc.Problem.Cause != manifest.InvalidSyntax {
		return false
	}
	text := bracedPasswordPattern().ReplaceAllString(doc.GetText(), "invalid: {")
	if hasDirectiveLine(text) {
		return true
	}
	if !expressionPattern().MatchString(text) {
		return false
	}
	substituted := &manifest.File{Text: expressionPattern().ReplaceAllString(text, "x")}
	hasProblem := func(doc *manifest.Document) bool { return doc.Problem != nil }
	return !slices.ContainsFunc(substituted.ParseDocuments(manifest.LocalLimits), hasProblem)
}

// hasDirectiveLine reports whether a line outside the block scalars of text consists of a directive.
func hasDirectiveLine(text string) bool {
	const noBlock = -1
	blockIndent := noBlock
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		header := strings.TrimRight(content, "+-")
		switch {
		case content == "" || blockIndent != noBlock && indent > blockIndent:
		case directiveLinePattern().MatchString(content):
			return true
		case strings.HasSuffix(header, ": |") || strings.HasSuffix(header, ": >"):
			blockIndent = indent
		default:
			blockIndent = noBlock
		}
	}
	return false
}

// hasYttDirective reports whether text has a ytt comment outside the scalars of docs.
func hasYttDirective(text string, docs []*manifest.Document) bool {
	commentCount := len(yttCommentPattern().FindAllStringIndex(text, -1))
	for _, doc := range docs {
		commentCount -= countYttLiterals(doc.GetRoot())
	}
	return commentCount > 0
}

// countYttLiterals counts the texts that resemble a ytt comment in the scalars at or below n.
func countYttLiterals(n manifest.Node) (count int) {
	if strings.Contains(n.GetText(), "#@") {
		return len(yttCommentPattern().FindAllStringIndex(n.GetRawText(), -1))
	}
	for child := range n.IterateChildren() {
		count += countYttLiterals(child)
	}
	return count
}

var (
	valueActionPattern   = compileLazily(`\{\{[^\n]*?\}\}`)
	controlActionPattern = compileLazily(`\{\{-?\s*(hub\s+)?(if|range|with|end)\b`)
	punctuationPattern   = compileLazily(`[^\w ]`)
)

// ParseValueTemplate returns the embedded doc. If that is invalid YAML only because template actions represent some of
// its values, it returns it with a placeholder for each of those.
func ParseValueTemplate(doc *manifest.Document) *manifest.Document {
	text := doc.File.Text
	if doc.Problem == nil || controlActionPattern().MatchString(text) || hasDirectiveLine(text) || !hasTemplateSyntaxError(doc) {
		return doc
	}
	text = valueActionPattern().ReplaceAllStringFunc(text, func(action string) string {
		blankOut := func(character string) string { return strings.Repeat(" ", len(character)) }
		return "<<" + punctuationPattern().ReplaceAllStringFunc(action[2:len(action)-2], blankOut) + ">>"
	})
	if docs := doc.File.AlterText(text).ParseDocuments(manifest.LocalLimits); len(docs) == 1 && docs[0].Problem == nil {
		return docs[0]
	}
	return doc
}
