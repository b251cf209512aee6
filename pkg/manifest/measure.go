package manifest

import "sigs.k8s.io/kustomize/kyaml/yaml"

// expandedSize is the size of a node after its aliases are expanded.
type expandedSize struct{ valueCount, byteCount, depth int }

// sizeMeter checks a parsed document against the limits before any alias is expanded.
type sizeMeter struct {
	anchorSizes      map[*yaml.Node]expandedSize // complete anchors only; any other encloses its alias
	aliasSize        expandedSize
	literalNodeCount int // including keys
	problem          *Problem
}

// measureDocument also bounds the expansion ratio, because many small documents that each expand to the absolute limit
// would exhaust memory.
func (m *sizeMeter) measureDocument(root *yaml.Node) expandedSize {
	total := m.measureNode(root, 0)
	if m.problem == nil && m.aliasSize.valueCount > max(maxExemptAliasNodes, maxAliasFactor*m.literalNodeCount) {
		m.problem = newAliasRatioProblem(root.Column)
	}
	return total
}

func (m *sizeMeter) measureNode(n *yaml.Node, depth int) expandedSize {
	total := expandedSize{valueCount: 1, byteCount: len(n.Value)}
	m.literalNodeCount++
	if n.Kind == yaml.AliasNode {
		total = m.measureAlias(n)
	}
	if depth+total.depth > maxDepth && m.problem == nil {
		m.problem = newDepthProblem(n.Column)
	}
	for _, child := range n.Content {
		if m.problem != nil {
			return expandedSize{}
		}
		childSize := m.measureNode(child, depth+1)
		total = expandedSize{
			valueCount: total.valueCount + childSize.valueCount,
			byteCount:  total.byteCount + childSize.byteCount,
			depth:      max(total.depth, childSize.depth+1),
		}
	}
	if n.Kind == yaml.MappingNode {
		total.valueCount -= len(n.Content) / 2 // a key shares its value's cell
	}
	if n.Anchor != "" {
		if m.anchorSizes == nil {
			m.anchorSizes = map[*yaml.Node]expandedSize{}
		}
		m.anchorSizes[n] = total
	}
	return total
}

func (m *sizeMeter) measureAlias(n *yaml.Node) expandedSize {
	target, complete := m.anchorSizes[n.Alias]
	m.aliasSize.valueCount += target.valueCount
	m.aliasSize.byteCount += target.byteCount
	switch {
	case !complete:
		m.problem = &Problem{
			Cause:   LimitExceeded,
			offset:  n.Column,
			Message: "an alias is inside its own anchor, so the document expands infinitely",
		}
	case m.aliasSize.valueCount > maxAliasNodes || m.aliasSize.byteCount > maxAliasBytes:
		m.problem = newAliasSizeProblem(n.Column)
	}
	return target
}
