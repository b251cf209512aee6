package manifest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// RedactedText replaces a secret in every output.
const RedactedText = "(hidden)"

// IsSecret reports whether the node's value must never be shown.
func (n Node) IsSecret() bool {
	if n.GetKind() == Absent {
		return false
	}
	return n.doc.Problem != nil || n.doc.File.isSecret() || n.doc.getSecretFlags()[n.index]
}

// isSecret reports whether f is embedded in a secret. An install-config is exempt: its fields are evaluated
// individually.
func (f *File) isSecret() bool { return f.host.IsSecret() && f.host.GetKey() != InstallConfigKey }

// InstallConfigKey is the key of an install-config in a Secret.
const InstallConfigKey = "install-config.yaml"

// getSecretFlags returns, by cell index, whether each value is a secret. In a document with anchors, a value equal to a
// secret is also secret: it may be its alias, its anchor, or an alias that an edit expanded.
func (d *Document) getSecretFlags() []bool {
	d.secretsOnce.Do(func() {
		d.secretFlags = make([]bool, len(d.cells))
		d.secretFlags[0] = d.isPrivateKeyBody()
		secretTexts := map[string]bool{}
		for i, c := range d.cells { // parents come before their children
			n := Node{doc: d, index: uint32(i)}
			d.secretFlags[i] = d.secretFlags[c.parent] || n.isSecretRoot() || n.hasSecretText()
			if d.hasAnchors && d.secretFlags[i] && n.GetText() != "" {
				secretTexts[n.GetText()] = true
			}
		}
		for i := 0; len(secretTexts) > 0 && i < len(d.cells); i++ {
			d.secretFlags[i] = d.secretFlags[i] || secretTexts[Node{doc: d, index: uint32(i)}.GetText()]
		}
	})
	return d.secretFlags
}

// hasSecretText reports whether n contains one of the SecretTexts of its file.
func (n Node) hasSecretText() bool {
	isInText := func(secret string) bool { return strings.Contains(n.GetText(), secret) }
	return slices.ContainsFunc(n.doc.File.GetOutermostFile().SecretTexts, isInText)
}

// isSecretRoot reports whether n is the root of a secret value.
func (n Node) isSecretRoot() bool {
	parent := n.GetParent()
	switch {
	case parent.GetKind() != Map:
		return n.isPossibleGeneratorLiteral()
	case n.isSecretDataMap():
		return n.GetKind() != Map
	case parent.GetKey() == "annotations" && parent.GetParent().GetParent().Get("kind").GetText() == "Secret":
		return true // tools copy the data there
	case isEnvironment(parent) || isEnvironment(parent.GetParent()) && parent.GetKey() == "":
		return n.GetKey() != "name" && n.GetKey() != "valueFrom"
	case isEnvironment(n):
		return n.IsScalar()
	case n.GetKey() == "literals",
		n.GetKey() == "value" && parent.Get("op").IsPresent() && isSecretPointer(parent.Get("path").GetText()):
		return true // in a secret generator, or in a JSON patch
	}
	return parent.isSecretDataMap() || isSecretKey(n.GetKey()) || n.hasSecretInKey()
}

// isPossibleGeneratorLiteral reports whether n may be KEY=VALUE under a generator's files or envs, which is
// indistinguishable from KEY=FILE.
func (n Node) isPossibleGeneratorLiteral() bool {
	key := n.GetParent().GetKey()
	return (key == "files" || key == "envs") && strings.Contains(n.GetText(), "=")
}

// isEnvironment reports whether n is a list of environment variables, or an installerEnv of any type.
func isEnvironment(n Node) bool {
	return n.GetKey() == "installerEnv" || n.GetKey() == "env" && n.GetKind() == List
}

// isSecretDataMap ignores the object's kind, which may be misspelled or overridden by a second object.
func (n Node) isSecretDataMap() bool {
	key := n.GetKey()
	return strings.EqualFold(key, "data") || strings.EqualFold(key, "stringData")
}

func isSecretPointer(pointer string) bool {
	return isSecretKey(pointer) || strings.HasPrefix(pointer, "/data") || strings.HasPrefix(pointer, "/stringData")
}

// secretWords lists the substrings that mark a key as secret, indexed by case-insensitive first letter.
var secretWords = func() (byLetter [32][]string) {
	for _, word := range []string{
		"passw", "pasw", "passo", "pwd", "pullsecret", "token", "privatekey", "sshkey", "httpproxy", "httpsproxy",
		"last-applied-configuration", "overwritecloudconfig", "activationkey",
		"pull_secret", "pull-secret", "guestinfo.",
	} {
		byLetter[word[0]%32] = append(byLetter[word[0]%32], word)
	}
	return byLetter
}()

func hasSecretWord(text string) bool {
	for i := range len(text) {
		for _, word := range secretWords[text[i]%32] {
			if len(text)-i >= len(word) && strings.EqualFold(text[i:i+len(word)], word) {
				return true
			}
		}
	}
	return false
}

func isSecretKey(key string) bool {
	if !hasSecretWord(key) {
		return strings.EqualFold(key, "auths") || strings.EqualFold(key, "pass")
	}
	key = strings.ToLower(key)
	return !strings.HasSuffix(key, "ref") || strings.Contains(key, "guestinfo.")
}

// hasSecretInKey reports whether a typo made a password part of the key of n: {password:abc} or {password: a,bc}.
func (n Node) hasSecretInKey() bool {
	if n.GetParent().GetKind() != Map {
		return false
	}
	if hasAnyByte(n.GetKey(), ":= ") && isSecretKey(n.GetKey()) || n.isSecretTail() {
		return true
	}
	first := n.GetParent().getCell().body.start
	if n.GetKind() != Null || !n.isInFlowCollection() || n.index == first {
		return false
	}
	previous := n.getNode(n.index - 1)
	return isSecretKey(previous.GetKey()) || previous.GetKind() == Null || n.GetParent().isSecretDataMap()
}

// isTruncatedSecret reports whether n is a secret of which a part was parsed as a tag, a comment or a key.
func (n Node) isTruncatedSecret() bool {
	if !n.IsSecret() {
		return false
	}
	parent := n.GetParent()
	hasNextField := parent.GetKind() == Map && n.index+1 < parent.getCell().body.start+parent.getCell().body.length
	if hasNextField && n.getNode(n.index+1).hasSecretInKey() {
		return true
	}
	return slices.ContainsFunc(n.doc.Warnings, func(warning ParseWarning) bool {
		return warning.Kind == TruncatedValue && warning.Node.IsSameNode(n)
	})
}

// GetDisplayKey returns the node's key, unless it is part of a secret.
func (n Node) GetDisplayKey() string {
	if n.GetKind() != Absent && (n.isInsideSecret() || n.hasSecretInKey()) {
		return RedactedText
	}
	return RedactText(n.GetKey())
}

func (n Node) isInsideSecret() bool {
	for ancestor := n.GetParent(); ancestor.doc != nil; ancestor = ancestor.GetParent() {
		if ancestor.isSecretRoot() {
			return true
		}
	}
	return n.doc.File.isSecret()
}

var inlineCredentialPattern = newLazyPattern(`(?is)[^\s/:]+:[^\s/]\S*@|` +
	`(passw(or)?d|pull[_-]secret[\s"']*[:=]|pullsecret|guestinfo\.[\w.-]+)[\s\pZ"':=]+\S.*`)

// RedactText hides credentials in a text that is not itself a secret: a private key, the user part and query of a URL,
// or a password line that wrong indentation joined to the preceding value.
func RedactText(text string) string {
	if hasPrivateKey(text) {
		return RedactedText
	}
	text = redactURLs(text)
	if !strings.Contains(text, "@") && (!hasAnyByte(text, ":= \xc2") || !hasSecretWord(text)) {
		return text
	}
	return inlineCredentialPattern().ReplaceAllLiteralString(text, RedactedText)
}

// GetRedactedText returns the whole text of a scalar, unless it is secret.
func (n Node) GetRedactedText() string {
	if n.IsSecret() {
		return RedactedText
	}
	return RedactText(n.GetText())
}

// GetDisplayText returns the redacted text of a scalar or a list, truncated for display.
func (n Node) GetDisplayText() string {
	if n.GetKind() == List && !n.IsSecret() {
		texts := make([]string, 0, n.Len())
		for item := range n.IterateItems() {
			texts = append(texts, item.GetDisplayText())
		}
		return truncateText(strings.Join(texts, ", "))
	}
	return truncateText(n.GetRedactedText())
}

func truncateText(text string) string {
	const maxDisplayBytes = 160
	if len(text) <= maxDisplayBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxDisplayBytes], "") + "…"
}

// Format prints GetDisplayText, quoted for %q. Messages format nodes instead of their text, so they cannot leak a
// secret.
func (n Node) Format(state fmt.State, verb rune) {
	text := n.GetDisplayText()
	if verb == 'q' && !n.IsSecret() {
		text = strconv.Quote(text)
	}
	_, _ = state.Write([]byte(text)) // fmt buffers in memory
}

// RedactSecrets hides the document's secrets in text, such as a library's error message.
func (d *Document) RedactSecrets(text string) string {
	for i, isSecret := range d.getSecretFlags() {
		value := Node{doc: d, index: uint32(i)}.GetText()
		if isSecret && value != "" {
			text = strings.ReplaceAll(text, value, RedactedText)
		} else if strings.Contains(text, value) {
			text = strings.ReplaceAll(text, value, RedactText(value))
		}
	}
	return text
}
