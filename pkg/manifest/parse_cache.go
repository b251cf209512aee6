package manifest

import (
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The manifests of a repository differ mostly in their values. The parser therefore receives a document's skeleton,
// which is its text with a placeholder in each scalar slot, and each distinct skeleton is parsed once.

// parsedSkeleton lists the parser's nodes in source order, root first. It is empty if the skeleton is unusable.
type parsedSkeleton []skeletonNode

// skeletonNode saves the fields of Node that fillSlots overwrites.
type skeletonNode struct {
	*yaml.Node
	offset int
	value  string
}

// skeletonCache maps skeleton text to its parsed nodes. It is not safe for concurrent use.
type skeletonCache struct {
	skeletons   map[string]parsedSkeleton
	cachedBytes int

	slots []scalarSlot
	text  []byte
}

var skeletonCachePool = sync.Pool{New: func() any { return &skeletonCache{skeletons: map[string]parsedSkeleton{}} }}

// buildFromSkeleton builds d from its cached skeleton and reports whether that was possible.
func (d *Document) buildFromSkeleton() bool {
	const maxDocumentBytes = 64 << 10
	if len(d.GetText()) > maxDocumentBytes || !strings.HasSuffix(d.GetText(), "\n") {
		return false
	}
	cache := skeletonCachePool.Get().(*skeletonCache)
	defer skeletonCachePool.Put(cache)
	nodes := cache.loadSkeleton(d)
	if len(nodes) == 0 || !nodes.fillSlots(d, cache.slots) {
		return false
	}
	d.buildCells(nodes[0].Node)
	return true
}

func (c *skeletonCache) loadSkeleton(d *Document) parsedSkeleton {
	c.slots = d.appendSlots(c.slots[:0])
	c.text = c.text[:0]
	offset := d.start
	for _, slot := range c.slots {
		c.text = append(c.text, d.File.Text[offset:slot.start]...)
		c.text = append(c.text, slotPlaceholder...)
		offset = slot.end
	}
	c.text = append(c.text, d.File.Text[offset:d.end]...)
	nodes, isCached := c.skeletons[string(c.text)]
	if !isCached {
		const maxCachedBytes = 128 << 10 // of text; the nodes take 30 times as much memory
		c.cachedBytes += len(c.text)
		if c.cachedBytes > maxCachedBytes {
			c.cachedBytes = len(c.text)
			clear(c.skeletons)
		}
		text := string(c.text)
		nodes = parseSkeleton(text)
		c.skeletons[text] = nodes
	}
	return nodes
}

func parseSkeleton(text string) parsedSkeleton {
	root, isComplete, _ := decodeFirstDocument(text, 0) // an error is reported when the real text is parsed
	// The parser's handling of a misplaced byte order mark depends on its offset.
	if !isComplete || strings.Contains(text, byteOrderMark) {
		return nil
	}
	return make(parsedSkeleton, 0, 3*strings.Count(text, "\n")).appendSubtree(root)
}

func (nodes parsedSkeleton) appendSubtree(n *yaml.Node) parsedSkeleton {
	nodes = append(nodes, skeletonNode{n, n.Column, n.Value})
	for _, child := range n.Content {
		nodes = nodes.appendSubtree(child)
	}
	return nodes
}

// fillSlots sets the nodes to the offsets and values of d, and reports whether each of slots matched a scalar.
func (nodes parsedSkeleton) fillSlots(d *Document, slots []scalarSlot) bool {
	shift := d.start
	for _, n := range nodes {
		n.Column = n.offset + shift
		n.Value = n.value
		if len(slots) == 0 || n.Column != slots[0].nodeOffset {
			continue
		}
		slot := slots[0]
		value, ok := slot.extractValue(d.File.Text, n.value)
		if !ok {
			return false
		}
		n.Value = value
		n.Tag = ""
		shift += slot.end - slot.start - len(slotPlaceholder)
		slots = slots[1:]
	}
	return len(slots) == 0
}
