package kustomize

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"reflect"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// role is the purpose for which a kustomization references a file.
type role uint8

const (
	roleResource role = iota
	rolePatch
	roleConfiguration
	roleData
)

// reference is a file, or inline text, that a kustomization uses.
type reference struct {
	*render.SourceFile
	role role
	// target selects the objects of a patch.
	target manifest.Node
}

// kustomization is the kustomization of one directory, with what it references.
type kustomization struct {
	// directory is a real name. entryName is the kustomization file in it, which may be a symbolic link.
	directory, entryName string
	file                 *render.SourceFile
	node                 manifest.Node
	spec                 types.Kustomization
	references           []reference
	includes             []*kustomization
	// generated are the units whose output is a resource of the kustomization.
	generated []*render.Unit
	// omissions are the items that were removed from spec, because they cannot be built offline.
	omissions []render.Omission
	// untargetedPatches are the strategic merge patches of references that name their own target.
	untargetedPatches []*render.SourceFile
	// buildProblem, if set, is the reason why the kustomization must not be built.
	buildProblem *manifest.Document

	isLoaded, isIncluded bool

	// These fields cover includes too. totalBytes counts a base as often as it is included.
	digest                 [sha256.Size]byte
	totalBytes             int
	isRelevant, mayDeliver bool
}

// computeTotals completes the loading of k, whose includes must be loaded.
func (r *repository) computeTotals(k *kustomization) {
	hash := sha256.New()
	k.totalBytes = 0
	addFile := func(file *render.SourceFile) {
		k.totalBytes += len(file.Text)
		k.isRelevant = k.isRelevant || r.IsRelevant(file.Text)
		k.mayDeliver = k.mayDeliver || r.MayContainDelivery(file.Text)
		data := file.GetBytes() // kustomize decodes bytes differently from kubectl
		_, _ = fmt.Fprintf(hash, "%d %s", len(data), data)
	}
	addFile(k.file)
	for _, ref := range k.references {
		addFile(ref.SourceFile)
	}
	for _, included := range k.includes {
		k.totalBytes = min(k.totalBytes+included.totalBytes, r.Limits.MaxDocumentBytes+1)
		k.isRelevant = k.isRelevant || included.isRelevant
		k.mayDeliver = k.mayDeliver || included.mayDeliver
		hash.Write(included.digest[:])
	}
	for _, unit := range k.generated {
		k.isRelevant = k.isRelevant || unit.IsRelevant
		k.mayDeliver = k.mayDeliver || unit.MayDeliver
		hash.Write([]byte(unit.Digest))
	}
	for _, omission := range k.omissions {
		hash.Write([]byte(omission.Problem.Message))
	}
	if k.buildProblem != nil {
		hash.Write([]byte(k.buildProblem.Problem.Message))
	}
	hash.Sum(k.digest[:0])
	k.isLoaded = true
}

// listClosure returns k and all that it includes, each once, in the order in which they are applied.
func (k *kustomization) listClosure() (closure []*kustomization) {
	visited := map[*kustomization]bool{}
	var visitKustomization func(*kustomization)
	visitKustomization = func(k *kustomization) {
		if visited[k] {
			return
		}
		visited[k] = true
		for _, included := range k.includes {
			visitKustomization(included)
		}
		closure = append(closure, k)
	}
	visitKustomization(k)
	return closure
}

// isAggregator reports whether k does nothing but list several other kustomizations.
func (k *kustomization) isAggregator() bool {
	otherFields := k.spec
	otherFields.TypeMeta = types.TypeMeta{}
	otherFields.MetaData = nil
	otherFields.Resources = nil
	return k.buildProblem == nil && len(k.references)+len(k.generated) == 0 && len(k.includes) > 1 && k.file.RealName != "" &&
		!(render.Output{Omissions: k.omissions}).IsUncertain() && reflect.ValueOf(otherFields).IsZero()
}

// iterateScalars yields the scalars at or below n.
func iterateScalars(n manifest.Node) iter.Seq[manifest.Node] {
	return func(yield func(manifest.Node) bool) {
		if n.IsScalar() && !yield(n) {
			return
		}
		for child := range n.IterateChildren() {
			for scalar := range iterateScalars(child) {
				if !yield(scalar) {
					return
				}
			}
		}
	}
}
