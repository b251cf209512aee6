package report

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// FormatCodeSpan returns text as a code span, in which GitHub interprets no markup, link or mention.
func FormatCodeSpan(text string) string {
	const maxTextBytes = 500
	text = EscapeTerminalText(text)
	if len(text) > maxTextBytes {
		text = strings.ToValidUTF8(text[:maxTextBytes], "") + "…"
	}
	if text == "" {
		text = `""`
	}
	// The bot finds its comments by an HTML comment marker, which text must not be able to forge.
	text = strings.ReplaceAll(text, "<!--", "<! --")
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// escapeTableCell prevents the code spans of markdown from ending a cell. Renderers disagree about two backslashes
// before a pipe, so that sequence is never produced.
func escapeTableCell(markdown string) string {
	return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(markdown)
}

var (
	getTokenPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"[,;:.]?(?: |$)|`[^`]*`[,;:.]?(?: |$)|[^ ]+ ?")
	})
	getPlainWordPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\(?(?:[A-Za-z]+(?:['-][A-Za-z]+)*'?|[0-9]{1,6})\)?$`)
	})
)

// FormatMarkdownText returns message as Markdown in which every token other than a plain word is a code span.
func FormatMarkdownText(message string) string {
	var words []string
	for _, token := range getTokenPattern().FindAllString(message, -1) {
		token = strings.TrimSuffix(token, " ")
		word := strings.TrimRight(token, ",;:.?")
		punctuation := token[len(word):]
		mayBeCommitID := len(word) >= 7 && strings.Trim(strings.ToLower(word), "()abcdef") == ""
		if unquoted, err := strconv.Unquote(word); err == nil && word[0] != '\'' {
			word = FormatCodeSpan(unquoted)
		} else if word != "" && (!getPlainWordPattern().MatchString(word) || mayBeCommitID) {
			word = FormatCodeSpan(word)
		}
		words = append(words, word+punctuation)
	}
	return strings.Join(words, " ")
}
