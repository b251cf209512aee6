package placeholder

import (
	"cmp"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

var (
	placeholderPattern = compileLazily(`\{\{.*\}\}|\$\{.+\}|\$\([A-Z_]+\)|\$[A-Z][A-Z0-9_]{2,}|<< *\w.*>>|` +
		`<[A-Za-z][^<>\n]*>|^ENC\[|^\*\*\*( \((before|after)\))?$`)
	// innerSymbolPattern matches $ or < between the letters of a word.
	innerSymbolPattern = compileLazily(`([A-Za-z0-9])[$<]([A-Za-z])`)
)

// mayContainPlaceholder is a fast test without false negatives.
func mayContainPlaceholder(text string) bool {
	return strings.IndexByte(text, '$') >= 0 || strings.IndexByte(text, '<') >= 0 ||
		strings.Contains(text, "{{") || strings.Contains(text, "***") || strings.Contains(text, "ENC[")
}

func hasPlaceholder(value string) bool {
	return mayContainPlaceholder(value) &&
		placeholderPattern().MatchString(strings.ReplaceAll(value, schema.MissingTemplateValue, ""))
}

// hasValuePlaceholder treats $ and < inside a word of a secret as characters of a password.
func hasValuePlaceholder(n manifest.Node) bool {
	if !hasPlaceholder(n.GetText()) {
		return false
	}
	return !n.IsSecret() || hasPlaceholder(innerSymbolPattern().ReplaceAllString(n.GetText(), "$1$2"))
}

// SearchResult is the placeholders of one object.
type SearchResult struct {
	// UnknownValues are the scalars with a placeholder, and the maps with one in a key.
	UnknownValues []manifest.Node
	// HasUnknownStructure is set if one of UnknownValues represents a map, or a list of maps.
	HasUnknownStructure bool
	// FirstNode has the first of those placeholders, in its key or value FirstText.
	FirstNode manifest.Node
	FirstText string
	// Credentials are placeholders for secrets and user names, which no other check depends on.
	Credentials []manifest.Node
}

func (r *SearchResult) addUnknownValue(value, placeholderNode manifest.Node, text string) {
	if len(r.UnknownValues) == 0 {
		r.FirstNode = placeholderNode
		r.FirstText = text
	}
	r.UnknownValues = append(r.UnknownValues, value)
}

// SearchObject returns the placeholders in the fields of root that s describes. Braces and dollar signs in any other
// field belong to the program that reads it.
func SearchObject(root manifest.Node, s *schema.Schema) (result SearchResult) {
	doc := root.GetDocument()
	isWholeWrittenDocument := root.IsRoot() && doc.File.ResolveOrigin == nil
	if !isWholeWrittenDocument || mayContainPlaceholder(doc.GetText()) {
		result.searchNode(root, s)
	}
	return result
}

func (r *SearchResult) searchNode(n manifest.Node, s *schema.Schema) {
	key := strings.ToLower(n.GetKey())
	s = s.GetContentSchema()
	switch {
	case s == nil || key == "annotations" || key == "status":
	case strings.HasPrefix(key, "naming") && !strings.Contains(n.GetRawText(), "${"): // it contains a Go template
	case n.GetParent().GetKind() == manifest.Map && hasPlaceholder(n.GetKey()):
		r.HasUnknownStructure = true
		r.addUnknownValue(n.GetParent(), n, n.GetKey())
	case !hasValuePlaceholder(n):
		for child := range n.IterateChildren() {
			r.searchNode(child, s.GetChild(child.GetKey()))
		}
	case n.IsSecret() || key == "user" || key == "username" || key == "additionaltrustbundle":
		r.Credentials = append(r.Credentials, n)
	default:
		r.HasUnknownStructure = r.HasUnknownStructure || cmp.Or(s.Items, s).Type == "object"
		r.addUnknownValue(n, n, n.GetText())
	}
}
