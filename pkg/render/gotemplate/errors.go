package gotemplate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// safeReasonPattern matches the errors of text/template that name only types, fields and functions.
var safeReasonPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`nil pointer evaluating \S+( \{\})?\S*|can't evaluate field \w+ in type [\w.\[\]]+|` +
		`wrong type for value; expected [\w.\[\]]+( \{\})?; got [\w.\[\]]+|invalid value; expected [\w.\[\]]+|` +
		`wrong number of args for \w+|incompatible types for comparison|function "\w+" not defined|` +
		`index of (untyped )?nil|len of nil pointer|range can't iterate|unexpected EOF|undefined variable "\$\w+"|` +
		`unclosed action|map has no entry for key "\w+"|no template "[\w./-]+"|error calling \w+`)
})

// DescribeError returns the reason in message, which is an error of text/template, without any value that it quotes.
// A name may be a value too, so it is shown only if templateText has it.
func DescribeError(message, templateText string) string {
	reasons := safeReasonPattern().FindAllString(message, -1)
	if len(reasons) == 0 {
		return "it is not a valid Go template, or does not accept its input"
	}
	reason := reasons[len(reasons)-1]
	if parts := strings.Split(reason, `"`); len(parts) == 3 && !strings.Contains(templateText, parts[1]) {
		return parts[0] + manifest.RedactedText + parts[2]
	}
	return reason
}

// MaskValues returns message, which a template has composed, with only those words that templateText contains too.
func MaskValues(message, templateText string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	isLiteral := map[string]bool{}
	for word := range strings.FieldsFuncSeq(templateText, isSeparator) {
		isLiteral[word] = true
	}
	const maxWordCount = 80
	words := strings.Fields(message)
	words = words[:min(len(words), maxWordCount)]
	for i, word := range words {
		if slices.ContainsFunc(strings.FieldsFunc(word, isSeparator), func(part string) bool { return !isLiteral[part] }) {
			words[i] = manifest.RedactedText
		}
	}
	return strings.Join(slices.Compact(words), " ")
}
