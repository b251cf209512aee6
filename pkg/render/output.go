package render

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/placeholder"
)

// Output is the result of rendering a unit. Either File or Failure is set.
type Output struct {
	// File maps rendered nodes to their sources; see [manifest.Node.TraceOrigin].
	File *manifest.File
	// GetDocuments returns the documents of File, with their variables replaced. [Unit.RenderOutput] sets it.
	GetDocuments func() []*manifest.Document
	// IsSubstituted is set if variables were supplied for File, whose extension may still be that of a template.
	IsSubstituted bool
	// Omissions are the parts of the unit that File was rendered without.
	Omissions []Omission
	// Variables are the names that were not supplied, so a tool that vzone does not see may supply them.
	Variables []string
	// Failure has the problem that prevented rendering, at its position.
	Failure *manifest.Document
	// Content is what the unit would contain without Failure, or with other values.
	Content Content
}

// Content is whether a unit that was not rendered has vSphere content.
type Content uint8

// The kinds of content. With UnknownContent, the inputs of the unit decide.
const (
	UnknownContent Content = iota
	UnrelatedContent
	VSphereContent
)

// Omission is a part of a unit that cannot be rendered offline.
type Omission struct {
	// Document has the reason, at the position that names the part.
	*manifest.Document
	// Description is the text that tells what the part contains: its location, configuration and patches.
	Description string
	// Digest is equal on both sides of a change that does not affect the part.
	Digest string
	Effect OmissionEffect
}

// OmissionEffect is what an omitted part would do to the output.
type OmissionEffect uint8

// The effects.
const (
	AddsObjects OmissionEffect = iota
	// AddsExternalData is data that a repository normally does not have, so a change to it is never an error.
	AddsExternalData
	AltersObjects
)

// IsUncertain reports whether an omission could alter the objects of o.
func (o Output) IsUncertain() bool {
	return slices.ContainsFunc(o.Omissions, func(omission Omission) bool { return omission.Effect == AltersObjects })
}

// EnsureDocuments returns o with a GetDocuments that parses File once, unless it has one.
func (o Output) EnsureDocuments(limits manifest.Limits) Output {
	if file := o.File; file != nil && o.GetDocuments == nil {
		o.GetDocuments = sync.OnceValue(func() []*manifest.Document { return file.ParseDocuments(limits) })
	}
	return o
}

// DetectTemplate returns the engine that must run before o has its final structure, or nil.
func (o Output) DetectTemplate() *placeholder.Engine {
	file := o.File
	if o.IsSubstituted && !strings.Contains(file.Text, "{{") && !strings.Contains(file.Text, "{%") {
		file = &manifest.File{Name: file.Name + ".yaml", Text: file.Text}
	}
	return placeholder.DetectEngine(file, o.GetDocuments())
}

// Run makes an output the [Job] of a unit that discovery has already evaluated.
func (o Output) Run(context.Context, Demand) Output { return o }

// NewFailure returns a document with a problem at n.
func NewFailure(n manifest.Node, cause manifest.Cause, format string, args ...any) *manifest.Document {
	return n.NewProblemDocument(&manifest.Problem{Cause: cause, Message: fmt.Sprintf(format, args...)})
}

// ComputeDigest returns a hash of texts that depends on their boundaries.
func ComputeDigest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		_, _ = fmt.Fprintf(hash, "%d %s", len(text), text)
	}
	return string(hash.Sum(nil))
}

// AppendSecretText appends text to the [manifest.File.SecretTexts], unless it is so short that it would hide much else.
func AppendSecretText(texts []string, text string) []string {
	const minSecretBytes = 5
	if text = strings.TrimSpace(text); len(text) < minSecretBytes {
		return texts
	}
	return append(texts, text)
}
