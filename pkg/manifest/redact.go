package manifest

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"
)

func newLazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// A password may contain a slash or a space, so the user part extends to the last @ that starts no image digest.
	urlUserPattern       = newLazyPattern(`://(\S*|[^/\n]*)@(sha(256|512):)?`)
	urlAuthorityPattern  = newLazyPattern(`^://[^/]*@`)
	urlParametersPattern = newLazyPattern(`://[^\s?#]*[?#]\S+|[./][^\s?]*\?[^\s=]+=\S*`)
	parameterNamePattern = newLazyPattern(`^([A-Za-z][\w.-]{0,31}=)[^=]`)
	checksumPattern      = newLazyPattern(`^sha(256|512)=[0-9a-fA-F]+$`)
	// secretCommentPattern matches a line of base64, or an assignment to a key that suggests a credential.
	secretCommentPattern = newLazyPattern(`(?i)[a-z0-9+/]{40}|(auths?|pass|secret|key)["']?\s*[:=]`)
)

// redactURLs hides the user part, the query values and the fragment of each URL in text. A checksum is public.
func redactURLs(text string) string {
	if strings.Contains(text, "@") && strings.Contains(text, "://") {
		text = urlUserPattern().ReplaceAllStringFunc(text, redactURLUser)
	}
	if hasAnyByte(text, "?#") {
		text = urlParametersPattern().ReplaceAllStringFunc(text, redactURLParameters)
	}
	return text
}

func redactURLUser(match string) string {
	if strings.HasSuffix(match, "@") {
		return "://" + RedactedText
	}
	return urlAuthorityPattern().ReplaceAllLiteralString(match, "://"+RedactedText)
}

func redactURLParameters(match string) string {
	start := strings.IndexAny(match, "?#") + 1
	end := max(start, len(strings.TrimRight(match, `"'`))) // an excerpt includes the closing quote
	parameters := strings.Split(match[start:end], "&")
	for i, parameter := range parameters {
		if parameter == "" || checksumPattern().MatchString(parameter) {
			continue
		}
		parameters[i] = RedactedText
		if groups := parameterNamePattern().FindStringSubmatch(parameter); groups != nil {
			parameters[i] = groups[1] + RedactedText
		}
	}
	return match[:start] + strings.Join(parameters, "&") + match[end:]
}

const privateKeyLabel = "PRIVATE KEY-----"

// privateKeyMarkers are the end of a PEM or PGP label, and the former in base64 at each of its three alignments.
var privateKeyMarkers = func() []string {
	markers := []string{privateKeyLabel, "PRIVATE KEY BLOCK-----"}
	for offset := range 3 {
		alignedLength := (len(privateKeyLabel) - offset) / 3 * 3
		markers = append(markers, base64.StdEncoding.EncodeToString([]byte(privateKeyLabel[offset:][:alignedLength])))
	}
	return markers
}()

func hasPrivateKey(text string) bool {
	return len(text) >= len(privateKeyLabel) &&
		slices.ContainsFunc(privateKeyMarkers, func(marker string) bool { return strings.Contains(text, marker) })
}

// isPrivateKeyBody reports whether d is adjacent to an unindented PEM label, which acts as a document separator.
func (d *Document) isPrivateKeyBody() bool {
	if d.isJSON {
		return false
	}
	text := d.File.Text
	previousLineEnd := max(d.start-1, 0)
	previousLine := text[strings.LastIndexByte(text[:previousLineEnd], '\n')+1 : previousLineEnd]
	nextLine := text[d.end:findAnyByte(text, d.end, "\n")]
	return strings.HasPrefix(previousLine, "-----BEGIN") && hasPrivateKey(previousLine) ||
		strings.HasPrefix(nextLine, "-----END") && hasPrivateKey(nextLine)
}
