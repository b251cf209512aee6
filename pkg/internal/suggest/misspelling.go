package suggest

import (
	"regexp"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

// wordPattern matches a word of a camel-case key that is long enough for one edit not to form another word.
var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z][a-z]{5,}`) })

// IsMisspelling reports whether key can only be a misspelling of fieldName: it differs in case or separators, or
// by one typo after the first letter of a long word. Units, acronyms, digits and short words must match.
func IsMisspelling(key, fieldName string) bool {
	key = strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(key))
	lowerName := strings.ToLower(fieldName)
	if key == lowerName {
		return true
	}
	for _, word := range wordPattern().FindAllStringIndex(fieldName, -1) {
		start, end := word[0]+1, word[1]
		input, hasPrefix := strings.CutPrefix(key, lowerName[:start])
		input, hasSuffix := strings.CutSuffix(input, lowerName[end:])
		if hasPrefix && hasSuffix && isSingleTypo(input, lowerName[start:end]) {
			return true
		}
	}
	return false
}

// isSingleTypo reports whether input is word with one letter added, removed, replaced or swapped with the next.
func isSingleTypo(input, word string) bool {
	if strings.Trim(input, "abcdefghijklmnopqrstuvwxyz") != "" {
		return false
	}
	for i := range len(word) - 1 {
		if input == word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:] {
			return true
		}
	}
	return levenshtein.ComputeDistance(input, word) == 1
}

var unitPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([KMGT]i?B|Seconds)$`) })

// FormatUnitHint returns a sentence that names the unit of fieldName if key does not end in it, or "".
func FormatUnitHint(key, fieldName string) string {
	unit := unitPattern().FindString(fieldName)
	if strings.HasSuffix(strings.ToLower(key), strings.ToLower(unit)) {
		return ""
	}
	return " Its unit is " + unit + ", so convert the value if necessary"
}
