package manifest

import (
	"slices"
	"strings"
	"unicode"
)

// Between double quotes, "corp\admin" is valid YAML: its \a is the BEL character.

const escapedWhitespace = "\t\n\r"

// isEscapeResult reports whether \0, \a, \b, \t, \n, \v, \f, \r, \e, \N, \_, \L or \P may have produced r.
func isEscapeResult(r rune) bool {
	return unicode.IsControl(r) || r == '\u00a0' || r == '\u2028' || r == '\u2029'
}

var (
	// domainUserPattern omits \n, which between two words is more often a line break.
	domainUserPattern   = newLazyPattern(`^[\w.-]+[\t\r][\w.$-]+$`)
	ansiSequencePattern = newLazyPattern(`\x1b\[`)
)

// isCredentialKey reports whether key names one user name or password, as opposed to a file.
func isCredentialKey(key string) bool {
	key = strings.ToLower(key)
	suffixes := []string{"user", "username", "login", "account", "password", "passphrase", "pass", "pwd", "token"}
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(key, suffix) })
}

// hasSuspiciousCharacter reports whether the value of n contains the result of an escape that is implausible for its
// key.
func (n Node) hasSuspiciousCharacter() bool {
	value := n.GetText()
	if !strings.ContainsFunc(value, isEscapeResult) {
		return false
	}
	isMultiLine := strings.Count(value, "\n") > 1 && strings.HasSuffix(value, "\n")
	isBase64 := n.GetParent().GetKey() == "data" // its decoder skips line breaks
	if n.isCredential() && !isMultiLine && !isBase64 {
		return true
	}
	if strings.Contains(value, "\n") {
		value = ansiSequencePattern().ReplaceAllLiteralString(value, "")
	}
	return domainUserPattern().MatchString(value) || strings.ContainsFunc(value, func(r rune) bool {
		return isEscapeResult(r) && !strings.ContainsRune(escapedWhitespace, r)
	})
}

func (n Node) isCredential() bool {
	if n.GetKey() == "value" { // username: {value: …}, or an environment variable
		return isCredentialKey(n.GetParent().GetKey()) || isCredentialKey(n.GetParent().Get("name").GetText())
	}
	return isCredentialKey(n.GetKey())
}

// HasAccidentalEscape reports whether the node is a secret or a user name in which a backslash, typed between
// double quotes, became a control character.
func (n Node) HasAccidentalEscape() bool {
	if !n.hasSuspiciousCharacter() || !n.IsSecret() && !n.isCredential() {
		return false
	}
	rawText := n.GetSourceNode().GetRawText() // generated JSON escapes every line break
	return strings.HasPrefix(rawText, `"`) && strings.Contains(rawText, `\`)
}
