package manifest

import (
	"slices"
	"strings"
)

// maxSplitEntries bounds the search among a node's siblings, which would otherwise be quadratic.
const maxSplitEntries = 64

// isSecretTail reports whether the key of n may be the rest of an unquoted secret that a comma split, as b is in
// {password: a,b: c}. It is false for a key in siblingFields.
func (n Node) isSecretTail() bool {
	if !n.isInFlowCollection() {
		return false
	}
	if n.doc.File.ResolveOrigin != nil {
		return n.isRenderedSecretTail()
	}
	first := n.GetParent().getCell().body.start
	for index := n.index; index > first && n.index-index < maxSplitEntries; index-- {
		if n.getNode(index).hasFlag(hasQuotedKey | isMerged) {
			return false
		}
		previous := n.getNode(index - 1)
		if previous.isUnquotedSecret() && n.isSecretContinuation(previous) {
			return true
		}
	}
	return false
}

func (n Node) isUnquotedSecret() bool {
	return (isSecretKey(n.GetKey()) || n.GetParent().isSecretDataMap()) && n.GetKind() < List &&
		strings.IndexByte(`"'*`, getByte(n.doc.File.Text, int(n.getCell().valueOffset))) < 0
}

// isSecretContinuation reports whether every key after secret, up to and including that of n, may be part of secret.
func (n Node) isSecretContinuation(secret Node) bool {
	for index := secret.index + 1; index <= n.index; index++ {
		entry := n.getNode(index)
		followsComma := getByte(n.doc.File.Text, int(entry.getCell().keyOffset)-1) == ','
		if !followsComma && n.GetParent().hasArbitraryKeys() {
			return false
		}
		if isSiblingField(entry.GetKey()) || !followsComma && isSiblingFieldTypo(entry.GetKey()) {
			return false
		}
	}
	return true
}

// hasArbitraryKeys reports whether n is a map with user-defined keys, in which an unknown key is normal.
func (n Node) hasArbitraryKeys() bool {
	return n.isSecretDataMap() ||
		slices.Contains([]string{"labels", "annotations", "matchLabels", "nodeSelector", "customVMXKeys"}, n.GetKey())
}

// isRenderedSecretTail inspects the source of a generated node, because the renderer sorts and quotes the keys.
func (n Node) isRenderedSecretTail() bool {
	if !n.isUnknownSecretSibling() {
		return false
	}
	parent := n.GetParent()
	// Resolving parent calls this method on each ancestor, which would take exponential time if they all resolved
	// their parents too. A nested candidate is therefore redacted without being resolved.
	for ancestor := parent; n.GetKind() >= List && ancestor.doc != nil; ancestor = ancestor.GetParent() {
		if ancestor.isUnknownSecretSibling() {
			return true
		}
	}
	source := parent.GetSourceNode().Get(n.GetKey())
	return source.GetKind() != Absent && source.doc.File.ResolveOrigin == nil && source.hasSecretInKey()
}

// isUnknownSecretSibling reports whether n shares a map with a secret and its key is not in siblingFields.
func (n Node) isUnknownSecretSibling() bool {
	parent := n.GetParent()
	if parent.Len() > maxSplitEntries {
		return false
	}
	hasSecret := parent.isSecretDataMap()
	for sibling := range parent.IterateFields() {
		hasSecret = hasSecret || isSecretKey(sibling.GetKey())
	}
	return hasSecret && !isSiblingField(n.GetKey())
}
