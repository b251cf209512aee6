package schema

import (
	"errors"
	"fmt"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// GetSettingsLimits returns the limits for vzone's own files. An Inventory is one long document.
func GetSettingsLimits() manifest.Limits {
	limits := manifest.LocalLimits
	limits.MaxDocumentBytes = limits.MaxFileBytes
	limits.MaxDocumentNodes = 5_000_000 // about 500,000 tagged VMs
	return limits
}

// ParseSettings parses one of vzone's own files, which must be one document without any violation of s.
func ParseSettings(file *manifest.File, s *Schema) (manifest.Node, error) {
	docs := file.ParseDocuments(GetSettingsLimits())
	for _, doc := range docs {
		if doc.Problem != nil {
			return manifest.Node{}, NewNodeError(doc.GetRoot(), "%s", doc.Problem)
		}
	}
	if len(docs) != 1 {
		return manifest.Node{}, fmt.Errorf("%s: the file must contain one document, but has %d", file.Name, len(docs))
	}
	var errs []error
	for _, warning := range docs[0].Warnings {
		if warning.Kind == manifest.DuplicateKey || warning.Kind == manifest.DroppedText {
			errs = append(errs, NewNodeError(warning.Node, "a key is repeated here, or text follows the end of the document"))
		}
	}
	for _, violation := range s.ValidateNode(docs[0].GetRoot(), APIServer) {
		errs = append(errs, NewNodeError(violation.Node, "%s", violation.Message))
	}
	return docs[0].GetRoot(), JoinFirstErrors(errs)
}

// NewNodeError returns an error that starts with the file and line of n.
func NewNodeError(n manifest.Node, format string, args ...any) error {
	position := n.GetPosition()
	return fmt.Errorf("%s:%d: %s", position.File, position.Line, fmt.Sprintf(format, args...))
}

// JoinFirstErrors joins the first few of errs, and counts the rest.
func JoinFirstErrors(errs []error) error {
	const maxErrors = 10
	if len(errs) > maxErrors {
		errs = append(errs[:maxErrors], fmt.Errorf("and %d more", len(errs)-maxErrors))
	}
	return errors.Join(errs...)
}
