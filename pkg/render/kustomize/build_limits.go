package kustomize

import (
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// estimateNodes returns the number of nodes that kustomize loads, or MaxBuildNodes+1 if there are more.
// A base counts as often as it is included.
func (b *build) estimateNodes() int {
	maxNodes := b.repository.Limits.MaxBuildNodes
	nodeCounts := make(map[*kustomization]int, len(b.closure))
	for _, k := range b.closure {
		nodeCount := manifest.EstimateNodes(k.file.Text, maxNodes)
		for _, ref := range k.references {
			nodeCount += manifest.EstimateNodes(ref.Text, maxNodes-nodeCount)
			if ref.role == roleData {
				nodeCount += 2 * strings.Count(ref.Text, "\n") // a line of an env file is a key and a value
			}
		}
		for _, included := range k.includes {
			nodeCount += nodeCounts[included]
		}
		nodeCounts[k] = min(nodeCount, maxNodes+1)
	}
	return nodeCounts[b.top]
}

// findLimitProblem returns the limit that the build exceeds, or nil.
func (b *build) findLimitProblem() *manifest.Problem {
	const subject = "kustomization, with all that it includes,"
	limits := b.repository.Limits
	switch {
	case b.top.totalBytes > limits.MaxDocumentBytes:
		return manifest.NewSizeProblem(subject, limits.MaxDocumentBytes)
	case b.estimateNodes() > limits.MaxBuildNodes:
		return manifest.NewNodeLimitProblem(subject, limits.MaxBuildNodes)
	}
	return nil
}

// reserveMemory keeps large builds from running concurrently.
func (b *build) reserveMemory() (release func()) {
	const copiesPerNode = 3 // kustomize copies the parse trees that it loads
	return manifest.ReserveNodes(copiesPerNode * b.estimateNodes())
}
