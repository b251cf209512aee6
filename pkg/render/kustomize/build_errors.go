package kustomize

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
	"github.com/kubectl-vzone/vzone/pkg/render"
)

// findBuildProblem returns the reason why kustomize must not run, or nil.
func (b *build) findBuildProblem(willBuild bool) *manifest.Document {
	for _, k := range b.closure {
		if k.buildProblem != nil {
			return k.buildProblem
		}
	}
	if !willBuild {
		return nil
	}
	if problem := b.findLimitProblem(); problem != nil {
		return b.top.node.NewProblemDocument(problem)
	}
	for _, k := range b.closure {
		for _, ref := range k.references {
			if failure := ref.findInvalidDocument(); failure != nil {
				return failure
			}
		}
	}
	return nil
}

// findInvalidDocument returns the problem of the first document that kustomize would reject or drop, or nil.
func (ref reference) findInvalidDocument() *manifest.Document {
	if ref.role == roleData {
		return nil
	}
	isDroppedText := func(warning manifest.ParseWarning) bool { return warning.Kind == manifest.DroppedText }
	for i, doc := range ref.GetDocuments() {
		var message string
		switch {
		case doc.Problem != nil:
			return doc
		case i == 1 && bytes.IndexByte(ref.GetBytes(), 0) >= 0:
			message = "kustomize silently ignores all documents after the first in a UTF-16 file; convert the file to UTF-8"
		case slices.ContainsFunc(doc.Warnings, isDroppedText):
			message = "kustomize silently ignores what follows this document; " +
				"start each document with --- and end lines with LF or CRLF"
		default:
			continue
		}
		return doc.GetRoot().NewProblemDocument(&manifest.Problem{Message: message})
	}
	return nil
}

// classifyFailure turns an error into "not checked" if another tool must render the sources first, or if the build is
// not relevant.
func (b *build) classifyFailure(failure *manifest.Document, isRelevant bool) *manifest.Document {
	if cause := failure.Problem.Cause; cause != manifest.InvalidSyntax && cause != manifest.Unreadable {
		return failure
	}
	if file := b.findTemplateCause(failure); file != nil {
		return failure.GetRoot().NewProblemDocument(&manifest.Problem{
			Cause: manifest.UnrenderedTemplate,
			Message: "the kustomization does not build as it is, and " + file.Name + " is a template; " +
				"render and build it, and pipe that into `kubectl vzone lint -`",
		})
	}
	if !isRelevant {
		return failure.GetRoot().NewProblemDocument(&manifest.Problem{
			Cause:   manifest.Inaccessible,
			Message: "whether this kustomization contains a supported kind is unknown: " + failure.Problem.Message,
		})
	}
	return failure
}

// findTemplateCause returns a source file whose unrendered placeholders can explain failure, or nil. Templated
// objects imply a preprocessing step, which may also generate a missing file.
func (b *build) findTemplateCause(failure *manifest.Document) *render.SourceFile {
	position := failure.GetRoot().GetPosition()
	isSyntaxError := failure.Problem.Cause == manifest.InvalidSyntax
	isAtRoot := slices.ContainsFunc(b.closure, func(k *kustomization) bool { return k.node.GetPosition() == position })
	canCauseFailure := func(n manifest.Node) bool {
		return !isSyntaxError && strings.Contains(n.GetText(), "${") &&
			(isObjectIdentity(n) || isInListItem(n, position) || isAtRoot && isBuildSetting(n))
	}
	for _, file := range b.listFiles() {
		if isSyntaxError && file.File != failure.File.GetOutermostFile() {
			continue
		}
		if placeholder.DetectEngine(file.File, file.GetDocuments()) != nil {
			return file
		}
		for _, doc := range file.GetDocuments() {
			for n := range iterateScalars(doc.GetRoot()) {
				if canCauseFailure(n) {
					return file
				}
			}
		}
	}
	return nil
}

// isInListItem reports whether n is, or is inside, the list item at position.
func isInListItem(n manifest.Node, position manifest.Position) bool {
	for ; n.GetDocument() != nil; n = n.GetParent() {
		if n.GetParent().GetKind() == manifest.List && n.GetPosition() == position {
			return true
		}
	}
	return false
}

// isBuildSetting reports whether kustomize interprets the value of n, as opposed to copying it to the output.
func isBuildSetting(n manifest.Node) bool {
	if isKustomizationFile(n.GetDocument().File.Name) {
		return n.GetParent().GetKey() != "literals" && !strings.Contains(n.GetText(), "\n")
	}
	return n.GetKey() == "path" && n.GetParent().Get("op").IsPresent()
}

// isObjectIdentity reports whether n is the apiVersion, kind, name or namespace of its document.
func isObjectIdentity(n manifest.Node) bool {
	root := n.GetDocument().GetRoot()
	metadata := root.Get("metadata")
	identity := []manifest.Node{root.Get("apiVersion"), root.Get("kind"), metadata.Get("name"), metadata.Get("namespace")}
	return slices.ContainsFunc(identity, n.IsSameNode)
}

// knownBuildErrors maps parts of kustomize's errors to reasons. The last match applies.
var knownBuildErrors = []struct{ substring, reason string }{
	{"no matches for Id", "a patch names an object that does not exist"},
	{"no resource matches strategic merge patch", "a patch names an object that does not exist"},
	{"already registered id", "an object is included twice"},
	{"operation does not apply", "a JSON patch names a field that does not exist"},
	{"missing metadata.name", "an object has no name"},
	{"already defined", "a map has the same key twice"},
	{"accumulated size", "a JSON patch copies more than the limit allows"},
}

// describeBuildError never quotes err, which may contain a secret.
func describeBuildError(err error) string {
	reason := "run `kustomize build` to see why"
	for _, known := range knownBuildErrors {
		if strings.Contains(err.Error(), known.substring) {
			reason = known.reason
		}
	}
	return "the kustomization does not build, so nothing in it is checked: " + reason
}
