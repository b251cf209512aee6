// Package manifest parses YAML and JSON into documents of positioned nodes with the values that kubectl would send. It
// redacts secrets, and edits the source while preserving all other bytes.
package manifest

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds of node. Absent represents a missing field.
const (
	Absent Kind = iota
	Null
	Bool
	Int
	Float
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "an integer", "a number", "a string", "a list", "a map"}[k]
}

// cell is one value in a document. Cells contain no pointers, so the garbage collector does not scan them and a whole
// fleet can stay in memory for cross-object checks.
type cell struct {
	parent      uint32
	body        span   // the text of a scalar, or the cells of a collection's children
	keyOffset   uint32 // offsets in the file's text
	valueOffset uint32
	keyLength   uint16
	kind        Kind
	flags       flags
}

type span struct{ start, length uint32 }

type flags uint8

const (
	isFlow   flags = 1 << iota // a collection in brackets
	isAlias                    // written as *name
	isMerged                   // inherited through <<
	hasQuotedKey
	hasIndirectKey // the key is in Document.indirectKeys
)

// Node is a read-only value with its source position. Looking up a missing field returns an Absent node that records
// the requested path, so lookups can be chained without checks.
type Node struct {
	doc   *Document
	index uint32
	nodeState
	missingPath string // of an absent node, the keys below index that do not exist
}

// nodeState groups two flags, because the compiler keeps a struct in registers only if it has at most four fields.
type nodeState struct{ ignoresCase, isAbsent bool }

// nodeRef identifies a node in half the size of a Node. For an absent node it identifies the nearest ancestor.
type nodeRef struct {
	doc   *Document
	index uint32
}

func (n Node) getRef() nodeRef { return nodeRef{n.doc, n.index} }

func (s nodeRef) getNode() Node { return Node{doc: s.doc, index: s.index} }

const keySeparator = "\x00"

func (n Node) getCell() *cell { return &n.doc.cells[n.index] }

func (n Node) getNode(index uint32) Node {
	return Node{doc: n.doc, index: index, ignoresCase: n.ignoresCase}
}

// GetKind returns the node's type.
func (n Node) GetKind() Kind {
	if n.doc == nil || n.isAbsent {
		return Absent
	}
	return n.getCell().kind
}

// IsPresent reports whether the node exists and is not null.
func (n Node) IsPresent() bool { return n.GetKind() > Null }

// IsScalar reports whether the node is a boolean, a number or a string.
func (n Node) IsScalar() bool { return n.GetKind() > Null && n.GetKind() < List }

// IsEmpty reports whether the node is absent, null, "" or an empty collection.
func (n Node) IsEmpty() bool { return !n.IsPresent() || n.getCell().body.length == 0 }

// IsSameNode reports whether n and other identify the same node of the same document.
func (n Node) IsSameNode(other Node) bool {
	return n.doc == other.doc && n.index == other.index && n.isAbsent == other.isAbsent &&
		n.missingPath == other.missingPath
}

// IsRoot reports whether the node is the root of its document.
func (n Node) IsRoot() bool { return n.doc != nil && n.index == 0 && !n.isAbsent }

// Equal reports whether both nodes have the same data in the same order, or are both absent.
func (n Node) Equal(other Node) bool {
	if n.GetKind() != other.GetKind() || n.Len() != other.Len() || n.GetText() != other.GetText() {
		return false
	}
	for i := range uint32(n.Len()) {
		a, b := n.getNode(n.getCell().body.start+i), other.getNode(other.getCell().body.start+i)
		if a.GetKey() != b.GetKey() || !a.Equal(b) {
			return false
		}
	}
	return true
}

// IgnoreKeyCase returns n with case-insensitive key lookup, as in encoding/json. Descendants inherit the setting.
func (n Node) IgnoreKeyCase() Node {
	n.ignoresCase = true
	return n
}

// MatchKeyCase reverses IgnoreKeyCase. Call it before using a node as a map key.
func (n Node) MatchKeyCase() Node {
	n.ignoresCase = false
	return n
}

// GetDocument returns the document that contains the node.
func (n Node) GetDocument() *Document { return n.doc }

// GetText returns the text of a scalar, with numbers and booleans in JSON form, or "".
func (n Node) GetText() string {
	if !n.IsScalar() {
		return ""
	}
	return n.doc.getSpanText(n.getCell().body)
}

// GetInt returns the value of an integer, or 0.
func (n Node) GetInt() int64 { return n.GetIntOrDefault(0) }

// GetIntOrDefault returns the value of an integer, or fallback.
func (n Node) GetIntOrDefault(fallback int64) int64 {
	if n.GetKind() != Int {
		return fallback
	}
	value, _ := strconv.ParseInt(n.GetText(), 10, 64) // the builder wrote these digits
	return value
}

// GetFloat returns the value of any number, or 0.
func (n Node) GetFloat() float64 {
	if n.GetKind() != Int && n.GetKind() != Float {
		return 0
	}
	value, _ := strconv.ParseFloat(n.GetText(), 64) // the builder wrote these digits
	return value
}

// IsTrue reports whether the node is the boolean true.
func (n Node) IsTrue() bool { return n.GetKind() == Bool && n.GetText() == "true" }

// Len returns the number of items or fields.
func (n Node) Len() int {
	if n.GetKind() < List {
		return 0
	}
	return int(n.getCell().body.length)
}

// GetKey returns the node's key in its map. For an absent node it is the last key requested.
func (n Node) GetKey() string {
	switch {
	case n.doc == nil:
		return ""
	case n.isAbsent:
		keys := n.listMissingKeys()
		return keys[len(keys)-1]
	}
	return n.doc.getCellKey(n.index)
}

func (n Node) listMissingKeys() []string {
	if !n.isAbsent {
		return nil
	}
	return strings.Split(n.missingPath, keySeparator)
}

// Get returns the descendant at the path keys, which may be absent.
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		n = n.getField(key)
	}
	return n
}

func (n Node) getField(key string) Node {
	if n.GetKind() == Map {
		body := n.getCell().body
		fields := n.doc.cells[body.start:][:body.length]
		for i := range fields {
			if fields[i].keyLength != uint16(len(key)) {
				continue
			}
			text := n.doc.getCellKey(body.start + uint32(i))
			if text == key || n.ignoresCase && strings.EqualFold(text, key) {
				return n.getNode(body.start + uint32(i))
			}
		}
	}
	if n.isAbsent {
		key = n.missingPath + keySeparator + key
	}
	n.isAbsent = true
	n.missingPath = key
	return n
}

// GetItem returns the list item at index i, or the zero Node.
func (n Node) GetItem(i int) Node {
	if n.GetKind() != List || i >= n.Len() {
		return Node{}
	}
	return n.getNode(n.getCell().body.start + uint32(i))
}

// IterateItems yields the items of a list.
func (n Node) IterateItems() iter.Seq[Node] { return n.iterateCollection(List) }

// IterateFields yields the values of a map in source order. GetKey returns the key of each.
func (n Node) IterateFields() iter.Seq[Node] { return n.iterateCollection(Map) }

// IterateChildren yields the items of a list or the fields of a map.
func (n Node) IterateChildren() iter.Seq[Node] { return n.iterateCollection(n.GetKind()) }

func (n Node) iterateCollection(kind Kind) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.GetKind() != kind || kind < List {
			return
		}
		body := n.getCell().body
		for i := body.start; i < body.start+body.length; i++ {
			if !yield(n.getNode(i)) {
				return
			}
		}
	}
}

// GetStrings returns the text of each item of a list.
func (n Node) GetStrings() []string {
	var texts []string
	for item := range n.IterateItems() {
		texts = append(texts, item.GetText())
	}
	return texts
}

// HasItem reports whether a list has an item equal to text.
func (n Node) HasItem(text string) bool {
	for item := range n.IterateItems() {
		if item.GetText() == text {
			return true
		}
	}
	return false
}

// ApplyFallback returns the node, or other if the node is empty and other is not.
func (n Node) ApplyFallback(other Node) Node {
	if n.IsEmpty() && !other.IsEmpty() {
		return other
	}
	return n
}

// GetParent returns the collection that contains n, or the zero Node for a root. For an absent node it returns the
// nearest existing ancestor.
func (n Node) GetParent() Node {
	switch {
	case n.isAbsent:
		return n.getNode(n.index)
	case n.doc == nil || n.index == 0:
		return Node{}
	}
	return n.getNode(n.getCell().parent)
}

// IsInSubtree reports whether n is ancestor or one of its descendants.
func (n Node) IsInSubtree(ancestor Node) bool {
	if ancestor.isAbsent {
		return n.doc == ancestor.doc && n.index == ancestor.index &&
			strings.HasPrefix(n.missingPath+keySeparator, ancestor.missingPath+keySeparator)
	}
	for ; n.doc != nil; n = n.GetParent() {
		if n.IsSameNode(ancestor) {
			return true
		}
	}
	return false
}

// IsBeforeNode reports whether n precedes other in the source. Both must be in the same document.
func (n Node) IsBeforeNode(other Node) bool {
	if resolveOrigin := n.doc.File.ResolveOrigin; resolveOrigin != nil { // the renderer may have sorted the keys
		n, other = cmp.Or(resolveOrigin(n), n), cmp.Or(resolveOrigin(other), other)
	}
	return n.getCell().keyOffset < other.getCell().keyOffset
}

// NewKeyLookup returns a function equivalent to Get with one key. It indexes a large map for repeated lookups.
func (n Node) NewKeyLookup() func(key string) Node {
	const maxLinearSearchFields = 32
	if n.Len() <= maxLinearSearchFields {
		return n.getField
	}
	fields := make(map[string]Node, n.Len())
	for field := range n.IterateFields() {
		fields[field.GetKey()] = field
	}
	return func(key string) Node {
		if field, found := fields[key]; found {
			return field
		}
		return Node{doc: n.doc, index: n.index, isAbsent: true, missingPath: key}
	}
}
