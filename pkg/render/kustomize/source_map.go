package kustomize

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// sourceMap maps a node of a build's output to the node that set its value. Kustomize records only the file that
// declared an object, so patches are searched here, in reverse order of application.
type sourceMap struct {
	*build
	// originsByLine has the origin of the object on each line of the output.
	originsByLine []*resource.Origin
}

func (m *sourceMap) resolveNode(n manifest.Node) manifest.Node {
	object := n.GetDocument().GetRoot()
	origin := m.originsByLine[n.GetDocument().GetLine()-1]
	if origin == nil {
		return m.top.node
	}
	name := path.Join(m.top.directory, filepath.ToSlash(origin.Path+origin.ConfiguredIn))
	realName := name
	if m.generatedFiles[name] == nil {
		realName, _, _ = m.repository.ResolvePath(name) // the build has read it
	}
	declaration := m.findDeclaration(realName, object)
	declaredNode := n.FindCounterpart(declaration)
	if origin.Path == "" {
		declaredNode = m.findGeneratorSource(declaration, n)
	}
	// A collection that equals its declaration was set there, even if a patch repeats it.
	if !n.IsScalar() && declaredNode.GetKind() != manifest.Absent && declaredNode.HasSameData(n) {
		return declaredNode
	}
	for _, k := range slices.Backward(m.closure) {
		if k.spec.Kind != types.ComponentKind && !k.hasFileInClosure(realName) {
			continue
		}
		for _, ref := range slices.Backward(k.references) {
			patchNode := findPatchNode(ref, n)
			if patchNode.GetDocument() == nil {
				continue
			}
			if n.IsScalar() || patchNode.HasSameData(n) || !declaredNode.IsPresent() && patchNode.IsPresent() {
				return patchNode
			}
		}
	}
	return declaredNode
}

func (k *kustomization) hasFileInClosure(realName string) bool {
	isFile := func(ref reference) bool { return ref.RealName == realName }
	return slices.ContainsFunc(k.listClosure(), func(k *kustomization) bool {
		isGenerated := len(k.generated) > 0 && path.Dir(realName) == k.directory
		return k.file.RealName == realName || isGenerated || slices.ContainsFunc(k.references, isFile)
	})
}

// findDeclaration returns the object or the generator entry in the file realName that object was built from.
// The name of object may have gained a prefix and a suffix, so the longest contained name is chosen.
func (m *sourceMap) findDeclaration(realName string, object manifest.Node) manifest.Node {
	file := cmp.Or(m.generatedFiles[realName], m.repository.FindFile(realName))
	if file == nil {
		return m.top.node
	}
	best, bestScore := file.ToStringNode(), -1
	rateCandidate := func(candidate, metadata manifest.Node) {
		name := metadata.Get("name").GetText()
		score := 2 * len(name)
		if metadata.Get("namespace").GetText() == object.Get("metadata", "namespace").GetText() {
			score++
		}
		if score > bestScore && strings.Contains(object.Get("metadata", "name").GetText(), name) {
			best, bestScore = candidate, score
		}
	}
	kind := object.Get("kind").GetText()
	for _, doc := range file.GetDocuments() {
		root := doc.GetRoot()
		for _, n := range slices.AppendSeq([]manifest.Node{root}, root.Get("items").IterateItems()) {
			if n.Get("kind").GetText() == kind {
				rateCandidate(n, n.Get("metadata"))
			}
		}
		for entry := range root.IgnoreKeyCase().Get(kind + "Generator").IterateItems() {
			rateCandidate(entry, entry)
		}
	}
	return best
}

// findGeneratorSource returns the file that generator read the value n from, or else the generator's name.
func (m *sourceMap) findGeneratorSource(generator, n manifest.Node) manifest.Node {
	content, err := n.DecodeEmbeddedFile(n.GetDocument().GetRoot().Get("kind").GetText() == "Secret")
	if err == nil && n.GetParent().GetKey() == "data" {
		for _, k := range slices.Backward(m.closure) {
			for _, ref := range k.references {
				if ref.role == roleData && ref.Text == content.Text {
					return ref.ToStringNode()
				}
			}
		}
	}
	return generator.Get("name").ApplyFallback(generator)
}

// findPatchNode returns the last node of patch that sets the output node n to its value, or the zero Node.
func findPatchNode(patch reference, n manifest.Node) (patchNode manifest.Node) {
	object := n.GetDocument().GetRoot()
	if patch.role != rolePatch || !isTargetObject(object, patch.target.Get("kind"), patch.target.Get("name")) {
		return patchNode
	}
	acceptCandidate := func(candidate manifest.Node) {
		if candidate.GetKind() != manifest.Absent && (!n.IsScalar() || candidate.HasSameData(n)) {
			patchNode = candidate
		}
	}
	for _, doc := range patch.GetDocuments() {
		root := doc.GetRoot()
		isApplicable := patch.target.IsPresent() || isTargetObject(object, root.Get("kind"), root.Get("metadata", "name"))
		// A strategic merge patch repeats the identity of its object without setting it.
		if root.GetKind() == manifest.Map && isApplicable && !isObjectIdentity(n) {
			acceptCandidate(n.FindCounterpart(root))
		}
		for operation := range root.IterateItems() {
			ancestor, ok := findPointerTarget(operation.Get("path").GetText(), n)
			if ok && operation.Get("op").GetText() != "test" {
				acceptCandidate(n.FindRelativeCounterpart(ancestor, operation.Get("value")))
			}
		}
	}
	return patchNode
}

// isTargetObject reports whether a patch for kind and name may apply to object. A pattern matches any name.
func isTargetObject(object, kind, name manifest.Node) bool {
	if !kind.IsEmpty() && kind.GetText() != object.Get("kind").GetText() {
		return false
	}
	isPattern := strings.ContainsAny(name.GetText(), "*|[(")
	return isPattern || strings.Contains(object.Get("metadata", "name").GetText(), name.GetText())
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// findPointerTarget returns the node that the JSON pointer names, if that is n or an ancestor of n.
func findPointerTarget(pointer string, n manifest.Node) (target manifest.Node, ok bool) {
	steps := n.GetPathSteps(n.GetDocument().GetRoot())
	tokens := strings.Split(pointer, "/")[1:]
	if len(tokens) == 0 || len(tokens) > len(steps) {
		return target, false
	}
	for i, token := range tokens {
		isMatch := steps[i].Key == pointerUnescaper.Replace(token)
		if steps[i].Index >= 0 {
			isMatch = token == "-" || token == strconv.Itoa(steps[i].Index)
		}
		if !isMatch {
			return target, false
		}
	}
	target = steps[len(tokens)-1].Node
	return target, target.GetDocument() != nil
}
