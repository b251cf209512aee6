package model

import (
	"net/netip"
	"strings"

	"golang.org/x/crypto/ssh"
)

// Kubernetes validates these formats with regular expressions, which would take a tenth of the run time. A test
// verifies that the functions in this file return the same results.

const (
	maxLabelLength    = 63
	maxDomainLength   = 253
	maxDiskNameLength = 80
)

// isWord reports whether text consists of letters, digits and separators, and starts and ends with a letter or digit.
func isWord(text, separators string, allowUpperCase bool) bool {
	for i := range len(text) {
		c := text[i]
		isAlphanumeric := 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || allowUpperCase && 'A' <= c && c <= 'Z'
		if !isAlphanumeric && (i == 0 || i == len(text)-1 || strings.IndexByte(separators, c) < 0) {
			return false
		}
	}
	return text != ""
}

// IsDNSLabel reports whether text is one part of a lower-case DNS name.
func IsDNSLabel(text string) bool { return len(text) <= maxLabelLength && isWord(text, "-", false) }

// IsDNSName reports whether text is a lower-case DNS name, as object names must be.
func IsDNSName(text string) bool {
	for label := range strings.SplitSeq(text, ".") {
		if !isWord(label, "-", false) {
			return false
		}
	}
	return len(text) <= maxDomainLength
}

// IsLabelValue reports whether text may be the value of a label.
func IsLabelValue(text string) bool {
	return text == "" || len(text) <= maxLabelLength && isWord(text, "-_.", true)
}

// IsLabelKey reports whether text may be the key of a label.
func IsLabelKey(text string) bool {
	prefix, name, hasPrefix := strings.Cut(text, "/")
	if !hasPrefix {
		name = prefix
	}
	return name != "" && IsLabelValue(name) && (!hasPrefix || IsDNSName(prefix))
}

// IsDiskName reports whether text may name a data disk.
func IsDiskName(text string) bool { return len(text) <= maxDiskNameLength && isWord(text, "-_", true) }

// TagIDFormat describes what IsTagID accepts.
const TagIDFormat = "urn:vmomi:InventoryServiceTag:UUID:GLOBAL"

// IsTagID reports whether text is the URN of a vSphere tag.
func IsTagID(text string) bool {
	rest, isURN := strings.CutPrefix(text, "urn:vmomi:InventoryServiceTag:")
	id, scope, _ := strings.Cut(rest, ":")
	const uuidTemplate = "00000000-0000-0000-0000-000000000000"
	if !isURN || len(id) != len(uuidTemplate) || scope == "" || strings.Contains(scope, ":") {
		return false
	}
	for i := range len(id) {
		if (id[i] == '-') != (uuidTemplate[i] == '-') || strings.IndexByte("-0123456789abcdefABCDEF", id[i]) < 0 {
			return false
		}
	}
	return true
}

// ParseIP parses text like net.ParseIP. It returns the zero Addr if text is not an IP address.
func ParseIP(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil || address.Zone() != "" {
		return netip.Addr{}
	}
	return address.Unmap()
}

// ParseCIDR parses an address with a prefix length, like net.ParseCIDR. It returns the zero Prefix if text is invalid.
func ParseCIDR(text string) netip.Prefix {
	if address, length, found := strings.Cut(text, "/0"); found && strings.Trim(length, "0") != "" {
		text = address + "/" + strings.TrimLeft(length, "0") // netip rejects the leading zeros that net accepts
	}
	prefix, _ := netip.ParsePrefix(text) // the zero Prefix indicates the error
	return prefix
}

// IsPublicKey reports whether text is a line of an authorized_keys file.
func IsPublicKey(text string) bool {
	_, _, _, _, err := ssh.ParseAuthorizedKey([]byte(text))
	return err == nil
}
