// Package gotemplate has what the renderers of Go templates share: deterministic functions, and safe error messages.
package gotemplate

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"text/template"
	"time"
)

// certificate has the fields that templates read from the result of genCA and its like.
type certificate struct{ Cert, Key string }

const generatedText = "generated"

// NewStubs returns replacements for the functions of sprig that are random, depend on the clock, or are slow. With
// them, equal input renders to equal output.
func NewStubs() template.FuncMap {
	repeatText := func(text string) func(int) string {
		return func(count int) string { return strings.Repeat(text, count) }
	}
	getText := func(...any) string { return generatedText }
	getCertificate := func(...any) certificate { return certificate{generatedText, generatedText} }
	stubs := template.FuncMap{
		"randAlpha":    repeatText("a"),
		"randAlphaNum": repeatText("a"),
		"randAscii":    repeatText("a"),
		"randNumeric":  repeatText("1"),
		"randBytes":    func(count int) string { return base64.StdEncoding.EncodeToString(make([]byte, count)) },
		"randInt":      func(lowest, _ int) int { return lowest },
		"shuffle":      func(text string) string { return text },
		"uuidv4":       func() string { return "00000000-0000-4000-8000-000000000000" },
		"now":          func() time.Time { return time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC) },
		"ago":          func(any) string { return "0s" },
		"keys":         listKeys,
		"values":       listValues,
	}
	for _, name := range []string{"genPrivateKey", "htpasswd", "bcrypt", "encryptAES", "derivePassword"} {
		stubs[name] = getText
	}
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert"} {
		stubs[name] = getCertificate
		stubs[name+"WithKey"] = getCertificate
	}
	return stubs
}

func listKeys(dictionaries ...map[string]any) []string {
	keys := []string{}
	for _, dictionary := range dictionaries {
		keys = append(keys, slices.Sorted(maps.Keys(dictionary))...)
	}
	return keys
}

func listValues(dictionary map[string]any) []any {
	values := []any{}
	for _, key := range listKeys(dictionary) {
		values = append(values, dictionary[key])
	}
	return values
}
